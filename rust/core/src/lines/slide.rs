//! Motion along a line: gravity, friction, the motor and the brake.

use super::{Line, Placed, Style};
use crate::math::{Countdown, ramp};
use crate::tick::Tick;

/// Slower than this, in m/s, a hand that comes to an open end stays on it.
const SLOWEST_EXIT: f32 = 0.5;
/// How fast the keys take a desktop player hand over hand. A hand that slides faster can't stop itself.
const CRAWL_SPEED: f32 = 2.0;
/// A hand that has hauled the body this many metres uphill, at this many real m/s or more, is clenched. It stays so
/// until its next pull is due. The end of a reach for the line is too short to count.
const SHORTEST_PULL: f32 = 0.1;
const SLOWEST_PULL: f32 = 0.2;
const CLENCH_SECONDS: f32 = 0.6;

#[derive(Clone, Copy, Debug, Default)]
pub struct Slide {
    /// Metres from the line's start.
    pub place: f32,
    /// Towards the end, relative to the line.
    pub speed: f32,
    /// The length of the pull that is under way.
    pulled: f32,
    clench: Countdown,
}

/// What the player does to move along the line. Both are towards its end.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// How fast the arm hauls the body, in real m/s.
    pub pull: f32,
    /// The desktop's keys, from -1 to 1.
    pub wish: f32,
}

/// Whether a hand that is at `place` with this `speed` is leaving the line by an end.
pub fn flies_off(line: &Line, place: f32, speed: f32) -> bool {
    !line.style.stops_at_ends && speed.abs() > SLOWEST_EXIT && room(line, place, speed) <= 0.0
}

/// How much of the line is left in the direction of `speed`.
fn room(line: &Line, place: f32, speed: f32) -> f32 {
    match line.path.is_loop() {
        true => f32::INFINITY,
        false if speed > 0.0 => line.path.length() - place,
        false => place,
    }
}

impl Slide {
    pub fn new(place: f32, speed: f32) -> Self {
        Self { place, speed, ..Self::default() }
    }

    /// Moves on by a tick. Gives the distance covered, or `None` if the hand flies off an end.
    pub fn advance(&mut self, tick: &Tick, placed: &Placed, effort: Effort) -> Option<f32> {
        let line = &placed.line;
        // The keys' own direction is rarely square to a bar, and must not creep along it.
        let crawl = CRAWL_SPEED * ramp(effort.wish.abs(), 0.4, 0.9) * effort.wish.signum();
        let fall = tick.fall().dot(placed.direction(self.place + self.speed * tick.dt / 2.0));
        self.clench.advance(tick.real_dt);
        let pull = effort.pull + crawl;
        let climbs = pull.abs() > tick.scaled(SLOWEST_PULL) && pull * fall < 0.0 && self.speed.abs() < CRAWL_SPEED;
        self.pulled = if climbs { self.pulled + pull.abs() * tick.real_dt } else { 0.0 };
        if climbs && (self.pulled > tick.scaled(SHORTEST_PULL) || self.clench.is_running()) {
            self.clench.start(CLENCH_SECONDS);
        }
        self.accelerate(tick, line, fall);

        let added = (crawl.abs() - (self.speed * crawl.signum()).max(0.0)).max(0.0) * crawl.signum();
        let wanted = (self.speed + added) * tick.dt;
        let step = wanted.abs().min(room(line, self.place, wanted)).copysign(wanted);
        if step != wanted {
            if flies_off(line, line.path.confine(self.place + wanted), self.speed) {
                return None;
            }
            self.speed = 0.0;
        }
        self.place = line.path.confine(self.place + step);
        Some(step)
    }

    fn accelerate(&mut self, tick: &Tick, line: &Line, fall: f32) {
        let (Style { motor_speed, max_speed, stops_at_ends, mut friction, .. }, before) = (line.style, self.speed);
        if self.clench.is_running() && motor_speed == 0.0 {
            friction = friction.max(Style::BAR.friction).max(1.5 * tick.frame.gravity);
        }
        let free = before + fall;
        let mut speed = (free.abs() - friction * tick.dt).max(0.0) * free.signum();
        if motor_speed != 0.0 {
            let way = motor_speed.signum();
            let driven = (before * way + tick.tuning.line_motor_acceleration * tick.dt).min(motor_speed.abs());
            speed = (speed * way).max(driven) * way;
        }

        let braking = tick.tuning.line_braking;
        let mut limit = max_speed.max(before.abs() - braking * tick.dt).min(tick.top_speed());
        if stops_at_ends {
            // A rider who has caught the line too near its end for the brake is slowed evenly over what is left.
            let room = room(line, self.place, speed).max(1e-4);
            let braking = braking.max(before.powi(2) / (2.0 * room + before.abs() * tick.dt));
            let step = braking * tick.dt / 2.0;
            limit = limit.min((step * step + 2.0 * braking * room).sqrt() - step);
        }
        self.speed = speed.clamp(-limit, limit);
    }
}
