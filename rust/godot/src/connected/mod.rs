//! Connected play: other players, the operator's page and MQTT. Nothing else in the addon depends on it.

mod avatar;
#[cfg(feature = "mqtt")]
mod mqtt;
#[cfg(feature = "operator")]
mod operator;
mod puppet;
#[cfg(any(feature = "mqtt", feature = "operator"))]
mod remote;
#[cfg(any(feature = "mqtt", feature = "operator"))]
mod service;

use godot::classes::SceneTree;
use godot::classes::node::ProcessMode;
use godot::prelude::*;

use crate::groups;
use crate::player::FreerunPlayer;
use crate::support::name;

fn local_player(tree: &Gd<SceneTree>) -> Option<Gd<FreerunPlayer>> {
    tree.get_first_node_in_group(name!(groups::PLAYERS))?.try_cast().ok()
}

/// Keeps `node` processing while the game is paused, since the other end of a connection does not pause.
fn keep_running(node: &mut Node) {
    if node.get_process_mode() == ProcessMode::INHERIT {
        node.set_process_mode(ProcessMode::ALWAYS);
    }
    node.set_process_internal(true);
}
