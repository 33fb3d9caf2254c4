//! `freerun reach`.

mod progress;
mod replays;
mod rules;
mod svg;
mod text;

use std::io::{Write, stdout};
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use freerun_map::Severity;
use freerun_reach::report::Report;
use freerun_reach::{Budget, Error, Request};
use freerun_sim::level::{LevelWorld, check_starts};

use self::progress::ProgressLine;
use self::rules::RuleArgs;
use crate::Usage;
use crate::level::LevelArgs;

/// Plays a level to find what the player can reach
///
/// It reports a way to each checkpoint and goal, the checkpoints that can be skipped, and the places where the player
/// can leave the level or be stuck in it. What it does not find may still be possible.
///
/// Exits with 0 if every goal was reached, with 1 if not, and with 2 for bad usage.
#[derive(clap::Args)]
pub struct Args {
    /// A TrenchBroom .map file
    level: PathBuf,
    /// Also reach the entities with this targetname or class; may be repeated
    #[arg(long, value_name = "NAME")]
    goal: Vec<String>,
    /// Print one JSON object with everything that was found
    #[arg(long)]
    json: bool,
    /// Save a replay of each finding in this folder, which is made if it is missing
    #[arg(long, value_name = "DIR")]
    replays: Option<PathBuf>,
    /// Draw the level from above, with everything that was found
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Show no progress
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    options: LevelArgs,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
struct SearchArgs {
    /// Search for up to this long, and do not give up on a goal sooner
    #[arg(long, visible_alias = "budget", value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// The same in ticks of play, which gives the same result on any number of cores
    #[arg(long, value_name = "COUNT")]
    ticks: Option<NonZero<u64>>,
    /// Chooses the random numbers
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Use this many threads [default: one for each core]
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

/// The report with its own words, for a program that shows it to people.
#[derive(serde::Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    report: &'a Report,
    summary: String,
    text: String,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0 && seconds <= 1e7);
    seconds.map(Duration::from_secs_f64).ok_or("must be a number of seconds above 0, and at most 10000000")
}

impl SearchArgs {
    fn budget(&self) -> Budget {
        match (self.time, self.ticks) {
            (None, None) => Budget::default(),
            (time, ticks) => Budget { time, ticks: ticks.map(NonZero::get), is_thorough: true },
        }
    }
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let rules = args.rules.read()?;
    let level = args.options.read(&args.level)?;
    let at = |line| format!("{}:{line}", args.level.display());
    let first_start = level.player_starts().next().map(|start| start.line);
    for problem in check_starts(&level, &LevelWorld::new(&level)) {
        if problem.severity == Severity::Error && Some(problem.line) == first_start {
            eprintln!("warning: {}: {}", at(problem.line), problem.message);
        }
    }
    // What can't be written should be known before the search, and not after it.
    if let Some(file) = &args.svg {
        crate::picture::check_path(file, &args.level)?;
        if file.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
            bail!("can't write {}: there is no such folder", file.display());
        }
    }
    if let Some(folder) = &args.replays {
        std::fs::create_dir_all(folder).with_context(|| format!("can't make the folder {}", folder.display()))?;
    }

    let request = Request { rules, goals: args.goal.clone(), seed: args.search.seed, budget: args.search.budget() };
    let threads = rayon::ThreadPoolBuilder::new().num_threads(args.search.threads.map_or(0, usize::from)).build()?;
    let report = threads.install(|| {
        let mut line = (!args.quiet).then(ProgressLine::new);
        freerun_reach::search(&level, &request, &mut |progress| line.iter_mut().for_each(|line| line.show(progress)))
    });
    let mut report = report.map_err(|error| match error {
        Error::NoSuchEntity(_) => Usage(format!("--goal: {error}")).into(),
        Error::NoStart => anyhow!("{}: {error}", args.level.display()),
    })?;

    if let Some(folder) = &args.replays {
        replays::save(&mut report, folder)?;
    }
    if let Some(file) = &args.svg {
        std::fs::write(file, svg::draw(&level, &report)).with_context(|| format!("can't write {}", file.display()))?;
    }
    let mut text = text::describe(&report, level.space);
    if args.json {
        text = serde_json::to_string(&Json { report: &report, summary: text::summary(&report), text })? + "\n";
    }
    stdout().write_all(text.as_bytes())?;
    Ok(if report.is_success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
