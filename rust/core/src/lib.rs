//! The Freerun player, with no engine, clock or global. Start at [`player::Player::step`].

#![warn(missing_docs)]

pub mod abilities;
pub mod body;
mod character;
pub mod comfort;
pub mod desktop;
pub mod endless;
pub mod fingers;
pub mod frame;
mod free_space;
pub mod grapple;
pub mod hands;
pub mod input;
pub mod lines;
pub mod math;
pub mod mechanisms;
pub mod moves;
pub mod output;
pub mod player;
pub mod replay;
pub mod settings;
mod text;
pub mod tick;
pub mod tracking;
pub mod tuning;
pub mod view;
pub mod volumes;
pub mod world;
