//! `FreerunPad`.

use freerun_core::volumes::{Effect, Pad};
use godot::classes::notify::Node3DNotification;
use godot::classes::{Area3D, IArea3D};
use godot::prelude::*;

use super::host::{Host, accepts, turned, warnings_of};
use crate::convert::ToGlam;

/// A jump pad, which launches the player and props along its axis or in an arc to a target.
///
/// Give it collision shapes: a slab on a floor or wall, or a disc in the air. It acts on the bodies in its collision
/// mask, once each time that they touch it.
#[derive(GodotClass)]
#[class(tool, init, base = Area3D)]
pub struct FreerunPad {
    /// While off, it launches nothing.
    #[export]
    #[init(val = true)]
    enabled: bool,
    /// The way that it launches, in this node's own axes. Speed across that is kept. Its length does not matter.
    #[export]
    #[var(set)]
    #[init(val = Vector3::UP)]
    direction: Vector3,
    /// The speed along `direction` that it gives, unless the body has more. With no gravity, also the speed to `target`.
    #[export(range = (0.0, 40.0, 0.1, or_greater, suffix = "m/s"))]
    #[var(set)]
    #[init(val = 12.0)]
    speed: f32,
    /// A [Node3D] to land on, from anywhere on the pad and at any speed. If set, `direction` is not used.
    #[export]
    pub(crate) target: NodePath,
    /// How far the arc to `target` rises above the higher of its two ends.
    #[export(range = (0.05, 50.0, 0.05, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 2.0)]
    arc_height: f32,
    host: Host,
    base: Base<Area3D>,
}

#[godot_api]
impl IArea3D for FreerunPad {
    fn on_notification(&mut self, what: Node3DNotification) {
        if Host::heeds(what) {
            let (area, effect) = (self.base().clone(), self.enabled.then(|| self.effect()));
            self.host.notify(area, what, effect);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let is_aimed = !self.target.is_empty();
        let own = [
            (is_aimed && self.target_node().is_none(), "`target` is no Node3D, so it launches along `direction`."),
            (!is_aimed && self.direction == Vector3::ZERO, "`direction` is zero, so it gives no speed."),
        ];
        warnings_of(&self.base(), own)
    }
}

#[godot_api]
impl FreerunPad {
    /// It has launched `body`, which is a player or a prop.
    #[signal]
    fn launched(body: Gd<Node3D>);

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

    #[func]
    pub(crate) fn set_arc_height(&mut self, arc_height: f32) {
        if accepts(&self.base(), "arc_height", arc_height) {
            self.arc_height = arc_height;
        }
    }
}

impl FreerunPad {
    fn target_node(&self) -> Option<Gd<Node3D>> {
        let is_set = !self.target.is_empty() && self.base().is_inside_tree();
        is_set.then(|| self.base().try_get_node_as::<Node3D>(&self.target))?.filter(|node| node.is_inside_tree())
    }

    pub(super) fn effect(&self) -> Effect {
        let target = self.target_node().map(|node| node.get_global_position().glam()).filter(|it| it.is_finite());
        let Self { speed, arc_height, .. } = *self;
        Effect::Pad(Pad { direction: turned(&self.base(), self.direction), speed, target, arc_height })
    }
}
