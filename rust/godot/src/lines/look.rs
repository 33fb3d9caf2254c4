//! The look that a line has until the game gives it another: a banded tube with a knob at each end.

use std::f32::consts::TAU;

use freerun_core::lines::Path;
use glam::{Quat, Vec3};
use godot::classes::base_material_3d::{TextureFilter, TextureParam};
use godot::classes::image::Format;
use godot::classes::mesh::PrimitiveType;
use godot::classes::node::InternalMode;
use godot::classes::{ArrayMesh, Image, ImageTexture, Material, MeshInstance3D, StandardMaterial3D, SurfaceTool};
use godot::prelude::*;

use super::cable::Description;
use crate::convert::ToEngine;
use crate::support::Weak;

/// In metres. The fingers close round about this much.
const RADIUS: f32 = 0.02;
const KNOB_RADIUS: f32 = 0.05;
const SIDES: u16 = 8;
const YELLOW: [u8; 3] = [255, 190, 30];

/// The bands show a rider their speed, which a plain line would not.
#[derive(Clone, Copy, PartialEq)]
pub struct Pattern {
    /// Between the yellow bands.
    pub color: [u8; 3],
    /// How many of each metre's 16 parts are yellow.
    pub yellow: usize,
}

#[derive(Default)]
pub struct Look {
    node: Weak<MeshInstance3D>,
    points: Vec<Vec3>,
    own_material: Option<Gd<Material>>,
}

impl Look {
    pub fn show(&mut self, parent: &mut Gd<Node3D>, Description { points, pattern, material, .. }: Description) {
        let Some((pattern, path)) = pattern.zip(Path::new(points.iter().copied())) else {
            return self.node.get().into_iter().for_each(|mut node| node.hide());
        };
        let mut node = self.node.get().unwrap_or_else(MeshInstance3D::new_alloc);
        if node.get_mesh().is_none() || self.points != points {
            node.set_mesh(tube(&path).as_ref());
            self.points = points;
        }
        // Made even if the game has its own, so that going back to it in play compiles nothing.
        let own = self.own_material.get_or_insert_with(|| banded(pattern));
        node.set_material_override(material.as_ref().unwrap_or(own));
        node.show();
        self.node = Weak::to(Some(&node));
        if node.get_parent().is_none() {
            parent.add_child_ex(&node).internal(InternalMode::BACK).done();
        }
    }
}

fn banded(Pattern { color, yellow }: Pattern) -> Gd<Material> {
    let pixels: PackedByteArray = (0..16).flat_map(|part| if part < yellow { YELLOW } else { color }).collect();
    let mut material = StandardMaterial3D::new_gd();
    if let Some(mut image) = Image::create_from_data(16, 1, false, Format::RGB8, &pixels) {
        image.generate_mipmaps();
        material.set_texture(TextureParam::ALBEDO, ImageTexture::create_from_image(&image).as_ref());
    }
    material.set_texture_filter(TextureFilter::LINEAR_WITH_MIPMAPS_ANISOTROPIC);
    material.set_roughness(0.55);
    material.upcast()
}

/// A circle round the line.
#[derive(Clone, Copy)]
struct Ring {
    center: Vec3,
    /// Its Z runs along the line.
    rotation: Quat,
    radius: f32,
    /// How far its normals lean along the line, as a sine.
    lean: f32,
    /// Metres along the line, which is the texture's U.
    place: f32,
}

fn tube(path: &Path) -> Option<Gd<ArrayMesh>> {
    let (points, mut rings) = (path.points(), Vec::new());
    let (mut rotation, mut place) = (Quat::IDENTITY, 0.0);
    for (index, &center) in points.iter().enumerate() {
        let (before, after) = (points[index.saturating_sub(1)], points[(index + 1).min(points.len() - 1)]);
        let along =
            ((center - before).normalize_or_zero() + (after - center).normalize_or_zero()).normalize_or(Vec3::Z);
        // Each ring turns from the last by the shortest way, so the tube never twists.
        rotation = (Quat::from_rotation_arc((rotation * Vec3::Z).normalize(), along) * rotation).normalize();
        place += center.distance(before);
        rings.push(Ring { center, rotation, radius: RADIUS, lean: 0.0, place });
    }
    let knob = |end: &Ring| -> Vec<Ring> {
        let latitudes = (-3..=3_i8).map(|step| (f32::from(step) * TAU / 12.0).sin_cos());
        let ring = |(lean, width): (f32, f32)| {
            let center = end.center + end.rotation * Vec3::Z * lean * KNOB_RADIUS;
            // The middle of the first yellow band.
            Ring { center, radius: width * KNOB_RADIUS, lean, place: 0.1, ..*end }
        };
        latitudes.map(ring).collect()
    };
    let knobs = [&rings[0], &rings[rings.len() - 1]].map(knob);

    let mut surface = SurfaceTool::new_gd();
    surface.begin(PrimitiveType::TRIANGLES);
    for pair in knobs.iter().filter(|_| !path.is_loop()).chain([&rings]).flat_map(|rings| rings.windows(2)) {
        for side in 0..SIDES {
            for (ring, side) in [(0, side), (1, side), (0, side + 1), (0, side + 1), (1, side), (1, side + 1)] {
                add_vertex(&mut surface, pair[ring], f32::from(side) / f32::from(SIDES));
            }
        }
    }
    surface.index();
    surface.commit()
}

fn add_vertex(surface: &mut Gd<SurfaceTool>, ring: Ring, turns: f32) {
    let outward = ring.rotation * Quat::from_rotation_z(turns * TAU) * Vec3::X;
    let normal = outward * (1.0 - ring.lean * ring.lean).max(0.0).sqrt() + ring.rotation * Vec3::Z * ring.lean;
    surface.set_normal(normal.engine());
    surface.set_uv(Vector2::new(ring.place, turns));
    surface.add_vertex((ring.center + outward * ring.radius).engine());
}
