//! Plays seeded random input in the demo's levels on each physics engine, in scratch projects.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use freerun_harness::process::{Echo, Process};
use freerun_harness::project;

use crate::engine::Engine;
use crate::extension::{self, Profile};
use crate::parallel::side_by_side;
use crate::workspace::Workspace;

const SCRIPTS: &str = "tests/soak";
const TRACKERS: &str = "tests/fixtures/xr/devices.gd";
const LEVELS: &str = "godot-project/levels";
/// Three ticks a frame, since frames that nobody sees are a large share of the cost.
const FRAME_RATE: &str = "30";
/// The script names each round, so a longer silence than this is a hang.
const LONGEST_SILENCE: Duration = Duration::from_secs(600);

#[derive(ValueEnum, Clone, Copy)]
pub enum Physics {
    Jolt,
    Godot,
}

impl Physics {
    pub fn name(self) -> &'static str {
        match self {
            Self::Jolt => "jolt",
            Self::Godot => "godot",
        }
    }

    /// The value of the project setting `physics/3d/physics_engine`.
    pub fn setting(self) -> &'static str {
        match self {
            Self::Jolt => "Jolt Physics",
            Self::Godot => "GodotPhysics3D",
        }
    }
}

#[derive(clap::Args)]
pub struct Options {
    /// Simulated hours on each engine
    #[arg(long, default_value_t = 25.0)]
    hours: f64,
    /// The seed of the first round. Each round takes the next
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// Use only this physics engine
    #[arg(long)]
    physics: Option<Physics>,
    /// Use this library rather than make a release build
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
}

pub struct Soak<'a> {
    pub workspace: &'a Workspace,
    pub godot: &'a Path,
    pub library: &'a Path,
    /// Names the scratch folders, so that the short run leaves a long one alone.
    pub name: &'a str,
    pub seed: u32,
    pub seconds: f64,
    pub round_seconds: u32,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<()> {
    let seconds = options.hours * 3600.0;
    ensure!(seconds.is_finite() && seconds > 0.0, "--hours must be above zero");
    let godot = Engine::obtain(&workspace.cache)?.program;
    let library =
        options.library.clone().map_or_else(|| extension::compile(workspace, Profile { release: true }), Ok)?;
    let soak = Soak {
        workspace,
        godot: &godot,
        library: &library,
        name: "soak",
        seed: options.seed,
        seconds,
        round_seconds: 30,
    };
    let results = soak.play_on(options.physics.as_ref().map_or(Physics::value_variants(), std::slice::from_ref));
    let failures: Vec<_> =
        results.into_iter().filter_map(|(name, result)| Some(format!("{name}: {:#}", result.err()?))).collect();
    ensure!(failures.is_empty(), "the soak failed\n{}", failures.join("\n"));
    Ok(())
}

impl Soak<'_> {
    /// Plays on the engines side by side, and returns each one's name and result.
    pub fn play_on(&self, engines: &[Physics]) -> Vec<(&'static str, Result<()>)> {
        side_by_side(engines, |&physics| (physics.name(), self.play(physics)))
    }

    fn play(&self, physics: Physics) -> Result<()> {
        let folder = self.workspace.scratch(&format!("{}-{}", self.name, physics.name()))?;
        self.write_project(&folder, physics)?;
        let mut command = project::headless(self.godot, &folder);
        command.args(["--fixed-fps", FRAME_RATE, "--script", &format!("{SCRIPTS}/soak.gd"), "--", "res://"]);
        command.args([self.seed.to_string(), self.seconds.to_string(), self.round_seconds.to_string()]);
        let mut game = Process::start(command, Echo::Off)?;
        let (mut failures, mut is_done, mut round) = (Vec::new(), false, "its start".to_owned());
        let grace = loop {
            match game.next_line(LONGEST_SILENCE) {
                Ok(line) if line.starts_with("soak") => {
                    eprintln!("{}: {line}", physics.name());
                    is_done |= line.starts_with("soak done");
                    failures.extend(line.strip_prefix("soak failed: ").map(str::to_owned));
                }
                Ok(line) if line.starts_with("seed ") => round = line,
                // A script that has failed never quits.
                Ok(line) if line.starts_with("SCRIPT ERROR") => break Duration::from_secs(1),
                Ok(_) => {}
                Err(RecvTimeoutError::Timeout) => break Duration::ZERO,
                Err(RecvTimeoutError::Disconnected) => break Duration::from_secs(60),
            }
        };
        failures.extend(game.finish(grace)?.check().err().map(|error| error.to_string()));
        if !is_done {
            failures.push(format!("it stopped early, at {round}"));
        }
        ensure!(failures.is_empty(), "{}", failures.join("\n"));
        Ok(())
    }

    fn write_project(&self, folder: &Path, physics: Physics) -> Result<()> {
        let root = &self.workspace.root;
        extension::copy_addon(root, self.library, folder)?;
        project::copy_folder(&root.join(SCRIPTS), &folder.join(SCRIPTS))?;
        fs::create_dir_all(folder.join(TRACKERS).with_file_name(""))?;
        fs::copy(root.join(TRACKERS), folder.join(TRACKERS))?;
        for map in project::files_where(&root.join(LEVELS), &|path| path.extension().is_some_and(|it| it == "map"))? {
            fs::copy(root.join(LEVELS).join(&map), folder.join(map))?;
        }
        let settings = format!(
            "config_version=5\n[application]\nrun/flush_stdout_on_print=true\n[threading]\nworker_pool/max_threads=1\n\
             [physics]\ncommon/physics_ticks_per_second=90\n3d/physics_engine=\"{}\"\n",
            physics.setting()
        );
        fs::write(folder.join("project.godot"), settings)?;
        Ok(project::register_extension(folder)?)
    }
}
