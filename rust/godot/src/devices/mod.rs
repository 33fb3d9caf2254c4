//! The headset, controllers, keyboard, mouse and gamepad, as the player and the menu both see them.

pub mod action_map;
mod buttons;
mod claim;
mod clock;
mod desk;
mod switch;
mod trackers;

pub use buttons::{Buttons, Pressed};
pub use claim::{Claim, Reason, settle_pause};
pub use clock::{PoseStamps, real_frame_seconds, real_tick_seconds};
pub use desk::FreerunDesk;
pub use switch::Switch;
pub use trackers::{Controllers, Trackers, buzz, note_tracker_change, watch_trackers};
