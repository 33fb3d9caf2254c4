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
/// A slash: at rest, drawn back, followed through, and at rest again.
const SLASH: [Keyframe; 4] = [
    Keyframe { seconds: 0.0, place: Vec3::new(0.3, -0.3, -0.42), angles: Vec2::new(-0.15, 0.75) },
    Keyframe { seconds: 0.08, place: Vec3::new(0.4, -0.12, -0.35), angles: Vec2::new(-1.0, 0.35) },
    Keyframe { seconds: 0.26, place: Vec3::new(-0.1, -0.3, -0.6), angles: Vec2::new(0.9, -0.35) },
    Keyframe { seconds: 0.5, place: Vec3::new(0.3, -0.3, -0.42), angles: Vec2::new(-0.15, 0.75) },
];
/// The right hand in a glide, and the seconds that it takes to get there: too slow for its sword to cut.
const WING: Keyframe = Keyframe { seconds: 0.6, place: Vec3::new(0.72, -0.25, -0.05), angles: Vec2::new(-0.5, 0.3) };

#[derive(Clone, Copy)]
struct Keyframe {
    seconds: f32,
    /// The right hand, relative to the eyes.
    place: Vec3,
    /// Its sword's yaw and pitch.
    angles: Vec2,
}

/// The head and hands of a player who has no headset.
#[derive(Clone, Copy, Debug, Default)]
pub struct DesktopRig {
    yaw: f32,
    pitch: f32,
    /// Seconds into a slash.
    slash: Option<f32>,
    /// From 0, upright, to 1.
    crouch: f32,
    /// From 0, with the hands in front, to 1.
    spread: f32,
}

impl DesktopRig {
    /// Turns right and down by these radians.
    pub fn look(&mut self, turn: Vec2) {
        if turn.is_finite() {
            self.yaw = wrap_angle(self.yaw - turn.x);
            self.pitch = (self.pitch - turn.y).clamp(-STEEPEST_LOOK, STEEPEST_LOOK);
        }
    }

    /// Moves the crouch and the slash on by `dt` seconds. A slash always runs to its end.
    pub fn advance(&mut self, slashing: bool, crouching: bool, dt: f32) {
        self.crouch = (self.crouch + if crouching { dt } else { -dt } / CROUCH_SECONDS).clamp(0.0, 1.0);
        let going_on = self.slash.map(|seconds| seconds + dt).filter(|&seconds| seconds < SLASH[3].seconds);
        self.slash = going_on.or(slashing.then_some(0.0));
    }

    /// Moves the arms out for a glide, or back, by `dt` seconds. It is only for show.
    pub fn spread_arms(&mut self, gliding: bool, dt: f32) {
        self.spread = (self.spread + if gliding { dt } else { -dt } / WING.seconds).clamp(0.0, 1.0);
    }

    /// Fills in the frame's poses.
    pub fn pose(&self, settings: &Settings, frame: &mut InputFrame) {
        let turned = |angles: Vec2| Quat::from_euler(EulerRot::YXZ, angles.x, angles.y, 0.0);
        let eyes = settings.eye_height * (1.0 - CROUCH_DEPTH * self.crouch);
        let head = Pose::new(Vec3::Y * eyes * frame.world_scale, turned(Vec2::new(self.yaw, self.pitch)));
        frame.head = Some(head);
        for (side, hand) in Side::BOTH.into_iter().zip(&mut frame.hands) {
            let Keyframe { place, angles, .. } =
                slash_at(self.slash.filter(|_| side == settings.dominant_side()).unwrap_or(0.0));
            let (place, angles) = (place.lerp(WING.place, self.spread), angles.lerp(WING.angles, self.spread));
            let place = place * Vec3::new(side.sign(), 1.0, 1.0) * frame.world_scale;
            hand.grip_pose = Some(head * Pose::new(place, turned(angles * Vec2::new(side.sign(), 1.0))));
            // Hooks leave from the eyes, so that they land on what is in the middle of the screen.
            hand.aim_pose = Some(head);
        }
    }
}

fn slash_at(seconds: f32) -> Keyframe {
    let next = SLASH.iter().position(|key| key.seconds > seconds).unwrap_or(3).max(1);
    let (from, to) = (SLASH[next - 1], SLASH[next]);
    let share = crate::math::ramp(seconds, from.seconds, to.seconds);
    let eased = share * share * (3.0 - 2.0 * share);
    Keyframe { seconds, place: from.place.lerp(to.place, eased), angles: from.angles.lerp(to.angles, eased) }
}
