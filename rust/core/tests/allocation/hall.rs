//! The player in a hall of three endless planes, whose queries cost almost nothing: what is left is the core.

use freerun_core::hands::HandBody;
use freerun_core::input::{HandInput, InputFrame};
use freerun_core::math::Pose;
use freerun_core::moves::State;
use freerun_core::player::{Player, Senses};
use freerun_core::settings::Settings;
use freerun_core::tick::Motion;
use freerun_core::tuning::Tuning;
use freerun_core::world::Capsule;
use glam::{Quat, Vec2, Vec3, vec3};

use crate::planes::Planes;

const DT: f32 = 1.0 / 90.0;
const WALL_X: f32 = 5.0;
const SWORD: Capsule = Capsule { a: Vec3::ZERO, b: vec3(0.0, 0.0, -0.85), radius: 0.02 };
/// The floor, the wall and the ceiling.
const HALL: Planes =
    Planes(&[(Vec3::ZERO, Vec3::Y), (vec3(WALL_X, 0.0, 0.0), Vec3::NEG_X), (vec3(0.0, 20.0, 0.0), Vec3::NEG_Y)]);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    Idle,
    WallRun,
    TwoRopes,
}

impl Activity {
    pub const ALL: [Self; 3] = [Self::Idle, Self::WallRun, Self::TwoRopes];

    pub fn state(self) -> State {
        match self {
            Self::Idle => State::Grounded,
            Self::WallRun => State::WallRun,
            Self::TwoRopes => State::Swing,
        }
    }
}

pub struct Run {
    pub player: Player,
    pub input: InputFrame,
    body: Motion,
    hands: [HandBody; 2],
}

impl Run {
    /// Within half a second the player is in the activity's state, and stays there for another second.
    pub fn new(activity: Activity) -> Self {
        let (position, velocity, pitch) = match activity {
            Activity::Idle => (Vec3::ZERO, Vec3::ZERO, 0.0),
            Activity::WallRun => (vec3(WALL_X - 0.45, 8.0, 0.0), vec3(0.0, 1.5, -5.0), 0.0),
            Activity::TwoRopes => (Vec3::Y * 10.0, Vec3::ZERO, 0.8),
        };
        let hands = [-0.2, 0.2].map(|x| {
            let pose = Some(Pose::new(vec3(x, 1.2, -0.3), Quat::from_rotation_x(pitch)));
            HandInput { grip_pose: pose, aim_pose: pose, ..HandInput::default() }
        });
        let move_stick = if activity == Activity::WallRun { Vec2::new(0.3, 0.95) } else { Vec2::ZERO };
        let mut run = Self {
            player: Player::new(0.0),
            input: InputFrame { head: Some(Pose::at(Vec3::Y * 1.65)), hands, move_stick, ..InputFrame::default() },
            body: Motion { position, velocity },
            hands: [HandBody { blade: Some(SWORD), ..HandBody::default() }; 2],
        };
        run.tick();
        run.input.hands.iter_mut().for_each(|hand| hand.trigger = activity == Activity::TwoRopes);
        run
    }

    pub fn tick(&mut self) {
        let (input, tuning, settings) = (&self.input, &Tuning::DEFAULT, &Settings::DEFAULT);
        let (body, hands) = (self.body, self.hands);
        let senses = Senses {
            input,
            tuning,
            settings,
            body,
            hands,
            mass: 70.0,
            gravity: Vec3::NEG_Y * 9.8,
            damping: 0.0,
            dt: DT,
            real_dt: DT,
        };
        let out = self.player.step(&HALL, &senses);
        self.body = Motion { position: out.position + out.velocity * DT, velocity: out.velocity };
        for (hand, out) in self.hands.iter_mut().zip(&out.hands) {
            let (pose, turn) = (out.place_at.unwrap_or(hand.pose), Quat::from_scaled_axis(out.angular_velocity * DT));
            hand.pose = Pose::new(pose.position + out.velocity * DT, (turn * pose.rotation).normalize());
            (hand.velocity, hand.angular_velocity) = (out.velocity, out.angular_velocity);
        }
        while self.player.next_event().is_some() {}
    }
}
