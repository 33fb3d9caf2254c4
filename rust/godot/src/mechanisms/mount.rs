//! A rigid body, jointed to its mechanism's frame.

use freerun_core::math::Pose;
use freerun_core::mechanisms::{Limit, Rail};
use godot::classes::node::InternalMode;
use godot::classes::physics_server_3d::BodyParameter;
use godot::classes::rigid_body_3d::DampMode;
use godot::classes::{Joint3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

use super::clearance::Clearance;
use super::joint::{self, Layout};
use super::support::Support;
use crate::convert::{ToEngine, ToGlam};
use crate::support::{Weak, name};

/// The body's transform at a value of 0. As metadata, it goes with a copy that is made while the body is elsewhere.
const REST: &str = "_freerun_rest";
/// An inertia for each kilogram, in m².
const UNTURNABLE: f32 = 100.0;

pub struct Mount {
    pub body: Weak<RigidBody3D>,
    pub support: Support,
    pub clearance: Clearance,
    /// The body at a value of 0, in the frame's space.
    pub rest: Pose,
    joint: Weak<Joint3D>,
    layout: Option<Layout>,
    wake: Callable,
}

impl Mount {
    pub fn new(frame: &mut Gd<Node3D>, mut body: Gd<RigidBody3D>, rail: Rail) -> Self {
        let kept = body.has_meta(REST).then(|| body.get_meta(REST).try_to::<Transform3D>().ok()).flatten();
        let rest = kept.unwrap_or_else(|| body.get_transform());
        body.set_meta(REST, &rest.to_variant());
        // The node goes with its parent, to be drawn there. The joint moves the body, which must not move twice.
        body.set_notify_transform(false);
        // The project's damping acts on the velocity in the world, and would open a drawer on a train.
        body.set_linear_damp_mode(DampMode::REPLACE);
        body.set_angular_damp_mode(DampMode::REPLACE);
        let wake = frame.callable("set_physics_process_internal").bind(vslice![true]);
        if !body.is_connected(name!("sleeping_state_changed"), &wake) {
            body.connect(name!("sleeping_state_changed"), &wake);
        }

        let support = Support::under(frame);
        if support.is_anchor && matches!(rail, Rail::Slider(_)) {
            // It never turns. Godot Physics' joint alone would let a hard push twist it.
            set_inertia(&body, Vector3::splat(UNTURNABLE * body.get_mass()));
        }
        let mut joint = joint::new_joint(rail);
        joint.set_name("FreerunJoint");
        let from_joint = |to: Gd<Node>| NodePath::from(&format!("../{}", frame.get_path_to(&to)));
        if let Some(holder) = support.body.get() {
            joint.set_node_a(&from_joint(holder.upcast()));
        }
        joint.set_node_b(&from_joint(body.clone().upcast()));
        frame.add_child_ex(&joint).internal(InternalMode::BACK).done();
        Self {
            body: Weak::to(Some(&body)),
            support,
            clearance: Clearance::default(),
            rest: rest.glam(),
            joint: Weak::to(Some(&joint)),
            layout: None,
            wake,
        }
    }

    /// Whether no script has freed or taken away a part of it.
    pub fn is_whole(&self, frame: &Gd<Node3D>) -> bool {
        self.has_body(frame) && self.joint.as_ref().is_some() && self.support.body.as_ref().is_some()
    }

    /// Frees the hidden nodes, and makes the body an ordinary one if it has left the frame.
    pub fn dismantle(mut self, frame: &Gd<Node3D>) {
        if let Some(joint) = self.joint.get() {
            joint.free();
        }
        if let Some(anchor) = self.support.body.get().filter(|_| self.support.is_anchor) {
            anchor.free();
        }
        let Some(mut body) = self.body.get() else { return };
        self.clearance.restore(&body);
        set_inertia(&body, body.get_inertia());
        if !self.has_body(frame) {
            body.remove_meta(REST);
            body.set_notify_transform(true);
            body.disconnect(name!("sleeping_state_changed"), &self.wake);
        }
    }

    /// Has the joint allow no more than `limit`.
    pub fn limit(&mut self, rail: Rail, limit: Option<Limit>) {
        let layout = Layout { rail, limit, frame: self.support.frame, rest: self.rest };
        if let (Some(joint), Some(holder), Some(body)) =
            (self.joint.as_ref(), self.support.body.as_ref(), self.body.as_ref())
            && self.layout.replace(layout) != Some(layout)
        {
            joint::lay_out(joint.get_rid(), holder.get_rid(), body.get_rid(), layout);
        }
    }

    /// Puts the body's node exactly on its rail, wherever the engine has let the body stray.
    pub fn draw(&mut self, rail: Rail, value: f32) {
        if let Some(body) = self.body.as_mut() {
            body.set_transform((rail.offset(value) * self.rest).engine());
        }
    }

    fn has_body(&self, frame: &Gd<Node3D>) -> bool {
        let parent = self.body.as_ref().and_then(|body| body.get_parent());
        parent.is_some_and(|parent| parent.instance_id() == frame.instance_id())
    }
}

/// Only the server is told, so the node keeps what the game has set.
fn set_inertia(body: &Gd<RigidBody3D>, inertia: Vector3) {
    PhysicsServer3D::singleton().body_set_param(body.get_rid(), BodyParameter::INERTIA, &inertia.to_variant());
}
