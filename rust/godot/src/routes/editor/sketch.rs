//! Collects coloured lines and triangles in world space, and hands them to a gizmo.

use glam::Vec3;
use godot::classes::base_material_3d::{CullMode, Flags, ShadingMode, Transparency};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, EditorNode3DGizmo, MeshInstance3D, StandardMaterial3D};
use godot::obj::IndexEnum;
use godot::prelude::*;

use crate::convert::ToEngine;

/// How much of a sketch shows through walls.
const HIDDEN_OPACITY: f32 = 0.35;

/// One for what is in sight, and a fainter one for what is behind the level.
pub struct Inks([Gd<StandardMaterial3D>; 2]);

impl Inks {
    pub fn new() -> Self {
        Self([false, true].map(|through_walls| {
            let mut ink = StandardMaterial3D::new_gd();
            ink.set_shading_mode(ShadingMode::UNSHADED);
            ink.set_transparency(Transparency::ALPHA);
            ink.set_cull_mode(CullMode::DISABLED);
            for flag in [Flags::ALBEDO_FROM_VERTEX_COLOR, Flags::SRGB_VERTEX_COLOR, Flags::DISABLE_FOG] {
                ink.set_flag(flag, true);
            }
            ink.set_flag(Flags::DISABLE_DEPTH_TEST, through_walls);
            ink.set_albedo(Color { a: if through_walls { HIDDEN_OPACITY } else { 1.0 }, ..Color::WHITE });
            ink
        }))
    }
}

#[derive(Default)]
pub struct Sketch {
    lines: Vec<(Vec3, Color)>,
    triangles: Vec<(Vec3, Color)>,
}

impl Sketch {
    pub fn line(&mut self, points: &[Vec3], color: Color) {
        self.lines.extend(points.windows(2).flatten().map(|&point| (point, color)));
    }

    pub fn triangle(&mut self, corners: [Vec3; 3], color: Color) {
        self.triangles.extend(corners.map(|corner| (corner, color)));
    }

    /// The band between two lines, which need not have equally many points.
    pub fn band(&mut self, left: &[Vec3], right: &[Vec3], color: Color) {
        let (mut l, mut r) = (0, 0);
        while l + 1 < left.len() || r + 1 < right.len() {
            let base = [left[l], right[r]];
            let on_left = r + 1 == right.len() || (l + 1 < left.len() && l * right.len() <= r * left.len());
            *(if on_left { &mut l } else { &mut r }) += 1;
            self.triangle([base[0], base[1], if on_left { left[l] } else { right[r] }], color);
        }
    }

    /// An octahedron, with its faces shaded by turns so that it reads as a solid.
    pub fn gem(&mut self, centre: Vec3, radius: f32, color: Color) {
        for face in 0..8_u32 {
            let corners = [0, 1, 2].map(|axis| {
                let sign = if face >> axis & 1 == 0 { 1.0 } else { -1.0 };
                centre + Vec3::AXES[axis] * sign * radius
            });
            self.triangle(corners, color.darkened(0.25 * f64::from(face.count_ones() % 2)));
        }
    }

    pub fn show(&self, gizmo: &mut Gd<EditorNode3DGizmo>, from_world: Transform3D, inks: &Inks) {
        let mesh = self.mesh();
        for ink in &inks.0 {
            gizmo.add_mesh_ex(&mesh).material(ink).transform(from_world).done();
        }
    }

    /// Shows it as children of `parent`, in that node's space.
    pub fn add_to(&self, parent: &mut Gd<Node3D>, inks: &Inks) {
        let mesh = self.mesh();
        for ink in &inks.0 {
            let mut instance = MeshInstance3D::new_alloc();
            instance.set_mesh(&mesh);
            instance.set_material_override(ink);
            parent.add_child(&instance);
        }
    }

    fn mesh(&self) -> Gd<ArrayMesh> {
        let mut mesh = ArrayMesh::new_gd();
        for (primitive, vertices) in [(PrimitiveType::TRIANGLES, &self.triangles), (PrimitiveType::LINES, &self.lines)]
        {
            if vertices.is_empty() {
                continue;
            }
            let points: PackedVector3Array = vertices.iter().map(|(point, _)| point.engine()).collect();
            let colors: PackedColorArray = vertices.iter().map(|(_, color)| *color).collect();
            let mut arrays = VarArray::new();
            arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
            arrays.set(ArrayType::VERTEX.to_index(), &points.to_variant());
            arrays.set(ArrayType::COLOR.to_index(), &colors.to_variant());
            mesh.add_surface_from_arrays(primitive, &arrays);
        }
        mesh
    }
}
