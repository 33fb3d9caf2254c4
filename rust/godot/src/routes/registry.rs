//! The crowds and graphs of each world, so that nothing has to search the tree for them.

use std::sync::{Mutex, MutexGuard};

use godot::prelude::*;

use crate::support::lock;

pub(super) static CROWDS: Registry = Registry::new();
pub(super) static SOLID_CROWDS: Registry = Registry::new();
pub(super) static GRAPHS: Registry = Registry::new();

#[derive(Clone, Copy)]
struct Entry {
    node: InstanceId,
    world: InstanceId,
}

pub(super) struct Registry(Mutex<Vec<Entry>>);

impl Registry {
    const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    fn entries(&self) -> MutexGuard<'_, Vec<Entry>> {
        lock(&self.0)
    }

    pub fn enter(&self, node: &Gd<Node3D>) {
        self.leave(node);
        if let Some(world) = node.is_inside_tree().then(|| node.get_world_3d()).flatten() {
            self.entries().push(Entry { node: node.instance_id(), world: world.instance_id() });
        }
    }

    pub fn leave(&self, node: &Gd<Node3D>) {
        self.entries().retain(|entry| entry.node != node.instance_id());
    }

    /// Takes the lock for each item, so the caller may do anything between them.
    /// With no world, gives those of every world.
    pub fn nodes<T: GodotClass>(&'static self, world: Option<InstanceId>) -> impl Iterator<Item = Gd<T>> {
        (0..)
            .map_while(|index| self.entries().get(index).copied())
            .filter(move |entry| world.is_none_or(|world| entry.world == world))
            .filter_map(|entry| Gd::try_from_instance_id(entry.node).ok())
    }
}
