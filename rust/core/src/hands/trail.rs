//! The ribbon behind a fast blade.

use glam::Vec3;

use crate::math::ramp;
use crate::world::Capsule;

/// The ribbon appears between these speeds of the tip, in blade lengths a second.
const FAINT: f32 = 4.0;
const FULL: f32 = 10.0;
/// Faster than this, the tracker has jumped.
const JUMP: f32 = 120.0;
const FADE_SECONDS: f32 = 0.12;

/// Where a blade has been in the last frames.
#[derive(Clone, Copy, Debug, Default)]
pub struct Trail {
    /// The blade's ends in the last frames, newest first.
    strokes: [[Vec3; 2]; Self::STROKES],
    strength: f32,
}

impl Trail {
    /// How many frames the ribbon spans.
    pub const STROKES: usize = 8;

    /// Adds this frame's blade, and returns how strongly the ribbon shows, from 0 to 1.
    pub fn advance(&mut self, blade: Capsule, seconds: f32) -> f32 {
        let speed = blade.b.distance(self.strokes[0][1]) / (blade.a.distance(blade.b) * seconds).max(1e-6);
        if speed > JUMP || self.strokes[0] == [Vec3::ZERO; 2] {
            *self = Self { strokes: [[blade.a, blade.b]; Self::STROKES], strength: 0.0 };
            return 0.0;
        }
        self.strokes.rotate_right(1);
        self.strokes[0] = [blade.a, blade.b];
        self.strength = ramp(speed, FAINT, FULL).max(self.strength - seconds / FADE_SECONDS);
        self.strength
    }

    /// Hilt and tip in turn, newest first.
    pub fn edges(&self) -> impl Iterator<Item = Vec3> {
        self.strokes.into_iter().flatten()
    }
}
