//! How walkers and crowds get their routes.

use std::rc::Rc;

use godot::prelude::*;

use super::fitter::Bake;
use super::graph::FreerunRouteGraph;
use super::registry::GRAPHS;
use super::support::Refusal;
use crate::support::Weak;

/// What to do about routes that are still being fitted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Urgency {
    /// Finish them first, as a script's own call expects.
    Now,
    /// Use the last ones, or else try again later.
    Soon,
}

/// Keeps up with a graph's routes, and binds the graph only when they may have changed.
pub struct Subscription {
    graph: Weak<FreerunRouteGraph>,
    bake: Rc<Bake>,
}

impl Subscription {
    pub fn to(graph: &mut Gd<FreerunRouteGraph>, urgency: Urgency) -> Result<Self, Refusal> {
        let bake = match urgency {
            Urgency::Now => graph.bind_mut().current_bake(),
            Urgency::Soon => graph.bind_mut().walkable_bake().ok_or(Refusal::Fitting)?,
        };
        Ok(Self { graph: Weak::to(Some(graph)), bake })
    }

    /// The latest routes, or the last ones if the graph has been freed.
    pub fn bake(&mut self) -> &Bake {
        if self.bake.is_stale.get()
            && let Some(latest) = self.graph.as_mut().and_then(|graph| graph.bind_mut().latest_bake())
        {
            self.bake = latest;
        }
        &self.bake
    }
}

/// The graph for a node that names none: the only one in its world.
pub fn sole_graph(node: &Gd<Node3D>) -> Option<Gd<FreerunRouteGraph>> {
    let world = node.is_inside_tree().then(|| node.get_world_3d())??;
    let mut graphs = GRAPHS.nodes(Some(world.instance_id()));
    graphs.next().filter(|_| graphs.next().is_none())
}
