//! Seeded random depth-first routes.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::network::Network;
use crate::open_routes::NextEdges;

/// How much of a route is known to be open.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Plan {
    Whole,
    NextEdge,
    Closed,
}

/// Which open edges a search may take.
#[derive(Clone, Copy)]
struct Usable<'a> {
    clear_only: bool,
    /// Keeps it out of what closed edges have cut off.
    routes: Option<&'a NextEdges>,
}

/// The random numbers and scratch space that planning needs. One serves any number of walks.
#[derive(Debug)]
pub struct Planner {
    random: Pcg32,
    /// The search that last visited each node.
    visited: Vec<u64>,
    search: u64,
    /// How many more edges it may look at before routes are put off.
    steps_left: usize,
}

impl Planner {
    pub fn new(seed: u64) -> Self {
        Self { random: Pcg32::seed_from_u64(seed), visited: Vec::new(), search: 0, steps_left: usize::MAX }
    }

    pub(crate) fn allow(&mut self, steps: usize) {
        self.steps_left = steps;
    }

    /// Makes `route`, from its edge `next` on, an open way from `node`. With no steps left, only that one edge is sure.
    pub(crate) fn mend(&mut self, network: &Network, node: usize, route: &mut Vec<u32>, next: usize) -> Plan {
        let edge = |index: &u32| &network.edges()[*index as usize];
        if self.steps_left == 0 {
            let open = network.open_routes();
            let routes = if open.clear.reaches_goal(node) { &open.clear } else { &open.any };
            if !route.get(next).map(edge).is_some_and(|planned| planned.is_open() && routes.reaches_goal(planned.to)) {
                route.truncate(next);
                route.extend(routes.from(node));
            }
            return if route.len() > next { Plan::NextEdge } else { Plan::Closed };
        }
        let ahead = &route[next..];
        // Checking an edge takes about a quarter as long as choosing one.
        self.steps_left = self.steps_left.saturating_sub(ahead.len() / 4 + 1);
        if ahead.last().is_some_and(|last| network.is_goal(edge(last).to))
            && ahead.iter().all(|index| edge(index).is_open())
        {
            return Plan::Whole;
        }
        route.truncate(next);
        if self.extend(network, node, route) { Plan::Whole } else { Plan::Closed }
    }

    /// From 0 up to, but not including, 1.
    pub(crate) fn unit(&mut self) -> f32 {
        self.random.random()
    }

    /// Fills `route` with the edges from a random spawn to a goal.
    pub(crate) fn start(&mut self, network: &Network, route: &mut Vec<u32>) -> bool {
        let mut spawns = network.spawns().to_vec();
        while !spawns.is_empty() {
            let spawn = spawns.swap_remove(self.random.random_range(0..spawns.len() as u32) as usize);
            if self.extend(network, spawn, route) {
                return true;
            }
        }
        false
    }

    /// Appends the edges from `node` to a goal, or nothing if every way is closed.
    fn extend(&mut self, network: &Network, node: usize, route: &mut Vec<u32>) -> bool {
        let open = network.has_closed_edge().then(|| network.open_routes());
        [true, false].into_iter().any(|clear_only| {
            let routes = open.as_ref().map(|open| if clear_only { &open.clear } else { &open.any });
            routes.is_none_or(|routes| routes.reaches_goal(node))
                && self.search(network, node, Usable { clear_only, routes }, route)
        })
    }

    fn search(&mut self, network: &Network, start: usize, usable: Usable, route: &mut Vec<u32>) -> bool {
        self.search += 1;
        self.visited.resize(network.joints().len(), 0);
        let kept = route.len();
        let mut node = start;
        while !network.is_goal(node) {
            self.visited[node] = self.search;
            self.steps_left = self.steps_left.saturating_sub(1);
            if let Some(edge) = self.choose(network, node, usable) {
                route.push(edge as u32);
                node = network.edges()[edge].to;
            } else if route.len() > kept
                && let Some(edge) = route.pop()
            {
                node = network.edges()[edge as usize].from;
            } else {
                return false;
            }
        }
        true
    }

    /// One of the open edges to a node not yet visited, by weight.
    fn choose(&mut self, network: &Network, node: usize, usable: Usable) -> Option<usize> {
        let mut chosen = None;
        let mut total = 0.0;
        for index in network.exits(node) {
            let edge = &network.edges()[index];
            let leads_on = usable.routes.is_none_or(|routes| routes.reaches_goal(edge.to));
            if edge.is_open() && (edge.clear || !usable.clear_only) && leads_on && self.visited[edge.to] != self.search
            {
                let weight = edge.weight.max(1e-20);
                total += weight;
                if chosen.is_none() || self.unit() * total < weight {
                    chosen = Some(index);
                }
            }
        }
        chosen
    }
}
