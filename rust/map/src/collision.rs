//! A level's collision as a physics engine should get it: few bodies, none of them huge.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};

use crate::mesh::Solids;
use crate::{Bounds, Entity, Level, limits};

/// Up to this many fixed entities, each has a body of its own.
const FEW: usize = 256;
/// An engine's cost for a shape grows with the number in its body.
const SHARED_HULLS: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Its corners, sorted, so that brushes of one shape have equal lists.
    Hull(Vec<Vec3>),
    /// Three corners each, clockwise seen from the front.
    Triangles(Vec<Vec3>),
}

/// Shapes that belong together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Body {
    /// From the entity's position.
    pub offset: DVec3,
    /// Each with its offset from the entity's position.
    pub shapes: Vec<(DVec3, Shape)>,
}

/// The most that one body holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub hulls: usize,
    pub triangles: usize,
}

impl Piece {
    pub const WHOLE: Self = Self { hulls: usize::MAX, triangles: usize::MAX };

    pub fn for_shared(self) -> Self {
        Self { hulls: self.hulls.min(SHARED_HULLS), ..self }
    }
}

impl Level {
    /// For each entity, whether its shapes go into bodies that it shares with others. Jolt has only 10,240.
    pub fn sharers(&self) -> Vec<bool> {
        let is_fixed = |entity: &Entity| entity.is_fixed() && entity.bounds().is_some();
        let are_many = self.entities.iter().filter(|entity| is_fixed(entity)).count() > FEW;
        let mut own_bodies = 0;
        let shares = |entity| {
            let keeps_body = is_fixed(entity) && !is_anonymous(entity) && own_bodies < limits::OWN_BODIES;
            own_bodies += usize::from(keeps_body);
            are_many && is_fixed(entity) && !keeps_body
        };
        self.entities.iter().map(shares).collect()
    }

    /// The indices of those entities, in groups whose surfaces are alike.
    pub fn sharing_groups(&self, sharers: &[bool]) -> Vec<Vec<usize>> {
        let mut groups = BTreeMap::<_, Vec<usize>>::new();
        for (index, entity) in self.entities.iter().enumerate().filter(|&(index, _)| sharers[index]) {
            let is = |key, usual| entity.flag(key).unwrap_or(usual);
            // A definition has its own physics layers.
            let class = entity.is_replaced.then(|| entity.class().to_lowercase());
            let surface = (class, is("climbable", false), is("hookable", true), is("runnable", true));
            groups.entry(surface).or_default().push(index);
        }
        groups.into_values().collect()
    }

    /// The shapes of some entities, placed from `origin`: a body for each cell, cut down to `piece`.
    pub fn bodies(
        &self,
        entities: &[&Entity],
        origin: DVec3,
        triangle_mesh: bool,
        cell_size: f64,
        piece: Piece,
    ) -> Vec<Body> {
        let cells = self.collision_of(entities, origin, triangle_mesh, cell_size);
        let least = |total: usize| total.div_ceil(limits::BODIES_PER_ENTITY);
        let hulls = piece.hulls.max(least(cells.iter().map(|cell| cell.hulls.len()).sum()));
        let triangles = piece.triangles.max(least(cells.iter().map(|cell| cell.triangles.len() / 3).sum()));
        let mut bodies = Vec::new();
        for Solids { offset, hulls: mut brushes, triangles: corners } in cells {
            let first = bodies.len();
            halve(&mut brushes, hulls, &|brush| brush.bounds.centre(), &mut |brushes| {
                let shapes = brushes.iter().map(|brush| (brush.bounds.centre() - origin, hull(brush))).collect();
                bodies.push(Body { offset, shapes });
            });
            let mut faces = corners.as_chunks::<3>().0.to_vec();
            let is_whole = faces.len() <= triangles && bodies.len() == first + 1;
            halve(&mut faces, triangles, &|face| face[0].as_dvec3(), &mut |faces| {
                let shape = (offset, Shape::Triangles(faces.concat()));
                match bodies.last_mut() {
                    Some(body) if is_whole => body.shapes.push(shape),
                    _ => bodies.push(Body { offset, shapes: vec![shape] }),
                }
            });
        }
        bodies
    }
}

/// Whether a script could tell its body from another's: it has no name, and no key that the build doesn't use up.
fn is_anonymous(entity: &Entity) -> bool {
    let is_used_up =
        |key: &str| key.starts_with('_') || ["classname", "origin", "climbable", "hookable", "runnable"].contains(&key);
    entity.keys.iter().all(|(key, value)| value.is_empty() || is_used_up(key))
}

fn hull(brush: &crate::Brush) -> Shape {
    let centre = brush.bounds.centre();
    let mut corners: Vec<_> = brush.vertices.iter().map(|&vertex| (vertex - centre).as_vec3()).collect();
    corners.sort_unstable_by_key(|corner| corner.to_array().map(f32::to_bits));
    Shape::Hull(corners)
}

/// Splits at the median of the longest axis, until no group has more than `most` items.
fn halve<T>(items: &mut [T], most: usize, place: &impl Fn(&T) -> DVec3, take: &mut impl FnMut(&[T])) {
    let Some(bounds) = Bounds::around(items.iter().map(place)) else { return };
    if items.len() <= most.max(1) {
        return take(items);
    }
    let (axis, middle) = ((bounds.max - bounds.min).max_position(), items.len() / 2);
    items.select_nth_unstable_by(middle, |one, other| place(one)[axis].total_cmp(&place(other)[axis]));
    let (low, high) = items.split_at_mut(middle);
    halve(low, most, place, take);
    halve(high, most, place, take);
}
