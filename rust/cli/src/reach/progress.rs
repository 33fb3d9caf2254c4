//! Shows on standard error how a search is going.

use std::io::{Write, stderr};

use freerun_reach::Progress;
use indicatif::ProgressBar;

/// Without a terminal, a new line is written after this many seconds.
const INTERVAL: f32 = 1.0;

pub struct ProgressLine {
    spinner: ProgressBar,
    next: f32,
}

impl ProgressLine {
    pub fn new() -> Self {
        Self { spinner: ProgressBar::new_spinner(), next: 0.0 }
    }

    pub fn show(&mut self, Progress { phase, ticks, seconds, places, reached, goals }: Progress) {
        let millions = ticks as f64 / 1e6;
        let text =
            format!("{seconds:.0} s, {phase}: {reached} of {goals} goals, {places} places, {millions:.1}M ticks");
        if !self.spinner.is_hidden() {
            self.spinner.set_message(text);
            self.spinner.tick();
        } else if seconds >= self.next {
            self.next = seconds + INTERVAL;
            // Nobody may be listening, which is no reason to stop.
            _ = writeln!(stderr(), "{text}");
        }
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        self.spinner.finish_and_clear();
    }
}
