//! The `FreerunMove` nodes of one player, and which has control.

use godot::prelude::*;

#[derive(Default)]
pub struct MoveList {
    /// In the order in which they entered the tree.
    nodes: Vec<Gd<Node>>,
    /// The one that has control.
    pub active: Option<InstanceId>,
    /// Its state's name, which outlasts it until the next tick.
    pub state_name: StringName,
    /// The player's tick is waiting for their scripts.
    pub are_running: bool,
}

impl MoveList {
    pub fn add(&mut self, node: Gd<Node>) {
        self.nodes.push(node);
    }

    pub fn remove(&mut self, id: InstanceId) {
        self.nodes.retain(|node| node.instance_id_unchecked() != id);
    }

    pub fn is_active(&self, id: InstanceId) -> bool {
        self.active == Some(id)
    }

    /// Whether a tick can do without them.
    pub fn is_idle(&self) -> bool {
        self.nodes.is_empty() && self.active.is_none()
    }

    pub fn nodes(&self) -> impl Iterator<Item = Gd<Node>> {
        self.nodes.iter().cloned()
    }
}
