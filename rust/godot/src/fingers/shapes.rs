//! A body's collision shapes, as something that fingers can close round.

use freerun_core::fingers::{Shape, Solid};
use glam::Vec3;
use godot::classes::{
    BoxShape3D, CapsuleShape3D, CollisionObject3D, ConcavePolygonShape3D, ConvexPolygonShape3D, CylinderShape3D,
    Shape3D, SphereShape3D,
};
use godot::prelude::*;

use crate::convert::ToGlam;

/// In the body's own space, without its scale.
pub fn solid_of(body: &Gd<CollisionObject3D>) -> Solid {
    let (mut solid, body_scale) = (Solid::default(), body.get_global_basis().get_scale());
    let owners = body.clone().get_shape_owners();
    for owner in owners.as_slice().iter().map(|&owner| owner as u32) {
        if body.is_shape_owner_disabled(owner) {
            continue;
        }
        let transform = body.shape_owner_get_transform(owner).scaled(body_scale);
        let (pose, scale) = (transform.glam(), transform.basis.get_scale().glam().abs());
        let shapes =
            (0..body.shape_owner_get_shape_count(owner)).filter_map(|it| body.shape_owner_get_shape(owner, it));
        let shapes = shapes.filter(|_| pose.is_finite()).filter_map(|shape| scaled_shape(shape, scale));
        solid.0.extend(shapes.map(|shape| (pose, shape)));
    }
    solid
}

fn scaled_shape(shape: Gd<Shape3D>, scale: Vec3) -> Option<Shape> {
    let hull = |points: PackedVector3Array| {
        Shape::hull(&points.as_slice().iter().map(|point| point.glam() * scale).collect::<Vec<_>>())
    };
    match_class! { shape,
        it @ BoxShape3D => Some(Shape::Box { half_size: it.get_size().glam() * scale / 2.0 }),
        it @ SphereShape3D => Some(Shape::Capsule { radius: it.get_radius() * scale.x, half_length: 0.0 }),
        it @ CapsuleShape3D => {
            let half_length = (it.get_height() / 2.0 - it.get_radius()) * scale.y;
            Some(Shape::Capsule { radius: it.get_radius() * scale.x, half_length })
        },
        it @ CylinderShape3D => {
            Some(Shape::Cylinder { radius: it.get_radius() * scale.x, half_height: it.get_height() * scale.y / 2.0 })
        },
        it @ ConvexPolygonShape3D => hull(it.get_points()),
        it @ ConcavePolygonShape3D => hull(it.get_faces()),
        _ => None,
    }
}
