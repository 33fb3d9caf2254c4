//! Tells one player's core of the volumes round it.

use freerun_core::player::Player;
use freerun_core::tick::Motion;
use freerun_core::volumes::{Effect, Volume};
use glam::Vec3;
use godot::classes::{Area3D, RigidBody3D};
use godot::prelude::*;

use super::board;
use super::overrides::{Dry, Overrides};
use super::reader::{POLL_TICKS, Reader};
use crate::groups;
use crate::support::{Weak, name};

/// Volumes are passed on from this many body heights away.
const REACH: f32 = 3.0;
const STILL_WATER: Effect = Effect::Water { current: Vec3::ZERO, density: 1000.0 };

#[derive(Default)]
pub struct NearbyVolumes {
    body: Weak<RigidBody3D>,
    /// Ordinary areas that the game has marked as water.
    marked: Vec<(Weak<Area3D>, Reader)>,
    ticks_to_poll: u32,
    space: Option<Rid>,
    /// Those of the water that the body is in or at.
    overrides: Overrides,
    gravity: Dry<Vec3>,
    damping: Dry<f32>,
}

impl NearbyVolumes {
    /// For a player who has just entered the tree.
    pub fn of(body: &Gd<RigidBody3D>) -> Self {
        Self { body: Weak::to(Some(body)), ..Self::default() }
    }

    /// To be called once a tick. With no volume in the world, most calls ask the engine nothing.
    pub fn update(&mut self, core: &mut Player, motion: Motion, dt: f32) {
        if self.ticks_to_poll == 0 {
            self.ticks_to_poll = POLL_TICKS;
            self.body.get().iter().for_each(|body| self.poll(body));
        }
        self.ticks_to_poll -= 1;
        self.overrides = Overrides::default();
        core.volumes.near.clear();
        if self.marked.is_empty() && board::is_empty() {
            return;
        }

        let Some(body) = self.body.as_ref() else { return };
        let (physique, travel) = (core.physique(), 2.0 * motion.velocity.length() * dt);
        let (center, height) = (motion.position + physique.up * physique.height / 2.0, physique.height);
        let mut offer = |volume: &Volume, overrides: Overrides| {
            if volume.bounds().is_near(center, REACH * height + travel) {
                core.volumes.near.push(volume.clone());
                if volume.is_water() && volume.bounds().is_near(center, height / 2.0 + travel) {
                    self.overrides = self.overrides.or(overrides);
                }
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
            if post.volume.is_water() || post.mask & layer != 0 {
                offer(&post.volume, post.overrides);
            }
        });
    }

    /// The body's gravity and damping without those of any water. To be called once a tick, after [`Self::update`].
    pub fn dry(&mut self, gravity: Vec3, damping: f32) -> (Vec3, f32) {
        (self.gravity.filter(gravity, self.overrides.gravity), self.damping.filter(damping, self.overrides.damping))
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
