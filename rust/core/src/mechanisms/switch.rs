//! A button's contact.

/// It closes beyond this share of the travel, and opens again short of that one.
const CLOSES_AT: f32 = 0.7;
const OPENS_AT: f32 = 0.25;
/// It opens only once the button has stayed out for this long, so that a bounce is no second press.
const DEBOUNCE_SECONDS: f32 = 0.06;

/// Turns a button's depth into presses, with hysteresis and debouncing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Switch {
    is_closed: bool,
    out_for: f32,
}

impl Switch {
    /// Whether the button is pressed.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// Moves on by `dt` seconds, to a `depth` from 0 to 1. Returns the new state if it has changed.
    pub fn update(&mut self, depth: f32, dt: f32) -> Option<bool> {
        self.out_for = if depth < OPENS_AT { self.out_for + dt } else { 0.0 };
        let is_closed = if self.is_closed { self.out_for < DEBOUNCE_SECONDS } else { depth > CLOSES_AT };
        (std::mem::replace(&mut self.is_closed, is_closed) != is_closed).then_some(is_closed)
    }
}
