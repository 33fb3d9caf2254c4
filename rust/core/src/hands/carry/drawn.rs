//! Where held props, and the hands on them, are drawn between two ticks.

use super::{Carrying, Request};
use crate::input::Side;
use crate::math::Pose;
use crate::world::BodyId;

/// Where a hand is drawn while it holds something.
#[derive(Clone, Copy, Debug)]
pub enum DrawnHand {
    /// At this pose of tracking space.
    At(Pose),
    /// At this pose of a prop that only the engine moves. Without `turns`, it keeps its controller's rotation.
    On {
        /// In the prop's space.
        local: Pose,
        /// It is on a grab point.
        turns: bool,
    },
}

impl Carrying {
    /// Each lifted prop and its riders, with their poses in tracking space, for controllers at these poses.
    pub fn drawn_props(&self, controllers: [Pose; 2], mut draw: impl FnMut(BodyId, Pose)) {
        // Just out of a holster, it keeps up with the player until a tick takes it.
        for Request { body, seen } in self.hands.iter().filter_map(|hand| hand.request) {
            seen.into_iter().for_each(|seen| draw(body, seen));
        }
        for load in self.loads.iter().filter(|load| load.grips.iter().any(|(side, _)| self.keeps(side))) {
            let Some(lift) = &load.lift else { continue };
            let pose = lift.drawn(&load.grips, controllers);
            draw(load.id, pose);
            lift.riders.0.iter().for_each(|rider| draw(rider.id, pose * rider.pose));
        }
    }

    /// `None` for a hand that holds nothing.
    pub fn drawn_hand(&self, side: Side, controllers: [Pose; 2]) -> Option<DrawnHand> {
        let load = self.load(side).filter(|_| self.keeps(side))?;
        let grip = load.grips.of(side)?;
        let Some(lift) = &load.lift else {
            return Some(DrawnHand::On { local: grip.local, turns: grip.point.is_some() });
        };
        let mut pose = lift.follower.under_the_hands(&load.grips, lift.drawn(&load.grips, controllers)) * grip.local;
        if load.grips.locked.is_some() {
            pose.rotation = controllers[side.index()].rotation;
        }
        (!lift.follower.regripped).then_some(DrawnHand::At(pose))
    }

    fn keeps(&self, side: Side) -> bool {
        !self.hands[side.index()].must_drop
    }
}
