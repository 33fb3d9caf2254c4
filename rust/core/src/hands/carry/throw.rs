//! The velocity with which a prop leaves the hand.
//!
//! People mean to let go at the fastest moment of a throw, and miss it by a few frames either way. On the arm's arc
//! that is tens of degrees. So a throw takes the velocity of that peak, and an early release waits for it.

use arrayvec::ArrayVec;
use glam::{Mat3, Vec3};

use crate::math::ramp;
use crate::tracking::Twist;

/// The most seconds for which a release waits.
pub const LONGEST_WAIT: f32 = 0.08;
/// A peak up to this many seconds ago counts in full. By twice that, the hand is only putting something down.
const LATEST: f32 = 0.06;
const REMEMBERED: f32 = 0.2;
/// A peak is located by a parabola through the samples within this many seconds of it, or within this share of its
/// speed. It is known once it is `PASSED` seconds old.
const PEAK_WIDTH: f32 = 0.04;
const PEAK_SHARE: f32 = 0.85;
const PASSED: f32 = 0.015;
/// It is at least this many m/s, and this many times the speed that went before it.
const SLOWEST_PEAK: f32 = 1.0;
const PROMINENCE: f32 = 1.1;
/// The standard deviation, in seconds, of the window in which velocities are averaged.
const SMOOTHING: f32 = 0.011;

/// One step of the hand, at the prop's centre of mass and in tracking space.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// Over that step alone.
    pub velocity: Twist,
    /// Over the last few steps, in which one bad pose hardly shows.
    pub steady: Twist,
    /// The speed of the prop itself, which is less if it is heavy or held back.
    pub reached: f32,
}

/// The hand's last samples, oldest first, each with its age in seconds.
#[derive(Clone, Debug, Default)]
pub struct Throw(ArrayVec<(f32, Sample), 32>);

impl Throw {
    /// To be called once a tick, with a sample if there is a new pose.
    pub fn record(&mut self, dt: f32, sample: Option<Sample>) {
        self.0.iter_mut().for_each(|(age, _)| *age += dt);
        self.0.retain(|(age, _)| *age < REMEMBERED);
        if let Some(sample) = sample {
            if self.0.is_full() {
                self.0.remove(0);
            }
            self.0.push((0.0, sample));
        }
    }

    /// The steps so far have turned out to be `factor` times as long as was thought.
    pub fn stretch(&mut self, factor: f32) {
        for (_, sample) in &mut self.0 {
            (sample.velocity, sample.steady) = (sample.velocity / factor, sample.steady / factor);
        }
    }

    /// Whether the hand is still speeding up.
    pub fn is_building(&self) -> bool {
        self.peak_age().is_some_and(|age| age < self.newest_age() + PASSED)
    }

    /// Of a prop that is let go now.
    pub fn velocity(&self) -> Twist {
        let peak = self.peak_age().map_or(0.0, |age| age.min(LATEST * (1.0 - ramp(age, LATEST, 2.0 * LATEST))));
        let at = peak.max(self.newest_age());
        let (mut sum, mut speed, mut total) = (Twist::ZERO, 0.0, 1e-9);
        for (age, Sample { velocity, .. }) in &self.0 {
            let weight = (-((age - at) / SMOOTHING).powi(2) / 2.0).exp();
            (sum, speed, total) = (sum + *velocity * weight, speed + velocity.linear.length() * weight, total + weight);
        }
        let most = |of: fn(&Sample) -> f32| {
            self.0.iter().filter(|(age, _)| *age <= at + PEAK_WIDTH).map(|(_, sample)| of(sample)).fold(0.0, f32::max)
        };
        let (speed, believed) = (speed / total, 1.1 * most(|sample| sample.steady.linear.length()));
        let spin = (sum.angular / total).clamp_length_max(1.1 * most(|sample| sample.steady.angular.length()));
        let reached = (most(|sample| sample.reached) / speed.max(1e-6)).min(1.0);
        // A spin on the spot has no speed to be held back in.
        let spin_share = if speed < SLOWEST_PEAK { 1.0 } else { reached };
        Twist { linear: sum.linear.normalize_or_zero() * believed.min(speed * reached), angular: spin * spin_share }
    }

    fn newest_age(&self) -> f32 {
        self.0.last().map_or(0.0, |(age, _)| *age)
    }

    /// How long ago the hand was fastest. `None` if it has been slow, or has kept an even pace.
    fn peak_age(&self) -> Option<f32> {
        let speeds = || self.0.iter().map(|(age, sample)| (*age, sample.velocity.linear.length()));
        let (top_age, top) = speeds().filter(|(age, _)| *age <= 2.0 * LATEST).max_by(|a, b| a.1.total_cmp(&b.1))?;
        let before = speeds().filter(|(age, _)| *age > top_age).map(|(_, speed)| speed).fold(top, f32::min);
        if top < SLOWEST_PEAK.max(before * PROMINENCE) {
            return None;
        }
        // Least squares, by the normal equations.
        let (mut matrix, mut vector) = (Mat3::ZERO, Vec3::ZERO);
        for (age, speed) in
            speeds().filter(|(age, speed)| (age - top_age).abs() <= PEAK_WIDTH || *speed > top * PEAK_SHARE)
        {
            let x = (age - top_age) / PEAK_WIDTH;
            let powers = Vec3::new(1.0, x, x * x);
            matrix += Mat3::from_cols(powers, powers * x, powers * x * x);
            vector += powers * speed;
        }
        let fit = (matrix.determinant() > 1e-4).then(|| matrix.inverse() * vector).filter(|fit| fit.z < 0.0);
        Some((top_age + fit.map_or(0.0, |fit| (-fit.y / (2.0 * fit.z)).clamp(-1.0, 1.0) * PEAK_WIDTH)).max(0.0))
    }
}
