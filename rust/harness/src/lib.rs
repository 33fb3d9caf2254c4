//! Runs Godot for tests and checks its log. Shared by `cargo xtask` and the cargo tests that start an engine.

pub mod extremes;
pub mod log;
pub mod mosquitto;
pub mod process;
pub mod project;
pub mod wait;
