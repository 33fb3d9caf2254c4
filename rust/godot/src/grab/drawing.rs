//! Draws carried props where the hands are in this frame.
//!
//! The view is drawn between two ticks and a rigid body at the later one, which at speed is far ahead. So the body's
//! node is moved for each frame, and the body itself is left where it is.

use freerun_core::math::Pose;
use freerun_core::world::BodyId;
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::physics_server_3d::BodyState;
use godot::classes::{PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

use crate::convert::ToEngine;
use crate::space::bodies::{self, put_quietly};
use crate::support::Weak;

struct Drawn {
    id: BodyId,
    node: Weak<RigidBody3D>,
    /// Its own, to be given back.
    interpolation: PhysicsInterpolationMode,
    /// Where it was last put, unless a tick has moved it since.
    put_at: Option<Transform3D>,
}

#[derive(Default)]
pub struct PropDrawing(Vec<Drawn>);

impl PropDrawing {
    /// Draws these bodies from now on, and no others. They must have been alive in this tick.
    pub fn follow(&mut self, ids: &[BodyId]) {
        self.keep(|id| ids.contains(&id));
        for &id in ids {
            let is_new = self.0.iter().all(|drawn| drawn.id != id);
            let node = is_new.then(|| bodies::read(id).and_then(|_| bodies::node_of(id))).flatten();
            node.and_then(|node| node.try_cast().ok()).into_iter().for_each(|node| self.add(id, node));
        }
    }

    pub fn add(&mut self, id: BodyId, mut node: Gd<RigidBody3D>) {
        if self.0.iter().all(|drawn| drawn.id != id) {
            let interpolation = node.get_physics_interpolation_mode();
            node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
            self.0.push(Drawn { id, node: Weak::to(Some(&node)), interpolation, put_at: None });
        }
    }

    /// Gives back to the engine every body that is not `kept`.
    pub fn keep(&mut self, kept: impl Fn(BodyId) -> bool) {
        for drawn in self.0.extract_if(.., |drawn| !kept(drawn.id)) {
            let Some(mut node) = drawn.node.get() else { continue };
            // A node that is anywhere else has been put there by the engine, or by game code.
            if node.is_inside_tree() && drawn.put_at == Some(node.get_transform()) {
                let real = PhysicsServer3D::singleton().body_get_state(node.get_rid(), BodyState::TRANSFORM);
                real.try_to().into_iter().for_each(|real| put_quietly(&mut node, real));
            }
            node.set_physics_interpolation_mode(drawn.interpolation);
            node.reset_physics_interpolation();
        }
    }

    /// `pose` is in the world.
    pub fn draw(&mut self, id: BodyId, pose: Pose) {
        let Some(drawn) = self.0.iter_mut().find(|drawn| drawn.id == id) else { return };
        let is_loose = |node: &&mut Gd<RigidBody3D>| node.is_inside_tree() && !node.is_freeze_enabled();
        if let Some(node) = drawn.node.as_mut().filter(is_loose).filter(|_| pose.is_finite()) {
            let scale = node.get_global_basis().get_scale();
            // Rounding must not build up into a scale.
            let scale = if scale.distance_to(Vector3::ONE) < 1e-3 { Vector3::ONE } else { scale };
            put_quietly(node, pose.engine().scaled_local(scale));
            drawn.put_at = Some(node.get_transform());
        }
    }
}
