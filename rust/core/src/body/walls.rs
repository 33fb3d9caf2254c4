//! The wall in reach, and what the stick means beside it. Wall-runs, wall-slides and wall-jumps all go by this.

use glam::{Quat, Vec3};

use super::wall_sensor::{self, Wall};
use crate::math::Countdown;
use crate::settings::WallRunStyle;
use crate::tick::{Motion, Tick};

/// The capsule keeps this far off the wall, clear of seams and trim.
const STAND_OFF: f32 = 0.1;
/// How fast that distance is restored, per second.
const STAND_OFF_RATE: f32 = 12.0;
/// A stick pushed less than this is at rest.
pub const STICK_HELD: f32 = 0.2;
/// Steering more than this out of the wall leaves it.
const STEER_AWAY: f32 = 0.5;
/// A thumb that slips for less than this long does not end a run.
const SLIP_SECONDS: f32 = 0.08;

/// The stick, as it bears on the near wall.
#[derive(Clone, Copy, Debug, Default)]
pub struct Steering {
    /// Where it points, in the world.
    pub wish: Vec3,
    /// A run holds without being pressed into the wall.
    pub sticks: bool,
    /// It points into the wall.
    pub pressing: bool,
    /// It did a moment ago, and does not point away now.
    pub pressed_lately: bool,
    pub away: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Walls {
    /// The closest wall that may be used.
    pub near: Option<Wall>,
    pub steering: Steering,
    /// The wall that was last run or slid on, and whether that was in this tick.
    held: Option<(Wall, bool)>,
    left: Option<Wall>,
    cooldown: Countdown,
    pressing: Countdown,
    /// The heading, relative to the wall, at which the stick was pushed. The stick keeps that
    /// meaning until it is let go, so that looking away is not steering away.
    stick_heading: Option<f32>,
}

impl Walls {
    pub fn sense(&mut self, tick: &Tick, motion: Motion, in_the_air: bool) {
        self.cooldown.advance(tick.dt);
        self.pressing.advance(tick.dt);
        let barred = self.left.filter(|_| self.cooldown.is_running());
        self.near = in_the_air
            .then(|| wall_sensor::sense(tick, motion, self.held.map(|(wall, _)| wall)))
            .flatten()
            .filter(|wall| !barred.is_some_and(|barred| wall.continues(&barred)));
    }

    /// Reads the stick of a player who wishes to go along `wish` and faces `heading`.
    pub fn steer(&mut self, tick: &Tick, wish: Vec3, heading: f32, is_running: bool) {
        let Some(wall) = self.near else { return };
        let sticks = match tick.settings.wall_run_style {
            WallRunStyle::Auto => !tick.controls.desktop,
            style => style == WallRunStyle::Stick,
        };
        let stick_held = wish.length() > STICK_HELD;
        let relative_heading = heading - tick.frame.heading_of(wall.outward);
        self.stick_heading = match self.stick_heading {
            Some(kept) if is_running && self.held().is_some() && sticks && stick_held => Some(kept),
            _ => stick_held.then_some(relative_heading),
        };
        let turned_back = |kept: f32| Quat::from_axis_angle(tick.frame.up(), kept - relative_heading) * wish;
        let wish = self.stick_heading.map_or(Vec3::ZERO, turned_back);

        let lean = -wish.normalize_or_zero().dot(wall.outward);
        let (pressing, away) = (stick_held && lean >= tick.tuning.wall_run_lean, -lean > STEER_AWAY);
        if pressing {
            self.pressing.start(SLIP_SECONDS);
        }
        self.steering = Steering { wish, sticks, pressing, pressed_lately: self.pressing.is_running() && !away, away };
    }

    /// The wall that was held in the last tick, if the near one goes on from it.
    pub fn held(&self) -> Option<Wall> {
        self.held.map(|(held, _)| held).filter(|held| self.near.is_some_and(|near| near.continues(held)))
    }

    /// Holds on to `wall`. Returns the velocity that goes `along` it and up by `rise`, at the right distance.
    pub fn hold(&mut self, tick: &Tick, wall: Wall, along: f32, rise: f32) -> Vec3 {
        self.held = Some((wall, true));
        let lean = rise * tick.frame.height(wall.normal);
        let outward = ((STAND_OFF - wall.gap) * STAND_OFF_RATE - lean) / wall.normal.dot(wall.outward);
        wall.velocity + wall.tangent * along + wall.outward * outward + tick.frame.up() * rise
    }

    /// Lets go of `wall`, and keeps it from being taken again at once.
    pub fn leave(&mut self, tick: &Tick, wall: Wall) {
        (self.held, self.left) = (None, Some(wall));
        self.cooldown.start(tick.tuning.wall_cooldown);
    }

    /// Leaves a wall that no move has held in this tick.
    pub fn settle(&mut self, tick: &Tick) {
        match self.held {
            Some((wall, true)) => self.held = Some((wall, false)),
            Some((wall, false)) => self.leave(tick, wall),
            None => {}
        }
    }
}
