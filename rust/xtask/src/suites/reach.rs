//! `freerun reach` with the real engine: its replays on both physics engines, and its button in the editor.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use freerun_harness::process::{self, Echo};
use freerun_harness::project;

use super::editor::read_checks;
use super::summary::Outcome;
use super::{Run, cargo};
use crate::soak::Physics;
use crate::{extension, workspace};

const FIXTURES: &str = "tests/fixtures/reach";
/// What the editor's project borrows from other tests.
const BORROWED: [&str; 3] = [
    "tests/fixtures/map/editor/project/checks.gd",
    "tests/fixtures/map/editor/project/start_designer.gd",
    "tests/fixtures/editor/project.godot",
];
/// Each of the demo's time trials, and the arguments that make its player.
const TRIALS: [(&str, &[&str]); 2] = [
    ("course", &["--goal=finish_line"]),
    ("skyway", &["--set=can_sprint=true", "--set=can_slide=true", "--set=can_glide=true"]),
];
const SEEDS: u32 = 5;
/// The share of the demo's replays that must arrive, of those that the search calls sturdy.
const DEMO_SHARE: f32 = 0.9;
const TICK_RATE: &str = "60";
const LIMIT: Duration = Duration::from_secs(1200);

pub fn run(run: &Run) -> Result<Outcome> {
    let (program, root, mut outcome) = (command(run)?, &run.workspace.root, Outcome::default());
    let wants = |name: &str| name.contains(run.filter.unwrap_or_default());
    if wants("replays") {
        let (scratch, map) = (run.workspace.scratch("reach-replays")?, root.join(FIXTURES).join("trial.map"));
        let report = search(&program, &map, &["--ticks=500000"], &scratch.join("trial"))?;
        play_on_both_engines(run, &scratch, &[map, report], 1.0, &mut outcome)?;
    }
    if wants("button") {
        let folder = project_with_addon(run, &run.workspace.scratch("reach-button")?)?;
        for file in BORROWED.map(Path::new) {
            fs::copy(root.join(file), folder.join(file.file_name().unwrap_or_default()))?;
        }
        fs::copy(root.join(FIXTURES).join("button.gd"), folder.join("designer.gd"))?;
        fs::copy(root.join(FIXTURES).join("gap.map"), folder.join("--a gap; really.map"))?;
        let mut editor = project::headless(&run.engine()?.program, &folder);
        editor.args(["--editor", "--", "--design"]).arg(&program);
        read_checks(editor, &mut outcome)?;
    }
    Ok(outcome)
}

pub fn demo(run: &Run) -> Result<Outcome> {
    let (program, mut outcome) = (command(run)?, Outcome::default());
    for (name, arguments) in TRIALS.into_iter().filter(|(name, _)| name.contains(run.filter.unwrap_or_default())) {
        let map = run.workspace.root.join(format!("godot-project/levels/{name}.map"));
        let (scratch, mut files) = (run.workspace.scratch(&format!("reach-{name}"))?, Vec::new());
        for seed in 0..SEEDS {
            let seeded = format!("--seed={seed}");
            let report = search(&program, &map, &[arguments, &[&seeded]].concat(), &scratch.join(seed.to_string()))?;
            files.extend([map.clone(), report]);
        }
        play_on_both_engines(run, &scratch, &files, DEMO_SHARE, &mut outcome)?;
    }
    Ok(outcome)
}

/// The `freerun` program. It is built as for its own tests, since any other way would build its libraries again.
fn command(run: &Run) -> Result<PathBuf> {
    workspace::run(&mut cargo::test(run, &["--test", "reach_command", "--no-run", "--quiet"]))?;
    Ok(run.workspace.target.join("debug").join(format!("freerun{}", std::env::consts::EXE_SUFFIX)))
}

/// Fails unless every goal is reached. Returns the file with the report.
fn search(program: &Path, map: &Path, arguments: &[&str], replays: &Path) -> Result<PathBuf> {
    let mut command = Command::new(program);
    command.args(["reach", "--json", "--quiet", "--tick-rate", TICK_RATE, "--replays"]).arg(replays);
    let output = command.args(arguments).arg(map).output()?;
    let report: serde_json::Value = serde_json::from_slice(&output.stdout)
        .with_context(|| format!("no report: {}", String::from_utf8_lossy(&output.stderr)))?;
    ensure!(output.status.success(), "{}", report["text"].as_str().unwrap_or_default());
    let (summary, seconds) = (report["summary"].as_str(), report["search"]["seconds"].as_f64());
    eprintln!("{}, in {:.1} s", summary.unwrap_or_default(), seconds.unwrap_or_default());
    let file = replays.join("report.json");
    fs::write(&file, output.stdout)?;
    Ok(file)
}

fn project_with_addon(run: &Run, folder: &Path) -> Result<PathBuf> {
    // The library has to be built first.
    run.engine()?;
    let root = &run.workspace.root;
    extension::copy_addon(root, &root.join(project::ADDON).join(extension::library_in_addon()), folder)?;
    project::register_extension(folder)?;
    Ok(folder.into())
}

/// `files` are pairs of a map and its report. That `share` of the sturdy replays must arrive.
fn play_on_both_engines(run: &Run, scratch: &Path, files: &[PathBuf], share: f32, outcome: &mut Outcome) -> Result<()> {
    let folder = project_with_addon(run, &scratch.join("project"))?;
    fs::copy(run.workspace.root.join(FIXTURES).join("play_replays.gd"), folder.join("play_replays.gd"))?;
    for engine in [Physics::Jolt, Physics::Godot].map(Physics::setting) {
        fs::write(
            folder.join("project.godot"),
            format!("config_version=5\n[physics]\n3d/physics_engine=\"{engine}\"\n"),
        )?;
        let mut game = project::headless(&run.engine()?.program, &folder);
        game.args(["--fixed-fps", TICK_RATE, "--script", "play_replays.gd", "--"]).args(files);
        let log = process::run(game, Echo::Off, LIMIT)?.check()?;
        outcome.record(&format!("replays on {engine}"), tally(engine, &log, share));
    }
    Ok(())
}

fn tally(engine: &str, log: &str, share: f32) -> Result<()> {
    let count = |words: [&str; 2]| {
        let with = |line: &&str| words.iter().all(|word| line.split(' ').take(4).any(|other| other == *word));
        log.lines().filter(|line| line.starts_with("replay ")).filter(with).count()
    };
    let [goals, skips, sturdy, _] = ["goal", "skip", "sturdy", "narrow"].map(|kind| {
        let (arrived, missed) = (count([kind, "arrived"]), count([kind, "missed"]));
        eprintln!("{engine}: {arrived} of {} {kind} replays arrive", arrived + missed);
        (arrived as f32, (arrived + missed) as f32)
    });
    ensure!(log.contains("replays done"), "the replays did not finish:\n{log}");
    ensure!(sturdy.1 >= (goals.1 + skips.1).max(1.0) / 2.0, "fewer than half of the replays are sturdy");
    let missed: Vec<_> = log.lines().filter(|line| line.starts_with("replay missed")).collect();
    ensure!(sturdy.0 >= sturdy.1 * share, "{}", missed.join("\n"));
    Ok(())
}
