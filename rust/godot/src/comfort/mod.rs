//! What is drawn for the player's comfort.

mod overlay;
mod own_view;
mod speed_lines;
mod vignette;

use godot::classes::base_material_3d::{Flags, ShadingMode, Transparency};
use godot::classes::geometry_instance_3d::{GiMode, ShadowCastingSetting};
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{Material, Mesh, MeshInstance3D, Shader, ShaderMaterial, StandardMaterial3D, XrOrigin3D};
use godot::prelude::*;
pub use own_view::keep_from_spectators;

/// The shaders are part of the library, so that no export filter or moved folder can lose them.
pub fn material(code: &str, priority: i32) -> Gd<ShaderMaterial> {
    let mut shader = Shader::new_gd();
    shader.set_code(code);
    let mut material = ShaderMaterial::new_gd();
    material.set_shader(&shader);
    material.set_render_priority(priority);
    material
}

/// A flat colour that no light or fog changes.
pub fn glow(color: Color) -> Gd<StandardMaterial3D> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_transparency(Transparency::ALPHA);
    material.set_flag(Flags::DISABLE_FOG, true);
    material.set_albedo(color);
    material
}

/// A hidden child that takes no part in lighting, and starts invisible.
pub fn add_drawing(
    parent: &mut Node,
    mesh: Gd<impl Inherits<Mesh>>,
    material: Gd<impl Inherits<Material>>,
) -> Gd<MeshInstance3D> {
    let mut drawing = MeshInstance3D::new_alloc();
    drawing.set_mesh(&mesh.upcast::<Mesh>());
    drawing.set_material_override(&material.upcast::<Material>());
    drawing.set_cast_shadows_setting(ShadowCastingSetting::OFF);
    drawing.set_gi_mode(GiMode::DISABLED);
    drawing.set_ignore_occlusion_culling(true);
    drawing.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
    drawing.hide();
    parent.add_child_ex(&drawing).internal(InternalMode::BACK).done();
    drawing
}

pub fn warn_unless_under_origin(node: &Node, consequence: &str) -> PackedStringArray {
    let is_misplaced = node.get_parent().is_some_and(|parent| parent.try_cast::<XrOrigin3D>().is_err());
    let is_scene_root = node.get_owner().is_none();
    let warning = || GString::from(&format!("Make this a child of the XROrigin3D, or {consequence}."));
    (is_misplaced && !is_scene_root).then(warning).into_iter().collect()
}
