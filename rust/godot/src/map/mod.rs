//! TrenchBroom maps as Godot scenes.

mod builder;
mod built_in;
mod crush;
mod definition;
mod editor;
mod exporter;
mod flow;
mod game;
mod geometry;
mod hooks;
pub mod importer;
mod lights;
mod lines;
mod links;
mod materials;
mod mechanisms;
mod nearby;
mod own_entities;
mod plan;
mod platform;
mod properties;
mod recipe;
mod scene;
mod settings;
mod texture_folders;
mod trigger;
mod typed_keys;
mod wads;

use godot::prelude::*;
pub use platform::FreerunPlatform;

/// Has the editor ask for a node's warnings again, once the change that is under way has been made.
fn refresh_warnings(node: &Gd<Node3D>) {
    if crate::support::in_editor() && node.is_inside_tree() {
        crate::deferred::defer(node, |mut node| node.update_configuration_warnings());
    }
}
