//! The player's answers to what the OpenXR runtime says.

use godot::prelude::*;

use crate::devices::{self, Reason, openxr, settle_pause};
use crate::player::node::FreerunPlayer;
use crate::player::presence::is_in_stage_space;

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

    /// Internal: the session has gained or lost the focus.
    #[func(gd_self)]
    fn _on_presence(mut this: Gd<Self>, present: bool) {
        let Some(tree) = this.get_tree_or_null() else { return };
        let changed = {
            let mut player = this.bind_mut();
            let pauses = player.pause_when_away && !present;
            player.presence.claim.set(Reason::Pause, pauses);
            player.presence.claim.set(Reason::Away, !present)
        };
        settle_pause(tree);
        if changed && this.is_instance_valid() {
            this.signals().presence_changed().emit(present);
        }
    }

    /// Internal: the player has asked the runtime to recentre.
    #[func]
    fn _on_pose_recentered(&mut self) {
        self.input.recenter(is_in_stage_space());
    }

    /// Internal: the display runs at `rate`, or at what the runtime says if that is 0.
    #[func]
    fn _on_refresh_rate(&mut self, rate: f32) {
        let asked =
            || openxr().filter(|openxr| openxr.is_initialized()).map(|openxr| openxr.get_display_refresh_rate());
        self.presence.new_rate = if rate > 0.0 { Some(rate) } else { asked() };
    }
}
