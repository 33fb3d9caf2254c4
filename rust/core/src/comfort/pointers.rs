//! Two hands, each able to touch, grab and point, as the one cursor that a panel has.
//! Points are in the panel's space: real metres from its centre, +Z in front.

use glam::{Vec2, Vec3};

use super::touch::{Fingertip, crossing, drag, is_on};
use crate::input::Side;

/// Within this many metres of the panel, a hand works it directly and casts no ray.
pub(super) const NEAR: f32 = 0.1;
/// A hand that misses the panel by less than this is still aiming at it, and must not fire a grapple.
const MARGIN: f32 = 0.12;

/// One hand, as a panel sees it.
#[derive(Clone, Copy, Debug)]
pub struct Hand {
    /// The fingertip, which is also where its ray starts.
    pub tip: Vec3,
    /// Of its ray.
    pub direction: Vec3,
    /// Whether the trigger is down.
    pub trigger: bool,
    /// Whether the grip is down.
    pub grip: bool,
}

impl Hand {
    /// Whether it is close enough to a panel of `size` to work it by touch.
    pub fn is_near(&self, size: Vec2) -> bool {
        self.tip.z.abs() < NEAR && is_on(self.tip.truncate(), size + MARGIN)
    }

    /// Where on the panel's plane it touches or points.
    pub fn spot(&self, near: bool) -> Option<Vec2> {
        if near { Some(self.tip.truncate()) } else { crossing(self.tip, self.direction) }
    }

    /// Whether it is at a panel of `size`, or pointing at it or just beside it.
    pub fn is_aiming_at(&self, size: Vec2) -> bool {
        self.spot(self.is_near(size)).is_some_and(|spot| is_on(spot, size + 2.0 * MARGIN))
    }
}

/// How a press was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Press {
    /// A fingertip went through the panel.
    Touch,
    /// With the trigger.
    Click,
    /// With the grip.
    Grab,
}

/// What the cursor does in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CursorState {
    /// Where the cursor is, if any hand is on the panel.
    pub at: Option<Vec2>,
    /// A press that begins in this frame, which ends any other.
    pub press: Option<Press>,
    /// Whether a press is being held.
    pub down: bool,
}

#[derive(Clone, Copy, Debug)]
struct Held {
    press: Press,
    near: bool,
    at: Vec2,
}

/// Decides which hand has a panel's cursor, and what it does.
#[derive(Clone, Copy, Debug)]
pub struct Pointers {
    /// The hand that has the cursor.
    pub side: Side,
    fingers: [Fingertip; 2],
    /// Each hand's trigger and grip. One that is down when the hand appears has not been pressed.
    was_up: [[bool; 2]; 2],
    held: Option<Held>,
}

impl Pointers {
    /// With the cursor in the hand on `side`.
    pub fn new(side: Side) -> Self {
        Self { side, fingers: Default::default(), was_up: Default::default(), held: None }
    }

    /// Takes in one frame's hands, left then right, for a panel of `size`.
    pub fn update(&mut self, hands: [Option<Hand>; 2], size: Vec2) -> CursorState {
        let presses = Side::BOTH.map(|side| self.new_press(side, hands[side.index()], size));
        if let Some((side, held)) = Side::BOTH.into_iter().find_map(|side| Some((side, presses[side.index()]?))) {
            (self.side, self.held) = (side, Some(held));
            return CursorState { at: Some(held.at), press: Some(held.press), down: true };
        }
        if let Some(held) = &mut self.held {
            let hand = hands[self.side.index()].filter(|hand| match held.press {
                Press::Touch => self.fingers[self.side.index()].is_down(),
                Press::Click => hand.trigger,
                Press::Grab => hand.grip,
            });
            held.at = hand.and_then(|hand| hand.spot(held.near)).map_or(held.at, |spot| drag(held.at, spot));
            let cursor = CursorState { at: Some(held.at), press: None, down: hand.is_some() };
            self.held = self.held.filter(|_| cursor.down);
            return cursor;
        }

        // A hand at the panel comes before one that points at it.
        let hover = |side: Side, near: bool| {
            let hand = hands[side.index()].filter(|hand| hand.is_near(size) == near)?;
            hand.spot(near).filter(|&spot| is_on(spot, size)).map(|spot| (side, spot))
        };
        let sides = [self.side, self.side.other()];
        let found = [true, false].into_iter().find_map(|near| sides.into_iter().find_map(|side| hover(side, near)));
        self.side = found.map_or(self.side, |(side, _)| side);
        CursorState { at: found.map(|(_, spot)| spot), ..CursorState::default() }
    }

    fn new_press(&mut self, side: Side, hand: Option<Hand>, size: Vec2) -> Option<Held> {
        let touch = self.fingers[side.index()].update(hand.map(|hand| hand.tip), size);
        let is_up = hand.map_or([false; 2], |hand| [!hand.trigger, !hand.grip]);
        let [trigger_was_up, grip_was_up] = std::mem::replace(&mut self.was_up[side.index()], is_up);
        let hand = hand?;
        let press = match touch {
            // A finger that is dragging something may pass through the panel on its way.
            Some(_) if self.side == side && self.held.is_some_and(|held| held.press != Press::Touch) => return None,
            Some(at) => return Some(Held { press: Press::Touch, near: true, at }),
            None if hand.trigger && trigger_was_up => Press::Click,
            None if hand.grip && grip_was_up => Press::Grab,
            None => return None,
        };
        let near = hand.is_near(size);
        hand.spot(near).filter(|&at| is_on(at, size)).map(|at| Held { press, near, at })
    }
}
