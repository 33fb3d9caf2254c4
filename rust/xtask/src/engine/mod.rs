//! Finds Godot, or installs it into the per-user cache.

pub mod debian;
mod official;
pub mod templates;
#[cfg(all(test, unix))]
mod tests;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::download::Unreachable;
use crate::workspace;

const OLDEST: (u32, u32) = (4, 6);
const NAMES_ON_PATH: [&str; 4] = ["godot", "godot4", "godot-4", "Godot"];
const REMEDY: &str = "Install Godot 4.6 or later (the standard build) from https://godotengine.org/download, \
    then put it on PATH as `godot` or set GODOT to its executable";

/// A Godot that runs and is new enough.
#[derive(Debug)]
pub struct Engine {
    pub program: PathBuf,
    /// As `--version` prints it, such as `4.6.3.stable.official.7d41c59c4`.
    pub version: String,
}

impl Engine {
    /// Looks in `$GODOT`, on PATH and in `cache`, and failing that installs Godot into `cache`.
    pub fn obtain(cache: &Path) -> Result<Self> {
        if let Some(named) = std::env::var_os("GODOT").filter(|name| !name.is_empty()) {
            return which::which(&named)
                .context("no such program")
                .and_then(|program| Self::at(&program))
                .with_context(|| format!("GODOT is set to {}, which won't do. Correct or unset it", named.display()));
        }
        let on_path = NAMES_ON_PATH.iter().filter_map(|name| which::which_all(name).ok()).flatten();
        match Self::first_usable(on_path).or_else(|| Self::cached(cache)) {
            Some(engine) => Ok(engine),
            None => Self::install(cache, official::RELEASES, debian::is_possible().then_some(debian::install)),
        }
    }

    fn cached(cache: &Path) -> Option<Self> {
        Self::first_usable(official::installed(cache).into_iter().chain(debian::installed(cache, "godot")))
    }

    fn first_usable(mut programs: impl Iterator<Item = PathBuf>) -> Option<Self> {
        programs.find_map(|program| Self::at(&program).inspect_err(|why| eprintln!("Passing over: {why:#}")).ok())
    }

    fn install(cache: &Path, releases: &str, fallback: Option<impl FnOnce(&Path) -> Result<()>>) -> Result<Self> {
        let _lock = workspace::lock(cache)?;
        if let Some(engine) = Self::cached(cache) {
            return Ok(engine);
        }
        eprintln!("Found no Godot 4.6 or later. Installing it into {}", cache.display());
        let installed = match (official::install(cache, releases), fallback) {
            // A download that fails its checksum is reported, never papered over.
            (Err(error), Some(fallback)) if error.is::<Unreachable>() => {
                eprintln!("{error:#}");
                fallback(cache)
            }
            (result, _) => result,
        };
        match installed.and_then(|()| Self::cached(cache).context("the installed Godot does not run here")) {
            Ok(engine) => Ok(engine),
            Err(error) => bail!("{error:#}\n{REMEDY}."),
        }
    }

    pub fn at(program: &Path) -> Result<Self> {
        let printed = workspace::output(Command::new(program).arg("--version"))?;
        let (version, number) = printed
            .lines()
            .find_map(|line| Some((line, major_and_minor(line)?)))
            .with_context(|| format!("{} does not print a Godot version", program.display()))?;
        ensure!(number >= OLDEST, "{} is Godot {version}, and Freerun needs 4.6 or later", program.display());
        Ok(Self { program: std::path::absolute(program)?, version: version.to_owned() })
    }

    /// The N of Godot 4.N.
    pub fn minor(&self) -> u32 {
        major_and_minor(&self.version).map_or(OLDEST.1, |(_, minor)| minor)
    }

    /// Godot as its user would start it, with their own settings and devices.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        if let Some(drivers) = debian::vulkan_drivers(&self.program) {
            command.env("VK_ADD_DRIVER_FILES", drivers);
        }
        command
    }
}

fn major_and_minor(version: &str) -> Option<(u32, u32)> {
    let mut numbers = version.split('.').map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}
