//! Builds, plays, tests and packages Freerun.

mod bench;
mod download;
mod engine;
mod extension;
mod gut;
mod headset;
mod imports;
mod lint;
#[cfg(test)]
mod loopback;
mod package;
mod parallel;
mod shot;
mod soak;
mod suites;
mod tokens;
mod workspace;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::engine::Engine;
use crate::extension::Profile;
use crate::workspace::Workspace;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Builds, plays, tests and packages Freerun")]
enum Task {
    /// Build and start the demo: in the headset if there is one, else with keyboard and mouse
    Play(Launch),
    /// Build and open the project in the Godot editor
    Edit(Launch),
    /// Build the extension into addons/freerun/bin and import the project
    Build {
        #[command(flatten)]
        profile: Profile,
        /// Only build the library, with no need for Godot
        #[arg(long)]
        no_import: bool,
    },
    /// Run the test suites
    Test(suites::Options),
    /// Check formatting, lints, imports and GDScript types
    Lint(lint::Options),
    /// Run the in-engine benchmarks on a release build
    Bench(bench::Options),
    /// Play hours of seeded random input in the Gate, on each physics engine
    Soak(soak::Options),
    /// Take a picture of a scene, on a virtual screen or in the virtual headset
    Shot(shot::Options),
    /// Write dist/freerun-VERSION.zip: the addon with a release library
    Package(package::Options),
    /// Build one platform's release library into dist/libraries, for `package --libraries`
    Library { platform: package::Platform },
    /// Print the path of Godot, installing it first if need be
    Godot {
        /// Also install its export templates for Linux and Windows
        #[arg(long)]
        templates: bool,
    },
}

#[derive(clap::Args)]
struct Launch {
    #[command(flatten)]
    profile: Profile,
    /// Arguments for Godot
    #[arg(last = true)]
    godot_args: Vec<OsString>,
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(task: Task) -> Result<()> {
    let workspace = Workspace::locate()?;
    match task {
        Task::Play(launch) => launch.start(&workspace, &[]),
        Task::Edit(launch) => launch.start(&workspace, &["--editor"]),
        Task::Build { profile, no_import: true } => extension::install(&workspace, profile),
        Task::Build { profile, no_import: false } => extension::prepare(&workspace, profile).map(drop),
        Task::Test(options) => suites::run(&workspace, &options),
        Task::Lint(options) => lint::run(&workspace, &options),
        Task::Bench(options) => bench::run(&workspace, &options),
        Task::Soak(options) => soak::run(&workspace, &options),
        Task::Shot(options) => shot::run(&workspace, &options),
        Task::Package(options) => package::run(&workspace, &options),
        Task::Library { platform } => package::library(&workspace, platform),
        Task::Godot { templates } => {
            let engine = Engine::obtain(&workspace.cache)?;
            if templates {
                engine::templates::obtain(&workspace.cache, &engine)?;
            }
            println!("{}", engine.program.display());
            Ok(())
        }
    }
}

impl Launch {
    fn start(&self, workspace: &Workspace, mode: &[&str]) -> Result<()> {
        let engine = Engine::obtain(&workspace.cache)?;
        extension::install(workspace, self.profile)?;
        // A broken script is no reason to keep its author out of the editor or the game.
        if let Err(error) = extension::import(workspace, &engine) {
            eprintln!("warning: {error:#}");
        }
        workspace::run(engine.command().arg("--path").arg(&workspace.root).args(mode).args(&self.godot_args))
    }
}
