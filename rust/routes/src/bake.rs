//! Fits a graph to a level. Only the probing needs the level, so the rest may run on another thread.

use std::sync::Arc;

use glam::Vec3;

use crate::fit::{Fit, TerrainProbe};
use crate::graph::Graph;
use crate::job::Pacer;
use crate::joint::{self, Joint};
use crate::lanes::{self, Shoulder};
use crate::network::{Edge, Network};
use crate::problem::{Problem, ProblemKind};
use crate::terrain::{Clearance, Terrain};
use crate::topology::{self, Span};

/// Checking this many nodes, or laying lanes along this many metres, takes about half a millisecond.
const MANY_NODES: usize = 100;
const MANY_METRES: f32 = 40.0;

/// What the level allows one edge: the costly part of a bake.
#[derive(Debug)]
pub struct Room {
    joints: [Joint; 2],
    needs_ground: bool,
    fit: Fit,
    shoulders: [Shoulder; 2],
}

/// All that has been learnt of the level.
struct Survey {
    graph: Graph,
    clearance: Clearance,
    spans: Vec<Span>,
    joints: Vec<Joint>,
    rooms: Vec<Arc<Room>>,
    problems: Vec<Problem>,
}

impl Network {
    /// Never fails: what can't be walked is left out, and listed in [`Self::problems`].
    pub fn bake(graph: &Graph, clearance: &Clearance, terrain: &mut dyn Terrain) -> Self {
        Pacer::block_on(async |pacer| Self::bake_paced(graph.clone(), *clearance, None, terrain, pacer).await)
    }

    /// Bakes an edited graph for the same level and clearance, probing only the edges that moved.
    pub fn refit(self: &Arc<Self>, graph: &Graph, terrain: &mut dyn Terrain) -> Self {
        let (clearance, earlier) = (*self.clearance(), Some(self.clone()));
        Pacer::block_on(async |pacer| Self::bake_paced(graph.clone(), clearance, earlier, terrain, pacer).await)
    }

    /// [`Self::bake`] or, given an `earlier` bake, [`Self::refit`], for a [`crate::Job`].
    pub async fn bake_paced(
        graph: Graph,
        clearance: Clearance,
        earlier: Option<Arc<Self>>,
        terrain: &mut dyn Terrain,
        pacer: &Pacer,
    ) -> Self {
        let (clearance, is_large) = (clearance.sanitized(), graph.nodes.len() > MANY_NODES);
        let check = move || {
            let mut problems = Vec::new();
            let spans = topology::spans(&graph, &mut problems);
            topology::check(&graph, &spans, &mut problems);
            (graph, spans, problems)
        };
        let (graph, spans, problems) = pacer.offload(is_large, check).await;

        let mut probe = TerrainProbe { clearance, terrain, pacer, needs_ground: false };
        let joints = joint::joints(&graph, &spans, |key| earlier.as_ref()?.placed_node(key), &mut probe).await;
        let needs_ground = joints.iter().any(|joint| joint.grounded);
        probe.needs_ground = needs_ground;

        let (mut rooms, mut probed_metres) = (Vec::with_capacity(spans.len()), 0.0);
        for span in &spans {
            pacer.pause().await;
            let joints = [joints[span.from], joints[span.to]];
            let known = twin(earlier.as_deref(), &graph, span).map(|edge| &edge.room);
            rooms.push(match known.filter(|room| room.joints == joints && room.needs_ground == needs_ground) {
                Some(room) => room.clone(),
                None => {
                    let fit = probe.fit(joints.each_ref()).await;
                    probed_metres += fit.spacing * fit.samples.len() as f32;
                    let shoulders = Shoulder::measure_both(&fit, &mut probe).await;
                    Arc::new(Room { joints, needs_ground, fit, shoulders })
                }
            });
        }
        let survey = Survey { graph, clearance, spans, joints, rooms, problems };
        pacer.offload(is_large || probed_metres > MANY_METRES, move || survey.lay_lanes(earlier.as_deref())).await
    }
}

/// The same edge in an earlier bake.
fn twin<'a>(earlier: Option<&'a Network>, graph: &Graph, span: &Span) -> Option<&'a Edge> {
    let index = earlier?.find_edge((graph.nodes[span.from].key, graph.nodes[span.to].key))?;
    earlier?.edges().get(index)
}

impl Survey {
    fn lay_lanes(self, earlier: Option<&Network>) -> Network {
        let Self { graph, clearance, spans, joints, rooms, mut problems } = self;
        let shoulders: Vec<_> = rooms.iter().map(|room| &room.shoulders).collect();
        let widths = lanes::node_widths(joints.len(), &spans, &shoulders);

        let mut edges = Vec::with_capacity(spans.len());
        for (span, room) in spans.iter().zip(rooms) {
            let fit = &room.fit;
            if let Some((kind, at)) = fit.fault {
                problems.push(edge_problem(&graph, span, kind, fit.samples[at].position, at as f32 * fit.spacing));
            }
            let end_widths = widths.each_ref().map(|side| [side[span.from], side[span.to]]);
            let unchanged = |edge: &&Edge| Arc::ptr_eq(&edge.room, &room) && edge.end_widths == end_widths;
            let lanes = match twin(earlier, &graph, span).filter(unchanged) {
                Some(edge) => edge.lanes.clone(),
                None => lanes::tracks(fit, &room.shoulders, end_widths, clearance.spread > 0.0).into(),
            };
            edges.push(Edge {
                from: span.from,
                to: span.to,
                weight: span.weight,
                handles: fit.handles,
                clear: fit.fault.is_none_or(|(kind, _)| kind == ProblemKind::Hairpin),
                length: lanes[lanes.len() / 2].length,
                middle: fit.samples[fit.samples.len() / 2].position,
                lanes,
                end_widths,
                room,
                open: true.into(),
            });
        }
        problems.sort_by_key(|problem| problem.kind);
        Network::new(graph, clearance, joints, edges, problems)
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
