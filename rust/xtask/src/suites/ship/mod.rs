//! What a stranger gets from the last commit, on each platform that can be tried from this machine.

mod arm64;
mod linux;
mod type_check;
mod wine;

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use freerun_harness::project;

use super::Run;
use super::summary::Outcome;
use crate::engine::{Engine, templates};
use crate::package::Platform;
use crate::workspace::{self, Workspace};

/// Is given the run, and the clone to test.
type Part = fn(&Run, &Workspace) -> Result<Outcome>;

const PARTS: [(&str, Part); 7] = [
    ("linux", linux::run),
    ("install", command_installs),
    ("wine-dll", wine::dll_loads),
    ("wine-tests", wine::tests),
    ("arm64", arm64::run),
    ("check-android", |_, clone| type_check::run(clone, Platform::Android)),
    ("check-macos", |_, clone| type_check::run(clone, Platform::Macos)),
];

/// The filter is `PART[::FILTER]`. What follows the `::` is for the part's own tests.
pub fn run(run: &Run) -> Result<Outcome> {
    let filter = run.filter.unwrap_or("");
    let (wanted, filter) = filter.split_once("::").map_or((filter, None), |(part, rest)| (part, Some(rest)));
    let parts: Vec<_> = PARTS.iter().filter(|(name, _)| name.contains(wanted)).collect();
    ensure!(!parts.is_empty(), "there is no part `{wanted}`, only {}", PARTS.map(|(name, _)| name).join(", "));

    let run = Run { workspace: run.workspace, filter, engine: OnceCell::new() };
    let mut all = Outcome::default();
    for (name, part) in parts {
        eprintln!("== ship {name}");
        let start = Instant::now();
        let outcome = clone_last_commit(run.workspace).and_then(|clone| part(&run, &clone));
        let Outcome { passed, mut failures, skips } = outcome.unwrap_or_else(|why| Outcome::failed(format!("{why:#}")));
        if passed + failures.len() + skips.len() == 0 {
            failures.push("no test ran".to_owned());
        }
        let (failed, skipped, seconds) = (failures.len(), skips.len(), start.elapsed().as_secs());
        eprintln!("{name}: {passed} passed, {failed} failed, {skipped} skipped in {seconds} s");
        let named = |entries: Vec<String>| entries.iter().map(|entry| format!("{name}: {entry}")).collect();
        all = all.and(Outcome { passed, failures: named(failures), skips: named(skips) });
    }
    Ok(all)
}

/// The release template for Linux.
pub fn export_template(engine: &Engine) -> Result<PathBuf> {
    templates::find(engine, templates::LINUX)
}

/// A checkout of the last commit with nothing else in it. It is kept, so that cargo rebuilds only what has changed.
fn clone_last_commit(workspace: &Workspace) -> Result<Workspace> {
    // A target folder of its own, or cargo would later take the clone's crates for the checkout's.
    let target = workspace.target.join("ship");
    let root = target.join("clone");
    fs::create_dir_all(&root)?;
    for step in [
        &["init", "--quiet"][..],
        &["fetch", "--quiet", &url(workspace), "HEAD"],
        &["checkout", "--quiet", "--force", "--detach", "FETCH_HEAD"],
        &["clean", "--quiet", "-dffx"],
    ] {
        // Named outright, so that git can never take the checkout above for this one.
        workspace::run(Command::new("git").current_dir(&root).args(["--git-dir=.git", "--work-tree=."]).args(step))?;
    }
    Ok(Workspace { root, target, cache: workspace.cache.clone() })
}

fn url(workspace: &Workspace) -> String {
    format!("file://{}", workspace.root.display())
}

fn command_installs(run: &Run, clone: &Workspace) -> Result<Outcome> {
    let scratch = run.workspace.scratch("ship-install")?;
    let mut install = clone.cargo();
    install.args(["install", "--locked", "--git", &url(run.workspace), "freerun-cli", "--root"]).arg(&scratch);
    workspace::run(&mut install)?;
    let check = |level: &Path| workspace::output(Command::new(scratch.join("bin/freerun")).arg("check").arg(level));

    let demo = clone.root.join("godot-project");
    let level = project::files(&demo)?.into_iter().find(|file| file.extension().is_some_and(|end| end == "map"));
    check(&demo.join(level.context("the demo has no .map")?))?;
    fs::write(scratch.join("broken.map"), "{\n\"classname\"")?;
    ensure!(check(&scratch.join("broken.map")).is_err(), "`freerun check` passed a broken level");
    Ok(Outcome { passed: 1, ..Outcome::default() })
}
