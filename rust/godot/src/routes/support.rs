//! What walkers and crowds both tell a script: why they can't set off, and which route they took.

use freerun_routes::{Network, SpawnError, Walk};
use godot::prelude::*;

use crate::support::strings;

pub const NO_GRAPH: &str = "`graph` is not set, and the scene does not hold exactly one FreerunRouteGraph";

/// Why enemies can't set off.
pub enum Refusal {
    NoGraph,
    Spawn(SpawnError),
}

impl From<SpawnError> for Refusal {
    fn from(error: SpawnError) -> Self {
        Self::Spawn(error)
    }
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::NoGraph => formatter.write_str(NO_GRAPH),
            Self::Spawn(error) => error.fmt(formatter),
        }
    }
}

pub fn route_names(walk: &Walk, network: &Network) -> PackedStringArray {
    strings(walk.nodes(network).map(|node| &network.graph().nodes[node].name))
}
