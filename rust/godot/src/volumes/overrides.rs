//! Keeps a water area's own gravity and damping off the player, for whom the core makes lift and drag itself.

use godot::classes::Area3D;
use godot::classes::area_3d::SpaceOverride;

/// An override is noticed within this many ticks of being made.
const NOTICE_TICKS: usize = 10;

/// What an area sets for the bodies in it.
#[derive(Clone, Copy, Default)]
pub struct Overrides {
    pub gravity: bool,
    pub damping: bool,
}

impl Overrides {
    pub fn of(area: &Area3D) -> Self {
        Self {
            // Gravity towards a point is a planet's, and not meant as buoyancy.
            gravity: area.get_gravity_space_override_mode() != SpaceOverride::DISABLED && !area.is_gravity_a_point(),
            damping: area.get_linear_damp_space_override_mode() != SpaceOverride::DISABLED,
        }
    }

    pub fn or(self, other: Self) -> Self {
        Self { gravity: self.gravity || other.gravity, damping: self.damping || other.damping }
    }
}

/// A value that the engine reports for the body, as it was before water overrode it.
#[derive(Default)]
pub struct Dry<T> {
    recent: Option<[T; NOTICE_TICKS]>,
    oldest: usize,
}

impl<T: Copy> Dry<T> {
    /// To be called once a tick. The first value is taken to be a dry one.
    pub fn filter(&mut self, reported: T, is_overridden: bool) -> T {
        let oldest = &mut self.recent.get_or_insert([reported; NOTICE_TICKS])[self.oldest];
        if is_overridden {
            return *oldest;
        }
        *oldest = reported;
        self.oldest = (self.oldest + 1) % NOTICE_TICKS;
        reported
    }
}
