//! Counts the nodes that have taken a hand, the keyboard or the pause, so that they need not know each other.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use freerun_core::input::Side;
use godot::prelude::*;

use crate::deferred::defer;

#[derive(Clone, Copy)]
pub enum Reason {
    /// This hand works a menu.
    Hand(Side),
    /// This hand is at a panel in the level, which wants its trigger and never its grip.
    Pointing(Side),
    /// A menu is open, and comes before the panels in the level.
    Menu,
    /// A menu has the mouse and the keys.
    Desk,
    /// The menu is waiting for a button to bind.
    Rebinding,
    /// The session has lost the focus, or the headset is off.
    Away,
    /// The scene tree should be paused. See [`settle_pause`].
    Pause,
}

const REASONS: usize = 9;
static CLAIMS: [AtomicU32; REASONS] = [const { AtomicU32::new(0) }; REASONS];
static PAUSE_IS_OURS: AtomicBool = AtomicBool::new(false);

impl Reason {
    pub fn applies(self) -> bool {
        CLAIMS[self.index()].load(Ordering::Relaxed) > 0
    }

    /// Whether a menu or a panel has this hand.
    pub fn occupies(side: Side) -> bool {
        Self::has_grip(side) || Self::Pointing(side).applies()
    }

    /// Whether a menu has this hand, grip and all. On the desktop an open menu has both.
    pub fn has_grip(side: Side) -> bool {
        Self::Hand(side).applies() || Self::Desk.applies()
    }

    fn index(self) -> usize {
        match self {
            Self::Hand(side) => side.index(),
            Self::Desk => 2,
            Self::Rebinding => 3,
            Self::Away => 4,
            Self::Pause => 5,
            Self::Menu => 6,
            Self::Pointing(side) => 7 + side.index(),
        }
    }
}

/// The reasons that one node has, until it is dropped.
#[derive(Default)]
pub struct Claim([bool; REASONS]);

impl Claim {
    /// Returns whether that is a change.
    pub fn set(&mut self, reason: Reason, applies: bool) -> bool {
        self.set_index(reason.index(), applies)
    }

    /// For a node that is leaving `tree`: the next scene must not find it paused.
    pub fn release(&mut self, tree: Gd<SceneTree>) {
        if std::mem::take(self).0[Reason::Pause.index()] {
            defer(&tree, settle_pause);
        }
    }

    fn set_index(&mut self, index: usize, applies: bool) -> bool {
        match (std::mem::replace(&mut self.0[index], applies), applies) {
            (false, true) => CLAIMS[index].fetch_add(1, Ordering::Relaxed),
            (true, false) => CLAIMS[index].fetch_sub(1, Ordering::Relaxed),
            _ => return false,
        };
        true
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        (0..REASONS).for_each(|index| _ = self.set_index(index, false));
    }
}

/// Pauses for the first claim and resumes after the last, but never ends a pause that was the game's own.
/// Every node is notified, so the caller must hold no borrow.
pub fn settle_pause(mut tree: Gd<SceneTree>) {
    let wanted = Reason::Pause.applies();
    let acts = if wanted { !tree.is_paused() } else { PAUSE_IS_OURS.load(Ordering::Relaxed) };
    if acts {
        PAUSE_IS_OURS.store(wanted, Ordering::Relaxed);
        tree.set_pause(wanted);
    }
}
