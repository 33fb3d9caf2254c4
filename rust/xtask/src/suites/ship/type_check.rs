//! `cargo check` for the platforms that nothing here can run.

use anyhow::{Context, Result};

use crate::package::{Platform, tools};
use crate::suites::summary::Outcome;
use crate::workspace::{self, Workspace};

pub fn run(clone: &Workspace, platform: Platform) -> Result<Outcome> {
    if let Err(reason) = tools::rust_targets(platform.targets()) {
        return Ok(Outcome::skipped(format!("{reason:#}")));
    }
    let (ring, mut outcome) = (rings_native_library(clone)?, Outcome::default());
    for target in platform.targets() {
        let mut check = clone.cargo();
        // As a release, to share the build scripts and macros that the libraries have compiled.
        check.args(["check", "--locked", "--release", "--package", "freerun-godot", "--target", target]);
        // ring's build script compiles C, which would need the platform's SDK. This has cargo leave the script out.
        check.arg(format!("--config=target.{target}.{ring}.rustc-link-lib=[]"));
        outcome.record(target, workspace::run(&mut check));
    }
    Ok(outcome)
}

/// The name by which cargo knows ring's build script. It changes with each version.
fn rings_native_library(clone: &Workspace) -> Result<String> {
    let metadata = workspace::output(clone.cargo().args(["metadata", "--locked", "--format-version=1"]))?;
    let metadata: serde_json::Value = serde_json::from_str(&metadata)?;
    let ring = metadata["packages"].as_array().into_iter().flatten().find(|package| package["name"] == "ring");
    Ok(ring.and_then(|ring| ring["links"].as_str()).context("cargo knows of no library that ring links")?.to_owned())
}
