//! Recording input to a file, and playing it back.

use freerun_core::replay::Replay;
use godot::classes::FileAccess;
use godot::classes::file_access::ModeFlags;
use godot::prelude::*;

use crate::player::node::FreerunPlayer;
use crate::player::replay::ReplayMode;
use crate::support::refuse;

#[godot_api(secondary)]
impl FreerunPlayer {
    /// Writes the start state, the tuning, the switches and every tick's input to `path`, until [method stop_recording].
    /// Logs why and returns false if it can't.
    #[func]
    pub(crate) fn start_recording(&mut self, path: GString) -> bool {
        let Some(file) = FileAccess::open(&path, ModeFlags::WRITE) else {
            return self.refuse_file(
                "record to",
                &path,
                godot::global::error_string(FileAccess::get_open_error().ord().into()),
            );
        };
        self.replay = ReplayMode::Recording { file, recorder: None };
        true
    }

    /// Ends the recording and closes its file.
    #[func]
    pub(crate) fn stop_recording(&mut self) {
        if self.is_recording() {
            self.replay = ReplayMode::Idle;
        }
    }

    /// Whether input is being recorded.
    #[func]
    pub(crate) fn is_recording(&self) -> bool {
        matches!(self.replay, ReplayMode::Recording { .. })
    }

    /// Puts the player in a recording's start state and plays it, with its own tuning, settings, switches and tick
    /// rate, until [signal replay_finished]. Logs why and returns false if it can't.
    #[func]
    fn start_replay(&mut self, path: GString) -> bool {
        let Some(mut file) = FileAccess::open(&path, ModeFlags::READ) else {
            return self.refuse_file(
                "replay",
                &path,
                godot::global::error_string(FileAccess::get_open_error().ord().into()),
            );
        };
        let length = file.get_length() as i64;
        let replay = match Replay::parse(file.get_buffer(length).as_slice()) {
            Ok(replay) => replay,
            Err(error) => return self.refuse_file("replay", &path, error),
        };
        for warning in &replay.warnings {
            godot_warn!("{path}: {warning}");
        }
        self.replay = ReplayMode::Idle;
        self.replay = ReplayMode::playing(replay);
        self.placed = true;
        true
    }

    /// Ends a replay early, with no signal.
    #[func]
    fn stop_replay(&mut self) {
        if self.replay.is_playing() {
            self.replay = ReplayMode::Idle;
        }
    }
}

impl FreerunPlayer {
    fn refuse_file(&self, what: &str, path: &GString, why: impl std::fmt::Display) -> bool {
        refuse(&self.base().clone().upcast(), &format!("{what} \"{path}\""), why);
        false
    }
}
