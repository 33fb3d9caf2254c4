//! Reports the way to each goal, and the checkpoints that a way to a later one can miss.

use rayon::prelude::*;

use crate::budget::Meter;
use crate::goal::Goal;
use crate::hazards::run_to;
use crate::play::runner::Runner;
use crate::recording::{Claim, settle, verify};
use crate::report::{Closest, GoalReport, Run, Skip};
use crate::search::explore::{Approach, Explorer};
use crate::search::route::{Errand, Router};
use crate::search::trail::Trail;
use crate::search::{Context, bypass};

pub fn report(explorer: Explorer, order: &[usize], meter: &mut Meter) -> (Vec<GoalReport>, Vec<Skip>) {
    let nearest_first = explorer.nearest_first();
    let Explorer { context, graph, home, approaches, .. } = explorer;
    let mut router = Router::new(context, graph, home.departure.cell, home.actor, home.trail);
    let mut find = |goals: &[usize], avoided, meter: &mut Meter| {
        [true, false].into_iter().find_map(|is_sturdy| router.find(Errand { goals, avoided, is_sturdy }, meter))
    };

    meter.progress.phase = "finding routes";
    let mut trails = vec![None; approaches.len()];
    for &goal in &nearest_first {
        trails[goal] = find(&[goal], None, meter).map(|(_, trail)| trail);
    }
    meter.progress.phase = "finding skips";
    let skips: Vec<_> = (bypass::skippable(context.goals, order).into_iter())
        .filter_map(|(checkpoint, later)| Some((checkpoint, find(later, Some(checkpoint), meter)?)))
        .collect();

    meter.progress.phase = "checking replays";
    meter.spend(0);
    let describe_goal = |((goal, approach), trail)| describe(context, goal, approach, trail);
    let describe_skip = |(skipped, (to, trail)): (usize, (usize, Trail))| {
        let (checkpoint, to) = (&context.goals[skipped], &context.goals[to]);
        let run = arrive(context, &trail, to, Some(checkpoint))?;
        Some(Skip { checkpoint: checkpoint.name.clone(), line: checkpoint.line, to: to.name.clone(), run })
    };
    rayon::join(
        || context.goals.par_iter().zip(&approaches).zip(trails).map(describe_goal).collect(),
        || skips.into_par_iter().filter_map(describe_skip).collect(),
    )
}

fn arrive(context: &Context, trail: &Trail, goal: &Goal, avoided: Option<&Goal>) -> Option<Run> {
    let mut actor = context.start.clone();
    let mut inputs = trail.play(&mut actor);
    inputs.extend(settle(&mut actor, goal));
    let is_met = |runner: &Runner| runner.fate.is_none() && goal.is_touched(runner);
    verify(context, &inputs, Claim { is_met: &is_met, avoided })
}

fn describe(context: &Context, goal: &Goal, approach: &Approach, route: Option<Trail>) -> GoalReport {
    let Approach { gap, evidence } = approach;
    // Failing a route, the exploration's own run will do, however roundabout.
    let mut trails = route.iter().chain((*gap == 0.0).then_some(&evidence.trail));
    let run = trails.find_map(|trail| arrive(context, trail, goal, None));
    let closest =
        run.is_none().then(|| Closest { distance: *gap, position: evidence.point, run: run_to(context, evidence) });
    GoalReport { name: goal.name.clone(), line: goal.line, reached: run.is_some(), bounds: goal.bounds(), run, closest }
}
