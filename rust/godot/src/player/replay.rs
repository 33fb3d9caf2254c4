//! Writes each tick's input to a recording, or takes it from one.

use freerun_core::input::InputFrame;
use freerun_core::player::Player;
use freerun_core::replay::{Header, Playback, Recorder, Replay};
use freerun_core::settings::Settings;
use freerun_core::tick::Motion;
use freerun_core::tuning::Tuning;
use freerun_core::world::World;
use glam::Vec3;
use godot::classes::{Engine, FileAccess};
use godot::prelude::*;

use crate::support::physics_engine;

/// What a recording holds of one tick, and a replay replaces.
pub struct TickInput {
    pub input: InputFrame,
    pub tuning: Tuning,
    pub settings: Settings,
    pub body: Motion,
    pub gravity: Vec3,
    pub mass: f32,
}

#[derive(Default)]
pub enum ReplayMode {
    #[default]
    Idle,
    Recording {
        file: Gd<FileAccess>,
        /// Made in the first tick, which knows the start state.
        recorder: Option<Box<Recorder>>,
    },
    Playing(Box<Playing>),
}

pub struct Playing {
    playback: Playback,
    /// Taken in the first tick.
    header: Option<Header>,
    /// A new tick rate takes hold only in the next frame.
    first_frame: u64,
    game_tick_rate: i32,
}

impl Drop for Playing {
    fn drop(&mut self) {
        Engine::singleton().set_physics_ticks_per_second(self.game_tick_rate);
    }
}

impl ReplayMode {
    /// Sets the replay's own tick rate until it is dropped.
    pub fn playing(replay: Replay) -> Self {
        let (mut engine, header) = (Engine::singleton(), replay.header.clone());
        let game_tick_rate = engine.get_physics_ticks_per_second();
        let first_frame = engine.get_process_frames() + u64::from(game_tick_rate != header.tick_rate as i32);
        engine.set_physics_ticks_per_second(header.tick_rate as i32);
        let playback = Playback::new(replay);
        Self::Playing(Box::new(Playing { playback, header: Some(header), first_frame, game_tick_rate }))
    }

    pub fn is_playing(&self) -> bool {
        matches!(self, Self::Playing(_))
    }

    /// Writes down this tick's input, or replaces it. Returns whether a replay has just ended.
    pub fn run(&mut self, core: &mut Player, world: &dyn World, tick: &mut TickInput) -> bool {
        let TickInput { input, tuning, settings, body, .. } = tick;
        let (gravity, mass) = (-tick.gravity.dot(core.upright() * Vec3::Y), tick.mass);
        match self {
            Self::Idle => {}
            Self::Recording { file, recorder } => {
                let mut usable = *core.tuning();
                usable.adopt(tuning, |_| {});
                let recorder = recorder.get_or_insert_with(|| {
                    let (start, tick_rate) =
                        (core.start(*body), Engine::singleton().get_physics_ticks_per_second() as u32);
                    let engine = physics_engine();
                    let (tuning, settings, abilities) = (usable, *settings, Some(core.abilities));
                    let header = Header { engine, tick_rate, gravity, mass, start, tuning, settings, abilities };
                    core.restart(world, &header, input);
                    let (recorder, line) = Recorder::start(header);
                    file.store_string(&line);
                    Box::new(recorder)
                });
                if !file.store_string(&recorder.record(input, &usable, settings, core.abilities)) {
                    godot_error!("FreerunPlayer stopped recording: \"{}\" can't be written.", file.get_path());
                    *self = Self::Idle;
                }
            }
            Self::Playing(playing) if Engine::singleton().get_process_frames() < playing.first_frame => {}
            Self::Playing(playing) => {
                let playback = &mut playing.playback;
                if let Some((header, first)) = playing.header.take().zip(playback.peek()) {
                    *body = Motion { position: header.start.position, velocity: header.start.velocity };
                    core.restart(world, &header, first);
                }
                if let Some(recorded) = playback.advance() {
                    (*input, *tuning, *settings) = (recorded, playback.tuning, playback.settings);
                    core.abilities = playback.abilities.unwrap_or(core.abilities);
                }
                if playback.peek().is_none() {
                    *self = Self::Idle;
                    return true;
                }
            }
        }
        false
    }
}
