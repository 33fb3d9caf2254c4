//! What holds a mechanism's frame in the physics world, and how that moves.

use freerun_core::math::Pose;
use freerun_core::tracking::Twist;
use freerun_core::world::{Body, BodyId};
use godot::classes::node::InternalMode;
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::{AnimatableBody3D, Engine, PhysicsBody3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

use crate::convert::{ToEngine, ToGlam};
use crate::groups;
use crate::space::bodies;
use crate::support::{Weak, ancestor, name};

/// A frame that goes faster than this, in m/s or rad/s, was put somewhere else rather than moved.
const FASTEST: f32 = 60.0;
/// So was a rigid body that is this many metres or radians from where its velocity took it.
const UNEXPLAINED: f32 = 0.03;
/// Poses that differ by less than this many metres and radians are the same but for rounding.
const ROUNDING: f32 = 5e-4;

/// `None` between physics ticks too, when an engine on its own thread may be stepping.
pub fn read(body: Rid) -> Option<Body> {
    if !Engine::singleton().is_in_physics_frame() {
        return None;
    }
    // Such an engine queues what it is told, and catches up only when the server is asked something.
    PhysicsServer3D::singleton().body_get_state(body, BodyState::SLEEPING);
    bodies::read(BodyId::of(body.to_u64()))
}

pub fn put(body: Rid, pose: Pose) {
    PhysicsServer3D::singleton().body_set_state(body, BodyState::TRANSFORM, &pose.engine().to_variant());
}

/// Whether two poses differ by less than `tolerance`, in both metres and radians.
pub fn is_near(one: Pose, other: Pose, tolerance: f32) -> bool {
    let Twist { linear, angular } = Twist::between(one, other);
    linear.length() < tolerance && angular.length() < tolerance
}

/// Where `pose`, which is fixed to `body`, will be in `dt` seconds.
fn carried_by(body: &Body, pose: Pose, dt: f32) -> Pose {
    (Twist { linear: body.velocity_at(pose.position, dt), angular: body.angular_velocity } * dt).displace(pose)
}

/// The frame's poses before and after the coming physics step.
#[derive(Clone, Copy)]
pub struct Travel {
    pub from: Pose,
    pub to: Pose,
}

/// The other end of a mechanism's joint: the loose body that it is below, or else a hidden kinematic anchor.
pub struct Support {
    pub body: Weak<PhysicsBody3D>,
    /// The nearest body above the frame.
    pub parent_body: Weak<PhysicsBody3D>,
    pub is_anchor: bool,
    /// The frame, in the space of `body`.
    pub frame: Pose,
    /// Where the anchor was last sent, or where the loose body last was.
    last: Pose,
}

impl Support {
    pub fn under(frame: &mut Gd<Node3D>) -> Self {
        let parent_body = ancestor::<PhysicsBody3D>(&frame.clone().upcast());
        // A mechanism that is worn must not tug at its player.
        let is_loose = |body: &Gd<PhysicsBody3D>| {
            body.is_class("RigidBody3D") && !body.is_class("FreerunHand") && !body.is_in_group(name!(groups::PLAYERS))
        };
        let loose = parent_body.clone().filter(is_loose);
        let is_anchor = loose.is_none();
        let body = loose.unwrap_or_else(|| add_anchor(frame));
        let mut support = Self {
            body: Weak::to(Some(&body)),
            parent_body: Weak::to(parent_body.as_ref()),
            is_anchor,
            frame: Pose::IDENTITY,
            last: body.get_global_transform().glam(),
        };
        support.measure_frame(frame);
        support
    }

    /// Where the frame is in the physics world.
    pub fn frame_now(&self) -> Pose {
        let loose = self.body.as_ref().filter(|_| !self.is_anchor).and_then(|body| read(body.get_rid()));
        loose.map_or(self.last, |body| body.pose) * self.frame
    }

    /// Sets out for where the frame's node is. `None` if that is a jump, which [`Self::jump`] must make.
    pub fn advance(&mut self, frame: &Gd<Node3D>, dt: f32) -> Option<Travel> {
        if self.is_anchor { self.advance_anchor(frame, dt) } else { self.follow_loose_body(frame, dt) }
    }

    /// Goes to the frame's node at once, with no velocity from the move.
    pub fn jump(&mut self, frame: &Gd<Node3D>) {
        self.measure_frame(frame);
        let Some(body) = self.body.as_mut() else { return };
        if self.is_anchor {
            let (mut server, anchor) = (PhysicsServer3D::singleton(), body.get_rid());
            self.last = frame.get_global_transform().glam();
            server.body_set_mode(anchor, BodyMode::STATIC);
            put(anchor, self.last);
            server.body_set_mode(anchor, BodyMode::KINEMATIC);
            // Godot Physics takes a kinematic body's first move for a jump too.
            put(anchor, self.last);
        } else {
            body.force_update_transform();
            self.last = read(body.get_rid()).map_or_else(|| body.get_global_transform().glam(), |body| body.pose);
        }
    }

    /// The loose body, if it is one.
    pub fn loose_body(&self) -> Option<Gd<RigidBody3D>> {
        self.body.get().filter(|_| !self.is_anchor)?.try_cast().ok()
    }

    fn advance_anchor(&mut self, frame: &Gd<Node3D>, dt: f32) -> Option<Travel> {
        let mut to = frame.get_global_transform().glam();
        // A platform that is synced to physics, or moved later in the tick, has a node that is a step behind.
        if let Some(node) = self.parent_body.as_ref().filter(|body| body.is_class("AnimatableBody3D"))
            && let Some(platform) = read(node.get_rid())
            && is_near(platform.pose, node.get_global_transform().glam(), ROUNDING)
        {
            to = carried_by(&platform, to, dt);
        }
        if !is_near(self.last, to, FASTEST * dt) {
            return None;
        }
        if to != self.last {
            put(self.body.as_ref()?.get_rid(), to);
        }
        Some(Travel { from: std::mem::replace(&mut self.last, to), to })
    }

    fn follow_loose_body(&mut self, frame: &Gd<Node3D>, dt: f32) -> Option<Travel> {
        let has_slid = self.measure_frame(frame);
        let node = self.body.as_mut()?;
        node.force_update_transform();
        let body = read(node.get_rid())?;
        let last = std::mem::replace(&mut self.last, body.pose);
        let from = body.pose * self.frame;
        let is_smooth = !has_slid && is_near(carried_by(&body, body.pose, -dt), last, UNEXPLAINED);
        is_smooth.then(|| Travel { from, to: carried_by(&body, from, dt) })
    }

    /// Returns whether the frame has been moved on the loose body.
    fn measure_frame(&mut self, frame: &Gd<Node3D>) -> bool {
        let Some(body) = self.body.as_ref().filter(|_| !self.is_anchor) else { return false };
        let pose = body.get_global_transform().glam().inverse() * frame.get_global_transform().glam();
        let has_slid = pose.is_finite() && !is_near(pose, self.frame, ROUNDING);
        if has_slid {
            self.frame = pose;
        }
        has_slid
    }
}

fn add_anchor(frame: &mut Gd<Node3D>) -> Gd<PhysicsBody3D> {
    let mut anchor = AnimatableBody3D::new_alloc();
    anchor.set_name("FreerunAnchor");
    anchor.set_sync_to_physics(false);
    anchor.set_collision_layer(0);
    anchor.set_collision_mask(0);
    // It moves only in its mechanism's tick, together with the body.
    anchor.set_notify_transform(false);
    frame.add_child_ex(&anchor).internal(InternalMode::BACK).done();
    anchor.upcast()
}
