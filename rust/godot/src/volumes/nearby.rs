//! Tells one player's core of the volumes round it.

use freerun_core::player::Player;
use freerun_core::tick::Motion;
use freerun_core::volumes::{Effect, Volume};
use glam::Vec3;
use godot::classes::{Area3D, RigidBody3D};
use godot::prelude::*;

use super::board;
use super::reader::{POLL_TICKS, Reader};
use crate::groups;
use crate::support::{Weak, name};

/// Volumes are passed on from this many body heights away.
const REACH: f32 = 3.0;
const STILL_WATER: Effect = Effect::Water { current: Vec3::ZERO, density: 1000.0 };

#[derive(Default)]
pub struct NearbyVolumes {
    /// Ordinary areas that the game has marked as water.
    marked: Vec<(Weak<Area3D>, Reader)>,
    ticks_to_poll: u32,
    space: Option<Rid>,
    /// The body is in or at water whose area sets the gravity or the damping.
    pub is_overridden: bool,
}

impl NearbyVolumes {
    /// To be called once a tick. With no volume in the world, most calls ask the engine nothing.
    pub fn update(&mut self, body: &Gd<RigidBody3D>, core: &mut Player, motion: Motion, dt: f32) {
        if self.ticks_to_poll == 0 {
            self.ticks_to_poll = POLL_TICKS;
            self.poll(body);
        }
        self.ticks_to_poll -= 1;
        self.is_overridden = false;
        core.volumes.near.clear();
        if self.marked.is_empty() && board::is_empty() {
            return;
        }

        let (physique, travel) = (core.physique(), 2.0 * motion.velocity.length() * dt);
        let (center, height) = (motion.position + physique.up * physique.height / 2.0, physique.height);
        let mut offer = |volume: &Volume, overrides: bool| {
            if volume.bounds().is_near(center, REACH * height + travel) {
                core.volumes.near.push(volume.clone());
                self.is_overridden |= overrides && volume.bounds().is_near(center, height / 2.0 + travel);
            }
        };
        self.marked.retain_mut(|(area, reader)| {
            let Some(area) = area.as_ref().filter(|area| area.is_inside_tree() && area.can_process()) else {
                return false;
            };
            reader.read(area, dt);
            offer(&reader.volume, reader.overrides);
            true
        });
        let layer = body.get_collision_layer();
        board::visit(*self.space.get_or_insert_with(|| space_of(body)), |post| {
            let is_water = matches!(post.volume.effect, Effect::Water { .. });
            if is_water || post.mask & layer != 0 {
                offer(&post.volume, is_water && post.overrides);
            }
        });
    }

    fn poll(&mut self, body: &Gd<RigidBody3D>) {
        let (tree, mut known) = (body.get_tree(), std::mem::take(&mut self.marked));
        if !tree.has_group(name!(groups::WATER)) {
            return;
        }
        let space = *self.space.get_or_insert_with(|| space_of(body));
        for node in tree.get_nodes_in_group(name!(groups::WATER)).iter_shared() {
            let Ok(area) = node.try_cast::<Area3D>() else { continue };
            if space_of(&area) == space && !area.is_class("FreerunWater") {
                let place = known.iter().position(|(known, _)| known.as_ref() == Some(&area));
                let new = || (Weak::to(Some(&area)), Reader::new(&area, STILL_WATER));
                self.marked.push(place.map_or_else(new, |place| known.swap_remove(place)));
            }
        }
    }
}

fn space_of(node: &Node3D) -> Rid {
    node.get_world_3d().map_or(Rid::Invalid, |world| world.get_space())
}
