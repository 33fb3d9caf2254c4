//! The demo's autopilots, each of which must win its mode.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use freerun_harness::process::{self, Echo};
use freerun_harness::project;

use super::Run;
use super::summary::Outcome;

const MODES: [&str; 3] = ["gate", "course", "forest"];
const LIMIT: Duration = Duration::from_secs(600);

pub fn run(run: &Run) -> Result<Outcome> {
    Ok(play_all(&run.engine()?.program, &run.workspace.root, run.filter))
}

/// Plays each mode whose name holds `filter`, in the demo whose project is at `root`.
pub fn play_all(godot: &Path, root: &Path, filter: Option<&str>) -> Outcome {
    let mut outcome = Outcome::default();
    let modes = MODES.into_iter().filter(|mode| mode.contains(filter.unwrap_or_default()));
    std::thread::scope(|scope| {
        let games: Vec<_> = modes.map(|mode| (mode, scope.spawn(move || play(godot, root, mode)))).collect();
        for (mode, game) in games {
            outcome.record(mode, game.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
    });
    outcome
}

fn play(godot: &Path, root: &Path, mode: &str) -> Result<()> {
    let mut command = project::headless(godot, root);
    command.args(["--fixed-fps", "90", "--", &format!("--autopilot={mode}")]);
    // With backtraces on, a debug build of gdext takes one at every borrow.
    command.env("RUST_LIB_BACKTRACE", "0");
    let log = process::run(command, Echo::Off, LIMIT)?.check()?;
    let result = log.lines().find(|line| line.starts_with(&format!("Autopilot won {mode}")));
    eprintln!("{}", result.with_context(|| format!("the game quit with no result:\n{log}"))?);
    Ok(())
}
