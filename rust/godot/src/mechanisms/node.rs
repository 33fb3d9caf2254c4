//! What the three mechanisms' nodes share: their life in the tree, their warnings and their targets.

use freerun_core::mechanisms::Spec;
use glam::Vec3;
use godot::classes::notify::Node3DNotification;
use godot::classes::{CollisionObject3D, Engine, RigidBody3D};
use godot::prelude::*;

use super::rig::Rig;
use crate::convert::ToGlam;
use crate::deferred::{Emitter, defer};
use crate::support::{child, in_editor, refuse, warnings};

/// After the player, whose hands push the body, and after whatever moves the frame.
const PHYSICS_PRIORITY: i32 = 110;
/// No number of a mechanism is larger. It keeps the engine's sums finite.
const LARGEST: f32 = 1e6;

pub trait Mechanism: Emitter + Inherits<Node3D> + Inherits<Node> {
    /// `None` while it is in use.
    fn rig(&mut self) -> &mut Option<Box<Rig>>;

    fn spec(&self) -> Spec;

    fn value(&self) -> f32;

    /// The body is at `value`, `dt` seconds after the last call.
    fn observe(&mut self, value: f32, dt: f32);

    fn frame(&self) -> Gd<Node3D> {
        self.to_gd().upcast()
    }

    /// Runs `work` with this node free to be borrowed again, since moving nodes notifies it and runs scripts.
    fn with_rig<R>(&mut self, work: impl FnOnce(&mut Rig, &mut Gd<Node3D>, &Spec) -> R) -> Option<R> {
        let (spec, mut frame) = (self.spec(), self.frame());
        if !frame.is_inside_tree() || in_editor() {
            return None;
        }
        let mut rig = self.rig().take()?;
        let reentrant = self.base_mut();
        let result = work(&mut rig, &mut frame, &spec);
        drop(reentrant);
        *self.rig() = Some(rig);
        Some(result)
    }

    fn notified(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::POST_ENTER_TREE if !in_editor() => {
                let (mut frame, value) = (self.frame(), self.value());
                frame.set_notify_transform(true);
                if frame.get_physics_process_priority() == 0 {
                    frame.set_physics_process_priority(PHYSICS_PRIORITY);
                }
                self.with_rig(|rig, frame, spec| rig.assemble(frame, spec, value));
                self.observe(self.spec().clamp(value), 0.0);
                self.wake();
            }
            Node3DNotification::TRANSFORM_CHANGED if !in_editor() && !self.frame().is_physics_processing_internal() => {
                self.wake();
                // Its turn in this tick may have passed, and the body must set out together with its frame.
                if Engine::singleton().is_in_physics_frame() && self.frame().can_process() {
                    self.tick();
                }
            }
            Node3DNotification::CHILD_ORDER_CHANGED => self.wake(),
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => self.tick(),
            _ => {}
        }
    }

    fn tick(&mut self) {
        let dt = self.frame().get_physics_process_delta_time() as f32;
        let now = Some(Engine::singleton().get_physics_frames());
        if dt <= 0.0 || self.rig().as_mut().is_none_or(|rig| std::mem::replace(&mut rig.last_tick, now) == now) {
            return;
        }
        let value = self.with_rig(|rig, frame, spec| {
            let value = rig.tick(frame, spec, dt);
            if rig.try_to_sleep() {
                frame.set_physics_process_internal(false);
            }
            value
        });
        if let Some(value) = value.flatten() {
            self.observe(value, dt);
        }
    }

    /// To be called after any change that it must act on.
    fn wake(&mut self) {
        let mut frame = self.frame();
        if !frame.is_inside_tree() {
        } else if in_editor() {
            defer(&frame, |mut frame| frame.update_configuration_warnings());
        } else {
            frame.set_physics_process_internal(true);
        }
    }

    /// `number` if it is finite and from `least` up. Otherwise it logs why `property` keeps its old one.
    fn checked(&mut self, property: &str, number: f32, least: f32) -> Option<f32> {
        let (least, what) = (least.max(-LARGEST), format!("set `{property}` to {number}"));
        if !(least..=LARGEST).contains(&number) {
            refuse(&self.frame().upcast(), &what, format!("it must be from {least} to {LARGEST}"));
            return None;
        }
        self.wake();
        Some(number)
    }

    fn checked_axis(&mut self, axis: Vector3) -> Option<Vector3> {
        if axis.glam().try_normalize().is_none() {
            refuse(&self.frame().upcast(), &format!("set `axis` to {axis}"), "it must have a direction");
            return None;
        }
        self.wake();
        Some(axis)
    }
}

pub fn direction(axis: Vector3) -> Vec3 {
    axis.glam().normalize_or(Vec3::Y)
}

/// Lets an origin shift reach any of the mechanisms.
pub trait Shiftable {
    fn after_shift(&mut self);
}

/// If `collider` is a mechanism's body, has that mechanism follow the origin shift that has just moved its nodes.
pub fn after_shift(collider: &Gd<CollisionObject3D>) {
    let frame = collider.get_parent().filter(|_| collider.is_class("RigidBody3D"));
    if let Some(mut mechanism) = frame.and_then(|frame| frame.try_dynify::<dyn Shiftable>().ok()) {
        mechanism.dyn_bind_mut().after_shift();
    }
}

pub fn body_of(frame: &Gd<Node3D>) -> Option<Gd<RigidBody3D>> {
    child(&frame.clone().upcast())
}

/// Calls `trigger()` on each of `targets` that has it. Nothing may be borrowed.
pub fn trigger_targets(frame: &Gd<Node3D>, targets: &Array<NodePath>) {
    let targets: Vec<_> = targets.iter_shared().filter_map(|path| frame.get_node_or_null(&path)).collect();
    // Each call runs users' code, which may free any of these.
    for mut target in targets {
        if target.is_instance_valid() && target.has_method("trigger") {
            target.call("trigger", &[]);
        }
    }
}

pub fn configuration_warnings(frame: &Gd<Node3D>, spec: &Spec, targets: &Array<NodePath>) -> PackedStringArray {
    let body = body_of(frame);
    let is_scaled = frame.is_inside_tree() && frame.get_global_basis().get_scale().distance_to(Vector3::ONE) > 1e-3;
    let mut found = warnings([
        (body.is_none(), "Add a RigidBody3D below this node, with the shapes and meshes of the part that moves."),
        (body.is_some_and(|body| body.is_set_as_top_level()), "Turn off the body's Top Level."),
        (spec.min == spec.max, "It has no room to move."),
        (is_scaled, "It is scaled, which rigid bodies can't be. Resize its shapes and meshes instead."),
    ]);
    for path in targets.iter_shared().filter(|path| !path.is_empty() && !frame.has_node(path)) {
        found.push(&format!("There is no node at {path}."));
    }
    found
}
