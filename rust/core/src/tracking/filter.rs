//! One device's poses, turned into motion that can be believed.
//!
//! Each step from one pose to the next is compared with the motion so far. A step that no arm could have made is
//! doubted, and the motion so far stands in for it. If the next two steps bear it out, it was real after all.

use std::ops::Range;

use arrayvec::ArrayVec;

use super::clock::{Arrival, PoseClock};
use super::step::{Step, fitted};
use super::{Believed, Twist};
use crate::input::PoseTiming;
use crate::math::{Pose, ease};

/// A step may differ from the expected one by tracking noise, in metres, by an acceleration, in m/s², by a share
/// of its own length, and by a multiple of what recent steps have differed.
const NOISE: f32 = 0.006;
const ACCELERATION: f32 = 60.0;
const SHARE: f32 = 0.15;
const ROUGHNESS: f32 = 1.6;
/// Seconds in which rough motion is forgotten, and the most metres that it counts for.
const ROUGHNESS_FADE: f32 = 0.1;
const ROUGHEST: f32 = 0.05;
/// A step is a leap once its error is this many times what was allowed. Hard sword play is rough all through.
const LEAP: f32 = 2.5;
/// A glitch is at most this many steps long: resampled poses spread a snap over two.
const LONGEST_GLITCH: usize = 2;
/// Velocity is measured over this many seconds, which evens out the beat between frames and ticks.
const WINDOW: f32 = 0.055;
const MOST_STEPS: usize = 16;
/// A speed needs two steps to show it: it is at most twice the slower one's, plus this many m/s.
const HEAD_START: f32 = 0.5;
/// Slower than this, in m/s, steps are mostly noise.
const MOVING: f32 = 0.25;
/// A step can be foreseen if the last was between these multiples of the one before.
const STEADY: Range<f32> = 0.75..1.9;
/// Carrying a velocity forward changes it by at most this share.
const MOST_FORESEEN: f32 = 0.2;
/// For this many seconds of guessed poses, the device is taken to go on as it was.
const LONGEST_COAST: f32 = 0.1;

/// What a tick knows of a device. The pose is in real metres.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    pub pose: Pose,
    /// The runtime has low confidence in the pose.
    pub guessed: bool,
    pub timing: PoseTiming,
}

#[derive(Clone, Copy, Debug)]
struct Doubt {
    step: Step,
    /// The motion that was reported in its place.
    stand_in: Twist,
}

/// Measures one device's motion.
#[derive(Clone, Debug, Default)]
pub struct MotionFilter {
    pose: Option<Pose>,
    clock: PoseClock,
    /// The steps of the last `WINDOW`, oldest first.
    steps: ArrayVec<Step, MOST_STEPS>,
    doubts: ArrayVec<Doubt, LONGEST_GLITCH>,
    velocity: Twist,
    acceleration: Twist,
    /// The last velocity before the window was emptied. The device may well be going on like that.
    earlier: Twist,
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

        // The step from the last guess to the first sighting is a correction too.
        let believed = if reading.guessed || self.guessing > 0.0 {
            self.coast(tick, reading.guessed || !changed && self.guessing <= LONGEST_COAST)
        } else {
            match arrival {
                Arrival::Repeat(age) if age < 0.95 * self.clock.period => {
                    Believed { latest_velocity: self.latest_velocity(), age, ..Believed::default() }
                }
                Arrival::Repeat(_) => Believed::default(),
                Arrival::Stopped => {
                    self.empty();
                    Believed::default()
                }
                Arrival::Next { seconds, stretch } => {
                    self.steps.iter_mut().for_each(|step| step.seconds *= stretch);
                    self.doubts.iter_mut().for_each(|doubt| doubt.step.seconds *= stretch);
                    self.follow(Step { change, seconds })
                }
                Arrival::AfterHitch(seconds) => self.bridge(Step { change, seconds }),
            }
        };
        let lag = believed.age + self.steps.last().map_or(0.0, |step| step.seconds / 2.0);
        let present_velocity =
            self.velocity + (self.acceleration * lag).limited(MOST_FORESEEN * self.velocity.length());
        Believed { velocity: self.velocity, present_velocity, glitch: change - believed.moved, ..believed }
    }

    fn latest_velocity(&self) -> Twist {
        self.steps.last().map_or(Twist::ZERO, |step| step.velocity())
    }

    fn empty(&mut self) {
        if !self.steps.is_empty() {
            self.earlier = self.velocity;
        }
        self.steps.clear();
        self.doubts.clear();
        (self.velocity, self.acceleration, self.bridged) = (Twist::ZERO, Twist::ZERO, false);
    }

    fn coast(&mut self, tick: f32, goes_on: bool) -> Believed {
        self.doubts.clear();
        if self.guessing > LONGEST_COAST {
            self.empty();
        }
        self.guessing = if goes_on { self.guessing + tick } else { 0.0 };
        Believed::default()
    }

    /// How long `change` would take if the device went on as it is going, speeding up or slowing down.
    fn implied_seconds(&self, change: Twist) -> Option<f32> {
        let velocity = match self.steps[..] {
            [] => self.earlier,
            [.., last] if last.change.length() < NOISE && self.velocity.length() < 3.0 * MOVING => self.velocity,
            [.., before, last] if self.doubts.is_empty() => {
                let growth = last.velocity().length() / before.velocity().length().max(1e-3);
                if !STEADY.contains(&growth) {
                    return None;
                }
                // No arm keeps up the growth with which it sets off.
                last.velocity() * growth.min(growth.powf(0.7))
            }
            _ => return None,
        };
        (velocity.length() > MOVING).then(|| change.dot(velocity) / velocity.dot(velocity))
    }

    fn tolerance(&self, seconds: f32) -> f32 {
        NOISE
            + (ACCELERATION * seconds.min(self.clock.period) + SHARE * self.velocity.length()) * seconds
            + ROUGHNESS * self.roughness
    }

    fn follow(&mut self, step: Step) -> Believed {
        let latest = self.latest_velocity();
        let is_resuming = self.bridged || self.steps.is_empty();
        let other = if is_resuming { self.earlier } else { self.velocity };
        let (error, tolerance) = (step.error(latest).min(step.error(other)), self.tolerance(step.seconds));
        let faded = self.roughness * (1.0 - ease(step.seconds, ROUGHNESS_FADE));
        self.roughness = faded.max(error.min(tolerance)).min(ROUGHEST);

        let mut believed = Believed { moved: step.change, ..Believed::default() };
        let is_borne_out = matches!(self.doubts[..], [first, second]
            if second.step.continues(first.step) && step.continues(second.step));
        if is_borne_out {
            self.steps.clear();
            for Doubt { step, stand_in } in self.doubts.take() {
                believed.moved = believed.moved + step.change - stand_in;
                self.steps.push(step);
            }
            (self.bridged, believed.confirmed) = (false, true);
            self.record(step);
        } else if error > tolerance {
            // A third doubt in a row leaves less to go on.
            let stand_in = if self.doubts.is_full() { latest * 0.5 } else { latest } * step.seconds;
            if self.doubts.is_full() {
                self.doubts.remove(0);
            }
            self.doubts.push(Doubt { step, stand_in });
            believed.moved = stand_in;
            believed.leap = if error > LEAP * tolerance { error } else { 0.0 };
            self.record(Step { change: stand_in, ..step });
        } else {
            // The tolerance widens after a doubt, so a sudden start may be accepted before its third step.
            match self.doubts[..] {
                [first] if step.continues(first.step) && first.stand_in != first.step.change => {
                    self.doubts.push(Doubt { step, stand_in: step.change });
                }
                _ => self.doubts.clear(),
            }
            self.record(step);
        }
        Believed { latest_velocity: self.latest_velocity(), ..believed }
    }

    /// The path through a hitch is unknown, so only its mean velocity is.
    fn bridge(&mut self, step: Step) -> Believed {
        self.empty();
        let length = step.change.length();
        let is_explained = length < self.tolerance(self.clock.period) + 1.5 * self.earlier.length() * step.seconds;
        // A jolt by this much at once would be felt, however real it is.
        let moved = if is_explained && length < ROUGHEST { step.change } else { Twist::ZERO };
        // Poses with no noise stand quite still, so this may also be the first step of a sudden start.
        self.doubts.push(Doubt { step: Step { seconds: self.clock.period, ..step }, stand_in: moved });
        // Unstamped, the hitch's length is known only to within a tick.
        let goes_on = (step.velocity() - self.earlier).length() < 0.25 * self.earlier.length();
        self.velocity =
            if goes_on { self.earlier } else { step.velocity().limited(self.earlier.length() + HEAD_START) };
        self.steps.push(Step { change: self.velocity * WINDOW / 2.0, seconds: WINDOW / 2.0 });
        self.bridged = !goes_on;
        Believed { moved, leap: length - moved.length(), ..Believed::default() }
    }

    fn record(&mut self, step: Step) {
        let before = if self.bridged || self.steps.is_empty() {
            self.latest_velocity().length().max(self.earlier.length())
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
        let (velocity, acceleration) = fitted(&self.steps, span);
        self.acceleration = acceleration;
        self.velocity = velocity.limited(2.0 * before.min(step.velocity().length()) + HEAD_START);
    }
}
