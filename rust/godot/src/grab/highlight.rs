//! Lights up the props that the hands would pick up. It goes through the rendering server, so no node is changed.

use godot::classes::{MeshInstance3D, RenderingServer, RigidBody3D, Shader, ShaderMaterial};
use godot::prelude::*;

use crate::support::Weak;

/// A mesh longer than this many metres, such as a door's, is lit only faintly.
const LARGE: f32 = 0.7;
const FAINT: f32 = 0.12;

#[derive(Default)]
pub struct Highlight {
    meshes: Vec<Weak<MeshInstance3D>>,
    /// For small meshes, and for large ones.
    materials: Option<[Gd<ShaderMaterial>; 2]>,
}

impl Highlight {
    /// To be called as the scene starts, since compiling a shader in the middle of play is a hitch.
    pub fn prepare(&mut self) -> [Rid; 2] {
        self.materials.get_or_insert_with(new_materials).each_ref().map(|material| material.get_rid())
    }

    /// Lights these bodies, and no longer the last ones.
    pub fn show(&mut self, bodies: impl Iterator<Item = Gd<RigidBody3D>>) {
        let mut server = RenderingServer::singleton();
        for mesh in self.meshes.drain(..).filter_map(|mesh| mesh.get()) {
            let own = mesh.get_material_overlay().map_or(Rid::Invalid, |material| material.get_rid());
            server.instance_geometry_set_material_overlay(mesh.get_instance(), own);
        }
        bodies.for_each(|body| add_meshes(&body.upcast(), &mut self.meshes));
        let materials = self.prepare();
        for mesh in self.meshes.iter().filter_map(Weak::as_ref) {
            let is_large = (mesh.get_aabb().size * mesh.get_scale()).length() > LARGE;
            server.instance_geometry_set_material_overlay(mesh.get_instance(), materials[usize::from(is_large)]);
        }
    }
}

fn add_meshes(node: &Gd<Node>, meshes: &mut Vec<Weak<MeshInstance3D>>) {
    for child in node.get_children().iter_shared().filter(|child| !child.is_class("PhysicsBody3D")) {
        add_meshes(&child, meshes);
        meshes.extend(child.try_cast().ok().map(|mesh| Weak::to(Some(&mesh))));
    }
}

fn new_materials() -> [Gd<ShaderMaterial>; 2] {
    let mut shader = Shader::new_gd();
    shader.set_code(include_str!("highlight.gdshader"));
    [1.0, FAINT].map(|strength| {
        let mut material = ShaderMaterial::new_gd();
        material.set_shader(&shader);
        material.set_shader_parameter("strength", &strength.to_variant());
        material
    })
}
