//! Freerun in a real OpenXR session. `cargo xtask test openxr` provides Godot, Monado and the package.

mod comfort;
mod crowd;
mod demo;
mod moves;
mod outline;
mod package;
mod runtime;

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use freerun_headset::Game;

fn path_in(variable: &str) -> Result<PathBuf> {
    std::env::var_os(variable).map(PathBuf::from).with_context(|| format!("{variable} is not set by cargo xtask"))
}

/// Starts `godot` and waits until the player stands in a focused session.
fn enter(godot: Command) -> Result<Game> {
    let mut game = Game::in_headset(godot, &path_in("MONADO")?)?;
    game.wait_until("is_in_headset() and player != null", 20.0)?;
    // The demo keeps the view black while it loads on another thread.
    game.wait_until("player.blackout == 0", 600.0)?;
    game.wait_until("player.get_state() == 'grounded' and player.linear_velocity.length() < 0.1", 10.0)?;
    Ok(game)
}
