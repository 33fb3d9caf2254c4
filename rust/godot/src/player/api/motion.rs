//! Moving the player from code, and asking where it is.

use freerun_core::math::Pose;
use freerun_core::output::Event;
use glam::Vec3;
use godot::prelude::*;

use crate::convert::{ToEngine, ToGlam};
use crate::hands::{FreerunGrapple, FreerunHand, side_of};
use crate::player::node::{Announcement, FreerunPlayer};
use crate::support::{Weak, refuse};

/// Past this many metres, or m/s, a number is a mistake.
const LARGEST: f32 = 1e7;

#[godot_api(secondary)]
impl FreerunPlayer {
    /// One of `grounded`, `airborne`, `wall_run`, `wall_slide`, `stomp`, `swing`, `climb`, `slide`, `zipline`, `swim`,
    /// `glide`, `seated` and `external`, or the name of the [FreerunMove] that has control.
    #[func]
    pub(crate) fn get_state(&self) -> StringName {
        self.name_of(self.core.state())
    }

    /// Puts the feet at `to`, looking along its -Z, at rest and with no rope or hold. The view fades in. With
    /// [member align_to_gravity], its Y is up unless the gravity there says otherwise.
    #[func]
    fn teleport(&mut self, to: Transform3D) {
        if let Some(to) = self.usable_pose(to, "teleport") {
            self.place(to);
            self.announce(Announcement::Event(Event::Teleported, Weak::default()));
        }
    }

    /// Sets where [method respawn] goes. At first that is where the player started.
    #[func]
    fn set_respawn_point(&mut self, point: Transform3D) {
        self.respawn_point = self.usable_pose(point, "set its respawn point").or(self.respawn_point);
    }

    /// Teleports to the respawn point.
    #[func]
    fn respawn(&mut self) {
        if let Some(point) = self.respawn_point {
            self.teleport(point.engine());
        }
    }

    /// Sets the velocity, and lets go of any wall or hold. Ropes stay attached.
    #[func]
    fn launch(&mut self, velocity: Vector3) {
        if self.is_usable(velocity, "launch") {
            self.base_mut().set_linear_velocity(velocity);
            self.core.launched();
            self.announce_events();
        }
    }

    /// Enters the `external` state, in which the stick, gravity and jumps do nothing and your script sets
    /// `linear_velocity`. Collision, ropes, hands and the view work on.
    #[func]
    fn take_control(&mut self) {
        self.core.set_external(true);
        self.announce_events();
    }

    /// Leaves the `external` state, keeping the velocity.
    #[func]
    fn return_control(&mut self) {
        self.core.set_external(false);
    }

    /// Turns the view about the head, by `angle` radians to the left, in the next tick. More than 10° is seen at
    /// once, like a snap turn; call it in every tick with less for a smooth one.
    #[func]
    fn turn_view(&mut self, angle: f32) {
        if angle.abs() < LARGEST {
            self.core.turn(angle);
        } else {
            refuse(&self.base().clone().upcast(), "turn its view", format!("{angle} is not finite, or absurdly large"));
        }
    }

    /// Moves the player `by` with no fade, keeping its velocity, ropes and hands. Call it as you move the
    /// rest of the world by the same amount.
    #[func]
    pub(crate) fn shift_origin(&mut self, by: Vector3) {
        if !self.is_usable(by, "shift its origin") {
            return;
        }
        self.put(self.feet() + by.glam());
        self.core.shift(by.glam());
        self.interpolation.displace(Pose::at(by.glam()));
        self.respawn_point = self.respawn_point.map(|point| Pose::at(by.glam()) * point);
        self.parts.refresh(&mut self.core);
        self.parts.drivers.iter_mut().for_each(|hand| hand.shift(by));
        self.parts.grapple_drivers.iter_mut().for_each(|grapple| grapple.shift(by.glam()));
        self.draw();
    }

    /// The grapple of hand 0, the left, or 1, the right.
    #[func]
    fn get_grapple(&self, hand: i64) -> Option<Gd<FreerunGrapple>> {
        self.parts.grapple(side_of(hand, &self.base().clone().upcast(), "get a grapple")?)
    }

    /// Hand 0, the left, or 1, the right.
    #[func]
    fn get_hand(&self, hand: i64) -> Option<Gd<FreerunHand>> {
        self.parts.hand(side_of(hand, &self.base().clone().upcast(), "get a hand")?)
    }

    /// Where the eyes are in this physics tick.
    #[func]
    fn get_head_transform(&self) -> Transform3D {
        self.core.head(self.feet()).engine()
    }

    /// Where the player asks to go: horizontal, and no longer than 1.
    #[func]
    fn get_wish_direction(&self) -> Vector3 {
        self.core.wish().engine()
    }

    /// The normal of the ground, or zero when not standing.
    #[func]
    fn get_ground_normal(&self) -> Vector3 {
        self.core.ground_normal().unwrap_or_default().engine()
    }

    /// What the player stands on, or null.
    #[func]
    fn get_ground_body(&self) -> Option<Gd<Node3D>> {
        self.ground.1.get().filter(|_| self.core.ground_body().is_some())
    }

    /// The second physics body through which areas see the feet. To keep a query off the player, exclude this as
    /// well as [method CollisionObject3D.get_rid].
    #[func]
    fn get_feet_rid(&mut self) -> Rid {
        self.feet_sensor().rid
    }

    /// The normal of the closest wall in reach, or zero. Walls are sensed only in the air.
    #[func]
    fn get_wall_normal(&self) -> Vector3 {
        self.core.wall_normal().unwrap_or_default().engine()
    }

    /// How dark the view is, from 0 to 1.
    #[func]
    fn get_fade(&self) -> f32 {
        self.darkness()
    }

    /// Internal: draws the rig for this frame.
    #[func]
    fn _draw_frame(&mut self) {
        self.draw();
    }
}

impl FreerunPlayer {
    pub(crate) fn place(&mut self, to: Pose) {
        self.put(to.position);
        self.base_mut().set_linear_velocity(Vector3::ZERO);
        self.core.abilities = self.abilities();
        self.core.teleport(to);
        self.interpolation.jump_to(self.core.origin(to.position));
        self.respawn_point.get_or_insert(to);
        self.placed = true;
    }

    fn put(&mut self, feet: Vec3) {
        let mut body = self.base_mut();
        if !body.is_inside_tree() {
            return body.set_position(feet.engine());
        }
        body.set_global_position(feet.engine());
        // The physics server hears of it now, or it could put the node back first.
        body.force_update_transform();
        body.reset_physics_interpolation();
    }

    fn usable_pose(&self, transform: Transform3D, what: &str) -> Option<Pose> {
        let pose = transform.glam();
        if !pose.rotation.is_finite() {
            refuse(&self.base().clone().upcast(), what, format!("{} is no rotation", transform.basis));
            return None;
        }
        self.is_usable(transform.origin, what).then_some(pose)
    }

    fn is_usable(&self, vector: Vector3, what: &str) -> bool {
        let usable = vector.length() < LARGEST;
        if !usable {
            refuse(&self.base().clone().upcast(), what, format!("{vector} is not finite, or absurdly large"));
        }
        usable
    }
}
