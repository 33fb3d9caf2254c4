//! Godot projects on disk: the checkout, and scratch projects made from parts of it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs, io};

use crate::process::{self, Echo};

/// The addon's folder, from a project's root.
pub const ADDON: &str = "addons/freerun";

const EDITOR_LIMIT: Duration = Duration::from_secs(900);

/// The root of the checkout, which is also the demo's Godot project.
pub fn checkout() -> PathBuf {
    // Cargo's run-time value comes first: a binary in a shared target folder may have been built from another checkout.
    let manifest = env::var_os("CARGO_MANIFEST_DIR").map_or(env!("CARGO_MANIFEST_DIR").into(), PathBuf::from);
    manifest.ancestors().nth(2).expect("crates live in rust/NAME").to_owned()
}

/// Godot on `project`, with its `user://` folder and editor settings kept apart from the user's own.
pub fn godot(program: &Path, project: &Path) -> Command {
    let home = project.join(".godot/test-home");
    let mut command = Command::new(program);
    command.arg("--path").arg(project).args(["--audio-driver", "Dummy"]).env("GODOT_SILENCE_ROOT_WARNING", "1");
    // With `RUST_BACKTRACE` set, a debug build would capture a backtrace at every borrow of an object.
    command.env("RUST_LIB_BACKTRACE", "0");
    command.env("XDG_DATA_HOME", home.join("data")).env("XDG_CONFIG_HOME", home.join("config")).env("APPDATA", home);
    command
}

/// As [`godot`], with no window and no OpenXR.
pub fn headless(program: &Path, project: &Path) -> Command {
    let mut command = godot(program, project);
    command.args(["--headless", "--xr-mode", "off"]);
    command
}

/// Adds arguments for the engine itself, ahead of any that follow `--` and so belong to the game.
pub fn add_engine_args<'a>(godot: &mut Command, args: impl IntoIterator<Item = &'a str>) {
    let old: Vec<_> = godot.get_args().collect();
    let (engine, game) = old.split_at(old.iter().position(|&arg| arg == "--").unwrap_or(old.len()));
    let mut command = Command::new(godot.get_program());
    command.args(engine).args(args).args(game);
    for (name, value) in godot.get_envs() {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    if let Some(folder) = godot.get_current_dir() {
        command.current_dir(folder);
    }
    *godot = command;
}

/// Lists the extension as the editor would, so that `project` loads it without ever having been imported.
pub fn register_extension(project: &Path) -> io::Result<()> {
    let list = project.join(".godot/extension_list.cfg");
    let entry = format!("res://{ADDON}/freerun.gdextension\n");
    let listed = fs::read_to_string(&list).unwrap_or_default();
    if listed.contains(&entry) {
        return Ok(());
    }
    fs::create_dir_all(project.join(".godot"))?;
    fs::write(list, entry + &listed)
}

/// Imports `project`, failing on any error in the log.
pub fn import(program: &Path, project: &Path) -> io::Result<()> {
    // Godot 4.6 crashes on exit if `--import` itself is the first to find an extension.
    register_extension(project)?;
    let mut command = headless(program, project);
    command.arg("--import");
    process::run(command, Echo::Off, EDITOR_LIMIT)?.check().map(drop)
}

/// Exports the scratch `project` to the program `game`, setting its Linux preset to use the release `template`.
pub fn export_for_linux(program: &Path, project: &Path, template: &Path, game: &Path) -> io::Result<()> {
    export(program, project, "Linux", template, game)
}

/// As [`export_for_linux`], with any `preset`.
pub fn export(program: &Path, project: &Path, preset: &str, template: &Path, game: &Path) -> io::Result<()> {
    let file = project.join("export_presets.cfg");
    let mut presets = fs::read_to_string(&file)?;
    // A preset's options are the section after the one with its name.
    let heading = ".options]\n";
    let options = presets.find(&format!("name={preset:?}\n")).and_then(|at| Some(at + presets[at..].find(heading)?));
    let options = options.ok_or_else(|| io::Error::other(format!("{} has no preset {preset}", file.display())))?;
    presets.insert_str(options + heading.len(), &format!("custom_template/release={template:?}\n"));
    fs::write(&file, presets)?;
    fs::create_dir_all(game.with_file_name(""))?;
    let mut command = headless(program, project);
    command.args(["--export-release", preset]).arg(game);
    process::run(command, Echo::Off, EDITOR_LIMIT)?.check().map(drop)
}

/// Every file below `folder`, sorted, relative to it. Hidden entries and folders that Godot ignores are left out.
pub fn files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'));
    files_where(folder, &|path| !is_hidden(path) && !path.join(".gdignore").exists())
}

/// Every file below `folder`, sorted, relative to it, without the files and folders that `keep` refuses.
pub fn files_where(folder: &Path, keep: &dyn Fn(&Path) -> bool) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let name = PathBuf::from(entry?.file_name());
        let path = folder.join(&name);
        if !keep(&path) {
            continue;
        }
        if path.is_dir() {
            found.extend(files_where(&path, keep)?.iter().map(|file| name.join(file)));
        } else {
            found.push(name);
        }
    }
    found.sort();
    Ok(found)
}

/// Copies the folder `from`, whole, to `to`.
pub fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    let entries = fs::read_dir(from)
        .map_err(|error| io::Error::new(error.kind(), format!("can't read {}: {error}", from.display())))?;
    fs::create_dir_all(to)?;
    for entry in entries {
        let entry = entry?;
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &target)?;
        } else {
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}

/// Makes `folder` exist and be empty.
pub fn empty_folder(folder: &Path) -> io::Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    fs::create_dir_all(folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_games_own_arguments_stay_last() {
        let mut godot = Command::new("godot");
        godot.args(["--verbose", "--", "--mode=gate"]).env("KEPT", "1").env_remove("DROPPED");
        add_engine_args(&mut godot, ["--xr-mode", "off"]);
        assert!(godot.get_args().eq(["--verbose", "--xr-mode", "off", "--", "--mode=gate"]));
        assert!(godot.get_envs().eq([("DROPPED".as_ref(), None), ("KEPT".as_ref(), Some("1".as_ref()))]));
    }
}
