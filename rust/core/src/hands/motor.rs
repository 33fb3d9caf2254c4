//! The limited force and torque with which a hand chases its controller.

use glam::{Quat, Vec3};

use super::physics::{HandBody, SNAG_ANGLE, inertia};
use crate::math::{Pose, turn_between};
use crate::tick::Tick;
use crate::tracking::HandControls;

/// One of a hand's two motors, linear or angular.
struct Motor {
    velocity: Vec3,
    target_velocity: Vec3,
    error: Vec3,
    acceleration: f32,
    /// The error at which a pressed hand uses all of its strength.
    full_strength_at: f32,
}

/// The hand's next linear and angular velocity. Like `body`'s, they are relative to tracking space,
/// so that the player's own speed costs the hand none of its strength.
pub fn chase(
    tick: &Tick,
    body: &HandBody,
    target: Pose,
    controls: &HandControls,
    to_world: Quat,
    pressed: bool,
) -> [Vec3; 2] {
    let tuning = tick.tuning;
    let linear = Motor {
        velocity: body.velocity,
        target_velocity: to_world * controls.motion.latest_velocity.linear,
        error: target.position - body.pose.position,
        acceleration: tick.scaled(tuning.hand_force / tuning.hand_mass),
        full_strength_at: tick.scaled(tuning.snag_distance),
    };
    let angular = Motor {
        velocity: body.angular_velocity,
        target_velocity: to_world * controls.motion.latest_velocity.angular,
        error: turn_between(body.pose.rotation, target.rotation),
        acceleration: tuning.hand_torque / inertia(tuning),
        full_strength_at: SNAG_ANGLE / 4.0,
    };
    [linear, angular].map(|motor| {
        let wanted = if pressed { motor.spring(tick.dt) } else { motor.dash(tick.dt) };
        motor.velocity.move_towards(wanted, motor.acceleration * tick.dt)
    })
}

impl Motor {
    /// No faster than it can brake from, with some strength to spare.
    fn dash(&self, dt: f32) -> Vec3 {
        self.target_velocity + (self.error / dt).clamp_length_max((self.acceleration * self.error.length()).sqrt())
    }

    /// A critically damped spring. Two blades that push at full strength have no resting place; springs do.
    fn spring(&self, dt: f32) -> Vec3 {
        let stiffness = self.acceleration / self.full_strength_at;
        let damping = 2.0 * stiffness.sqrt();
        let push = self.error * stiffness + self.target_velocity * (damping + stiffness * dt);
        (self.velocity + push * dt) / (1.0 + damping * dt + stiffness * dt * dt)
    }
}
