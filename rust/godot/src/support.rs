//! What every area's classes share in dealing with the engine.

use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::classes::{Engine, ProjectSettings};
use godot::prelude::*;

/// The physics engine's name in the project's settings, as overridden for this platform.
pub fn physics_engine() -> String {
    ProjectSettings::singleton().get_setting_with_override("physics/3d/physics_engine").to_string()
}

/// Refers to a node that may be freed at any time. It keeps the pointer, since a lookup by id needs a slow cast.
pub struct Weak<T: GodotClass>(Option<Gd<T>>);

impl<T: GodotClass> Default for Weak<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Inherits<Node>> Weak<T> {
    pub fn to(node: Option<&Gd<T>>) -> Self {
        Self(node.cloned())
    }

    pub fn get(&self) -> Option<Gd<T>> {
        self.as_ref().cloned()
    }

    /// Cheaper than `get`: gdext looks a node up again for each clone.
    pub fn as_ref(&self) -> Option<&Gd<T>> {
        self.0.as_ref().filter(|node| node.is_instance_valid())
    }

    pub fn as_mut(&mut self) -> Option<&mut Gd<T>> {
        self.0.as_mut().filter(|node| node.is_instance_valid())
    }
}

pub fn in_editor() -> bool {
    Engine::singleton().is_editor_hint()
}

/// Logs why a node could not do what was asked.
pub fn refuse(node: &Gd<Node>, what: &str, why: impl std::fmt::Display) {
    godot_error!("{} \"{}\" can't {what}: {why}.", node.get_class(), node.get_name());
}

/// The choice that `index` stands for. gdext's own setter for an enum panics at any other number.
pub fn choice<T: FromGodot<Via = i64>>(index: i64, property: &str) -> Option<T> {
    T::try_from_godot(index).inspect_err(|_| godot_error!("{property} has no choice number {index}.")).ok()
}

pub fn strings<S: AsRef<str>>(texts: impl IntoIterator<Item = S>) -> PackedStringArray {
    texts.into_iter().map(|text| GString::from(text.as_ref())).collect()
}

/// The texts whose condition holds, as configuration warnings.
pub fn warnings<'a>(checks: impl IntoIterator<Item = (bool, &'a str)>) -> PackedStringArray {
    strings(checks.into_iter().filter_map(|(applies, text)| applies.then_some(text)))
}

pub fn ancestor<T: Inherits<Node>>(node: &Gd<Node>) -> Option<Gd<T>> {
    std::iter::successors(node.get_parent(), |node| node.get_parent()).find_map(|node| node.try_cast().ok())
}

pub fn child<T: Inherits<Node>>(node: &Gd<Node>) -> Option<Gd<T>> {
    node.get_children().iter_shared().find_map(|child| child.try_cast().ok())
}

/// `node` itself, or the first node below it, that is a `T`.
pub fn descendant<T: Inherits<Node>>(node: &Gd<Node>) -> Option<Gd<T>> {
    node.clone().try_cast().ok().or_else(|| node.get_children().iter_shared().find_map(|child| descendant(&child)))
}

/// A `&'static StringName` that is made only once.
macro_rules! name {
    ($text:expr) => {{
        static NAME: once_cell::sync::Lazy<StringName> = once_cell::sync::Lazy::new(|| StringName::from($text));
        &*NAME
    }};
}
pub(crate) use name;

/// Ignores poisoning, so that one panic doesn't cause another in every later call.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A node that is freed if it is dropped before it is kept, as when long work is abandoned half-way.
pub struct Loose<T: Inherits<Node>> {
    node: Gd<T>,
    is_kept: bool,
}

impl<T: Inherits<Node>> Loose<T> {
    pub fn new(node: Gd<T>) -> Self {
        Self { node, is_kept: false }
    }

    pub fn is_valid(&self) -> bool {
        self.node.is_instance_valid()
    }

    pub fn node(&self) -> Gd<T> {
        self.node.clone()
    }

    pub fn keep(mut self) -> Gd<T> {
        self.is_kept = true;
        self.node()
    }
}

impl<T: Inherits<Node>> Drop for Loose<T> {
    fn drop(&mut self) {
        if !self.is_kept && self.is_valid() {
            let mut node = self.node().upcast::<Node>();
            // Its parent may be busy with its children.
            if node.get_parent().is_some() { node.queue_free() } else { node.free() }
        }
    }
}
