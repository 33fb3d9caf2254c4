//! The state that all moves share. What only one move needs is in that move.

use glam::{Quat, Vec3};

use crate::body::alignment::Alignment;
use crate::body::contacts::Contacts;
use crate::body::exceptions::Exceptions;
use crate::body::footing::Footing;
use crate::body::walls::Walls;
use crate::comfort::pitch_of;
use crate::frame::Frame;
use crate::grapple::Grapple;
use crate::hands::{Arbiter, Squeeze};
use crate::input::Side;
use crate::math::Pose;
use crate::moves::State;
use crate::tick::{Motion, Tick};
use crate::tracking::Stance;
use crate::view::Rig;
use crate::view::head::Head;
use crate::volumes::Medium;
use crate::world::Anchor;

#[derive(Clone, Debug)]
pub(crate) struct Character {
    pub motion: Motion,
    pub frame: Frame,
    pub alignment: Alignment,
    /// While moves make their offers, this is still the last tick's.
    pub state: State,
    /// Where the player asks to go: horizontal, and no longer than 1.
    pub wish: Vec3,
    /// The velocity of the air round the body, in the world.
    pub wind: Vec3,
    pub medium: Medium,
    /// The heading to which the move stick is relative.
    pub heading: f32,
    pub stance: Stance,
    pub footing: Footing,
    pub walls: Walls,
    pub contacts: Contacts,
    pub exceptions: Exceptions,
    pub rig: Rig,
    pub head: Head,
    pub arbiters: [Arbiter; 2],
    pub squeezes: [Squeeze; 2],
    pub grapples: [Grapple; 2],
    /// Something other than the feet holds the body, so it takes neither ground nor walls. Set in `prepare`.
    pub suspended: bool,
    /// Game code drives the body, so the player can't climb or teleport. Set in `prepare`.
    pub external: bool,
    /// A rope, a launch or a bounce has taken the player in this tick, which ends a wall-run or a stomp.
    pub pulled_away: bool,
    /// A ledge that a climber has pulled down on, for the mantle to take up.
    pub ledge: Option<Anchor>,
    /// How tracking space has turned in this tick. The hands go round with it.
    pub turn: Option<Pose>,
    /// The hands have moved in the world without the player moving them, so holds must be taken afresh.
    pub hands_displaced: bool,
}

impl Default for Character {
    fn default() -> Self {
        Self {
            motion: Motion::default(),
            frame: Frame::default(),
            alignment: Alignment::default(),
            state: State::Airborne,
            wish: Vec3::ZERO,
            wind: Vec3::ZERO,
            medium: Medium::default(),
            heading: 0.0,
            stance: Stance::default(),
            footing: Footing::default(),
            walls: Walls::default(),
            contacts: Contacts::default(),
            exceptions: Exceptions::default(),
            rig: Rig::default(),
            head: Head::default(),
            arbiters: Default::default(),
            squeezes: Default::default(),
            grapples: Side::BOTH.map(Grapple::new),
            suspended: false,
            external: false,
            pulled_away: false,
            ledge: None,
            turn: None,
            hands_displaced: false,
        }
    }
}

impl Character {
    /// Tracking space, in the world.
    pub fn origin(&self) -> Pose {
        self.rig.origin(&self.frame, self.motion.position)
    }

    pub fn head_position(&self, tick: &Tick) -> Vec3 {
        self.origin().to_world(tick.controls.head.position)
    }

    pub fn is_roped(&self) -> bool {
        self.grapples.iter().any(|grapple| grapple.rope().is_some())
    }

    /// Adds a move of tracking space to this tick's turn.
    pub fn add_turn(&mut self, turn: Pose) {
        self.carry_hands(turn);
        self.hands_displaced = true;
    }

    /// The same, but a hand on a hold stays where it is, and the body moves instead.
    pub fn carry_hands(&mut self, turn: Pose) {
        self.turn = Some(self.turn.map_or(turn, |earlier| turn * earlier));
    }

    /// Makes up point along the Y axis of `rotation`.
    pub fn set_upright(&mut self, rotation: Quat) {
        self.alignment.rotation = rotation.normalize();
        self.frame.set_rotation(self.alignment.rotation);
    }

    /// The wish, pitched up or down as the gaze is.
    pub fn wish_along_gaze(&self, tick: &Tick) -> Vec3 {
        let right = self.frame.facing(self.heading) * Vec3::X;
        Quat::from_axis_angle(right, pitch_of(tick.controls.head)) * self.wish
    }
}
