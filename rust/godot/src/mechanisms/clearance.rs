//! Lets a mechanism's body pass the fixed things that it is built into: a door's frame, a drawer's cabinet.

use freerun_core::math::Pose;
use godot::classes::object::ConnectFlags;
use godot::classes::physics_server_3d::BodyMode;
use godot::classes::{PhysicsBody3D, PhysicsServer3D, PhysicsShapeQueryParameters3D, RigidBody3D};
use godot::prelude::*;

use crate::convert::ToEngine;

/// Jolt makes contacts with whatever is within 2 cm.
const MARGIN: f32 = 0.02;

/// The bodies that are within `margin` of `body` if it is at `pose`, each with its node.
pub fn bodies_near(body: &Gd<RigidBody3D>, pose: Pose, margin: f32) -> Vec<(Rid, Option<Gd<Node3D>>)> {
    let (mut server, rid) = (PhysicsServer3D::singleton(), body.get_rid());
    let space = Some(server.body_get_space(rid)).filter(|space| space.is_valid());
    let Some(mut space) = space.and_then(|space| server.space_get_direct_state(space)) else { return Vec::new() };
    let mut query = PhysicsShapeQueryParameters3D::new_gd();
    query.set_margin(margin);
    query.set_exclude(&array![rid]);
    let mut found: Vec<(Rid, _)> = Vec::new();
    for index in 0..server.body_get_shape_count(rid) {
        query.set_shape_rid(server.body_get_shape(rid, index));
        query.set_transform(pose.engine() * server.body_get_shape_transform(rid, index));
        for hit in space.intersect_shape(&query).iter_shared() {
            let other = hit.get_or_nil("rid").try_to().unwrap_or(Rid::Invalid);
            if found.iter().all(|(known, _)| *known != other) {
                found.push((other, hit.get_or_nil("collider").try_to().ok()));
            }
        }
    }
    found
}

/// The collision exceptions that a mechanism has given its body.
#[derive(Default)]
pub struct Clearance(Vec<Rid>);

impl Clearance {
    /// Excepts the static bodies that `body` would touch at `pose`.
    pub fn clear_at(&mut self, body: &Gd<RigidBody3D>, pose: Pose) {
        for (other, node) in bodies_near(body, pose, MARGIN) {
            // A frozen prop may thaw.
            let is_prop = node.as_ref().is_some_and(|node| node.is_class("RigidBody3D"));
            if PhysicsServer3D::singleton().body_get_mode(other) == BodyMode::STATIC && !is_prop {
                self.except(body, other, node);
            }
        }
    }

    pub fn clear_of(&mut self, body: &Gd<RigidBody3D>, other: Gd<PhysicsBody3D>) {
        self.except(body, other.get_rid(), Some(other.upcast()));
    }

    pub fn restore(&mut self, body: &Gd<RigidBody3D>) {
        for other in self.0.drain(..) {
            PhysicsServer3D::singleton().body_remove_collision_exception(body.get_rid(), other);
        }
    }

    fn except(&mut self, body: &Gd<RigidBody3D>, other: Rid, node: Option<Gd<Node3D>>) {
        if self.0.contains(&other) {
            return;
        }
        self.0.push(other);
        let rid = body.get_rid();
        PhysicsServer3D::singleton().body_add_collision_exception(rid, other);
        // Godot keeps the exception for a freed body, and logs an error each time that it lists it.
        let forget = move |_: &[&Variant]| PhysicsServer3D::singleton().body_remove_collision_exception(rid, other);
        if let Some(mut node) = node {
            let forget = Callable::from_linked_fn("freerun_forget", body, forget);
            node.connect_flags("tree_exiting", &forget, ConnectFlags::ONE_SHOT);
        }
    }
}
