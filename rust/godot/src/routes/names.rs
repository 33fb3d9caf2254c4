//! Finds route nodes by name without searching the tree, so that building a graph from code takes linear time.

use std::collections::BTreeMap;
use std::sync::Mutex;

use godot::prelude::*;

use crate::support::lock;

/// Of every graph, in the tree or not.
static NAMED: Mutex<BTreeMap<String, Vec<InstanceId>>> = Mutex::new(BTreeMap::new());

/// A node is listed under its name for as long as this lasts.
pub struct Listing {
    name: String,
    node: InstanceId,
}

impl Listing {
    pub fn new(name: String, node: InstanceId) -> Self {
        lock(&NAMED).entry(name.clone()).or_default().push(node);
        Self { name, node }
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        let mut named = lock(&NAMED);
        let Some(nodes) = named.get_mut(&self.name) else { return };
        nodes.retain(|&node| node != self.node);
        if nodes.is_empty() {
            named.remove(&self.name);
        }
    }
}

pub fn nodes_called(name: &str) -> Vec<InstanceId> {
    lock(&NAMED).get(name).cloned().unwrap_or_default()
}
