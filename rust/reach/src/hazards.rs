//! Reports where the player can leave the level, and where they are stuck in it.

use std::collections::HashMap;

use glam::IVec3;
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use crate::play::runner::{Fate, Runner};
use crate::recording::{Claim, verify};
use crate::report::{Escape, Patch, Run, Trap};
use crate::search::Context;
use crate::search::cell::Cell;
use crate::search::explore::{Entry, Evidence, Explorer};
use crate::search::trail::Trail;

/// Spots in neighbouring cubes of this many metres make one escape.
const CLUSTER: f32 = 4.0;
/// A replay that ends within this many metres of where it should has got there.
const NEAR: f32 = 0.5;
/// Only this many escapes, and as many traps, get a replay.
const MOST_REPLAYS: usize = 20;

pub fn patch(entry: &Entry) -> Patch {
    Patch { middle: entry.cell.middle(entry.point), width: entry.cell.width() }
}

fn run_until(context: &Context, trail: &Trail, is_met: impl Fn(&Runner) -> bool + Sync) -> Option<Run> {
    verify(context, &trail.play(&mut context.start.clone()), Claim { is_met: &is_met, avoided: None })
}

/// The run that is at that point at that tick.
pub fn run_to(context: &Context, Evidence { trail, ticks, point }: &Evidence) -> Option<Run> {
    run_until(context, trail, |runner| runner.ticks == *ticks && runner.body.position.distance(*point) < NEAR)
}

/// Those that are reached soonest come first.
pub fn escapes(explorer: &Explorer) -> Vec<Escape> {
    let mut spots: Vec<&Evidence> = explorer.escapes.iter().collect();
    spots.sort_by_key(|spot| spot.ticks);
    let (mut sets, mut cubes) = (UnionFind::new(spots.len()), HashMap::new());
    for (index, spot) in spots.iter().enumerate() {
        let cube = (spot.point / CLUSTER).floor().as_ivec3();
        for near in (0..27).map(|n| cube.saturating_add(IVec3::new(n % 3, n / 3 % 3, n / 9) - 1)) {
            cubes.get(&near).into_iter().for_each(|&other| _ = sets.union(index, other));
        }
        cubes.insert(cube, index);
    }
    let (mut clusters, mut by_set) = (Vec::<Vec<&Evidence>>::new(), HashMap::new());
    for (index, spot) in spots.into_iter().enumerate() {
        let cluster = *by_set.entry(sets.find(index)).or_insert(clusters.len());
        clusters.resize_with(by_set.len(), Vec::new);
        clusters[cluster].push(spot);
    }
    let describe = |(index, spots): (usize, Vec<&Evidence>)| {
        let run = || run_until(explorer.context, &spots[0].trail, |runner| runner.fate == Some(Fate::Fell));
        let points = spots.iter().map(|spot| spot.point).collect();
        Escape { position: spots[0].point, points, run: (index < MOST_REPLAYS).then(run).flatten() }
    };
    clusters.into_par_iter().enumerate().map(describe).collect()
}

/// The largest come first.
pub fn traps(explorer: &Explorer, mut dead_ends: Vec<Vec<Cell>>) -> Vec<Trap> {
    dead_ends.sort_by_key(|cells| std::cmp::Reverse(cells.len()));
    let describe = |(index, cells): (usize, Vec<Cell>)| {
        let entries = || cells.iter().filter_map(|&cell| explorer.entry(cell));
        let first = entries().map(|entry| &entry.earliest).min_by_key(|earliest| earliest.ticks)?;
        let mut goals: Vec<_> = cells.iter().flat_map(|&cell| explorer.graph.goals_from(cell)).collect();
        goals.sort_unstable();
        goals.dedup();
        Some(Trap {
            position: first.point,
            patches: entries().map(patch).collect(),
            goals: goals.into_iter().map(|goal| explorer.context.goals[goal].name.clone()).collect(),
            run: (index < MOST_REPLAYS).then(|| run_to(explorer.context, first)).flatten(),
        })
    };
    dead_ends.into_par_iter().enumerate().filter_map(describe).collect()
}
