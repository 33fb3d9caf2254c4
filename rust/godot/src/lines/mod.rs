//! Ziplines and bars. The nodes only describe themselves; the player's core catches and rides them.

mod bar;
mod cable;
mod gizmo;
mod look;
mod registry;
mod signals;
mod zipline;

pub use self::bar::FreerunBar;
pub use self::registry::KnownLines;
pub use self::signals::announce;
pub use self::zipline::FreerunZipline;
