//! The one layer between raw input and everything that reads it: poses are checked, and their motion is measured
//! on the real clock with the tracker's glitches taken out. The poses themselves are never smoothed or delayed.

mod believed;
mod checks;
mod clock;
mod controls;
mod filter;
mod recenter;
mod step;
mod twist;

pub use believed::Believed;
pub use controls::{Button, Controls, HandControls};
pub use filter::{MotionFilter, Reading};
pub use twist::Twist;
