//! A person of any size, and the worlds that they move in.

use freerun_core::input::{InputFrame, Side};
use freerun_core::math::Pose;
use freerun_core::moves::State;
use freerun_core::settings::Action;
use freerun_core::tracking::ActionInput;
use freerun_sim::Simulation;
use freerun_sim::scene::{Scene, Surfaces};
use glam::{Quat, Vec3, vec3};
use rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder};

pub const RATES: [u32; 4] = [60, 72, 90, 120];

#[derive(Clone, Copy, Debug)]
pub struct Person {
    /// From the floor to the eyes.
    pub eyes: f32,
    /// From the shoulder to the middle of the fist.
    pub arm: f32,
    /// Their head and shoulders, as a share of an adult's.
    pub size: f32,
    pub world_scale: f32,
}

pub const ADULT: Person = Person { eyes: 1.65, arm: 0.58, size: 1.0, world_scale: 1.0 };
pub const SEATED: Person = Person { eyes: 1.2, ..ADULT };
/// None of them has measured their height.
pub const PEOPLE: [Person; 7] = [
    ADULT,
    SEATED,
    Person { arm: 0.42, ..ADULT },
    Person { eyes: 1.1, arm: 0.38, size: 0.7, ..ADULT },
    Person { eyes: 1.95, arm: 0.72, size: 1.15, ..ADULT },
    Person { world_scale: 0.5, ..ADULT },
    Person { world_scale: 3.0, ..ADULT },
];

impl Person {
    /// With straight arms that point `outwards` degrees from ahead, are each `raised` by degrees, and are `drop`
    /// metres lower than when upright, like the head.
    pub fn pose(self, outwards: f32, raised: [f32; 2], drop: f32) -> InputFrame {
        let eyes = vec3(0.0, self.eyes - drop, -0.2);
        let at = |position: Vec3, rotation| Some(Pose::new(position * self.world_scale, rotation));
        let mut input =
            InputFrame { head: at(eyes, Quat::IDENTITY), world_scale: self.world_scale, ..Default::default() };
        for (side, hand) in Side::BOTH.into_iter().zip(&mut input.hands) {
            let turn = Quat::from_rotation_y(-side.sign() * outwards.to_radians())
                * Quat::from_rotation_x(raised[side.index()].to_radians());
            let shoulder = eyes + vec3(0.19 * side.sign(), -0.23, 0.1) * self.size;
            hand.grip_pose = at(shoulder + turn * Vec3::NEG_Z * self.arm, turn);
        }
        input
    }

    pub fn wings(self, raised: [f32; 2]) -> InputFrame {
        self.pose(80.0, raised, 0.0)
    }
}

pub fn pressing(mut input: InputFrame, action: Action) -> InputFrame {
    input.actions.set(action, ActionInput { pressed: true, strength: 1.0, ..ActionInput::default() });
    input.set_buttons_from_actions();
    input
}

/// How much of a reach that takes `seconds` is done at `time`.
pub fn reach(time: f32, seconds: f32) -> f32 {
    let t = (time / seconds).clamp(0.0, 1.0);
    t * t * t * (10.0 - 15.0 * t + 6.0 * t * t)
}

/// A player who may slide, sprint and glide, among blocks that are given by two corners.
pub fn among(blocks: &[[Vec3; 2]], rate: u32) -> Simulation {
    let mut scene = Scene::default();
    for &[min, max] in blocks {
        let (body, half) = (RigidBodyBuilder::fixed().translation(min.midpoint(max)), (max - min) / 2.0);
        scene.add(body, [ColliderBuilder::cuboid(half.x, half.y, half.z)], Surfaces::default());
    }
    let mut sim = Simulation::new(scene, Vec3::ZERO, 0.0, rate);
    let abilities = &mut sim.player.abilities;
    (abilities.can_slide, abilities.can_sprint, abilities.can_glide) = (true, true, true);
    sim
}

pub const FLOOR: [Vec3; 2] = [vec3(-200.0, -1.0, -200.0), vec3(200.0, 0.0, 200.0)];

/// Plays `input`, by the seconds gone by, with half a millimetre of tremor. Returns each state in turn.
pub fn play(sim: &mut Simulation, seconds: f32, mut input: impl FnMut(f32) -> InputFrame) -> Vec<State> {
    let mut states = Vec::new();
    for tick in 1..=(seconds / sim.dt).round() as u32 {
        let mut input = input(tick as f32 * sim.dt);
        let tremor = if input.desktop { 0.0 } else { 0.0005 * input.world_scale };
        let hands = input.hands.iter_mut().map(|hand| &mut hand.grip_pose);
        for (pose, device) in hands.chain([&mut input.head]).flatten().zip([1.0, 2.0, 3.0]) {
            pose.position +=
                (vec3(12.9, 78.2, 37.7) * device * tick as f32).map(|phase| (phase * phase).sin()) * tremor;
        }
        sim.tick(&input);
        while sim.player.next_event().is_some() {}
        states.push(sim.player.state());
    }
    states.dedup();
    states
}
