//! Water, wind and pads over many sizes, speeds and directions of gravity. The scenarios show them on each engine.

mod flights;
mod shapes;
mod swimming;

use freerun_core::input::{HandInput, InputFrame};
use freerun_core::math::Pose;
use freerun_core::moves::State;
use freerun_core::volumes::{Effect, Region, Shape, Volume};
use freerun_sim::Simulation;
use freerun_sim::scene::{Scene, Surfaces};
use glam::{Affine3A, Quat, Vec3, vec3};
use rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder};

const WATER: Effect = Effect::Water { current: Vec3::ZERO, density: 1000.0 };

/// A world that is turned as a whole. Places are given and read as if it were not.
struct Trial {
    sim: Simulation,
    turn: Quat,
    input: InputFrame,
    /// Each state in turn, without repeats.
    states: Vec<State>,
}

fn turns() -> [Quat; 3] {
    [Quat::IDENTITY, Quat::from_rotation_x(std::f32::consts::PI), Quat::from_scaled_axis(vec3(0.9, 0.4, -1.3))]
}

impl Trial {
    fn new(turn: Quat, feet: Vec3, rate: u32) -> Self {
        let mut sim = Simulation::new(Scene::default(), turn * feet, 0.0, rate);
        sim.blade = None;
        sim.tilt(turn);
        let mut trial = Self { sim, turn, input: InputFrame::default(), states: Vec::new() };
        trial.stand(1.65, 1.0);
        trial
    }

    /// With the eyes this many real metres up.
    fn stand(&mut self, eyes: f32, world_scale: f32) {
        let pose = |x, y| Some(Pose::at(vec3(x, y, -0.2) * world_scale));
        let hand =
            |x| HandInput { grip_pose: pose(x, eyes - 0.45), aim_pose: pose(x, eyes - 0.45), ..HandInput::default() };
        self.input = InputFrame { head: pose(0.0, eyes), hands: [hand(-0.2), hand(0.2)], world_scale, ..self.input };
    }

    fn build(&mut self, min: Vec3, max: Vec3) {
        let (half, place) =
            ((max - min) / 2.0, rapier3d::math::Pose::from_parts(self.turn * min.midpoint(max), self.turn));
        let shape = ColliderBuilder::cuboid(half.x, half.y, half.z);
        self.sim.scene.add(RigidBodyBuilder::fixed().pose(place), [shape], Surfaces::default());
    }

    fn fill(&mut self, min: Vec3, max: Vec3, effect: Effect) {
        let region = Region::new(&[(Affine3A::from_translation(min.midpoint(max)), Shape::Box(max - min))]);
        let volumes = &mut self.sim.scene.volumes;
        volumes.push(Volume::new(volumes.len() as u64, effect, region, Affine3A::from_quat(self.turn)));
    }

    /// Its surface is at a height of 0.
    fn flood(&mut self) {
        self.fill(vec3(-50.0, -50.0, -50.0), vec3(50.0, 0.0, 50.0), WATER);
    }

    /// The feet after each tick, for this many real seconds.
    fn run(&mut self, seconds: f32) -> Vec<Vec3> {
        let ticks = (seconds / self.sim.dt).round() as usize;
        let tick = |_| {
            self.sim.tick(&self.input);
            self.states.push(self.sim.player.state());
            self.states.dedup();
            self.turn.inverse() * self.sim.motion().position
        };
        (0..ticks).map(tick).collect()
    }

    fn launch(&mut self, velocity: Vec3) {
        self.sim.launch(self.turn * velocity);
    }

    fn feet(&self) -> Vec3 {
        self.turn.inverse() * self.sim.motion().position
    }

    fn velocity(&self) -> Vec3 {
        self.turn.inverse() * self.sim.motion().velocity
    }

    fn eyes(&self) -> f32 {
        (self.turn.inverse() * self.sim.player.head(self.sim.motion().position).position).y
    }
}
