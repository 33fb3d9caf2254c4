//! Godot XR Tools' own demo scenes, played on our rig by the recipe in `docs/xr-tools.md`.

use std::fs;

use anyhow::{Result, ensure};
use freerun_harness::project::{self, ADDON};

use super::Run;
use super::editor::read_checks;
use super::summary::Outcome;
use crate::soak::Physics;
use crate::{extension, workspace};

const REMEDY: &str = "Set XR_TOOLS_DIR to addons/godot-xr-tools in a checkout of Godot XR Tools";
/// What the project borrows from other tests and from the manual.
const BORROWED: [&str; 4] = [
    "tests/fixtures/extremes.gd",
    "tests/fixtures/map/editor/project/checks.gd",
    "tests/fixtures/xr/devices.gd",
    "docs/xr-tools.md",
];
/// The demo logs these on its own rig too.
const THEIR_ERRORS: [&str; 2] = [
    // Snap zones pass themselves to a handler that is typed for pickables.
    "(highlight_ring.gd)::_on_highlight_updated': Cannot convert argument 1",
    // Its screens are saved with a texture that names no viewport.
    "Viewport Texture must be set to use it",
];

pub fn run(run: &Run) -> Result<Outcome> {
    let Some(addon) = workspace::path_from_env("XR_TOOLS_DIR") else {
        return Ok(Outcome::skipped(format!("no XR Tools. {REMEDY}")));
    };
    ensure!(addon.join("plugin.cfg").is_file(), "XR_TOOLS_DIR must name the addons/godot-xr-tools folder");
    let demo = addon.join("../..");
    if !demo.join("scenes/pickable_demo").is_dir() {
        return Ok(Outcome::skipped(format!("XR Tools' demo scenes are not beside its addon. {REMEDY}")));
    }

    let (root, godot) = (&run.workspace.root, &run.engine()?.program);
    let folder = run.workspace.scratch("xr-tools")?;
    for part in ["addons/godot-xr-tools", "assets", "scenes"] {
        project::copy_folder(&demo.join(part), &folder.join(part))?;
    }
    for file in ["project.godot", "demo_env.tres", "demo_staging.gd", "demo_staging.tscn", "icon.png"] {
        fs::copy(demo.join(file), folder.join(file))?;
    }
    extension::copy_addon(root, &root.join(ADDON).join(extension::library_in_addon()), &folder)?;
    // Importing their assets takes far longer than the games. Godot imports again only those whose checksums differ.
    let (imported, kept) = (folder.join(".godot/imported"), run.workspace.target.join("xr-tools-imported"));
    fs::create_dir_all(&kept)?;
    project::copy_folder(&kept, &imported)?;
    // What a peer logs while it is first imported is not ours to judge.
    _ = project::import(godot, &folder);
    project::copy_folder(&imported, &kept)?;
    project::copy_folder(&root.join("tests/fixtures/xr_tools"), &folder.join("test"))?;
    for file in BORROWED {
        fs::copy(root.join(file), folder.join("test").join(file.rsplit('/').next().unwrap_or(file)))?;
    }

    let mut outcome = Outcome::default();
    for physics in [Physics::Jolt, Physics::Godot] {
        let engine = physics.setting();
        eprintln!("{engine}");
        let settings = format!("[physics]\ncommon/physics_ticks_per_second=90\n3d/physics_engine=\"{engine}\"\n");
        fs::write(folder.join("override.cfg"), settings)?;
        let mut game = project::headless(godot, &folder);
        game.args(["--fixed-fps", "90", "test/play.tscn"]).env("XDG_DATA_HOME", folder.join(".home"));
        read_checks(game, &mut outcome)?;
    }
    outcome.failures.retain(|failure| !THEIR_ERRORS.iter().any(|error| failure.contains(error)));
    Ok(outcome)
}
