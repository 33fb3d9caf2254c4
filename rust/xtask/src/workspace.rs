//! Where things are, and how to run programs there.

use std::env;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use freerun_harness::project;

pub struct Workspace {
    /// The checkout, which is also the Godot project.
    pub root: PathBuf,
    /// Cargo's target folder.
    pub target: PathBuf,
    /// The per-user cache, which holds Godot and GUT.
    pub cache: PathBuf,
}

impl Workspace {
    pub fn locate() -> Result<Self> {
        let root = project::checkout();
        let target = path_from_env("CARGO_TARGET_DIR").unwrap_or_else(|| root.join("rust/target"));
        Ok(Self { root, target, cache: cache()? })
    }

    /// Cargo, in the checkout.
    pub fn cargo(&self) -> Command {
        let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        command.current_dir(&self.root).env("CARGO_TARGET_DIR", &self.target);
        // These describe xtask itself. Build scripts that watch them would rebuild at every turn.
        for (name, _) in env::vars_os() {
            if ["CARGO_PKG_", "CARGO_MANIFEST_"].iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
                command.env_remove(name);
            }
        }
        command
    }

    /// Where pictures go.
    pub fn shots(&self) -> PathBuf {
        self.target.join("shots")
    }

    /// An empty folder that stays after the run, for a look at what went wrong.
    pub fn scratch(&self, name: &str) -> Result<PathBuf> {
        let folder = self.target.join("scratch").join(name);
        project::empty_folder(&folder).with_context(|| format!("can't empty {}", folder.display()))?;
        Ok(folder)
    }
}

pub fn cache() -> Result<PathBuf> {
    Ok(dirs::cache_dir().context("this user has no cache folder; set HOME")?.join("freerun"))
}

/// The absolute path in the environment variable `name`, unless that is unset or empty.
pub fn path_from_env(name: &str) -> Option<PathBuf> {
    std::path::absolute(env::var_os(name)?).ok()
}

/// Runs `command` on this terminal and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("can't start {program}"))?;
    ensure!(status.success(), "{program} ended with {status}");
    Ok(())
}

/// What `command` prints, or its complaint if it fails.
pub fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("can't start {program}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{program} ended with {}: {}", output.status, complaint.trim());
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Keeps other runs from installing into `cache` until the result is dropped.
pub fn lock(cache: &Path) -> Result<File> {
    let file = fs::create_dir_all(cache)
        .and_then(|()| File::create(cache.join("install.lock")))
        .with_context(|| format!("can't write to {}", cache.display()))?;
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        eprintln!("Waiting for another run to finish installing into {}", cache.display());
        file.lock()?;
    }
    Ok(file)
}
