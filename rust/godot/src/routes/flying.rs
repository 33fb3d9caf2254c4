//! The rigid bodies that are in flight, and what they are about to hit. A crowd has no bodies for the engine to stop them at.

use std::collections::BTreeMap;
use std::sync::Mutex;

use freerun_routes::Segment;
use glam::Vec3;
use godot::classes::{Engine, PhysicsServer3D, PhysicsTestMotionParameters3D, PhysicsTestMotionResult3D, RigidBody3D};
use godot::prelude::*;

use super::behavior::Rules;
use super::senses::Senses;
use crate::convert::{ToEngine, ToGlam};
use crate::space::shapes;
use crate::support::lock;

/// The tree has this once it tells of new bodies.
const WATCHED: &str = "_freerun_watches_bodies";
/// In m/s. Slower bodies are not looked at.
const SLOWEST: f32 = 0.5;
/// The engine takes a few ticks to turn a body back, in which it must not hit again.
const REARM_TICKS: u64 = 15;

struct Bodies {
    /// Every rigid body in the tree, with the tick from which it may hit.
    all: BTreeMap<InstanceId, u64>,
    flying: Vec<Flight>,
    tick: u64,
}

static BODIES: Mutex<Bodies> = Mutex::new(Bodies { all: BTreeMap::new(), flying: Vec::new(), tick: u64::MAX });

#[derive(Clone, Copy)]
pub struct Flight {
    id: InstanceId,
    world: InstanceId,
    rid: Rid,
    layers: u32,
    pub position: Vec3,
    pub velocity: Vec3,
    pub mass: f32,
    /// The first body in its way in this tick, once that has been asked.
    ahead: Option<Option<Ahead>>,
}

#[derive(Clone, Copy)]
pub struct Ahead {
    pub body: InstanceId,
    pub point: Vec3,
    pub normal: Vec3,
}

impl Flight {
    pub fn body(&self) -> Option<Gd<RigidBody3D>> {
        Gd::try_from_instance_id(self.id).ok()
    }

    /// Roughly its shapes, in the world.
    pub fn bounds(&self) -> Option<Segment> {
        let transform = self.body()?.get_global_transform();
        let bounds = shapes::bounds(self.rid, transform.basis.get_scale()).placed(transform.glam());
        Some(shapes::segment(bounds))
    }

    /// What its own shapes meet in the next `seconds`.
    pub fn ahead(&mut self, seconds: f32) -> Option<Ahead> {
        let flight = *self;
        *self.ahead.get_or_insert_with(|| {
            let (mut motion, result) = (PhysicsTestMotionParameters3D::new_gd(), PhysicsTestMotionResult3D::new_gd());
            motion.set_from(flight.body()?.get_global_transform());
            motion.set_motion((flight.velocity * seconds).engine());
            PhysicsServer3D::singleton()
                .body_test_motion_ex(flight.rid, &motion)
                .result(&result)
                .done()
                .then_some(())?;
            let body = InstanceId::try_from_i64(result.get_collider_id() as i64)?;
            Some(Ahead {
                body,
                point: result.get_collision_point().glam(),
                normal: result.get_collision_normal().glam(),
            })
        })
    }
}

/// Offers each body that could hit one of `node`'s enemies in this tick. `hits` returns whether it does, and may run
/// no script.
pub fn each(
    node: &Gd<Node3D>,
    senses: &mut Senses,
    rules: &Rules,
    mut hits: impl FnMut(&mut Flight, &mut Senses) -> bool,
) {
    if rules.prop_mask == 0 {
        return;
    }
    let (mut bodies, now) = (lock(&BODIES), Engine::singleton().get_physics_frames());
    if std::mem::replace(&mut bodies.tick, now) != now {
        bodies.watch(node);
        bodies.find_flying();
    }
    let Bodies { all, flying, .. } = &mut *bodies;
    flying.retain_mut(|flight| {
        let is_fast = flight.velocity.length() >= rules.props.min_speed;
        let counts = is_fast && flight.world == senses.world && flight.layers & rules.prop_mask != 0;
        // What is in a hand hits as a sword does.
        let is_free = counts && senses.player().is_none_or(|player| !player.dyn_bind().is_holding(flight.rid));
        let has_hit = is_free && hits(flight, senses);
        if has_hit {
            all.insert(flight.id, now + REARM_TICKS);
        }
        !has_hit
    });
}

impl Bodies {
    fn watch(&mut self, node: &Gd<Node3D>) {
        let Some(mut tree) = node.get_tree_or_null().filter(|tree| !tree.has_meta(WATCHED)) else { return };
        tree.set_meta(WATCHED, &true.to_variant());
        let on_added = Callable::from_sync_fn("freerun_body_added", |arguments| {
            if let Some(body) = arguments.first().and_then(|node| node.try_to().ok()).and_then(prop_id) {
                lock(&BODIES).all.insert(body, 0);
            }
        });
        tree.connect("node_added", &on_added);
        let present = tree.get_root().map(|root| root.find_children_ex("*").type_("RigidBody3D").owned(false).done());
        self.all.extend(present.iter().flat_map(Array::iter_shared).filter_map(prop_id).map(|body| (body, 0)));
    }

    fn find_flying(&mut self) {
        self.flying.clear();
        self.all.retain(|&id, armed_at| {
            let body = Gd::<RigidBody3D>::try_from_instance_id(id).ok().filter(|body| body.is_inside_tree());
            let Some(body) = body else { return false };
            let velocity = body.get_linear_velocity().glam();
            let is_flying =
                (SLOWEST..1e5).contains(&velocity.length()) && !body.is_freeze_enabled() && body.can_process();
            if let Some(world) = (is_flying && *armed_at <= self.tick).then(|| body.get_world_3d()).flatten() {
                let (position, layers) = (body.get_global_position().glam(), body.get_collision_layer());
                let (world, rid, mass) = (world.instance_id(), body.get_rid(), body.get_mass());
                self.flying.push(Flight { id, world, rid, layers, position, velocity, mass, ahead: None });
            }
            true
        });
    }
}

fn prop_id(node: Gd<Node>) -> Option<InstanceId> {
    let body = node.try_cast::<RigidBody3D>().ok()?;
    (!body.is_class("FreerunPlayer") && !body.is_class("FreerunHand")).then(|| body.instance_id())
}
