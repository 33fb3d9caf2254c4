//! Draws a crowd with one `MultiMesh`.

use freerun_routes::Enemy;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{Material, Mesh, MultiMesh, MultiMeshInstance3D};
use godot::prelude::*;

use super::figure::figure;
use crate::convert::{ToEngine, ToGlam};

/// Floats for each instance: three rows of a transform, then the custom data.
const FLOATS: usize = 16;

#[derive(Clone, PartialEq)]
pub struct Looks {
    pub mesh: Option<Gd<Mesh>>,
    pub material: Option<Gd<Material>>,
    pub transform: Transform3D,
    pub shadows: bool,
}

pub struct CrowdMesh {
    instance: Gd<MultiMeshInstance3D>,
    multimesh: Gd<MultiMesh>,
    buffer: PackedFloat32Array,
    shown: usize,
    looks: Option<Looks>,
    /// How far the mesh extends from an enemy's feet.
    reach: f32,
}

impl CrowdMesh {
    /// The instance, to be added to the crowd with [`Self::attach`].
    pub fn new() -> Self {
        let mut multimesh = MultiMesh::new_gd();
        multimesh.set_transform_format(TransformFormat::TRANSFORM_3D);
        multimesh.set_use_custom_data(true);
        let mut instance = MultiMeshInstance3D::new_alloc();
        instance.set_multimesh(&multimesh);
        instance.set_as_top_level(true);
        instance.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        Self { instance, multimesh, buffer: PackedFloat32Array::new(), shown: 0, looks: None, reach: 0.0 }
    }

    pub fn attach(&self, crowd: &mut Gd<Node3D>) {
        crowd.add_child_ex(&self.instance).internal(InternalMode::BACK).done();
    }

    /// False once a script has freed the instance along with the crowd's other children.
    pub fn is_alive(&self) -> bool {
        self.instance.is_instance_valid()
    }

    fn set_looks(&mut self, looks: &Looks) {
        if self.looks.as_ref().is_none_or(|old| old.mesh != looks.mesh) {
            self.multimesh.set_mesh(looks.mesh.clone().or_else(figure).as_ref());
        }
        self.instance.set_material_override(looks.material.as_ref());
        self.instance.set_cast_shadows_setting(if looks.shadows {
            ShadowCastingSetting::ON
        } else {
            ShadowCastingSetting::OFF
        });
        let extent = looks.transform * self.multimesh.get_mesh().map(|mesh| mesh.get_aabb()).unwrap_or_default();
        // With a metre for whatever a vertex shader adds.
        self.reach = extent.position.abs().coord_max(extent.end().abs()).length() + 1.0;
        self.looks = Some(looks.clone());
    }

    /// Shows each enemy where it was `lag` seconds ago.
    pub fn draw(&mut self, enemies: &[Enemy], looks: &Looks, lag: f32) {
        if self.looks.as_ref() != Some(looks) {
            self.set_looks(looks);
        }
        // The whole buffer is sent each frame, so it follows the crowd's size both ways.
        let (count, capacity) = (enemies.len(), self.buffer.len() / FLOATS);
        if count > capacity || (capacity > 256 && count < capacity / 4) {
            let capacity = count + count / 8 + 64;
            self.multimesh.set_visible_instance_count(0);
            self.multimesh.set_instance_count(capacity as i32);
            self.buffer.resize(capacity * FLOATS);
            self.shown = 0;
        }
        if self.shown != count {
            self.shown = count;
            self.multimesh.set_visible_instance_count(count as i32);
        }
        if count == 0 {
            return;
        }

        let [top, middle, bottom] = [0, 1, 2]
            .map(|row| looks.transform.basis.rows[row].glam().extend(looks.transform.origin.glam()[row]).to_array());
        let (mut min, mut max) = (glam::Vec3A::INFINITY, glam::Vec3A::NEG_INFINITY);
        let (instances, _) = self.buffer.as_mut_slice().as_chunks_mut::<FLOATS>();
        for (enemy, out) in enemies.iter().zip(instances) {
            let feet = enemy.walk.position() - enemy.walk.velocity() * lag;
            let back = -enemy.vitals.attention.facing();
            let x = |at: usize| back.z * top[at] + back.x * bottom[at];
            let z = |at: usize| back.z * bottom[at] - back.x * top[at];
            #[rustfmt::skip]
            let floats = [
                x(0), x(1), x(2), x(3) + feet.x,
                middle[0], middle[1], middle[2], middle[3] + feet.y,
                z(0), z(1), z(2), z(3) + feet.z,
                enemy.phase, enemy.vitals.attention.alertness(), enemy.flash, enemy.variety,
            ];
            *out = floats;
            (min, max) = (min.min(feet.into()), max.max(feet.into()));
        }
        // Given first, or the renderer would work out bounds of its own from every instance.
        let bounds = Aabb::from_position_end(glam::Vec3::from(min).engine(), glam::Vec3::from(max).engine());
        self.multimesh.set_custom_aabb(bounds.grow(self.reach));
        self.multimesh.set_buffer(&self.buffer);
    }
}
