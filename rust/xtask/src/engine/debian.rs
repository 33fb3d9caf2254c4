//! Debian forky's Godot, export templates, Monado and Mesa, unpacked into the cache and made to run on any Debian.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use freerun_harness::project;

use crate::workspace;

const SUITE: &str = "forky";
const FOLDER: &str = "debian-forky";
/// Written last. The programs hold their own absolute path, so the folder can't be staged elsewhere and renamed.
const COMPLETE: &str = "complete";
const PROGRAMS: [&str; 4] = ["godot", "godot-template-debug", "godot-template-release", "monado-service"];
/// What the programs load at run time without depending on it.
const LIBRARIES: [&str; 6] =
    ["libopenxr1-monado", "libvulkan1", "mesa-vulkan-drivers", "libgl1", "libglx-mesa0", "libgl1-mesa-dri"];

/// Whether we are root on 64-bit x86 Debian.
pub fn is_possible() -> bool {
    cfg!(all(target_os = "linux", target_arch = "x86_64"))
        && fs::read_to_string("/etc/os-release").is_ok_and(|text| text.lines().any(|line| line == "ID=debian"))
        && workspace::output(Command::new("id").arg("-u")).is_ok_and(|user| user == "0")
}

pub fn installed(cache: &Path, program: &str) -> Option<PathBuf> {
    let prefix = cache.join(FOLDER);
    prefix.join(COMPLETE).exists().then(|| prefix.join("usr/bin").join(program))
}

/// Whether `program` is one of ours, which can't run without this cache.
pub fn holds(program: &Path) -> bool {
    prefix_of(program).is_some()
}

fn prefix_of(program: &Path) -> Option<&Path> {
    program.ancestors().nth(3).filter(|prefix| prefix.ends_with(FOLDER))
}

/// The folder of Vulkan drivers that suit `program`, if it is one of ours.
pub fn vulkan_drivers(program: &Path) -> Option<PathBuf> {
    Some(prefix_of(program)?.join("usr/share/vulkan/icd.d"))
}

/// The caller holds the cache's lock.
pub fn install(cache: &Path) -> Result<()> {
    let prefix = cache.join(FOLDER);
    eprintln!("Installing Debian's build of Godot (1.1 GB) into {}", prefix.display());
    eprintln!("[1/3] Installing the tools that unpack it");
    install_packages(&["mmdebstrap", "debian-archive-keyring", "patchelf"])?;
    eprintln!("[2/3] Downloading and unpacking");
    project::empty_folder(&prefix)?;
    let mut extract = Command::new("mmdebstrap");
    extract.args(["--mode=root", "--variant=extract"]);
    extract.arg(format!("--include={},{}", PROGRAMS.join(","), LIBRARIES.join(",")));
    // A mirror of the testing suite expires within days. Signatures are still checked.
    extract.args(["--aptopt=Acquire::Check-Valid-Until \"false\"", "--aptopt=Acquire::Check-Date \"false\""]);
    step(extract.arg(SUITE).arg(&prefix))?;
    eprintln!("[3/3] Pointing the programs at their own libraries");
    relocate(&prefix)?;
    Ok(fs::write(prefix.join(COMPLETE), "")?)
}

/// Installs whichever of this system's own `packages` are missing.
pub fn install_packages(packages: &[&str]) -> Result<()> {
    let is_missing = |package: &&&str| {
        let status = workspace::output(Command::new("dpkg-query").args(["-Wf", "${db:Status-Status}", package]));
        !status.is_ok_and(|status| status == "installed")
    };
    let missing: Vec<_> = packages.iter().filter(is_missing).collect();
    if missing.is_empty() {
        return Ok(());
    }
    step(Command::new("apt-get").args(["update", "-q"]))?;
    step(Command::new("apt-get").args(["install", "-qy"]).args(missing).env("DEBIAN_FRONTEND", "noninteractive"))
}

fn relocate(prefix: &Path) -> Result<()> {
    let libraries = prefix.join("usr/lib/x86_64-linux-gnu");
    let subfolders = ["pulseaudio", "blas", "lapack"].map(|name| libraries.join(name));
    let search_path = std::env::join_paths([libraries.clone(), prefix.join("usr/lib")].into_iter().chain(subfolders))
        .context("the cache's path can't be used as a library search path")?;
    // The old-style RPATH of a program also serves the libraries that it loads...
    let mut patch = Command::new("patchelf");
    patch.arg("--set-interpreter").arg(libraries.join("ld-linux-x86-64.so.2"));
    patch.args(["--force-rpath", "--set-rpath"]).arg(search_path);
    step(patch.args(PROGRAMS.map(|name| prefix.join("usr/bin").join(name))))?;
    // ...unless they name a path of their own, as these do.
    for entry in fs::read_dir(&libraries)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.file_type()?.is_file() && ["libpulse.so.", "libLLVM.so."].iter().any(|stem| name.starts_with(stem)) {
            step(Command::new("patchelf").arg("--remove-rpath").arg(entry.path()))?;
        }
    }
    Ok(())
}

/// Shows progress on standard error, since `cargo xtask godot` prints only a path on standard output.
fn step(command: &mut Command) -> Result<()> {
    workspace::run(command.stdout(std::io::stderr()))
}
