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
    seconds: f32,
    /// The cosine and sine of the greatest turn.
    turn: Vec2,
    hurry: f32,
}

impl Tick {
    pub fn new(temper: &Temper, seconds: f32) -> Self {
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
}

impl Attention {
    pub fn facing_along(direction: Vec3) -> Self {
        Self {
            facing: direction.xz().normalize_or(Vec2::NEG_Y),
            noise: Vec2::ZERO,
            alert_left: 0.0,
            look_left: 0.0,
            alertness: 0.0,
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

    /// Turns towards the noise or along `velocity`. Returns the multiple of the usual speed to walk at.
    pub fn step(&mut self, position: Vec3, velocity: Vec3, temper: &Temper, seconds: f32) -> f32 {
        self.tick(position, velocity, &Tick::new(temper, seconds))
    }

    #[inline]
    pub(crate) fn tick(&mut self, position: Vec3, velocity: Vec3, tick: &Tick) -> f32 {
        let mut wanted = velocity.xz();
        if self.is_alert() {
            if self.look_left > 0.0 || wanted == Vec2::ZERO {
                wanted = self.noise - position.xz();
            }
            self.look_left -= tick.seconds;
            self.alert_left -= tick.seconds;
            self.alertness = (self.alertness + tick.seconds / EASE_SECONDS).min(1.0);
        } else if self.alertness > 0.0 {
            self.alertness = (self.alertness - tick.seconds / EASE_SECONDS).max(0.0);
        }
        if let Some(wanted) = wanted.try_normalize() {
            self.facing = if self.facing.dot(wanted) >= tick.turn.x {
                wanted
            } else {
                let sine = tick.turn.y.copysign(self.facing.perp_dot(wanted));
                tick.turn.with_y(sine).rotate(self.facing).normalize()
            };
        }
        1.0 + (tick.hurry - 1.0) * self.alertness
    }
}
