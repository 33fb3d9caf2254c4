//! The zip, in a project that has only a floor, a beam to swing from and `player.tscn`.

use std::fs::{self, File};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use freerun_harness::process::{self, Echo};
use freerun_harness::project;
use tempfile::TempDir;

use crate::{enter, moves, path_in, runtime};

/// Unpacks the package into the empty project and imports that for the first time, with no help.
fn new_project() -> Result<TempDir> {
    let folder = tempfile::tempdir()?;
    let (root, checkout) = (folder.path(), project::checkout());
    project::copy_folder(&checkout.join("rust/headset/tests/empty_project"), root)?;
    fs::copy(checkout.join("tests/tools/probe.gd"), root.join("probe.gd"))?;
    zip::ZipArchive::new(File::open(path_in("FREERUN_PACKAGE")?)?)?.extract(root)?;

    let mut editor = project::headless(&path_in("GODOT")?, root);
    editor.arg("--import");
    process::run(editor, Echo::Off, Duration::from_secs(900))?.check()?;
    Ok(folder)
}

#[test]
#[ignore = "cargo xtask test openxr"]
fn an_empty_project_gets_a_player_who_runs_jumps_and_swings() -> Result<()> {
    let folder = new_project()?;
    let addon = folder.path().join(project::ADDON);
    assert!(fs::read_to_string(addon.join("LICENSE"))?.contains("MIT"));
    let notices = fs::read_to_string(addon.join("THIRD_PARTY_NOTICES.txt"))?;
    for part in ["\ngodot-core ", "Mozilla Public License", "\nglam ", "Permission is hereby granted"] {
        assert!(notices.contains(part), "the notices lack `{part}`");
    }

    let mut game = enter(project::godot(&path_in("GODOT")?, folder.path()))?;
    moves::run_jump_and_swing(&mut game, "package")?;
    runtime::check(&mut game)?;
    game.quit().map(drop)
}

#[test]
#[ignore = "cargo xtask test ship"]
fn so_does_the_exported_game() -> Result<()> {
    let (folder, output) = (new_project()?, tempfile::tempdir()?);
    fs::copy(project::checkout().join("export_presets.cfg"), folder.path().join("export_presets.cfg"))?;
    let program = output.path().join("game.x86_64");
    project::export_for_linux(&path_in("GODOT")?, folder.path(), &path_in("FREERUN_TEMPLATE")?, &program)?;
    folder.close()?;

    let mut command = Command::new(program);
    command.args(["--audio-driver", "Dummy"]).env("XDG_DATA_HOME", output.path());
    let mut game = enter(command)?;
    moves::run_jump_and_swing(&mut game, "exported")?;
    game.quit().map(drop)
}
