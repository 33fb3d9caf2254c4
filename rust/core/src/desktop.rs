//! A made-up head and hands, so that the keyboard and mouse play the same game as a headset.

use std::f32::consts::FRAC_PI_2;

use glam::{EulerRot, Quat, Vec2, Vec3};

use crate::input::{InputFrame, Side};
use crate::math::{Pose, wrap_angle};
use crate::settings::Settings;

const STEEPEST_LOOK: f32 = FRAC_PI_2 - 0.02;
/// The share of the eyes' height that a crouch takes off, and how long it takes.
const CROUCH_DEPTH: f32 = 0.45;
const CROUCH_SECONDS: f32 = 0.2;
/// The right hand from the eyes, and its sword's yaw and pitch, through a slash: at rest, drawn back,
/// followed through, and at rest again. Each comes with its time in seconds.
const SLASH: [(f32, Vec3, Vec2); 4] = [
    (0.0, Vec3::new(0.3, -0.3, -0.42), Vec2::new(-0.15, 0.75)),
    (0.08, Vec3::new(0.4, -0.12, -0.35), Vec2::new(-1.0, 0.35)),
    (0.26, Vec3::new(-0.1, -0.3, -0.6), Vec2::new(0.9, -0.35)),
    (0.5, Vec3::new(0.3, -0.3, -0.42), Vec2::new(-0.15, 0.75)),
];

#[derive(Clone, Copy, Debug, Default)]
pub struct Puppet {
    yaw: f32,
    pitch: f32,
    /// Seconds into a slash.
    slash: Option<f32>,
    /// From 0, upright, to 1.
    crouch: f32,
}

impl Puppet {
    /// Turns right and down by these radians.
    pub fn look(&mut self, turn: Vec2) {
        if turn.is_finite() {
            self.yaw = wrap_angle(self.yaw - turn.x);
            self.pitch = (self.pitch - turn.y).clamp(-STEEPEST_LOOK, STEEPEST_LOOK);
        }
    }

    pub fn advance(&mut self, slashing: bool, crouching: bool, dt: f32) {
        self.crouch = (self.crouch + if crouching { dt } else { -dt } / CROUCH_SECONDS).clamp(0.0, 1.0);
        let going_on = self.slash.map(|seconds| seconds + dt).filter(|&seconds| seconds < SLASH[3].0);
        self.slash = going_on.or(slashing.then_some(0.0));
    }

    /// Fills in the frame's poses.
    pub fn pose(&self, settings: &Settings, frame: &mut InputFrame) {
        let turned = |angles: Vec2| Quat::from_euler(EulerRot::YXZ, angles.x, angles.y, 0.0);
        let eyes = settings.eye_height * (1.0 - CROUCH_DEPTH * self.crouch);
        let head = Pose::new(Vec3::Y * eyes * frame.world_scale, turned(Vec2::new(self.yaw, self.pitch)));
        frame.head = Some(head);
        for (side, hand) in Side::BOTH.into_iter().zip(&mut frame.hands) {
            let (place, angles) = slash_at(self.slash.filter(|_| side == settings.dominant_side()).unwrap_or(0.0));
            let place = place * Vec3::new(side.sign(), 1.0, 1.0) * frame.world_scale;
            hand.grip_pose = Some(head * Pose::new(place, turned(angles * Vec2::new(side.sign(), 1.0))));
            // Hooks leave from the eyes, so that they land on what is in the middle of the screen.
            hand.aim_pose = Some(head);
        }
    }
}

fn slash_at(seconds: f32) -> (Vec3, Vec2) {
    let next = SLASH.iter().position(|key| key.0 > seconds).unwrap_or(3).max(1);
    let (from, to) = (SLASH[next - 1], SLASH[next]);
    let share = crate::math::ramp(seconds, from.0, to.0);
    let eased = share * share * (3.0 - 2.0 * share);
    (from.1.lerp(to.1, eased), from.2.lerp(to.2, eased))
}
