//! An entity's brushes as a region, and how far the player is from it.

use freerun_core::body::Physique;
use freerun_map::{Bounds, Entity};
use freerun_sim::level::colliders_of;
use glam::Vec3;
use rapier3d::parry::query::distance;
use rapier3d::prelude::{Aabb, Ball, Collider, ColliderBuilder, Cuboid, Pose, Segment, Shape};

/// In Godot an area also sees the feet, as two crossed plates. They span this share of the body's width, and their
/// underside is this far up.
const FEET_SPAN: f32 = 0.66;
const SOLE: f32 = 0.002;

/// The player's shape at one place.
#[derive(Clone, Copy, Debug)]
pub struct Figure {
    pub feet: Vec3,
    pub physique: Physique,
}

impl Figure {
    pub fn middle(self) -> Vec3 {
        self.feet + Vec3::Y * self.physique.height / 2.0
    }

    /// No more than the gap to anything inside `bounds`.
    pub fn gap_to_box(self, bounds: &Aabb) -> f32 {
        let Physique { radius, height, .. } = self.physique;
        let (min, max) = (self.feet - Vec3::new(radius, 0.0, radius), self.feet + Vec3::new(radius, height, radius));
        (bounds.mins - max).max(min - bounds.maxs).max(Vec3::ZERO).length()
    }
}

pub fn aabb(bounds: Bounds) -> Aabb {
    Aabb::new(bounds.min.as_vec3(), bounds.max.as_vec3())
}

pub struct Zone {
    pub bounds: Aabb,
    pieces: Vec<(Aabb, Collider)>,
}

impl Zone {
    /// An entity with no brushes is a point.
    pub fn of(entity: &Entity) -> Self {
        let point = entity.position.as_vec3();
        let mut pieces: Vec<_> = colliders_of(entity).map(|collider| collider.build()).collect();
        if pieces.is_empty() {
            pieces.push(ColliderBuilder::ball(1e-3).translation(point).build());
        }
        let bounds = entity.bounds().map_or(Aabb::new(point, point), aabb);
        Self { bounds, pieces: pieces.into_iter().map(|piece| (piece.compute_aabb(), piece)).collect() }
    }

    /// The gap to the body or the feet, which is 0 if they overlap it. `None` if it is over `limit`.
    pub fn gap(&self, figure: Figure, limit: f32) -> Option<f32> {
        if figure.gap_to_box(&self.bounds) > limit {
            return None;
        }
        let Physique { radius, clearance, .. } = figure.physique;
        let capsule = figure.physique.capsule(Vec3::ZERO);
        let (axis, span, half) = (Segment::new(capsule.a, capsule.b), radius * FEET_SPAN, clearance / 2.0);
        let plates = [Vec3::new(span, half, SOLE), Vec3::new(SOLE, half, span)].map(Cuboid::new);
        let near = self.pieces.iter().filter(|(bounds, _)| figure.gap_to_box(bounds) <= limit);
        let gaps = near.map(|(_, piece)| {
            let to_feet = plates.iter().map(|plate| gap(piece, figure.feet + Vec3::Y * (SOLE + half), plate));
            to_feet.fold((gap(piece, figure.feet, &axis) - radius).max(0.0), f32::min)
        });
        gaps.reduce(f32::min).filter(|&gap| gap <= limit)
    }

    pub fn overlaps(&self, figure: Figure) -> bool {
        self.gap(figure, 0.0).is_some()
    }

    /// The point of the zone that is nearest to `point`.
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        let on = |(_, piece): &(Aabb, Collider)| piece.shape().project_point(piece.position(), point, true).point;
        self.pieces.iter().map(on).min_by(|a, b| a.distance(point).total_cmp(&b.distance(point))).unwrap_or(point)
    }

    /// A point near `point` that is up to `depth` inside the zone.
    pub fn inside(&self, point: Vec3, depth: f32) -> Vec3 {
        let surface = self.nearest(point);
        let gap_to = |piece: &Collider| gap(piece, surface, &Ball::new(0.0));
        let Some((bounds, _)) = self.pieces.iter().min_by(|a, b| gap_to(&a.1).total_cmp(&gap_to(&b.1))) else {
            return surface;
        };
        let room = (bounds.half_extents() - depth).max(Vec3::ZERO);
        self.nearest(surface.clamp(bounds.center() - room, bounds.center() + room))
    }
}

fn gap(piece: &Collider, at: Vec3, shape: &dyn Shape) -> f32 {
    distance(piece.position(), piece.shape(), &Pose::from_translation(at), shape)
        .map_or(f32::INFINITY, |gap| gap.distance)
}
