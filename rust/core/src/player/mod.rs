//! The coordinator: it reads everything, steps each system once, and says what to write.

mod commands;
mod locomotion;
mod options;
mod step;
mod view;
#[cfg(test)]
mod wind_tests;

use glam::{Quat, Vec3};

use self::locomotion::Locomotion;
use self::options::MovementOptions;
use crate::abilities::Abilities;
use crate::body::Physique;
use crate::character::Character;
use crate::comfort::teleport::Arc;
use crate::frame::Frame;
use crate::free_space::FreeSpace;
use crate::grapple::Grapple;
use crate::hands::{Arbiter, Carrying, Hand, HandBody, User};
use crate::input::{InputFrame, Side};
use crate::math::Pose;
use crate::moves::{SeatPlace, State};
use crate::output::{Event, Output, Warning};
use crate::settings::Settings;
use crate::tick::{Motion, Tick};
use crate::tracking::Controls;
use crate::tuning::Tuning;
use crate::view::torso::Torso;
use crate::volumes::Volumes;
use crate::world::{BodyId, World};

/// All that the player is told at the start of a tick.
#[derive(Clone, Copy, Debug)]
pub struct Senses<'a> {
    /// Unchecked, as the devices give it.
    pub input: &'a InputFrame,
    /// The designer's numbers. Those out of range are not taken.
    pub tuning: &'a Tuning,
    /// The player's own choices.
    pub settings: &'a Settings,
    /// The rigid body, as the engine's last step and game code have left it.
    pub body: Motion,
    /// Left, then right.
    pub hands: [HandBody; 2],
    /// In kg.
    pub mass: f32,
    /// At the body, in m/s².
    pub gravity: Vec3,
    /// The share of its speed that the body loses each second, as in water.
    pub damping: f32,
    /// The tick's length in the game's seconds, which is 0 while time stands still.
    pub dt: f32,
    /// Its length in real seconds.
    pub real_dt: f32,
}

/// Everything that the player remembers from one tick to the next.
#[derive(Clone, Debug)]
pub struct Player {
    /// The designer's switches.
    pub abilities: Abilities,
    /// Game code has the player crouch, as their own button would.
    pub crouching: bool,
    /// The props in the hands.
    pub carrying: Carrying,
    /// Water, wind and jump pads.
    pub volumes: Volumes,
    inputs: Inputs,
    free_space: FreeSpace,
    character: Character,
    locomotion: Locomotion,
    options: MovementOptions,
    hands: [Hand; 2],
    torso: Torso,
    /// The player has just been put somewhere, and the view must be settled on the body.
    arrived: bool,
    /// Radians that game code has asked the view to turn by.
    pending_turn: f32,
    warned: Vec<(&'static str, &'static str)>,
    out: Output,
}

/// This tick's [`Senses`], checked. They are kept, since game code may run between the tick's phases.
#[derive(Clone, Debug)]
struct Inputs {
    controls: Controls,
    tuning: Tuning,
    settings: Settings,
    abilities: Abilities,
    physique: Physique,
    hands: [HandBody; 2],
    mass: f32,
    gravity: Vec3,
    damping: f32,
    dt: f32,
    real_dt: f32,
    /// Of the last tick in which time ran.
    last_dt: f32,
}

impl Inputs {
    fn tick<'a>(&'a self, world: &'a dyn World, character: &Character) -> Tick<'a> {
        let Self { controls, tuning, settings, .. } = self;
        let Self { abilities, physique, mass, dt, real_dt, last_dt, .. } = *self;
        let measuring_dt = dt.max(last_dt);
        let (frame, eye_level) = (character.frame, controls.eye_level() - character.rig.lowered);
        let physique = Physique { up: frame.up(), ..physique };
        Tick {
            world,
            tuning,
            settings,
            controls,
            abilities,
            frame,
            physique,
            eye_level,
            dt,
            real_dt,
            measuring_dt,
            mass,
        }
    }

    /// The body's size when nothing is overhead.
    fn full_size(&self, character: &Character) -> Physique {
        let eye_level = self.controls.eye_level() - character.rig.lowered;
        Physique::of(&self.tuning, self.controls.world_scale, eye_level, character.frame.up())
    }
}

impl Player {
    /// A player whose tracking space is turned by `yaw`.
    pub fn new(yaw: f32) -> Self {
        let (controls, tuning, mut character) = (Controls::default(), Tuning::default(), Character::default());
        character.rig.yaw = yaw;
        character.grapples.iter_mut().for_each(Grapple::reserve);
        let inputs = Inputs {
            physique: Physique::of(&tuning, controls.world_scale, controls.eye_level(), character.frame.up()),
            controls,
            tuning,
            settings: Settings::default(),
            abilities: Abilities::default(),
            hands: [HandBody::ABSENT; 2],
            mass: 70.0,
            gravity: Vec3::ZERO,
            damping: 0.0,
            dt: 1.0 / 60.0,
            real_dt: 1.0 / 60.0,
            last_dt: 0.0,
        };
        Self {
            abilities: Abilities::default(),
            crouching: false,
            carrying: Carrying::default(),
            volumes: Volumes::default(),
            inputs,
            free_space: FreeSpace::default(),
            character,
            locomotion: Locomotion::default(),
            options: MovementOptions::default(),
            hands: Default::default(),
            torso: Torso::default(),
            arrived: true,
            pending_turn: 0.0,
            warned: Vec::new(),
            out: Output::with_room(),
        }
    }

    /// Takes the oldest event that has not been told yet.
    pub fn next_event(&mut self) -> Option<Event> {
        self.out.events.pop_front()
    }

    /// What the player is doing.
    pub fn state(&self) -> State {
        self.character.state
    }

    /// The last tick's input, checked.
    pub fn controls(&self) -> &Controls {
        &self.inputs.controls
    }

    /// The tuning in force: the last good value of each number.
    pub fn tuning(&self) -> &Tuning {
        &self.inputs.tuning
    }

    /// What the last step returned.
    pub fn output(&self) -> &Output {
        &self.out
    }

    /// The body's present size.
    pub fn physique(&self) -> Physique {
        Physique { up: self.character.frame.up(), ..self.inputs.physique }
    }

    /// Up, gravity and the velocity of what the player rides.
    pub fn frame(&self) -> &Frame {
        &self.character.frame
    }

    /// The rotation whose Y axis is up for the player. A seat may tilt the [`Self::frame`] away from it.
    pub fn upright(&self) -> Quat {
        self.character.alignment.rotation
    }

    /// The feet and their velocity, as far as this tick has got.
    pub fn motion(&self) -> Motion {
        self.character.motion
    }

    /// Tracking space in the world, for feet that are at `feet`.
    pub fn origin(&self, feet: Vec3) -> Pose {
        self.character.rig.origin(&self.character.frame, feet)
    }

    /// The eyes, in the world.
    pub fn head(&self, feet: Vec3) -> Pose {
        self.origin(feet) * self.controls().head
    }

    /// The chest in tracking space, for a head that is at `head` in it.
    pub fn torso(&self, head: Pose) -> Pose {
        self.torso.pose(head, self.controls().world_scale)
    }

    /// How far the player has walked from their body, horizontally and in the world.
    pub fn roomscale_offset(&self) -> Vec3 {
        self.character.rig.torso(self.frame(), self.controls(), self.tuning())
    }

    /// Where the controller is, which the physics hand may not have reached.
    pub fn tracked_hand(&self, side: Side, feet: Vec3) -> Pose {
        self.origin(feet) * self.controls().hands[side.index()].grip_pose
    }

    /// How black the view is, from 0 to 1.
    pub fn fade(&self) -> f32 {
        self.character.head.fade
    }

    /// Where the player asks to go: horizontal, in the world, and no longer than 1.
    pub fn wish(&self) -> Vec3 {
        self.character.wish
    }

    /// While the player stands.
    pub fn ground_normal(&self) -> Option<Vec3> {
        self.character.footing.ground().map(|ground| ground.summed_normal)
    }

    /// What the player stands on.
    pub fn ground_body(&self) -> Option<BodyId> {
        self.character.footing.ground().map(|ground| ground.body)
    }

    /// Of the closest wall that could be run on.
    pub fn wall_normal(&self) -> Option<Vec3> {
        self.character.walls.near.map(|wall| wall.normal)
    }

    /// The seat that the player is in.
    pub fn seat(&self) -> Option<SeatPlace> {
        self.locomotion.moves.seat.place
    }

    /// The teleport arc, while the player aims it.
    pub fn teleport_arc(&self) -> Option<&Arc> {
        self.options.teleporter.arc.as_ref()
    }

    /// One hand's grapple.
    pub fn grapple(&self, side: Side) -> &Grapple {
        &self.character.grapples[side.index()]
    }

    /// The same, to switch it off or to pay out rope.
    pub fn grapple_mut(&mut self, side: Side) -> &mut Grapple {
        &mut self.character.grapples[side.index()]
    }

    /// Who has one hand. Game code's switches and claims are set here.
    pub fn arbiter_mut(&mut self, side: Side) -> &mut Arbiter {
        &mut self.character.arbiters[side.index()]
    }

    /// One physics hand.
    pub fn hand(&self, side: Side) -> &Hand {
        &self.hands[side.index()]
    }

    /// Where to draw a hand, in tracking space, in a frame that is `fraction` of the way from the last tick.
    pub fn drawn_hand(&self, side: Side, tracked: Pose, fraction: f32) -> Pose {
        self.locomotion.moves.zipline.drawn_hand(side, self.hand(side).drawn(tracked), fraction)
    }

    /// Whether this hand holds a wall, a ledge, a zipline or a bar.
    pub fn is_gripping(&self, side: Side) -> bool {
        self.character.arbiters[side.index()].has(User::Hold)
    }
}

fn warn_once(warned: &mut Vec<(&'static str, &'static str)>, out: &mut Output, warning: Warning) {
    if !warned.contains(&warning.cause()) {
        warned.push(warning.cause());
        out.tell(Event::Warning(warning));
    }
}
