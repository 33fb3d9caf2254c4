//! What a scenario can ask of an engine, and what it hears back after each tick.

use freerun_core::input::InputFrame;
use freerun_core::math::Pose;
use freerun_core::moves::State;
use freerun_sim::Down;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::godot::Godot;
use super::rapier::Rapier;
use super::shapes::Solid;
use super::volumes::Filled;

pub trait Engine: Send {
    /// Takes effect before the next tick.
    fn send(&mut self, command: Command);
    /// One tick for each input. Its poses are at life size, as trackers give them.
    fn run(&mut self, inputs: &[InputFrame]) -> Vec<Sample>;
    fn ask(&mut self, query: Query) -> Option<Answer>;
    /// It runs in this process.
    fn is_quick(&self) -> bool {
        false
    }
    /// Stops the engine, and checks how it ended.
    fn finish(&mut self) -> Result<(), String> {
        Ok(())
    }
}

pub fn named(name: &str) -> Box<dyn Engine> {
    match name {
        "rapier" => Box::new(Rapier::default()),
        "jolt" => Box::new(Godot::new("Jolt Physics")),
        "godot" => Box::new(Godot::new("GodotPhysics3D")),
        _ => {
            eprintln!("FREERUN_ENGINES names \"{name}\"; the engines are rapier, jolt and godot");
            std::process::exit(2)
        }
    }
}

/// Bodies are numbered in the order in which they were added.
#[derive(Serialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Command {
    /// An empty world, with the player at its origin. With a `tilt`, the player and gravity are turned by that, and the
    /// player aligns to gravity.
    Begin {
        rate: u32,
        tilt: Option<Quat>,
    },
    /// Everywhere, in m/s².
    Gravity {
        strength: f32,
        down: Down,
    },
    Add {
        solid: Solid,
    },
    Move {
        body: usize,
        velocity: Vec3,
        spin: Vec3,
    },
    Free {
        body: usize,
    },
    /// Moves the player with no teleport.
    Put {
        position: Vec3,
    },
    Teleport {
        to: Pose,
    },
    Launch {
        velocity: Vec3,
    },
    Impulse {
        impulse: Vec3,
    },
    External {
        external: bool,
    },
    /// One of the player's bools, both hands' `can_grip`, or `hurtboxes`.
    Switch {
        name: &'static str,
        on: bool,
    },
    /// A collision exception between the player and a body.
    Except {
        body: usize,
        on: bool,
    },
    /// Fills the world with an area of this damping.
    Damp {
        damping: f32,
    },
    /// Water, wind or a pad.
    Fill {
        volume: Filled,
    },
    Turn {
        angle: f32,
    },
    /// At a body's origin, or on nothing.
    Sit {
        body: Option<usize>,
        tilts: bool,
    },
    /// A ball joint.
    Pin {
        upper: usize,
        lower: usize,
        point: Vec3,
    },
    /// A zipline or a bar.
    Line {
        line: super::lines::Cable,
    },
    /// A hinge about the vertical, or a slide along Z, between a body and a fixed `frame`.
    Mount {
        frame: usize,
        body: usize,
        point: Vec3,
        slides: bool,
    },
    /// For one hand, or for either.
    GrabPoint {
        body: usize,
        pose: Pose,
        side: Option<usize>,
        follows_aim: bool,
    },
    /// A blade on a prop, from its origin along -Z.
    Edge {
        body: usize,
        length: f32,
    },
    /// Game code puts a prop in a hand, or empties it.
    Grab {
        side: usize,
        body: Option<usize>,
    },
    TimeScale {
        scale: f32,
    },
    Tune {
        name: &'static str,
        value: f32,
    },
    Choose {
        name: &'static str,
        value: serde_json::Value,
    },
    /// Swords of this length; 0 for empty hands.
    Blades {
        length: f32,
    },
    Attach {
        side: usize,
        point: Vec3,
        body: Option<usize>,
    },
    Release {
        side: usize,
    },
    RopeLength {
        side: usize,
        length: f32,
    },
}

/// A ray if `radius` is 0, an overlap if `motion` is zero, else a sweep.
#[derive(Clone, Copy, Serialize)]
pub struct Query {
    pub a: Vec3,
    pub b: Vec3,
    pub radius: f32,
    pub motion: Vec3,
}

#[derive(Debug, Deserialize)]
pub struct Answer {
    pub point: Vec3,
    pub normal: Vec3,
    pub distance: f32,
    /// The body's id, as text.
    pub body: String,
    /// Of the body at `point`.
    pub velocity: Vec3,
    pub inverse_mass: f32,
}

/// The world after one tick.
#[derive(Clone, Debug, Deserialize)]
pub struct Sample {
    pub position: Vec3,
    pub velocity: Vec3,
    pub state: State,
    pub head: Pose,
    pub fade: f32,
    /// From the feet to the top of the capsule.
    pub height: f32,
    /// While `hurtboxes` is switched on.
    pub torso: Pose,
    pub wall_normal: Vec3,
    pub hands: [Arm; 2],
    /// Each body's, or zero once it is freed.
    pub bodies: Vec<Moving>,
    pub events: Vec<Heard>,
    /// Seconds since this trace began.
    #[serde(skip)]
    pub time: f32,
    /// Where the controllers are in the world.
    #[serde(skip)]
    pub tracked: [Pose; 2],
}

#[derive(Clone, Debug, Deserialize)]
pub struct Arm {
    /// The physics hand.
    pub pose: Pose,
    pub gripping: bool,
    pub grabbed: Option<usize>,
    /// What a squeeze would pick up.
    pub grab_target: Option<usize>,
    /// 0 when not attached.
    pub rope_length: f32,
    /// The hook, then each bend.
    pub path: Vec<Vec3>,
    pub target: Option<Vec3>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct Moving {
    pub pose: Pose,
    pub velocity: Vec3,
    /// Of a rigid body.
    pub spin: Vec3,
}

/// A signal or a log line. Each fills the fields that it has.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Heard {
    pub name: String,
    pub side: usize,
    pub point: Vec3,
    pub normal: Vec3,
    /// A speed, radius or strength.
    pub amount: f32,
    pub mass: f32,
    pub flag: bool,
    pub body: Option<usize>,
    pub text: String,
}
