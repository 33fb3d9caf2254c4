//! The hands: who has the use of each, what they grip and carry, and the rigid bodies and blades that chase the controllers.

mod arbiter;
mod carry;
mod hits;
pub(crate) mod hold;
mod incoming;
pub(crate) mod ledge;
mod motor;
mod physics;
mod real_time;
mod solver;
mod squeeze;
mod sweep;
mod trail;
mod vine;

pub use self::arbiter::{Arbiter, Control, User};
pub use self::carry::{Carrying, DrawnHand, GrabPoint, GrabTarget, MOST_RIDERS, Prop, gaze_miss};
pub use self::physics::{FIST_RADIUS, Hand, HandBody, inertia};
pub(crate) use self::physics::{TrackingSpace, drive};
pub(crate) use self::squeeze::{EARLY_SQUEEZE, Squeeze};
pub use self::trail::Trail;
