//! The vibration of a move that lasts, such as a slide.

use crate::input::Side;
use crate::math::Countdown;
use crate::output::Output;
use crate::tick::Tick;

/// Each pulse lasts this many real seconds, and the next follows at once.
const PULSE: f32 = 0.1;
const JOLT: f32 = 0.5;

#[derive(Clone, Copy, Debug, Default)]
pub struct Rumble(Countdown);

impl Rumble {
    /// Marks the start of the move with one strong pulse in both hands.
    pub fn after_a_jolt(out: &mut Output) -> Self {
        let mut rumble = Self::default();
        rumble.pulse([JOLT; 2], out);
        rumble
    }

    /// `strengths` are the left hand's and the right's.
    pub fn advance(&mut self, tick: &Tick, strengths: [f32; 2], out: &mut Output) {
        self.0.advance(tick.real_dt);
        if !self.0.is_running() {
            self.pulse(strengths, out);
        }
    }

    fn pulse(&mut self, strengths: [f32; 2], out: &mut Output) {
        self.0.start(PULSE);
        Side::BOTH.into_iter().for_each(|side| out.buzz(side, strengths[side.index()], PULSE));
    }
}
