//! The colours of routes in the viewport, as in the picture that `freerun check` draws.

use freerun_routes::{Network, Role};
use godot::prelude::*;

pub const ROUTE: Color = Color::from_rgb(0.2, 0.6, 1.0);
const SPAWN: Color = Color::from_rgb(1.0, 0.7, 0.15);
const GOAL: Color = Color::from_rgb(0.2, 0.85, 0.4);
pub const FAULT: Color = Color::from_rgb(1.0, 0.12, 0.1);

pub fn node_color(network: &Network, node: usize) -> Color {
    match network.graph().nodes[node].role {
        _ if network.problems().iter().any(|problem| problem.blames(node)) => FAULT,
        Role::Spawn => SPAWN,
        Role::Goal => GOAL,
        Role::None => Color::WHITE,
    }
}
