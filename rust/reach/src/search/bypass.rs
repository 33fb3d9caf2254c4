//! Looks for ways round checkpoints, which exploring at random seldom happens on.

use std::collections::HashSet;

use glam::{BVec3, Vec3};
use rand::RngExt;

use super::BRUSHING;
use super::cell::Cell;
use super::explore::{Entry, Explorer};
use super::graph::Node;
use super::selection::{self, Aim};
use crate::budget::Meter;
use crate::goal::Goal;

/// Batches for each checkpoint, and the most ticks for all of them, unless the search is to be thorough.
const ROUNDS: usize = 8;
const MOST_TICKS: u64 = 800_000;
const THOROUGH_ROUNDS: usize = 60;
/// The share of the budget by which it must end.
const SHARE: f32 = 0.7;
/// A trial heads for the nearest of up to this many random places beyond the checkpoint.
const CHOICES: usize = 200;

/// The goals that have been reached, in the order in which a player is meant to come to them.
///
/// Checkpoints go by the numbers that end their names if each has its own, and otherwise by how far they are from the
/// start. Goals that were asked for by name come last.
pub fn playing_order(explorer: &Explorer) -> Vec<usize> {
    let (goals, mut order) = (explorer.context.goals, explorer.nearest_first());
    let number = |goal: &Goal| -> Option<u64> {
        let stem = goal.name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        // The name of an entity that has none ends in its line.
        goal.name[stem.len()..].parse().ok().filter(|_| goal.is_checkpoint && !stem.ends_with('@'))
    };
    let (mut seen, mut unnamed) = (HashSet::new(), order.iter().map(|&goal| &goals[goal]).filter(|it| !it.is_named));
    let is_numbered = unnamed.all(|goal| number(goal).is_some_and(|number| seen.insert(number)));
    order.sort_by_key(|&goal| {
        let number = number(&goals[goal]).filter(|_| is_numbered);
        (goals[goal].is_named && number.is_none(), number)
    });
    order
}

/// Each checkpoint in `order` that has goals after it, and those goals.
pub fn skippable<'a>(goals: &[Goal], order: &'a [usize]) -> Vec<(usize, &'a [usize])> {
    let all = (1..order.len()).map(|next| (order[next - 1], &order[next..]));
    all.filter(|&(goal, _)| goals[goal].is_checkpoint).collect()
}

pub fn seek(explorer: &mut Explorer, order: &[usize], meter: &mut Meter) {
    meter.progress.phase = "going round checkpoints";
    let (rounds, limit) =
        if meter.budget.is_thorough { (THOROUGH_ROUNDS, u64::MAX) } else { (ROUNDS, meter.ticks() + MOST_TICKS) };
    let mut open = skippable(explorer.context.goals, order);
    for _ in 0..rounds {
        open.retain(|&(checkpoint, later)| {
            meter.ticks() < limit
                && !meter.is_past(explorer.share(SHARE))
                && try_round(explorer, checkpoint, later, meter)
        });
    }
}

/// Plays a batch from before a checkpoint to beyond it. False if there is a way round already, or nothing to try.
fn try_round(explorer: &mut Explorer, checkpoint: usize, later: &[usize], meter: &mut Meter) -> bool {
    let (graph, home) = (&explorer.graph, explorer.home.departure.cell);
    let ways = graph.ways_to(later, Some(checkpoint));
    let is_beyond = |cell: Cell| graph.find(Node::Place(cell)).is_some_and(|node| ways[node.index()].0.is_finite());
    let beyond: Vec<Vec3> = explorer.places().filter(|entry| is_beyond(entry.cell)).map(|entry| entry.point).collect();
    if is_beyond(home) || beyond.is_empty() {
        return false;
    }
    let before = graph.places_from(home, checkpoint);
    let is_before = |entry: &Entry| {
        let departure = entry.snapshot.as_ref().map(|snapshot| &snapshot.departure);
        departure.is_some_and(|it| before.contains(&it.cell) && !it.brushed.contains(&checkpoint))
    };
    let (mut picks, mut rng) =
        (selection::near_goal(explorer, checkpoint, is_before), explorer.context.rng(meter.ticks(), usize::MAX));
    let ([min, max], radius) =
        (explorer.context.goals[checkpoint].bounds(), explorer.home.actor.runner.player.physique().radius);
    for pick in picks.iter_mut().step_by(2) {
        let from = explorer.entries[pick.entry].point;
        let choices = (0..rng.random_range(1..=CHOICES)).map(|_| beyond[rng.random_range(0..beyond.len())]);
        let Some(to) = choices.min_by(|a, b| a.distance(from).total_cmp(&b.distance(from))) else { continue };
        // Past one of the checkpoint's corners, or else over or under it.
        let room = radius + rng.random::<f32>().powi(2) + BRUSHING;
        let corner = Vec3::select(BVec3::new(rng.random(), false, rng.random()), min - room, max + room);
        pick.aim = Aim::Point { to, via: rng.random_bool(0.5).then_some(corner.with_y(from.y)) };
    }
    explorer.run(&picks, meter);
    !picks.is_empty()
}
