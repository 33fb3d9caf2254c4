//! Linear and angular motion as one quantity.

use std::ops::{Add, Div, Mul, Sub};

use glam::{Quat, Vec3};

use crate::math::{Pose, turn_between};

/// A turn counts as the distance that a point this many metres from its axis travels.
const LEVER_ARM: f32 = 0.15;

/// A velocity or a displacement. `angular` is an axis scaled by the rate or the angle, in radians.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Twist {
    /// Metres, or metres a second.
    pub linear: Vec3,
    /// Radians, or radians a second, about its own direction.
    pub angular: Vec3,
}

impl Twist {
    /// No motion.
    pub const ZERO: Self = Self { linear: Vec3::ZERO, angular: Vec3::ZERO };

    /// The displacement that takes one pose to another.
    pub fn between(from: Pose, to: Pose) -> Self {
        Self { linear: to.position - from.position, angular: turn_between(from.rotation, to.rotation) }
    }

    /// Where this displacement takes `pose`.
    pub fn displace(self, pose: Pose) -> Pose {
        Pose::new(pose.position + self.linear, Quat::from_scaled_axis(self.angular) * pose.rotation)
    }

    /// The velocity of a point that is `arm` away from the moving pose.
    pub fn at(self, arm: Vec3) -> Vec3 {
        self.linear + self.angular.cross(arm)
    }

    /// The same motion, turned `by` a rotation.
    pub fn rotated(self, by: Quat) -> Self {
        Self { linear: by * self.linear, angular: by * self.angular }
    }

    /// For a world that is `scale` times life size.
    pub(super) fn scaled(self, scale: f32) -> Self {
        Self { linear: self.linear * scale, ..self }
    }

    pub(super) fn dot(self, other: Self) -> f32 {
        self.linear.dot(other.linear) + self.angular.dot(other.angular) * LEVER_ARM * LEVER_ARM
    }

    pub(super) fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    pub(super) fn limited(self, longest: f32) -> Self {
        let length = self.length();
        if length > longest { self * (longest / length) } else { self }
    }
}

impl Add for Twist {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl Sub for Twist {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f32> for Twist {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self { linear: self.linear * factor, angular: self.angular * factor }
    }
}

impl Div<f32> for Twist {
    type Output = Self;

    fn div(self, divisor: f32) -> Self {
        Self { linear: self.linear / divisor, angular: self.angular / divisor }
    }
}
