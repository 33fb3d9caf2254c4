//! Windows builds, under Wine.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use freerun_harness::process::{self, Echo};

use crate::package::{MINGW_TARGET, Platform, tools};
use crate::suites::summary::Outcome;
use crate::suites::{Run, cargo};
use crate::workspace::{self, Workspace};

/// The crates that are in the library and need no Godot.
const CRATES: [&str; 4] = ["core", "map", "routes", "net"];
const LOADER: &str = "tests/tools/load_dll.rs";
/// Rust's standard library calls `ProcessPrng`, which Wine 8 lacks.
const OLDEST: u32 = 9;

pub fn dll_loads(run: &Run, clone: &Workspace) -> Result<Outcome> {
    let (wine, builder) = match tools::both(find(), Platform::Windows.builder()) {
        Ok(tools) => tools,
        Err(reason) => return Ok(Outcome::skipped(format!("{reason:#}"))),
    };
    // In a folder of its own, where no other DLL can be found beside it.
    let scratch = run.workspace.scratch("ship-wine")?;
    std::fs::copy(builder.build(clone)?, scratch.join(Platform::Windows.file_name()))?;
    let loader = scratch.join("load_dll.exe");
    let mut compile = tools::rustc();
    compile.args(["--edition=2024", "--target", MINGW_TARGET, "-o"]).arg(&loader).arg(clone.root.join(LOADER));
    workspace::run(&mut compile)?;

    let mut load = Command::new(wine);
    configure(&mut load, clone).arg(loader).args([Platform::Windows.file_name(), "gdext_rust_init"]);
    let finished = process::run(load, Echo::On, Duration::from_secs(900))?;
    let loaded = finished.exit_problem().is_none() && finished.log.contains("found gdext_rust_init");
    ensure!(loaded, "the DLL did not load:\n{}", finished.log);
    Ok(Outcome { passed: 1, ..Outcome::default() })
}

pub fn tests(run: &Run, clone: &Workspace) -> Result<Outcome> {
    let wine = match tools::both(find(), Platform::Windows.builder()) {
        Ok((wine, _)) => wine,
        Err(reason) => return Ok(Outcome::skipped(format!("{reason:#}"))),
    };
    let runner = format!("target.{MINGW_TARGET}.runner={}", serde_json::to_string(&[wine])?);
    cargo::with_references(&[cargo::MAPS], |cargo_args| {
        let mut tests = clone.cargo();
        configure(&mut tests, clone).args(["test", "--locked", "--target", MINGW_TARGET, "--config", &runner]);
        tests.args(CRATES.map(|name| format!("--package=freerun-{name}"))).args(cargo_args).arg("--").args(run.filter);
        tests
    })
}

fn find() -> Result<PathBuf> {
    let remedy = format!("Install Wine {OLDEST} or later (Debian 13: wine and wine64), and put it on PATH as `wine`");
    let wine = which::which("wine").ok().with_context(|| format!("there is no Wine. {remedy}"))?;
    let version = workspace::output(Command::new(&wine).arg("--version"))?;
    let major = version.strip_prefix("wine-").and_then(|number| number.split('.').next()?.parse().ok());
    ensure!(major >= Some(OLDEST), "{} is {version}. {remedy}", wine.display());
    Ok(wine)
}

/// Keeps Wine quiet, out of the user's own prefix, and from offering to download Mono and Gecko.
fn configure<'a>(command: &'a mut Command, clone: &Workspace) -> &'a mut Command {
    command.env("WINEPREFIX", clone.target.join("wine")).env("WINEDEBUG", "-all");
    command.env("WINEDLLOVERRIDES", "mscoree=d;mshtml=d;winemenubuilder.exe=d")
}
