//! Rejects impossible poses. Each error finishes a sentence that begins with the device's name.

use glam::Vec3;

use crate::math::Pose;

/// No tracked room reaches this many metres from its origin.
const MAX_HEAD_DISTANCE: f32 = 1000.0;
const MAX_HEAD_HEIGHT: f32 = 5.0;
/// No arm reaches this many metres from the head.
const MAX_HAND_DISTANCE: f32 = 3.0;

/// The error for a device that gives no pose.
pub const LOST: &str = "is not tracked";

/// The headset's pose with its rotation normalised, or what is wrong with it.
pub fn head(pose: Option<Pose>, world_scale: f32) -> Result<Pose, &'static str> {
    let pose = well_formed(pose)?;
    let real = pose.position / world_scale;
    if real.length() > MAX_HEAD_DISTANCE || real.y.abs() > MAX_HEAD_HEIGHT {
        return Err("is absurdly far from the tracking origin");
    }
    Ok(pose)
}

/// A controller's pose with its rotation normalised, or what is wrong with it.
pub fn hand(pose: Option<Pose>, head: Vec3, world_scale: f32) -> Result<Pose, &'static str> {
    let pose = well_formed(pose)?;
    if pose.position.distance(head) > MAX_HAND_DISTANCE * world_scale {
        return Err("is absurdly far from the head");
    }
    Ok(pose)
}

fn well_formed(pose: Option<Pose>) -> Result<Pose, &'static str> {
    let pose = pose.ok_or(LOST)?;
    if !pose.is_finite() {
        Err("is not finite")
    } else if pose.position == Vec3::ZERO {
        // What runtimes report for a device that they have not found.
        Err(LOST)
    } else if !(0.5..2.0).contains(&pose.rotation.length()) {
        Err("has no valid rotation")
    } else {
        Ok(Pose::new(pose.position, pose.rotation.normalize()))
    }
}
