//! Starting OpenXR, and talking to the runtime.

use freerun_core::input::Side;
use godot::classes::display_server::VSyncMode;
use godot::classes::{DisplayServer, XrServer};
use godot::prelude::*;

use super::FreerunPlayer;
use crate::devices;

/// Said once for each run of the game, however many scenes hold a player.
const ANNOUNCED: &str = "_freerun_announced";

/// Shows the player's viewport in the headset, if there is one, and says which way the game is played.
pub fn start(player: &Gd<Node>) {
    let interface = XrServer::singleton().find_interface("OpenXR").filter(|interface| interface.is_initialized());
    if interface.is_some() {
        // The headset paces the frames.
        DisplayServer::singleton().window_set_vsync_mode(VSyncMode::DISABLED);
        player.get_viewport().iter_mut().for_each(|viewport| viewport.set_use_xr(true));
    }
    let mut tree = player.get_tree();
    if !tree.has_meta(ANNOUNCED) {
        tree.set_meta(ANNOUNCED, &true.to_variant());
        godot_print!(
            "Freerun: playing {}.",
            if interface.is_some() { "in the headset" } else { "with keyboard and mouse" }
        );
    }
}

#[godot_api(secondary)]
impl FreerunPlayer {
    /// Brings the view back over the body. The runtime's own recentre event does this by itself.
    #[func]
    fn recenter(&mut self) {
        self.input.recenter(false);
    }

    /// Internal: a tracker has come, gone or changed its profile.
    #[func(gd_self)]
    fn _on_trackers_changed(this: Gd<Self>) {
        devices::note_tracker_change(&this);
    }
}

impl FreerunPlayer {
    /// Shakes a controller, or the gamepad. Returns the strength after the player's own setting.
    pub(crate) fn pulse(&mut self, side: Side, strength: f32, seconds: f32) -> f32 {
        let settings = self.settings().bind().values();
        devices::buzz(side, strength, seconds, &settings)
    }
}
