//! Draws and edits route graphs in the 3D viewport.

mod actions;
mod colors;
mod gizmo;
mod overlay;
mod plugin;
pub mod sketch;
mod tools;
pub(crate) mod view;
mod weak_point_gizmo;
