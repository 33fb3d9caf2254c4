//! An entity's geometry as it is drawn and collided with, split into cells of a grid.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, DVec3, Vec2, Vec3};

use crate::classes::Kind;
use crate::hidden::{Occluders, is_hidden};
use crate::smooth::Smoother;
use crate::{Brush, Entity, Face, Level, Patch, TextureId, Tool};

/// What the engine found for a texture name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    /// Textures with the same number are drawn together.
    pub material: usize,
    /// In pixels.
    pub size: DVec2,
    /// Only opaque brushes hide the faces that they touch.
    pub opaque: bool,
}

impl Default for Look {
    fn default() -> Self {
        Self { material: 0, size: DVec2::splat(32.0), opaque: true }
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
    fn new(entity: &Entity, size: f64) -> Self {
        Self { origin: entity.position, size, cells: BTreeMap::new() }
    }

    /// The cell that holds a point, and its centre.
    fn at(&mut self, point: DVec3) -> (&mut T, DVec3) {
        let index = ((point - self.origin) / self.size).round();
        (self.cells.entry(index.as_i64vec3().into()).or_default(), self.origin + index * self.size)
    }
}

impl Level {
    /// The textures that need a [`Look`]: not tools, nor those used only by volumes or omitted layers.
    pub fn drawn_textures(&self) -> BTreeSet<TextureId> {
        let drawn = self.entities.iter().filter(|entity| !entity.kind.is_volume());
        let mut textures = BTreeSet::new();
        for entity in drawn {
            textures.extend(entity.brushes.iter().flat_map(|brush| &brush.faces).map(|face| face.texture));
            textures.extend(entity.patches.iter().map(|patch| patch.texture));
        }
        textures.retain(|&texture| self.textures[texture].tool.is_none());
        textures
    }

    /// What is seen of an entity. `looks` has one entry for each of the level's textures.
    pub fn chunks(&self, entity: &Entity, looks: &[Look], cell_size: f64) -> Vec<Chunk> {
        if entity.kind.is_volume() {
            return Vec::new();
        }
        let is_drawn = |texture: TextureId| self.textures[texture].tool.is_none();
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
        let mut grid = Grid::<Chunk>::new(entity, cell_size);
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
        let collides = |texture: TextureId| self.textures[texture].tool != Some(Tool::Skip);
        let clockwise = |[a, b, c]: [usize; 3]| [a, c, b];
        let mut grid = Grid::<Solids>::new(entity, cell_size);
        for brush in &entity.brushes {
            let (solids, centre) = grid.at(brush.bounds.centre());
            solids.offset = centre - entity.position;
            if triangle_mesh {
                let faces = brush.faces.iter().filter(|face| collides(face.texture));
                let corners = faces.flat_map(|face| brush.triangles(face)).flat_map(clockwise);
                solids.triangles.extend(corners.map(|corner| (brush.vertices[corner] - centre).as_vec3()));
            } else {
                solids.hulls.push(brush);
            }
        }
        for patch in entity.patches.iter().filter(|patch| collides(patch.texture)) {
            let (solids, centre) = grid.at(patch.bounds.centre());
            solids.offset = centre - entity.position;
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
