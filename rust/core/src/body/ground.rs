//! The ground sensor: a sphere cast finds what is underfoot, and rays read its true faces.
//!
//! A cast's own normal bends at every edge and seam, so it is trusted only where no face is found.

use glam::Vec3;

use crate::frame::Frame;
use crate::tick::Tick;
use crate::world::{BodyId, Capsule, Filter, Hit};

/// The share of the body's radius that the feet cover. Less than all, so that walls stay clear.
pub const FOOT: f32 = 0.66;
/// How far above a level floor the foot is put, to see whether it touches anything else.
const HOVER: f32 = 0.002;
/// A normal that is this upright is of a level floor.
const LEVEL: f32 = 0.9999;

#[derive(Clone, Copy, Debug)]
pub struct Ground {
    /// Where the feet would be, along the frame's up.
    pub height: f32,
    pub normal: Vec3,
    /// The normals of every face underfoot, summed and normalised.
    pub summed_normal: Vec3,
    pub point: Vec3,
    pub body: BodyId,
}

impl Ground {
    /// Ground that is right at the feet.
    pub fn level_with(frame: &Frame, feet: Vec3, normal: Vec3, body: BodyId) -> Self {
        Self::at(frame, Hit { point: feet, normal, distance: 0.0, body })
    }

    fn at(frame: &Frame, face: Hit) -> Self {
        let Hit { point, normal, body, .. } = face;
        Self { height: frame.height(point), normal, summed_normal: normal, point, body }
    }

    /// The ground under `feet`, given a face that they overhang or that lies to one side.
    fn beside(frame: &Frame, face: Hit, feet: Vec3) -> Self {
        let rise = -frame.flat(face.normal).dot(feet - face.point) / frame.height(face.normal);
        if rise > 1e-3 {
            // Past a ridge, the face's plane would hold the feet in mid-air.
            return Self::at(frame, Hit { normal: frame.up(), ..face });
        }
        Self { height: frame.height(face.point) + rise, ..Self::at(frame, face) }
    }

    /// The velocity along this ground that has the same horizontal part as `velocity`.
    pub fn along(&self, frame: &Frame, velocity: Vec3) -> Vec3 {
        let up = frame.up_from(self.normal);
        let horizontal = velocity.reject_from_normalized(up);
        horizontal - up * (self.normal.dot(horizontal) / self.normal.dot(up))
    }
}

/// The highest walkable ground from a step above `feet` to `depth` below, within `foot` of them
/// as a share of the body's radius.
pub fn probe(tick: &Tick, feet: Vec3, foot: f32, depth: f32) -> Option<Ground> {
    let (frame, up, level) = (&tick.frame, tick.frame.up(), tick.frame.height(feet));
    let radius = tick.physique.radius * foot;
    let top = tick.physique.capsule(feet).a;
    let drop = frame.height(top) - level + depth;
    let centre = ground_below(tick, top, drop);

    // Most ticks are spent on open, level ground, where one overlap shows that the costly cast would add nothing.
    let hovering = Capsule { a: top, b: feet + up * (radius + HOVER), radius };
    if centre.is_some_and(|centre| frame.height(centre.normal) > LEVEL && (centre.height - level).abs() < HOVER / 4.0)
        && tick.world.overlap(hovering, Filter::Solid).is_none()
    {
        return centre;
    }

    let Some(touch) = tick.world.sweep(Capsule::sphere(top, radius), -up * (drop - radius), Filter::Solid) else {
        return centre;
    };
    let is_level = frame.height(touch.normal) > LEVEL;
    if is_level && centre.is_some_and(|centre| (centre.height - frame.height(touch.point)).abs() < 0.005) {
        return centre;
    }

    let outward = frame.flat(touch.point - top).normalize_or(frame.rotation() * Vec3::X);
    let above_touch = touch.point + outward * 0.02 + up * 0.1;
    let face = tick.world.ray(above_touch, above_touch - up * 0.2, Filter::Solid).unwrap_or(touch);
    let foot_centre = top - up * touch.distance;
    let opposite =
        || tick.world.ray(foot_centre, foot_centre + touch.normal.reflect(up) * (radius + 0.1), Filter::Solid);

    if !tick.is_walkable(face.normal) {
        let downhill = frame.flat(face.normal).normalize_or_zero() * tick.physique.radius;
        return centre.or_else(|| ground_below(tick, top + downhill, drop)).or_else(|| {
            // Two steep slopes make a trough that can be stood in.
            let normal = (face.normal + opposite()?.normal).try_normalize()?;
            let trough = Ground::level_with(frame, foot_centre - up * radius, up, touch.body);
            tick.is_walkable(normal).then_some(Ground { summed_normal: normal, ..trough })
        });
    }

    let touched = Some(Ground::beside(frame, face, feet))
        .filter(|ground| (-depth..=tick.physique.clearance).contains(&(ground.height - level)));
    let mut ground = match (centre, touched) {
        (Some(centre), Some(touched)) if touched.height < centre.height + 0.005 => centre,
        _ => touched.or(centre)?,
    };
    if !is_level && let Some(other) = opposite().filter(|other| tick.is_walkable(other.normal)) {
        ground.summed_normal = (face.normal + other.normal).normalize();
    }
    Some(ground)
}

fn ground_below(tick: &Tick, from: Vec3, distance: f32) -> Option<Ground> {
    let face = tick.world.ray(from, from - tick.frame.up() * distance, Filter::Solid)?;
    tick.is_walkable(face.normal).then(|| Ground::at(&tick.frame, face))
}
