//! What a scenario is written with: a world to build, controls to work, and time to let pass.

pub mod engine;
mod godot;
pub mod lines;
pub mod matrix;
pub mod person;
pub mod props;
mod rapier;
pub mod shapes;
mod tilt;
pub mod trace;
pub mod volumes;

use freerun_core::input::{HandInput, InputFrame};
use freerun_core::math::Pose;
use glam::{Quat, Vec3};

use self::engine::{Answer, Command, Engine, Query, Sample};
use self::matrix::{Case, Measure};
use self::person::Headset;
use self::shapes::{Piece, Solid};
use self::trace::Trace;

pub const EYES: f32 = 1.65;
/// Where the right hand starts, from the feet.
pub const HAND: Vec3 = Vec3::new(0.2, 1.2, -0.25);

/// The player starts at the origin, facing -Z, with their torso over their feet and swords upright.
pub struct Stage<'a> {
    /// Held until it is changed. Poses are in the player's room.
    pub input: InputFrame,
    /// A tick's length in real seconds.
    pub dt: f32,
    /// What [`Self::act`] is seen through.
    pub headset: Headset,
    /// The engine's world is turned over, which the scenario is not shown.
    pub is_tilted: bool,
    engine: &'a mut dyn Engine,
    mesh: bool,
    bodies: usize,
    last: Option<Sample>,
    measures: Vec<Measure>,
    /// Each is taken by the scenario that expects it.
    warnings: Vec<String>,
}

impl<'a> Stage<'a> {
    pub fn new(engine: &'a mut dyn Engine, Case { rate, mesh, is_tilted }: Case) -> Self {
        engine.send(Command::Begin { rate, tilt: None });
        let hand = |x: f32| {
            let position = HAND.with_x(x);
            let grip_pose = Some(Pose::new(position, Quat::from_rotation_x(90_f32.to_radians())));
            HandInput { grip_pose, aim_pose: Some(Pose::at(position)), ..HandInput::default() }
        };
        let head = Some(Pose::at(Vec3::new(0.0, EYES, -0.2)));
        let input = InputFrame { head, hands: [hand(-HAND.x), hand(HAND.x)], ..InputFrame::default() };
        let dt = 1.0 / rate as f32;
        let headset = Headset::new(rate as f32);
        Self {
            input,
            dt,
            headset,
            is_tilted,
            engine,
            mesh,
            bodies: 0,
            last: None,
            measures: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub fn finish(self) -> Vec<Measure> {
        assert!(self.warnings.is_empty(), "unexpected warnings: {:?}", self.warnings);
        self.measures
    }

    pub fn send(&mut self, command: Command) {
        self.engine.send(command);
    }

    pub fn ask(&mut self, query: Query) -> Option<Answer> {
        self.engine.ask(query)
    }

    /// Adds the pieces as one static body, and returns its number.
    pub fn build(&mut self, pieces: impl IntoIterator<Item = Piece>) -> usize {
        self.add(Solid { pieces: pieces.into_iter().collect(), ..Solid::fixed(shapes::floor()) })
    }

    pub fn add(&mut self, solid: Solid) -> usize {
        self.send(Command::Add { solid: Solid { mesh: self.mesh && !solid.is_rigid(), ..solid } });
        self.bodies += 1;
        self.bodies - 1
    }

    pub fn set_moving(&mut self, body: usize, velocity: impl Into<Vec3>, spin: impl Into<Vec3>) {
        self.send(Command::Move { body, velocity: velocity.into(), spin: spin.into() });
    }

    /// Builds, and lets the player come to rest.
    pub fn stand_on(&mut self, pieces: impl IntoIterator<Item = Piece>) {
        self.build(pieces);
        self.run(0.1);
    }

    /// Puts the player somewhere at a velocity, with no fade.
    pub fn throw(&mut self, from: impl Into<Vec3>, velocity: impl Into<Vec3>) {
        self.send(Command::Put { position: from.into() });
        self.launch(velocity);
    }

    pub fn launch(&mut self, velocity: impl Into<Vec3>) {
        self.send(Command::Launch { velocity: velocity.into() });
    }

    pub fn tune(&mut self, name: &'static str, value: f32) {
        self.send(Command::Tune { name, value });
    }

    pub fn switch(&mut self, name: &'static str, on: bool) {
        self.send(Command::Switch { name, on });
    }

    pub fn choose(&mut self, name: &'static str, value: impl Into<serde_json::Value>) {
        self.send(Command::Choose { name, value: value.into() });
    }

    /// Ties a hand's rope to a point, which is on `body` if there is one.
    pub fn attach(&mut self, side: usize, point: impl Into<Vec3>, body: Option<usize>) {
        self.send(Command::Attach { side, point: point.into(), body });
    }

    /// Points a controller along a direction of the room.
    pub fn aim(&mut self, side: usize, direction: impl Into<Vec3>) {
        let rotation = Quat::from_rotation_arc(Vec3::NEG_Z, direction.into().normalize());
        self.input.hands[side].aim_pose.as_mut().unwrap().rotation = rotation;
    }

    /// X is right and Y is forward.
    pub fn stick(&mut self, x: f32, y: f32) {
        self.input.move_stick = (x, y).into();
    }

    /// Presses jump for one tick, and lets `seconds` pass in all.
    pub fn jump(&mut self, seconds: f32) -> Trace {
        self.play(seconds, |input, time| input.jump = time == 0.0)
    }

    pub fn run(&mut self, seconds: f32) -> Trace {
        self.play(seconds, |_, _| {})
    }

    /// Calls `change` before each tick, with the seconds gone by.
    pub fn play(&mut self, seconds: f32, mut change: impl FnMut(&mut InputFrame, f32)) -> Trace {
        let ticks = (seconds / self.dt).round().max(1.0) as usize;
        let inputs: Vec<_> = (0..ticks)
            .map(|tick| {
                change(&mut self.input, tick as f32 * self.dt);
                self.input
            })
            .collect();
        let mut samples = self.engine.run(&inputs);
        for (tick, (sample, input)) in samples.iter_mut().zip(&inputs).enumerate() {
            sample.time = (tick + 1) as f32 * self.dt;
            let scaled = |pose: Option<Pose>| {
                pose.map_or(Pose::IDENTITY, |pose| Pose::new(pose.position * input.world_scale, pose.rotation))
            };
            let origin = sample.head * scaled(input.head).inverse();
            sample.tracked = input.hands.map(|hand| origin * scaled(hand.grip_pose));
            if std::env::var_os("FREERUN_TRACE").is_some() {
                println!("{sample}");
            }
            for event in &sample.events {
                assert!(event.name != "error", "the engine logged: {}", event.text);
                self.warnings.extend((event.name == "warning").then(|| event.text.clone()));
            }
        }
        self.last = samples.last().cloned();
        Trace(samples)
    }

    /// Runs until `done`, which must come within `seconds`.
    #[track_caller]
    pub fn until(&mut self, seconds: f32, done: impl Fn(&Sample) -> bool) -> Trace {
        let mut trace = self.run(0.0);
        while !done(trace.end()) {
            let end = trace.end();
            assert!(end.time < seconds, "still waiting at {} after {:?}", end.position, trace.states());
            trace = trace.then(self.run(0.0));
        }
        trace
    }

    /// Walks the head and hands across the room, at an even pace.
    pub fn walk(&mut self, by: impl Into<Vec3>, seconds: f32) -> Trace {
        let step = by.into() / (seconds / self.dt).round().max(1.0);
        self.play(seconds, |input, _| {
            let hands = input.hands.iter_mut().flat_map(|hand| [&mut hand.grip_pose, &mut hand.aim_pose]);
            hands.chain([&mut input.head]).flatten().for_each(|pose| pose.position += step);
        })
    }

    /// Moves one hand across the room, at an even pace.
    pub fn reach(&mut self, side: usize, by: impl Into<Vec3>, seconds: f32) -> Trace {
        let step = by.into() / (seconds / self.dt).round().max(1.0);
        self.play(seconds, |input, _| {
            let position = input.hands[side].grip_pose.unwrap().position + step;
            place_hand(input, side, position);
        })
    }

    /// The last tick's sample.
    pub fn now(&self) -> Sample {
        self.last.clone().expect("no time has passed")
    }

    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// A result that every tick rate and geometry must share, and how fast it changes for each second.
    pub fn agree(&mut self, name: &'static str, value: f32, per_second: f32) {
        self.measures.push(Measure { name, value, per_second });
    }

    /// A result that is only reported.
    pub fn note(&mut self, name: &'static str, value: f32) {
        self.agree(name, value, f32::INFINITY);
    }
}

pub fn place_hand(input: &mut InputFrame, side: usize, position: impl Into<Vec3>) {
    let (hand, position) = (&mut input.hands[side], position.into());
    [&mut hand.grip_pose, &mut hand.aim_pose].into_iter().flatten().for_each(|pose| pose.position = position);
}
