//! Draws a crowd with one `MultiMesh`, and a second for those that are far away.

use freerun_routes::{Batch, Crowd, Instance, View};
use glam::Vec3;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{Material, Mesh, MultiMesh, MultiMeshInstance3D};
use godot::prelude::*;

use super::figure::{far_figure, figure};
use crate::convert::{ToEngine, ToGlam};

const FLOATS: usize = size_of::<Instance>() / size_of::<f32>();
/// A buffer is made smaller once it has been mostly empty for this many frames, which a glance aside is not.
const SHRINK_FRAMES: u32 = 600;
/// Enemies outside the view still cast shadows into it that are up to this many times their size.
const SHADOW_LENGTH: f32 = 3.0;

#[derive(Clone, PartialEq)]
pub struct Looks {
    pub mesh: Option<Gd<Mesh>>,
    pub material: Option<Gd<Material>>,
    pub far_mesh: Option<Gd<Mesh>>,
    pub far_material: Option<Gd<Material>>,
    pub transform: Transform3D,
    pub shadows: bool,
}

#[derive(Default)]
pub struct CrowdMesh {
    /// The near one, then the far one. Each is made when it is first needed.
    layers: [Option<Layer>; 2],
    looks: Option<Looks>,
}

struct Layer {
    instance: Gd<MultiMeshInstance3D>,
    multimesh: Gd<MultiMesh>,
    buffer: PackedFloat32Array,
    shown: usize,
    sparse_frames: u32,
    /// How far the mesh extends from an enemy's feet.
    reach: f32,
}

impl CrowdMesh {
    /// Adds to `parent` whatever is needed to draw with these looks.
    pub fn prepare(&mut self, parent: &mut Gd<Node3D>, looks: Looks, has_far: bool) {
        let is_changed = self.looks.as_ref() != Some(&looks);
        for (slot, is_far) in self.layers.iter_mut().zip([false, true]) {
            // A script may free it along with the crowd's other children.
            slot.take_if(|layer| !layer.instance.is_instance_valid());
            let is_new = slot.is_none() && (has_far || !is_far);
            if is_new || (is_changed && slot.is_some()) {
                let keeps_mesh = |old: &Looks| !is_new && (&old.mesh, &old.far_mesh) == (&looks.mesh, &looks.far_mesh);
                slot.get_or_insert_with(|| Layer::below(parent)).dress(
                    &looks,
                    is_far,
                    self.looks.as_ref().is_some_and(keeps_mesh),
                );
            }
        }
        self.looks = Some(looks);
    }

    /// Shows each enemy in `view` where it was `lag` seconds ago.
    pub fn draw(&mut self, crowd: &Crowd, mut view: View, lag: f32) {
        let Some(looks) = &self.looks else { return };
        let model =
            [0, 1, 2].map(|row| looks.transform.basis.rows[row].glam().extend(looks.transform.origin.glam()[row]));
        let [near, far] = self.layers.each_ref().map(|layer| layer.as_ref().map_or(0.0, |layer| layer.reach));
        // With a metre for whatever a vertex shader adds.
        view.margins = [near * if looks.shadows { SHADOW_LENGTH } else { 1.0 } + 1.0, far + 1.0];
        loop {
            let batches = self.layers.each_mut().map(|layer| {
                Batch::new(layer.as_mut().map_or(&mut [], |layer| layer.buffer.as_mut_slice().as_chunks_mut().0))
            });
            let filled = crowd.draw(lag, model, &view, batches).map(|batch| (batch.count, batch.bounds));
            let layers =
                self.layers.iter_mut().zip(filled).filter_map(|(layer, filled)| Some((layer.as_mut()?, filled)));
            let mut is_whole = true;
            for (layer, (count, bounds)) in layers {
                if layer.fit(count, crowd.len()) {
                    is_whole = false;
                } else {
                    layer.show(count, bounds.map(Vec3::from));
                }
            }
            if is_whole {
                return;
            }
        }
    }
}

impl Layer {
    fn below(parent: &mut Gd<Node3D>) -> Self {
        let mut multimesh = MultiMesh::new_gd();
        multimesh.set_transform_format(TransformFormat::TRANSFORM_3D);
        multimesh.set_use_custom_data(true);
        multimesh.set_visible_instance_count(0);
        let mut instance = MultiMeshInstance3D::new_alloc();
        instance.set_multimesh(&multimesh);
        instance.set_as_top_level(true);
        instance.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        parent.add_child_ex(&instance).internal(InternalMode::BACK).done();
        Self { instance, multimesh, buffer: PackedFloat32Array::new(), shown: 0, sparse_frames: 0, reach: 0.0 }
    }

    fn dress(&mut self, looks: &Looks, is_far: bool, keeps_mesh: bool) {
        if !keeps_mesh {
            let chosen = looks.far_mesh.clone().filter(|_| is_far).or_else(|| looks.mesh.clone());
            self.multimesh.set_mesh(chosen.or_else(if is_far { far_figure } else { figure }).as_ref());
        }
        self.instance.set_material_override(looks.far_material.as_ref().filter(|_| is_far).or(looks.material.as_ref()));
        let shadows = if looks.shadows && !is_far { ShadowCastingSetting::ON } else { ShadowCastingSetting::OFF };
        self.instance.set_cast_shadows_setting(shadows);
        let extent = looks.transform * self.multimesh.get_mesh().map(|mesh| mesh.get_aabb()).unwrap_or_default();
        self.reach = extent.position.abs().coord_max(extent.end().abs()).length();
    }

    /// The whole buffer is sent each frame, so it follows `count` both ways. Returns whether it has been made anew.
    fn fit(&mut self, count: usize, crowd_size: usize) -> bool {
        let capacity = self.buffer.len() / FLOATS;
        self.sparse_frames = if capacity > 256 && count < capacity / 4 { self.sparse_frames + 1 } else { 0 };
        let is_too_large = self.sparse_frames > SHRINK_FRAMES || (self.sparse_frames > 0 && crowd_size < capacity / 4);
        if count <= capacity && !is_too_large {
            return false;
        }
        let capacity = (2 * count).min(crowd_size + crowd_size / 8) + 64;
        self.multimesh.set_visible_instance_count(0);
        self.multimesh.set_instance_count(capacity as i32);
        self.buffer.resize(capacity * FLOATS);
        self.shown = 0;
        true
    }

    fn show(&mut self, count: usize, [min, max]: [Vec3; 2]) {
        if std::mem::replace(&mut self.shown, count) != count {
            self.multimesh.set_visible_instance_count(count as i32);
        }
        if count > 0 {
            // Given first, or the renderer would work out bounds of its own from every instance.
            self.multimesh.set_custom_aabb(Aabb::from_position_end(min.engine(), max.engine()).grow(self.reach + 1.0));
            self.multimesh.set_buffer(&self.buffer);
        }
    }
}
