//! The change from one pose to the next, and the velocity that a few of them show.

use super::Twist;

/// The change from one pose to the next.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// In real metres and radians.
    pub change: Twist,
    /// The real time between the two poses.
    pub seconds: f32,
}

impl Step {
    /// The mean over this step.
    pub fn velocity(self) -> Twist {
        self.change / self.seconds
    }

    /// How far this step is from going on at `velocity`. Falling short is no error, since anyone can stop.
    pub fn error(self, velocity: Twist) -> f32 {
        let expected = velocity * self.seconds;
        let share = (self.change.dot(expected) / expected.dot(expected).max(1e-12)).clamp(0.0, 1.0);
        (self.change - expected * share).length()
    }

    /// Whether this step is much like the `last`.
    pub fn continues(self, last: Self) -> bool {
        (self.velocity() - last.velocity()).length() < 0.5 * self.velocity().length().max(last.velocity().length())
    }
}

/// The motion at the last of a few steps.
pub struct Fit {
    /// Never faster than the fastest step.
    pub velocity: Twist,
    /// Near zero unless the steps show a clear trend.
    pub acceleration: Twist,
}

/// A weighted least-squares line through the velocities of `steps`, which take `span` seconds in all.
/// Its slope is scaled down by how poorly it fits (R²), so smooth motion is followed with no lag and noise is averaged.
pub fn least_squares(steps: &[Step], span: f32) -> Fit {
    let mean = steps.iter().fold(Twist::ZERO, |sum, step| sum + step.change) / span;
    let (mut covariance, mut time_variance, mut variance) = (Twist::ZERO, 0.0, 0.0);
    let (mut start, mut time) = (-span / 2.0, 0.0);
    for step in steps {
        time = start + step.seconds / 2.0;
        start += step.seconds;
        let off = step.velocity() - mean;
        covariance = covariance + off * (time * step.seconds);
        time_variance += time * time * step.seconds;
        variance += off.dot(off) * step.seconds;
    }
    if steps.len() < 3 || variance < 1e-9 {
        return Fit { velocity: mean, acceleration: Twist::ZERO };
    }
    let r_squared = (covariance.dot(covariance) / (time_variance * variance)).min(1.0);
    let fastest = steps.iter().map(|step| step.velocity().length()).fold(0.0, f32::max);
    let slope = covariance * (r_squared * r_squared / time_variance);
    Fit { velocity: (mean + slope * time).limited(fastest), acceleration: slope }
}
