//! The player's frame of reference: which way is up, how hard they fall, and what they ride.

use glam::{Quat, Vec3};

use crate::math::heading_of;

/// The share of a vector's length that rounding may leave in the wrong direction.
const ROUNDING: f32 = 2e-6;

/// Every vector that goes in or comes out is in the world's axes. Moves ask it instead of reading `.y`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    rotation: Quat,
    up: Vec3,
    /// What up is being eased round to, if it is.
    pub(crate) next_up: Option<Vec3>,
    /// Against [`Self::up`], in m/s².
    pub gravity: f32,
    /// The velocity of what the player stands on, runs along or hangs from, or last did. Steering is relative to it.
    pub velocity: Vec3,
}

impl Default for Frame {
    fn default() -> Self {
        Self { rotation: Quat::IDENTITY, up: Vec3::Y, next_up: None, gravity: 0.0, velocity: Vec3::ZERO }
    }
}

impl Frame {
    /// From the frame's own axes, in which Y is up, to the world's.
    pub fn rotation(&self) -> Quat {
        self.rotation
    }

    pub(crate) fn set_rotation(&mut self, rotation: Quat) {
        (self.rotation, self.up) = (rotation, rotation * Vec3::Y);
    }

    /// A unit vector from the feet to the head.
    pub fn up(&self) -> Vec3 {
        self.up
    }

    /// The direction in which a floor with this normal stops a fall.
    pub(crate) fn up_from(&self, normal: Vec3) -> Vec3 {
        self.next_up.filter(|next| next.dot(normal) > self.height(normal)).unwrap_or(self.up)
    }

    /// How far a vector goes up.
    pub fn height(&self, vector: Vec3) -> f32 {
        vector.dot(self.up)
    }

    /// The horizontal part of a vector. That of a vertical one is zero, and not rounding that could pass for a direction.
    pub fn flat(&self, vector: Vec3) -> Vec3 {
        let flat = vector - self.up * self.height(vector);
        if flat.length_squared() < ROUNDING * ROUNDING * vector.length_squared() { Vec3::ZERO } else { flat }
    }

    /// The vector's horizontal part, going up by `height`.
    pub fn with_height(&self, vector: Vec3, height: f32) -> Vec3 {
        self.flat(vector) + self.up * height
    }

    /// The rotation of someone who stands upright and faces `heading`.
    pub fn facing(&self, heading: f32) -> Quat {
        self.rotation * Quat::from_rotation_y(heading)
    }

    /// The heading of a direction, in radians about up.
    pub fn heading_of(&self, direction: Vec3) -> f32 {
        heading_of(self.rotation.inverse() * direction)
    }
}
