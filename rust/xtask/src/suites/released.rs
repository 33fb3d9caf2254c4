//! The first release's demo, unchanged, played by its own autopilots on today's addon.

use std::fs::File;
use std::process::Command;

use anyhow::Result;
use freerun_harness::project::{self, ADDON};

use super::summary::Outcome;
use super::{Run, autopilot};
use crate::workspace;

const FIRST_RELEASE: &str = "180fb96";

pub fn run(run: &Run) -> Result<Outcome> {
    let (workspace, godot) = (run.workspace, &run.engine()?.program);
    let scratch = workspace.scratch("released")?;
    let (archive, root) = (scratch.join("demo.zip"), scratch.join("demo"));
    let mut git = Command::new("git");
    git.current_dir(&workspace.root).args(["archive", "--output"]).arg(&archive);
    if let Err(reason) = workspace::output(git.args([FIRST_RELEASE, "godot-project", "project.godot"])) {
        return Ok(Outcome::skipped(format!("{reason:#}. It needs a clone with the whole history")));
    }
    zip::ZipArchive::new(File::open(archive)?)?.extract(&root)?;
    project::copy_folder(&workspace.root.join(ADDON), &root.join(ADDON))?;
    project::import(godot, &root)?;
    let games = autopilot::FIRST_MODES.map(|mode| autopilot::Game { name: mode, mode, root: &root });
    Ok(autopilot::play_all(|root| project::headless(godot, root), games, run.filter))
}
