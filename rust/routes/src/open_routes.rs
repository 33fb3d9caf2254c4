//! Which nodes still lead to a goal, so that a crowd need not search for each enemy when an edge closes.

use std::collections::VecDeque;

use crate::network::{Edge, Network};

const NOWHERE: u32 = u32::MAX;
const AT_GOAL: u32 = u32::MAX - 1;

/// For each node, the first edge of a way to a goal that has the fewest edges.
#[derive(Clone, Debug, Default)]
pub struct NextEdges(Vec<u32>);

impl NextEdges {
    /// A breadth-first search back from the goals, over the edges that are `usable`.
    pub fn search(network: &Network, usable: impl Fn(&Edge) -> bool) -> Self {
        let nodes = 0..network.joints().len();
        let mut next: Vec<_> =
            nodes.clone().map(|node| if network.is_goal(node) { AT_GOAL } else { NOWHERE }).collect();
        let mut frontier: VecDeque<_> = nodes.filter(|&node| next[node] == AT_GOAL).collect();
        while let Some(node) = frontier.pop_front() {
            for entry in network.entries(node) {
                let from = entry.from as usize;
                if next[from] == NOWHERE && usable(&network.edges()[entry.edge as usize]) {
                    next[from] = entry.edge;
                    frontier.push_back(from);
                }
            }
        }
        Self(next)
    }

    pub fn reaches_goal(&self, node: usize) -> bool {
        self.0[node] != NOWHERE
    }

    pub fn from(&self, node: usize) -> Option<u32> {
        Some(self.0[node]).filter(|&edge| edge < AT_GOAL)
    }
}

#[derive(Debug, Default)]
pub struct OpenRoutes {
    revision: Option<u32>,
    /// Over edges that are open and clear.
    pub clear: NextEdges,
    /// Over every open edge.
    pub any: NextEdges,
}

impl OpenRoutes {
    /// Searches again if an edge has opened or closed.
    pub fn update(&mut self, network: &Network) {
        if self.revision.replace(network.revision()) != Some(network.revision()) {
            self.clear = NextEdges::search(network, |edge| edge.is_open() && edge.clear);
            self.any =
                if network.is_all_clear { self.clear.clone() } else { NextEdges::search(network, Edge::is_open) };
        }
    }
}
