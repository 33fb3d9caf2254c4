//! Brings a prop smoothly from where it was to where a changed grip wants it.

use crate::math::Pose;
use crate::tracking::Twist;

/// The least seconds that it takes, and the mean speed in m/s at which any distance is added to that.
const SHORTEST: f32 = 0.2;
const SPEED: f32 = 8.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Ease {
    /// From the target to the prop, at first.
    offset: Twist,
    /// The share of the way that is covered in a second, and that has been so far.
    rate: f32,
    progress: f32,
}

impl Ease {
    /// It asks for no more than `acceleration`.
    pub fn new(from: Pose, to: Pose, acceleration: f32) -> Self {
        let offset = Twist::between(to, from);
        let distance = offset.linear.length();
        // A smoothstep's greatest acceleration is six times its distance over the square of its time.
        let seconds = (SHORTEST + distance / SPEED).max((6.0 * distance / acceleration).sqrt());
        Self { offset, rate: seconds.recip(), progress: 0.0 }
    }

    pub fn advance(&mut self, dt: f32) {
        self.progress = (self.progress + self.rate * dt).min(1.0);
    }

    /// What is left of the offset.
    pub fn offset(&self) -> Twist {
        self.offset * (1.0 - self.progress.powi(2) * (3.0 - 2.0 * self.progress))
    }
}
