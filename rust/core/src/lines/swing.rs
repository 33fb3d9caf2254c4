//! The swing across a bar.
//!
//! A gymnast turns round the bar, but the view must stay upright. So the whole player moves on a pendulum's arc, whose
//! lowest point is where their hand is on the bar.

use glam::Vec3;

use crate::tick::Tick;

/// In radians. Past the first (50°), the arms take up whatever speed would carry the body past the second (85°).
const FREE_ANGLE: f32 = 0.87;
const HIGHEST_ANGLE: f32 = 1.48;
/// Even with no gravity, the arms bring the body back as this much would, in m/s².
const LEAST_GRAVITY: f32 = 2.0;
/// How hard the desktop's keys pump, in m/s², and up to what speed.
const KEY_PUMP: f32 = 2.5;
const KEY_PUMP_SPEED: f32 = 3.5;

/// The plane that the body swings in.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    length: f32,
    ahead: Vec3,
    down: Vec3,
    gravity: f32,
}

impl Plane {
    /// For a line that runs along `axis`. `None` if it has no swing, or stands nearly upright.
    pub fn across(tick: &Tick, axis: Vec3, length: f32) -> Option<Self> {
        let down = (-tick.frame.up()).reject_from_normalized(axis);
        (length > 0.01 && down.length() > 0.2).then(|| Self {
            length: tick.scaled(length),
            ahead: axis.cross(down.normalize()),
            down: down.normalize(),
            gravity: (tick.frame.gravity * down.length()).max(LEAST_GRAVITY),
        })
    }

    /// The square of the speed that is spent in rising to `angle`.
    fn cost(&self, angle: f32) -> f32 {
        2.0 * self.gravity * self.length * (1.0 - angle.cos())
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Swing {
    pub angle: f32,
    /// Of the body, along the arc.
    pub speed: f32,
}

impl Swing {
    /// For a hand that is `offset` from the bar as it closes. A late one swings no higher than one on time.
    pub fn caught(plane: &Plane, offset: Vec3, velocity: Vec3) -> Self {
        let speed = velocity.dot(plane.ahead);
        let highest = (1.0 - speed * speed / (2.0 * plane.gravity * plane.length)).max(FREE_ANGLE.cos()).acos();
        let angle = (offset.dot(plane.ahead) / plane.length).clamp(-1.0, 1.0).asin().clamp(-highest, highest);
        let spent = if angle * speed > 0.0 { plane.cost(angle) } else { 0.0 };
        Self { angle, speed: (speed * speed - spent).max(0.0).sqrt() * speed.signum() }
    }

    /// From the bar to the real hand.
    pub fn offset(&self, plane: &Plane) -> Vec3 {
        (plane.ahead * self.angle.sin() + plane.down * (self.angle.cos() - 1.0)) * plane.length
    }

    /// The way that a growing angle moves the body.
    pub fn direction(&self, plane: &Plane) -> Vec3 {
        plane.ahead * self.angle.cos() - plane.down * self.angle.sin()
    }

    /// Moves on by a tick in which the hand has `moved` in the room. Returns the part of that which has only moved the
    /// hand along the arc. The body does not follow that at once, and so a player who keeps time pumps the swing.
    pub fn advance(&mut self, tick: &Tick, plane: &Plane, moved: Vec3, wish: Vec3) -> Vec3 {
        let (direction, before) = (self.direction(plane), self.angle);
        let outward = plane.ahead * before.sin() + plane.down * before.cos();
        // Pulling up keeps the angular momentum, as on a playground swing.
        self.speed *= 1.0 + (moved.dot(outward) / plane.length).clamp(-0.1, 0.1);
        self.speed -= plane.gravity * before.sin() * tick.dt;
        let limit = self.speed.abs().max(KEY_PUMP_SPEED);
        self.speed = (self.speed + wish.dot(plane.ahead) * KEY_PUMP * tick.dt).clamp(-limit, limit);

        if self.speed * before < 0.0 {
            // Only on the way down, so that a catch and a release on the first upswing lose nothing.
            self.speed *= (-2.0 * tick.tuning.bar_damping * tick.dt).exp();
        } else if before.abs() > FREE_ANGLE {
            let enough = (plane.cost(HIGHEST_ANGLE) - plane.cost(before)).max(0.0);
            let share = self.speed.abs() * tick.dt / (plane.length * (HIGHEST_ANGLE - before.abs())).max(1e-4);
            let excess = (self.speed.powi(2) - enough).max(0.0);
            self.speed = (self.speed.powi(2) - excess * share.min(1.0)).sqrt() * self.speed.signum();
        }
        let swung = (before + self.speed * tick.dt / plane.length).clamp(-HIGHEST_ANGLE, HIGHEST_ANGLE);
        self.angle = (swung + moved.dot(direction) / plane.length).clamp(-HIGHEST_ANGLE, HIGHEST_ANGLE);
        direction * (self.angle - swung) * plane.length
    }
}
