//! The package and the exported demo, on this machine and its virtual headset.

use std::fs::File;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use freerun_harness::process::{self, Echo};
use freerun_harness::project::{self, ADDON};

use super::export_template;
use crate::engine::Engine;
use crate::gut;
use crate::headset::Runtime;
use crate::package::{self, Demo, Platform};
use crate::suites::summary::Outcome;
use crate::suites::{Run, cargo, openxr};
use crate::workspace::{self, Workspace};

const LIMIT: Duration = Duration::from_secs(900);

pub fn run(run: &Run, clone: &Workspace) -> Result<Outcome> {
    let tools = Runtime::obtain(&clone.cache, &Engine::obtain(&clone.cache)?).and_then(|runtime| {
        let engine = Engine::at(&runtime.godot)?;
        Ok((export_template(&engine)?, engine, runtime))
    });
    let (template, engine, runtime) = match tools {
        Ok(tools) => tools,
        Err(reason) => return Ok(Outcome::skipped(format!("{reason:#}"))),
    };
    let (scratch, dist) = (run.workspace.scratch("ship-linux")?, clone.root.join("dist"));
    let (zip, mut outcome) = (dist.join(package::FILE_NAME), Outcome::default());

    let mut pack = clone.cargo();
    workspace::run(pack.args(["xtask", "package", "--all", "--demo", "linux-x86_64"]).env("GODOT", &engine.program))?;
    match Platform::Linux.builder() {
        Ok(_) => outcome.record("the package holds each platform that can be built", holds_each_platform(&zip)),
        Err(reason) => outcome.skips.push(format!("a library for older glibcs: {reason:#}")),
    }

    let mut tests = openxr::command(run, &runtime, &zip)?;
    tests.arg("package::").env("FREERUN_TEMPLATE", &template);
    outcome = outcome.and(cargo::outcome(tests)?);
    outcome.record("the exported demo runs", demo_runs(&dist.join(Demo::Linux.file_name()), &scratch));

    // GUT has to be there for the exports to be seen leaving it out.
    if let Err(reason) = gut::install(clone, &engine) {
        outcome.skips.push(format!("leaving GUT out of exports: {reason:#}"));
    }
    zip::ZipArchive::new(File::open(zip)?)?.extract(&clone.root)?;
    project::import(&engine.program, &clone.root)?;
    for preset in ["Linux", "Windows", "Quest"] {
        let result = pack_holds_only_the_game(&engine.program, &clone.root, preset, &scratch);
        outcome.record(&format!("the {preset} preset packs only the game"), result);
    }
    Ok(outcome)
}

fn holds_each_platform(zip: &Path) -> Result<()> {
    let zip = zip::ZipArchive::new(File::open(zip)?)?;
    for platform in Platform::value_variants() {
        let is_packed = zip.index_for_name(&format!("{ADDON}/{}", platform.library_in_addon())).is_some();
        let wrong = if is_packed { "is there, though its tools are not" } else { "is missing" };
        ensure!(is_packed == platform.builder().is_ok(), "{platform} {wrong}");
    }
    Ok(())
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

fn demo_runs(zip: &Path, scratch: &Path) -> Result<()> {
    let folder = scratch.join("demo");
    zip::ZipArchive::new(File::open(zip)?)?.extract(&folder)?;
    let mut play = Command::new(folder.join(Demo::Linux.program()));
    play.args(["--headless", "--xr-mode", "off", "--fixed-fps", "90", "--quit-after", "180"]);
    play.env("XDG_DATA_HOME", scratch.join("home"));
    let log = process::run(play, Echo::Off, LIMIT)?.check()?;
    ensure!(log.contains("keyboard"), "the player did not start:\n{log}");
    Ok(())
}
