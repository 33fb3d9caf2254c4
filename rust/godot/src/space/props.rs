//! Reads what a hand needs to know of a `RigidBody3D`: its size, joints, grab points and blade.

use freerun_core::hands::Prop;
use freerun_core::world::{BodyId, Capsule};
use godot::classes::physics_server_3d::{BodyAxis, BodyMode};
use godot::classes::{Joint3D, PhysicsBody3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

use super::bodies::{id_of, node_of};
use super::masks::Masks;
use super::shapes::bounds;
use crate::convert::ToGlam;
use crate::grab::FreerunGrabPoint;
use crate::groups;
use crate::hands::FreerunBlade;
use crate::support::name;

/// Only for a body that was alive in this tick.
pub fn read(id: BodyId, masks: Masks) -> Option<Prop> {
    let body = node_of(id)?.try_cast::<RigidBody3D>().ok()?;
    let state = PhysicsServer3D::singleton().body_get_direct_state(body.get_rid())?;
    let scale = body.get_global_basis().get_scale();
    let mut prop = Prop {
        forbidden: is_forbidden(&body),
        // A body that is kept to a plane or a line can't follow a hand either.
        anchored: [BodyAxis::LINEAR_X, BodyAxis::LINEAR_Y, BodyAxis::LINEAR_Z].iter().any(|&it| body.get_axis_lock(it)),
        linked: Default::default(),
        grab_points: Default::default(),
        bounds: bounds(body.get_rid(), scale),
        blade: None,
        gravity: state.get_total_gravity().glam(),
    };
    prop.follow_joints(id, |id, visit| {
        node_of(id).iter().flat_map(jointed_to).for_each(|other| visit(other.map(|other| id_of(&other.upcast()))));
    });
    // A chain on the climbing layers is for climbing, but a loose cup on them is not.
    prop.forbidden |= prop.anchored && body.get_collision_layer() & masks.climb != 0;
    add_fittings(&body.upcast(), Transform3D::IDENTITY.scaled(scale), &mut prop);
    Some(prop)
}

pub fn is_forbidden(body: &Gd<RigidBody3D>) -> bool {
    [name!(groups::NO_GRAB), name!(groups::CLIMBABLE), name!(groups::PLAYERS)]
        .into_iter()
        .any(|it| body.is_in_group(it))
        || body.is_class("FreerunHand")
}

/// The other end of each of a body's joints: a loose body, or `None` for anything fixed.
///
/// A body has no list of its joints. But each joint that is in use listens for the body leaving the tree.
pub fn jointed_to(body: &Gd<Node3D>) -> Vec<Option<Gd<PhysicsBody3D>>> {
    let listeners = body.get_signal_connection_list(name!("tree_exiting"));
    let joints = listeners.iter_shared().filter_map(|connection| {
        connection.get_or_nil("callable").try_to::<Callable>().ok()?.object()?.try_cast::<Joint3D>().ok()
    });
    let other_end = |joint: Gd<Joint3D>| {
        let ends = [joint.get_node_a(), joint.get_node_b()].map(|path| joint.try_get_node_as::<PhysicsBody3D>(&path));
        ends.into_iter().flatten().find(|end| end.instance_id() != body.instance_id())
    };
    let is_loose = |end: &Gd<PhysicsBody3D>| {
        matches!(PhysicsServer3D::singleton().body_get_mode(end.get_rid()), BodyMode::RIGID | BodyMode::RIGID_LINEAR)
    };
    joints.filter(|joint| joint.is_inside_tree()).map(|joint| other_end(joint).filter(is_loose)).collect()
}

/// `transform` is that of `node` in the prop's space. Another body's fittings, such as a magazine's, are its own.
fn add_fittings(node: &Gd<Node3D>, transform: Transform3D, prop: &mut Prop) {
    let children = node.get_children();
    for child in children.iter_shared().filter_map(|child| child.try_cast::<Node3D>().ok()) {
        let transform = transform * child.get_transform();
        if child.is_class("PhysicsBody3D") || !transform.glam().is_finite() {
            continue;
        }
        if let Ok(point) = child.clone().try_cast::<FreerunGrabPoint>() {
            point.bind().at(transform.glam()).into_iter().for_each(|point| _ = prop.grab_points.try_push(point));
        } else if let Some(size) = child.clone().try_cast::<FreerunBlade>().ok().and_then(|blade| blade.bind().size()) {
            let [a, b] = [0.0, size.length].map(|along| (transform * (Vector3::FORWARD * along)).glam());
            prop.blade.get_or_insert(Capsule { a, b, radius: size.radius });
        }
        add_fittings(&child, transform, prop);
    }
}
