//! One trial in the search for a route: a maneuver from a step, and the best next step in it.

use std::collections::HashMap;
use std::sync::Arc;

use freerun_core::input::InputFrame;
use petgraph::graph::{EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;
use rand::RngExt;
use rand_pcg::Pcg32;

use super::cell::CellWatch;
use super::graph::{Graph, Lead, Node};
use super::propose::Proposer;
use super::trail::Trail;
use super::{BRUSHING, Context};
use crate::play::actor::Actor;
use crate::play::maneuver::{Maneuver, WRAP_EFFORT};
use crate::play::pilot::Pilot;
use crate::play::runner::Runner;
use crate::play::shadow::{SHADOWS, Shadow};
use crate::recording::settle;

/// The guide's costs are those of the luckiest runs, so they count for more.
const GREED: f32 = 1.6;
/// The seconds that a step loses by each metre that its shadows stray, and the most metres that they may.
const SPREAD_COST: f32 = 60.0;
const FURTHEST_SHADOW: f32 = 0.25;

/// To any of `goals`, without brushing the `avoided` one.
#[derive(Clone, Copy)]
pub struct Errand<'a> {
    pub goals: &'a [usize],
    pub avoided: Option<usize>,
    /// Only maneuvers that the shadows follow will do.
    pub is_sturdy: bool,
}

/// A moment on some route.
pub struct Step<'a> {
    pub actor: Actor<'a>,
    /// There are none once a maneuver has been taken without them.
    pub shadows: Vec<Shadow<'a>>,
    pub trail: Trail,
    pub before: Option<usize>,
    pub node: NodeIndex,
    /// Seconds and effort, and what the shadows' spread counts as.
    pub cost: f32,
    pub risk: f32,
    pub brushed: Vec<usize>,
}

pub struct Trial<'a> {
    pub ticks: u64,
    /// The link that it has tried to follow.
    pub link: Option<EdgeIndex>,
    pub step: Option<Box<Step<'a>>>,
}

/// The search for one route.
pub struct Attempt<'a, 'b> {
    pub context: &'a Context<'a>,
    pub graph: &'b Graph,
    pub errand: Errand<'b>,
    pub steps: &'b [Arc<Step<'a>>],
    pub ways: &'b [(f32, Option<EdgeIndex>)],
    /// The least cost at which each node has been reached.
    pub costs: &'b HashMap<NodeIndex, f32>,
}

impl Step<'_> {
    pub fn score(&self, ways: &[(f32, Option<EdgeIndex>)]) -> f32 {
        self.cost + self.risk + GREED * ways[self.node.index()].0
    }
}

impl<'a> Attempt<'a, '_> {
    pub fn try_one(&self, from: usize, rng: &mut Pcg32) -> Trial<'a> {
        let (link, leads, last) = self.propose(&self.steps[from], rng);
        let mut inputs = Vec::new();
        let found = self.play(from, &leads, last, &mut inputs);
        let mut ticks = inputs.len() as u64;
        let step = found.and_then(|mut step| {
            inputs.truncate((step.actor.runner.ticks - self.steps[from].actor.runner.ticks) as usize);
            if self.errand.is_sturdy {
                ticks += (inputs.len() * SHADOWS) as u64;
                self.cast_shadows(&mut step, from, inputs, rng)?;
            }
            Some(Box::new(step))
        });
        Trial { ticks, link, step }
    }

    /// The links of the guide's way from a node.
    fn way_from(&self, node: NodeIndex) -> impl Iterator<Item = EdgeIndex> {
        let after = |&link: &EdgeIndex| self.ways[self.graph.links.edge_endpoints(link)?.1.index()].1;
        std::iter::successors(self.ways[node.index()].1, after)
    }

    /// One of a node's cheaper links, a run straight to a point further along the way, or something new.
    fn propose(&self, step: &Step, rng: &mut Pcg32) -> (Option<EdgeIndex>, Vec<Lead>, Maneuver) {
        let (links, kind) = (&self.graph.links, rng.random::<f32>());
        let ahead = self.way_from(step.node).take(rng.random_range(1..=16)).last();
        let Some(ahead) = ahead.filter(|_| kind > 0.45) else {
            let is_allowed = |brushed: &[usize]| self.errand.avoided.is_none_or(|goal| !brushed.contains(&goal));
            let choices = links.edges(step.node).filter(|link| is_allowed(&link.weight().brushed)).map(|link| {
                (link.weight().cost + self.ways[link.target().index()].0 + 2.0 * rng.random::<f32>(), link.id())
            });
            let Some((_, id)) = choices.min_by(|a, b| a.0.total_cmp(&b.0)) else {
                return (None, Vec::new(), Maneuver::run_to(step.actor.runner.body.position));
            };
            let (mut leads, mut last) = (links[id].leads.clone(), links[id].last);
            let first = leads.first_mut().map_or(&mut last, |lead| &mut lead.maneuver);
            if first.via.is_none() && rng.random_bool(0.5) {
                first.via = Some(links[id].ends[0]);
            }
            return (Some(id), leads, last);
        };
        let end = links[ahead].ends[1];
        let target = match links.edge_endpoints(ahead).map(|(_, node)| links[node]) {
            Some(Node::Goal(goal)) if rng.random_bool(0.7) => self.context.goals[goal].target(end),
            Some(Node::Place(cell)) if rng.random_bool(0.5) => cell.middle(end).into(),
            _ => end.into(),
        };
        let maneuver = match kind {
            ..0.7 => Maneuver { sprint: self.context.rules.abilities.can_sprint, ..Maneuver::run_to(target) },
            _ => Proposer { context: self.context, runner: &step.actor.runner, rng }.towards(target),
        };
        (None, Vec::new(), maneuver)
    }

    /// Plays the maneuvers, and gives the most promising moment in them. It has no shadows yet.
    fn play(&self, from: usize, leads: &[Lead], last: Maneuver, inputs: &mut Vec<InputFrame>) -> Option<Step<'a>> {
        let start = &self.steps[from];
        let (mut actor, mut trail, mut brushed) = (start.actor.clone(), start.trail.clone(), start.brushed.clone());
        let (mut best, mut watch, mut effort) = (None::<Step>, CellWatch::default(), 0.0);
        let mut unpaid_wrap = WRAP_EFFORT;
        watch.entered(&actor.runner);
        for Lead { maneuver, aloft } in leads.iter().copied().chain([Lead { maneuver: last, aloft: f32::MAX }]) {
            let (mut pilot, began, mut unpaid) = (Pilot::new(maneuver), actor.runner.ticks, maneuver.effort());
            while (pilot.aloft < aloft || !pilot.is_free())
                && let Some(input) = pilot.step(&mut actor)
            {
                inputs.push(input);
                let runner = &actor.runner;
                if maneuver.crouch || !(runner.is_supported() && pilot.is_free()) {
                    effort += std::mem::take(&mut unpaid);
                }
                if runner.has_bent_rope() {
                    effort += std::mem::take(&mut unpaid_wrap);
                }
                let arrival = self.watch_goals(runner, &mut brushed);
                if runner.fate.is_some() || self.errand.avoided.is_some_and(|goal| brushed.contains(&goal)) {
                    return best;
                }
                let place = || watch.entered(runner).filter(|cell| cell.is_place()).map(Node::Place);
                let node = arrival.map(Node::Goal).or_else(|| pilot.is_free().then(place).flatten());
                let Some(node) = node.and_then(|node| self.graph.find(node)) else { continue };
                let cost = start.cost + effort + self.context.rules.seconds(inputs.len() as u32);
                let score = cost + GREED * self.ways[node.index()].0;
                let is_better = self.costs.get(&node).is_none_or(|&known| cost < known)
                    && score < best.as_ref().map_or(f32::INFINITY, |best| best.score(self.ways));
                if is_better || arrival.is_some() {
                    let (trail, brushed) = (trail.then(Some(maneuver), runner.ticks - began), brushed.clone());
                    let (actor, shadows, before) = (actor.clone(), Vec::new(), Some(from));
                    best = Some(Step { actor, shadows, trail, before, node, cost, risk: 0.0, brushed });
                }
                if arrival.is_some() {
                    return best;
                }
            }
            trail = trail.then(Some(maneuver), actor.runner.ticks - began);
        }
        best
    }

    /// Notes the goals that the run brushes, and gives the one that ends the errand if it is there.
    fn watch_goals(&self, runner: &Runner, brushed: &mut Vec<usize>) -> Option<usize> {
        let mut arrival = None;
        for (index, goal) in self.context.goals.iter().enumerate() {
            let Some(gap) = goal.gap(runner, BRUSHING) else { continue };
            if !brushed.contains(&index) {
                brushed.push(index);
            }
            arrival = arrival.or((gap == 0.0 && self.errand.goals.contains(&index)).then_some(index));
        }
        arrival
    }

    /// Gives `step` the shadows of the one before, unless any fails to follow it.
    fn cast_shadows(
        &self,
        step: &mut Step<'a>,
        from: usize,
        mut inputs: Vec<InputFrame>,
        rng: &mut Pcg32,
    ) -> Option<()> {
        let goals = self.context.goals;
        let goal = if let Node::Goal(goal) = self.graph.links[step.node] { Some(&goals[goal]) } else { None };
        if let Some(goal) = goal {
            inputs.extend(settle(&mut step.actor, goal));
        }
        let mut spread = 0.0_f32;
        for shadow in &self.steps[from].shadows {
            let (mut shadow, mut has_arrived) = (shadow.clone(), false);
            shadow.stand_off(&self.steps[from].actor.runner);
            for input in &inputs {
                shadow.tick(input, rng);
                let runner = &shadow.runner;
                has_arrived = has_arrived || goal.is_some_and(|goal| goal.is_touched(runner));
                if runner.fate.is_some() || self.errand.avoided.is_some_and(|it| goals[it].is_touched(runner)) {
                    return None;
                }
            }
            spread = spread.max(shadow.distance(&step.actor.runner));
            if goal.map_or(spread > FURTHEST_SHADOW, |_| !has_arrived) {
                return None;
            }
            step.shadows.push(shadow);
        }
        step.risk = SPREAD_COST * spread;
        Some(())
    }
}
