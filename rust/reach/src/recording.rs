//! Turns a trail into a replay file, and plays that file to see what it really does.

use freerun_core::input::InputFrame;
use freerun_core::replay::{Header, Recorder, Replay};

use crate::goal::Goal;
use crate::moves::MoveWatch;
use crate::play::actor::Actor;
use crate::play::maneuver::Maneuver;
use crate::play::pilot::Pilot;
use crate::play::runner::Runner;
use crate::play::shadow::Shadow;
use crate::report::{Run, Stretch};
use crate::search::Context;

/// After touching a goal, the player heads into it for up to this many seconds.
const SETTLING: f32 = 0.6;
/// The shadows that judge a finished replay.
const JUDGES: usize = 6;
/// A path has a point after each stretch of this many metres.
const PATH_STEP: f32 = 0.4;

/// Plays on from the first touch of a goal to well inside it, so that a replay does not end on the very edge.
pub fn settle(actor: &mut Actor, goal: &Goal) -> Vec<InputFrame> {
    let target = goal.target(actor.runner.body.position);
    let (mut pilot, mut trial) = (Pilot::new(Maneuver::run_to(target)), actor.clone());
    let distance = |actor: &Actor| actor.runner.body.position.distance(target.point);
    let (mut inputs, mut kept) = (Vec::new(), 0);
    while inputs.len() < actor.rules.ticks(SETTLING) as usize
        && let Some(input) = pilot.step(&mut trial)
    {
        inputs.push(input);
        if trial.runner.fate.is_none() && goal.is_touched(&trial.runner) && distance(&trial) < distance(actor) {
            (*actor, kept) = (trial.clone(), inputs.len());
        }
    }
    inputs.truncate(kept);
    inputs
}

fn write(header: &Header, inputs: &[InputFrame]) -> String {
    let (mut recorder, mut text) = Recorder::start(header.clone());
    let abilities = header.abilities.unwrap_or_default();
    text.extend(inputs.iter().map(|input| recorder.record(input, &header.tuning, &header.settings, abilities)));
    text
}

/// What a replay is meant to show.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    /// It holds from the first tick in which this does.
    pub is_met: &'a (dyn Fn(&Runner) -> bool + Sync),
    /// It is lost if this is touched first.
    pub avoided: Option<&'a Goal>,
}

impl Claim<'_> {
    /// `None` while it is still open.
    fn verdict(&self, runner: &Runner) -> Option<bool> {
        if self.avoided.is_some_and(|goal| goal.is_touched(runner)) {
            Some(false)
        } else if (self.is_met)(runner) {
            Some(true)
        } else {
            runner.fate.map(|_| false)
        }
    }
}

/// Writes `inputs` as a replay, reads it back and plays it. `None` unless it bears the claim out.
pub fn verify(context: &Context, inputs: &[InputFrame], claim: Claim) -> Option<Run> {
    let text = write(context.start.runner.header, inputs);
    let replay = Replay::parse(text.as_bytes()).ok()?;
    let inputs = || replay.ticks.iter().map(|tick| &tick.input);
    let start = Runner::new(context.stage, &replay.header, inputs().next()?);

    let (mut runner, mut watch) = (start.clone(), MoveWatch::default());
    let (mut moves, mut path) = (Vec::new(), Vec::<Stretch>::new());
    let mut last = runner.body.position;
    let holds = inputs().find_map(|input| {
        runner.tick(input);
        let (name, verdict, feet) = (watch.observe(&runner, input), claim.verdict(&runner), runner.body.position);
        moves.extend(name.filter(|name| !moves.contains(name)));
        if path.last().is_none_or(|stretch| name.is_some_and(|name| name != stretch.name)) {
            path.push(Stretch { name: name.unwrap_or("run"), points: vec![last] });
        }
        if verdict.is_some() || feet.distance(last) > PATH_STEP {
            path.last_mut()?.points.push(feet);
            last = feet;
        }
        verdict
    })?;
    path.retain(|stretch| stretch.points.len() > 1);

    let follows = |&judge: &usize| {
        let (mut shadow, mut rng) = (Shadow::of(&start, judge), context.rng(u64::MAX, judge));
        let verdict = inputs().find_map(|input| {
            shadow.tick(input, &mut rng);
            claim.verdict(&shadow.runner)
        });
        verdict == Some(true)
    };
    let sturdiness = || (0..JUDGES).filter(follows).count() as f32 / JUDGES as f32;
    let seconds = context.rules.seconds(runner.ticks);
    holds.then(|| Run { seconds, moves, sturdiness: sturdiness(), path, replay: None, recording: text })
}
