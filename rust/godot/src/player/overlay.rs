//! The debug overlay: this tick's casts and normals as lines, and the state as text.

use freerun_core::player::Player;
use glam::Vec3;
use godot::classes::base_material_3d::{Flags, ShadingMode};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::label_3d::DrawFlags;
use godot::classes::mesh::PrimitiveType;
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{ImmediateMesh, Label3D, MeshInstance3D, StandardMaterial3D};
use godot::prelude::*;

use crate::convert::ToEngine;
use crate::space::Cast;
use crate::support::Weak;

#[derive(Default)]
pub struct Overlay {
    lines: Weak<MeshInstance3D>,
    text: Weak<Label3D>,
}

impl Overlay {
    pub fn remove(&mut self) {
        let Self { lines, text } = std::mem::take(self);
        lines.get().iter_mut().for_each(|node| node.queue_free());
        text.get().iter_mut().for_each(|node| node.queue_free());
    }

    pub fn draw(&mut self, mut camera: Gd<Node>, core: &Player, state: &StringName, casts: &[Cast]) {
        let lines = self.lines.get().unwrap_or_else(|| add(&mut camera, new_lines()));
        let mut text = self.text.get().unwrap_or_else(|| add(&mut camera, new_text()));
        *self = Self { lines: Weak::to(Some(&lines)), text: Weak::to(Some(&text)) };

        let (feet, speed, offset) = (core.motion().position, core.motion().velocity.length(), core.roomscale_offset());
        text.set_text(&format!("{state}  {speed:.1} m/s\nroomscale offset {:.2} m", offset.length()));

        let Some(Ok(mut mesh)) = lines.get_mesh().map(Gd::try_cast::<ImmediateMesh>) else { return };
        mesh.clear_surfaces();
        mesh.surface_begin(PrimitiveType::LINES);
        let mut line = |from: Vec3, to: Vec3, color| {
            mesh.surface_set_color(color);
            mesh.surface_add_vertex(from.engine());
            mesh.surface_add_vertex(to.engine());
        };
        for cast in casts {
            line(cast.from, cast.to, if cast.hit.is_some() { Color::ORANGE } else { Color::GRAY });
            if let Some(hit) = cast.hit {
                line(hit.point, hit.point + hit.normal * 0.25, Color::YELLOW);
            }
        }
        line(feet, feet + core.ground_normal().unwrap_or_default(), Color::GREEN);
        let chest = core.physique().capsule(feet).center();
        line(chest, chest + core.wall_normal().unwrap_or_default(), Color::CYAN);
        line(feet, feet + offset, Color::MAGENTA);
        mesh.surface_end();
    }
}

fn add<T: Inherits<Node>>(parent: &mut Gd<impl Inherits<Node>>, node: Gd<T>) -> Gd<T> {
    parent.upcast_mut::<Node>().add_child(&node);
    node
}

fn new_lines() -> Gd<MeshInstance3D> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
    material.set_flag(Flags::DISABLE_DEPTH_TEST, true);
    let mut lines = MeshInstance3D::new_alloc();
    lines.set_name("DebugLines");
    lines.set_mesh(&ImmediateMesh::new_gd());
    lines.set_material_override(&material);
    lines.set_cast_shadows_setting(ShadowCastingSetting::OFF);
    lines.set_as_top_level(true);
    lines.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
    lines
}

fn new_text() -> Gd<Label3D> {
    let mut text = Label3D::new_alloc();
    text.set_name("DebugText");
    text.set_position(Vector3::new(0.0, -0.3, -1.0));
    text.set_pixel_size(0.0012);
    text.set_draw_flag(DrawFlags::DISABLE_DEPTH_TEST, true);
    text
}
