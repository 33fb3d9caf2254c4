//! The enemy that a crowd shows until it is given a mesh.

use godot::classes::mesh::PrimitiveType;
use godot::classes::{BoxMesh, CapsuleMesh, Material, Mesh, SurfaceTool};
use godot::prelude::*;

const MATERIAL: &str = "res://addons/freerun/shaders/enemy.tres";

/// 1.8 m tall, with its feet at the origin and facing -Z. `enemy.gdshader` knows these proportions.
pub fn figure() -> Option<Gd<Mesh>> {
    let upright = Basis::IDENTITY;
    let lying = Basis::from_axis_angle(Vector3::BACK, std::f32::consts::FRAC_PI_2);
    let parts = [
        (0.24, 0.78, upright, Vector3::new(0.0, 1.09, 0.0)),
        (0.17, 0.36, upright, Vector3::new(0.0, 1.62, 0.0)),
        (0.05, 0.26, lying, Vector3::new(0.0, 1.64, -0.14)),
        (0.1, 0.9, upright, Vector3::new(-0.12, 0.45, 0.0)),
        (0.1, 0.9, upright, Vector3::new(0.12, 0.45, 0.0)),
        (0.07, 0.68, upright, Vector3::new(-0.32, 1.06, 0.0)),
        (0.07, 0.68, upright, Vector3::new(0.32, 1.06, 0.0)),
    ];
    let mut surface = SurfaceTool::new_gd();
    surface.begin(PrimitiveType::TRIANGLES);
    for (radius, height, basis, origin) in parts {
        let mut part = CapsuleMesh::new_gd();
        part.set_radius(radius);
        part.set_height(height);
        part.set_radial_segments(6);
        part.set_rings(1);
        surface.append_from(&part, 0, Transform3D::new(basis, origin));
    }
    surface.set_material(try_load::<Material>(MATERIAL).ok().as_ref());
    surface.commit().map(Gd::upcast)
}

/// The same from afar: four boxes, with no outline.
pub fn far_figure() -> Option<Gd<Mesh>> {
    let parts = [
        ([0.48, 0.76, 0.36], [0.0, 1.1]),
        ([0.28, 0.32, 0.28], [0.0, 1.64]),
        ([0.18, 0.8, 0.18], [-0.12, 0.4]),
        ([0.18, 0.8, 0.18], [0.12, 0.4]),
    ];
    let mut surface = SurfaceTool::new_gd();
    surface.begin(PrimitiveType::TRIANGLES);
    for (size, [x, y]) in parts {
        let mut part = BoxMesh::new_gd();
        part.set_size(Vector3::from_array(size));
        surface.append_from(&part, 0, Transform3D::IDENTITY.translated(Vector3::new(x, y, 0.0)));
    }
    let mut material = try_load::<Material>(MATERIAL).ok().map(|material| material.duplicate_resource());
    material.iter_mut().for_each(|material| material.set_next_pass(Gd::null_arg()));
    surface.set_material(material.as_ref());
    surface.commit().map(Gd::upcast)
}
