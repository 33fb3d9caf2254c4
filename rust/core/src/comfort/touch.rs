//! Pressing a panel with a fingertip. Points are in the panel's space: metres from its centre, +Z in front.

use glam::{Vec2, Vec3};

/// A fingertip must come back this far in front before it can press again. A tremor is smaller.
const RELEASE_DISTANCE: f32 = 0.02;
/// No finger moves this far in one frame; the tracker has jumped.
const MAX_STEP: f32 = 0.25;

/// Turns a fingertip's path into presses, with hysteresis so that one touch is one press.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fingertip {
    /// Its last position, while it is in front of the panel and ready to press.
    approach: Option<Vec3>,
    down: bool,
}

impl Fingertip {
    /// Gives the point of a new press, on a panel of `size`.
    pub fn update(&mut self, tip: Option<Vec3>, size: Vec2) -> Option<Vec2> {
        let Some(tip) = tip.filter(|tip| tip.is_finite()) else {
            *self = Self::default();
            return None;
        };
        if tip.z > 0.0 {
            self.down &= tip.z <= RELEASE_DISTANCE;
            self.approach = (self.approach.is_some() || tip.z > RELEASE_DISTANCE).then_some(tip);
            return None;
        }
        let from = self.approach.take().filter(|from| from.distance(tip) < MAX_STEP)?;
        let press = crossing(from, tip - from).filter(|&point| is_on(point, size));
        self.down = press.is_some();
        press
    }

    /// Whether the last press still lasts.
    pub fn is_down(&self) -> bool {
        self.down
    }
}

/// Where a ray from in front meets the panel's plane.
pub fn crossing(from: Vec3, direction: Vec3) -> Option<Vec2> {
    (from.z > 0.0 && direction.z < -1e-6).then(|| (from - direction * (from.z / direction.z)).truncate())
}

/// Whether `point` is within a panel of `size`.
pub fn is_on(point: Vec2, size: Vec2) -> bool {
    point.abs().cmple(size / 2.0).all()
}

/// Where a dragged `handle` goes. It follows `hand` with a small dead zone, so that a tremor does not move it.
pub fn drag(handle: Vec2, hand: Vec2) -> Vec2 {
    const DEAD_ZONE: f32 = 0.006;
    hand + (handle - hand).clamp_length_max(DEAD_ZONE)
}
