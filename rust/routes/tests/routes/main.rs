//! Properties of routes on random graphs, in empty space. Those that need a level are in `freerun-sim`.

mod arena;
mod crowd;
mod graphs;
mod hunting;
mod large;
mod motion;
mod random;
mod striking;
mod vitals;
mod waves;

use std::sync::Arc;

use freerun_routes::{Clearance, Graph, Network, NoTerrain, Pace};

fn bake(graph: &Graph) -> Arc<Network> {
    Network::bake(graph, &Clearance::default(), &mut NoTerrain).into()
}

fn at_speed(fixed_speed: f32) -> Pace {
    Pace { fixed_speed, ..Pace::default() }
}
