//! Searches a level for what the player can reach, by playing it with the real player core on Rapier's queries.
//!
//! [`search`] is the way in. Whatever it says was reached comes with a replay that it has played; what it has not
//! found may still be possible.

mod budget;
mod goal;
mod hazards;
mod limits;
mod moves;
mod play;
mod recording;
pub mod report;
mod routes;
mod rules;
mod search;

use freerun_core::math::Pose;
use freerun_map::{Level, Problem};
use glam::Vec3;

use self::budget::Meter;
pub use self::budget::{Budget, Progress};
pub use self::goal::entities_called;
use self::play::actor::Actor;
pub use self::play::runner::{Fate, Runner};
pub use self::play::stage::Stage;
use self::report::{Effort, Report};
pub use self::rules::{ENGINE, Rules};
use self::search::explore::Explorer;
use self::search::{Context, bypass};

/// What to search for, and how.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub rules: Rules,
    /// The `targetname`s or classes of the goals, beside the checkpoints.
    pub goals: Vec<String>,
    pub seed: u64,
    pub budget: Budget,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("the map has no player start: add an `info_player_start`")]
    NoStart,
    #[error("no entity has the `targetname` or class {}", Problem::quote(.0))]
    NoSuchEntity(String),
}

/// Searches on all of Rayon's threads, and calls `progress` many times a second.
pub fn search(level: &Level, request: &Request, progress: &mut dyn FnMut(Progress)) -> Result<Report, Error> {
    let mut meter = Meter::new(request.budget, progress);
    let stage = Stage::new(level);
    let goals = goal::find(level, &stage, &request.goals)?;
    let start = level.player_starts().next().ok_or(Error::NoStart)?;
    let header = request.rules.header(start.position.as_vec3());
    let yaw = Pose::new(Vec3::ZERO, start.rotation.as_quat()).heading();
    let context = Context::new(level, Actor::new(&stage, &header, &request.rules, yaw), &goals, request.seed);
    meter.progress.goals = goals.len();

    let mut explorer = Explorer::new(&context);
    explorer.explore(&mut meter);
    let order = bypass::playing_order(&explorer);
    bypass::seek(&mut explorer, &order, &mut meter);
    let dead_ends = explorer.find_traps(&mut meter);
    let (escapes, traps) = (hazards::escapes(&explorer), hazards::traps(&explorer, dead_ends));
    let (places, is_complete): (Vec<_>, _) = (explorer.places().map(hazards::patch).collect(), explorer.is_complete());
    let (goals, skips) = routes::report(explorer, &order, &mut meter);
    meter.spend(0);

    let Progress { ticks, seconds, .. } = meter.progress;
    let (seed, explored, timed_out) = (request.seed, is_complete && !meter.left_unchecked, meter.ran_out_of_time);
    Ok(Report {
        format: report::FORMAT,
        version: report::VERSION,
        start: header.start.position,
        goals,
        skips,
        escapes,
        traps,
        not_modelled: limits::not_modelled(level),
        search: Effort { seed, ticks, seconds, places: places.len(), explored, timed_out },
        places,
    })
}
