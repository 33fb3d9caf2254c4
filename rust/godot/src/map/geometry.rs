//! An entity's brushes and patches as meshes and collision shapes.

use std::collections::HashMap;
use std::hash::BuildHasher;

use freerun_map::Brush;
use freerun_map::mesh::{Chunk, Solids, Surface};
use glam::DVec3;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{
    ArrayMesh, CollisionShape3D, ConcavePolygonShape3D, ConvexPolygonShape3D, MeshInstance3D, Shape3D,
};
use godot::prelude::*;

use super::materials::Materials;
use crate::convert::ToEngine;

/// Godot's limit for one mesh.
const MAX_SURFACES: usize = 256;

pub fn vector(point: DVec3) -> Vector3 {
    point.as_vec3().engine()
}

pub fn add_meshes(parent: &mut Gd<Node3D>, chunks: &[Chunk], materials: &Materials, lightmap_texel: Option<f32>) {
    let mut count = 0;
    for chunk in chunks {
        for surfaces in chunk.surfaces.iter().collect::<Vec<_>>().chunks(MAX_SURFACES) {
            let mut mesh = ArrayMesh::new_gd();
            for (index, &(&material, surface)) in (0..).zip(surfaces) {
                let (name, material) = &materials.materials[material];
                mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays(surface));
                mesh.surface_set_material(index, material);
                mesh.surface_set_name(index, name);
            }
            if let Some(texel) = lightmap_texel {
                mesh.lightmap_unwrap(Transform3D::IDENTITY, texel);
            }
            count += 1;
            let mut instance = MeshInstance3D::new_alloc();
            instance.set_name(&format!("Mesh{count}"));
            instance.set_position(vector(chunk.offset));
            instance.set_mesh(&mesh);
            parent.add_child(&instance);
        }
    }
}

fn arrays(surface: &Surface) -> VarArray {
    fn packed<T: ToEngine<Output: godot::meta::PackedElement> + Copy>(values: &[T]) -> Variant {
        let values: Vec<_> = values.iter().map(|&value| value.engine()).collect();
        PackedArray::from(values.as_slice()).to_variant()
    }
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    for (slot, values) in [
        (ArrayType::VERTEX, packed(&surface.positions)),
        (ArrayType::NORMAL, packed(&surface.normals)),
        (ArrayType::TANGENT, PackedFloat32Array::from(surface.tangents.as_slice()).to_variant()),
        (ArrayType::TEX_UV, packed(&surface.uvs)),
        (ArrayType::INDEX, PackedInt32Array::from(surface.indices.as_slice()).to_variant()),
    ] {
        arrays.set(slot.ord() as usize, &values);
    }
    arrays
}

/// Makes a level's collision shapes.
#[derive(Default)]
pub struct Shapes {
    /// Brushes of one shape share a hull, which the physics engine then prepares only once. The key is a digest of the
    /// corners: a list for each would leave the heap full of holes, which slows that engine down.
    hulls: HashMap<u64, Gd<ConvexPolygonShape3D>>,
    names: Vec<StringName>,
}

impl Shapes {
    /// `origin` is where the entity stands in the level, and `body` stands `body_offset` from there.
    pub fn add(&mut self, body: &mut Gd<Node3D>, cells: &[Solids], origin: DVec3, body_offset: DVec3) {
        let mut placed = Vec::new();
        for solids in cells {
            placed.extend(solids.hulls.iter().map(|brush| (self.hull(brush), brush.bounds.centre() - origin)));
            if !solids.triangles.is_empty() {
                let mut shape = ConcavePolygonShape3D::new_gd();
                shape.set_faces(&solids.triangles.iter().map(|corner| corner.engine()).collect());
                // A patch has no thickness, and must stop the player from either side.
                shape.set_backface_collision_enabled(true);
                placed.push((shape.upcast(), solids.offset));
            }
        }
        let unnamed = self.names.len() + 1..=placed.len();
        self.names.extend(unnamed.map(|number| StringName::from(&format!("Shape{number}"))));
        for ((shape, offset), name) in placed.into_iter().zip(&self.names) {
            let mut node = CollisionShape3D::new_alloc();
            node.set_name(name);
            node.set_position(vector(offset - body_offset));
            node.set_shape(&shape);
            body.add_child(&node);
        }
    }

    fn hull(&mut self, brush: &Brush) -> Gd<Shape3D> {
        let centre = brush.bounds.centre();
        let bits = |&vertex: &DVec3| (vertex - centre).as_vec3().to_array().map(f32::to_bits);
        let mut corners: Vec<_> = brush.vertices.iter().map(bits).collect();
        corners.sort_unstable();
        let points: Vec<_> = corners.iter().map(|bits| Vector3::from_array(bits.map(f32::from_bits))).collect();
        let digest = self.hulls.hasher().hash_one(&corners);
        if let Some(same) = self.hulls.get(&digest).filter(|shape| shape.get_points().as_slice() == points) {
            return same.clone().upcast();
        }
        let mut shape = ConvexPolygonShape3D::new_gd();
        shape.set_points(&points.as_slice().into());
        self.hulls.insert(digest, shape.clone());
        shape.upcast()
    }
}
