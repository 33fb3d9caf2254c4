//! Sweeps a prop's own shapes, with its own mask and exceptions.

use freerun_core::math::Pose;
use freerun_core::world::{BodyId, CONTACT_MARGIN, Contacts, Hit};
use glam::Vec3;
use godot::classes::{PhysicsServer3D, PhysicsTestMotionParameters3D, PhysicsTestMotionResult3D};
use godot::prelude::*;

use super::bodies::rid_of;
use crate::convert::{ToEngine, ToGlam};

pub struct BodyCast {
    parameters: Gd<PhysicsTestMotionParameters3D>,
    result: Gd<PhysicsTestMotionResult3D>,
    /// The player's own bodies, which are never met.
    own: Vec<Rid>,
    /// What `parameters` leaves out besides, once it has been told.
    ignored: Option<Vec<BodyId>>,
}

impl BodyCast {
    pub fn new(own: Vec<Rid>) -> Self {
        let mut parameters = PhysicsTestMotionParameters3D::new_gd();
        parameters.set_margin(CONTACT_MARGIN);
        parameters.set_max_collisions(Contacts::new().capacity() as i32);
        parameters.set_recovery_as_collision_enabled(true);
        Self { parameters, result: PhysicsTestMotionResult3D::new_gd(), own, ignored: None }
    }

    pub fn cast(&mut self, body: Rid, from: Pose, motion: Vec3, ignored: &[BodyId]) -> Contacts {
        let mut server = PhysicsServer3D::singleton();
        let Some(state) = server.body_get_direct_state(body) else { return Contacts::new() };
        if self.ignored.as_deref() != Some(ignored) {
            let all: Array<Rid> = self.own.iter().copied().chain(ignored.iter().filter_map(|&id| rid_of(id))).collect();
            self.parameters.set_exclude_bodies(&all);
            self.ignored = Some(ignored.to_vec());
        }
        self.parameters.set_from(from.engine().scaled_local(state.get_transform().basis.get_scale()));
        self.parameters.set_motion(motion.engine());
        if !server.body_test_motion_ex(body, &self.parameters).result(&self.result).done() {
            return Contacts::new();
        }
        // The engine first pushes the body out of what it overlaps, and measures depths where it then stops.
        let result = &self.result;
        let beyond = result.get_collision_unsafe_fraction() - result.get_collision_safe_fraction();
        let travel = result.get_travel().glam() + motion * beyond;
        let hits = (0..result.get_collision_count()).filter_map(|index| {
            let normal = result.get_collision_normal_ex().collision_index(index).done().glam().try_normalize()?;
            let depth = result.get_collision_depth_ex().collision_index(index).done();
            Some(Hit {
                point: result.get_collision_point_ex().collision_index(index).done().glam(),
                normal,
                distance: CONTACT_MARGIN - depth - normal.dot(travel),
                body: BodyId::of(result.get_collider_rid_ex().collision_index(index).done().to_u64()),
            })
        });
        hits.take(Contacts::new().capacity()).collect()
    }
}
