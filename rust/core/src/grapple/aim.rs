//! Where a hook would land: on the exact ray, or else on the best surface in a cone around it.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};

use crate::math::{Countdown, Pose};
use crate::tick::Tick;
use crate::world::{Anchor, Capsule, Filter, Hit, Surface};

/// The cone costs several queries, so it is searched only this often, in seconds.
const SEARCH_INTERVAL: f32 = 0.1;
/// The cone is searched as capsules, each half as far away as the last.
const CONE_PIECES: i32 = 5;
/// Near a dense mesh those capsules would take many milliseconds, so this many rays stand in for them.
const RAYS: u16 = 160;
/// The rays take turns over this many ticks, except in the tick of a shot.
const RAY_TURNS: u16 = 16;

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
    /// Counts the ticks that have searched with rays.
    ray_ticks: u16,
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
        self.target = kept;
        if tick.tuning.aim_assist <= 0.0 || (firing && kept.is_some()) {
            return;
        }
        if tick.world.is_dense(Capsule::sphere(muzzle.position, tick.tuning.hook_range)) {
            self.ray_ticks = self.ray_ticks.wrapping_add(1);
            // The spiral is turned a radian further each time round, so that nothing stays hidden between its rays.
            let (roll, turn) = (f32::from(self.ray_ticks / RAY_TURNS), self.ray_ticks % RAY_TURNS);
            let (first, stride) = if firing { (0, 1) } else { (turn, RAY_TURNS) };
            let rays = (first..RAYS).step_by(stride.into()).map(|index| spiral(tick, muzzle, index, roll));
            let to_kept = kept.and_then(|kept| (kept.point - muzzle.position).try_normalize());
            self.target = best_landing(tick, muzzle, to_kept.into_iter().chain(rays));
        } else if firing || !self.next_search.is_running() {
            self.next_search.start(SEARCH_INTERVAL);
            self.target = best_landing(tick, muzzle, outlines(tick, muzzle));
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

/// One of the directions that fill the cone evenly, as Vogel's spiral fills a disc.
fn spiral(tick: &Tick, muzzle: Pose, index: u16, roll: f32) -> Vec3 {
    let golden_angle = PI * (3.0 - 5.0_f32.sqrt());
    let radius = ((f32::from(index) + 0.5) / f32::from(RAYS)).sqrt() * tick.tuning.aim_assist.to_radians().tan();
    muzzle.rotation * (Vec2::from_angle(f32::from(index) * golden_angle + roll) * radius).extend(-1.0).normalize()
}

/// The direction of what each piece of the cone touches nearest to its axis.
fn outlines(tick: &Tick, muzzle: Pose) -> impl Iterator<Item = Vec3> {
    let spread = tick.tuning.aim_assist.to_radians().tan();
    let on_ray = move |distance: f32| muzzle.position + muzzle.forward() * distance;
    (0..CONE_PIECES).filter_map(move |piece| {
        let far = tick.tuning.hook_range * 0.5_f32.powi(piece);
        let capsule = Capsule { a: on_ray(far / 2.0), b: on_ray(far), radius: far * spread };
        let touch = tick.world.overlap(capsule, Filter::Hook)?;
        // The nearest point is on an outline; just inside it, a ray is sure to land.
        (touch.point - touch.normal * 0.03 - muzzle.position).try_normalize()
    })
}

fn best_landing(tick: &Tick, muzzle: Pose, directions: impl Iterator<Item = Vec3>) -> Option<Target> {
    directions
        .filter_map(|direction| land(tick, muzzle.position, direction))
        .filter(|target| {
            // Every level shot grazes the floor somewhere, and nobody means to hook it.
            let is_floor = tick.is_walkable(target.normal) && target.anchor.body.member.is_none();
            !is_floor && is_in_cone(tick, muzzle, target.point)
        })
        .min_by(|a, b| angle_off(muzzle, a.point).total_cmp(&angle_off(muzzle, b.point)))
        .map(|target| Target { assisted: true, ..target })
}
