//! The in-world menu: ordinary Godot controls, on a panel that opens in front of the player.

mod context;
mod frame;
mod intent;
mod layout;
mod menu_button;
mod node;
mod parts;
mod placing;
mod rebind;
mod rows;
mod session;
mod settings_tabs;
mod tabs_api;
