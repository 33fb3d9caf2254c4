//! Moves the nodes that stand for the player's chest, and for the parts of them that can be hurt.

use freerun_core::comfort::middle_of_head;
use freerun_core::math::Pose;
use freerun_core::player::Player;
use glam::Vec3;
use godot::classes::Area3D;
use godot::classes::node::ProcessMode;
use godot::prelude::*;

use crate::convert::ToEngine;
use crate::support::Weak;

#[derive(Default)]
pub struct TorsoNodes {
    torso: Weak<Node3D>,
    /// The head's, then the torso's.
    hurtboxes: [Weak<Area3D>; 2],
    layer: u32,
}

impl TorsoNodes {
    pub fn below(player: &Gd<Node>, origin: Option<&Gd<Node>>) -> Self {
        let hurtbox = |name| {
            let mut area = player.try_get_node_as::<Area3D>(name);
            // They are placed in the world, and the body's own moves must not drag them along.
            area.iter_mut().for_each(|area| area.set_as_top_level(true));
            Weak::to(area.as_ref())
        };
        Self {
            torso: Weak::to(origin.and_then(|origin| origin.try_get_node_as("Torso")).as_ref()),
            hurtboxes: ["HeadHurtbox", "TorsoHurtbox"].map(hurtbox),
            layer: 0,
        }
    }

    /// `head` is this frame's, in tracking space.
    pub fn draw(&mut self, core: &Player, head: Pose) {
        if let Some(torso) = self.torso.as_mut() {
            torso.set_transform(core.torso(head).engine().scaled_local(Vector3::splat(core.controls().world_scale)));
        }
    }

    /// On no layer, the hurtboxes cost nothing.
    pub fn place_hurtboxes(&mut self, core: &Player, feet: Vec3, layer: u32) {
        let is_new = std::mem::replace(&mut self.layer, layer) != layer;
        if layer == 0 && !is_new {
            return;
        }
        let (head, scale) = (core.controls().head, core.controls().world_scale);
        let poses = [Pose::new(middle_of_head(head, scale), head.rotation), core.torso(head)];
        for (area, pose) in self.hurtboxes.iter_mut().zip(poses).filter_map(|(area, pose)| Some((area.as_mut()?, pose)))
        {
            area.set_global_transform((core.origin(feet) * pose).engine().scaled_local(Vector3::splat(scale)));
            if is_new {
                area.set_collision_layer(layer);
                area.set_process_mode(if layer == 0 { ProcessMode::DISABLED } else { ProcessMode::INHERIT });
            }
        }
    }
}
