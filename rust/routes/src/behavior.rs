//! What makes enemies a threat, and what they need to know of the world for it.

use glam::Vec3;

use crate::segment::Segment;
use crate::terrain::{Terrain, within};

/// By default an enemy does none of it. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Behavior {
    /// Zero is blind.
    pub sight_range: f32,
    /// The whole width of the cone that a calm enemy sees, in radians.
    pub sight_angle: f32,
    pub eye_height: f32,
    /// In m/s. At zero an alert enemy keeps to its route.
    pub hunt_speed: f32,
    /// How far a hunter leaves its route.
    pub leash: f32,
    /// From the shoulder. At zero it never strikes.
    pub strike_reach: f32,
    pub strike_radius: f32,
    pub windup_seconds: f32,
    pub recovery_seconds: f32,
    /// The distance kept between the middles of two enemies.
    pub spacing: f32,
    /// It stops at the player, or goes round, instead of walking into them.
    pub solid: bool,
    /// In kg. At zero nothing knocks it back.
    pub mass: f32,
}

impl Default for Behavior {
    fn default() -> Self {
        Self {
            sight_range: 0.0,
            sight_angle: 120_f32.to_radians(),
            eye_height: 1.65,
            hunt_speed: 0.0,
            leash: 6.0,
            strike_reach: 0.0,
            strike_radius: 0.15,
            windup_seconds: 0.7,
            recovery_seconds: 1.0,
            spacing: 0.0,
            solid: false,
            mass: 0.0,
        }
    }
}

impl Behavior {
    /// With every value in range, and the default for NaN.
    pub fn sanitized(&self) -> Self {
        let default = Self::default();
        Self {
            sight_range: within(self.sight_range, 0.0, 1e4, 0.0),
            sight_angle: within(self.sight_angle, 0.0, std::f32::consts::TAU, default.sight_angle),
            eye_height: within(self.eye_height, 0.0, 100.0, default.eye_height),
            hunt_speed: within(self.hunt_speed, 0.0, 100.0, 0.0),
            leash: within(self.leash, 0.0, 50.0, default.leash),
            strike_reach: within(self.strike_reach, 0.0, 100.0, 0.0),
            strike_radius: within(self.strike_radius, 0.0, 10.0, default.strike_radius),
            windup_seconds: within(self.windup_seconds, 0.01, 1e3, default.windup_seconds),
            recovery_seconds: within(self.recovery_seconds, 0.01, 1e3, default.recovery_seconds),
            spacing: within(self.spacing, 0.0, 10.0, 0.0),
            solid: self.solid,
            mass: within(self.mass, 0.0, 1e9, 0.0),
        }
    }

    pub(crate) fn eyes(&self, feet: Vec3) -> Vec3 {
        feet + Vec3::Y * self.eye_height
    }

    pub(crate) fn shoulder(&self, feet: Vec3) -> Vec3 {
        feet + Vec3::Y * self.eye_height * 0.87
    }
}

/// The player as enemies find them.
#[derive(Clone, Copy, Debug)]
pub struct Hurtboxes {
    pub feet: Vec3,
    pub head: Segment,
    pub torso: Segment,
}

/// The level as it is now, with its doors and platforms, and what the player holds.
pub trait Surroundings: Terrain {
    /// Whether no wall lies between two points.
    fn is_in_sight(&mut self, from: Vec3, to: Vec3) -> bool;

    /// Where a blade or a shield meets a blow, if one does.
    fn parry(&mut self, blow: Segment) -> Option<Vec3>;
}

/// How many more questions may be put to the level in this tick. What finds none left waits for the next.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    pub rays: u32,
    /// Squares of ground, each of which takes five queries.
    pub cells: u32,
}

impl Allowance {
    /// About half a millisecond's worth.
    pub const TICK: Self = Self { rays: 64, cells: 32 };

    pub(crate) fn take_ray(&mut self) -> bool {
        self.rays.checked_sub(1).map(|left| self.rays = left).is_some()
    }
}
