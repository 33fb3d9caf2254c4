//! Reads, drives and draws one hand's nodes for its player, with no need to bind them.

use freerun_core::hands::{Arbiter, FIST_RADIUS, HandBody, inertia};
use freerun_core::math::Pose;
use freerun_core::output::HandOutput;
use freerun_core::tuning::Tuning;
use freerun_core::world::Capsule;
use glam::Vec3;
use godot::classes::{CollisionShape3D, RigidBody3D};
use godot::prelude::*;

use super::blade::BladeSize;
use super::drawing::{Shown, scaled};
use super::trail::TrailDrawing;
use crate::convert::{ToEngine, ToGlam};
use crate::space::shapes::{new_shape, pose_of};
use crate::support::Weak;

/// What a `FreerunHand` is made of, and what game code has set on it.
#[derive(Default)]
pub struct HandSetup {
    pub body: Weak<RigidBody3D>,
    pub collider: Weak<CollisionShape3D>,
    pub mount: Weak<Node3D>,
    pub held: Weak<Node3D>,
    pub blade: Weak<Node3D>,
    pub blade_size: Option<BladeSize>,
    pub can_grip: bool,
    /// The nodes that have claimed the trigger and the grip.
    pub claimants: [Weak<Node>; 2],
}

#[derive(Default)]
pub struct HandDriver {
    setup: HandSetup,
    /// The blade as last measured, in the hand's space.
    blade: Option<Capsule>,
    /// What the body was last given: its shape, if it is solid, and its mass.
    fitted: Option<(Option<Capsule>, f32)>,
    trail: TrailDrawing,
    mount_shown: Shown,
    held_shown: Shown,
}

impl HandDriver {
    pub fn set_up(&mut self, setup: HandSetup) {
        let old = std::mem::replace(&mut self.setup, setup);
        let new = &self.setup;
        if (old.body.get(), old.collider.get(), old.mount.get())
            != (new.body.get(), new.collider.get(), new.mount.get())
        {
            (self.fitted, self.mount_shown) = Default::default();
        }
        if old.held.get() != new.held.get() {
            (self.trail, self.held_shown, self.blade) = Default::default();
        }
    }

    /// The hand's body. It also tells `arbiter` what game code has set.
    pub fn read(&mut self, world_scale: f32, arbiter: &mut Arbiter) -> HandBody {
        let Some(body) = self.setup.body.as_ref() else {
            (arbiter.grip_enabled, arbiter.claimed) = (true, [false; 2]);
            return HandBody::ABSENT;
        };
        arbiter.grip_enabled = self.setup.can_grip;
        arbiter.claimed =
            self.setup.claimants.each_ref().map(|node| node.as_ref().is_some_and(|node| node.is_inside_tree()));
        self.blade = self.measure_blade(world_scale);
        HandBody {
            pose: body.get_global_transform().glam(),
            velocity: body.get_linear_velocity().glam(),
            angular_velocity: body.get_angular_velocity().glam(),
            blade: self.blade,
        }
    }

    /// Measured in each tick, since a script or an animation may move it within the held scene.
    fn measure_blade(&self, world_scale: f32) -> Option<Capsule> {
        let (blade, held, size) = (self.setup.blade.as_ref()?, self.setup.held.as_ref()?, self.setup.blade_size?);
        let is_held = |node: &Gd<Node3D>| node.instance_id_unchecked() == held.instance_id_unchecked();
        let mut transform = blade.get_transform();
        let mut above = if is_held(blade) { None } else { Some(blade.get_parent_node_3d()?) };
        while let Some(node) = above {
            transform = node.get_transform() * transform;
            above = if is_held(&node) { None } else { Some(node.get_parent_node_3d()?) };
        }
        let [a, b] = [0.0, size.length].map(|along| (transform * (Vector3::FORWARD * along)).glam() * world_scale);
        ((a + b).length() < 100.0 * world_scale).then_some(Capsule { a, b, radius: size.radius * world_scale })
    }

    pub fn drive(&mut self, out: &HandOutput, tuning: &Tuning, world_scale: f32) {
        self.held_shown.set(&self.setup.held, !out.stowed);
        let Some(body) = self.setup.body.as_mut() else { return };
        let shape = out.solid.then(|| out.blade.unwrap_or(Capsule::sphere(Vec3::ZERO, FIST_RADIUS * world_scale)));
        if self.fitted.replace((shape, tuning.hand_mass)) != Some((shape, tuning.hand_mass)) {
            body.set_mass(tuning.hand_mass);
            body.set_inertia(Vector3::splat(inertia(tuning)));
            if let Some(collider) = self.setup.collider.as_mut() {
                collider.set_disabled(shape.is_none());
                if let Some(shape) = shape {
                    collider.set_shape(&new_shape(shape.radius, shape.a.distance(shape.b)));
                    collider.set_transform(pose_of(shape).engine());
                }
            }
        }
        if let Some(pose) = out.place_at {
            body.set_global_transform(pose.engine());
        }
        body.set_linear_velocity(out.velocity.engine());
        body.set_angular_velocity(out.angular_velocity.engine());
    }

    /// `pose` is in tracking space.
    pub fn draw(&mut self, pose: Pose, world_scale: f32, tracked: bool, seconds: f32) {
        self.mount_shown.set(&self.setup.mount, tracked);
        if let Some(mount) = self.setup.mount.as_mut() {
            mount.set_transform(scaled(pose, world_scale));
        }
        if let Some((blade, shape)) = self.setup.blade.as_ref().zip(self.blade) {
            self.trail.draw(blade, shape, pose, world_scale, seconds);
        }
    }

    /// Where the hand was last drawn, in the world.
    pub fn drawn_at(&self) -> Option<Vector3> {
        self.setup.mount.as_ref().filter(|mount| mount.is_inside_tree()).map(|mount| mount.get_global_position())
    }

    /// Hides what it holds until the next tick.
    pub fn stow(&mut self) {
        self.held_shown.set(&self.setup.held, false);
    }

    pub fn shift(&mut self, by: Vector3) {
        if let Some(body) = self.setup.body.as_mut() {
            body.global_translate(by);
            body.force_update_transform();
        }
    }
}
