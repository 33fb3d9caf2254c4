//! Where a lifted prop is put when its hand jumps, as in a snap turn or a teleport: never in or behind a wall.

use glam::Vec3;

use super::contacts::Solid;
use crate::math::Pose;
use crate::tick::Tick;
use crate::world::{Capsule, Filter};

/// The deepest overlap that a prop is put into.
const DEEPEST: f32 = 0.005;
/// A blocked move of less than this many metres is simply not made.
const SHORT: f32 = 0.1;

/// The free pose nearest to `wanted` for a prop's pivot, which is `now` elsewhere. `trunk` is the player's capsule.
pub fn free_pose(tick: &Tick, solid: &Solid, now: Pose, wanted: Pose, trunk: Capsule) -> Pose {
    let obstacles = |pivot: Pose, motion: Vec3| {
        let mut hits = tick.world.cast_body(solid.id, pivot * Pose::at(-solid.pivot), motion, solid.riders);
        hits.retain(|hit| !tick.body(hit.body).is_dynamic());
        hits
    };
    let fits = |pivot: Pose| obstacles(pivot, Vec3::ZERO).iter().all(|hit| hit.distance > -DEEPEST);
    let distance = now.position.distance(wanted.position);
    if distance < tick.scaled(SHORT) {
        return if fits(wanted) { wanted } else { now };
    }
    let inside = trunk.nearest_on_axis(wanted.position);
    let is_walled_off =
        tick.world.ray(inside, wanted.position, Filter::Hand).is_some_and(|hit| !tick.body(hit.body).is_dynamic());
    if !is_walled_off && fits(wanted) {
        return wanted;
    }

    // The player's own body has room, and behind it there may be more. The prop is slid out from there.
    let back = (inside - wanted.position).normalize_or_zero() * solid.radius;
    let has_way_back = tick.world.ray(inside, inside + back, Filter::Hand).is_none();
    let starts = [Some(inside), has_way_back.then_some(inside + back)].into_iter().flatten();
    let Some(start) = starts.map(|start| Pose::new(start, wanted.rotation)).find(|&start| fits(start)) else {
        let is_near = distance < tick.scaled(4.0 * tick.tuning.snag_distance);
        return if is_near { now } else { Pose::new(inside, wanted.rotation) };
    };
    let motion = wanted.position - start.position;
    let shares = obstacles(start, motion).into_iter().map(|hit| hit.distance / (-hit.normal.dot(motion)).max(1e-6));
    Pose::new(start.position + motion * shares.fold(1.0, f32::min).max(0.0), wanted.rotation)
}
