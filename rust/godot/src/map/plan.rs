//! The parts of a build that need no engine, and so are worked out on other threads.

use std::sync::Arc;

use freerun_map::classes::Kind;
use freerun_map::collision::{Body, Piece};
use freerun_map::mesh::Look;
use freerun_map::naming::{Naming, NodeName};
use freerun_map::{Entity, Level, Options, Problem, TextureId, limits};
use glam::DVec3;
use godot::classes::FileAccess;
use godot::classes::file_access::ModeFlags;
use godot::prelude::*;

use super::geometry::Mesh;
use super::recipe::Cutting;

pub struct Outline {
    pub level: Arc<Level>,
    /// The level's own.
    pub problems: Vec<Problem>,
    /// Those that need a material.
    pub textures: Vec<TextureId>,
    /// By entity.
    pub names: Vec<NodeName>,
    pub sharers: Arc<[bool]>,
    /// The scenery, and then the rest.
    pub order: [Vec<usize>; 2],
}

impl Outline {
    pub fn read(path: &str, options: &Options, naming: &Naming, enters_in_pieces: bool) -> Result<Self, Problem> {
        let mut level = Level::read(read_file(path)?.as_slice(), options)?;
        let all = || [(0..level.entities.len()).collect(), Vec::new()];
        Ok(Self {
            order: if enters_in_pieces { level.entering_order() } else { all() },
            textures: level.drawn_textures().into_iter().collect(),
            names: naming.names(&level),
            sharers: level.sharers().into(),
            problems: std::mem::take(&mut level.problems),
            level: Arc::new(level),
        })
    }
}

fn read_file(path: &str) -> Result<PackedByteArray, Problem> {
    let mut file = FileAccess::open(path, ModeFlags::READ).ok_or_else(|| {
        let cause = godot::global::error_string(FileAccess::get_open_error().ord().into());
        Problem::error(1, format!("can't read the file: {cause}"))
    })?;
    let length = file.get_length();
    limits::check_file_size(length)?;
    Ok(file.get_buffer(length as i64))
}

pub fn meshes(level: &Level, entity: &Entity, looks: &[Look], cutting: Cutting) -> Vec<Mesh> {
    Mesh::from_chunks(level.chunks(entity, looks, cutting.cell_size), cutting.surface_vertices)
}

pub struct Collision {
    /// By entity, for the world and the built-in fixed classes. Others' depends on the nodes that they get.
    pub own: Vec<Option<Vec<Body>>>,
    /// For each kind of surface, one of the entities that have it, and all their bodies.
    pub shared: Vec<(usize, Vec<Body>)>,
}

impl Collision {
    /// `wants_triangles` says so for each class that has a definition, by its name in lower case.
    pub fn of(level: &Level, sharers: &[bool], cutting: Cutting, wants_triangles: &[(String, bool)]) -> Self {
        let own = |(entity, &shares): (&Entity, _)| match entity.kind {
            _ if shares => Some(Vec::new()),
            _ if entity.is_replaced => None,
            Kind::World => Some(bodies(level, entity, cutting)),
            _ => entity.is_fixed().then(|| bodies(level, entity, Cutting { piece: Piece::WHOLE, ..cutting })),
        };
        let shared = |group: Vec<usize>| {
            let entities: Vec<_> = group.iter().map(|&index| &level.entities[index]).collect();
            let defined = wants_triangles.iter().find(|(class, _)| *class == entities[0].class().to_lowercase());
            let triangle_mesh = defined.map_or(cutting.triangle_mesh, |&(_, wanted)| wanted);
            (
                group[0],
                level.bodies(&entities, DVec3::ZERO, triangle_mesh, cutting.cell_size, cutting.piece.for_shared()),
            )
        };
        Self {
            own: level.entities.iter().zip(sharers).map(own).collect(),
            shared: level.sharing_groups(sharers).into_iter().map(shared).collect(),
        }
    }

    pub fn shape_count(&self) -> usize {
        let bodies = self.own.iter().flatten().chain(self.shared.iter().map(|(_, bodies)| bodies)).flatten();
        bodies.map(|body| body.shapes.len()).sum()
    }
}

pub fn bodies(level: &Level, entity: &Entity, cutting: Cutting) -> Vec<Body> {
    level.bodies(&[entity], entity.position, cutting.triangle_mesh, cutting.cell_size, cutting.piece)
}
