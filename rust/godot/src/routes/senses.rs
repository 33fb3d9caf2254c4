//! What enemies with a behavior learn of their world in a tick: the player, the level, and each other.

use std::sync::Mutex;

use freerun_routes::{Allowance, Behavior, Capsule, Hurtboxes, Neighbours, Scene, Segment, Surroundings, Terrain};
use glam::Vec3;
use godot::classes::Engine;
use godot::prelude::*;

use super::terrain::{Obstacles, SpaceTerrain};
use crate::convert::ToEngine;
use crate::groups;
use crate::support::{lock, name};

/// Each node may ask this much, even when others have used up the tick's allowance.
const LEAST: Allowance = Allowance { rays: 2, cells: 2 };

/// What enemies need of the player.
pub trait Opponent {
    fn hurtboxes(&self) -> Hurtboxes;
    /// Where a blade or a held prop meets a blow, if one does. That hand feels it.
    fn parry(&mut self, blow: Segment) -> Option<Vec3>;
    fn is_holding(&self, body: Rid) -> bool;
}

pub type Player = DynGd<Node, dyn Opponent>;

/// What all the enemies of one world share.
struct Shared {
    world: InstanceId,
    tick: u64,
    hurtboxes: Option<Hurtboxes>,
    neighbours: Neighbours,
    allowance: Allowance,
}

static WORLDS: Mutex<Vec<Shared>> = Mutex::new(Vec::new());

/// One crowd's or walker's. It must be dropped when that leaves its world.
pub struct Senses {
    pub world: InstanceId,
    pub mask: u32,
    terrain: SpaceTerrain,
    player: Option<Player>,
}

impl Senses {
    /// Those in `slot`, made afresh if there are none for this mask. `None` outside the tree.
    pub fn kept_in<'a>(slot: &'a mut Option<Self>, node: &Gd<Node3D>, mask: u32) -> Option<&'a mut Self> {
        if slot.as_ref().is_none_or(|senses| senses.mask != mask) {
            let terrain = SpaceTerrain::around(node, mask, Obstacles::Present)?;
            *slot = Some(Self { world: node.get_world_3d()?.instance_id(), mask, terrain, player: None });
        }
        slot.as_mut()
    }

    pub fn player(&self) -> Option<&Player> {
        self.player.as_ref()
    }

    /// Runs one tick of `node`'s enemies. No script may run meanwhile.
    pub fn with_scene<T>(&mut self, node: &Gd<Node3D>, behavior: Behavior, step: impl FnOnce(&mut Scene) -> T) -> T {
        self.find_player(node);
        self.terrain.forget_old_bodies();
        let mut worlds = lock(&WORLDS);
        let index = worlds.iter().position(|shared| shared.world == self.world).unwrap_or_else(|| {
            worlds.retain(|shared| shared.world.lookup_validity());
            let (neighbours, allowance) = (Neighbours::default(), Allowance::TICK);
            worlds.push(Shared { world: self.world, tick: u64::MAX, hurtboxes: None, neighbours, allowance });
            worlds.len() - 1
        });
        let (Shared { tick, hurtboxes, neighbours, allowance, .. }, now) =
            (&mut worlds[index], Engine::singleton().get_physics_frames());
        if std::mem::replace(tick, now) != now {
            let player = self.player.as_ref().map(|player| player.dyn_bind().hurtboxes());
            (*hurtboxes, *allowance) =
                (player.filter(|it| (it.feet + it.head.a + it.torso.a).is_finite()), Allowance::TICK);
            neighbours.begin_tick();
        }
        *allowance = Allowance { rays: allowance.rays.max(LEAST.rays), cells: allowance.cells.max(LEAST.cells) };
        let key = node.instance_id().to_i64() as u64;
        step(&mut Scene { behavior, player: *hurtboxes, surroundings: self, neighbours, allowance, key })
    }

    /// The first that is in this world.
    fn find_player(&mut self, node: &Gd<Node3D>) {
        self.player.take_if(|player| !(player.is_instance_valid() && player.is_inside_tree()));
        let tree =
            node.get_tree_or_null().filter(|tree| self.player.is_none() && tree.has_group(name!(groups::PLAYERS)));
        let Some(tree) = tree else { return };
        let is_here =
            |player: &Gd<Node3D>| player.get_world_3d().is_some_and(|world| world.instance_id() == self.world);
        let players = tree.get_nodes_in_group(name!(groups::PLAYERS));
        let mut here = players.iter_shared().filter_map(|player| player.try_cast().ok()).filter(is_here);
        self.player = here.find_map(|player| player.upcast::<Node>().try_dynify().ok());
    }
}

impl Terrain for Senses {
    fn ground(&mut self, from: Vec3, depth: f32) -> Option<f32> {
        self.terrain.ground(from, depth)
    }

    fn overlaps(&mut self, capsule: Capsule, centre: Vec3) -> bool {
        self.terrain.overlaps(capsule, centre)
    }

    fn sweep(&mut self, capsule: Capsule, centre: Vec3, motion: Vec3) -> f32 {
        self.terrain.sweep(capsule, centre, motion)
    }
}

impl Surroundings for Senses {
    fn is_in_sight(&mut self, from: Vec3, to: Vec3) -> bool {
        from.distance_squared(to) < 1e-8 || self.terrain.ray(from.engine(), to.engine()).is_none()
    }

    fn parry(&mut self, blow: Segment) -> Option<Vec3> {
        self.player.as_mut()?.dyn_bind_mut().parry(blow)
    }
}
