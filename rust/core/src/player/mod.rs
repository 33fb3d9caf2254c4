//! The coordinator: it reads everything, steps each system once, and says what to write.

mod commands;
mod locomotion;
mod step;
mod ways;

use std::collections::VecDeque;

use glam::Vec3;

use crate::body::Physique;
use crate::body::footing::Footing;
use crate::body::footsteps::Footsteps;
use crate::body::jump::Jumper;
use crate::body::wall::Walls;
use crate::clearing::Lookout;
use crate::climb::Climber;
use crate::grapple::Grapple;
use crate::hand::{Hand, HandBody};
use crate::input::{InputFrame, Side};
use crate::math::Pose;
use crate::output::{Event, Output, Warning};
use crate::settings::Settings;
use crate::state::State;
use crate::tick::Motion;
use crate::tracking::Controls;
use crate::tuning::Tuning;
use crate::view::Rig;
use crate::view::head::Head;

/// All that the player is told at the start of a tick.
#[derive(Clone, Copy, Debug)]
pub struct Senses<'a> {
    pub input: &'a InputFrame,
    pub tuning: &'a Tuning,
    pub settings: &'a Settings,
    pub body: Motion,
    pub hands: [HandBody; 2],
    pub mass: f32,
    /// Downwards, in m/s².
    pub gravity: f32,
    /// The tick's length in the game's seconds, which is 0 while time stands still.
    pub dt: f32,
    /// Its length in real seconds.
    pub real_dt: f32,
}

/// Everything that the player remembers from one tick to the next.
#[derive(Clone, Debug)]
pub struct Player {
    controls: Controls,
    tuning: Tuning,
    physique: Physique,
    warned: Vec<(&'static str, &'static str)>,
    memory: Memory,
    out: Output,
}

/// The part that the systems change, kept apart from what they read.
#[derive(Clone, Debug)]
struct Memory {
    state: State,
    /// What the last tick asked of the body.
    last: Motion,
    wish: Vec3,
    external: bool,
    /// The player has just been put somewhere, and the view must be settled on the body.
    arrived: bool,
    /// Game code has just set the velocity.
    launched: bool,
    touches_prop: bool,
    lookout: Lookout,
    rig: Rig,
    head: Head,
    footing: Footing,
    walls: Walls,
    jumper: Jumper,
    footsteps: Footsteps,
    climber: Climber,
    grapples: [Grapple; 2],
    hands: [Hand; 2],
    ways: ways::Ways,
}

impl Memory {
    fn new(rig: Rig) -> Self {
        Self {
            state: State::default(),
            last: Motion::default(),
            wish: Vec3::ZERO,
            external: false,
            arrived: true,
            launched: false,
            touches_prop: false,
            lookout: Lookout::default(),
            rig,
            head: Head::default(),
            footing: Footing::default(),
            walls: Walls::default(),
            jumper: Jumper::default(),
            footsteps: Footsteps::default(),
            climber: Climber::default(),
            grapples: Side::BOTH.map(Grapple::new),
            hands: Default::default(),
            ways: Default::default(),
        }
    }
}

impl Player {
    /// A player whose tracking space is turned by `yaw`.
    pub fn new(yaw: f32) -> Self {
        let (controls, tuning) = (Controls::default(), Tuning::default());
        let out = Output { impulses: Vec::with_capacity(32), events: VecDeque::with_capacity(64), ..Output::default() };
        let mut rig = Rig::default();
        rig.yaw = yaw;
        let physique = Physique::of(&tuning, &controls);
        Self { controls, tuning, physique, warned: Vec::new(), memory: Memory::new(rig), out }
    }

    /// Takes the oldest event that has not been told yet.
    pub fn next_event(&mut self) -> Option<Event> {
        self.out.events.pop_front()
    }

    pub fn state(&self) -> State {
        self.memory.state
    }

    pub fn controls(&self) -> &Controls {
        &self.controls
    }

    /// The tuning in force: the last good value of each number.
    pub fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    /// What the last step returned.
    pub fn output(&self) -> &Output {
        &self.out
    }

    pub fn physique(&self) -> Physique {
        self.physique
    }

    pub fn rig(&self) -> &Rig {
        &self.memory.rig
    }

    pub fn head(&self, feet: Vec3) -> Pose {
        self.memory.rig.origin(feet) * self.controls.head
    }

    /// Where the controller is, which the physics hand may not have reached.
    pub fn tracked_hand(&self, side: Side, feet: Vec3) -> Pose {
        self.memory.rig.origin(feet) * self.controls.hands[side.index()].grip_pose
    }

    /// How black the view is, from 0 to 1.
    pub fn fade(&self) -> f32 {
        self.memory.head.fade
    }

    /// Where the player asks to go: horizontal, in the world, and no longer than 1.
    pub fn wish(&self) -> Vec3 {
        self.memory.wish
    }

    pub fn ground_normal(&self) -> Option<Vec3> {
        self.memory.footing.ground().map(|ground| ground.summed_normal)
    }

    pub fn wall_normal(&self) -> Option<Vec3> {
        self.memory.walls.near.map(|wall| wall.normal)
    }

    pub fn grapple(&self, side: Side) -> &Grapple {
        &self.memory.grapples[side.index()]
    }

    pub fn grapple_mut(&mut self, side: Side) -> &mut Grapple {
        &mut self.memory.grapples[side.index()]
    }

    pub fn hand(&self, side: Side) -> &Hand {
        &self.memory.hands[side.index()]
    }

    pub fn is_gripping(&self, side: Side) -> bool {
        self.memory.climber.holds(side)
    }
}

fn warn_once(warned: &mut Vec<(&'static str, &'static str)>, out: &mut Output, warning: Warning) {
    if !warned.contains(&warning.cause()) {
        warned.push(warning.cause());
        out.tell(Event::Warning(warning));
    }
}
