//! The demo's autopilots, each of which must win its mode.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use freerun_harness::process::{self, Echo};
use freerun_harness::project;

use super::Run;
use super::summary::Outcome;
use crate::extension;
use crate::soak::Physics;
use crate::workspace::Workspace;

/// Those that the first release has too.
pub const FIRST_MODES: [&str; 3] = ["gate", "course", "forest"];
/// These lean on joints, contacts and areas, in which the engines differ, so each is played on both.
const ON_BOTH_ENGINES: [(&str, &str); 2] =
    [("workshop", "workshop on Godot Physics"), ("skyway", "skyway on Godot Physics")];
const LIMIT: Duration = Duration::from_secs(600);

/// One game for an autopilot to win.
pub struct Game<'a> {
    pub name: &'a str,
    pub mode: &'a str,
    /// The demo's project.
    pub root: &'a Path,
}

pub fn run(run: &Run) -> Result<Outcome> {
    let (godot, root) = (&run.engine()?.program, &run.workspace.root);
    let other_root = on_godot_physics(run.workspace)?;
    let games = FIRST_MODES.into_iter().chain(ON_BOTH_ENGINES.map(|(mode, _)| mode)).map(|mode| Game {
        name: mode,
        mode,
        root,
    });
    let again = ON_BOTH_ENGINES.map(|(mode, name)| Game { name, mode, root: &other_root });
    Ok(play_all(godot, games.chain(again), run.filter))
}

/// Plays each game whose name holds `filter`.
pub fn play_all<'a>(godot: &Path, games: impl IntoIterator<Item = Game<'a>>, filter: Option<&str>) -> Outcome {
    let mut outcome = Outcome::default();
    let games = games.into_iter().filter(|game| game.name.contains(filter.unwrap_or_default()));
    std::thread::scope(|scope| {
        let games: Vec<_> =
            games.map(|game| (game.name, scope.spawn(move || play(godot, game.root, game.mode)))).collect();
        for (name, game) in games {
            outcome.record(name, game.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
    });
    outcome
}

/// A copy of the demo that uses the other engine. It takes what has been imported along, to need no import.
fn on_godot_physics(workspace: &Workspace) -> Result<PathBuf> {
    let (root, copy) = (&workspace.root, workspace.scratch("autopilot-godot-physics")?);
    extension::copy_addon(root, &root.join(project::ADDON).join(extension::library_in_addon()), &copy)?;
    for folder in ["godot-project", ".godot/imported"] {
        project::copy_folder(&root.join(folder), &copy.join(folder))?;
    }
    for file in ["project.godot", ".godot/global_script_class_cache.cfg", ".godot/uid_cache.bin"] {
        fs::copy(root.join(file), copy.join(file))?;
    }
    project::register_extension(&copy)?;
    fs::write(copy.join("override.cfg"), format!("[physics]\n3d/physics_engine=\"{}\"\n", Physics::Godot.setting()))?;
    Ok(copy)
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
