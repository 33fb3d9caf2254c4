//! Poses that can't be true, and what is wrong with them.

use glam::Vec3;

use crate::math::Pose;

/// No tracked room reaches this many metres from its origin.
const FARTHEST_HEAD: f32 = 1000.0;
const HIGHEST_HEAD: f32 = 5.0;
/// No arm reaches this many metres from the head.
const FARTHEST_HAND: f32 = 3.0;

pub const LOST: &str = "is not tracked";

pub fn head(pose: Option<Pose>, world_scale: f32) -> Result<Pose, &'static str> {
    let pose = any(pose)?;
    let real = pose.position / world_scale;
    if real.length() > FARTHEST_HEAD || real.y.abs() > HIGHEST_HEAD {
        return Err("is absurdly far from the tracking origin");
    }
    Ok(pose)
}

pub fn hand(pose: Option<Pose>, head: Vec3, world_scale: f32) -> Result<Pose, &'static str> {
    let pose = any(pose)?;
    if pose.position.distance(head) > FARTHEST_HAND * world_scale {
        return Err("is absurdly far from the head");
    }
    Ok(pose)
}

fn any(pose: Option<Pose>) -> Result<Pose, &'static str> {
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
