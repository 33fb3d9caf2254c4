//! `freerun replay`.

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use freerun_core::moves::State;
use freerun_core::output::Event;
use freerun_core::replay::{Playback, Replay};
use freerun_map::{Level, Options, Space, read_file};
use freerun_sim::Simulation;
use freerun_sim::scene::Scene;
use glam::Vec3;
use serde::Serialize;

/// Plays a recording in a level, and prints what the player did
///
/// It runs on Rapier, so it only approximates a recording made in Godot. Platforms stand still, and there are no
/// props, triggers or enemies.
#[derive(clap::Args)]
pub struct Args {
    /// A file written by FreerunPlayer.start_recording
    recording: PathBuf,
    /// The TrenchBroom .map file that it was recorded in
    level: PathBuf,
    /// Print one JSON object with the events and the end state
    #[arg(long)]
    json: bool,
    /// Map units in a metre
    #[arg(long, value_name = "UNITS", default_value_t = Space::default().units_per_metre, value_parser = crate::check::scale)]
    units_per_metre: f64,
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
    let options = Options { space: Space { units_per_metre: args.units_per_metre }, ..Options::default() };
    let level = read_file(&args.level)
        .and_then(|bytes| Level::read(&bytes, &options))
        .map_err(|problem| anyhow!("{}:{}: {}", args.level.display(), problem.line, problem.message))?;

    let (events, end) = play(replay, Scene::of(&level));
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

fn play(replay: Replay, scene: Scene) -> (Vec<Moment>, Moment) {
    let first = replay.ticks.first().map(|tick| tick.input).unwrap_or_default();
    let mut simulation = Simulation::replaying(scene, &replay.header, &first);
    let (mut playback, mut events, mut ticks) = (Playback::new(replay), Vec::new(), 0);
    let moment = |simulation: &Simulation, ticks: u32, event| {
        let (motion, state) = (simulation.motion(), simulation.player.state());
        Moment {
            seconds: ticks as f32 * simulation.dt,
            event,
            state,
            position: motion.position,
            velocity: motion.velocity,
        }
    };
    while let Some(input) = playback.advance() {
        (simulation.tuning, simulation.settings) = (playback.tuning, playback.settings);
        simulation.player.abilities = playback.abilities.unwrap_or_default();
        simulation.tick(&input);
        ticks += 1;
        while let Some(event) = simulation.player.next_event() {
            events.extend(describe(event).map(|event| moment(&simulation, ticks, event)));
        }
    }
    (events, moment(&simulation, ticks, "end".into()))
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
