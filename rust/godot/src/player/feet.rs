//! Lets areas see the player's feet, which are below the floating capsule.
//!
//! It is a second body that the physics server reports as the player. It is almost weightless, so that it pushes
//! nothing, and is put back under the capsule in every tick.

use freerun_core::body::Physique;
use freerun_core::math::Pose;
use godot::classes::physics_server_3d::{BodyDampMode, BodyMode, BodyParameter, BodyState};
use godot::classes::{BoxShape3D, PhysicsServer3D};
use godot::prelude::*;

use crate::convert::ToEngine;

/// In kg.
const MASS: f32 = 1e-4;
/// The share of the body's width that the feet span.
const SPAN: f32 = 0.66;
/// The shape is two thin, upright plates in a cross, set this far off the body's axis. A solid block would stop the
/// rays that games cast down from the player.
const OFF_AXIS: f32 = 0.012;
const THICKNESS: f32 = 0.004;
/// Its underside is this far up, clear of an area that is flush with the floor.
const SOLE: f32 = 0.002;
/// Slower than this, in m/s, the player is at rest.
const STILL: f32 = 1e-4;
/// It stays awake for this many ticks after any change, in which areas notice it.
const SETTLING_TICKS: u8 = 4;

pub struct FeetSensor {
    pub rid: Rid,
    /// The space that it is in, and its layers there.
    presence: Option<(Rid, u32)>,
    /// The space that it belongs in.
    pub space: Rid,
    plates: [Gd<BoxShape3D>; 2],
    /// The radius and clearance that the plates fit.
    size: Option<[f32; 2]>,
    excepted: Vec<Rid>,
    pose: Option<Pose>,
    still_ticks: u8,
}

impl FeetSensor {
    /// It is in no space until it first follows the player.
    pub fn new(player: InstanceId) -> Self {
        let mut server = PhysicsServer3D::singleton();
        let (rid, plates) = (server.body_create(), [(); 2].map(|()| BoxShape3D::new_gd()));
        server.body_set_mode(rid, BodyMode::RIGID_LINEAR);
        server.body_attach_object_instance_id(rid, player.to_i64() as u64);
        // To a body that it did not collide with itself, it would be infinitely heavy.
        server.body_set_collision_mask(rid, u32::MAX);
        server.body_set_ray_pickable(rid, false);
        for (parameter, value) in
            [(BodyParameter::MASS, MASS), (BodyParameter::GRAVITY_SCALE, 0.0), (BodyParameter::FRICTION, 0.0)]
        {
            server.body_set_param(rid, parameter, &value.to_variant());
        }
        server.body_set_param(rid, BodyParameter::LINEAR_DAMP_MODE, &BodyDampMode::REPLACE.to_variant());
        plates.iter().for_each(|plate| server.body_add_shape(rid, plate.get_rid()));
        Self {
            rid,
            presence: None,
            space: Rid::Invalid,
            plates,
            size: None,
            excepted: Vec::new(),
            pose: None,
            still_ticks: 0,
        }
    }

    pub fn leave(&mut self) {
        self.presence = None;
        PhysicsServer3D::singleton().body_set_space(self.rid, Rid::Invalid);
    }

    /// `excepted` are the bodies that it must not touch: those that the player passes through, and the floor. A
    /// floor that is a character could not otherwise rise.
    pub fn follow(
        &mut self,
        feet: Pose,
        velocity: Vector3,
        physique: Physique,
        layer: u32,
        excepted: impl Iterator<Item = Rid> + Clone,
    ) {
        let mut server = PhysicsServer3D::singleton();
        self.resize([physique.radius, physique.clearance]);
        if self.presence.replace((self.space, layer)) != Some((self.space, layer)) {
            // Godot Physics looks for new pairs only when a body moves, or joins the space.
            server.body_set_space(self.rid, Rid::Invalid);
            server.body_set_collision_layer(self.rid, layer);
            server.body_set_state(self.rid, BodyState::TRANSFORM, &feet.engine().to_variant());
            server.body_set_space(self.rid, self.space);
            self.pose = None;
        }
        if !excepted.clone().eq(self.excepted.iter().copied()) {
            self.excepted.drain(..).for_each(|old| server.body_remove_collision_exception(self.rid, old));
            self.excepted.extend(excepted);
            self.excepted.iter().for_each(|&new| server.body_add_collision_exception(self.rid, new));
        }
        let Some(mut state) = server.body_get_direct_state(self.rid) else { return };
        // Under a player who stands still it sleeps, which saves the engine a body.
        let is_still = self.pose.replace(feet) == Some(feet) && velocity.length() < STILL;
        self.still_ticks = if is_still { self.still_ticks.saturating_add(1) } else { 0 };
        let may_sleep = self.still_ticks > SETTLING_TICKS;
        if !(may_sleep && state.is_sleeping()) {
            state.set_transform(feet.engine());
            state.set_linear_velocity(velocity);
            state.set_sleep_state(may_sleep);
        }
    }

    fn resize(&mut self, size: [f32; 2]) {
        if self.size.replace(size) == Some(size) {
            return;
        }
        let [radius, clearance] = size;
        // Up to where the capsule is as wide as the feet.
        let (width, height) = (2.0 * radius * SPAN, clearance + radius / 4.0);
        let sizes = [Vector3::new(width, height, THICKNESS), Vector3::new(THICKNESS, height, width)];
        let place = Transform3D::IDENTITY.translated(Vector3::new(OFF_AXIS, SOLE + height / 2.0, OFF_AXIS));
        for (index, (plate, size)) in (0..).zip(self.plates.iter_mut().zip(sizes)) {
            plate.set_size(size);
            PhysicsServer3D::singleton().body_set_shape_transform(self.rid, index, place);
        }
    }
}

impl Drop for FeetSensor {
    fn drop(&mut self) {
        PhysicsServer3D::singleton().free_rid(self.rid);
    }
}
