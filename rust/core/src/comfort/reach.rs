//! When a panel in the world takes a hand, and which panel does.

use glam::Vec2;

use super::pointers::{Hand, NEAR};
use super::touch::{crossing, is_on};
use crate::hands::EARLY_SQUEEZE;

/// The seconds for which a ray must rest on a panel. A sword that is swung past one is then not put away.
pub const DWELL: f32 = 0.1;

/// How much of a hand a panel has already. The more it has, the further the hand can stray.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contact {
    /// Nothing.
    None,
    /// The hand is at it or points at it.
    Hover,
    /// The hand is pressing something.
    Press,
}

/// How a hand reaches a panel, with the distance in metres. Of several panels, the least has the hand.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Reach {
    /// It is in the middle of a press.
    Press,
    /// With the fingertip.
    Touch(f32),
    /// By pointing.
    Ray(f32),
}

impl Reach {
    /// How `hand` reaches a panel of `size` that can be pointed at from `range` metres.
    pub fn of(hand: Hand, size: Vec2, range: f32, contact: Contact) -> Option<Self> {
        let (depth, margin) = match contact {
            Contact::None => (0.0, 0.0),
            Contact::Hover => (NEAR, 0.03),
            Contact::Press => (0.3, 0.3),
        };
        let size = size + 2.0 * margin;
        let is_at_it = (-depth..NEAR).contains(&hand.tip.z) && is_on(hand.tip.truncate(), size);
        if contact == Contact::Press && (is_at_it || hand.trigger || hand.grip) {
            return Some(Self::Press);
        }
        if is_at_it {
            return Some(Self::Touch(hand.tip.z.abs()));
        }
        let spot = crossing(hand.tip, hand.direction).filter(|&spot| is_on(spot, size))?;
        let distance = hand.tip.distance(spot.extend(0.0));
        (distance < range + margin.min(range)).then_some(Self::Ray(distance))
    }
}

/// Keeps the grip from a panel in the world: the hand is the player's again for as long as a squeeze may take hold of
/// something. After that an empty hand goes back to the panel, since people point with the grip held.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pointing {
    trigger_was_down: bool,
    /// In seconds.
    grip_held_for: f32,
}

impl Pointing {
    /// Takes in one tick's buttons, and returns whether the panel gives way.
    pub fn gives_way(&mut self, trigger: bool, grip: bool, dt: f32) -> bool {
        let is_click = !std::mem::replace(&mut self.trigger_was_down, trigger) && trigger;
        self.grip_held_for = match (grip, is_click) {
            (false, _) => 0.0,
            // It is the panel's, and must not fire.
            (true, true) => f32::INFINITY,
            (true, false) => self.grip_held_for + dt,
        };
        grip && self.grip_held_for <= EARLY_SQUEEZE
    }
}
