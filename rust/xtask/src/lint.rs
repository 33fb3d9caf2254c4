//! Formatting, lints, imports and GDScript types. Every check runs, so one run shows all that is wrong.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use freerun_harness::process::{self, Echo};
use freerun_harness::project;

use crate::extension::{self, Profile};
use crate::imports;
use crate::workspace::{self, Workspace};

const GDTOOLKIT: &str = "gdtoolkit==4.5.0";
/// The same as `max-line-length` in `.gdlintrc`.
const LINE_LENGTH: &str = "--line-length=100";
/// The folders of `rust/godot/src` whose files may not import each other in a circle.
const ACYCLIC: [&str; 3] = ["player", "menu", "routes"];

#[derive(clap::Args)]
pub struct Options {
    /// Reformat files instead of checking their format
    #[arg(long)]
    fix: bool,
    /// Run only these checks
    checks: Vec<Check>,
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq)]
enum Check {
    Rustfmt,
    Clippy,
    /// Look for import circles in the extension's player, menu and routes
    Imports,
    Gdformat,
    Gdlint,
    /// Compile the GDScript, where an untyped declaration outside tests is an error
    Types,
    /// Only when named: Clippy on the extension without each of its optional parts
    Features,
    /// Only when named: the licences and sources of all crates, by `cargo deny`
    Licences,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<()> {
    let mut usual = Check::value_variants().to_vec();
    usual.retain(|check| !matches!(check, Check::Features | Check::Licences));
    let checks = if options.checks.is_empty() { &usual } else { &options.checks };
    let mut failed = Vec::new();
    for check in checks {
        let name = format!("{check:?}").to_lowercase();
        eprintln!("== {name}");
        if let Err(error) = check.run(workspace, options.fix) {
            eprintln!("{error:#}");
            failed.push(name);
        }
    }
    ensure!(failed.is_empty(), "lint failed: {}", failed.join(", "));
    println!("lint passed");
    Ok(())
}

impl Check {
    fn run(self, workspace: &Workspace, fix: bool) -> Result<()> {
        let check_only = (!fix).then_some("--check");
        match self {
            Self::Rustfmt => workspace::run(workspace.cargo().args(["fmt", "--all"]).args(check_only)),
            Self::Clippy => {
                workspace::run(workspace.cargo().args(["clippy", "--workspace", "--all-targets", "--", "-Dwarnings"]))
            }
            Self::Imports => imports::check(&workspace.root.join("rust/godot/src"), &ACYCLIC),
            Self::Gdformat => workspace::run(gdtoolkit(workspace, "gdformat")?.arg(LINE_LENGTH).args(check_only)),
            Self::Gdlint => workspace::run(&mut gdtoolkit(workspace, "gdlint")?),
            Self::Types => compile_scripts(workspace),
            Self::Features => ["", "mqtt", "operator"].into_iter().try_for_each(|features| {
                let only = ["clippy", "--package=freerun-godot", "--no-default-features", "--features", features];
                workspace::run(workspace.cargo().args(only).args(["--", "-Dwarnings"]))
            }),
            Self::Licences => workspace::run(workspace.cargo().args(["deny", "check", "licenses", "sources"]))
                .context("If cargo has no `deny`, run `cargo install --locked cargo-deny`"),
        }
    }
}

/// Our GDScript files, committed or not, from the root.
fn scripts(workspace: &Workspace) -> Result<Vec<PathBuf>> {
    let mut files = project::files(&workspace.root)?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "gd"));
    files.retain(|file| !file.starts_with("addons") || file.starts_with(project::ADDON));
    Ok(files)
}

/// `tool` on all our scripts. The version is pinned, because versions format differently.
fn gdtoolkit(workspace: &Workspace, tool: &str) -> Result<Command> {
    let environment = workspace.cache.join(GDTOOLKIT.replace("==", "-"));
    let programs = environment.join(if cfg!(windows) { "Scripts" } else { "bin" });
    let installed = || which::which_in(tool, Some(&programs), &workspace.root);
    if installed().is_err() {
        let _lock = workspace::lock(&workspace.cache)?;
        eprintln!("Installing {GDTOOLKIT} into {}", environment.display());
        let remedy = "gdformat and gdlint need Python 3 with its venv module (Debian: python3-venv)";
        let python = which::which("python3").or_else(|_| which::which("python")).context(remedy)?;
        workspace::run(Command::new(python).args(["-m", "venv"]).arg(&environment)).context(remedy)?;
        workspace::run(Command::new(programs.join("python")).args(["-m", "pip", "install", "--quiet", GDTOOLKIT]))?;
    }
    let mut command = Command::new(installed()?);
    command.current_dir(&workspace.root).args(scripts(workspace)?);
    Ok(command)
}

fn compile_scripts(workspace: &Workspace) -> Result<()> {
    let engine = extension::prepare(workspace, Profile::DEBUG)?;
    let mut godot = project::headless(&engine.program, &workspace.root);
    godot.args(["--script", "tests/tools/check_types.gd", "--"]);
    godot.args(scripts(workspace)?.iter().filter(|script| !script.starts_with("tests")));
    process::run(godot, Echo::Off, Duration::from_secs(300))?.check()?;
    Ok(())
}
