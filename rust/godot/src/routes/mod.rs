//! Enemies: the route graph, and the nodes that walk it.

mod bake;
mod crowd;
mod crowd_api;
mod crowd_mesh;
pub(crate) mod editor;
mod figure;
pub mod from_map;
mod graph;
mod node;
mod read;
mod registry;
mod support;
mod terrain;
mod walker;
mod waves;

pub use crowd::{FreerunCrowd, crowds_in};
pub(crate) use editor::sketch;
