//! `FreerunWater`.

use freerun_core::volumes::Effect;
use godot::classes::area_3d::SpaceOverride;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Area3D, IArea3D};
use godot::prelude::*;

use super::host::{Host, accepts, turned, warnings_of};

/// Water, in which the player swims and props float or sink.
///
/// Give it collision shapes, and a mesh to show it. Its collision mask chooses the props. For the player alone, any
/// [Area3D] in the group `freerun_water` will do.
#[derive(GodotClass)]
#[class(tool, init, base = Area3D)]
pub struct FreerunWater {
    /// How it flows, in m/s along this node's own axes.
    #[export]
    #[var(set)]
    current: Vector3,
    /// A prop floats if its mass, over the volume of its shapes, is less than this.
    #[export(range = (0.0, 5000.0, 1.0, or_greater, suffix = "kg/m³"))]
    #[var(set)]
    #[init(val = 1000.0)]
    density: f32,
    host: Host,
    base: Base<Area3D>,
}

#[godot_api]
impl IArea3D for FreerunWater {
    fn on_notification(&mut self, what: Node3DNotification) {
        if Host::heeds(what) {
            let (area, effect) = (self.base().clone(), Some(self.effect()));
            self.host.notify(area, what, effect);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let sets_gravity = self.base().get_gravity_space_override_mode() != SpaceOverride::DISABLED;
        warnings_of(
            &self.base(),
            [(sets_gravity, "It lifts props by itself. Its gravity override acts on them as well.")],
        )
    }
}

#[godot_api]
impl FreerunWater {
    #[func]
    pub(crate) fn set_current(&mut self, current: Vector3) {
        if accepts(&self.base(), "current", current.length()) {
            self.current = current;
        }
    }

    #[func]
    pub(crate) fn set_density(&mut self, density: f32) {
        if accepts(&self.base(), "density", density) {
            self.density = density;
        }
    }
}

impl FreerunWater {
    pub(super) fn effect(&self) -> Effect {
        Effect::Water { current: turned(&self.base(), self.current) * self.current.length(), density: self.density }
    }
}
