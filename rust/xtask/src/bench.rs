//! Runs the benchmarks in `tests/bench` on a release build, in a scratch copy of the project that also holds the peers.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use freerun_harness::process::{self, Echo};
use freerun_harness::project::{self, ADDON};

use crate::engine::Engine;
use crate::extension::{self, Profile};
use crate::soak::Physics;
use crate::suites::export_template;
use crate::workspace::{self, Workspace};

const FOLDER: &str = "tests/bench";

/// These run as an exported game, on each engine listed. The editor's binary would slow a peer's GDScript.
const EXPORTED: [(&str, &[Physics]); 2] = [("rig", &[Physics::Jolt]), ("dense_mesh", &[Physics::Jolt, Physics::Godot])];
/// An export template takes no `--script`, so this scene starts the benchmark.
const LAUNCHER: &str = "res://tests/bench/exported/launcher.tscn";

/// Another addon to measure beside ours.
struct Peer {
    variable: &'static str,
    folder: &'static str,
    /// Lines for the `[autoload]` section, without which its scripts do not compile.
    autoloads: &'static str,
}

const PEERS: [Peer; 2] = [
    Peer {
        variable: "XR_TOOLS_DIR",
        folder: "addons/godot-xr-tools",
        autoloads: "XRToolsUserSettings=\"*res://addons/godot-xr-tools/user_settings/user_settings.gd\"\n\
                    XRToolsRumbleManager=\"*res://addons/godot-xr-tools/rumble/rumble_manager.gd\"\n",
    },
    Peer { variable: "FUNC_GODOT_DIR", folder: "addons/func_godot", autoloads: "" },
];

#[derive(clap::Args)]
pub struct Options {
    /// Run only tests/bench/NAME.gd
    name: Option<String>,
    /// Use the debug build, to try a benchmark out. Its figures mean nothing
    #[arg(long)]
    debug: bool,
    /// Use this library rather than build one
    #[arg(long, value_name = "FILE", conflicts_with = "debug")]
    library: Option<PathBuf>,
    /// Arguments for the script
    #[arg(last = true)]
    script_args: Vec<OsString>,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<()> {
    let mut names = benchmarks(&workspace.root.join(FOLDER))?;
    if let Some(name) = &options.name {
        ensure!(names.contains(name), "there is no benchmark `{name}`. There are: {}", names.join(", "));
        names = vec![name.clone()];
    }
    let engine = Engine::obtain(&workspace.cache)?;
    let compile = || extension::compile(workspace, Profile { release: !options.debug });
    let library = options.library.clone().map_or_else(compile, Ok)?;
    let scratch = workspace.scratch("bench")?;
    copy_project(&workspace.root, &library, &scratch)?;
    project::import(&engine.program, &scratch).context("the import failed")?;
    add_peers(&engine, &scratch)?;
    let (game, mut missed) = (scratch.join(".godot/export/bench.x86_64"), Vec::new());
    for name in names {
        let script = format!("res://{FOLDER}/{name}.gd");
        let mut play = |title: String, mut godot: Command| -> Result<()> {
            eprintln!("== {title}");
            godot.args(["--fixed-fps", "90", "--"]).args(&options.script_args);
            godot.envs(workspace::path_from_env("FREERUN_REFERENCE_MAPS").map(|maps| ("FREERUN_REFERENCE_MAPS", maps)));
            let result = process::run(godot, Echo::On, Duration::from_secs(3600))?.check();
            missed.extend(result.err().map(|error| format!("{title} failed: {error}")));
            Ok(())
        };
        let Some((_, engines)) = EXPORTED.iter().find(|(exported, _)| *exported == name) else {
            let mut godot = project::headless(&engine.program, &scratch);
            godot.args(["--script", &script]);
            play(name, godot)?;
            continue;
        };
        if !game.exists() {
            export(workspace, &engine, &scratch, &game)?;
        }
        for &physics in *engines {
            play(format!("{name} on {}", physics.setting()), exported(&game, &script, physics)?)?;
        }
    }
    ensure!(missed.is_empty(), "{}", missed.join("\n"));
    Ok(())
}

fn export(workspace: &Workspace, engine: &Engine, scratch: &Path, game: &Path) -> Result<()> {
    let presets = fs::read_to_string(workspace.root.join("export_presets.cfg"))?;
    fs::write(scratch.join("export_presets.cfg"), presets.replace("tests/*, ", ""))?;
    let result = project::export_for_linux(&engine.program, scratch, &export_template(engine)?, game);
    // A peer's own scenes may log errors as they are packed.
    if game.with_extension("pck").exists() { Ok(()) } else { result.context("the export failed") }
}

fn exported(game: &Path, script: &str, physics: Physics) -> Result<Command> {
    let settings = format!(
        "[application]\nrun/main_scene={LAUNCHER:?}\nrun/benchmark={script:?}\nrun/flush_stdout_on_print=true\n\
         [physics]\n3d/physics_engine={:?}\n",
        physics.setting()
    );
    fs::write(game.with_file_name("override.cfg"), settings)?;
    let mut command = Command::new(game);
    command.args(["--headless", "--xr-mode", "off"]).env("GODOT_SILENCE_ROOT_WARNING", "1");
    command.env("XDG_DATA_HOME", game.with_file_name("home"));
    Ok(command)
}

/// The scripts directly in `folder`. Their helpers live in subfolders.
fn benchmarks(folder: &Path) -> Result<Vec<String>> {
    let files = project::files(folder).with_context(|| format!("can't read {FOLDER}"))?;
    let at_top = files.iter().filter(|file| file.components().count() == 1);
    Ok(at_top.filter_map(|file| Some(file.to_str()?.strip_suffix(".gd")?.to_owned())).collect())
}

fn copy_project(root: &Path, library: &Path, scratch: &Path) -> Result<()> {
    for folder in [ADDON, "godot-project", "tests/fixtures", FOLDER] {
        if root.join(folder).exists() {
            project::copy_folder(&root.join(folder), &scratch.join(folder))?;
        }
    }
    fs::copy(root.join("project.godot"), scratch.join("project.godot"))?;
    extension::place(library, scratch)
}

fn add_peers(engine: &Engine, scratch: &Path) -> Result<()> {
    let mut settings = fs::read_to_string(scratch.join("project.godot"))?;
    let mut any = false;
    for Peer { variable, folder, autoloads } in PEERS {
        let Some(source) = workspace::path_from_env(variable) else {
            eprintln!("{variable} is not set, so {folder} is not measured");
            continue;
        };
        ensure!(source.join("plugin.cfg").is_file(), "{variable} must name the {folder} folder");
        project::copy_folder(&source, &scratch.join(folder))?;
        settings += &format!("\n[autoload]\n\n{autoloads}");
        any = true;
    }
    if any {
        fs::write(scratch.join("project.godot"), settings)?;
        // What a peer logs while it is first imported is not ours to judge.
        if let Err(error) = project::import(&engine.program, scratch) {
            eprintln!("warning: importing the peers: {}", error.to_string().lines().next().unwrap_or(""));
        }
    }
    Ok(())
}
