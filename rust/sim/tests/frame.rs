//! Nothing in a move takes +Y for up: in a world that is turned over, the player does the same, turned over.

use freerun_core::input::{HandInput, InputFrame, Side};
use freerun_core::math::Pose;
use freerun_core::moves::State;
use freerun_core::world::{Anchor, BodyId};
use freerun_sim::Simulation;
use freerun_sim::scene::{Scene, Surfaces};
use glam::{Quat, Vec2, Vec3, vec3};
use rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder};

const RATE: u32 = 90;

/// A floor, a step, a wall on the right and a ledge behind.
fn yard(turn: Quat) -> Scene {
    let mut scene = Scene::default();
    for (min, max) in [
        (vec3(-30.0, -1.0, -30.0), vec3(30.0, 0.0, 30.0)),
        (vec3(-1.0, 0.0, -3.0), vec3(1.0, 0.2, -2.0)),
        (vec3(2.0, 0.0, -30.0), vec3(3.0, 20.0, -5.0)),
        (vec3(-12.0, 0.0, -3.0), vec3(-8.0, 2.0, -0.45)),
    ] {
        let (half, place) = ((max - min) / 2.0, rapier3d::math::Pose::from_parts(turn * min.midpoint(max), turn));
        scene.add(
            RigidBodyBuilder::fixed().pose(place),
            [ColliderBuilder::cuboid(half.x, half.y, half.z)],
            Surfaces::default(),
        );
    }
    scene
}

struct Play {
    start: Vec3,
    rope: Option<Vec3>,
    seconds: f32,
    input: fn(&mut InputFrame, f32),
    /// It must pass through these.
    states: &'static [State],
}

impl Play {
    /// Each tick's state and head, turned back.
    fn run(&self, turn: Quat) -> Vec<(State, Vec3)> {
        let mut sim = Simulation::new(yard(turn), turn * self.start, 0.0, RATE);
        sim.blade = None;
        sim.player.set_frame_rotation(turn);
        let hand = |x| {
            let pose = Some(Pose::at(vec3(x, 1.2, -0.25)));
            HandInput { grip_pose: pose, aim_pose: pose, ..HandInput::default() }
        };
        let head = Some(Pose::at(vec3(0.0, 1.65, -0.2)));
        let mut input = InputFrame { head, hands: [hand(-0.2), hand(0.2)], ..InputFrame::default() };
        if let Some(point) = self.rope.map(|point| turn * point) {
            sim.player.attach(Side::Right, turn * self.start, Anchor::at(BodyId::FIXED, Pose::IDENTITY, point), point);
        }
        let tick = |tick| {
            (self.input)(&mut input, tick as f32 / RATE as f32);
            sim.tick(&input);
            (sim.player.state(), turn.inverse() * sim.player.head(sim.motion().position).position)
        };
        (0..(self.seconds * RATE as f32) as u32).map(tick).collect()
    }
}

const PLAYS: [Play; 5] = [
    Play {
        start: Vec3::ZERO,
        rope: None,
        seconds: 2.5,
        input: |input, time| {
            (input.move_stick, input.jump, input.stomp) = (Vec2::Y, time > 1.0, time > 1.4);
            input.turn_stick.x = -f32::from(time > 0.8);
        },
        states: &[State::Grounded, State::Airborne, State::Stomp],
    },
    Play {
        start: vec3(1.2, 6.0, -6.0),
        rope: None,
        seconds: 1.6,
        input: |input, time| (input.move_stick, input.jump) = (Vec2::new(0.5, 0.85), time > 1.2),
        states: &[State::WallRun],
    },
    Play {
        start: vec3(1.5, 6.0, -9.0),
        rope: None,
        seconds: 1.5,
        input: |input, _| input.move_stick = Vec2::X,
        states: &[State::WallSlide],
    },
    Play {
        start: vec3(-5.0, 0.0, 9.0),
        rope: Some(vec3(-5.0, 14.0, 5.0)),
        seconds: 2.0,
        input: |input, time| input.hands[1].grip = (0.2..0.8).contains(&time),
        states: &[State::Swing],
    },
    Play {
        start: vec3(-10.0, 0.0, 0.0),
        rope: None,
        seconds: 2.0,
        input: |input, time| {
            let height = 2.02 - (time - 0.4).clamp(0.0, 0.3);
            (input.hands[1].grip_pose, input.hands[1].grip) = (Some(Pose::at(vec3(0.2, height, -0.4))), time > 0.3);
        },
        states: &[State::Climb, State::Grounded],
    },
];

#[test]
fn every_move_is_the_same_in_a_turned_world() {
    for (index, play) in PLAYS.iter().enumerate() {
        let upright = play.run(Quat::IDENTITY);
        for state in play.states {
            assert!(upright.iter().any(|(seen, _)| seen == state), "play {index} never reaches {state:?}");
        }
        for turn in [vec3(0.0, 0.0, 90.0), vec3(180.0, 0.0, 0.0), vec3(40.0, 70.0, -25.0)] {
            let turned = play.run(Quat::from_scaled_axis(turn.map(f32::to_radians)));
            for (tick, (expected, found)) in upright.iter().zip(turned).enumerate() {
                let agrees = expected.0 == found.0 && expected.1.distance(found.1) < 0.02;
                assert!(agrees, "play {index}, turned by {turn}, tick {tick}: {found:?}, not {expected:?}");
            }
        }
    }
}
