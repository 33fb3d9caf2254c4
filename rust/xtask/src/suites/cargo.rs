//! Suites that are cargo tests.

use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use freerun_harness::log;
use freerun_harness::process::{self, Echo};

use super::Run;
use super::summary::Outcome;

/// A test ignored with a reason that starts like this is run by another suite, so it is not a skip.
const OTHER_SUITE: &str = "cargo xtask test ";

/// A variable that names other people's data, and the test program whose ignored tests read it.
type Reference = (&'static str, &'static str);
pub const MAPS: Reference = ("FREERUN_REFERENCE_MAPS", "map");
const MOTION: Reference = ("FREERUN_REFERENCE_MOTION", "people");

pub fn workspace(run: &Run) -> Result<Outcome> {
    with_references(&[MAPS, MOTION], |cargo_args| test(run, cargo_args))
}

/// Runs all the tests of a command like [`test`], and those of other people's data where that is at hand.
pub fn with_references(references: &[Reference], test: impl Fn(&[&str]) -> Command) -> Result<Outcome> {
    let mut all = outcome(test(&["--no-fail-fast"]))?;
    for &(variable, program) in references {
        if let Some(folder) = crate::workspace::path_from_env(variable) {
            let mut command = test(&["--test", program]);
            command.arg("--ignored").env(variable, folder);
            all.skips.retain(|skip| !skip.contains(variable));
            all = all.and(outcome(command)?);
        }
    }
    Ok(all)
}

/// `cargo test` with the run's filter. Further arguments go to the test programs.
pub fn test(run: &Run, cargo_args: &[&str]) -> Command {
    let mut command = run.workspace.cargo();
    // Always the same packages: another selection would enable other features, and rebuild the dependencies.
    command.args(["test", "--workspace", "--exclude", "freerun-godot"]).args(cargo_args).arg("--").args(run.filter);
    command
}

pub fn outcome(command: Command) -> Result<Outcome> {
    let finished = process::run(command, Echo::On, Duration::from_secs(2 * 3600))?;
    let mut outcome = read_results(&log::without_colours(&finished.log));
    if outcome.failures.is_empty() {
        outcome.failures.extend(finished.exit_problem());
    }
    Ok(outcome)
}

fn read_results(log: &str) -> Outcome {
    let mut outcome = Outcome::default();
    for line in log.lines().filter_map(|line| line.strip_prefix("test ")) {
        if let Some(totals) = line.strip_prefix("result: ") {
            let passed = totals.split_once(" passed").and_then(|(before, _)| before.rsplit(' ').next()?.parse().ok());
            outcome.passed += passed.unwrap_or(0);
        } else if let Some((name, result)) = line.split_once(" ... ") {
            let name = name.trim();
            if result.starts_with("FAILED") {
                outcome.failures.push(name.to_owned());
            } else if result.starts_with("ignored") && !result.contains(OTHER_SUITE) {
                outcome.skips.push(format!("{name}: {result}"));
            }
        }
    }
    outcome
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_add_up_across_test_programs() {
        let outcome = read_results(
            "test a ... ok\ntest b   ... FAILED\ntest c ... ignored, no maps\ntest d ... ignored, cargo xtask test openxr\n\
             test result: FAILED. 1 passed; 1 failed; 2 ignored; 0 measured\n\
             test result: ok. 12 passed; 0 failed; 0 ignored; 0 measured\n",
        );
        assert_eq!(outcome.passed, 13);
        assert_eq!(outcome.failures, ["b"]);
        assert_eq!(outcome.skips, ["c: ignored, no maps"]);
    }
}
