//! Finds a short, plain and sturdy way to a goal, by weighted A* over real play with the graph as its guide.
//!
//! Each run has a few [`Shadow`]s, and a maneuver that they do not follow is left for another.

use std::collections::HashMap;
use std::sync::Arc;

use petgraph::graph::EdgeIndex;
use rayon::prelude::*;

use super::Context;
pub use super::attempt::Errand;
use super::attempt::{Attempt, Step, Trial};
use super::cell::Cell;
use super::graph::{Graph, Node};
use super::trail::Trail;
use crate::budget::Meter;
use crate::play::actor::Actor;
use crate::play::shadow::{SHADOWS, Shadow};

/// A batch plays on from this many steps, so many times each.
const BEAM: usize = 4;
const TRIES: usize = 8;
/// The seconds that a step loses by each batch that has played on from it.
const BATCH_COST: f32 = 1.5;
/// The guide is worked out again after this many batches, round the links that have failed.
const REPLANNING: usize = 4;
/// The most ticks for one route: so many, and so many more for each second of the guide's estimate.
const LEAST_TICKS: u64 = 80_000;
const TICKS_A_SECOND: f32 = 3_000.0;
/// The most seconds of that estimate that count. Failed links swell it, and a skip is often only a fluke.
const LONGEST_ROUTE: f32 = 600.0;
const LONGEST_SKIP: f32 = 100.0;
/// The share of the budget by which it must end. The rest is for checking the replays.
const SHARE: f32 = 0.95;

pub struct Router<'a> {
    context: &'a Context<'a>,
    graph: Graph,
    /// The steps of the routes so far, from which the next may branch off.
    known: Vec<Arc<Step<'a>>>,
}

impl<'a> Router<'a> {
    pub fn new(context: &'a Context<'a>, mut graph: Graph, home: Cell, actor: Actor<'a>, trail: Trail) -> Self {
        let node = graph.add(Node::Place(home));
        let shadows = (0..SHADOWS).map(|number| Shadow::of(&actor.runner, number)).collect();
        let first = Step { actor, shadows, trail, before: None, node, cost: 0.0, risk: 0.0, brushed: Vec::new() };
        Self { context, graph, known: vec![Arc::new(first)] }
    }

    /// The goal that was reached, and the way there.
    pub fn find(&mut self, errand: Errand, meter: &mut Meter) -> Option<(usize, Trail)> {
        let is_usable = |step: &&Arc<Step>| {
            !(errand.is_sturdy && step.shadows.is_empty())
                && errand.avoided.is_none_or(|it| !step.brushed.contains(&it))
        };
        let mut steps: Vec<_> = self.known.iter().filter(is_usable).cloned().collect();
        let (inherited, mut batches) = (steps.len(), vec![0.0; steps.len()]);
        let mut costs = HashMap::new();
        let mut ways = self.graph.ways_to(errand.goals, errand.avoided);
        let left = steps.iter().map(|step| ways[step.node.index()].0).fold(f32::INFINITY, f32::min);
        let longest = if errand.avoided.is_some() { LONGEST_SKIP } else { LONGEST_ROUTE };
        let limit = meter.ticks() + LEAST_TICKS + (left.min(longest) * TICKS_A_SECOND) as u64;
        let mut best: Option<Box<Step>> = None;
        for batch in 1.. {
            let score = |index: usize| steps[index].score(&ways) + BATCH_COST * batches[index];
            // Any way will do to show a skip, but the way to a goal should be a good one.
            let to_beat = best.as_ref().map(|best| if errand.avoided.is_some() { 0.0 } else { best.score(&ways) });
            let mut open: Vec<_> =
                (0..steps.len()).filter(|&it| score(it) < to_beat.unwrap_or(f32::INFINITY)).collect();
            if open.is_empty() || meter.ticks() > limit {
                break;
            } else if meter.is_past(SHARE) {
                meter.left_unchecked |= errand.avoided.is_some();
                break;
            }
            open.sort_by(|&a, &b| score(a).total_cmp(&score(b)));
            let picks: Vec<_> = open.into_iter().take(BEAM).cycle().take(BEAM * TRIES).collect();
            picks.iter().for_each(|&pick| batches[pick] += 1.0 / TRIES as f32);
            let (context, ticks) = (self.context, meter.ticks());
            let attempt = Attempt { context, graph: &self.graph, errand, steps: &steps, ways: &ways, costs: &costs };
            let trials = picks.par_iter().with_max_len(1).enumerate();
            let trials: Vec<_> =
                trials.map(|(trial, &pick)| attempt.try_one(pick, &mut context.rng(ticks, trial))).collect();
            meter.spend(trials.iter().map(|trial| trial.ticks + 1).sum());

            trials.iter().for_each(|trial| self.judge_link(trial, &ways));
            let (arrivals, others): (Vec<_>, Vec<_>) =
                trials.into_iter().filter_map(|trial| trial.step).partition(|step| self.goal_at(step).is_some());
            best = best.into_iter().chain(arrivals).min_by(|a, b| a.score(&ways).total_cmp(&b.score(&ways)));
            for step in others {
                if costs.get(&step.node).is_none_or(|&cost| step.cost + step.risk < cost) {
                    costs.insert(step.node, step.cost + step.risk);
                    steps.push(Arc::from(step));
                    batches.push(0.0);
                }
            }
            if batch % REPLANNING == 0 {
                ways = self.graph.ways_to(errand.goals, errand.avoided);
            }
        }
        let last = best?;
        let way = std::iter::successors(last.before, |&index| steps[index].before.filter(|_| index >= inherited));
        self.known.extend(way.filter(|&index| index >= inherited).map(|index| steps[index].clone()));
        self.goal_at(&last).map(|goal| (goal, last.trail))
    }

    fn goal_at(&self, step: &Step) -> Option<usize> {
        if let Node::Goal(goal) = self.graph.links[step.node] { Some(goal) } else { None }
    }

    /// A link that did not bring the run as far as it promised becomes dearer.
    fn judge_link(&mut self, trial: &Trial, ways: &[(f32, Option<EdgeIndex>)]) {
        let Some((link, (_, end))) = trial.link.and_then(|link| Some((link, self.graph.links.edge_endpoints(link)?)))
        else {
            return;
        };
        let cost = &mut self.graph.links[link].cost;
        if trial.step.as_ref().is_none_or(|step| ways[step.node.index()].0 > ways[end.index()].0 + *cost / 2.0) {
            *cost += 0.5 + cost.min(10.0) * 0.3;
        }
    }
}
