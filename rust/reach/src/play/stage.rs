//! What every run in a level shares.

use freerun_map::classes::Kind;
use freerun_map::{Entity, Level};
use freerun_sim::scene::Scene;
use rapier3d::prelude::Aabb;

use super::platform::Platform;
use super::zone::{Zone, aabb};

/// A player who is this many metres below everything in the level has left it.
const ABYSS: f32 = 3.0;

/// A region that sets platforms going.
pub(crate) struct Trigger {
    pub zone: Zone,
    pub once: bool,
    pub platforms: Vec<usize>,
}

/// A level, ready to be played by any number of threads.
pub struct Stage {
    pub(crate) fixed: Scene,
    pub(crate) platforms: Vec<Platform>,
    pub(crate) triggers: Vec<Trigger>,
    pub(crate) kill_volumes: Vec<Zone>,
    /// Round each volume, and each platform's path.
    pub(crate) regions: Vec<Aabb>,
    pub(crate) checkpoints: Vec<Aabb>,
    /// The height below which the player has left the level.
    pub(crate) bottom: f32,
}

impl Stage {
    pub fn new(level: &Level) -> Self {
        let platforms: Vec<_> = level.of_kind(Kind::Platform).filter_map(|it| Platform::of(it, level)).collect();
        let index_of = |entity: &Entity| {
            let found = platforms.binary_search_by_key(&entity.line, |platform| platform.line);
            found.ok().filter(|_| entity.kind == Kind::Platform)
        };
        let with_brushes = |kind| level.of_kind(kind).filter(|entity| entity.bounds().is_some());
        let triggers = with_brushes(Kind::Trigger).chain(with_brushes(Kind::Checkpoint)).filter_map(|entity| {
            let targets = entity.targets().into_iter().flat_map(|(_, name)| level.named(name));
            // A checkpoint's first target is its respawn point.
            let targets = targets.skip(usize::from(entity.kind == Kind::Checkpoint));
            let waiting: Vec<_> = targets.filter_map(index_of).filter(|&index| !platforms[index].repeats).collect();
            let once = entity.flag("once").unwrap_or_default();
            (!waiting.is_empty()).then(|| Trigger { zone: Zone::of(entity), once, platforms: waiting })
        });
        let triggers = triggers.collect();

        let played = level.entities.iter().filter(|entity| entity.kind != Kind::Illusion);
        let lowest = played.map(|entity| entity.bounds().map_or(entity.position.y, |bounds| bounds.min.y) as f32);
        let lowest = lowest.chain(platforms.iter().map(|platform| platform.swept.mins.y));
        let volumes = level.entities.iter().filter(|entity| entity.kind.is_volume() || entity.kind == Kind::Water);
        let regions = volumes.filter_map(Entity::bounds).map(aabb).chain(platforms.iter().map(|it| it.swept));
        Self {
            regions: regions.collect(),
            checkpoints: level.of_kind(Kind::Checkpoint).filter_map(Entity::bounds).map(aabb).collect(),
            bottom: lowest.fold(f32::INFINITY, f32::min) - ABYSS,
            fixed: Scene::with_solids(level, level.solids().filter(|entity| index_of(entity).is_none())),
            kill_volumes: with_brushes(Kind::KillVolume).map(Zone::of).collect(),
            platforms,
            triggers,
        }
    }
}
