//! What a [`BodyId`] means in Godot: a physics body, an enemy of a crowd, or any other node.

use freerun_core::math::Pose;
use freerun_core::output::PropOutput;
use freerun_core::world::{Body, BodyId, Material, Surface};
use glam::Vec3;
use godot::classes::physics_server_3d::{BodyMode, BodyParameter};
use godot::classes::{CharacterBody3D, PhysicsBody3D, PhysicsServer3D};
use godot::prelude::*;

use super::masks::Masks;
use crate::convert::{ToEngine, ToGlam};
use crate::groups;
use crate::routes::FreerunCrowd;
use crate::support::name;

/// Marks a node's instance id. Neither that nor a body's RID uses this bit.
const NODE: u64 = 1 << 63;

enum Kind {
    /// By RID, since CSG shapes and grid maps have bodies that are not nodes.
    Physics(Rid),
    Node(u64),
    Enemy(u64, i64),
}

fn kind(id: BodyId) -> Kind {
    match id.member {
        Some(enemy) => Kind::Enemy(id.object, enemy),
        None if id.object & NODE != 0 => Kind::Node(id.object & !NODE),
        None => Kind::Physics(Rid::new(id.object)),
    }
}

fn instance<T: GodotClass>(id: u64) -> Option<Gd<T>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(id as i64)?).ok()
}

pub fn id_of(node: &Gd<Node3D>) -> BodyId {
    match node.clone().try_cast::<PhysicsBody3D>() {
        Ok(body) => BodyId::of(body.get_rid().to_u64()),
        Err(node) => id_of_node(&node),
    }
}

/// Names a node by its transform alone, even if it is a physics body.
pub fn id_of_node(node: &Gd<Node3D>) -> BodyId {
    BodyId::of(node.instance_id().to_i64() as u64 | NODE)
}

pub fn rid_of(id: BodyId) -> Option<Rid> {
    if let Kind::Physics(rid @ Rid::Valid(_)) = kind(id) { Some(rid) } else { None }
}

/// Only for a body that was alive in this tick: the physics server logs an error for one that is gone.
pub fn node_of(id: BodyId) -> Option<Gd<Node3D>> {
    match kind(id) {
        Kind::Physics(Rid::Invalid) => None,
        Kind::Physics(rid) => instance(PhysicsServer3D::singleton().body_get_object_instance_id(rid)),
        Kind::Node(node) | Kind::Enemy(node, _) => instance(node),
    }
}

pub fn read(id: BodyId) -> Option<Body> {
    let body = match kind(id) {
        Kind::Physics(Rid::Invalid) => Body::FIXED,
        Kind::Physics(rid) => read_physics(rid)?,
        Kind::Node(node) => {
            Body::fixed(instance::<Node3D>(node).filter(|node| node.is_inside_tree())?.get_global_transform().glam())
        }
        Kind::Enemy(crowd, enemy) => {
            let crowd = instance::<FreerunCrowd>(crowd).filter(|crowd| crowd.is_inside_tree())?;
            let (feet, velocity) = crowd.bind().motion(enemy)?;
            Body { velocity, ..Body::fixed(Pose::at(feet)) }
        }
    };
    (body.pose.is_finite() && body.velocity.is_finite() && body.angular_velocity.is_finite()).then_some(body)
}

fn read_physics(rid: Rid) -> Option<Body> {
    let mut server = PhysicsServer3D::singleton();
    let state = server.body_get_direct_state(rid)?;
    let mut body = Body::fixed(state.get_transform().glam());
    // Jolt reports a mass for every body, so the mode must say whether it can be pushed.
    let mode = server.body_get_mode(rid);
    if matches!(mode, BodyMode::RIGID | BodyMode::RIGID_LINEAR) {
        body.center_of_mass += state.get_center_of_mass().glam();
        body.velocity = state.get_linear_velocity().glam();
        body.angular_velocity = state.get_angular_velocity().glam();
        body.inverse_mass = state.get_inverse_mass();
        body.inverse_inertia = state.get_inverse_inertia_tensor().glam();
    } else {
        // Only this call includes a conveyor's surface velocity on both engines.
        let at = |offset: Vec3| state.get_velocity_at_local_position(offset.engine()).glam();
        body.velocity = at(Vec3::ZERO);
        let (along_x, along_y) = (at(Vec3::X) - body.velocity, at(Vec3::Y) - body.velocity);
        body.angular_velocity = Vec3::new(along_y.z, -along_x.z, along_x.y);
        body.is_character = mode == BodyMode::KINEMATIC
            && instance::<CharacterBody3D>(server.body_get_object_instance_id(rid)).is_some();
    }
    Some(body)
}

pub fn allows(id: BodyId, action: Surface, masks: Masks) -> bool {
    let Some(rid) = rid_of(id) else { return action == Surface::Hook };
    let layers = PhysicsServer3D::singleton().body_get_collision_layer(rid);
    let is_in = |group: &StringName| node_of(id).is_some_and(|node| node.is_in_group(group));
    match action {
        Surface::WallRun => layers & masks.wall_run != 0 && !is_in(name!(groups::NO_WALL_RUN)),
        Surface::Hook => layers & masks.hook != 0 && !is_in(name!(groups::NO_HOOK)),
        Surface::Climb => layers & masks.climb != 0 || is_in(name!(groups::CLIMBABLE)),
    }
}

pub fn material(id: BodyId) -> Option<Material> {
    let (server, rid) = (PhysicsServer3D::singleton(), rid_of(id)?);
    let read = |parameter| server.body_get_param(rid, parameter).try_to::<f32>().ok().filter(|value| value.is_finite());
    // The server marks a rough material by negating its friction, and an absorbent one by negating its bounce.
    let (friction, bounce) = (read(BodyParameter::FRICTION)?.abs(), read(BodyParameter::BOUNCE)?);
    Some(Material { friction: friction.min(1.0), bounce: bounce.clamp(0.0, 1.0) })
}

/// `dt` is the length of the engine's next step.
pub fn drive(prop: &PropOutput, dt: f32) {
    let state = rid_of(prop.body).and_then(|rid| PhysicsServer3D::singleton().body_get_direct_state(rid));
    let Some(mut state) = state.filter(|_| prop.velocity.is_finite() && prop.angular_velocity.is_finite()) else {
        return;
    };
    if let Some(pose) = prop.place_at.filter(|pose| pose.is_finite()) {
        let scale = state.get_transform().basis.get_scale();
        let transform = pose.engine().scaled_local(scale);
        state.set_transform(transform);
        // A node that has just been added or moved is yet to tell the server where it is.
        node_of(prop.body)
            .iter_mut()
            .filter(|node| node.is_inside_tree())
            .for_each(|node| put_quietly(node, transform));
    }
    let (mut velocity, mut spin) = (prop.velocity.engine(), prop.angular_velocity.engine());
    if prop.is_lifted {
        // What the engine's step will do is taken off beforehand.
        let kept = |damping: f32| (1.0 - damping * dt).max(0.1);
        velocity = (velocity - state.get_total_gravity() * dt) / kept(state.get_total_linear_damp());
        spin /= kept(state.get_total_angular_damp());
    }
    state.set_sleep_state(false);
    state.set_linear_velocity(velocity);
    state.set_angular_velocity(spin);
}

/// Moves a body's node without the physics server being told, as Godot itself does after each step.
pub fn put_quietly(node: &mut Node3D, transform: Transform3D) {
    node.set_ignore_transform_notification(true);
    node.set_global_transform(transform);
    node.set_ignore_transform_notification(false);
}

/// Gives a prop an impulse at a point of the world.
pub fn push(id: BodyId, point: Vec3, impulse: Vec3) {
    let mut server = PhysicsServer3D::singleton();
    if let Some(rid) = rid_of(id)
        && let Some(state) = server.body_get_direct_state(rid)
        && matches!(server.body_get_mode(rid), BodyMode::RIGID | BodyMode::RIGID_LINEAR)
    {
        let offset = point.engine() - state.get_transform().origin;
        server.body_apply_impulse_ex(rid, impulse.engine()).position(offset).done();
    }
}
