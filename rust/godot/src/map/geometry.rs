//! An entity's brushes and patches as meshes and collision shapes.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};

use freerun_map::Entity;
use freerun_map::collision::{Body, Shape};
use freerun_map::mesh::{Chunk, Surface};
use freerun_routes::Pacer;
use glam::{DVec3, Vec3};
use godot::classes::geometry_instance_3d::{GiMode, ShadowCastingSetting};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{
    Area3D, ArrayMesh, ArrayOccluder3D, CollisionShape3D, ConcavePolygonShape3D, ConvexPolygonShape3D, MeshInstance3D,
    OccluderInstance3D, Shape3D, StaticBody3D,
};
use godot::prelude::*;

use super::definition::FreerunMapEntity;
use super::materials::Materials;
use super::recipe::Progress;
use crate::convert::ToEngine;
use crate::groups;
use crate::support::Loose;

/// Godot's limit for one mesh.
const MAX_SURFACES: usize = 256;

pub fn vector(point: DVec3) -> Vector3 {
    point.as_vec3().engine()
}

/// What one `MeshInstance3D` draws.
pub struct Mesh {
    offset: DVec3,
    /// Each with its material's number.
    pub surfaces: Vec<(usize, Surface)>,
}

impl Mesh {
    pub fn from_chunks(chunks: Vec<Chunk>, surface_vertices: usize) -> Vec<Self> {
        let mut meshes = Vec::new();
        for Chunk { offset, surfaces } in chunks {
            let split = |(material, surface): (usize, Surface)| {
                surface.split(surface_vertices).into_iter().map(move |part| (material, part))
            };
            let mut surfaces = surfaces.into_iter().flat_map(split).peekable();
            while surfaces.peek().is_some() {
                meshes.push(Self { offset, surfaces: surfaces.by_ref().take(MAX_SURFACES).collect() });
            }
        }
        meshes
    }
}

/// Where an entity's geometry goes.
pub struct Site<'a> {
    pub entity: &'a Entity,
    pub definition: Option<&'a FreerunMapEntity>,
    pub node: Gd<Node>,
    /// From that node to the entity's position. It is zero unless the node has no place of its own.
    pub shift: DVec3,
}

/// Makes a level's meshes, shapes and bodies. It pauses between them, and a game may free the level meanwhile.
pub struct Geometry<'a> {
    pacer: &'a Pacer,
    progress: &'a Progress,
    materials: Materials,
    lightmap_texel: Option<f32>,
    /// Brushes of one shape share a hull, which the physics engine then prepares only once. The key is a digest of the
    /// corners: a list for each would leave the heap full of holes, which slows that engine down.
    hulls: BTreeMap<u64, Gd<ConvexPolygonShape3D>>,
    hasher: RandomState,
    shape_names: Vec<StringName>,
    /// The nodes made here that have yet to get an owner.
    pub unowned: Vec<Gd<Node>>,
    pub body_count: usize,
}

impl<'a> Geometry<'a> {
    pub fn new(pacer: &'a Pacer, progress: &'a Progress, materials: Materials, lightmap_texel: Option<f32>) -> Self {
        let (hulls, hasher, shape_names, unowned) = Default::default();
        Self { pacer, progress, materials, lightmap_texel, hulls, hasher, shape_names, unowned, body_count: 0 }
    }

    pub async fn add_meshes(&mut self, site: &Site<'_>, meshes: Vec<Mesh>) {
        for (number, Mesh { offset, surfaces }) in (1..).zip(meshes) {
            let (mut mesh, position) = (ArrayMesh::new_gd(), vector(offset + site.shift));
            for (index, (material, surface)) in (0..).zip(surfaces) {
                self.pacer.pause().await;
                let material = &self.materials.materials[material];
                mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays(&surface));
                mesh.surface_set_material(index, &material.material);
                mesh.surface_set_name(index, &material.name);
                if material.is_opaque && site.definition.is_some_and(|definition| definition.occludes) {
                    self.place(site, occluder(&surface), &format!("Occluder{number}_{}", index + 1), position);
                }
                self.progress.step();
            }
            let mut instance = MeshInstance3D::new_alloc();
            dress(&mut instance, site);
            if let Some(texel) = self.lightmap_texel.filter(|_| instance.get_gi_mode() == GiMode::STATIC) {
                mesh.lightmap_unwrap(Transform3D::IDENTITY, texel);
            }
            instance.set_mesh(&mesh);
            self.place(site, instance.upcast(), &format!("Mesh{number}"), position);
        }
    }

    /// Puts every shape in the site's own node, which is a body or an area.
    pub async fn add_shapes(&mut self, site: &Site<'_>, bodies: Vec<Body>) {
        mark_surface(site.entity, &mut site.node.clone());
        self.fill(&site.node, bodies.into_iter().flat_map(|body| body.shapes), DVec3::ZERO).await;
    }

    pub async fn add_area(&mut self, site: &Site<'_>, bodies: Vec<Body>) {
        let area = Loose::new(watching(Area3D::new_alloc()));
        self.fill(&area.node().upcast(), bodies.into_iter().flat_map(|body| body.shapes), DVec3::ZERO).await;
        self.place(site, area.keep(), "Area", vector(site.shift));
    }

    /// Adds static bodies below the site's node, numbered from `first`.
    pub async fn add_bodies(&mut self, site: &Site<'_>, bodies: Vec<Body>, first: usize) {
        for (number, Body { offset, shapes }) in (first..).zip(bodies) {
            let body = Loose::new(static_body(site));
            self.fill(&body.node().upcast(), shapes.into_iter(), offset).await;
            self.pacer.pause().await;
            self.place(site, body.keep().upcast(), &format!("Body{number}"), vector(offset + site.shift));
        }
    }

    /// Only nodes that the root owns are saved with it.
    pub async fn give_owner(&mut self, root: &Gd<Node3D>) {
        for mut node in std::mem::take(&mut self.unowned) {
            self.pacer.pause().await;
            if node.is_instance_valid() && root.is_instance_valid() && root.is_ancestor_of(&node) {
                node.set_owner(root);
            }
        }
    }

    /// Lets go of the hulls a few at a time.
    pub async fn finish(mut self) {
        while self.hulls.pop_first().is_some() {
            self.pacer.pause().await;
        }
    }

    fn place(&mut self, site: &Site, mut node: Gd<Node3D>, name: &str, position: Vector3) {
        if !site.node.is_instance_valid() {
            return node.free();
        }
        node.set_name(name);
        node.set_position(position);
        site.node.clone().add_child(&node);
        self.unowned.push(node.upcast());
    }

    /// `body` is not in the tree, and stands at `body_offset` from the entity's position.
    async fn fill(&mut self, body: &Gd<Node>, shapes: impl Iterator<Item = (DVec3, Shape)>, body_offset: DVec3) {
        self.body_count += 1;
        for (index, (offset, shape)) in shapes.enumerate() {
            self.pacer.pause().await;
            if index == self.shape_names.len() {
                self.shape_names.push(StringName::from(&format!("Shape{}", index + 1)));
            }
            let mut node = CollisionShape3D::new_alloc();
            node.set_name(&self.shape_names[index]);
            node.set_position(vector(offset - body_offset));
            node.set_shape(&self.shape(&shape));
            body.clone().add_child(&node);
            self.unowned.push(node.upcast());
            self.progress.step();
        }
    }

    fn shape(&mut self, shape: &Shape) -> Gd<Shape3D> {
        match shape {
            Shape::Hull(corners) => self.hull(corners).upcast(),
            Shape::Triangles(corners) => {
                let mut shape = ConcavePolygonShape3D::new_gd();
                // A patch has no thickness, and must stop the player from either side.
                shape.set_backface_collision_enabled(true);
                shape.set_faces(&packed(corners));
                shape.upcast()
            }
        }
    }

    fn hull(&mut self, corners: &[Vec3]) -> Gd<ConvexPolygonShape3D> {
        let bits: Vec<_> = corners.iter().map(|corner| corner.to_array().map(f32::to_bits)).collect();
        let (digest, points) = (self.hasher.hash_one(bits), packed(corners));
        if let Some(same) = self.hulls.get(&digest).filter(|shape| shape.get_points() == points) {
            return same.clone();
        }
        let mut shape = ConvexPolygonShape3D::new_gd();
        shape.set_points(&points);
        self.hulls.insert(digest, shape.clone());
        shape
    }
}

fn dress(instance: &mut Gd<MeshInstance3D>, site: &Site) {
    if let Some(definition) = site.definition {
        instance.set_layer_mask(definition.render_layers);
        let shadows = ShadowCastingSetting::try_from_ord(definition.cast_shadow);
        instance.set_cast_shadows_setting(shadows.unwrap_or(ShadowCastingSetting::ON));
        instance.set_gi_mode(GiMode::try_from_ord(definition.gi_mode).unwrap_or(GiMode::STATIC));
    }
    // Or all that is in the water would be in the shade.
    if site.entity.kind == freerun_map::classes::Kind::Water {
        instance.set_cast_shadows_setting(ShadowCastingSetting::OFF);
    }
}

fn static_body(site: &Site) -> Gd<StaticBody3D> {
    let mut body = StaticBody3D::new_alloc();
    mark_surface(site.entity, &mut body.clone().upcast());
    if let Some(definition) = site.definition {
        body.set_collision_layer(definition.collision_layer);
        body.set_collision_mask(definition.collision_mask);
        definition.groups.as_slice().iter().for_each(|group| join(&mut body.clone().upcast(), &group.to_string()));
    }
    body
}

fn occluder(surface: &Surface) -> Gd<Node3D> {
    let mut occluder = ArrayOccluder3D::new_gd();
    occluder.set_arrays(&packed(&surface.positions), &surface.indices.as_slice().into());
    let mut instance = OccluderInstance3D::new_alloc();
    instance.set_occluder(&occluder);
    instance.upcast()
}

fn packed<T: ToEngine<Output: godot::meta::PackedElement> + Copy>(values: &[T]) -> PackedArray<T::Output> {
    let values: Vec<_> = values.iter().map(|&value| value.engine()).collect();
    PackedArray::from(values.as_slice())
}

fn arrays(surface: &Surface) -> VarArray {
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    for (slot, values) in [
        (ArrayType::VERTEX, packed(&surface.positions).to_variant()),
        (ArrayType::NORMAL, packed(&surface.normals).to_variant()),
        (ArrayType::TANGENT, PackedFloat32Array::from(surface.tangents.as_slice()).to_variant()),
        (ArrayType::TEX_UV, packed(&surface.uvs).to_variant()),
        (ArrayType::INDEX, PackedInt32Array::from(surface.indices.as_slice()).to_variant()),
    ] {
        arrays.set(slot.ord() as usize, &values);
    }
    arrays
}

/// An area that notices bodies on any layer, and that rays and hooks pass through.
pub fn watching(mut area: Gd<Area3D>) -> Gd<Node3D> {
    area.set_collision_layer(0);
    area.set_collision_mask(u32::MAX);
    area.upcast()
}

pub fn join(node: &mut Gd<Node>, group: &str) {
    if !group.is_empty() {
        node.add_to_group_ex(group).persistent(true).done();
    }
}

fn mark_surface(entity: &Entity, body: &mut Gd<Node>) {
    let marks = [
        ("climbable", true, groups::CLIMBABLE),
        ("hookable", false, groups::NO_HOOK),
        ("runnable", false, groups::NO_WALL_RUN),
    ];
    for (key, marked_when, group) in marks {
        if entity.flag(key) == Some(marked_when) {
            join(body, group);
        }
    }
}
