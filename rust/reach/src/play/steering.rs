//! Where to push the stick in the air.

use freerun_core::math::flat;
use freerun_core::tick::Motion;
use glam::Vec3;

use crate::Rules;

/// The stick aims to be over the target after this share of the fall, which leaves time to correct.
const EARLY: f32 = 0.85;
/// Of a wall-run's stick, the least share that goes into the wall.
const LEAN: f32 = 0.3;

/// The seconds until a free flight comes down to `height`. `None` if it never gets that high.
fn time_to_fall(body: Motion, height: f32, gravity: f32) -> Option<f32> {
    let squared = body.velocity.y.powi(2) + 2.0 * gravity * (body.position.y - height);
    Some((body.velocity.y + squared.sqrt()) / gravity).filter(|&seconds| seconds >= 0.0)
}

/// Whether a free flight from here would cover `share` of the way to `target`.
pub fn would_reach(body: Motion, target: Vec3, share: f32, rules: &Rules) -> bool {
    let way = flat(target - body.position);
    let speed = body.velocity.dot(way.normalize_or_zero()).max(rules.tuning.run_speed / 2.0);
    time_to_fall(body, target.y, rules.gravity).is_some_and(|seconds| speed * seconds >= way.length() * share)
}

/// The stick that lands a falling player on `target`, or as near as can be.
pub fn to_land(body: Motion, target: Vec3, rules: &Rules) -> Vec3 {
    let (way, velocity) = (flat(target - body.position), flat(body.velocity));
    let fastest = velocity.length().max(rules.tuning.run_speed);
    let wanted = time_to_fall(body, target.y, rules.gravity).map(|seconds| way / (seconds * EARLY).max(0.1));
    match wanted.filter(|wanted| wanted.length() < fastest) {
        // Below a run, the stick's length also limits the speed.
        Some(wanted) => ((wanted - velocity) / 0.5).clamp_length_max(1.0),
        None => {
            let ahead = way.normalize_or_zero();
            (ahead - velocity.reject_from_normalized(ahead) / fastest.max(0.1)).normalize_or_zero()
        }
    }
}

/// The stick that goes along a wall towards `way` by the share `along`, and otherwise `across` it.
pub fn beside_wall(across: Vec3, way: Vec3, along: f32) -> Vec3 {
    let tangent = way.reject_from_normalized(across).normalize_or_zero();
    (tangent * along + across * (1.0 - along * along).sqrt().max(LEAN)).normalize_or_zero()
}
