//! Moves the nodes that stand for the player's chest, and for the parts of them that can be hurt.

use freerun_core::comfort::middle_of_head;
use freerun_core::math::Pose;
use freerun_core::player::Player;
use freerun_core::world::Capsule;
use glam::Vec3;
use godot::classes::node::ProcessMode;
use godot::classes::{Area3D, CapsuleShape3D, CollisionShape3D, SphereShape3D};
use godot::prelude::*;

use crate::convert::{ToEngine, ToGlam};
use crate::support::{Weak, child};

/// The head and the torso of `player.tscn`, for a player whose own hurtboxes are neither spheres nor capsules.
const USUAL_SHAPES: [Capsule; 2] = [
    Capsule { a: Vec3::ZERO, b: Vec3::ZERO, radius: 0.12 },
    Capsule { a: Vec3::new(0.0, 0.03, 0.0), b: Vec3::new(0.0, -0.33, 0.0), radius: 0.17 },
];

#[derive(Default)]
pub struct TorsoNodes {
    torso: Weak<Node3D>,
    /// The head's, then the torso's.
    hurtboxes: [Weak<Area3D>; 2],
    colliders: [Weak<CollisionShape3D>; 2],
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
        let hurtboxes = ["HeadHurtbox", "TorsoHurtbox"].map(hurtbox);
        let collider = |area: &Weak<Area3D>| Weak::to(area.get().and_then(|area| child(&area.upcast())).as_ref());
        Self {
            colliders: hurtboxes.each_ref().map(collider),
            torso: Weak::to(origin.and_then(|origin| origin.try_get_node_as("Torso")).as_ref()),
            hurtboxes,
            layer: 0,
        }
    }

    /// `head` is this frame's, in tracking space.
    pub fn draw(&mut self, core: &Player, head: Pose) {
        if let Some(torso) = self.torso.as_mut() {
            torso.set_transform(core.torso(head).engine().scaled_local(Vector3::splat(core.controls().world_scale)));
        }
    }

    /// The head's and the torso's, in the world.
    pub fn shapes(&self, core: &Player, feet: Vec3) -> [Capsule; 2] {
        let (poses, scale) = (poses(core, feet), core.controls().world_scale);
        [0, 1].map(|part| {
            let Capsule { a, b, radius } =
                self.colliders[part].as_ref().and_then(shape_of).unwrap_or(USUAL_SHAPES[part]);
            Capsule { a: a * scale, b: b * scale, radius: radius * scale }.placed(poses[part])
        })
    }

    /// On no layer, the hurtboxes cost nothing.
    pub fn place_hurtboxes(&mut self, core: &Player, feet: Vec3, layer: u32) {
        let is_new = std::mem::replace(&mut self.layer, layer) != layer;
        if layer == 0 && !is_new {
            return;
        }
        let (poses, scale) = (poses(core, feet), core.controls().world_scale);
        for (area, pose) in self.hurtboxes.iter_mut().zip(poses).filter_map(|(area, pose)| Some((area.as_mut()?, pose)))
        {
            area.set_global_transform(pose.engine().scaled_local(Vector3::splat(scale)));
            if is_new {
                area.set_collision_layer(layer);
                area.set_process_mode(if layer == 0 { ProcessMode::DISABLED } else { ProcessMode::INHERIT });
            }
        }
    }
}

/// Of the two hurtboxes, in the world.
fn poses(core: &Player, feet: Vec3) -> [Pose; 2] {
    let (head, scale) = (core.controls().head, core.controls().world_scale);
    [Pose::new(middle_of_head(head, scale), head.rotation), core.torso(head)].map(|pose| core.origin(feet) * pose)
}

/// In its area's space.
fn shape_of(collider: &Gd<CollisionShape3D>) -> Option<Capsule> {
    let (radius, height) = match_class! { collider.get_shape()?,
        sphere @ SphereShape3D => (sphere.get_radius(), 0.0),
        capsule @ CapsuleShape3D => (capsule.get_radius(), capsule.get_height()),
        _ => return None,
    };
    let end = Vec3::Y * (height / 2.0 - radius).max(0.0);
    Some(Capsule { a: end, b: -end, radius }.placed(collider.get_transform().glam()))
}
