//! The suites of connected play, each of which runs the cargo tests of its own name.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::summary::Outcome;
use super::{Run, cargo};
use crate::{headset, workspace};

pub fn multiplayer(run: &Run) -> Result<Outcome> {
    with_tools(run, "multiplayer", [])
}

pub fn chromium(run: &Run) -> Result<Outcome> {
    // The QR code is read from a virtual screen, where there can be one.
    if cfg!(target_os = "linux")
        && let Err(reason) = headset::require_screen()
    {
        return Ok(Outcome::skipped(format!("{reason:#}")));
    }
    with_tools(run, "chromium", [find("CHROMIUM", &["chromium", "chromium-browser", "google-chrome"])])
}

pub fn mosquitto(run: &Run) -> Result<Outcome> {
    let tools = [
        find("MOSQUITTO", &["mosquitto", "/usr/sbin/mosquitto"]),
        find("MOSQUITTO_PASSWD", &["mosquitto_passwd"]),
        find("OPENSSL", &["openssl"]),
    ];
    with_tools(run, "mosquitto", tools)
}

/// The variable that tells the tests where a program is, and its path. The error says what to do.
fn find(variable: &'static str, names: &[&str]) -> Result<(&'static str, PathBuf)> {
    let path = workspace::path_from_env(variable).or_else(|| names.iter().find_map(|name| which::which(name).ok()));
    let path = path.with_context(|| format!("{} is not on PATH. Install it, or set {variable}", names[0]))?;
    ensure!(path.is_file(), "{variable} names {}, which is not a file. Correct or unset it", path.display());
    Ok((variable, path))
}

fn with_tools(
    run: &Run,
    name: &str,
    tools: impl IntoIterator<Item = Result<(&'static str, PathBuf)>>,
) -> Result<Outcome> {
    let tools: Vec<_> = match tools.into_iter().collect() {
        Ok(tools) => tools,
        Err(reason) => return Ok(Outcome::skipped(format!("{reason:#}"))),
    };
    let mut tests = cargo::test(run, &["--no-fail-fast", "--test", name]);
    tests.args(["--ignored", "--show-output"]).envs(tools).env("GODOT", &run.engine()?.program);
    // A failure carries the engine's log, which a backtrace would bury.
    tests.env("RUST_LIB_BACKTRACE", "0").env("FREERUN_SHOTS", run.workspace.shots());
    cargo::outcome(tests)
}
