//! A mechanism's joint, and where the two engines need it to differ from the obvious one.

use freerun_core::math::Pose;
use freerun_core::mechanisms::{Limit, Rail};
use glam::{Quat, Vec3};
use godot::classes::physics_server_3d::{G6dofJointAxisFlag, G6dofJointAxisParam, HingeJointFlag, HingeJointParam};
use godot::classes::{Generic6DofJoint3D, HingeJoint3D, Joint3D, PhysicsServer3D};
use godot::prelude::*;

use crate::convert::ToEngine;

/// All that a joint is made from.
#[derive(Clone, Copy, PartialEq)]
pub struct Layout {
    pub rail: Rail,
    pub limit: Option<Limit>,
    /// The frame, in the space of the body that holds it.
    pub frame: Pose,
    /// The moving body at a value of 0, in the frame's space.
    pub rest: Pose,
}

/// A slider gets the generic joint, since Godot Physics' `SliderJoint3D` sticks to its limits.
pub fn new_joint(rail: Rail) -> Gd<Joint3D> {
    match rail {
        Rail::Hinge(_) => HingeJoint3D::new_alloc().upcast(),
        Rail::Slider(_) => Generic6DofJoint3D::new_alloc().upcast(),
    }
}

/// Makes `joint` anew on the server. Its node could only take the bodies' present poses for its zero.
pub fn lay_out(joint: Rid, holder: Rid, body: Rid, Layout { rail, limit, frame, rest }: Layout) {
    let mut server = PhysicsServer3D::singleton();
    let body_at_zero = rail.offset(limit.map_or(0.0, |limit| limit.zero)) * rest;
    let ends = |origin: Vec3, joint_axis: Vec3| {
        let pose = Pose::new(origin, Quat::from_rotation_arc(joint_axis, rail.axis()));
        ((frame * pose).engine(), (body_at_zero.inverse() * pose).engine())
    };
    let (lower, upper) = limit.map_or((0.0, 0.0), |limit| (limit.lower, limit.upper));
    match rail {
        Rail::Hinge(axis) => {
            let (on_holder, on_body) = ends(axis * axis.dot(rest.position), Vec3::Z);
            server.joint_make_hinge(joint, holder, on_holder, body, on_body);
            // Godot's hinges count clockwise.
            server.hinge_joint_set_param(joint, HingeJointParam::LIMIT_LOWER, -upper.to_radians());
            server.hinge_joint_set_param(joint, HingeJointParam::LIMIT_UPPER, -lower.to_radians());
            server.hinge_joint_set_flag(joint, HingeJointFlag::USE_LIMIT, limit.is_some());
        }
        Rail::Slider(_) => {
            let (on_holder, on_body) = ends(body_at_zero.position, Vec3::X);
            server.joint_make_generic_6dof(joint, holder, on_holder, body, on_body);
            for axis in [Vector3Axis::X, Vector3Axis::Y, Vector3Axis::Z] {
                let (lower, upper) = if axis == Vector3Axis::X { (lower, upper) } else { (0.0, 0.0) };
                for (parameter, value) in [
                    (G6dofJointAxisParam::LINEAR_LOWER_LIMIT, lower),
                    (G6dofJointAxisParam::LINEAR_UPPER_LIMIT, upper),
                    (G6dofJointAxisParam::ANGULAR_LOWER_LIMIT, 0.0),
                    (G6dofJointAxisParam::ANGULAR_UPPER_LIMIT, 0.0),
                ] {
                    server.generic_6dof_joint_set_param(joint, axis, parameter, value);
                }
                for flag in [G6dofJointAxisFlag::ENABLE_LINEAR_LIMIT, G6dofJointAxisFlag::ENABLE_ANGULAR_LIMIT] {
                    server.generic_6dof_joint_set_flag(joint, axis, flag, true);
                }
            }
        }
    }
}
