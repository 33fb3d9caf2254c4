//! Godot's controls in the world, worked by finger, pointer and mouse.

// One panel, whether it is a `FreerunPanel` or the menu.
mod board;
mod cursor;
mod hands;
mod keyboard;
mod screen;
mod surface;

// `FreerunPanel`, and how the panels of a level share the hands, mouse and keys.
mod dispatcher;
mod member;
mod mouse;
mod node;
mod router;
mod sight;
mod typing;
mod viewer;

pub use board::{Board, Layering};
pub use hands::{Frame, HandButtons};
pub use keyboard::menu_theme;
pub use screen::Screen;
pub use sight::is_clear;
