//! The platforms that Freerun ships for, and how each one's release library is built.

use std::fmt;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use super::inspect::{self, GLIBC};
use super::tools::{self, Ndk};
use crate::workspace::{self, Workspace};

/// Windows' target when it is built from another system.
pub const MINGW_TARGET: &str = "x86_64-pc-windows-gnu";

/// Each is named as its folder in `addons/freerun/bin` is.
#[derive(ValueEnum, Clone, Copy, Debug, PartialEq)]
pub enum Platform {
    #[value(name = "linux-x86_64")]
    Linux,
    LinuxArm64,
    #[value(name = "windows-x86_64")]
    Windows,
    #[value(name = "android-arm64")]
    Android,
    Macos,
}

/// A platform whose tools are all here.
pub struct Builder {
    platform: Platform,
    /// What tells cargo about those tools.
    environment: Vec<(&'static str, PathBuf)>,
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

impl Platform {
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Linux | Self::LinuxArm64 | Self::Android => "libfreerun.so",
            Self::Windows => "freerun.dll",
            Self::Macos => "libfreerun.dylib",
        }
    }

    /// Where its library goes within the addon.
    pub fn library_in_addon(self) -> String {
        format!("bin/{self}/{}", self.file_name())
    }

    /// Rust's names for it. macOS has two, joined into one universal library.
    pub fn targets(self) -> &'static [&'static str] {
        match self {
            Self::Linux => &["x86_64-unknown-linux-gnu"],
            Self::LinuxArm64 => &["aarch64-unknown-linux-gnu"],
            Self::Windows if cfg!(windows) => &["x86_64-pc-windows-msvc"],
            Self::Windows => &[MINGW_TARGET],
            Self::Android => &["aarch64-linux-android"],
            Self::Macos => &["aarch64-apple-darwin", "x86_64-apple-darwin"],
        }
    }

    /// The error names every tool that is missing, and how to get it.
    pub fn builder(self) -> Result<Builder> {
        ensure!(self != Self::Macos || cfg!(target_os = "macos"), "only a Mac has the SDK to link it. Build it on one");
        let linker = match self {
            Self::Linux | Self::LinuxArm64 => tools::zigbuild().map(|()| Vec::new()),
            Self::Windows if cfg!(windows) => Ok(Vec::new()),
            Self::Windows => tools::mingw().map(|()| Vec::new()),
            Self::Android => Ndk::find(workspace::path_from_env).map(Ndk::environment),
            Self::Macos => tools::xcode().map(|()| Vec::new()),
        };
        let (environment, ()) = tools::both(linker, tools::rust_targets(self.targets()))?;
        Ok(Builder { platform: self, environment })
    }

    fn is_linux(self) -> bool {
        matches!(self, Self::Linux | Self::LinuxArm64)
    }
}

impl Builder {
    /// Returns the library's path in the target folder. Fails if players' machines would lack something that it needs.
    pub fn build(&self, workspace: &Workspace) -> Result<PathBuf> {
        let platform = self.platform;
        eprintln!("Building for {platform}");
        let built = platform.targets().iter().map(|target| self.compile(workspace, target));
        let library = match &built.collect::<Result<Vec<_>>>()?[..] {
            [only] => only.clone(),
            several => {
                let universal = workspace.target.join(platform.file_name());
                workspace::run(Command::new("lipo").args(["-create", "-output"]).arg(&universal).args(several))?;
                universal
            }
        };
        let checked = match platform {
            Platform::Linux | Platform::LinuxArm64 => inspect::runs_on_glibc(&fs::read(&library)?, GLIBC),
            Platform::Windows => inspect::needs_only_windows(&fs::read(&library)?),
            Platform::Android | Platform::Macos => Ok(()),
        };
        checked.with_context(|| format!("{} is not fit to ship", library.display()))?;
        Ok(library)
    }

    fn compile(&self, workspace: &Workspace, target: &str) -> Result<PathBuf> {
        let mut cargo = workspace.cargo();
        if self.platform.is_linux() {
            // Zig links against the glibc that it is told to, whichever this machine has.
            cargo.args(["zigbuild", "--target", &format!("{target}.{}.{}", GLIBC[0], GLIBC[1])]);
        } else {
            cargo.args(["build", "--target", target]);
        }
        // Players need no Visual C++ runtime.
        cargo.env("CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS", "-C target-feature=+crt-static");
        // Newer Android devices have 16 KiB pages.
        cargo.env("CARGO_TARGET_AARCH64_LINUX_ANDROID_RUSTFLAGS", "-C link-arg=-Wl,-z,max-page-size=16384");
        cargo.args(["--locked", "--release", "--package", "freerun-godot"]).envs(self.environment.clone());
        workspace::run(&mut cargo).with_context(|| format!("the build for {target} failed"))?;
        Ok(workspace.target.join(target).join("release").join(self.platform.file_name()))
    }
}
