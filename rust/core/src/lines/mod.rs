//! Ziplines and bars: what they are, how a hand catches one, and how the body then moves.
//!
//! A bar is a short line with enough friction to hang still on, and a swing.

mod catch;
mod feedback;
mod nearby;
mod path;
mod pin;
mod ride;
mod slide;
mod swing;

use std::sync::Arc;

pub(crate) use self::catch::{catch, desktop_hand};
pub(crate) use self::feedback::Feedback;
pub(crate) use self::nearby::{Nearby, Placed};
pub use self::path::Path;
pub(crate) use self::pin::Pin;
pub(crate) use self::ride::{Arm, Parting, Ride, SLIP_DISTANCE};
use crate::world::BodyId;

/// A zipline or a bar.
#[derive(Clone, Debug)]
pub struct Line {
    /// It moves with this body, which also names it. No two lines share one.
    pub body: BodyId,
    /// In the body's own space.
    pub path: Arc<Path>,
    /// How it is ridden.
    pub style: Style,
}

/// How a line carries whoever hangs from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    /// How quickly a sliding hand slows, in m/s². Above gravity, it holds on any slope.
    pub friction: f32,
    /// The rider is brought up to this speed: towards the end, or towards the start if it is negative.
    pub motor_speed: f32,
    /// A faster rider is braked to this speed.
    pub max_speed: f32,
    /// The rider is braked before each end and hangs there. Otherwise they fly off it.
    pub stops_at_ends: bool,
    /// The length of the pendulum that the body swings as, across the line. At 0 it hangs still.
    pub swing_length: f32,
}

impl Style {
    /// What a zipline starts with.
    pub const ZIPLINE: Self =
        Self { friction: 0.2, motor_speed: 0.0, max_speed: 25.0, stops_at_ends: false, swing_length: 0.0 };
    /// What a bar starts with.
    pub const BAR: Self = Self { friction: 15.0, stops_at_ends: true, swing_length: 1.0, ..Self::ZIPLINE };
}

/// What a line tells of one hand. Speeds are in m/s, relative to the line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LineEvent {
    /// The hand has closed on it.
    Gripped,
    /// The hand has left it.
    LetGo,
    /// The hand slides at this speed. It is told about ten times a second, and with 0 when the sliding is over.
    Slid(f32),
    /// The hand has come to the far end, or else to the start.
    EndReached(bool),
    /// The body has swung through its lowest point at this speed.
    Swung(f32),
}
