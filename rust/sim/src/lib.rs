//! Runs the player and level checks on Rapier, without Godot.

mod gravity;
pub mod level;
mod lines;
mod props;
pub mod routes;
pub mod scene;
mod simulation;
mod volumes;

pub use gravity::Down;
pub use simulation::{SWORD, Simulation};
