//! Where the player's own choice of ways to move joins the tick.

use glam::{Vec2, Vec3};

use crate::character::Character;
use crate::comfort::gait::Gait;
use crate::comfort::heading::HandHeading;
use crate::comfort::latch::{Holding, Latches};
use crate::comfort::teleport::Teleporter;
use crate::comfort::walk_gain;
use crate::grapple::Phase;
use crate::hands::User;
use crate::input::{InputFrame, Side};
use crate::settings::{MoveDirection, Settings};
use crate::tick::Tick;

#[derive(Clone, Debug, Default)]
pub(super) struct MovementOptions {
    pub teleporter: Teleporter,
    latches: Latches,
    gait: Gait,
    pointing: HandHeading,
}

impl MovementOptions {
    /// Latches outlast a teleport. One that let go would release a rope that game code has just tied.
    pub fn reset(&mut self) {
        *self = Self { latches: self.latches, ..Self::default() };
    }

    pub fn shift(&mut self, by: Vec3) {
        if let Some(arc) = &mut self.teleporter.arc {
            arc.points.iter_mut().chain(&mut arc.landing).for_each(|point| *point += by);
        }
    }

    /// `frame` as the player means it. It also tells each hand's arbiter whether a menu has that hand.
    pub fn interpret(
        &mut self,
        frame: &InputFrame,
        settings: &Settings,
        character: &mut Character,
        time_runs: bool,
    ) -> InputFrame {
        let holding = Side::BOTH.map(|side| Holding {
            rope: matches!(character.grapples[side.index()].phase, Phase::Flying(_) | Phase::Attached(_)),
            grip: [User::Hold, User::Carry].into_iter().any(|user| character.arbiters[side.index()].has(user)),
        });
        let (mut latches, is_ignored) = (self.latches, frame.away || frame.disabled);
        let mut frame = latches.apply(frame, holding, settings.toggle_grapple);
        if time_runs || is_ignored {
            self.latches = latches;
        }
        if self.teleporter.arc.is_some() {
            // A thumb that rolls sideways while it aims must not turn the view.
            frame.turn_stick = Vec2::Y * frame.turn_stick.length();
        }
        for (arbiter, hand) in character.arbiters.iter_mut().zip(&frame.hands) {
            arbiter.set(User::Panel, hand.busy);
        }
        frame
    }

    /// Sets the heading and the wish, from the stick, jogging and arm swings, and adds walk gain to the real step.
    pub fn read_wish(&mut self, tick: &Tick, character: &mut Character) {
        let (stick, origin) = (tick.controls.move_stick, character.origin());
        character.heading = character.rig.yaw + self.steering(tick);
        let by_stick = tick.frame.facing(character.heading) * Vec3::new(stick.x, 0.0, -stick.y);
        character.wish = (by_stick + origin.rotation * self.gait.wish(tick)).clamp_length_max(1.0);

        let added = walk_gain::wanted(tick, origin);
        if added != Vec3::ZERO && !character.suspended && !character.external && !character.head.cut_off {
            let head = character.head.guard(tick, character.head_position(tick));
            character.rig.translate(&tick.frame, walk_gain::allowed(tick, character.motion.position, head, added));
        }
    }

    /// The heading, in tracking space, to which the move stick is relative.
    fn steering(&mut self, tick: &Tick) -> f32 {
        let controls = tick.controls;
        let hand = &controls.hands[tick.settings.move_side().index()];
        let by_hand = tick.settings.move_direction == MoveDirection::Hand && hand.tracked;
        if !by_hand || controls.new_space {
            self.pointing = HandHeading::default();
        } else {
            self.pointing.update(hand.aim_pose, hand.motion.moved.angular.y, controls.head_motion.moved.angular.y);
        }
        if by_hand && !controls.desktop { self.pointing.of(hand.aim_pose) } else { controls.head.heading() }
    }

    /// Aims the teleport arc. Gives the place to go to, in the tick that the player lets go.
    pub fn aim_teleport(&mut self, tick: &Tick, character: &Character) -> Option<Vec3> {
        let is_on_a_menu = character.arbiters[tick.settings.move_side().other().index()].has(User::Panel);
        let hindered = character.external || character.head.cut_off || is_on_a_menu || tick.controls.just_disabled;
        self.teleporter.update(tick, character.motion.position, character.origin(), hindered)
    }
}
