//! Which cells the exploration plays on from next.

use glam::Vec3;

use super::explore::{Entry, Explorer};

/// Trials in a batch. It is the most cores that can be used.
const BATCH: usize = 128;
/// A cell that has been tried once more counts as this many metres further from a goal.
const METRES_A_TRY: f32 = 0.5;
/// A batch heads for no more than this many of the missing goals, taking them in turn.
const GOALS_A_BATCH: usize = 4;

#[derive(Clone, Copy)]
pub enum Aim {
    Anywhere,
    /// That goal, or else anywhere: the straight way to it may be the wrong one.
    Goal(usize),
    /// That point, perhaps by way of another.
    Point {
        to: Vec3,
        via: Option<Vec3>,
    },
}

/// One trial, from the entry with this index.
#[derive(Clone, Copy)]
pub struct Pick {
    pub entry: usize,
    pub aim: Aim,
}

/// `count` picks of the entries to which `score` gives the least, `each` times each. Newer ones win ties.
fn best(entries: &[Entry], count: usize, each: usize, score: impl Fn(&Entry) -> Option<f32>) -> Vec<usize> {
    let live = entries.iter().enumerate().filter(|(_, entry)| entry.snapshot.is_some());
    let mut scored: Vec<_> = live.filter_map(|(index, entry)| Some((score(entry)?, index))).collect();
    let order = |a: &(f32, usize), b: &(f32, usize)| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1));
    let distinct = count.div_ceil(each);
    if scored.len() > distinct {
        scored.select_nth_unstable_by(distinct, order);
        scored.truncate(distinct);
    }
    scored.sort_by(order);
    scored.into_iter().map(|(_, index)| index).cycle().take(count).collect()
}

fn aimless(entries: Vec<usize>) -> impl Iterator<Item = Pick> {
    entries.into_iter().map(|entry| Pick { entry, aim: Aim::Anywhere })
}

/// `count` picks of those entries that are near a goal and have not been tried much. A quarter are flights.
fn nearest(
    explorer: &Explorer,
    goal: usize,
    count: usize,
    is_fit: impl Fn(&Entry) -> bool,
) -> impl Iterator<Item = usize> {
    let score = |entry: &Entry, is_place| {
        // A flight has fewer ways to go on than a place, so its tries count for more.
        let tries = entry.tries as f32 * if is_place { 1.0 } else { 2.0 };
        let score = || explorer.context.goals[goal].distance(entry.point) + METRES_A_TRY * tries;
        (entry.cell.is_place() == is_place && is_fit(entry)).then(score)
    };
    let aloft = best(&explorer.entries, count / 4, 2, |entry| score(entry, false));
    best(&explorer.entries, count - aloft.len(), 2, |entry| score(entry, true)).into_iter().chain(aloft)
}

/// A whole batch from round a goal.
pub fn near_goal(explorer: &Explorer, goal: usize, is_fit: impl Fn(&Entry) -> bool) -> Vec<Pick> {
    aimless(nearest(explorer, goal, BATCH, is_fit).collect()).collect()
}

/// Up to half of a batch goes to the cells nearest to missing goals, and the rest to those that are least tried.
pub fn for_exploring(explorer: &Explorer, batch: usize) -> Vec<Pick> {
    let (entries, missing) = (&explorer.entries, explorer.missing().collect::<Vec<_>>());
    let wanted = missing.iter().cycle().skip(batch * GOALS_A_BATCH % missing.len().max(1));
    let (goals, mut picks) = (missing.len().min(GOALS_A_BATCH), Vec::new());
    for &goal in wanted.take(goals) {
        let nearest = nearest(explorer, goal, BATCH / 2 / goals, |_| true);
        picks.extend(nearest.map(|entry| Pick { entry, aim: Aim::Goal(goal) }));
    }
    let tries = |entry: &Entry, is_place| (entry.cell.is_place() == is_place).then_some(entry.tries as f32);
    picks.extend(aimless(best(entries, (BATCH - picks.len()) / 5, 1, |entry| tries(entry, false))));
    picks.extend(aimless(best(entries, BATCH - picks.len(), 2, |entry| tries(entry, true))));
    picks
}

/// Only places that seem to have no way out, and the flights that begin in them.
pub fn for_escaping(explorer: &Explorer, is_suspect: impl Fn(&Entry) -> bool) -> Vec<Pick> {
    let tries = |entry: &Entry, is_place| {
        (entry.cell.is_place() == is_place && is_suspect(entry)).then_some(entry.tries as f32)
    };
    let mut picks: Vec<_> = aimless(best(&explorer.entries, BATCH / 4, 2, |entry| tries(entry, false))).collect();
    picks.extend(aimless(best(&explorer.entries, BATCH - picks.len(), 4, |entry| tries(entry, true))));
    picks
}
