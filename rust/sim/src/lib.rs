//! Runs the player and level checks on Rapier, without Godot.

pub mod level;
mod lines;
mod props;
pub mod routes;
pub mod scene;
mod simulation;

pub use simulation::{SWORD, Simulation};
