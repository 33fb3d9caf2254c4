//! Moving platforms, and how far each has got in a run.

use freerun_core::world::BodyId;
use freerun_map::platform::Trip;
use freerun_map::{Entity, Level};
use freerun_sim::scene::{Scene, Surfaces};
use glam::Vec3;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::Aabb;

use super::zone::aabb;

/// Marks a platform's [`BodyId`]. The bodies of a [`Scene`] never have this bit.
const PLATFORM: u64 = 1 << 63;

pub struct Platform {
    /// Of the entity in the map.
    pub line: u32,
    /// It goes round for ever, with no trigger.
    pub repeats: bool,
    /// Of a round trip, in seconds.
    pub period: f32,
    /// Round all the places that it goes to.
    pub swept: Aabb,
    /// Its brushes, at home.
    pub scene: Scene,
    pub bounds: Aabb,
    pub surfaces: Surfaces,
    trip: Trip,
}

impl Platform {
    /// `None` if it can't move.
    pub fn of(entity: &Entity, level: &Level) -> Option<Self> {
        let (trip, bounds) = (Trip::of(entity, level), aabb(entity.bounds()?));
        let mut scene = Scene::default();
        scene.add_solid(entity);
        let swept = trip.stops.iter().fold(bounds, |all, stop| all.merged(&bounds.translated(stop.as_vec3())));
        let (period, repeats) = (trip.seconds() as f32, entity.flag("autostart").unwrap_or_default());
        let (line, surfaces) = (entity.line, Surfaces::of(entity));
        (period > 0.0).then_some(Self { line, repeats, period, swept, trip, scene, bounds, surfaces })
    }

    pub fn id_of(index: usize) -> BodyId {
        BodyId::of(PLATFORM | index as u64)
    }

    /// The index of the platform that has this id, if one does.
    pub fn index_of(id: BodyId) -> Option<usize> {
        (id.object & PLATFORM != 0).then_some((id.object & !PLATFORM) as usize)
    }

    /// From home, so many seconds after it first set out.
    pub fn offset(&self, seconds: f64) -> Vec3 {
        self.trip.offset(if self.repeats { seconds % self.trip.seconds() } else { seconds }).as_vec3()
    }
}

/// One platform in one run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ride {
    /// Since it set out. `None` while it waits for a trigger.
    pub ticks: Option<u32>,
    pub offset: Vec3,
    pub velocity: Vec3,
}

impl Ride {
    pub fn advance(&mut self, platform: &Platform, tick_rate: u32) {
        let Some(ticks) = self.ticks else { return };
        let seconds = f64::from(ticks + 1) / f64::from(tick_rate);
        let offset = platform.offset(seconds);
        (self.velocity, self.offset) = ((offset - self.offset) * tick_rate as f32, offset);
        self.ticks = (platform.repeats || seconds < f64::from(platform.period)).then_some(ticks + 1);
    }
}
