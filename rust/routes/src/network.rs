//! A graph fitted to a level, ready to be walked.

use std::cell::Cell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use glam::Vec3;

use crate::fit::{Fit, TerrainProbe};
use crate::graph::{Graph, Role};
use crate::joint::{self, Joint};
use crate::lanes::{self, Shoulder};
use crate::problem::{Problem, ProblemKind};
use crate::terrain::{Clearance, Terrain};
use crate::topology::{self, Span};
use crate::track::Track;

/// What the level allows one edge: the costly part of a bake.
#[derive(Debug)]
struct Room {
    joints: [Joint; 2],
    needs_ground: bool,
    fit: Fit,
    shoulders: [Shoulder; 2],
}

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
    pub(crate) lanes: Vec<Track>,
    room: Rc<Room>,
    open: Cell<bool>,
}

impl Edge {
    /// Of the centre line.
    pub fn length(&self) -> f32 {
        self.lanes[self.lanes.len() / 2].length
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
        let track = &self.lanes[self.lanes.len() / 2];
        let count = ((track.length / spacing.max(0.1)) as usize).max(1);
        track.sample((0..count).map(move |mark| track.length * (mark as f32 + 0.5) / count as f32))
    }

    pub fn is_open(&self) -> bool {
        self.open.get()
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
    by_keys: HashMap<(u64, u64), usize>,
    spawns: Vec<usize>,
    problems: Vec<Problem>,
    revision: Cell<u32>,
}

impl Network {
    /// Never fails: what can't be walked is left out, and listed in [`Self::problems`].
    pub fn bake(graph: &Graph, clearance: &Clearance, terrain: &mut dyn Terrain) -> Self {
        Self::build(graph, clearance.sanitized(), terrain, None)
    }

    /// Bakes an edited graph for the same level and clearance, probing only the edges that moved.
    pub fn refit(&self, graph: &Graph, terrain: &mut dyn Terrain) -> Self {
        Self::build(graph, self.clearance, terrain, Some(self))
    }

    fn build(graph: &Graph, clearance: Clearance, terrain: &mut dyn Terrain, earlier: Option<&Self>) -> Self {
        let mut problems = Vec::new();
        let spans = topology::spans(graph, &mut problems);
        topology::check(graph, &spans, &mut problems);

        let joints = joint::joints(graph, &spans, &clearance, terrain);
        let needs_ground = joints.iter().any(|joint| joint.grounded);
        let mut terrain_probe = TerrainProbe { clearance, terrain, needs_ground };
        let keys = |span: &Span| (graph.nodes[span.from].key, graph.nodes[span.to].key);
        let room = |span: &Span| {
            let joints = [joints[span.from], joints[span.to]];
            let known = earlier.and_then(|earlier| Some(&earlier.edges[earlier.find_edge(keys(span))?].room));
            known.filter(|room| room.joints == joints && room.needs_ground == needs_ground).cloned().unwrap_or_else(
                || {
                    let fit = terrain_probe.fit(joints.each_ref());
                    Rc::new(Room { joints, needs_ground, shoulders: Shoulder::measure(&fit, &mut terrain_probe), fit })
                },
            )
        };
        let rooms: Vec<_> = spans.iter().map(room).collect();
        let mut shoulders: Vec<_> = rooms.iter().map(|room| room.shoulders.clone()).collect();
        lanes::agree(joints.len(), &spans, &mut shoulders);

        let mut edges = Vec::with_capacity(spans.len());
        for ((span, room), shoulders) in spans.iter().zip(rooms).zip(&shoulders) {
            let fit = &room.fit;
            if let Some((kind, at)) = fit.fault {
                problems.push(edge_problem(graph, span, kind, fit.samples[at].position, at as f32 * fit.spacing));
            }
            edges.push(Edge {
                from: span.from,
                to: span.to,
                weight: span.weight,
                handles: fit.handles,
                clear: fit.fault.is_none_or(|(kind, _)| kind == ProblemKind::Hairpin),
                lanes: lanes::tracks(fit, shoulders, clearance.spread > 0.0),
                room,
                open: Cell::new(true),
            });
        }
        problems.sort_by_key(|problem| problem.kind);

        let nodes = 0..graph.nodes.len();
        let first_exit = |node| spans.partition_point(|span| span.from < node);
        Self {
            graph: graph.clone(),
            clearance,
            joints,
            edges,
            exits: nodes.clone().map(|node| first_exit(node)..first_exit(node + 1)).collect(),
            by_keys: spans.iter().map(keys).zip(0..).collect(),
            spawns: nodes.filter(|&node| graph.nodes[node].role == Role::Spawn).collect(),
            problems,
            revision: Cell::new(0),
        }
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
        let edge = &self.edges[edge];
        (self.graph.nodes[edge.from].key, self.graph.nodes[edge.to].key)
    }

    /// Walkers on the edge finish it. The rest reroute at their next node.
    pub fn set_open(&self, edge: usize, open: bool) {
        if self.edges[edge].open.replace(open) != open {
            self.revision.set(self.revision.get().wrapping_add(1));
        }
    }

    pub(crate) fn revision(&self) -> u32 {
        self.revision.get()
    }

    pub(crate) fn exits(&self, node: usize) -> Range<usize> {
        self.exits[node].clone()
    }

    pub(crate) fn spawns(&self) -> &[usize] {
        &self.spawns
    }

    pub(crate) fn is_goal(&self, node: usize) -> bool {
        self.graph.nodes[node].role == Role::Goal
    }

    /// `across` runs from 0 up to, but not including, 1.
    #[inline]
    pub(crate) fn lane(&self, edge: u32, across: f32) -> &Track {
        let lanes = &self.edges[edge as usize].lanes;
        &lanes[((across * lanes.len() as f32) as usize).min(lanes.len() - 1)]
    }
}

fn edge_problem(graph: &Graph, span: &Span, kind: ProblemKind, point: Vec3, along: f32) -> Problem {
    let fault = match kind {
        ProblemKind::Blocked => format!("is blocked {along:.1} m along: a walker does not fit there"),
        ProblemKind::NoGround => format!("has no ground within a step {along:.1} m along"),
        _ => "doubles back in a hairpin: turn the handle or add a node".into(),
    };
    let message = format!("the edge from {} to {} {fault}", graph.label(span.from), graph.label(span.to));
    Problem { links: vec![(span.from, span.to)], point: Some(point), ..Problem::new(kind, &[span.from], message) }
}
