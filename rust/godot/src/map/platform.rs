use freerun_map::platform::Trip;
use godot::classes::notify::Node3DNotification;
use godot::classes::{AnimatableBody3D, Engine, IAnimatableBody3D};
use godot::prelude::*;

use super::geometry::vector;
use crate::convert::ToGlam;

/// A platform that travels through its stops and home again, carrying what stands on it.
///
/// It moves in the physics tick, and turns [member AnimatableBody3D.sync_to_physics] off so that it
/// also follows its parent.
#[derive(GodotClass)]
#[class(tool, init, base = AnimatableBody3D)]
pub struct FreerunPlatform {
    /// Offsets from where it starts, in metres along its parent's axes.
    #[export]
    stops: PackedVector3Array,
    /// From the last stop it goes straight home, rather than back through the others.
    #[export]
    looped: bool,
    /// Its average speed. It eases in and out, and is half as fast again midway.
    #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m/s"))]
    #[init(val = 2.0)]
    speed: f64,
    /// How long it rests at each stop and at home.
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "s"))]
    #[init(val = 1.0)]
    wait: f64,
    /// Keeps moving. If off, it makes one round trip for each [method trigger].
    #[export]
    #[init(val = true)]
    autostart: bool,
    /// Seconds into the trip, or `None` while it waits for a trigger.
    elapsed: Option<f64>,
    /// Its home and its position, as of the last tick.
    placed: Option<(Vector3, Vector3)>,
    base: Base<AnimatableBody3D>,
}

#[godot_api]
impl IAnimatableBody3D for FreerunPlatform {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::READY if !Engine::singleton().is_editor_hint() => {
                self.base_mut().set_sync_to_physics(false);
                self.base_mut().set_physics_process_internal(true);
            }
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => self.advance(),
            _ => {}
        }
    }

    fn on_set(&mut self, _property: StringName, _value: Variant) -> bool {
        super::refresh_warnings(&self.base().clone().upcast());
        false
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let stuck = self.trip().seconds() == 0.0;
        stuck.then(|| "It can't move: give it a speed, and a stop away from its start.".into()).into_iter().collect()
    }
}

#[godot_api]
impl FreerunPlatform {
    /// Starts a round trip, unless one is under way.
    #[func]
    fn trigger(&mut self) {
        self.elapsed.get_or_insert(0.0);
    }
}

impl FreerunPlatform {
    pub(super) fn create(trip: &Trip, autostart: bool) -> Gd<Self> {
        let mut node = Self::new_alloc();
        node.set_sync_to_physics(false);
        let mut platform = node.bind_mut();
        platform.stops = trip.stops.iter().copied().map(vector).collect();
        (platform.looped, platform.speed, platform.wait) = (trip.looped, trip.speed, trip.wait);
        platform.autostart = autostart;
        drop(platform);
        node
    }

    fn trip(&self) -> Trip {
        let stops = self.stops.as_slice().iter().map(|stop| stop.glam().as_dvec3()).collect();
        Trip { stops, looped: self.looped, speed: self.speed, wait: self.wait }
    }

    fn advance(&mut self) {
        let Some(elapsed) = self.elapsed.or(self.autostart.then_some(0.0)) else { return };
        let trip = self.trip();
        let (elapsed, whole) = (elapsed + self.base().get_physics_process_delta_time(), trip.seconds());
        self.elapsed = (elapsed < whole || (self.autostart && whole > 0.0)).then(|| elapsed % whole);

        // If something else has moved the platform, its whole path goes along.
        let position = self.base().get_position();
        let home = self.placed.map_or(position, |(home, last)| home + (position - last));
        let position = home + vector(trip.offset(self.elapsed.unwrap_or_default()));
        self.placed = Some((home, position));
        self.base_mut().set_position(position);
    }
}
