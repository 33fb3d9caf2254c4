//! What every system may read during one tick.

use glam::Vec3;

use crate::abilities::Abilities;
use crate::body::Physique;
use crate::frame::Frame;
use crate::settings::Settings;
use crate::tracking::Controls;
use crate::tuning::Tuning;
use crate::world::{Body, BodyId, World};

/// In the game's seconds.
pub(crate) const SHORTEST_TICK: f32 = 1e-5;

#[derive(Clone, Copy)]
pub(crate) struct Tick<'a> {
    pub world: &'a dyn World,
    pub tuning: &'a Tuning,
    pub settings: &'a Settings,
    pub controls: &'a Controls,
    pub abilities: Abilities,
    pub frame: Frame,
    pub physique: Physique,
    /// From the feet to the eyes, after a virtual crouch.
    pub eye_level: f32,
    /// The tick's length in the game's seconds, which the body lives in.
    pub dt: f32,
    /// Its length in real seconds, which the player's head and hands live in.
    pub real_dt: f32,
    /// What a distance moved since the last tick is divided by. A body moved it in that tick's time and a plain node in
    /// this one's, so when the time scale changes it is the longer, and no speed comes out too high.
    pub measuring_dt: f32,
    pub mass: f32,
}

impl Tick<'_> {
    /// A body that a query has just found.
    pub fn body(&self, id: BodyId) -> Body {
        self.world.body(id).unwrap_or(Body::FIXED)
    }

    /// The game's seconds in a real one.
    pub fn time_scale(&self) -> f32 {
        if self.is_frozen() { 0.0 } else { self.dt / self.real_dt }
    }

    /// The game's time stands still. `dt` is then too short to matter, but can still be divided by.
    pub fn is_frozen(&self) -> bool {
        self.dt <= SHORTEST_TICK
    }

    /// A length on the player's own body, at the world's scale.
    pub fn scaled(&self, metres: f32) -> f32 {
        metres * self.controls.world_scale
    }

    /// The designer's top speed, as far as the player allows it.
    pub fn top_speed(&self) -> f32 {
        let Tuning { top_speed, run_speed, .. } = *self.tuning;
        (top_speed * self.settings.speed_limit).max(run_speed).min(top_speed)
    }

    /// The velocity that gravity adds in this tick.
    pub fn fall(&self) -> Vec3 {
        -self.frame.up() * self.frame.gravity * self.dt
    }

    pub fn is_walkable(&self, normal: Vec3) -> bool {
        self.frame.height(normal) >= (self.tuning.max_slope + ANGLE_SLACK).to_radians().cos()
    }

    pub fn is_wall(&self, normal: Vec3) -> bool {
        self.frame.height(normal).abs() <= (self.tuning.wall_max_tilt + ANGLE_SLACK).to_radians().sin()
    }
}

/// In degrees. It lets a slope or wall that is built at exactly the limit count, whatever the rounding.
const ANGLE_SLACK: f32 = 0.1;

/// Where the feet are and how they move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Motion {
    /// Of the feet, in the world.
    pub position: Vec3,
    /// In m/s of the game's time.
    pub velocity: Vec3,
}
