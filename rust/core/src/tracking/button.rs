//! A button with edges.

/// A button in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Button {
    /// It is down.
    pub held: bool,
    /// It went down in this tick.
    pub pressed: bool,
    /// It came up in this tick.
    pub released: bool,
}

impl Button {
    /// Moves on to a tick in which it is `held`, or not.
    pub fn update(&mut self, held: bool) {
        *self = Self { held, pressed: held && !self.held, released: !held && self.held };
    }
}
