//! How much real time lies between two poses of one device.
//!
//! Poses come with the display's frames, not with the ticks, so a tick may see the same pose again or miss one.
//! OpenXR stamps its poses. For any other source the frames are counted, and their period is fitted to the ticks.

use arrayvec::ArrayVec;

use crate::input::PoseTiming;

/// A pose that has not changed for this many seconds has stopped, and is not merely waiting for a frame.
const STOP_TIMEOUT: f32 = 0.03;
/// Poses further apart than this, in seconds, have a hitch between them.
const HITCH: f32 = 0.052;
/// The period is fitted to this many poses.
const FIT_WINDOW: usize = 24;
/// A step counts as N frames if its length is within this share of what N frames of motion would cover.
const FRAME_COUNT_TOLERANCE: f32 = 0.17;
/// When frames outrun ticks, some steps span more or fewer frames than the rest: at most this many in a row.
const MAX_ALIASED_STEPS: usize = 3;

/// What a tick has brought.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrival {
    /// The last pose again, which is now this many seconds old.
    Repeat(f32),
    /// The same pose for too long: the device is at rest, or its tracking has frozen.
    Stopped,
    /// A new pose.
    Next {
        /// Since the last one.
        seconds: f32,
        /// The factor that corrects earlier intervals to the new estimate of the period.
        stretch: f32,
    },
    /// The first new pose for this many seconds.
    AfterHitch(f32),
}

#[derive(Clone, Copy, Debug)]
struct Interval {
    frames: f32,
    /// As the ticks measured it.
    seconds: f32,
    /// The device was moving, so the step's length could show how many frames it took.
    is_checked: bool,
    /// The step's length showed twice or half the usual number of frames.
    is_aliased: bool,
}

/// Estimates the time between one device's poses.
#[derive(Clone, Debug, Default)]
pub struct PoseClock {
    /// Seconds from one frame to the next.
    pub period: f32,
    /// Oldest first.
    intervals: ArrayVec<Interval, FIT_WINDOW>,
    tick: f32,
    /// Seconds since the pose last changed: by its stamps if it has any, and by the ticks.
    waited: f32,
    age: f32,
}

impl PoseClock {
    /// Call it once a tick. `implied` is how long the step to this pose would have taken, going by the device's motion so far. Nothing
    /// else can tell a dropped frame from a slow display, or count frames that no one saw.
    pub fn advance(&mut self, changed: bool, implied: Option<f32>, timing: PoseTiming, tick: f32) -> Arrival {
        if self.tick != tick {
            *self = Self { period: tick, tick, ..Self::default() };
        }
        // A pose that changes while its stamp stands still is a script's.
        let stamped = timing.interval.filter(|&seconds| seconds > 0.0 || (seconds == 0.0 && !changed));
        self.waited += stamped.unwrap_or(tick);
        self.age = if changed { 0.0 } else { self.age + tick };
        if !changed {
            return if self.waited > STOP_TIMEOUT { Arrival::Stopped } else { Arrival::Repeat(self.age) };
        }
        let seconds = std::mem::take(&mut self.waited).max(1e-4);
        if seconds > HITCH.max(1.5 * tick) {
            return Arrival::AfterHitch(seconds);
        }

        let interval =
            self.count_frames(seconds, 1.0 + f32::from(timing.skipped), implied.filter(|_| stamped.is_none()));
        if self.intervals.is_full() {
            self.intervals.remove(0);
        }
        self.intervals.push(interval);
        let before = self.period;
        self.period = self.fitted_period();
        match stamped {
            Some(_) => Arrival::Next { seconds, stretch: 1.0 },
            None => Arrival::Next { seconds: interval.frames * self.period, stretch: self.period / before },
        }
    }

    /// How many frames an interval holds, of which `seen` are known.
    fn count_frames(&self, seconds: f32, seen: f32, implied: Option<f32>) -> Interval {
        let mut by_ticks = Interval { frames: seen, seconds, is_checked: implied.is_some(), is_aliased: false };
        // No frame is this late unless one was dropped, or the display has slowed for good.
        let is_late = |interval: &Interval| interval.seconds > seen * self.period + 1.1 * self.tick;
        if is_late(&by_ticks) && self.intervals.is_full() && !self.intervals.iter().any(is_late) {
            by_ticks.frames = (seconds / self.period).round();
        }
        let Some(implied) = implied.map(|implied| implied / self.period) else { return by_ticks };
        let fits = |frames: f32| (implied / frames - 1.0).abs() < FRAME_COUNT_TOLERANCE;
        let dropped = implied.round();
        let has_waited = seconds > 1.5 * self.tick && (dropped * self.period - seconds).abs() < 0.9 * self.tick;
        if has_waited && dropped > seen && fits(dropped) {
            return Interval { frames: dropped, ..by_ticks };
        }
        // Frames that come faster than the ticks make some steps twice as long as others.
        let is_one_a_tick =
            |interval: &Interval| interval.seconds < 1.5 * self.tick && (interval.is_aliased || interval.frames == 1.0);
        let may_be_aliased = self.intervals.iter().chain([&by_ticks]).all(is_one_a_tick)
            && self.intervals.iter().rev().take_while(|interval| interval.is_aliased).count() < MAX_ALIASED_STEPS;
        let aliased = [2.0, 0.5].into_iter().find(|&frames| may_be_aliased && fits(frames));
        aliased.map_or(by_ticks, |frames| Interval { frames, is_aliased: true, ..by_ticks })
    }

    /// The slope of the least-squares line through the ticks' time against the count of frames.
    fn fitted_period(&self) -> f32 {
        // Where some steps are aliased, those that were not checked have been miscounted.
        let checked = self.intervals.iter().rev().take_while(|interval| interval.is_checked);
        let count = if checked.clone().any(|interval| interval.is_aliased) { checked.count() } else { FIT_WINDOW };
        let (mut frames, mut seconds) = (0.0, 0.0);
        let [mut points, mut sum_x, mut sum_y, mut sum_xx, mut sum_xy] = [1.0, 0.0, 0.0, 0.0, 0.0];
        for interval in self.intervals.iter().rev().take(count.max(4)) {
            (frames, seconds) = (frames + interval.frames, seconds + interval.seconds);
            (points, sum_x, sum_y) = (points + 1.0, sum_x + frames, sum_y + seconds);
            (sum_xx, sum_xy) = (sum_xx + frames * frames, sum_xy + frames * seconds);
        }
        (points * sum_xy - sum_x * sum_y) / (points * sum_xx - sum_x * sum_x)
    }
}
