//! What happened over some ticks.

use std::fmt;
use std::ops::Deref;

use freerun_core::math::flat;
use freerun_core::moves::State;
use freerun_harness::extremes::Extremes;
use glam::Vec3;

use super::engine::{Heard, Sample};

pub struct Trace(pub Vec<Sample>);

impl Deref for Trace {
    type Target = [Sample];

    fn deref(&self) -> &[Sample] {
        &self.0
    }
}

impl Sample {
    pub fn ground_speed(&self) -> f32 {
        flat(self.velocity).length()
    }

    pub fn heard(&self, name: &str) -> bool {
        self.events.iter().any(|event| event.name == name)
    }

    pub fn is_attached(&self, side: usize) -> bool {
        self.hands[side].rope_length > 0.0
    }

    /// How far a physics hand is from its controller.
    pub fn hand_error(&self, side: usize) -> f32 {
        self.hands[side].pose.position.distance(self.tracked[side].position)
    }
}

impl fmt::Display for Sample {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { time, state, position, velocity, wall_normal, .. } = self;
        let events: Vec<_> = self.events.iter().map(|event| &event.name).collect();
        write!(out, "{time:.3} {} at {position:.3} going {velocity:.3} wall {wall_normal:.2}", state.name())?;
        let hand = self.hands[1].pose;
        write!(out, " right hand {:.4} pointing {:.4} {events:?}", hand.position, hand.forward())
    }
}

impl Trace {
    pub fn end(&self) -> &Sample {
        self.last().expect("the trace is empty")
    }

    #[track_caller]
    pub fn when(&self, test: impl Fn(&Sample) -> bool) -> &Sample {
        let Some(found) = self.iter().find(|sample| test(sample)) else {
            panic!("it never happened; the states were {:?}, ending at {}", self.states(), self.end().position)
        };
        found
    }

    pub fn after(&self, seconds: f32) -> Self {
        Self(self.iter().filter(|sample| sample.time > seconds).cloned().collect())
    }

    pub fn during(&self, state: State) -> Self {
        Self(self.iter().filter(|sample| sample.state == state).cloned().collect())
    }

    #[track_caller]
    pub fn most(&self, measure: impl Fn(&Sample) -> f32) -> f32 {
        self.iter().map(measure).largest()
    }

    #[track_caller]
    pub fn least(&self, measure: impl Fn(&Sample) -> f32) -> f32 {
        self.iter().map(measure).smallest()
    }

    /// The largest change of a vector from one tick to the next.
    pub fn largest_step(&self, of: impl Fn(&Sample) -> Vec3) -> f32 {
        self.windows(2).map(|pair| of(&pair[0]).distance(of(&pair[1]))).largest()
    }

    /// The furthest that a point gets from where it began.
    pub fn wander(&self, of: impl Fn(&Sample) -> Vec3) -> f32 {
        self.most(|sample| of(sample).distance(of(&self[0])))
    }

    /// Each state in turn, without repeats.
    pub fn states(&self) -> Vec<State> {
        let mut states: Vec<_> = self.iter().map(|sample| sample.state).collect();
        states.dedup();
        states
    }

    pub fn heard(&self, name: &str) -> Vec<&Heard> {
        self.iter().flat_map(|sample| &sample.events).filter(|event| event.name == name).collect()
    }

    pub fn then(mut self, more: Self) -> Self {
        let start = self.last().map_or(0.0, |sample| sample.time);
        self.0.extend(more.0.into_iter().map(|sample| Sample { time: start + sample.time, ..sample }));
        self
    }
}

/// Asserts that two numbers or vectors are within a tolerance.
#[macro_export]
macro_rules! near {
    ($got:expr, $wanted:expr, $within:expr) => {{
        let (got, wanted) = ($got, $wanted);
        let apart = $crate::stage::trace::Distance::to(got, wanted);
        assert!(apart <= $within, "{} is {got:?}, not within {} of {wanted:?}", stringify!($got), $within);
    }};
}

/// Asserts a comparison, and shows the number that broke it.
#[macro_export]
macro_rules! holds {
    ($got:expr, $op:tt $limit:expr) => {{
        let (got, limit) = ($got, $limit);
        let holds = got $op limit;
        assert!(holds, "{} is {got:?}, not {} {limit:?}", stringify!($got), stringify!($op));
    }};
}

pub trait Distance {
    fn to(self, other: Self) -> f32;
}

impl Distance for f32 {
    fn to(self, other: Self) -> f32 {
        (self - other).abs()
    }
}

impl Distance for Vec3 {
    fn to(self, other: Self) -> f32 {
        self.distance(other)
    }
}
