//! Enemies: the route graph, and the nodes that walk it.

mod behavior;
mod camera;
mod crowd;
mod crowd_api;
mod crowd_combat;
mod crowd_mesh;
mod crowd_spawning;
mod crowd_tick;
pub(crate) mod editor;
mod figure;
mod fitter;
mod flying;
pub mod from_map;
mod graph;
mod names;
mod node;
mod read;
mod registry;
mod senses;
mod subscription;
mod support;
mod terrain;
mod walker;
mod walker_api;
mod walker_life;
mod waves;
mod weak_point;

pub use crowd::{FreerunCrowd, crowds_in, solid_crowds_in};
pub(crate) use editor::sketch;
pub use senses::Opponent;
