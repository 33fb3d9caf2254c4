//! Lights up the props that the hands would pick up. It goes through the rendering server, so no node is changed.

use godot::classes::{MeshInstance3D, RenderingServer, RigidBody3D, Shader, ShaderMaterial};
use godot::prelude::*;

use crate::support::Weak;

#[derive(Default)]
pub struct Highlight {
    meshes: Vec<Weak<MeshInstance3D>>,
    material: Option<Gd<ShaderMaterial>>,
}

impl Highlight {
    /// Lights these bodies, and no longer the last ones.
    pub fn show(&mut self, bodies: impl Iterator<Item = Gd<RigidBody3D>>) {
        let mut server = RenderingServer::singleton();
        for mesh in self.meshes.drain(..).filter_map(|mesh| mesh.get()) {
            let own = mesh.get_material_overlay().map_or(Rid::Invalid, |material| material.get_rid());
            server.instance_geometry_set_material_overlay(mesh.get_instance(), own);
        }
        bodies.for_each(|body| add_meshes(&body.upcast(), &mut self.meshes));
        for mesh in self.meshes.iter().filter_map(Weak::as_ref) {
            let material = self.material.get_or_insert_with(new_material);
            server.instance_geometry_set_material_overlay(mesh.get_instance(), material.get_rid());
        }
    }
}

fn add_meshes(node: &Gd<Node>, meshes: &mut Vec<Weak<MeshInstance3D>>) {
    for child in node.get_children().iter_shared().filter(|child| !child.is_class("PhysicsBody3D")) {
        add_meshes(&child, meshes);
        meshes.extend(child.try_cast().ok().map(|mesh| Weak::to(Some(&mesh))));
    }
}

fn new_material() -> Gd<ShaderMaterial> {
    let (mut shader, mut material) = (Shader::new_gd(), ShaderMaterial::new_gd());
    shader.set_code(include_str!("highlight.gdshader"));
    material.set_shader(&shader);
    material
}
