//! The GUT suite. GUT's exit code misses scripts that don't parse and errors between tests, so we judge the run.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use freerun_harness::process::{self, Echo};
use freerun_harness::{log, project};
use serde::Deserialize;

use super::Run;
use super::summary::Outcome;
use crate::parallel::side_by_side;
use crate::soak::Physics;
use crate::workspace::Workspace;
use crate::{extension, gut};

const FOLDER: &str = "tests/gut";
const REPORTER: &str = "tests/tools/gut_report.gd";
const BATCHES: usize = 2;
const LIMIT: Duration = Duration::from_secs(900);
/// These run again on Godot Physics, in a project that holds only them, GUT and the addon.
const ON_BOTH_ENGINES: &[&str] = &[
    "tests/gut/map/test_platform.gd",
    "tests/gut/mechanisms/test_mechanisms.gd",
    "tests/gut/mechanisms/test_worked.gd",
    "tests/gut/player/test_clutter.gd",
    "tests/gut/player/test_dense_mesh.gd",
    "tests/gut/player/test_grabbing.gd",
    "tests/gut/player/test_gravity.gd",
    "tests/gut/player/test_moves.gd",
    "tests/gut/player/test_neighbours.gd",
    "tests/gut/player/test_sockets.gd",
    "tests/gut/player/test_volumes.gd",
    "tests/gut/routes/test_crowd_threat.gd",
    "tests/gut/routes/test_walker_threat.gd",
];
/// What they extend and preload.
const THEIR_BASES: [&str; 6] = [
    "tests/fixtures/extremes.gd",
    "tests/fixtures/xr/devices.gd",
    "tests/gut/player/grab_fixture.gd",
    "tests/gut/mechanisms/mechanism_test.gd",
    "tests/gut/player/player_test.gd",
    "tests/gut/routes/threat_cases.gd",
];

/// The scripts that one Godot runs.
pub struct Batch {
    /// For the names of its failures.
    prefix: &'static str,
    /// The project.
    root: PathBuf,
    /// For its report and its `user://`.
    scratch: PathBuf,
    scripts: Vec<String>,
}

/// What `tests/tools/gut_report.gd` writes.
#[derive(Deserialize, Default)]
struct Report {
    /// Each test's status, by script (with any inner class) and name.
    scripts: BTreeMap<String, BTreeMap<String, String>>,
    /// The message of each error that a test asserted.
    expected_errors: Vec<String>,
}

pub fn run(run: &Run) -> Result<Outcome> {
    let workspace = run.workspace;
    let engine = run.engine()?;
    if let Err(reason) = gut::install(workspace, engine) {
        return Ok(Outcome::skipped(format!("{reason:#}")));
    }
    // The project may have been imported before GUT was in it.
    extension::import(workspace, engine)?;

    let (path_part, test_part) = split_filter(run.filter);
    let scripts = scripts(&workspace.root, path_part)?;
    let mut batches = deal(workspace, &scripts)?;
    let again: Vec<_> =
        scripts.into_iter().filter(|script| ON_BOTH_ENGINES.iter().any(|file| script.ends_with(file))).collect();
    if !again.is_empty() {
        let (root, scratch) = (godot_physics_project(workspace)?, workspace.scratch("gut-again")?);
        project::import(&engine.program, &root)?;
        batches.push(Batch { prefix: "on Godot Physics: ", root, scratch, scripts: again });
    }
    run_batches(&engine.program, &batches, test_part, LIMIT)
}

/// The parts of `PATH_PART[::TEST_PART]`.
pub fn split_filter(filter: Option<&str>) -> (&str, &str) {
    let filter = filter.unwrap_or("");
    filter.split_once("::").unwrap_or((filter, ""))
}

/// The test scripts of the project at `root` that have `path_part` in their paths.
pub fn scripts(root: &Path, path_part: &str) -> Result<Vec<String>> {
    let scripts: Vec<String> = project::files(&root.join(FOLDER))?
        .iter()
        .filter(|file| file.file_name().is_some_and(|name| name.to_string_lossy().starts_with("test_")))
        .map(|file| format!("res://{FOLDER}/{}", file.to_string_lossy().replace('\\', "/")))
        .filter(|script| script.ends_with(".gd") && script.contains(path_part))
        .collect();
    ensure!(!scripts.is_empty(), "no test script in {FOLDER} has `{path_part}` in its path");
    Ok(scripts)
}

/// A Godot keeps only one core busy, so the scripts are dealt out to several.
pub fn deal(workspace: &Workspace, scripts: &[String]) -> Result<Vec<Batch>> {
    let mut batches = Vec::new();
    for index in 0..BATCHES.min(scripts.len()) {
        let scripts = scripts.iter().skip(index).step_by(BATCHES).cloned().collect();
        let scratch = workspace.scratch(&format!("gut-{index}"))?;
        batches.push(Batch { prefix: "", root: workspace.root.clone(), scratch, scripts });
    }
    Ok(batches)
}

/// Runs the batches side by side, each for at most `limit`.
pub fn run_batches(godot: &Path, batches: &[Batch], test_part: &str, limit: Duration) -> Result<Outcome> {
    let mut outcome = Outcome::default();
    for (prefix, part) in side_by_side(batches, |batch| (batch.prefix, run_batch(godot, batch, test_part, limit))) {
        let part = part?;
        outcome.passed += part.passed;
        outcome.skips.extend(part.skips);
        outcome.failures.extend(part.failures.iter().map(|failure| format!("{prefix}{failure}")));
    }
    Ok(outcome)
}

fn godot_physics_project(workspace: &Workspace) -> Result<PathBuf> {
    let (root, folder) = (&workspace.root, workspace.scratch("gut-godot-physics")?);
    extension::copy_addon(root, &root.join(project::ADDON).join(extension::library_in_addon()), &folder)?;
    project::copy_folder(&root.join(gut::ADDON), &folder.join(gut::ADDON))?;
    for file in ON_BOTH_ENGINES.iter().copied().chain(THEIR_BASES).chain([REPORTER]) {
        fs::create_dir_all(folder.join(file).with_file_name(""))?;
        fs::copy(root.join(file), folder.join(file))?;
    }
    let engine = Physics::Godot.setting();
    let settings =
        format!("config_version=5\n[physics]\ncommon/physics_ticks_per_second=90\n3d/physics_engine=\"{engine}\"\n");
    fs::write(folder.join("project.godot"), settings)?;
    Ok(folder)
}

/// Runs those of a batch's tests that have `test_part` in their names.
fn run_batch(program: &Path, batch: &Batch, test_part: &str, limit: Duration) -> Result<Outcome> {
    let Batch { root, scratch, scripts, .. } = batch;
    let report_file = scratch.join("report.json");
    let mut godot = project::headless(program, root);
    godot.env("XDG_DATA_HOME", scratch).env("APPDATA", scratch);
    godot.args(["--fixed-fps", "90", "--script", "addons/gut/gut_cmdln.gd", "-gconfig=", "-gexit", "-gdisable_colors"]);
    // By default GUT lets a frame pass between tests every 0.1 s of real time, so results would vary with the machine.
    godot.arg("-gpaint_after=0");
    godot.arg(format!("-gpost_run_script=res://{REPORTER}")).env("FREERUN_GUT_REPORT", &report_file);
    godot.args(scripts.iter().map(|script| format!("-gtest={script}")));
    if !test_part.is_empty() {
        godot.arg(format!("-gunit_test_name={test_part}"));
    }
    let finished = process::run(godot, Echo::Off, limit)?;
    eprint!("{}", finished.log);

    let report = fs::read_to_string(report_file).map_or(Ok(Report::default()), |text| serde_json::from_str(&text))?;
    let must_run = if test_part.is_empty() { &scripts[..] } else { &[] };
    let mut outcome = judge(&report, must_run, &finished.log);
    if outcome.failures.is_empty() {
        outcome.failures.extend(finished.exit_problem());
    }
    Ok(outcome)
}

fn judge(report: &Report, must_run: &[String], log: &str) -> Outcome {
    let mut outcome = Outcome::default();
    for (script, tests) in &report.scripts {
        for (test, status) in tests {
            match status.as_str() {
                "pass" => outcome.passed += 1,
                "pending" | "skipped" => outcome.skips.push(format!("{script}::{test}: {status}")),
                _ => outcome.failures.push(format!("{script}::{test}: {status}")),
            }
        }
    }
    for script in must_run {
        if !report.scripts.iter().any(|(name, tests)| name.starts_with(script) && !tests.is_empty()) {
            outcome.failures.push(format!("{script} ran no tests"));
        }
    }
    outcome.failures.extend(log::unexpected_problems(log, &report.expected_errors));
    outcome
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn silent_scripts_empty_tests_and_unasserted_errors_fail() {
        let report = r#"{
            "scripts": {"a.gd": {}, "a.gd.Inner": {"t1": "pass", "t2": "no asserts", "t3": "pending"}},
            "expected_errors": ["asserted"]
        }"#;
        let scripts = ["a.gd".to_owned(), "b.gd".to_owned()];
        let outcome = judge(&serde_json::from_str(report).unwrap(), &scripts, "ERROR: asserted\nERROR: stray\n");
        assert_eq!(outcome.passed, 1);
        assert_eq!(outcome.failures, ["a.gd.Inner::t2: no asserts", "b.gd ran no tests", "ERROR: stray"]);
        assert_eq!(outcome.skips, ["a.gd.Inner::t3: pending"]);
    }
}
