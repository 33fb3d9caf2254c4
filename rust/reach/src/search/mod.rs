//! The search. [`explore`] finds out what leads where, and [`route`] then finds good ways to the goals.
//!
//! Both work in batches of a fixed size. A batch's trials run on every core, each with its own random numbers, and
//! their results are taken in order. So the number of cores changes nothing but the time.

mod attempt;
pub mod bypass;
pub mod cell;
pub mod explore;
pub mod graph;
mod landmarks;
mod propose;
mod rollout;
pub mod route;
mod selection;
pub mod trail;

use rand::SeedableRng;
use rand_pcg::Pcg32;

use self::landmarks::Landmarks;
use crate::Rules;
use crate::goal::Goal;
use crate::play::actor::Actor;
use crate::play::stage::Stage;

/// A run that comes within this many metres of a checkpoint has not skipped it.
pub const BRUSHING: f32 = 0.05;

/// What never changes during a search.
pub struct Context<'a> {
    pub stage: &'a Stage,
    pub rules: &'a Rules,
    pub goals: &'a [Goal],
    /// The player before the first tick.
    pub start: Actor<'a>,
    landmarks: Landmarks,
    seed: u64,
}

impl<'a> Context<'a> {
    pub fn new(level: &freerun_map::Level, start: Actor<'a>, goals: &'a [Goal], seed: u64) -> Self {
        let (stage, rules) = (start.runner.stage, start.rules);
        Self { stage, rules, goals, start, landmarks: Landmarks::new(level, stage, rules), seed }
    }

    /// The random numbers of one trial, in the batch that began after so many ticks of search.
    pub fn rng(&self, ticks: u64, trial: usize) -> Pcg32 {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        Pcg32::seed_from_u64((self.seed.wrapping_mul(ODD) ^ ticks).wrapping_mul(ODD) ^ trial as u64)
    }
}
