//! Finds the rigid bodies in and near a volume, and lets the volumes act on them.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use freerun_core::input::Side;
use freerun_core::output::PropOutput;
use freerun_core::volumes::{Bounds, LooseProp, PropSenses, Region, Volume};
use freerun_core::world::BodyId;
use glam::Affine3A;
use godot::classes::physics_server_3d::AreaBodyStatus;
use godot::classes::{BoxShape3D, Engine, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

use super::board;
use super::reader::shapes_of;
use crate::convert::{ToEngine, ToGlam};
use crate::deferred::{defer, emit_signal};
use crate::groups;
use crate::player::FreerunPlayer;
use crate::space::bodies;
use crate::support::{lock, name};

/// Areas report a tick late, so props are watched from this many metres away. It is three ticks at 40 m/s.
const MARGIN: f32 = 2.0;

/// Each prop that a volume watches, by its RID, with the last physics frame in which it was pushed. The first volume
/// to come to a prop lets all of them act, so that water which overlaps lifts it once.
static PROPS: Mutex<BTreeMap<u64, (u64, LooseProp)>> = Mutex::new(BTreeMap::new());

/// An area of the physics server, a little larger than a volume.
pub struct PropWatch {
    pub space: Rid,
    area: Rid,
    shape: Gd<BoxShape3D>,
    fitted: Option<(Bounds, u32)>,
    /// Each prop in it, once for each of its shapes.
    inside: Arc<Mutex<Vec<(Rid, InstanceId)>>>,
}

impl PropWatch {
    pub fn new(space: Rid) -> Self {
        let mut server = PhysicsServer3D::singleton();
        let (area, shape, inside) = (server.area_create(), BoxShape3D::new_gd(), Arc::<Mutex<Vec<_>>>::default());
        let list = inside.clone();
        server.area_add_shape(area, shape.get_rid());
        server.area_set_collision_layer(area, 0);
        server.area_set_collision_mask(area, 0);
        server.area_set_monitor_callback(
            area,
            &Callable::from_sync_fn("freerun_props", move |told| _ = note(&list, told)),
        );
        server.area_set_space(area, space);
        Self { space, area, shape, fitted: None, inside }
    }

    /// To be called once a tick, after `volume` has been posted.
    pub fn update(&mut self, volume: &Volume, mask: u32, dt: f32) {
        self.fit(volume.bounds(), mask);
        let inside = lock(&self.inside).clone();
        if inside.is_empty() {
            return;
        }
        let (frame, mut props) = (Engine::singleton().get_physics_frames(), lock(&PROPS));
        props.retain(|_, (pushed, _)| *pushed + 1 >= frame);
        let mut held = None;
        for (rid, id) in inside {
            if props.get(&rid.to_u64()).is_some_and(|&(pushed, _)| pushed == frame) {
                continue;
            }
            let Ok(node) = Gd::<RigidBody3D>::try_from_instance_id(id) else { continue };
            if node.is_inside_tree() && node.can_process() {
                let (pushed, prop) = props.entry(rid.to_u64()).or_insert_with(|| (frame, measure(&node)));
                *pushed = frame;
                let hold = held.get_or_insert_with(|| held_props(&node)).iter().find(|(body, _)| *body == rid);
                if hold.is_none_or(|&(_, is_in_a_hand)| !is_in_a_hand) {
                    self.push(&node, prop, hold.is_some(), dt);
                }
            }
        }
    }

    fn fit(&mut self, bounds: Bounds, mask: u32) {
        let Some(last) = Some(self.fitted.replace((bounds, mask))).filter(|last| *last != Some((bounds, mask))) else {
            return;
        };
        let (mut server, is_usable) =
            (PhysicsServer3D::singleton(), !bounds.is_empty() && bounds.size().length() < 1e6);
        let mask = if is_usable { mask } else { 0 };
        if server.area_get_collision_mask(self.area) != mask {
            server.area_set_collision_mask(self.area, mask);
        }
        if is_usable && last.is_none_or(|(last, _)| last != bounds) {
            // In whole metres, since resizing is costly and a volume may turn all the time.
            let size = (bounds.size() + 2.0 * MARGIN).round().engine();
            if size != self.shape.get_size() {
                self.shape.set_size(size);
            }
            server.area_set_transform(self.area, Transform3D::IDENTITY.translated(bounds.center().engine()));
        }
    }

    /// What `goes_along` with a held prop, or has just been let go, feels only water.
    fn push(&self, node: &Gd<RigidBody3D>, prop: &mut LooseProp, goes_along: bool, dt: f32) {
        let id = BodyId::of(node.get_rid().to_u64());
        let state = PhysicsServer3D::singleton().body_get_direct_state(node.get_rid());
        let Some((body, state)) = bodies::read(id).zip(state) else { return };
        let (gravity, damping) = (state.get_total_gravity().glam(), state.get_total_linear_damp());
        let (layer, mut volumes) = (node.get_collision_layer(), Vec::new());
        board::visit(self.space, |post| {
            if post.mask & layer != 0 && (!goes_along || post.volume.is_water()) {
                volumes.push(post.volume.clone());
            }
        });
        let senses = PropSenses { body, gravity, damping, is_asleep: state.is_sleeping() };
        let Some(pushed) = prop.step(&volumes, &senses, dt) else { return };
        let (velocity, angular_velocity) = (pushed.velocity, pushed.angular_velocity);
        bodies::drive(&PropOutput { body: id, place_at: None, velocity, angular_velocity, is_lifted: false }, dt);
        if let Some(pad) = pushed.pad {
            defer(node, move |node| tell_of_launch(pad, node.upcast()));
        }
    }
}

impl Drop for PropWatch {
    fn drop(&mut self) {
        PhysicsServer3D::singleton().free_rid(self.area);
    }
}

/// Emits a pad's signal. Nothing may be borrowed.
pub fn tell_of_launch(pad: u64, body: Gd<Node3D>) {
    if let Some(Ok(pad)) = InstanceId::try_from_i64(pad as i64).map(Gd::<Object>::try_from_instance_id) {
        emit_signal(pad, name!("launched"), vslice![body]);
    }
}

/// Takes in what the server has `told`: whether a shape came or went, its body's RID, and that body's node.
fn note(inside: &Mutex<Vec<(Rid, InstanceId)>>, told: &[&Variant]) -> Option<()> {
    let (status, rid) = (told.first()?.try_to::<i32>().ok()?, told.get(1)?.try_to::<Rid>().ok()?);
    let mut inside = lock(inside);
    if status == AreaBodyStatus::REMOVED.ord() {
        let index = inside.iter().position(|&(known, _)| known == rid)?;
        inside.remove(index);
    } else {
        let id = InstanceId::try_from_i64(told.get(2)?.try_to().ok()?)?;
        let node = Gd::<RigidBody3D>::try_from_instance_id(id).ok()?;
        inside.extend((!node.is_class("FreerunPlayer") && !node.is_class("FreerunHand")).then_some((rid, id)));
    }
    Some(())
}

fn measure(node: &Gd<RigidBody3D>) -> LooseProp {
    let scale = Affine3A::from_scale(node.get_global_basis().get_scale().glam());
    let shapes = shapes_of(node).into_iter().map(|(transform, shape)| (scale * transform, shape));
    let region = Region::new(&shapes.collect::<Vec<_>>());
    LooseProp::new(region.bounds(), region.volume())
}

/// The bodies that move with any player of `node`'s tree, each with whether it is in a hand itself.
fn held_props(node: &Gd<RigidBody3D>) -> Vec<(Rid, bool)> {
    let (players, mut held) = (node.get_tree().get_nodes_in_group(name!(groups::PLAYERS)), Vec::new());
    for player in players.iter_shared().filter_map(|player| player.try_cast::<FreerunPlayer>().ok()) {
        let core = &player.bind().core;
        let in_hands = Side::BOTH.into_iter().filter_map(|side| core.carrying.carried(side)).map(|body| (body, true));
        let others = core.output().exceptions.iter().map(|exception| (exception.body, false));
        held.extend(
            in_hands.chain(others).filter_map(|(body, is_in_a_hand)| Some((bodies::rid_of(body)?, is_in_a_hand))),
        );
    }
    held
}
