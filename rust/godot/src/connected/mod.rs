//! Connected play: other players, the operator's page and MQTT. Nothing else in the addon depends on it.

mod avatar;
mod mqtt;
mod operator;
mod puppet;
mod remote;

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

/// Something that runs with one configuration, and is started afresh when that changes.
struct Service<Config, Running> {
    /// Kept after a failure too, so that it is reported once.
    config: Option<Config>,
    running: Option<Running>,
}

impl<Config, Running> Default for Service<Config, Running> {
    fn default() -> Self {
        Self { config: None, running: None }
    }
}

impl<Config: PartialEq, Running> Service<Config, Running> {
    /// Stops whatever runs unless it is what is `wanted`. Returns whether there was any change.
    fn stop_unless(&mut self, wanted: Option<Config>) -> bool {
        let has_changed = self.config != wanted;
        if has_changed {
            *self = Self { config: wanted, running: None };
        }
        has_changed
    }
}
