//! What keeps a player well, the ways to move besides the stick, and panels' sense of touch.

pub mod arm_swing;
pub(crate) mod gait;
pub mod heading;
pub mod jog;
pub mod keyboard;
pub mod latch;
pub mod motion;
pub mod panel;
pub mod pointers;
pub mod reach;
pub mod teleport;
pub mod touch;
pub(crate) mod walk_gain;

use glam::Vec3;

use crate::math::Pose;

/// The point that the head turns about, 8 cm behind the headset. Looking around hardly moves it.
pub fn middle_of_head(headset: Pose, world_scale: f32) -> Vec3 {
    headset.to_world(Vec3::Z * 0.08 * world_scale)
}

/// Radians above the horizon.
pub(crate) fn pitch_of(pose: Pose) -> f32 {
    pose.forward().y.clamp(-1.0, 1.0).asin()
}
