//! Where a hook would land: on the exact ray, or else on the best surface in a cone around it.

use glam::Vec3;

use crate::math::{Countdown, Pose};
use crate::tick::Tick;
use crate::world::{Anchor, Capsule, Filter, Hit, Surface};

/// The cone costs several queries, so it is searched only this often, in seconds.
const SEARCH_INTERVAL: f32 = 0.1;
/// The cone is searched as capsules, each half as far away as the last.
const CONE_PIECES: i32 = 5;

/// Where a hook would land.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// In the world.
    pub point: Vec3,
    /// Out of the surface there.
    pub normal: Vec3,
    /// Found in the cone, not on the ray.
    pub assisted: bool,
    pub(super) anchor: Anchor,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Aim {
    pub target: Option<Target>,
    next_search: Countdown,
}

impl Aim {
    /// When `firing`, a target that is already shown is kept, and an empty cone is searched afresh.
    pub fn update(&mut self, tick: &Tick, muzzle: Pose, firing: bool) {
        self.next_search.advance(tick.dt);
        if let Some(exact) = land(tick, muzzle.position, muzzle.forward()) {
            self.target = Some(exact);
            return;
        }
        let kept = self.target.and_then(|target| {
            let (point, _) = target.anchor.locate(tick.world)?;
            is_in_cone(tick, muzzle, point).then_some(Target { point, assisted: true, ..target })
        });
        let searches = if firing { kept.is_none() } else { !self.next_search.is_running() };
        self.target = kept;
        if searches && tick.tuning.aim_assist > 0.0 {
            self.next_search.start(SEARCH_INTERVAL);
            self.target = search_cone(tick, muzzle);
        }
    }
}

fn land(tick: &Tick, from: Vec3, direction: Vec3) -> Option<Target> {
    let Hit { point, normal, body, .. } =
        tick.world.ray(from, from + direction * tick.tuning.hook_range, Filter::Hook)?;
    let anchor = Anchor::on(tick.world, body, point).filter(|_| tick.world.allows(body, Surface::Hook))?;
    Some(Target { point, normal, assisted: false, anchor })
}

fn angle_off(muzzle: Pose, point: Vec3) -> f32 {
    muzzle.forward().angle_between(point - muzzle.position).to_degrees()
}

fn is_in_cone(tick: &Tick, muzzle: Pose, point: Vec3) -> bool {
    angle_off(muzzle, point) <= tick.tuning.aim_assist && muzzle.position.distance(point) <= tick.tuning.hook_range
}

fn search_cone(tick: &Tick, muzzle: Pose) -> Option<Target> {
    let spread = tick.tuning.aim_assist.to_radians().tan();
    let on_ray = |distance: f32| muzzle.position + muzzle.forward() * distance;
    (0..CONE_PIECES)
        .filter_map(|piece| {
            let far = tick.tuning.hook_range * 0.5_f32.powi(piece);
            let capsule = Capsule { a: on_ray(far / 2.0), b: on_ray(far), radius: far * spread };
            let touch = tick.world.overlap(capsule, Filter::Hook)?;
            // The nearest point is on an outline; just inside it, a ray is sure to land.
            let direction = (touch.point - touch.normal * 0.03 - muzzle.position).try_normalize()?;
            land(tick, muzzle.position, direction)
        })
        .filter(|target| {
            // Every level shot grazes the floor somewhere, and nobody means to hook it.
            let is_floor = tick.is_walkable(target.normal) && target.anchor.body.member.is_none();
            !is_floor && is_in_cone(tick, muzzle, target.point)
        })
        .min_by(|a, b| angle_off(muzzle, a.point).total_cmp(&angle_off(muzzle, b.point)))
        .map(|target| Target { assisted: true, ..target })
}
