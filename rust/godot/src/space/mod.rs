//! The core's collision queries, answered by Godot's physics space and the crowds in it.

pub mod bodies;
mod body_cast;
mod density;
mod exceptions;
mod masks;
pub mod props;
mod queries;
pub mod shapes;
mod world;

pub use self::masks::Masks;
pub use self::world::{Cast, Space};
