//! The in-world menu: ordinary Godot controls, drawn on a board and worked by one cursor.

mod board;
mod context;
mod cursor;
mod frame;
mod intent;
mod layout;
mod menu_button;
mod node;
mod parts;
mod rebind;
mod rows;
mod session;
mod settings_tabs;
mod tabs_api;
