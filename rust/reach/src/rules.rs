//! What the player is, and may do.

use freerun_core::abilities::Abilities;
use freerun_core::replay::{Header, Start};
use freerun_core::settings::{Settings, SprintStyle};
use freerun_core::tuning::Tuning;
use glam::Vec3;

/// The `engine` in the header of a replay that the search has written.
pub const ENGINE: &str = "Freerun Reach";
/// That of `player.tscn`, in kg.
const MASS: f32 = 70.0;

/// The game's side of a search.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub tuning: Tuning,
    pub abilities: Abilities,
    pub has_grapples: bool,
    /// Straight down, in m/s².
    pub gravity: f32,
    /// Physics ticks a second.
    pub tick_rate: u32,
    /// The `XROrigin3D`'s, which sizes the body.
    pub world_scale: f32,
}

/// `player.tscn` in a new Godot project.
impl Default for Rules {
    fn default() -> Self {
        Self {
            tuning: Tuning::DEFAULT,
            abilities: Abilities::default(),
            has_grapples: true,
            gravity: 9.8,
            tick_rate: 60,
            world_scale: 1.0,
        }
    }
}

impl Rules {
    /// The header of a replay that starts at rest, with the feet at `feet` and tracking space unturned.
    pub(crate) fn header(&self, feet: Vec3) -> Header {
        Header {
            engine: ENGINE.into(),
            tick_rate: self.tick_rate,
            gravity: self.gravity,
            mass: MASS,
            start: Start { position: feet, ..Start::default() },
            tuning: self.tuning,
            // With these, the stick and the sprint button mean just what the pilot asks for.
            settings: Settings { move_dead_zone: 0.0, sprint_style: SprintStyle::Hold, ..Settings::DEFAULT },
            abilities: Some(self.abilities),
        }
    }

    pub(crate) fn dt(&self) -> f32 {
        1.0 / self.tick_rate as f32
    }

    pub(crate) fn seconds(&self, ticks: u32) -> f32 {
        ticks as f32 / self.tick_rate as f32
    }

    pub(crate) fn ticks(&self, seconds: f32) -> u32 {
        (seconds * self.tick_rate as f32).round() as u32
    }
}
