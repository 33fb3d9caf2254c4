//! The Freerun player, with no engine, clock or global. Start at [`player::Player::step`].

pub mod body;
mod clearing;
mod climb;
pub mod comfort;
pub mod desktop;
pub mod endless;
pub mod grapple;
pub mod hand;
pub mod input;
pub mod math;
pub mod output;
pub mod player;
pub mod replay;
pub mod settings;
pub mod state;
pub mod tick;
pub mod tracking;
pub mod tuning;
pub mod view;
pub mod world;
