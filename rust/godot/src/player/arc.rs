//! Draws the teleport arc as a row of dots, with a ring where the player can land.

use freerun_core::comfort::teleport::Arc;
use glam::Vec3;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::{
    MeshInstance3D, MultiMesh, MultiMeshInstance3D, SphereMesh, StandardMaterial3D, TorusMesh, XrOrigin3D,
};
use godot::prelude::*;

use crate::comfort::{add_drawing, glow};
use crate::convert::ToEngine;
use crate::support::Weak;

const DOTS: i32 = 40;
const ALLOWED: Color = Color::from_rgba(0.25, 0.9, 1.0, 0.9);
const REFUSED: Color = Color::from_rgba(1.0, 0.3, 0.2, 0.7);

#[derive(Default)]
pub struct ArcDrawing {
    /// Made when the player first aims.
    nodes: Option<Nodes>,
    is_shown: bool,
}

struct Nodes {
    ring: Weak<MeshInstance3D>,
    dots: Weak<MultiMeshInstance3D>,
    places: Gd<MultiMesh>,
    material: Gd<StandardMaterial3D>,
}

impl ArcDrawing {
    pub fn draw(&mut self, arc: Option<&Arc>, origin: &Weak<XrOrigin3D>, world_scale: f32) {
        if !std::mem::replace(&mut self.is_shown, arc.is_some()) && arc.is_none() {
            return;
        }
        let Some(mut origin) = origin.get() else { return };
        let nodes = self.nodes.get_or_insert_with(|| Nodes::under(&mut origin));
        let (Some(mut ring), Some(mut dots)) = (nodes.ring.get(), nodes.dots.get()) else { return };
        let landing = arc.and_then(|arc| arc.landing);
        dots.set_visible(arc.is_some());
        ring.set_visible(landing.is_some());
        let Some(arc) = arc else { return };

        let sized =
            |at: Vec3, size: Vec3| Transform3D::new(Basis::from_scale((size * world_scale).engine()), at.engine());
        nodes.material.set_albedo(if landing.is_some() { ALLOWED } else { REFUSED });
        if let Some(landing) = landing {
            let upright = Transform3D::new(origin.get_global_basis().orthonormalized(), landing.engine());
            ring.set_transform(upright * sized(Vec3::Y * 0.02, Vec3::new(1.0, 0.4, 1.0)));
        }
        let last = arc.points.len() - 1;
        for dot in 0..DOTS {
            let along = (dot + 1) as f32 / DOTS as f32 * last as f32;
            let index = (along as usize).min(last);
            let at = arc.points[index].lerp(arc.points[(index + 1).min(last)], along.fract());
            // Far dots are larger, or they would be lost.
            let width = 0.012 + 0.007 * at.distance(arc.points[0]) / world_scale;
            nodes.places.set_instance_transform(dot, sized(at, Vec3::splat(width)));
        }
    }
}

impl Nodes {
    fn under(origin: &mut Node) -> Self {
        let material = glow(ALLOWED);
        let mut torus = TorusMesh::new_gd();
        torus.set_inner_radius(0.3);
        torus.set_outer_radius(0.4);
        torus.set_ring_segments(6);
        torus.set_rings(32);
        let mut ring = add_drawing(origin, torus, material.clone());
        ring.set_as_top_level(true);

        let mut ball = SphereMesh::new_gd();
        ball.set_radial_segments(8);
        ball.set_rings(4);
        let mut places = MultiMesh::new_gd();
        places.set_transform_format(TransformFormat::TRANSFORM_3D);
        places.set_mesh(&ball);
        places.set_instance_count(DOTS);
        let mut dots = MultiMeshInstance3D::new_alloc();
        dots.set_multimesh(&places);
        dots.set_material_override(&material);
        dots.set_cast_shadows_setting(ShadowCastingSetting::OFF);
        dots.set_as_top_level(true);
        origin.add_child_ex(&dots).internal(godot::classes::node::InternalMode::BACK).done();
        Self { ring: Weak::to(Some(&ring)), dots: Weak::to(Some(&dots)), places, material }
    }
}
