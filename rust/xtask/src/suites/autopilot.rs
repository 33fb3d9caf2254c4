//! The demo's autopilots, each of which must win its mode.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use freerun_harness::process::{self, Echo};
use freerun_harness::project;
use freerun_headset::Screen;

use super::Run;
use super::summary::Outcome;
use crate::parallel::side_by_side;
use crate::soak::Physics;
use crate::workspace::Workspace;
use crate::{extension, headset};

/// Those that the first release has too.
pub const FIRST_MODES: [&str; 3] = ["gate", "course", "forest"];
/// These lean on joints, contacts and areas, in which the engines differ, so each is played on both.
const ON_BOTH_ENGINES: [(&str, &str); 2] =
    [("workshop", "workshop on Godot Physics"), ("skyway", "skyway on Godot Physics")];
const LIMIT: Duration = Duration::from_secs(600);
const SCREEN_SIZE: [usize; 2] = [320, 180];

/// One game for an autopilot to win.
pub struct Game<'a> {
    pub name: &'a str,
    pub mode: &'a str,
    /// The demo's project.
    pub root: &'a Path,
}

pub fn run(run: &Run) -> Result<Outcome> {
    let godot = &run.engine()?.program;
    if let Some(reason) = cfg!(target_os = "linux").then(headset::require_screen).and_then(Result::err) {
        return Ok(Outcome::skipped(format!("{reason:#}")));
    }
    let screen = cfg!(target_os = "linux").then(|| Screen::start(SCREEN_SIZE)).transpose()?;
    let (root, other_root) = (&run.workspace.root, on_godot_physics(run.workspace)?);
    let games = FIRST_MODES.into_iter().chain(ON_BOTH_ENGINES.map(|(mode, _)| mode)).map(|mode| Game {
        name: mode,
        mode,
        root,
    });
    let again = ON_BOTH_ENGINES.map(|(mode, name)| Game { name, mode, root: &other_root });
    Ok(play_all(|root| with_renderer(godot, root, screen.as_ref()), games.chain(again), run.filter))
}

/// The demo loads its modes on a thread only if it has a real renderer. That need not draw, which would be slow.
fn with_renderer(godot: &Path, root: &Path, screen: Option<&Screen>) -> Command {
    let mut command = project::godot(godot, root);
    // The Mobile renderer would compile every shader as it loads, which takes minutes without a GPU.
    command.args(["--rendering-method", "gl_compatibility", "--disable-render-loop"]);
    match screen {
        Some(screen) => screen.fill_with(&mut command),
        None => _ = command.args(["--xr-mode", "off"]),
    }
    command
}

/// Plays each game whose name holds `filter`, in the Godot that `start` gives for its project.
pub fn play_all<'a>(
    start: impl Fn(&Path) -> Command,
    games: impl IntoIterator<Item = Game<'a>>,
    filter: Option<&str>,
) -> Outcome {
    let mut outcome = Outcome::default();
    let games = games.into_iter().filter(|game| game.name.contains(filter.unwrap_or_default()));
    let games = games.map(|game| (start(game.root), game));
    for (name, result) in side_by_side(games, |(godot, game)| (game.name, play(godot, game.mode))) {
        outcome.record(name, result);
    }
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

fn play(mut command: Command, mode: &str) -> Result<()> {
    command.args(["--fixed-fps", "90", "--", &format!("--autopilot={mode}")]);
    let ended = process::run(command, Echo::Off, LIMIT)?;
    if let Some(crash) = ended.log.find("handle_crash") {
        eprintln!("{mode}: {}", &ended.log[crash..]);
    }
    let log = ended.check()?;
    let result = log.lines().find(|line| line.starts_with(&format!("Autopilot won {mode}")));
    eprintln!("{}", result.with_context(|| format!("the game quit with no result:\n{log}"))?);
    Ok(())
}
