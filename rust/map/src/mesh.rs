//! An entity's geometry as it is drawn and collided with, split into cells of a grid.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use glam::{DVec2, DVec3, Vec2, Vec3};

use crate::classes::Kind;
use crate::hidden::{Occluders, is_hidden};
use crate::smooth::Smoother;
use crate::{Brush, Entity, Face, Level, Patch, TextureId, Tool, limits};

/// What the engine found for a texture name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    /// Textures with the same number are drawn together.
    pub material: usize,
    /// In pixels.
    pub size: DVec2,
    /// Only opaque brushes hide the faces that they touch.
    pub opaque: bool,
    /// It is a material that the user made. Only then is sky drawn.
    pub is_custom: bool,
}

impl Default for Look {
    fn default() -> Self {
        Self { material: 0, size: DVec2::splat(32.0), opaque: true, is_custom: false }
    }
}

/// Triangles of one material, in the form that Godot takes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surface {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// Four numbers a vertex: the direction of U, and the sign that turns normal × that up the image.
    pub tangents: Vec<f32>,
    pub uvs: Vec<Vec2>,
    /// Clockwise seen from the front.
    pub indices: Vec<i32>,
}

/// What is drawn in one cell.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chunk {
    /// From the entity's position to the point that the vertices are relative to.
    pub offset: DVec3,
    /// By material.
    pub surfaces: BTreeMap<usize, Surface>,
}

/// What collides in one cell.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Solids<'a> {
    /// From the entity's position to the point that `triangles` are relative to.
    pub offset: DVec3,
    pub hulls: Vec<&'a Brush>,
    /// Three corners each, clockwise seen from the front.
    pub triangles: Vec<Vec3>,
}

/// Cells of `size` metres, with one centred on the entity so that a small entity is not split.
struct Grid<T> {
    origin: DVec3,
    size: f64,
    cells: BTreeMap<[i64; 3], T>,
}

impl<T: Default> Grid<T> {
    /// The cells are doubled until the middles of the brushes and patches fill no more than `most`.
    fn new(entities: &[&Entity], origin: DVec3, mut size: f64, most: usize) -> Self {
        let middles = || {
            let brushes = entities.iter().flat_map(|entity| &entity.brushes).map(|brush| brush.bounds);
            let patches = entities.iter().flat_map(|entity| &entity.patches).map(|patch| patch.bounds);
            brushes.chain(patches).map(|bounds| bounds.centre() - origin)
        };
        let overflows = |size: f64| {
            let mut cells = HashSet::new();
            middles().any(|middle| cells.insert((middle / size).round().as_i64vec3()) && cells.len() > most)
        };
        while middles().nth(most).is_some() && overflows(size) {
            size *= 2.0;
        }
        Self { origin, size, cells: BTreeMap::new() }
    }

    /// The cell that holds a point, and its centre.
    fn at(&mut self, point: DVec3) -> (&mut T, DVec3) {
        let index = ((point - self.origin) / self.size).round();
        (self.cells.entry(index.as_i64vec3().into()).or_default(), self.origin + index * self.size)
    }
}

impl Level {
    /// The textures that need a [`Look`]: sky and all that are drawn, unless only volumes or omitted layers use them.
    pub fn drawn_textures(&self) -> BTreeSet<TextureId> {
        let drawn = self.entities.iter().filter(|entity| entity.is_drawn());
        let mut textures = BTreeSet::new();
        for entity in drawn {
            textures.extend(entity.brushes.iter().flat_map(|brush| &brush.faces).map(|face| face.texture));
            textures.extend(entity.patches.iter().map(|patch| patch.texture));
        }
        textures.retain(|&id| self.textures[id].is_drawn() || self.textures[id].tool == Some(Tool::Sky));
        textures
    }

    /// What is seen of an entity. `looks` has one entry for each of the level's textures.
    pub fn chunks(&self, entity: &Entity, looks: &[Look], cell_size: f64) -> Vec<Chunk> {
        if !entity.is_drawn() || entity.bounds().is_none() {
            return Vec::new();
        }
        let is_drawn = |id: TextureId| {
            self.textures[id].is_drawn() || (self.textures[id].tool == Some(Tool::Sky) && looks[id].is_custom)
        };
        let is_opaque = |face: &Face| {
            is_drawn(face.texture) && looks[face.texture].opaque && !self.textures[face.texture].is_see_through()
        };
        // Water has no faces between its own brushes, however clear it is.
        let is_water = entity.kind == Kind::Water;
        let hides = |brush: &&Brush| is_water || brush.faces.iter().all(is_opaque);
        let occluders = Occluders::new(entity.brushes.iter().filter(hides));
        let mut seen = Vec::new();
        for brush in &entity.brushes {
            let neighbours = occluders.touching(brush);
            let is_seen = |face: &&Face| is_drawn(face.texture) && !is_hidden(brush, face, &neighbours);
            seen.extend(brush.faces.iter().filter(is_seen).map(|face| (brush, face)));
        }
        let smoother = Smoother::new(entity, &seen);
        let mut grid = Grid::<Chunk>::new(&[entity], entity.position, cell_size, limits::MESHES_PER_ENTITY);
        for (brush, face) in seen {
            let look = &looks[face.texture];
            let (surface, centre) = grid.surface(brush.middle(face), look);
            surface.add_face(brush, face, &smoother, look.size, centre);
            if is_water {
                surface.add_back(face, brush.corners(face).len());
            }
        }
        for patch in entity.patches.iter().filter(|patch| is_drawn(patch.texture)) {
            let (surface, centre) = grid.surface(patch.bounds.centre(), &looks[patch.texture]);
            surface.add_patch(patch, centre);
        }
        grid.cells.into_values().collect()
    }

    /// An entity's collision. Patches are always triangles, and brushes too if `triangle_mesh` is set.
    pub fn collision<'a>(&self, entity: &'a Entity, triangle_mesh: bool, cell_size: f64) -> Vec<Solids<'a>> {
        self.collision_of(&[entity], entity.position, triangle_mesh, cell_size)
    }

    pub(crate) fn collision_of<'a>(
        &self,
        entities: &[&'a Entity],
        origin: DVec3,
        triangle_mesh: bool,
        cell_size: f64,
    ) -> Vec<Solids<'a>> {
        let collides = |texture: TextureId| self.textures[texture].tool != Some(Tool::Skip);
        let clockwise = |[a, b, c]: [usize; 3]| [a, c, b];
        let mut grid = Grid::<Solids>::new(entities, origin, cell_size, limits::BODIES_PER_ENTITY);
        for brush in entities.iter().flat_map(|entity| &entity.brushes) {
            let (solids, centre) = grid.at(brush.bounds.centre());
            solids.offset = centre - origin;
            if triangle_mesh {
                let faces = brush.faces.iter().filter(|face| collides(face.texture));
                let corners = faces.flat_map(|face| brush.triangles(face)).flat_map(clockwise);
                solids.triangles.extend(corners.map(|corner| (brush.vertices[corner] - centre).as_vec3()));
            } else {
                solids.hulls.push(brush);
            }
        }
        for patch in entities.iter().flat_map(|entity| &entity.patches).filter(|patch| collides(patch.texture)) {
            let (solids, centre) = grid.at(patch.bounds.centre());
            solids.offset = centre - origin;
            let corners = patch.triangles.iter().copied().flat_map(clockwise);
            solids.triangles.extend(corners.map(|corner| (patch.vertices[corner].position - centre).as_vec3()));
        }
        let cells = grid.cells.into_values();
        cells.filter(|solids| !solids.hulls.is_empty() || !solids.triangles.is_empty()).collect()
    }
}

impl Grid<Chunk> {
    fn surface(&mut self, point: DVec3, look: &Look) -> (&mut Surface, DVec3) {
        let origin = self.origin;
        let (chunk, centre) = self.at(point);
        chunk.offset = centre - origin;
        (chunk.surfaces.entry(look.material).or_default(), centre)
    }
}

impl Surface {
    /// The same triangles, in surfaces of at most `most` vertices.
    pub fn split(self, most: usize) -> Vec<Self> {
        if self.positions.len() <= most {
            return vec![self];
        }
        let (mut parts, mut part, mut moved) = (Vec::new(), Self::default(), HashMap::new());
        for triangle in self.indices.chunks(3) {
            if part.positions.len() + 3 > most.max(3) {
                parts.push(std::mem::take(&mut part));
                moved.clear();
            }
            for from in triangle.iter().map(|&index| index as usize) {
                let to = *moved.entry(from).or_insert_with(|| {
                    part.positions.push(self.positions[from]);
                    part.normals.push(self.normals[from]);
                    part.tangents.extend_from_slice(&self.tangents[from * 4..][..4]);
                    part.uvs.push(self.uvs[from]);
                    part.positions.len() as i32 - 1
                });
                part.indices.push(to);
            }
        }
        parts.push(part);
        parts
    }

    fn add_face(&mut self, brush: &Brush, face: &Face, smoother: &Smoother, size: DVec2, centre: DVec3) {
        /// Far from the origin, whole repeats are taken off in steps of this, so that `f32` keeps the pixels.
        const REPEATS: f64 = 256.0;
        let first = self.positions.len() as i32;
        let uv = |point| face.projection.pixel(point) / size;
        let repeats = (uv(brush.vertices[brush.corners(face)[0]]) / REPEATS).trunc() * REPEATS;
        let (u, v, normal) = (face.projection.u, face.projection.v, face.normal);
        // U grows along the line on which V stays the same, and the other way about.
        let mirror = normal.dot(u.cross(v)).signum();
        let (along_u, along_v) = (v.cross(normal) * mirror, normal.cross(u) * mirror);
        for point in brush.points(face) {
            let normal = smoother.normal(face, point);
            let tangent = tangent(normal, [along_u.reject_from_normalized(normal), along_v]);
            self.add_vertex(point - centre, normal, tangent, uv(point) - repeats);
        }
        for corner in first + 2..self.positions.len() as i32 {
            self.indices.extend_from_slice(&[first, corner, corner - 1]);
        }
    }

    /// Adds the inner side of the face that was added last, which has `count` corners.
    fn add_back(&mut self, face: &Face, count: usize) {
        /// A pool's sides are set back into its walls by this many metres, or the two would flicker.
        const SET_BACK: f32 = 0.02;
        let outward = if face.normal.y > 0.5 { Vec3::ZERO } else { face.normal.as_vec3() * SET_BACK };
        let first = self.positions.len();
        for front in first - count..first {
            self.positions.push(self.positions[front] + outward);
            // Lit as the outer side is, since the light comes through.
            self.normals.push(self.normals[front]);
            self.tangents.extend_from_within(front * 4..front * 4 + 4);
            self.uvs.push(self.uvs[front]);
        }
        for corner in first + 2..first + count {
            self.indices.extend([first, corner - 1, corner].map(|index| index as i32));
        }
    }

    fn add_patch(&mut self, patch: &Patch, centre: DVec3) {
        let first = self.positions.len();
        for vertex in &patch.vertices {
            let tangent = tangent(vertex.normal, vertex.uv_directions);
            self.add_vertex(vertex.position - centre, vertex.normal, tangent, vertex.uv);
        }
        let corners = patch.triangles.iter().flat_map(|&[a, b, c]| [a, c, b]);
        self.indices.extend(corners.map(|corner| (first + corner) as i32));
    }

    fn add_vertex(&mut self, position: DVec3, normal: DVec3, tangent: [f32; 4], uv: DVec2) {
        self.positions.push(position.as_vec3());
        self.normals.push(normal.as_vec3());
        self.tangents.extend_from_slice(&tangent);
        self.uvs.push(uv.as_vec2());
    }
}

fn tangent(normal: DVec3, [along_u, along_v]: [DVec3; 2]) -> [f32; 4] {
    let tangent = along_u.try_normalize().unwrap_or_else(|| normal.any_orthonormal_vector());
    let sign = if normal.cross(tangent).dot(along_v) > 0.0 { -1.0 } else { 1.0 };
    tangent.extend(sign).as_vec4().into()
}
