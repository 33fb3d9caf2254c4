//! The headset, controllers, keyboard, mouse and gamepad, as the player and the menu both see them.

pub mod action_map;
mod bare_hands;
mod buttons;
mod claim;
mod clock;
mod desk;
mod physical_input;
mod trackers;

pub use buttons::Buttons;
pub use claim::{Claim, Reason, settle_pause};
pub use clock::{PoseStamps, real_frame_seconds, real_tick_seconds};
pub use desk::{Desk, DeskState, is_mouse_free};
pub use physical_input::PhysicalInput;
pub use trackers::{Controllers, Trackers, buzz, note_tracker_change, openxr, watch_trackers};
