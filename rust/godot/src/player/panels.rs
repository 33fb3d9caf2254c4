//! What the panels of a level need to know of the player.

use freerun_core::grapple::Phase;
use freerun_core::hands::User;
use freerun_core::input::Side;
use freerun_core::math::Pose;
use godot::prelude::*;

use super::node::FreerunPlayer;

impl FreerunPlayer {
    /// Tells the input which hands a panel may take: not one that climbs or carries, or whose hook is out.
    pub(super) fn note_empty_hands(&mut self) {
        self.input.empty_hands = Side::BOTH.map(|side| {
            let arbiter = *self.core.arbiter_mut(side);
            !([User::Hold, User::Carry, User::Rope].into_iter().any(|user| arbiter.has(user))
                || matches!(self.core.grapple(side).phase, Phase::Flying(_)))
        });
    }

    pub(crate) fn empty_hands(&self) -> [bool; 2] {
        self.input.empty_hands
    }

    pub(crate) fn injected_head(&self) -> Option<Pose> {
        self.input.injected.head()
    }

    /// The pose and the trigger that a script supplies for a hand.
    pub(crate) fn injected_hand(&self, side: Side) -> (Option<Pose>, Option<bool>) {
        self.input.injected.hand(side)
    }

    pub(crate) fn mount(&self, side: Side) -> Option<Gd<Node3D>> {
        self.parts.hand(side)?.bind().setup().mount.get()
    }
}
