//! Builds the GDExtension, puts it in the addon, and imports the project.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use freerun_harness::project::{self, ADDON};

use crate::engine::Engine;
use crate::workspace::{self, Workspace};

#[derive(clap::Args, Clone, Copy)]
pub struct Profile {
    /// Use an optimised build
    #[arg(long)]
    pub release: bool,
}

impl Profile {
    pub const DEBUG: Self = Self { release: false };
}

/// Where this machine's library goes within the addon, as `freerun.gdextension` names it.
pub fn library_in_addon() -> String {
    let platform = match (OS, ARCH) {
        ("macos", _) => "macos".to_owned(),
        (os, "aarch64") => format!("{os}-arm64"),
        (os, arch) => format!("{os}-{arch}"),
    };
    format!("bin/{platform}/{DLL_PREFIX}freerun{DLL_SUFFIX}")
}

/// Compiles the library and returns its path in the target folder.
pub fn compile(workspace: &Workspace, profile: Profile) -> Result<PathBuf> {
    let mut cargo = workspace.cargo();
    workspace::run(cargo.args(["build", "--package", "freerun-godot"]).args(profile.release.then_some("--release")))?;
    let folder = if profile.release { "release" } else { "debug" };
    Ok(workspace.target.join(folder).join(format!("{DLL_PREFIX}freerun{DLL_SUFFIX}")))
}

/// Compiles the library and puts it in the checkout's addon.
pub fn install(workspace: &Workspace, profile: Profile) -> Result<()> {
    place(&compile(workspace, profile)?, &workspace.root)
}

/// Copies the addon of the checkout at `root` to the scratch project in `folder`, with `library` as its only library.
pub fn copy_addon(root: &Path, library: &Path, folder: &Path) -> Result<()> {
    for file in project::files_where(&root.join(ADDON), &|path| !path.ends_with("bin"))? {
        let target = folder.join(ADDON).join(&file);
        fs::create_dir_all(target.with_file_name(""))?;
        fs::copy(root.join(ADDON).join(file), target)?;
    }
    place(library, folder)
}

/// Puts the library `built` in the addon of the project at `root`, unless it is there already.
pub fn place(built: &Path, root: &Path) -> Result<()> {
    let installed = root.join(ADDON).join(library_in_addon());
    let (size, modified) = stamp(built)?;
    if stamp(&installed).ok() == Some((size, modified)) {
        return Ok(());
    }
    // Renamed into place: writing over a library that an open editor has mapped would crash it.
    let staged = installed.with_file_name(".staged");
    fs::create_dir_all(installed.parent().context("the library has no folder")?)?;
    fs::copy(built, &staged)?;
    File::options().write(true).open(&staged)?.set_modified(modified)?;
    fs::rename(&staged, &installed).with_context(|| format!("can't replace {}", installed.display()))?;
    forget_imported_maps(root)
}

/// Godot does not know that a new library may build a different level from the same `.map`.
fn forget_imported_maps(root: &Path) -> Result<()> {
    for entry in fs::read_dir(root.join(".godot/imported")).into_iter().flatten() {
        let entry = entry?;
        if entry.file_name().to_string_lossy().contains(".map-") {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

/// Imports the checkout, unless nothing has changed since the last clean import.
pub fn import(workspace: &Workspace, engine: &Engine) -> Result<()> {
    let record = workspace.root.join(".godot/xtask-imported");
    if fs::read_to_string(&record).ok() == Some(fingerprint(&workspace.root, engine)?) {
        return Ok(());
    }
    eprintln!("Importing the project");
    project::import(&engine.program, &workspace.root).context("the import failed")?;
    Ok(fs::write(record, fingerprint(&workspace.root, engine)?)?)
}

/// Makes the checkout ready to run, and returns the engine to run it with.
pub fn prepare(workspace: &Workspace, profile: Profile) -> Result<Engine> {
    let engine = Engine::obtain(&workspace.cache)?;
    install(workspace, profile)?;
    import(workspace, &engine)?;
    Ok(engine)
}

fn fingerprint(root: &Path, engine: &Engine) -> Result<String> {
    let mut hasher = DefaultHasher::new();
    engine.version.hash(&mut hasher);
    for file in project::files(root)? {
        (stamp(&root.join(&file)).ok(), file).hash(&mut hasher);
    }
    Ok(hasher.finish().to_string())
}

fn stamp(file: &Path) -> Result<(u64, SystemTime)> {
    let metadata = fs::metadata(file).with_context(|| format!("can't read {}", file.display()))?;
    Ok((metadata.len(), metadata.modified()?))
}
