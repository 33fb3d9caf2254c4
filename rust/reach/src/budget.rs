//! How much a search may do, and how much it has done.

use std::time::{Duration, Instant};

/// A search ends at the first of these limits, or sooner if it has nothing left to learn.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// Ticks of play. Within this limit alone, a seed gives the same result on any number of cores.
    pub ticks: Option<u64>,
    pub time: Option<Duration>,
    /// Spends all of it while a goal is missing, and explores to the end once none is.
    pub is_thorough: bool,
}

impl Default for Budget {
    fn default() -> Self {
        Self { ticks: Some(20_000_000), time: Some(Duration::from_secs(300)), is_thorough: false }
    }
}

/// Where a search has got to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// What it is doing, in a word or two.
    pub phase: &'static str,
    pub ticks: u64,
    pub seconds: f32,
    /// Places where the player has stood or swum.
    pub places: usize,
    pub reached: usize,
    pub goals: usize,
}

pub(crate) struct Meter<'a> {
    pub budget: Budget,
    pub progress: Progress,
    /// The clock has cut some part of the search short.
    pub ran_out_of_time: bool,
    /// There was no budget left for some dead end or skip.
    pub left_unchecked: bool,
    start: Instant,
    report: &'a mut dyn FnMut(Progress),
}

impl<'a> Meter<'a> {
    pub fn new(budget: Budget, report: &'a mut dyn FnMut(Progress)) -> Self {
        Self {
            budget,
            progress: Progress::default(),
            ran_out_of_time: false,
            left_unchecked: false,
            start: Instant::now(),
            report,
        }
    }

    pub fn ticks(&self) -> u64 {
        self.progress.ticks
    }

    pub fn spend(&mut self, ticks: u64) {
        self.progress.ticks += ticks;
        self.progress.seconds = self.start.elapsed().as_secs_f32();
        (self.report)(self.progress);
    }

    /// Whether this share of the budget is gone.
    pub fn is_past(&mut self, share: f32) -> bool {
        if self.budget.ticks.is_some_and(|ticks| self.ticks() as f64 >= ticks as f64 * f64::from(share)) {
            return true;
        }
        let is_late = self.budget.time.is_some_and(|time| self.start.elapsed() >= time.mul_f32(share));
        self.ran_out_of_time |= is_late;
        is_late
    }
}
