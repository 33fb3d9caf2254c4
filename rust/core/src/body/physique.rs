//! The size of the body.

use glam::Vec3;

use super::contacts::SKIN;
use crate::tuning::Tuning;
use crate::world::{Capsule, Filter, World};

/// Lets a step of exactly `step_height` pass under the capsule.
const STEP_SLACK: f32 = 0.02;
/// Resizing a collision shape is costly, so the capsule ignores the head's small sway.
const RESIZE_STEP: f32 = 0.02;

/// The capsule, which floats above the feet and reaches to the top of the head.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Physique {
    /// From the feet to the head.
    pub up: Vec3,
    /// Half its width.
    pub radius: f32,
    /// From the feet to the bottom of the capsule.
    pub clearance: f32,
    /// From the feet to the top of the capsule.
    pub height: f32,
    /// The room that the head keeps around the eyes.
    pub head_radius: f32,
}

impl Physique {
    /// The size for eyes that are `eye_level` above the feet, when nothing is overhead.
    pub(crate) fn of(tuning: &Tuning, world_scale: f32, eye_level: f32, up: Vec3) -> Self {
        let radius = tuning.body_radius * world_scale;
        let clearance = tuning.step_height + STEP_SLACK;
        let head_radius = 0.15 * world_scale;
        let height = (eye_level + head_radius).max(clearance + 2.0 * radius);
        Self { up, radius, clearance, height, head_radius }
    }

    /// Follows the head's height, but never up into a ceiling.
    pub(crate) fn resize_to(&mut self, wanted: Self, world: &dyn World, feet: Vec3) {
        let last = std::mem::replace(self, wanted);
        if (last.radius, last.clearance) != (wanted.radius, wanted.clearance) {
            return;
        }
        let mut growth = wanted.height - last.height;
        if growth > RESIZE_STEP {
            // Narrower than the body, so that a wall beside it does not pass for a ceiling.
            let crown = Capsule::sphere(Self { up: self.up, ..last }.capsule(feet).b, last.radius - SKIN);
            if let Some(ceiling) = world.sweep(crown, self.up * (growth + 3.0 * SKIN), Filter::Solid) {
                growth = (ceiling.distance - 3.0 * SKIN).max(0.0);
            }
        }
        self.height = last.height + if growth.abs() > RESIZE_STEP { growth } else { 0.0 };
    }

    /// Whether the body, made `slimmer`, fits with its feet at `feet`.
    pub(crate) fn fits(self, world: &dyn World, feet: Vec3, slimmer: f32) -> bool {
        // Swept from the ground up, since a shape that starts inside a triangle mesh touches nothing.
        let Capsule { a, b, radius } = self.capsule(feet).grown(-slimmer);
        world.ray(feet + self.up * 0.02, a, Filter::Solid).is_none()
            && world.sweep(Capsule::sphere(a, radius), b - a, Filter::Solid).is_none()
    }

    /// The shape itself, for feet that are at `feet`.
    pub fn capsule(self, feet: Vec3) -> Capsule {
        Capsule {
            a: feet + self.up * (self.clearance + self.radius),
            b: feet + self.up * (self.height - self.radius),
            radius: self.radius,
        }
    }
}
