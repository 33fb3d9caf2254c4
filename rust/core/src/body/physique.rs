//! The size of the body.

use glam::Vec3;

use super::contacts::SKIN;
use crate::tracking::Controls;
use crate::tuning::Tuning;
use crate::world::{Capsule, Filter, World};

/// Lets a step of exactly `step_height` pass under the capsule.
const STEP_SLACK: f32 = 0.02;
/// Resizing a collision shape is costly, so the capsule ignores the head's small sway.
const RESIZE_STEP: f32 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Physique {
    pub radius: f32,
    /// From the feet to the bottom of the capsule.
    pub clearance: f32,
    /// From the feet to the top of the capsule.
    pub height: f32,
    /// The room that the head keeps around the eyes.
    pub head_radius: f32,
}

impl Physique {
    /// The size for these controls when nothing is overhead.
    pub fn of(tuning: &Tuning, controls: &Controls) -> Self {
        let radius = tuning.body_radius * controls.world_scale;
        let clearance = tuning.step_height + STEP_SLACK;
        let head_radius = 0.15 * controls.world_scale;
        let height = (controls.eye_level() + head_radius).max(clearance + 2.0 * radius);
        Self { radius, clearance, height, head_radius }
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
            let crown = Capsule::sphere(last.capsule(feet).b, last.radius - SKIN);
            if let Some(ceiling) = world.sweep(crown, Vec3::Y * (growth + 3.0 * SKIN), Filter::Solid) {
                growth = (ceiling.distance - 3.0 * SKIN).max(0.0);
            }
        }
        self.height = last.height + if growth.abs() > RESIZE_STEP { growth } else { 0.0 };
    }

    /// Whether the body, made `slimmer`, fits with its feet at `feet`.
    pub(crate) fn fits(self, world: &dyn World, feet: Vec3, slimmer: f32) -> bool {
        // Swept from the ground up, since a shape that starts inside a triangle mesh touches nothing.
        let Capsule { a, b, radius } = self.capsule(feet).grown(-slimmer);
        world.ray(feet + Vec3::Y * 0.02, a, Filter::Solid).is_none()
            && world.sweep(Capsule::sphere(a, radius), b - a, Filter::Solid).is_none()
    }

    pub fn capsule(self, feet: Vec3) -> Capsule {
        Capsule {
            a: feet + Vec3::Y * (self.clearance + self.radius),
            b: feet + Vec3::Y * (self.height - self.radius),
            radius: self.radius,
        }
    }
}
