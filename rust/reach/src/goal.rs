//! What the player is meant to get to.

use freerun_core::world::{Capsule, Filter, World};
use freerun_map::classes::Kind;
use freerun_map::{Entity, Level};
use glam::Vec3;

use crate::Error;
use crate::play::maneuver::Target;
use crate::play::runner::Runner;
use crate::play::stage::Stage;
use crate::play::zone::{Figure, Zone};

/// From the body, in metres: a point must be within arm's length, and a solid as near as a wall that is run on.
const POINT_REACH: f32 = 0.7;
const SOLID_REACH: f32 = 0.15;
/// A point that is less than this deep in a solid counts as lying on it.
const SUNK: f32 = 0.15;
/// How far into a volume the player heads, in metres.
const DEPTH: f32 = 1.0;

pub struct Goal {
    pub name: String,
    pub line: u32,
    pub is_checkpoint: bool,
    /// It was asked for by name.
    pub is_named: bool,
    zone: Zone,
    reach: f32,
    /// It is a point in the open, which can't be reached through a wall.
    needs_sight: bool,
    platform: Option<usize>,
}

/// The indices of the entities with this `targetname`, or if there are none, of this class.
pub fn entities_called(level: &Level, name: &str) -> Vec<usize> {
    match level.indices_named(name) {
        [] => (1..level.entities.len()).filter(|&it| level.entities[it].class().eq_ignore_ascii_case(name)).collect(),
        named => named.to_vec(),
    }
}

/// Every checkpoint in the map's order, and then the entities with these `targetname`s or classes.
pub fn find(level: &Level, stage: &Stage, names: &[String]) -> Result<Vec<Goal>, Error> {
    let mut chosen: Vec<_> = level.of_kind(Kind::Checkpoint).map(|entity| (entity, false)).collect();
    for name in names {
        let found = entities_called(level, name);
        if found.is_empty() {
            return Err(Error::NoSuchEntity(name.clone()));
        }
        for entity in found.into_iter().map(|index| &level.entities[index]) {
            match chosen.iter_mut().find(|(other, _)| std::ptr::eq(*other, entity)) {
                Some((_, is_named)) => *is_named = true,
                None => chosen.push((entity, true)),
            }
        }
    }
    Ok(chosen.into_iter().map(|(entity, is_named)| Goal::of(entity, stage, is_named)).collect())
}

impl Goal {
    fn of(entity: &Entity, stage: &Stage, is_named: bool) -> Self {
        let is_point = entity.bounds().is_none();
        let around = stage.fixed.overlap(Capsule::sphere(entity.position.as_vec3(), 0.0), Filter::Solid);
        let is_this = |line| entity.kind == Kind::Platform && line == entity.line;
        Self {
            name: entity.name().map_or_else(|| format!("{}@{}", entity.class(), entity.line), String::from),
            line: entity.line,
            is_checkpoint: entity.kind == Kind::Checkpoint,
            is_named,
            zone: Zone::of(entity),
            reach: match entity.kind {
                _ if is_point => POINT_REACH,
                kind if kind.is_solid() => SOLID_REACH,
                _ => 0.0,
            },
            needs_sight: is_point && around.is_none_or(|hit| hit.distance > -SUNK),
            platform: stage.platforms.iter().position(|platform| is_this(platform.line)),
        }
    }

    /// The box round it: the least corner and the greatest.
    pub fn bounds(&self) -> [Vec3; 2] {
        [self.zone.bounds.mins, self.zone.bounds.maxs]
    }

    /// A quick measure of how far it is from `point`.
    pub fn distance(&self, point: Vec3) -> f32 {
        point.distance(point.clamp(self.zone.bounds.mins, self.zone.bounds.maxs))
    }

    /// How much further the player has to go, unless that is over `limit`. It is 0 once they are there.
    pub fn gap(&self, runner: &Runner, limit: f32) -> Option<f32> {
        let figure = Figure { feet: runner.body.position - runner.offset_of(self.platform), ..runner.figure() };
        let gap = self.zone.gap(figure, limit + self.reach)?;
        let is_hidden = self.needs_sight && gap <= self.reach && self.is_hidden(runner);
        Some(if is_hidden { gap.max(1e-3) } else { (gap - self.reach).max(0.0) }).filter(|&gap| gap <= limit)
    }

    pub fn is_touched(&self, runner: &Runner) -> bool {
        self.gap(runner, 0.0).is_some()
    }

    fn is_hidden(&self, runner: &Runner) -> bool {
        let point = self.zone.bounds.center();
        let is_blocked = |from| runner.world().ray(from, point.move_towards(from, SUNK), Filter::Solid).is_some();
        [runner.eyes(), runner.figure().middle()].into_iter().all(is_blocked)
    }

    /// Where the feet should go, to be well inside it, for a player who comes `from` there.
    pub fn target(&self, from: Vec3) -> Target {
        let point = self.zone.inside(from, DEPTH);
        let lowest = self.zone.nearest(point.with_y(from.y));
        Target { point: point.with_y(lowest.y), platform: self.platform }
    }
}
