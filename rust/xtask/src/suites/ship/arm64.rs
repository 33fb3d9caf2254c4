//! GUT's player tests on the arm64 release library, under qemu.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use freerun_harness::project::{self, ADDON};

use crate::engine::Engine;
use crate::package::{Platform, tools};
use crate::suites::summary::Outcome;
use crate::suites::{Run, gut as suite};
use crate::workspace::{self, Workspace};
use crate::{extension, gut};

const LAUNCHER: &str = "tests/tools/godot_arm64.sh";
const PLAYER_TESTS: &str = "tests/gut/player/";
const LIMIT: Duration = Duration::from_secs(2 * 3600);

/// The filter is the `gut` suite's.
pub fn run(run: &Run, clone: &Workspace) -> Result<Outcome> {
    let native = Engine::obtain(&clone.cache)?;
    let tools = tools::both(emulated_godot(clone), Platform::LinuxArm64.builder());
    let (emulated, builder) = match tools.and_then(|tools| gut::install(clone, &native).map(|()| tools)) {
        Ok(tools) => tools,
        Err(reason) => return Ok(Outcome::skipped(format!("{reason:#}"))),
    };
    let library = clone.root.join(ADDON).join(Platform::LinuxArm64.library_in_addon());
    std::fs::create_dir_all(library.with_file_name(""))?;
    std::fs::copy(builder.build(clone)?, library)?;
    // The native Godot imports far faster than the emulated one would.
    extension::place(&Platform::Linux.builder()?.build(clone)?, &clone.root)?;
    project::import(&native.program, &clone.root)?;

    let (path_part, test_part) = suite::split_filter(run.filter);
    let mut scripts = suite::scripts(&clone.root, path_part)?;
    scripts.retain(|script| script.contains(PLAYER_TESTS));
    ensure!(!scripts.is_empty(), "no test script in {PLAYER_TESTS} has `{path_part}` in its path");
    suite::run_batches(&emulated.program, &suite::deal(clone, &scripts)?, test_part, LIMIT)
}

fn emulated_godot(clone: &Workspace) -> Result<Engine> {
    ensure!(cfg!(all(target_os = "linux", target_arch = "x86_64")), "it is tested only from Linux on x86-64");
    let qemu = which::which("qemu-aarch64").ok().context("qemu-aarch64 is not on PATH. Install it (Debian: qemu-user)");
    let godot = workspace::path_from_env("GODOT_ARM64").context("GODOT_ARM64 is unset. Set it to a Linux arm64 Godot");
    tools::both(qemu, godot)?;
    Engine::at(&clone.root.join(LAUNCHER)).context(
        "GODOT_ARM64 does not run under qemu. Set QEMU_LD_PREFIX to a folder with arm64's C library \
         (Debian: /usr/aarch64-linux-gnu, from libc6-arm64-cross)",
    )
}
