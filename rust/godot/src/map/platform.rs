use freerun_map::platform::{Progress, Trip};
use godot::classes::notify::Node3DNotification;
use godot::classes::{AnimatableBody3D, Engine, IAnimatableBody3D};
use godot::prelude::*;

use super::crush::CrushTest;
use super::geometry::vector;
use super::nearby::NearbyBodies;
use crate::convert::ToGlam;

/// Where a platform was after the last tick, in its parent's space.
#[derive(Clone, Copy)]
struct Placement {
    home: Vector3,
    position: Vector3,
}

/// A platform that travels through its stops and home again, carrying what stands on it.
///
/// Rather than squeeze a body against something fixed, it goes back to the stop that it came from, waits, and tries
/// again.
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
    progress: Progress,
    placement: Option<Placement>,
    /// Made at the first move, so that a platform can be made on any thread.
    nearby: Option<NearbyBodies>,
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
        self.progress.trigger();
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

    /// For a player whom this tick's move would crush: undoes that move and reverses. Call it before the physics step.
    /// Further calls do nothing, and return false, until the platform has backed off.
    pub(crate) fn turn_back(&mut self) -> bool {
        let trip = self.trip();
        if self.progress.has_just_turned(&trip) || !self.base().is_inside_tree() || !self.base().can_process() {
            return false;
        }
        self.progress.turn_back(&trip);
        self.place(&trip);
        self.base_mut().force_update_transform();
        true
    }

    fn advance(&mut self) {
        if self.progress.is_idle() && !self.autostart {
            return;
        }
        let trip = self.trip();
        self.progress.advance(&trip, self.base().get_physics_process_delta_time(), self.autostart);
        if self.is_blocked(self.next_placement(&trip).position - self.base().get_position()) {
            self.progress.turn_back(&trip);
        }
        self.place(&trip);
    }

    fn next_placement(&self, trip: &Trip) -> Placement {
        // If something else has moved the platform, its whole path goes along.
        let position = self.base().get_position();
        let home = self.placement.map_or(position, |last| last.home + (position - last.position));
        Placement { home, position: home + vector(self.progress.offset(trip)) }
    }

    fn place(&mut self, trip: &Trip) {
        let placement = self.next_placement(trip);
        self.placement = Some(placement);
        // Even a move by nothing would come back as a notification.
        if placement.position != self.base().get_position() {
            self.base_mut().set_position(placement.position);
        }
    }

    /// Whether a `step`, in the parent's space, would squeeze any bodies. If so, it stops them.
    fn is_blocked(&mut self, step: Vector3) -> bool {
        if step == Vector3::ZERO {
            return false;
        }
        let body = self.base().clone();
        let motion = body.get_parent_node_3d().map_or(step, |parent| parent.get_global_basis() * step);
        let bodies = self.nearby.get_or_insert_default().find(&body, motion);
        if bodies.is_empty() {
            return false;
        }
        let mut test = CrushTest::new(body.get_rid(), motion);
        // Every body is tested, so that each squeezed one is stopped.
        let is_blocked = bodies.into_iter().filter(|&body| test.squeezes(body)).count() > 0;
        if is_blocked {
            test.stop_squeezed();
        }
        is_blocked
    }
}
