//! TrenchBroom maps as Godot scenes.

mod builder;
mod crush;
mod editor;
mod exporter;
mod flow;
mod geometry;
pub mod importer;
mod lights;
mod lines;
mod materials;
mod mechanisms;
mod nearby;
mod platform;
mod properties;
mod scene;
mod settings;
mod texture_folders;
mod trigger;

use godot::prelude::*;
pub use platform::FreerunPlatform;

/// Has the editor ask for a node's warnings again, once the change that is under way has been made.
fn refresh_warnings(node: &Gd<Node3D>) {
    if crate::support::in_editor() && node.is_inside_tree() {
        crate::deferred::defer(node, |mut node| node.update_configuration_warnings());
    }
}
