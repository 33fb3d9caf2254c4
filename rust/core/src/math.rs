//! Poses and the few vector helpers that every system shares.

use std::f32::consts::{PI, TAU};
use std::ops::Mul;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// A position and a rotation. As in Godot, Y is up and -Z is forward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// In metres.
    pub position: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
}

impl Pose {
    /// At the origin, unturned.
    pub const IDENTITY: Self = Self::at(Vec3::ZERO);

    /// From its parts.
    pub const fn new(position: Vec3, rotation: Quat) -> Self {
        Self { position, rotation }
    }

    /// Unturned.
    pub const fn at(position: Vec3) -> Self {
        Self::new(position, Quat::IDENTITY)
    }

    /// The transform that turns everything by `angle` about a vertical line through `pivot`.
    pub fn turn_about(pivot: Vec3, angle: f32) -> Self {
        let rotation = Quat::from_rotation_y(angle);
        Self::new(pivot - rotation * pivot, rotation)
    }

    /// A point of this pose's own space, in the space that the pose is in.
    pub fn to_world(self, local: Vec3) -> Vec3 {
        self.position + self.rotation * local
    }

    /// The inverse of [`Self::to_world`].
    pub fn to_local(self, world: Vec3) -> Vec3 {
        self.rotation.inverse() * (world - self.position)
    }

    /// The pose that undoes this one.
    pub fn inverse(self) -> Self {
        Self::new(self.to_local(Vec3::ZERO), self.rotation.inverse())
    }

    /// Its own -Z.
    pub fn forward(self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// Radians about Y. Unlike a flattened `forward`, it is steady when looking straight up or down.
    pub fn heading(self) -> f32 {
        2.0 * self.rotation.y.atan2(self.rotation.w)
    }

    /// A `fraction` of the way to `to`, turning by the shortest arc.
    pub fn lerp(self, to: Self, fraction: f32) -> Self {
        Self::new(self.position.lerp(to.position, fraction), self.rotation.slerp(to.rotation, fraction))
    }

    /// False if any part is NaN or infinite.
    pub fn is_finite(self) -> bool {
        self.position.is_finite() && self.rotation.is_finite()
    }
}

impl Mul for Pose {
    type Output = Self;

    fn mul(self, local: Self) -> Self {
        Self::new(self.to_world(local.position), self.rotation * local.rotation)
    }
}

/// Adds `push`, which may turn or slow `velocity` freely but speeds it up only as far as `limit`.
pub(crate) fn steered(velocity: Vec3, push: Vec3, limit: f32) -> Vec3 {
    (velocity + push).clamp_length_max(velocity.length().max(limit))
}

/// The horizontal part of a vector in tracking space. For one in the world, ask the [`Frame`](crate::frame::Frame).
pub fn flat(vector: Vec3) -> Vec3 {
    vector.with_y(0.0)
}

/// The horizontal unit vector that a heading faces.
pub fn facing(heading: f32) -> Vec3 {
    Quat::from_rotation_y(heading) * Vec3::NEG_Z
}

/// The heading of a direction; the inverse of [`facing`].
pub fn heading_of(direction: Vec3) -> f32 {
    (-direction.x).atan2(-direction.z)
}

/// The same angle, from -π to π.
pub fn wrap_angle(radians: f32) -> f32 {
    (radians + PI).rem_euclid(TAU) - PI
}

/// How much of the way to its target an eased value goes in `dt`, at any tick rate.
pub fn ease(dt: f32, time_constant: f32) -> f32 {
    1.0 - (-dt / time_constant.max(1e-6)).exp()
}

/// 0 at `from`, 1 at `to`, and clamped outside them.
pub fn ramp(value: f32, from: f32, to: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

/// The shortest turn from one rotation to another, as an axis scaled by the angle.
pub fn turn_between(from: Quat, to: Quat) -> Vec3 {
    let turn = to * from.inverse();
    if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis()
}

/// Seconds left of something that lasts a while.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Countdown(f32);

impl Countdown {
    pub fn start(&mut self, seconds: f32) {
        self.0 = seconds;
    }

    pub fn stop(&mut self) {
        self.0 = 0.0;
    }

    pub fn advance(&mut self, dt: f32) {
        self.0 = (self.0 - dt).max(0.0);
    }

    pub fn is_running(self) -> bool {
        self.0 > 1e-5
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn heading_is_steady_through_straight_up_and_down() {
        for degrees in [-100.0_f32, -90.0, -45.0, 0.0, 89.9, 90.0, 100.0] {
            let rotation = Quat::from_rotation_y(1.0) * Quat::from_rotation_x(degrees.to_radians());
            assert!((Pose::new(Vec3::ZERO, rotation).heading() - 1.0).abs() < 1e-5);
        }
    }

    #[test]
    fn steering_keeps_momentum_unless_it_points_against_it() {
        let fast = Vec3::X * 12.0;
        for push in [Vec3::X, Vec3::Z, Vec3::new(0.6, 0.0, -0.8)] {
            assert!((steered(fast, push, 5.0).length() - 12.0).abs() < 1e-4);
        }
        assert_eq!(steered(fast, Vec3::NEG_X, 5.0), Vec3::X * 11.0);
    }

    #[test]
    fn heading_of_undoes_facing() {
        for heading in [-3.0, -1.0, 0.0, 2.0] {
            assert!((heading_of(facing(heading)) - heading).abs() < 1e-5);
        }
    }

    #[test]
    fn a_turn_leaves_its_pivot_in_place() {
        let pivot = Vec3::new(3.0, 1.0, -2.0);
        assert!(Pose::turn_about(pivot, 0.7).to_world(pivot).distance(pivot) < 1e-5);
    }
}
