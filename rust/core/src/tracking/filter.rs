//! One device's poses, turned into motion that can be believed.
//!
//! It is outlier rejection by gating. Each step from one pose to the next is compared with the motion so far. One that
//! no arm could have made is an outlier, and the predicted step takes its place. If the next two steps continue it, it
//! was real after all.

use std::ops::Range;

use arrayvec::ArrayVec;

use super::clock::{Arrival, PoseClock};
use super::step::{Fit, Step, least_squares};
use super::{Believed, Twist};
use crate::input::PoseTiming;
use crate::math::{Pose, ease};

/// The gate: a step may differ from the predicted one by the sum of four allowances. This is for noise, in metres.
const NOISE: f32 = 0.006;
/// The allowance for acceleration, in m/s².
const ACCELERATION: f32 = 60.0;
/// The allowance for speed, as a share of the step's length.
const SPEED_SHARE: f32 = 0.15;
/// The allowance for rough motion, as a multiple of the recent steps' error.
const ROUGHNESS_GAIN: f32 = 1.6;
/// Seconds in which rough motion is forgotten, and the most metres that it counts for.
const ROUGHNESS_FADE: f32 = 0.1;
const MAX_ROUGHNESS: f32 = 0.05;
/// A change of pose across a hitch counts as motion up to this many metres. More would be felt as a jolt.
const MAX_HITCH_MOTION: f32 = 0.05;
/// An outlier is a leap once its error is this many times the gate. Lesser ones are common in hard sword play.
const LEAP: f32 = 2.5;
/// No arm moves faster than this, in m/s, however steadily the poses do.
const FASTEST_ARM: f32 = 30.0;
/// A glitch is at most this many steps long: resampled poses spread a snap over two.
const MAX_OUTLIERS: usize = 2;
/// Velocity is measured over this many seconds, which evens out the aliasing between frames and ticks.
const WINDOW: f32 = 0.055;
const MAX_STEPS: usize = 16;
/// One fast step is not enough: speed is capped at twice the slower of the last two steps, plus this many m/s.
const SPEED_MARGIN: f32 = 0.5;
/// Slower than this, in m/s, steps are mostly noise.
const MIN_SPEED: f32 = 0.25;
/// A step can be predicted if the last was between these multiples of the one before.
const STEADY_GROWTH: Range<f32> = 0.75..1.9;
/// Extrapolating a velocity changes it by at most this share.
const MAX_EXTRAPOLATION: f32 = 0.2;
/// For this many seconds of guessed poses, the device is taken to go on as it was.
const MAX_DEAD_RECKONING: f32 = 0.1;

/// What a tick knows of a device.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    /// In tracking space, in real metres.
    pub pose: Pose,
    /// The runtime has low confidence in the pose.
    pub guessed: bool,
    /// What the source knows of when the pose was taken.
    pub timing: PoseTiming,
}

#[derive(Clone, Copy, Debug)]
struct Outlier {
    step: Step,
    /// The motion that was reported in its place.
    predicted: Twist,
}

/// Measures one device's motion.
#[derive(Clone, Debug, Default)]
pub struct MotionFilter {
    pose: Option<Pose>,
    clock: PoseClock,
    /// The steps of the last `WINDOW`, oldest first.
    steps: ArrayVec<Step, MAX_STEPS>,
    outliers: ArrayVec<Outlier, MAX_OUTLIERS>,
    velocity: Twist,
    acceleration: Twist,
    /// The last velocity before the window was emptied. The device may well be going on like that.
    prior_velocity: Twist,
    /// The only step in the window is a guess at what happened in a hitch, and gives way to the next one.
    bridged: bool,
    roughness: f32,
    /// Seconds for which the pose has been guessed.
    guessing: f32,
}

impl MotionFilter {
    /// Forgets the motion so far: the next pose does not follow from the last.
    pub fn restart(&mut self) {
        *self = Self { clock: std::mem::take(&mut self.clock), ..Self::default() };
    }

    /// To be called once a tick, which lasts `tick` real seconds.
    pub fn update(&mut self, reading: Reading, tick: f32) -> Believed {
        let last = self.pose.replace(reading.pose).unwrap_or(reading.pose);
        let changed = last != reading.pose;
        let change = if changed { Twist::between(last, reading.pose) } else { Twist::ZERO };
        let arrival = self.clock.advance(changed, self.implied_seconds(change), reading.timing, tick);

        // The step from the runtime's last guess to the first tracked pose is not motion either.
        let believed = if reading.guessed || self.guessing > 0.0 {
            self.dead_reckon(tick, reading.guessed || !changed && self.guessing <= MAX_DEAD_RECKONING)
        } else {
            match arrival {
                Arrival::Repeat(age) if age < 0.95 * self.clock.period => {
                    Believed { latest_velocity: self.latest_velocity(), age, ..Believed::default() }
                }
                Arrival::Repeat(_) => Believed::default(),
                Arrival::Stopped => {
                    self.clear_window();
                    Believed::default()
                }
                Arrival::Next { seconds, stretch } => {
                    self.steps.iter_mut().for_each(|step| step.seconds *= stretch);
                    self.outliers.iter_mut().for_each(|outlier| outlier.step.seconds *= stretch);
                    Believed { period_change: stretch - 1.0, ..self.gate(Step { change, seconds }) }
                }
                Arrival::AfterHitch(seconds) => self.bridge_hitch(Step { change, seconds }),
            }
        };
        let lag = believed.age + self.steps.last().map_or(0.0, |step| step.seconds / 2.0);
        let present_velocity =
            self.velocity + (self.acceleration * lag).limited(MAX_EXTRAPOLATION * self.velocity.length());
        Believed { velocity: self.velocity, present_velocity, glitch: change - believed.moved, ..believed }
    }

    fn latest_velocity(&self) -> Twist {
        self.steps.last().map_or(Twist::ZERO, |step| step.velocity())
    }

    fn clear_window(&mut self) {
        if !self.steps.is_empty() {
            self.prior_velocity = self.velocity;
        }
        self.steps.clear();
        self.outliers.clear();
        (self.velocity, self.acceleration, self.bridged) = (Twist::ZERO, Twist::ZERO, false);
    }

    fn dead_reckon(&mut self, tick: f32, goes_on: bool) -> Believed {
        self.outliers.clear();
        if self.guessing > MAX_DEAD_RECKONING {
            self.clear_window();
        }
        self.guessing = if goes_on { self.guessing + tick } else { 0.0 };
        Believed::default()
    }

    /// How long `change` would take if the device went on as it is going, speeding up or slowing down.
    fn implied_seconds(&self, change: Twist) -> Option<f32> {
        let velocity = match self.steps[..] {
            [] => self.prior_velocity,
            [.., last] if last.change.length() < NOISE && self.velocity.length() < 3.0 * MIN_SPEED => self.velocity,
            [.., before, last] if self.outliers.is_empty() => {
                let growth = last.velocity().length() / before.velocity().length().max(1e-3);
                if !STEADY_GROWTH.contains(&growth) {
                    return None;
                }
                // An arm's speed grows fastest as it sets off, so the next step grows less.
                last.velocity() * growth.min(growth.powf(0.7))
            }
            _ => return None,
        };
        (velocity.length() > MIN_SPEED).then(|| change.dot(velocity) / velocity.dot(velocity))
    }

    fn tolerance(&self, seconds: f32) -> f32 {
        NOISE
            + (ACCELERATION * seconds.min(self.clock.period) + SPEED_SHARE * self.velocity.length()) * seconds
            + ROUGHNESS_GAIN * self.roughness
    }

    fn gate(&mut self, step: Step) -> Believed {
        let latest = self.latest_velocity();
        let is_resuming = self.bridged || self.steps.is_empty();
        let other = if is_resuming { self.prior_velocity } else { self.velocity };
        let (error, tolerance) = (step.error(latest).min(step.error(other)), self.tolerance(step.seconds));
        let faded = self.roughness * (1.0 - ease(step.seconds, ROUGHNESS_FADE));
        self.roughness = faded.max(error.min(tolerance)).min(MAX_ROUGHNESS);

        let mut believed = Believed { moved: step.change, ..Believed::default() };
        let is_possible = step.velocity().linear.length() < FASTEST_ARM;
        let is_confirmed = is_possible
            && matches!(self.outliers[..], [first, second]
            if second.step.continues(first.step) && step.continues(second.step));
        if is_confirmed {
            self.steps.clear();
            for Outlier { step, predicted } in self.outliers.take() {
                believed.moved = believed.moved + step.change - predicted;
                self.steps.push(step);
            }
            (self.bridged, believed.confirmed) = (false, true);
            self.record(step);
        } else if error > tolerance || !is_possible {
            // After two outliers in a row the prediction is stale, so only half of it is used.
            let predicted = if self.outliers.is_full() { latest * 0.5 } else { latest } * step.seconds;
            if self.outliers.is_full() {
                self.outliers.remove(0);
            }
            self.outliers.push(Outlier { step, predicted });
            believed.moved = predicted;
            believed.leap = if error > LEAP * tolerance { error } else { 0.0 };
            self.record(Step { change: predicted, ..step });
        } else {
            // The tolerance widens after an outlier, so a sudden start may be accepted before its third step.
            match self.outliers[..] {
                [first] if step.continues(first.step) && first.predicted != first.step.change => {
                    self.outliers.push(Outlier { step, predicted: step.change });
                }
                _ => self.outliers.clear(),
            }
            self.record(step);
        }
        Believed { latest_velocity: self.latest_velocity(), ..believed }
    }

    /// The path through a hitch is unknown, so only its mean velocity is.
    fn bridge_hitch(&mut self, step: Step) -> Believed {
        self.clear_window();
        let length = step.change.length();
        let is_explained =
            length < self.tolerance(self.clock.period) + 1.5 * self.prior_velocity.length() * step.seconds;
        let moved = if is_explained && length < MAX_HITCH_MOTION { step.change } else { Twist::ZERO };
        // Poses with no noise stand quite still, so this may also be the first step of a sudden start.
        self.outliers.push(Outlier { step: Step { seconds: self.clock.period, ..step }, predicted: moved });
        // Unstamped, the hitch's length is known only to within a tick.
        let goes_on = (step.velocity() - self.prior_velocity).length() < 0.25 * self.prior_velocity.length();
        self.velocity = if goes_on {
            self.prior_velocity
        } else {
            step.velocity().limited(self.prior_velocity.length() + SPEED_MARGIN)
        };
        self.steps.push(Step { change: self.velocity * WINDOW / 2.0, seconds: WINDOW / 2.0 });
        self.bridged = !goes_on;
        Believed { moved, leap: length - moved.length(), ..Believed::default() }
    }

    fn record(&mut self, step: Step) {
        let before = if self.bridged || self.steps.is_empty() {
            self.latest_velocity().length().max(self.prior_velocity.length())
        } else {
            self.latest_velocity().length()
        };
        if std::mem::take(&mut self.bridged) {
            self.steps.clear();
        }
        let mut span = step.seconds + self.steps.iter().map(|step| step.seconds).sum::<f32>();
        while self.steps.is_full() || (self.steps.len() > 1 && span - self.steps[0].seconds >= WINDOW) {
            span -= self.steps.remove(0).seconds;
        }
        self.steps.push(step);
        let Fit { velocity, acceleration } = least_squares(&self.steps, span);
        self.acceleration = acceleration;
        self.velocity = velocity.limited(2.0 * before.min(step.velocity().length()) + SPEED_MARGIN);
    }
}
