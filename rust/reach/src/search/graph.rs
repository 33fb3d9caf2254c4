//! What leads where: the places that the player has been, and the maneuvers that have joined them.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use glam::Vec3;
use petgraph::Direction::Incoming;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use petgraph::visit::{Dfs, EdgeFiltered, EdgeRef, Walker};

use super::cell::Cell;
use crate::play::maneuver::Maneuver;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// A cell that the player could stay in.
    Place(Cell),
    Goal(usize),
    /// Any kill volume.
    Respawn,
}

/// A maneuver that another took over from, after so many seconds in the air.
#[derive(Clone, Copy, Debug)]
pub struct Lead {
    pub maneuver: Maneuver,
    pub aloft: f32,
}

/// One way from a place to the next.
#[derive(Clone, Debug)]
pub struct Link {
    /// Where it began and ended.
    pub ends: [Vec3; 2],
    pub leads: Vec<Lead>,
    pub last: Maneuver,
    /// Its seconds and its effort. It rises each time that the link fails.
    pub cost: f32,
    /// The goals that it brushes.
    pub brushed: Vec<usize>,
}

#[derive(Default)]
pub struct Graph {
    pub links: DiGraph<Node, Link>,
    nodes: HashMap<Node, NodeIndex>,
    /// Between two nodes the cheapest link is kept, and also the cheapest that brushes no goal.
    cheapest: HashMap<(NodeIndex, NodeIndex, bool), EdgeIndex>,
}

impl Graph {
    pub fn find(&self, node: Node) -> Option<NodeIndex> {
        self.nodes.get(&node).copied()
    }

    pub fn add(&mut self, node: Node) -> NodeIndex {
        *self.nodes.entry(node).or_insert_with(|| self.links.add_node(node))
    }

    /// Whether [`Self::link`] would keep it.
    pub fn wants(&self, from: Cell, to: Node, link: &Link) -> bool {
        let known = || self.cheapest.get(&(self.find(Node::Place(from))?, self.find(to)?, link.brushed.is_empty()));
        Node::Place(from) != to && known().is_none_or(|&known| link.cost < self.links[known].cost)
    }

    pub fn link(&mut self, from: Cell, to: Node, link: Link) {
        if self.wants(from, to, &link) {
            let key = (self.add(Node::Place(from)), self.add(to), link.brushed.is_empty());
            match self.cheapest.get(&key) {
                Some(&known) => self.links[known] = link,
                None => _ = self.cheapest.insert(key, self.links.add_edge(key.0, key.1, link)),
            }
        }
    }

    /// For each node, the cost to the nearest of `goals` and the first link of that way, brushing no `avoided` goal.
    ///
    /// It is Dijkstra's algorithm. The library's has one source, and gives no links.
    pub fn ways_to(&self, goals: &[usize], avoided: Option<usize>) -> Vec<(f32, Option<EdgeIndex>)> {
        let mut ways = vec![(f32::INFINITY, None); self.links.node_count()];
        // The bits of floats that are not negative are in the same order as the floats.
        let mut open = BinaryHeap::new();
        for node in goals.iter().filter_map(|&goal| self.find(Node::Goal(goal))) {
            ways[node.index()].0 = 0.0;
            open.push(Reverse((0, node)));
        }
        while let Some(Reverse((bits, node))) = open.pop() {
            if f32::from_bits(bits) > ways[node.index()].0 {
                continue;
            }
            for link in self.links.edges_directed(node, Incoming) {
                let cost = f32::from_bits(bits) + link.weight().cost;
                let is_allowed = || avoided.is_none_or(|goal| !link.weight().brushed.contains(&goal));
                if cost < ways[link.source().index()].0 && is_allowed() {
                    ways[link.source().index()] = (cost, Some(link.id()));
                    open.push(Reverse((cost.to_bits(), link.source())));
                }
            }
        }
        ways
    }

    /// The places that can be reached from `home` without brushing the `avoided` goal.
    pub fn places_from(&self, home: Cell, avoided: usize) -> HashSet<Cell> {
        let allowed = EdgeFiltered::from_fn(&self.links, |link| !link.weight().brushed.contains(&avoided));
        let nodes = self.find(Node::Place(home)).into_iter().flat_map(|home| Dfs::new(&allowed, home).iter(&allowed));
        nodes.filter_map(|node| if let Node::Place(cell) = self.links[node] { Some(cell) } else { None }).collect()
    }

    /// The groups of places, other than that of `home`, that lead to each other and to no other place or kill volume.
    pub fn dead_ends(&self, home: Cell) -> Vec<Vec<Cell>> {
        let groups = kosaraju_scc(&self.links);
        let mut group_of = vec![0; self.links.node_count()];
        for (index, group) in groups.iter().enumerate() {
            group.iter().for_each(|node| group_of[node.index()] = index);
        }
        let leads_out = |node: NodeIndex| {
            let mut next = self.links.neighbors(node).filter(|&next| !matches!(self.links[next], Node::Goal(_)));
            next.any(|next| group_of[next.index()] != group_of[node.index()])
        };
        let cell_of = |&node: &NodeIndex| match self.links[node] {
            Node::Place(cell) if cell != home && !leads_out(node) => Some(cell),
            _ => None,
        };
        groups.iter().filter_map(|group| group.iter().map(cell_of).collect()).collect()
    }

    /// The goals that can be reached straight from this place.
    pub fn goals_from(&self, cell: Cell) -> impl Iterator<Item = usize> {
        let next = self.find(Node::Place(cell)).into_iter().flat_map(|node| self.links.neighbors(node));
        next.filter_map(|node| if let Node::Goal(goal) = self.links[node] { Some(goal) } else { None })
    }
}
