//! Buttons, hinges and sliders: bodies that a joint leaves one way to move.
//!
//! The engine's joint holds the body and stops it at the ends. Friction, springs, detents and motors are worked out
//! here, since no joint has them on both engines. A value is in degrees for a hinge, and in metres otherwise.

mod clicks;
mod drive;
mod rail;
mod switch;

pub use self::clicks::{Click, Clicks};
pub use self::drive::Drive;
pub use self::rail::{Coupling, Limit, Rail};
pub use self::switch::Switch;

/// Values that differ by no more than this share of [`Rail::slack`] count as the same.
const EXACT: f32 = 0.05;

/// How a mechanism is set up. Its forces are given as accelerations, so that they suit a body of any mass.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spec {
    /// How it moves.
    pub rail: Rail,
    /// The lower end.
    pub min: f32,
    /// The upper end. It is never below `min`.
    pub max: f32,
    /// How quickly it slows.
    pub friction: f32,
    /// How hard it is pulled towards `rest`.
    pub spring: f32,
    /// Where the spring takes it.
    pub rest: f32,
    /// There is a detent at each multiple of this. At 0 there are none.
    pub detent_spacing: f32,
    /// How hard a detent holds it.
    pub detent_strength: f32,
    /// How fast the motor moves it.
    pub motor_speed: f32,
    /// Only the motor moves it.
    pub locked: bool,
    /// Gravity does not move it.
    pub weightless: bool,
}

impl Spec {
    /// The nearest value between the ends.
    pub fn clamp(&self, value: f32) -> f32 {
        value.min(self.max).max(self.min)
    }

    /// `value`, or exactly the end that it is all but at.
    pub fn snap_to_ends(&self, value: f32) -> f32 {
        [self.min, self.max].into_iter().find(|end| (end - value).abs() <= EXACT * self.rail.slack()).unwrap_or(value)
    }

    /// From 0 at the lower end to 1 at the upper.
    pub fn ratio(&self, value: f32) -> f32 {
        if self.max > self.min { (self.clamp(value) - self.min) / (self.max - self.min) } else { 0.0 }
    }

    /// The detent that is nearest to `value`, if any lies between the ends.
    fn nearest_detent(&self, value: f32) -> Option<f32> {
        let spacing = Some(self.detent_spacing).filter(|&spacing| spacing > 0.0)?;
        // Rounding must not lose a detent that lies on an end.
        let (first, last) = ((self.min / spacing - 1e-3).ceil(), (self.max / spacing + 1e-3).floor());
        (first <= last).then(|| self.clamp((value / spacing).round().clamp(first, last) * spacing))
    }
}
