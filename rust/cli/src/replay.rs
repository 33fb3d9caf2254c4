//! `freerun replay`.

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use freerun_core::input::InputFrame;
use freerun_core::moves::State;
use freerun_core::output::Event;
use freerun_core::player::Player;
use freerun_core::replay::{Playback, Replay};
use freerun_core::tick::Motion;
use freerun_map::Level;
use freerun_reach::{Runner, Stage};
use freerun_sim::Simulation;
use freerun_sim::scene::Scene;
use glam::Vec3;
use serde::Serialize;

use crate::level::LevelArgs;

/// Plays a recording in a level, and prints what the player did
///
/// It runs on Rapier, so it only approximates a recording made in Godot. Platforms stand still, and there are no
/// props, triggers or enemies. One from `freerun reach` is played just as it was found, with its platforms moving.
#[derive(clap::Args)]
pub struct Args {
    /// A file written by FreerunPlayer.start_recording
    recording: PathBuf,
    /// The TrenchBroom .map file that it was recorded in
    level: PathBuf,
    /// Print one JSON object with the events and the end state
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: LevelArgs,
}

#[derive(Serialize)]
struct Moment {
    seconds: f32,
    event: String,
    state: State,
    position: Vec3,
    velocity: Vec3,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let read = || anyhow::Ok(Replay::parse(&std::fs::read(&args.recording)?)?);
    let replay = read().with_context(|| format!("can't replay {}", args.recording.display()))?;
    for warning in &replay.warnings {
        eprintln!("warning: {}: {warning}", args.recording.display());
    }
    let level = args.options.read(&args.level)?;

    let (events, end) =
        if replay.header.engine == freerun_reach::ENGINE { play_found(&replay, &level) } else { play(replay, &level) };
    let mut out = stdout().lock();
    if args.json {
        writeln!(out, "{:#}", serde_json::json!({ "events": events, "end": end }))?;
    } else {
        for Moment { seconds, event, position, velocity, .. } in events.iter().chain([&end]) {
            writeln!(out, "{seconds:7.2} s  {event:<16} at {position:.2}, {:.1} m/s", velocity.length())?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

impl Moment {
    /// The end, so far.
    fn new(seconds: f32, player: &Player, Motion { position, velocity }: Motion) -> Self {
        Self { seconds, event: "end".into(), state: player.state(), position, velocity }
    }

    fn of(&self, event: Event) -> Option<Self> {
        Some(Self { event: describe(event)?, ..*self })
    }
}

fn first_input(replay: &Replay) -> InputFrame {
    replay.ticks.first().map(|tick| tick.input).unwrap_or_default()
}

fn play(replay: Replay, level: &Level) -> (Vec<Moment>, Moment) {
    let mut simulation = Simulation::replaying(Scene::of(level), &replay.header, &first_input(&replay));
    let (mut playback, mut events, mut ticks) = (Playback::new(replay), Vec::new(), 0);
    let now = |simulation: &Simulation, ticks: u32| {
        Moment::new(ticks as f32 * simulation.dt, &simulation.player, simulation.motion())
    };
    while let Some(input) = playback.advance() {
        (simulation.tuning, simulation.settings) = (playback.tuning, playback.settings);
        simulation.player.abilities = playback.abilities.unwrap_or_default();
        simulation.tick(&input);
        ticks += 1;
        while let Some(event) = simulation.player.next_event() {
            events.extend(now(&simulation, ticks).of(event));
        }
    }
    (events, now(&simulation, ticks))
}

fn play_found(replay: &Replay, level: &Level) -> (Vec<Moment>, Moment) {
    let stage = Stage::new(level);
    let (mut runner, mut events) = (Runner::new(&stage, &replay.header, &first_input(replay)), Vec::new());
    let now = |runner: &Runner| {
        Moment::new(runner.ticks as f32 / replay.header.tick_rate as f32, &runner.player, runner.body)
    };
    for tick in &replay.ticks {
        runner.tick(&tick.input);
        events.extend(runner.events.iter().filter_map(|&event| now(&runner).of(event)));
    }
    (events, now(&runner))
}

fn describe(event: Event) -> Option<String> {
    Some(match event {
        Event::StateChanged { to, .. } => to.name().into(),
        Event::Jumped { .. } => "jumped".into(),
        Event::Submerged => "submerged".into(),
        Event::Surfaced => "surfaced".into(),
        Event::Launched { .. } => "launched".into(),
        Event::Teleported => "teleported".into(),
        Event::HookAttached { side, .. } => format!("{} attached", side.name()),
        Event::HookMissed { side } => format!("{} missed", side.name()),
        Event::RopeReleased { side } => format!("{} released", side.name()),
        Event::Hit { side, .. } => format!("{} hit", side.name()),
        Event::Warning(warning) => format!("warning: {warning}"),
        _ => return None,
    })
}
