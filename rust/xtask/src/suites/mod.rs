//! The test suites, and the summary of a run.

mod autopilot;
mod cargo;
mod connected;
mod designer;
mod editor;
mod gut;
mod move_in;
mod openxr;
mod reach;
mod released;
mod ship;
mod soak;
mod summary;
mod xr_tools;

use std::cell::OnceCell;
use std::time::Instant;

use anyhow::{Result, anyhow, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser};

pub use self::ship::export_template;
use self::summary::{Outcome, Summary};
use crate::engine::Engine;
use crate::extension::{self, Profile};
use crate::parallel::side_by_side;
use crate::workspace::Workspace;

struct Suite {
    name: &'static str,
    about: &'static str,
    /// Too slow for every run: it runs only when named.
    on_request: bool,
    run: fn(&Run) -> Result<Outcome>,
}

const SUITES: &[Suite] = &[
    Suite { name: "cargo", about: "Rust tests, and the scenarios on Rapier", on_request: false, run: cargo::workspace },
    Suite { name: "scenarios", about: "The scenarios on Jolt and Godot Physics", on_request: false, run: scenarios },
    Suite { name: "gut", about: "GDScript tests; FILTER is PATH_PART[::TEST_PART]", on_request: false, run: gut::run },
    Suite { name: "multiplayer", about: "Games on loopback", on_request: false, run: connected::multiplayer },
    Suite { name: "chromium", about: "The operator's page", on_request: false, run: connected::chromium },
    Suite { name: "mosquitto", about: "MQTT and the robot arm", on_request: false, run: connected::mosquitto },
    Suite { name: "editor", about: "Maps in a live editor and in an export", on_request: false, run: editor::run },
    Suite {
        name: "move-in",
        about: "Projects of func_godot and Qodot, moved in",
        on_request: false,
        run: move_in::run,
    },
    Suite { name: "help", about: "Help, warnings and the menu in the editor", on_request: true, run: designer::help },
    Suite { name: "reload", about: "Five new libraries in an open editor", on_request: true, run: designer::reload },
    Suite { name: "autopilot", about: "The demo, won by controller input", on_request: false, run: autopilot::run },
    Suite {
        name: "reach",
        about: "Found replays in Godot, and the editor's button",
        on_request: false,
        run: reach::run,
    },
    Suite { name: "reach-demo", about: "The demo's found replays in Godot", on_request: true, run: reach::demo },
    Suite { name: "released", about: "The first release's demo on this addon", on_request: true, run: released::run },
    Suite { name: "openxr", about: "The demo and the package in a real session", on_request: false, run: openxr::run },
    Suite { name: "xr-tools", about: "XR Tools' demo scenes on our rig", on_request: false, run: xr_tools::run },
    Suite { name: "soak", about: "Seeded random input on each engine", on_request: false, run: soak::run },
    Suite { name: "ship", about: "Release builds; FILTER is PART[::FILTER]", on_request: true, run: ship::run },
];

const REFERENCES: &str = "references";

#[derive(clap::Args)]
pub struct Options {
    /// Fail if anything is skipped
    #[arg(long)]
    strict: bool,
    /// With --strict, a suite that may still be skipped as a whole, or `references` for the tests of others' data
    #[arg(long, value_name = "SUITE", requires = "strict", value_parser = skippable(), hide_possible_values = true)]
    allow_skip: Vec<String>,
    /// Run only this suite
    #[arg(value_parser = suite_names())]
    suite: Option<String>,
    /// Run only the tests whose names contain this
    filter: Option<String>,
}

fn suite_names() -> PossibleValuesParser {
    PossibleValuesParser::new(SUITES.iter().map(|suite| PossibleValue::new(suite.name).help(suite.about)))
}

fn skippable() -> PossibleValuesParser {
    PossibleValuesParser::new(SUITES.iter().map(|suite| suite.name).chain([REFERENCES]))
}

/// What the suites of one run share.
struct Run<'a> {
    workspace: &'a Workspace,
    filter: Option<&'a str>,
    engine: OnceCell<Result<Engine>>,
}

impl Run<'_> {
    /// Godot, with the extension built and the project imported.
    fn engine(&self) -> Result<&Engine> {
        let engine = self.engine.get_or_init(|| extension::prepare(self.workspace, Profile::DEBUG));
        engine.as_ref().map_err(|error| anyhow!("{error:#}"))
    }
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<()> {
    let run = Run { workspace, filter: options.filter.as_deref(), engine: OnceCell::new() };
    let mut summary = Summary::default();
    for suite in SUITES {
        if options.suite.as_ref().map_or(!suite.on_request, |name| name == suite.name) {
            eprintln!("== {}", suite.name);
            let start = Instant::now();
            let outcome = (suite.run)(&run).unwrap_or_else(|error| Outcome::failed(format!("{error:#}")));
            let is_excused = outcome.passed == 0 && options.allow_skip.iter().any(|name| name == suite.name);
            let lacks_references = options.allow_skip.iter().any(|name| name == REFERENCES)
                && outcome
                    .skips
                    .iter()
                    .all(|skip| skip.contains("FREERUN_REFERENCE_") || skip.contains("::test_reference_"));
            let may_skip = !options.strict || is_excused || lacks_references;
            summary.add(suite.name, outcome, may_skip, start.elapsed());
        }
    }
    println!("\n{summary}");
    ensure!(summary.is_success(), "the tests failed");
    Ok(())
}

/// A process for each engine, so that neither waits for the other and each plays its scenarios in the same order.
fn scenarios(run: &Run) -> Result<Outcome> {
    let program = &run.engine()?.program;
    let commands = ["jolt", "godot"].map(|engine| {
        let mut command = cargo::test(run, &["--test", "scenarios"]);
        command.arg("--test-threads=1").env("GODOT", program).env("FREERUN_ENGINES", engine);
        command
    });
    side_by_side(commands, cargo::outcome).into_iter().try_fold(Outcome::default(), |all, one| Ok(all.and(one?)))
}
