//! A graph fitted to a level, ready to be walked.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::Vec3;

use crate::bake::Room;
use crate::chase::Chase;
use crate::graph::{Graph, Role};
use crate::joint::Joint;
use crate::open_routes::{NextEdges, OpenRoutes};
use crate::problem::Problem;
use crate::terrain::Clearance;
use crate::track::Track;

#[derive(Debug)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub weight: f32,
    /// The handle lengths at both ends, after shortening.
    pub handles: [f32; 2],
    /// False if it runs through a solid or over a drop. Such an edge is taken only when there is no
    /// other way.
    pub clear: bool,
    /// Of the centre line.
    pub length: f32,
    /// Halfway along it.
    pub(crate) middle: Vec3,
    pub(crate) lanes: Arc<[Track]>,
    /// The width of each side, at each end, that the lanes were laid for.
    pub(crate) end_widths: [[f32; 2]; 2],
    pub(crate) room: Arc<Room>,
    pub(crate) open: AtomicBool,
}

impl Edge {
    pub(crate) fn centre_line(&self) -> &Track {
        &self.lanes[self.lanes.len() / 2]
    }

    /// Points along a lane, about `spacing` apart and with both ends. `across` runs from -1 for the
    /// leftmost lane to 1 for the rightmost.
    pub fn points(&self, across: f32, spacing: f32) -> Vec<Vec3> {
        let middle = (self.lanes.len() / 2) as f32;
        let track = &self.lanes[(middle * (1.0 + across.clamp(-1.0, 1.0))).round() as usize];
        let steps = ((track.length / spacing.max(0.01)) as usize).max(4);
        let distances = (0..steps).map(|step| track.length * step as f32 / steps as f32);
        let end = track.knots.last().map(|knot| knot.position);
        track.sample(distances).map(|(position, _)| position).chain(end).collect()
    }

    /// Places for arrows along the centre line, with the direction at each: at least one, and
    /// about `spacing` apart.
    pub fn marks(&self, spacing: f32) -> impl Iterator<Item = (Vec3, Vec3)> {
        let track = self.centre_line();
        let count = ((track.length / spacing.max(0.1)) as usize).max(1);
        track.sample((0..count).map(move |mark| track.length * (mark as f32 + 0.5) / count as f32))
    }

    pub fn is_open(&self) -> bool {
        self.open.load(Relaxed)
    }
}

/// An edge as seen from its end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub edge: u32,
    pub from: u32,
}

#[derive(Debug)]
struct Entries {
    /// Sorted by the node that they lead to.
    all: Vec<Entry>,
    /// Where each node's begin, and where the last one's end.
    starts: Vec<u32>,
}

impl Entries {
    fn new(nodes: usize, edges: &[Edge]) -> Self {
        let mut all: Vec<_> = edges.iter().zip(0..).map(|(it, edge)| Entry { edge, from: it.from as u32 }).collect();
        let end = |entry: &Entry| edges[entry.edge as usize].to;
        all.sort_by_key(end);
        Self { starts: (0..=nodes).map(|node| all.partition_point(|entry| end(entry) < node) as u32).collect(), all }
    }
}

/// Shared by everything that walks it. Only the opening and closing of edges changes after a bake.
#[derive(Debug)]
pub struct Network {
    graph: Graph,
    clearance: Clearance,
    joints: Vec<Joint>,
    /// Sorted by `from`.
    edges: Vec<Edge>,
    exits: Vec<Range<usize>>,
    /// The edges into each node. These three repeat parts of `edges` side by side, since whole routes are read at once.
    entries: Entries,
    keys: Vec<(u64, u64)>,
    /// Edge by edge.
    lane_lengths: Vec<f32>,
    by_keys: HashMap<(u64, u64), usize>,
    nodes_by_key: HashMap<u64, usize>,
    goals: Vec<bool>,
    spawns: Vec<usize>,
    has_ground: bool,
    pub(crate) is_all_clear: bool,
    problems: Vec<Problem>,
    /// As if every edge were open.
    all_routes: NextEdges,
    open_routes: Mutex<OpenRoutes>,
    chase: Mutex<Chase>,
    revision: AtomicU32,
    closed_count: AtomicU32,
}

impl Network {
    pub(crate) fn new(
        graph: Graph,
        clearance: Clearance,
        joints: Vec<Joint>,
        edges: Vec<Edge>,
        problems: Vec<Problem>,
    ) -> Self {
        let nodes = 0..graph.nodes.len();
        let first_exit = |node| edges.partition_point(|edge| edge.from < node);
        let keys: Vec<_> = edges.iter().map(|edge| (graph.nodes[edge.from].key, graph.nodes[edge.to].key)).collect();
        let mut network = Self {
            exits: nodes.clone().map(|node| first_exit(node)..first_exit(node + 1)).collect(),
            entries: Entries::new(nodes.len(), &edges),
            by_keys: keys.iter().copied().zip(0..).collect(),
            keys,
            lane_lengths: edges.iter().flat_map(|edge| edge.lanes.iter().map(|lane| lane.length)).collect(),
            is_all_clear: edges.iter().all(|edge| edge.clear),
            nodes_by_key: graph.nodes.iter().map(|node| node.key).zip(0..).collect(),
            goals: graph.nodes.iter().map(|node| node.role == Role::Goal).collect(),
            spawns: nodes.filter(|&node| graph.nodes[node].role == Role::Spawn).collect(),
            has_ground: joints.iter().any(|joint| joint.grounded),
            graph,
            clearance,
            joints,
            edges,
            problems,
            all_routes: NextEdges::default(),
            open_routes: Mutex::default(),
            chase: Mutex::default(),
            revision: 0.into(),
            closed_count: 0.into(),
        };
        network.all_routes = NextEdges::search(&network, |_| true);
        network
    }

    /// The clearance for leaving a route. In a level with no ground, everyone flies.
    pub fn ground_clearance(&self) -> Clearance {
        Clearance { fly: !self.has_ground, ..self.clearance }
    }

    /// Where the node with this key was drawn, and the joint that it got.
    pub(crate) fn placed_node(&self, key: u64) -> Option<(Vec3, Joint)> {
        self.nodes_by_key.get(&key).map(|&node| (self.graph.nodes[node].position, self.joints[node]))
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    pub fn clearance(&self) -> &Clearance {
        &self.clearance
    }

    /// Whether a problem lies on this edge.
    pub fn is_faulty(&self, edge: &Edge) -> bool {
        self.problems.iter().any(|problem| problem.links.contains(&(edge.from, edge.to)))
    }

    /// The way from a node's joint to the tip of its handle: the designer's, or the longest automatic one.
    pub fn handle(&self, node: usize) -> Vec3 {
        let joint = &self.joints[node];
        let ends = self.edges.iter().flat_map(|edge| [edge.from, edge.to].into_iter().zip(edge.handles));
        let automatic = ends.filter(|(end, _)| *end == node).map(|(_, length)| length).reduce(f32::max);
        joint.direction * joint.handle.or(automatic).unwrap_or(1.0)
    }

    /// One for each node.
    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// The gravest first.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// The edge between the nodes that have these keys.
    pub fn find_edge(&self, keys: (u64, u64)) -> Option<usize> {
        self.by_keys.get(&keys).copied()
    }

    /// The keys of an edge's nodes.
    pub fn edge_keys(&self, edge: usize) -> (u64, u64) {
        self.keys[edge]
    }

    /// What an edge of an `earlier` bake is in this one.
    pub(crate) fn twin(&self, earlier: &Self, edge: u32) -> Option<u32> {
        let keys = earlier.edge_keys(edge as usize);
        if self.keys.get(edge as usize) == Some(&keys) {
            Some(edge)
        } else {
            self.find_edge(keys).map(|edge| edge as u32)
        }
    }

    /// Walkers on the edge finish it. The rest reroute at their next node.
    pub fn set_open(&self, edge: usize, open: bool) {
        if self.edges[edge].open.swap(open, Relaxed) != open {
            self.revision.fetch_add(1, Relaxed);
            _ = if open { self.closed_count.fetch_sub(1, Relaxed) } else { self.closed_count.fetch_add(1, Relaxed) };
        }
    }

    pub(crate) fn revision(&self) -> u32 {
        self.revision.load(Relaxed)
    }

    pub(crate) fn has_closed_edge(&self) -> bool {
        self.closed_count.load(Relaxed) > 0
    }

    pub(crate) fn open_routes(&self) -> MutexGuard<'_, OpenRoutes> {
        let mut routes = self.open_routes.lock().unwrap_or_else(PoisonError::into_inner);
        routes.update(self);
        routes
    }

    pub(crate) fn chase(&self) -> MutexGuard<'_, Chase> {
        self.chase.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether any spawn would lead to a goal if every edge were open.
    pub fn has_route(&self) -> bool {
        self.spawns.iter().any(|&spawn| self.could_reach_goal(spawn))
    }

    /// If every edge were open.
    pub(crate) fn could_reach_goal(&self, node: usize) -> bool {
        self.all_routes.reaches_goal(node)
    }

    pub(crate) fn entries(&self, node: usize) -> &[Entry] {
        &self.entries.all[self.entries.starts[node] as usize..self.entries.starts[node + 1] as usize]
    }

    pub(crate) fn exits(&self, node: usize) -> Range<usize> {
        self.exits[node].clone()
    }

    pub(crate) fn spawns(&self) -> &[usize] {
        &self.spawns
    }

    pub(crate) fn is_goal(&self, node: usize) -> bool {
        self.goals[node]
    }

    /// `across` runs from 0 up to, but not including, 1.
    #[inline]
    pub(crate) fn lane(&self, edge: u32, across: f32) -> &Track {
        let lanes = &self.edges[edge as usize].lanes;
        &lanes[lane_at(across, lanes.len())]
    }

    /// The lengths of one lane of these edges.
    pub(crate) fn lane_lengths(&self, edges: &[u32], across: f32) -> impl Iterator<Item = f32> {
        // Every edge has the same number.
        let count = self.lane_lengths.len() / self.edges.len().max(1);
        edges.iter().map(move |&edge| self.lane_lengths[edge as usize * count + lane_at(across, count)])
    }
}

#[inline]
fn lane_at(across: f32, count: usize) -> usize {
    ((across * count as f32) as usize).min(count - 1)
}
