//! The one layer between raw input and everything that reads it: poses are checked, and their motion is measured
//! on the real clock with the tracker's glitches taken out. The poses themselves are never smoothed or delayed.

mod action_inputs;
mod action_states;
mod arm_throw;
mod bare_hand;
mod believed;
mod button;
mod checks;
mod clock;
mod controls;
mod duck;
mod filter;
mod gestures;
mod recenter;
mod stance;
mod step;
mod twist;
mod wings;

pub use action_inputs::{ActionInput, ActionInputs};
pub use action_states::{ActionState, ActionStates};
pub(crate) use arm_throw::ArmThrow;
pub use bare_hand::{BareHand, BareHandReading, Sighting};
pub use believed::Believed;
pub use button::Button;
pub use controls::{Controls, HandControls};
pub use filter::{MotionFilter, Reading};
pub use gestures::HandButtons;
pub(crate) use stance::Stance;
pub use twist::Twist;
pub(crate) use wings::Wings;
