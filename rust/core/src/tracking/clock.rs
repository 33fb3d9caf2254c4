//! How much real time lies between two poses of one device.
//!
//! Poses come with the display's frames, not with the ticks, so a tick may see the same pose again or miss one.
//! OpenXR stamps its poses. For any other source the frames are counted, and their period is fitted to the ticks.

use arrayvec::ArrayVec;

use crate::input::PoseTiming;

/// A pose that has not changed for this many seconds has stopped, and is not merely waiting for a frame.
const STOPPED: f32 = 0.03;
/// Poses further apart than this, in seconds, have a hitch between them.
const HITCH: f32 = 0.052;
/// The period is fitted to this many poses.
const MEMORY: usize = 24;
/// A step is taken for another number of frames if it is within this share of the length that they would give.
const CLOSE: f32 = 0.17;
/// Frames that beat against the ticks give no more than this many odd steps in a row.
const LONGEST_BEAT: usize = 3;

/// What a tick has brought.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrival {
    /// The last pose again, which is now this many seconds old.
    Repeat(f32),
    Stopped,
    /// A new pose, `seconds` after the last. The intervals given before it are now thought `stretch` times as long.
    Next {
        seconds: f32,
        stretch: f32,
    },
    /// The first new pose for this many seconds.
    AfterHitch(f32),
}

#[derive(Clone, Copy, Debug)]
struct Interval {
    frames: f32,
    /// By the ticks.
    seconds: f32,
    /// The device was moving, so the step's length could show how many frames it took.
    is_checked: bool,
    /// It showed a number that the ticks alone would not explain.
    is_odd: bool,
}

#[derive(Clone, Debug, Default)]
pub struct PoseClock {
    /// Seconds from one frame to the next.
    pub period: f32,
    /// Oldest first.
    intervals: ArrayVec<Interval, MEMORY>,
    tick: f32,
    /// Seconds since the pose last changed: by its stamps if it has any, and by the ticks.
    waited: f32,
    age: f32,
}

impl PoseClock {
    /// `implied` is how long the step to this pose would have taken, going by the device's motion so far. Nothing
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
            return if self.waited > STOPPED { Arrival::Stopped } else { Arrival::Repeat(self.age) };
        }
        let seconds = std::mem::take(&mut self.waited).max(1e-4);
        if seconds > HITCH.max(1.5 * tick) {
            return Arrival::AfterHitch(seconds);
        }

        let interval = self.count(seconds, 1.0 + f32::from(timing.skipped), implied.filter(|_| stamped.is_none()));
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
    fn count(&self, seconds: f32, seen: f32, implied: Option<f32>) -> Interval {
        let mut plain = Interval { frames: seen, seconds, is_checked: implied.is_some(), is_odd: false };
        // No frame is this late unless one was dropped, or the display has slowed for good.
        let is_late = |interval: &Interval| interval.seconds > seen * self.period + 1.1 * self.tick;
        if is_late(&plain) && self.intervals.is_full() && !self.intervals.iter().any(is_late) {
            plain.frames = (seconds / self.period).round();
        }
        let Some(implied) = implied.map(|implied| implied / self.period) else { return plain };
        let fits = |frames: f32| (implied / frames - 1.0).abs() < CLOSE;
        let dropped = implied.round();
        let has_waited = seconds > 1.5 * self.tick && (dropped * self.period - seconds).abs() < 0.9 * self.tick;
        if has_waited && dropped > seen && fits(dropped) {
            return Interval { frames: dropped, ..plain };
        }
        // Frames that come faster than the ticks make some steps twice as long as others.
        let is_one_a_tick =
            |interval: &Interval| interval.seconds < 1.5 * self.tick && (interval.is_odd || interval.frames == 1.0);
        let may_be_odd = self.intervals.iter().chain([&plain]).all(is_one_a_tick)
            && self.intervals.iter().rev().take_while(|interval| interval.is_odd).count() < LONGEST_BEAT;
        let odd = [2.0, 0.5].into_iter().find(|&frames| may_be_odd && fits(frames));
        odd.map_or(plain, |frames| Interval { frames, is_odd: true, ..plain })
    }

    /// The slope of the least-squares line through the ticks' time against the count of frames.
    fn fitted_period(&self) -> f32 {
        // Where some steps are odd, those that were not checked have been miscounted.
        let checked = self.intervals.iter().rev().take_while(|interval| interval.is_checked);
        let count = if checked.clone().any(|interval| interval.is_odd) { checked.count() } else { MEMORY };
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
