//! The maneuvers that lead from the start to some moment of a run.

use std::sync::Arc;

use freerun_core::input::InputFrame;

use crate::play::actor::Actor;
use crate::play::maneuver::Maneuver;
use crate::play::pilot::Pilot;

/// Runs that begin alike share their first legs.
#[derive(Clone, Default)]
pub struct Trail(Option<Arc<Leg>>);

struct Leg {
    before: Trail,
    /// With none, the player does nothing.
    maneuver: Option<Maneuver>,
    ticks: u32,
}

impl Trail {
    /// This, and then `ticks` of a maneuver.
    pub fn then(&self, maneuver: Option<Maneuver>, ticks: u32) -> Self {
        Self(Some(Arc::new(Leg { before: self.clone(), maneuver, ticks })))
    }

    /// Plays it again, for an actor who is at the start.
    pub fn play(&self, actor: &mut Actor) -> Vec<InputFrame> {
        let legs: Vec<_> = std::iter::successors(self.0.as_deref(), |leg| leg.before.0.as_deref()).collect();
        let mut inputs = Vec::new();
        for leg in legs.into_iter().rev() {
            let mut pilot = leg.maneuver.map(Pilot::new);
            let mut step = || match &mut pilot {
                Some(pilot) => pilot.step(actor),
                None => Some(actor.idle()),
            };
            inputs.extend((0..leg.ticks).map_while(|_| step()));
        }
        inputs
    }
}

/// In a loop, since dropping a long trail by recursion could overflow the stack.
impl Drop for Leg {
    fn drop(&mut self) {
        let mut next = self.before.0.take();
        while let Some(mut leg) = next.and_then(Arc::into_inner) {
            next = leg.before.0.take();
        }
    }
}
