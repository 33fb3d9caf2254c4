//! A level designer's day in a new project: maps saved into a live editor, then an export.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use freerun_harness::process::{self, Echo};
use freerun_harness::project::{self, ADDON};

use super::summary::Outcome;
use super::{Run, ship};
use crate::workspace;

const FIXTURES: &str = "tests/fixtures/map";
const LIMIT: Duration = Duration::from_secs(300);

pub fn run(run: &Run) -> Result<Outcome> {
    let (root, engine) = (&run.workspace.root, run.engine()?);
    let scratch = run.workspace.scratch("editor")?;
    let folder = scratch.join("project");
    project::copy_folder(&root.join(FIXTURES).join("editor/project"), &folder)?;
    project::copy_folder(&root.join(ADDON), &folder.join(ADDON))?;
    std::fs::create_dir_all(folder.join(FIXTURES))?;
    for file in ["map_text.gd", "wad_bytes.gd", "lamp.gd", "lamp.tscn", "everything.map"] {
        std::fs::copy(root.join(FIXTURES).join(file), folder.join(FIXTURES).join(file))?;
    }

    let mut outcome = Outcome::default();
    let mut editor = project::headless(&engine.program, &folder);
    editor.args(["--editor", "--", "--design"]);
    read_checks(editor, &mut outcome)?;
    if !outcome.failures.is_empty() {
        return Ok(outcome);
    }

    match ship::export_template(engine) {
        Ok(template) => {
            let program = scratch.join("game/game.x86_64");
            project::export_for_linux(&engine.program, &folder, &template, &program)?;
            let mut game = Command::new(program);
            game.args(["--headless", "--xr-mode", "off"]).env("XDG_DATA_HOME", scratch.join("home"));
            read_checks(game, &mut outcome)?;
        }
        Err(reason) => outcome.skips.push(format!("an exported game: {reason:#}")),
    }
    if let Some(peer) = workspace::path_from_env("FUNC_GODOT_DIR") {
        play_func_godots_level(&engine.program, root, &peer, &folder, &mut outcome)?;
    }
    Ok(outcome)
}

fn play_func_godots_level(godot: &Path, root: &Path, peer: &Path, folder: &Path, outcome: &mut Outcome) -> Result<()> {
    std::fs::copy(root.join(FIXTURES).join("lap.gd"), folder.join(FIXTURES).join("lap.gd"))?;
    std::fs::copy(root.join(FIXTURES).join("editor/func_godot.gd"), folder.join("func_godot.gd"))?;
    project::copy_folder(peer, &folder.join("addons/func_godot"))?;
    // What a peer logs while it is first imported is not ours to judge.
    _ = project::import(godot, folder);
    let mut game = project::headless(godot, folder);
    game.args(["--fixed-fps", "90", "--script", "func_godot.gd"]);
    read_checks(game, outcome)
}

/// Runs a script that reports through `checks.gd`.
pub(super) fn read_checks(command: Command, outcome: &mut Outcome) -> Result<()> {
    let finished = process::run(command, Echo::Off, LIMIT)?;
    let lines = |prefix| finished.log.lines().filter_map(move |line| line.strip_prefix(prefix)).map(str::to_owned);
    outcome.passed += lines("check passed: ").inspect(|name| eprintln!("{name} ... ok")).count();
    outcome.failures.extend(lines("check failed: "));
    let expected: Vec<_> = lines("error expected: ").collect();
    let unseen = expected.iter().filter(|message| !finished.log.contains(&format!("ERROR: {message}")));
    outcome.failures.extend(unseen.map(|message| format!("never logged: {message}")));
    outcome.failures.extend(freerun_harness::log::unexpected_problems(&finished.log, &expected));
    outcome.failures.extend(finished.exit_problem());
    ensure!(lines("checks done").next().is_some(), "the checks did not finish:\n{}", finished.log);
    Ok(())
}
