//! TrenchBroom `.map` text to an engine-free level.
//!
//! [`Level::read`] is the way in. A level is in Godot's axes and in metres; only [`Stats`] and the
//! entities' raw keys keep the map's own.
//!
//! ```
//! use freerun_map::{Level, Options};
//!
//! let text = r#"{ "classname" "info_player_start" "origin" "32 64 96" }"#;
//! let level = Level::read(text.as_bytes(), &Options::default())?;
//! let start = level.player_starts().next().unwrap();
//! assert_eq!(start.position.to_array(), [2.0, 3.0, 1.0]);
//! # Ok::<(), freerun_map::Problem>(())
//! ```

mod brush;
mod checks;
pub mod classes;
pub mod collision;
mod contents;
mod entity;
pub mod flow;
mod hidden;
mod hull;
mod layers;
mod level;
pub mod limits;
pub mod line;
pub mod mesh;
pub mod naming;
mod order;
mod own_class;
mod patch;
pub mod platform;
mod problem;
mod projection;
mod read;
mod smooth;
mod space;
mod texture;
pub mod trenchbroom;
pub mod wad;

pub use brush::{Brush, Face};
pub use entity::{Entity, Keys, parse_color, parse_flag, parse_number, parse_vector};
pub use level::{Level, Options, Stats};
pub use own_class::{OwnClass, Pivot};
pub use patch::{Patch, PatchVertex};
pub use problem::{Problem, Severity};
pub use projection::Projection;
pub use read::{decode, read_file};
pub use space::{Bounds, Space};
pub use texture::{Texture, TextureId, Tool};
