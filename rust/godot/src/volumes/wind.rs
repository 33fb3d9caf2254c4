//! `FreerunWind`.

use freerun_core::volumes::Effect;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Area3D, IArea3D};
use godot::prelude::*;

use super::host::{Host, accepts, turned, warnings_of};

/// Moving air, which carries the player and props: a gale, a fan or an updraught.
///
/// Give it collision shapes. It acts on the bodies in its collision mask. Winds that overlap add up.
#[derive(GodotClass)]
#[class(tool, init, base = Area3D)]
pub struct FreerunWind {
    /// While off, the air is still.
    #[export]
    #[init(val = true)]
    enabled: bool,
    /// The way that it blows, in this node's own axes. Its length does not matter.
    #[export]
    #[var(set)]
    #[init(val = Vector3::UP)]
    direction: Vector3,
    /// With the default tuning, an updraught lifts the player from 10 m/s.
    #[export(range = (0.0, 60.0, 0.1, or_greater, suffix = "m/s"))]
    #[var(set)]
    #[init(val = 15.0)]
    speed: f32,
    host: Host,
    base: Base<Area3D>,
}

#[godot_api]
impl IArea3D for FreerunWind {
    fn on_notification(&mut self, what: Node3DNotification) {
        if Host::heeds(what) {
            let (area, effect) = (self.base().clone(), self.enabled.then(|| self.effect()));
            self.host.notify(area, what, effect);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings_of(&self.base(), [(self.direction == Vector3::ZERO, "`direction` is zero, so the air is still.")])
    }
}

#[godot_api]
impl FreerunWind {
    #[func]
    pub(crate) fn set_direction(&mut self, direction: Vector3) {
        if accepts(&self.base(), "direction", direction.length()) {
            self.direction = direction;
        }
    }

    #[func]
    pub(crate) fn set_speed(&mut self, speed: f32) {
        if accepts(&self.base(), "speed", speed) {
            self.speed = speed;
        }
    }
}

impl FreerunWind {
    pub(super) fn effect(&self) -> Effect {
        Effect::Wind(turned(&self.base(), self.direction) * self.speed)
    }
}
