//! What a stranger gets from the last commit: the release package, exported games and the `freerun` command.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use freerun_harness::process::{self, Echo};
use freerun_harness::project;

use super::summary::Outcome;
use super::{Run, cargo, openxr};
use crate::engine::Engine;
use crate::headset::Runtime;
use crate::workspace::{self, Workspace};
use crate::{gut, package};

const LIMIT: Duration = Duration::from_secs(900);

pub fn run(run: &Run) -> Result<Outcome> {
    let workspace = run.workspace;
    let tools = Runtime::obtain(&workspace.cache, &Engine::obtain(&workspace.cache)?)
        .and_then(|runtime| Ok((export_template(&Engine::at(&runtime.godot)?)?, runtime)));
    let (template, runtime) = match tools {
        Ok(tools) => tools,
        Err(reason) => return Ok(Outcome::skipped(format!("{reason:#}"))),
    };
    let scratch = workspace.scratch("ship")?;
    let url = format!("file://{}", workspace.root.display());
    // A target folder of its own, or cargo would later take the clone's crates for the checkout's.
    let clone = Workspace {
        root: scratch.join("clone"),
        target: workspace.target.join("ship"),
        cache: workspace.cache.clone(),
    };
    workspace::run(Command::new("git").args(["clone", "--quiet", &url]).arg(&clone.root))?;
    workspace::run(clone.cargo().args(["xtask", "package"]))?;

    let mut tests = openxr::command(run, &runtime, &clone.root.join("dist").join(package::FILE_NAME))?;
    tests.arg("package::").env("FREERUN_TEMPLATE", &template);
    let mut outcome = cargo::outcome(tests)?;

    // GUT has to be there for the exports to be seen leaving it out.
    if let Err(reason) = gut::install(&clone, run.engine()?) {
        outcome.skips.push(format!("leaving GUT out of exports: {reason:#}"));
    }
    workspace::run(clone.cargo().args(["xtask", "build", "--release"]).env("GODOT", &runtime.godot))?;
    for preset in ["Linux", "Windows", "Quest"] {
        let result = pack_holds_only_the_game(&runtime.godot, &clone.root, preset, &scratch);
        outcome.record(&format!("the {preset} preset packs only the game"), result);
    }
    outcome.record("the exported demo runs", demo_runs(&runtime.godot, &clone.root, &template, &scratch));
    outcome.record("cargo install --git", command_installs(&clone, &url, &scratch));
    Ok(outcome)
}

pub fn export_template(engine: &Engine) -> Result<PathBuf> {
    let release = engine.version.split_inclusive("stable").next().unwrap_or("");
    let official =
        dirs::data_dir().map(|data| data.join(format!("godot/export_templates/{release}/linux_release.x86_64")));
    let debian = engine.program.with_file_name("godot-template-release");
    let found = std::iter::once(debian).chain(official).find(|template| template.is_file());
    found.context("there is no Linux export template. Install it with Editor > Manage Export Templates")
}

fn pack_holds_only_the_game(godot: &Path, root: &Path, preset: &str, scratch: &Path) -> Result<()> {
    let pack = scratch.join(format!("{preset}.zip"));
    let mut export = project::headless(godot, root);
    export.args(["--export-pack", preset]).arg(&pack);
    process::run(export, Echo::Off, LIMIT)?.check()?;
    let pack = zip::ZipArchive::new(File::open(pack)?)?;
    let names = pack.file_names().collect::<Result<Vec<_>, _>>()?;
    let holds = |folder: &str| names.iter().any(|name| name.starts_with(folder));
    for folder in ["godot-project/", "addons/freerun/"] {
        ensure!(holds(folder), "{folder} is missing");
    }
    for folder in ["tests/", "addons/gut/", "docs/", "rust/"] {
        ensure!(!holds(folder), "{folder} was exported");
    }
    Ok(())
}

fn demo_runs(godot: &Path, root: &Path, template: &Path, scratch: &Path) -> Result<()> {
    let game = scratch.join("demo/demo.x86_64");
    project::export_for_linux(godot, root, template, &game)?;
    let mut play = Command::new(game);
    play.args(["--headless", "--xr-mode", "off", "--fixed-fps", "90", "--quit-after", "180"]);
    play.env("XDG_DATA_HOME", scratch.join("home"));
    let log = process::run(play, Echo::Off, LIMIT)?.check()?;
    ensure!(log.contains("keyboard"), "the player did not start:\n{log}");
    Ok(())
}

fn command_installs(clone: &Workspace, url: &str, scratch: &Path) -> Result<()> {
    let mut install = clone.cargo();
    workspace::run(install.args(["install", "--locked", "--git", url, "freerun-cli", "--root"]).arg(scratch))?;
    let check = |level: &Path| workspace::output(Command::new(scratch.join("bin/freerun")).arg("check").arg(level));

    let demo = clone.root.join("godot-project");
    let level = project::files(&demo)?.into_iter().find(|file| file.extension().is_some_and(|end| end == "map"));
    check(&demo.join(level.context("the demo has no .map")?))?;
    fs::write(scratch.join("broken.map"), "{\n\"classname\"")?;
    ensure!(check(&scratch.join("broken.map")).is_err(), "`freerun check` passed a broken level");
    Ok(())
}
