//! Presses buttons for a player whose hands can't reach out.

use freerun_core::tracking::Button;
use godot::classes::{PhysicsRayQueryParameters3D, RigidBody3D};
use godot::prelude::*;

use super::button::FreerunButton;
use crate::groups;
use crate::support::{Weak, name};

/// From the eyes, in metres.
const REACH: f32 = 2.0;
/// The player's own bodies that the view may pass through: capsule, feet and hands.
const OWN_BODIES: usize = 4;

/// The button that the grip key is holding in.
#[derive(Default)]
pub struct DesktopPress(Weak<FreerunButton>);

impl DesktopPress {
    /// `player` is the id of the player, or of any node below it.
    pub fn tick(&mut self, player: InstanceId, grip: Button) {
        if grip.pressed {
            self.0 = Weak::to(button_in_view(player).as_ref());
        } else if !grip.held {
            self.0 = Weak::default();
        }
        if let Some(button) = self.0.as_mut() {
            button.bind_mut().press();
        }
    }
}

fn button_in_view(player: InstanceId) -> Option<Gd<FreerunButton>> {
    let camera = Gd::<Node>::try_from_instance_id(player).ok()?.get_viewport()?.get_camera_3d()?;
    let (eyes, mut space) = (camera.get_global_transform(), camera.get_world_3d()?.get_direct_space_state()?);
    let mut ray = PhysicsRayQueryParameters3D::create(eyes.origin, eyes * (Vector3::FORWARD * REACH))?;
    let mut passed = Array::<Rid>::new();
    for _ in 0..=OWN_BODIES {
        let hit = space.intersect_ray(&ray);
        let body = hit.get("collider")?.try_to::<Gd<RigidBody3D>>().ok()?;
        if !body.is_class("FreerunHand") && !body.is_in_group(name!(groups::PLAYERS)) {
            return body.get_parent()?.try_cast().ok();
        }
        passed.push(hit.get("rid")?.try_to::<Rid>().ok()?);
        ray.set_exclude(&passed);
    }
    None
}
