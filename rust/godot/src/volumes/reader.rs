//! Keeps a [`Volume`] in step with an area's transform and collision shapes.

use freerun_core::volumes::{Effect, Region, Shape, Volume};
use glam::Affine3A;
use godot::classes::{
    Area3D, BoxShape3D, CapsuleShape3D, CollisionObject3D, ConcavePolygonShape3D, ConvexPolygonShape3D,
    CylinderShape3D, Shape3D, SphereShape3D, WorldBoundaryShape3D,
};
use godot::prelude::*;

use super::overrides::Overrides;
use crate::convert::ToGlam;

/// Nothing tells of a change to an area's shapes or groups, so they are looked at once in this many ticks.
pub const POLL_TICKS: u32 = 8;
/// Shapes that have changed may be animated, and are looked at in each of this many ticks.
const ALERT_TICKS: u32 = 120;

pub struct Reader {
    pub volume: Volume,
    pub overrides: Overrides,
    shapes: Vec<(Affine3A, Shape)>,
    /// Since the shapes last changed.
    ticks: u32,
}

impl Reader {
    pub fn new(area: &Gd<Area3D>, effect: Effect) -> Self {
        let (id, shapes) = (area.instance_id().to_i64() as u64, shapes_of(area.upcast_ref()));
        let volume = Volume::new(id, effect, Region::new(&shapes), affine(area.get_global_transform()));
        Self { volume, overrides: Overrides::of(area), shapes, ticks: 0 }
    }

    /// To be called once a tick.
    pub fn read(&mut self, area: &Area3D, dt: f32) {
        self.volume.advance(affine(area.get_global_transform()), dt);
        self.ticks = self.ticks.wrapping_add(1);
        // By its id, so that a level's volumes take turns.
        if self.ticks < ALERT_TICKS || self.ticks % POLL_TICKS == (self.volume.id % u64::from(POLL_TICKS)) as u32 {
            self.overrides = Overrides::of(area);
            let shapes = shapes_of(area);
            if shapes != self.shapes {
                self.volume.reshape(Region::new(&shapes));
                (self.shapes, self.ticks) = (shapes, 0);
            }
        }
    }
}

pub fn affine(transform: Transform3D) -> Affine3A {
    Affine3A::from_mat3_translation(transform.basis.glam(), transform.origin.glam())
}

/// Those that are enabled and have an inside, each with its transform in the object's space.
pub fn shapes_of(object: &CollisionObject3D) -> Vec<(Affine3A, Shape)> {
    let mut shapes = Vec::new();
    for owner in object.get_shape_owners().as_slice().iter().map(|&owner| owner as u32) {
        if !object.is_shape_owner_disabled(owner) {
            let transform = affine(object.shape_owner_get_transform(owner));
            let own = (0..object.shape_owner_get_shape_count(owner))
                .filter_map(|index| object.shape_owner_get_shape(owner, index));
            shapes.extend(own.filter_map(shape).map(|shape| (transform, shape)));
        }
    }
    shapes
}

fn shape(shape: Gd<Shape3D>) -> Option<Shape> {
    let points = |points: PackedVector3Array| points.as_slice().iter().map(|point| point.glam()).collect();
    match_class! { shape,
        it @ BoxShape3D => Some(Shape::Box(it.get_size().glam())),
        it @ ConvexPolygonShape3D => Some(Shape::Hull(points(it.get_points()))),
        it @ SphereShape3D => Some(Shape::Sphere(it.get_radius())),
        it @ CylinderShape3D => Some(Shape::Cylinder { radius: it.get_radius(), height: it.get_height() }),
        it @ CapsuleShape3D => Some(Shape::Capsule { radius: it.get_radius(), height: it.get_height() }),
        it @ ConcavePolygonShape3D => Some(Shape::Mesh(points(it.get_faces()))),
        it @ WorldBoundaryShape3D => Some(Shape::HalfSpace { normal: it.get_plane().normal.glam(), distance: it.get_plane().d }),
        _ => None,
    }
}
