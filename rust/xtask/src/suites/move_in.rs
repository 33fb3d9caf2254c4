//! Moves projects in from func_godot and Qodot in a live editor: a stand-in for both, and func_godot's own example.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use freerun_harness::project::{self, ADDON};

use super::Run;
use super::editor::read_checks;
use super::summary::Outcome;
use crate::workspace;

const FIXTURES: &str = "tests/fixtures/map";
const EXAMPLE: &str = "FUNC_GODOT_EXAMPLE_DIR";

pub fn run(run: &Run) -> Result<Outcome> {
    let mut outcome = Outcome::default();
    move_in(run, &run.workspace.root.join(FIXTURES).join("editor/move_in/project"), "stand_in.gd", &mut outcome)?;
    if let Some(example) = workspace::path_from_env(EXAMPLE) {
        ensure!(example.join("project.godot").is_file(), "{EXAMPLE} must name a Godot project's folder");
        move_in(run, &example, "real.gd", &mut outcome)?;
    }
    Ok(outcome)
}

/// `script` plays the designer, in a copy of `source`.
fn move_in(run: &Run, source: &Path, script: &str, outcome: &mut Outcome) -> Result<()> {
    let (root, engine) = (&run.workspace.root, run.engine()?);
    let folder = run.workspace.scratch("move-in")?;
    project::copy_folder(source, &folder)?;
    project::copy_folder(&root.join(ADDON), &folder.join(ADDON))?;
    for (from, to) in [
        ("map_text.gd", "map_text.gd"),
        ("editor/project/checks.gd", "checks.gd"),
        ("editor/project/start_designer.gd", "start_designer.gd"),
        ("editor/move_in/mover.gd", "mover.gd"),
        (&format!("editor/move_in/{script}"), "designer.gd"),
    ] {
        fs::copy(root.join(FIXTURES).join(from), folder.join(to))?;
    }
    let settings = fs::read_to_string(folder.join("project.godot"))?;
    fs::write(folder.join("project.godot"), settings + "\n[autoload]\n\nStartDesigner=\"res://start_designer.gd\"\n")?;
    project::import(&engine.program, &folder)?;
    let mut editor = project::headless(&engine.program, &folder);
    editor.args(["--editor", "--", "--design"]);
    read_checks(editor, outcome)
}
