//! What the runtime says: whether the player is there, how fast their display runs, and when to recentre or quit.

use godot::classes::notify::NodeNotification;
use godot::classes::open_xr_interface::SessionState;
use godot::classes::xr_interface::PlayAreaMode;
use godot::classes::{Engine, OpenXrInterface, ProjectSettings, XrServer};
use godot::prelude::*;

use super::FreerunPlayer;
use super::recording::Tape;
use crate::devices::{Claim, Reason, settle_pause};

/// A runtime that doesn't know its rate says 0.
const BELIEVABLE_RATES: std::ops::RangeInclusive<f32> = 45.0..=240.0;
/// The Stage space, among the choices of `xr/openxr/reference_space`. Its default is text, and a choice a number.
const STAGE_SETTING: &str = "1";

#[derive(Default)]
pub struct Presence {
    claim: Claim,
    /// Waits for the end of a recording or replay, which has one rate throughout.
    new_rate: Option<f32>,
}

/// Has the runtime's events reach the player, whoever started XR.
pub fn listen(player: &Gd<Node>) {
    let Some(mut openxr) = openxr() else { return };
    let presence = |present: bool| player.callable("_on_presence").bind(vslice![present]);
    let id = player.instance_id();
    let rate = player.callable("_on_refresh_rate");
    // A headset that is taken off loses the focus first, and then goes through the other two.
    for (signal, handler) in [
        ("session_focussed", presence(true)),
        ("session_visible", presence(false)),
        ("session_synchronized", presence(false)),
        ("session_stopping", presence(false)),
        ("session_begun", rate.bind(vslice![0.0])),
        ("refresh_rate_changed", rate.clone()),
        ("pose_recentered", player.callable("_on_pose_recentered")),
        ("instance_exiting", player.linked_callable("quit", move |_| quit_for(id))),
    ] {
        if !openxr.is_connected(signal, &handler) {
            openxr.connect(signal, &handler);
        }
    }
    if openxr.is_initialized() {
        // This scene may have begun in the middle of the session.
        rate.call_deferred(vslice![0.0]);
        if matches!(openxr.get_session_state(), SessionState::VISIBLE | SessionState::SYNCHRONIZED) {
            presence(false).call_deferred(&[]);
        }
    }
}

#[godot_api(secondary)]
impl FreerunPlayer {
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

impl FreerunPlayer {
    pub(super) fn follow_display(&mut self) {
        if matches!(self.tape, Tape::Idle)
            && let Some(rate) = self.presence.new_rate.take()
            && self.match_refresh_rate
            && BELIEVABLE_RATES.contains(&rate)
        {
            Engine::singleton().set_physics_ticks_per_second(rate.round() as i32);
        }
    }

    pub(super) fn drop_presence(&mut self) {
        let tree = self.base().get_tree();
        self.presence.claim.release(tree);
    }
}

/// Ends the game, if this player is in it and has been left to.
fn quit_for(player: InstanceId) {
    let player =
        Gd::<FreerunPlayer>::try_from_instance_id(player).ok().filter(|player| player.bind().quit_with_runtime);
    let Some(mut tree) = player.and_then(|player| player.get_tree_or_null()) else { return };
    // As when the window is closed, so that the game can save.
    if let Some(mut root) = tree.get_root() {
        root.propagate_notification(NodeNotification::WM_CLOSE_REQUEST.into());
    }
    tree.quit();
}

/// The Stage space is fixed to the room, so a recentre leaves its poses as they are.
fn is_in_stage_space() -> bool {
    match openxr().filter(|openxr| openxr.is_initialized()) {
        Some(openxr) => openxr.get_play_area_mode() == PlayAreaMode::STAGE,
        None => ProjectSettings::singleton().get_setting("xr/openxr/reference_space").to_string() == STAGE_SETTING,
    }
}

fn openxr() -> Option<Gd<OpenXrInterface>> {
    XrServer::singleton().find_interface("OpenXR")?.try_cast().ok()
}
