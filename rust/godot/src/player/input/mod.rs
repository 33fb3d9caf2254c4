//! The player's input: where each tick's comes from, and what scripts can read and inject.

mod api;
mod desktop;
mod injected;
mod offers;
mod reader;

pub use self::desktop::FreerunDesktop;
pub use self::reader::Input;
