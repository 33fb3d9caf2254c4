//! Draws the ribbon behind a fast blade.

use freerun_core::hands::Trail;
use freerun_core::math::Pose;
use freerun_core::world::Capsule;
use godot::classes::{GeometryInstance3D, ShaderMaterial};
use godot::prelude::*;

use super::drawing::Shown;
use crate::convert::ToEngine;
use crate::support::name;

#[derive(Default)]
pub struct TrailDrawing {
    trail: Trail,
    shown: Shown,
    edges: PackedVector3Array,
}

impl TrailDrawing {
    /// `shape` is the blade in the hand's space. `hand` is in tracking space, so that the player's own speed leaves
    /// no trail.
    pub fn draw(&mut self, blade: &Gd<Node3D>, shape: Capsule, hand: Pose, world_scale: f32, seconds: f32) {
        let strength = self.trail.advance(shape.placed(hand), seconds);
        if !self.shown.changes_to(strength > 0.0) && strength == 0.0 {
            return;
        }
        let Some(mut node) = blade.try_get_node_as::<GeometryInstance3D>("Trail") else { return };
        node.set_visible(strength > 0.0);
        let Some(Ok(mut material)) = node.get_material_override().map(Gd::try_cast::<ShaderMaterial>) else { return };
        let Some(mount) = mount_to_local(blade) else { return };
        self.edges.resize(2 * Trail::STROKES);
        for (edge, point) in self.edges.as_mut_slice().iter_mut().zip(self.trail.edges()) {
            *edge = mount * (hand.to_local(point) / world_scale).engine();
        }
        material.set_shader_parameter(name!("edges"), &self.edges.to_variant());
        material.set_shader_parameter(name!("strength"), &strength.to_variant());
    }
}

/// From the hand's space, at life size, to the blade's.
fn mount_to_local(blade: &Gd<Node3D>) -> Option<Transform3D> {
    let mount = blade.get_owner().unwrap_or_else(|| blade.clone().upcast()).get_parent()?.try_cast::<Node3D>().ok()?;
    let own = blade.is_inside_tree().then(|| blade.get_global_transform());
    Some(own.filter(|own| own.basis.determinant().abs() > 1e-9)?.affine_inverse() * mount.get_global_transform())
}
