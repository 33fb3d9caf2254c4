//! Godot's official release, checked against its published checksums.

use std::env::consts::{ARCH, OS};
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::download;

pub const RELEASES: &str = "https://github.com/godotengine/godot-builds/releases/download";
pub const TAG: &str = "4.6.3-stable";

/// The file to download for a platform, and the executable within it.
pub struct Build {
    pub archive: String,
    pub program: String,
}

impl Build {
    pub fn for_this_machine() -> Result<Self> {
        Self::new(OS, ARCH).with_context(|| format!("Godot has no official build for {OS} on {ARCH}"))
    }

    fn new(os: &str, arch: &str) -> Option<Self> {
        let name = |platform| format!("Godot_v{TAG}_{platform}");
        // On Windows only the console wrapper prints to a terminal.
        let (archive, program) = match (os, arch) {
            ("linux", "x86_64") => (name("linux.x86_64.zip"), name("linux.x86_64")),
            ("linux", "aarch64") => (name("linux.arm64.zip"), name("linux.arm64")),
            ("windows", "x86_64") => (name("win64.exe.zip"), name("win64_console.exe")),
            ("macos", _) => (name("macos.universal.zip"), "Godot.app/Contents/MacOS/Godot".to_owned()),
            _ => return None,
        };
        Some(Self { archive, program })
    }
}

fn folder(cache: &Path) -> PathBuf {
    cache.join(format!("godot-{TAG}"))
}

pub fn installed(cache: &Path) -> Option<PathBuf> {
    Some(folder(cache).join(Build::for_this_machine().ok()?.program)).filter(|program| program.is_file())
}

pub fn install(cache: &Path, releases: &str) -> Result<()> {
    let Build { archive, program } = Build::for_this_machine()?;
    download::unpack(download(releases, &archive)?, "", &program, &folder(cache))
}

/// The release's file `name`, if it matches its checksum.
pub fn download(releases: &str, name: &str) -> Result<File> {
    let sums = download::text(&format!("{releases}/{TAG}/SHA512-SUMS.txt"))?;
    let published = sums
        .lines()
        .filter_map(|line| line.split_once(' '))
        .find_map(|(sum, file)| (file.trim().trim_start_matches('*') == name).then_some(sum))
        .with_context(|| format!("the published checksums do not list {name}"))?;
    let archive = download::file(&format!("{releases}/{TAG}/{name}"))?;
    let actual = download::sha512(&archive)?;
    ensure!(
        actual.eq_ignore_ascii_case(published),
        "{name} does not match its published checksum, so it was not installed (SHA-512 {actual}, not {published})"
    );
    Ok(archive)
}
