//! Starting OpenXR, and hearing from it: whether the player is there, how fast their display runs, and when to recentre or quit.

use godot::classes::display_server::VSyncMode;
use godot::classes::notify::NodeNotification;
use godot::classes::open_xr_interface::SessionState;
use godot::classes::xr_interface::PlayAreaMode;
use godot::classes::{DisplayServer, Engine, ProjectSettings};
use godot::prelude::*;

use crate::deferred::defer;
use crate::devices::{Claim, openxr};

/// A runtime that doesn't know its rate says 0.
const BELIEVABLE_RATES: std::ops::RangeInclusive<f32> = 45.0..=240.0;
/// The Stage space, among the choices of `xr/openxr/reference_space`. Its default is text, and a choice a number.
const STAGE_SETTING: &str = "1";
/// Said once for each run of the game, however many scenes hold a player.
const ANNOUNCED: &str = "_freerun_announced";

#[derive(Default)]
pub struct Presence {
    pub claim: Claim,
    /// Waits for the end of a recording or replay, which has one rate throughout.
    pub new_rate: Option<f32>,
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
        defer(player, |mut player| _ = player.call("_on_refresh_rate", vslice![0.0]));
        if matches!(openxr.get_session_state(), SessionState::VISIBLE | SessionState::SYNCHRONIZED) {
            defer(player, |mut player| _ = player.call("_on_presence", vslice![false]));
        }
    }
}

impl Presence {
    /// Sets the physics rate to the display's, if that has changed and is `wanted`.
    pub fn follow_display(&mut self, wanted: bool) {
        if let Some(rate) = self.new_rate.take().filter(|rate| wanted && BELIEVABLE_RATES.contains(rate)) {
            Engine::singleton().set_physics_ticks_per_second(rate.round() as i32);
        }
    }
}

/// Shows the player's viewport in the headset, if there is one, and says which way the game is played.
pub fn start_xr(player: &Gd<Node>) {
    let interface = openxr().filter(|interface| interface.is_initialized());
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

/// Ends the game, if this player is in it and has been left to.
fn quit_for(player: InstanceId) {
    let player =
        Gd::<Node>::try_from_instance_id(player).ok().filter(|player| player.get("quit_with_runtime").booleanize());
    let Some(mut tree) = player.and_then(|player| player.get_tree_or_null()) else { return };
    // As when the window is closed, so that the game can save.
    if let Some(mut root) = tree.get_root() {
        root.propagate_notification(NodeNotification::WM_CLOSE_REQUEST.into());
    }
    tree.quit();
}

/// The Stage space is fixed to the room, so a recentre leaves its poses as they are.
pub fn is_in_stage_space() -> bool {
    match openxr().filter(|openxr| openxr.is_initialized()) {
        Some(openxr) => openxr.get_play_area_mode() == PlayAreaMode::STAGE,
        None => ProjectSettings::singleton().get_setting("xr/openxr/reference_space").to_string() == STAGE_SETTING,
    }
}
