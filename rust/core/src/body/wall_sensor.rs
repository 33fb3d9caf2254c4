//! Finds the closest wall with a capsule that is wider than the body.

use glam::Vec3;

use crate::tick::{Motion, Tick};
use crate::world::{Capsule, Filter, Surface};

/// Faces that turn by less than this cosine (50°) are one curved wall; more is a corner.
const SAME_WALL: f32 = 0.64;
/// More than the 4 cm by which Jolt rounds a corner.
const LEAD: f32 = 0.06;

#[derive(Clone, Copy, Debug)]
pub struct Wall {
    pub normal: Vec3,
    /// The normal, made horizontal.
    pub outward: Vec3,
    /// Horizontally along the wall.
    pub tangent: Vec3,
    /// From the capsule to the surface.
    pub gap: f32,
    pub velocity: Vec3,
    face: Vec3,
}

impl Wall {
    pub fn continues(&self, earlier: &Self) -> bool {
        self.face.dot(earlier.face) > SAME_WALL
    }
}

/// `held` is the wall in use, which is kept in sight when a floor or ceiling is closer.
pub fn sense(tick: &Tick, motion: Motion, held: Option<Wall>) -> Option<Wall> {
    let (body, reach) = (tick.physique.capsule(motion.position), tick.tuning.wall_reach);
    let inset = tick.frame.up() * reach.min(body.a.distance(body.b) / 2.0);
    let feeler = Capsule { a: body.a + inset, b: body.b - inset, ..body.grown(reach) };
    // Godot Physics now and then misses an edge that lies along the capsule, so the held wall is tried regardless.
    let touch = tick.world.overlap(feeler, Filter::Solid);
    // The contact's normal turns smoothly round a curved wall, where its faces' would step.
    let normal =
        touch.map(|touch| touch.normal).filter(|&normal| tick.is_wall(normal)).or(held.map(|held| held.normal))?;

    // An edge gives any normal at all, so a ray asks which face it is. Leading the ray a little
    // makes it choose the face ahead at a corner.
    let from = body.center() + tick.frame.flat(motion.velocity).reject_from(normal).normalize_or_zero() * LEAD;
    let face = tick.world.ray(from, from - normal * (body.radius + 2.5 * reach + 0.2), Filter::Solid)?;
    if !tick.is_wall(face.normal)
        || face.normal.dot(normal) < SAME_WALL
        || !tick.world.allows(face.body, Surface::WallRun)
    {
        return None;
    }
    let is_on_a_face = face.normal.dot(normal) > 0.995;
    let normal = if is_on_a_face { face.normal } else { normal };
    // A cornice may be nearer than the face.
    let nearest = touch.filter(|touch| tick.is_wall(touch.normal)).unwrap_or(face);
    let gap = body.gap_to(face.point, normal).min(body.gap_to(nearest.point, normal));
    let outward = tick.frame.flat(normal).normalize();
    (touch.is_some() || gap <= reach).then(|| Wall {
        normal,
        outward,
        tangent: tick.frame.up().cross(outward),
        gap,
        velocity: tick.body(face.body).velocity_at(face.point, tick.dt),
        face: face.normal,
    })
}
