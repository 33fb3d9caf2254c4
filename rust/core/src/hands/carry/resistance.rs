//! What a lifted prop remembers of the things in its way.

use glam::Vec3;

use super::contacts::Met;
use crate::math::Countdown;
use crate::tick::Tick;

/// A prop counts as pressed for this many seconds after a contact, and takes as long to be drawn at the hand again.
const SETTLING: f32 = 0.1;
/// Something that has come down on it is taken for a rider, or not, within this many ticks.
const SEARCH_TICKS: u8 = 3;
/// Within this many metres of its target it has caught up.
const CAUGHT_UP: f32 = 0.02;

#[derive(Clone, Copy, Debug, Default)]
pub struct Resistance {
    /// 0 while the prop is drawn at its controllers, and 1 while it is drawn where it really is.
    pub blocked: f32,
    /// While something keeps it from the hands, the velocity of that, in the world.
    pub held_back: Option<Vec3>,
    pressed: Countdown,
    /// For how many ticks something other than a rider has lain on it.
    loaded_ticks: u8,
}

impl Resistance {
    pub fn is_pressed(&self) -> bool {
        self.pressed.is_running()
    }

    /// Whether something has just come down on it.
    pub fn may_have_new_rider(&self) -> bool {
        (1..=SEARCH_TICKS).contains(&self.loaded_ticks)
    }

    /// Takes in a tick, which the prop ends `error` metres from its target.
    pub fn update(&mut self, tick: &Tick, met: &Met, error: f32, is_heavy: bool) {
        self.loaded_ticks = if met.is_loaded { self.loaded_ticks.saturating_add(1) } else { 0 };
        // What the search for riders has turned down is an obstacle.
        let is_pressed = met.pressed || self.loaded_ticks > SEARCH_TICKS;
        self.pressed.advance(tick.real_dt);
        if is_pressed {
            self.pressed.start(SETTLING);
        }
        let has_caught_up = error < tick.scaled(CAUGHT_UP);
        let obstacle = is_pressed.then(|| met.obstacle_velocity / tick.time_scale().max(1e-3)).or(self.held_back);
        self.held_back = obstacle.filter(|_| self.is_pressed() && !has_caught_up);
        if is_pressed || is_heavy {
            self.blocked = 1.0;
        } else if has_caught_up {
            self.blocked = (self.blocked - tick.real_dt / SETTLING).max(0.0);
        }
    }
}
