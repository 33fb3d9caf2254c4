//! Which way an enemy faces, and what it does on hearing a noise.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::terrain::within;

/// Seconds to speed up on becoming alert, and to slow down after.
const EASE_SECONDS: f32 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Temper {
    /// Radians per second, at most.
    pub turn_rate: f32,
    /// How long a noise keeps an enemy alert. Zero makes it deaf.
    pub alert_seconds: f32,
    /// How long it faces the noise.
    pub look_seconds: f32,
    /// Its speed while alert, as a multiple of the usual.
    pub hurry: f32,
}

impl Default for Temper {
    fn default() -> Self {
        Self { turn_rate: std::f32::consts::TAU, alert_seconds: 5.0, look_seconds: 1.0, hurry: 1.5 }
    }
}

/// A temper worked out for one tick, so that a crowd does its trigonometry once.
#[derive(Clone, Copy)]
pub(crate) struct Tick {
    pub seconds: f32,
    /// The cosine and sine of the greatest turn.
    turn: Vec2,
    hurry: f32,
}

impl Tick {
    pub fn new(temper: &Temper, seconds: f32) -> Self {
        let seconds = within(seconds, 0.0, 1e6, 0.0);
        let angle = within(temper.turn_rate * seconds, 0.0, std::f32::consts::PI, 0.0);
        Self { seconds, turn: Vec2::from_angle(angle), hurry: within(temper.hurry, 0.0, 100.0, 1.0) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Attention {
    /// X and Z. Having no Y is what keeps an enemy upright.
    facing: Vec2,
    noise: Vec2,
    alert_left: f32,
    look_left: f32,
    alertness: f32,
    /// Its last turn reached the way that it wanted to face.
    is_aligned: bool,
}

impl Attention {
    pub fn facing_along(direction: Vec3) -> Self {
        Self {
            facing: direction.xz().normalize_or(Vec2::NEG_Y),
            noise: Vec2::ZERO,
            alert_left: 0.0,
            look_left: 0.0,
            alertness: 0.0,
            is_aligned: false,
        }
    }

    /// Turns at once.
    pub fn face(&mut self, direction: Vec3) {
        self.facing = direction.xz().normalize_or(self.facing);
    }

    /// A level unit vector.
    pub fn facing(&self) -> Vec3 {
        Vec3::new(self.facing.x, 0.0, self.facing.y)
    }

    pub fn is_alert(&self) -> bool {
        self.alert_left > 0.0
    }

    /// Eases between 0 when calm and 1 when alert.
    pub fn alertness(&self) -> f32 {
        self.alertness
    }

    /// Returns whether it was calm. An enemy that is already alert stays so for longer, but does not turn round for
    /// every footstep.
    pub(crate) fn alert(&mut self, noise: Vec3, temper: &Temper) -> bool {
        let was_calm = !self.is_alert();
        (self.noise, self.alert_left) = (noise.xz(), temper.alert_seconds);
        if was_calm {
            self.look_left = temper.look_seconds;
        }
        was_calm
    }

    /// Not alert, and done easing out of that.
    pub(crate) fn is_calm(&self) -> bool {
        !self.is_alert() && self.alertness == 0.0
    }

    /// Calm, and facing the way that it goes.
    pub(crate) fn is_at_ease(&self) -> bool {
        self.is_calm() && self.is_aligned
    }

    /// Lets a tick pass. Returns the multiple of the usual speed to walk at.
    #[inline]
    pub(crate) fn pass(&mut self, tick: &Tick) -> f32 {
        if self.is_alert() {
            self.look_left -= tick.seconds;
            self.alert_left -= tick.seconds;
            self.alertness = (self.alertness + tick.seconds / EASE_SECONDS).min(1.0);
        } else if self.alertness > 0.0 {
            self.alertness = (self.alertness - tick.seconds / EASE_SECONDS).max(0.0);
        }
        1.0 + (tick.hurry - 1.0) * self.alertness
    }

    /// Turns towards the noise or along `velocity`.
    #[inline]
    pub(crate) fn turn(&mut self, position: Vec3, velocity: Vec2, tick: &Tick) -> bool {
        let faces_noise = self.is_alert() && (self.look_left > 0.0 || velocity == Vec2::ZERO);
        self.turn_to(if faces_noise { self.noise - position.xz() } else { velocity }, tick)
    }

    /// Turns as far as one tick allows. Returns whether that was all the way.
    #[inline]
    pub(crate) fn turn_to(&mut self, wanted: Vec2, tick: &Tick) -> bool {
        let wanted = wanted.try_normalize();
        self.is_aligned = wanted.is_some_and(|wanted| self.facing.dot(wanted) >= tick.turn.x);
        if let Some(wanted) = wanted {
            let sine = tick.turn.y.copysign(self.facing.perp_dot(wanted));
            self.facing = if self.is_aligned { wanted } else { tick.turn.with_y(sine).rotate(self.facing).normalize() };
        }
        self.is_aligned
    }
}
