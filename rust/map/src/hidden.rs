//! Faces that nobody can see, since other brushes cover them.
//!
//! A face that is only partly covered is kept whole: cutting it would add triangles and cracks.

use glam::DVec3;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use crate::{Bounds, Brush, Face};

/// Metres within which surfaces count as touching.
const TOUCH: f64 = 1e-4;
/// Past these, a face is simply kept. They bound the work that a heap of brushes can cause.
const MAX_NEIGHBOURS: usize = 128;
const MAX_PIECES: usize = 64;

/// The brushes that can hide a face.
pub(crate) struct Occluders<'a>(RTree<GeomWithData<Rectangle<[f64; 3]>, &'a Brush>>);

impl<'a> Occluders<'a> {
    pub fn new(opaque: impl Iterator<Item = &'a Brush>) -> Self {
        let entry = |brush: &'a Brush| GeomWithData::new(Rectangle::from_aabb(envelope(brush.bounds)), brush);
        Self(RTree::bulk_load(opaque.map(entry).collect()))
    }

    pub fn touching(&self, brush: &Brush) -> Vec<&'a Brush> {
        let near = self.0.locate_in_envelope_intersecting(envelope(brush.bounds)).map(|entry| entry.data);
        near.filter(|&other| !std::ptr::eq(other, brush)).take(MAX_NEIGHBOURS).collect()
    }
}

pub(crate) fn envelope(bounds: Bounds) -> AABB<[f64; 3]> {
    AABB::from_corners((bounds.min - TOUCH).into(), (bounds.max + TOUCH).into())
}

pub(crate) fn is_hidden(brush: &Brush, face: &Face, neighbours: &[&Brush]) -> bool {
    // Most faces have their middle in the open, which is quick to see.
    let just_outside = brush.middle(face) + face.normal * (4.0 * TOUCH);
    let Some(likeliest) = neighbours.iter().position(|other| contains(other, just_outside)) else {
        return false;
    };
    let mut uncovered = vec![brush.points(face).collect::<Vec<_>>()];
    for other in neighbours[likeliest..].iter().chain(&neighbours[..likeliest]) {
        for piece in std::mem::take(&mut uncovered) {
            subtract(piece, face.normal, other, &mut uncovered);
        }
        if uncovered.is_empty() || uncovered.len() > MAX_PIECES {
            break;
        }
    }
    uncovered.is_empty()
}

fn height(brush: &Brush, face: &Face, point: DVec3) -> f64 {
    face.normal.dot(point) - face.normal.dot(brush.vertices[brush.corners(face)[0]])
}

fn contains(brush: &Brush, point: DVec3) -> bool {
    point.cmpge(brush.bounds.min - TOUCH).all()
        && point.cmple(brush.bounds.max + TOUCH).all()
        && brush.faces.iter().all(|face| height(brush, face, point) <= TOUCH)
}

/// Adds to `uncovered` the parts of a convex polygon that `brush` does not hide.
fn subtract(mut piece: Vec<DVec3>, normal: DVec3, brush: &Brush, uncovered: &mut Vec<Vec<DVec3>>) {
    let is_beyond = |piece: &[DVec3], side: &Face| {
        let heights = || piece.iter().map(|&point| height(brush, side, point));
        // A brush that is flush with the polygon hides it only from in front.
        heights().all(|height| height >= -TOUCH)
            && (side.normal.dot(normal) > 0.0 || heights().any(|height| height > TOUCH))
    };
    if brush.faces.iter().any(|side| is_beyond(&piece, side)) {
        return uncovered.push(piece);
    }
    for side in &brush.faces {
        if is_beyond(&piece, side) {
            return uncovered.push(piece);
        }
        if piece.iter().any(|&point| height(brush, side, point) > TOUCH) {
            uncovered.push(clip(&piece, |point| -height(brush, side, point)));
            piece = clip(&piece, |point| height(brush, side, point));
        }
    }
}

/// The part of a polygon where `height` is not positive.
fn clip(polygon: &[DVec3], height: impl Fn(DVec3) -> f64) -> Vec<DVec3> {
    let mut kept = Vec::with_capacity(polygon.len() + 1);
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (from_height, to_height) = (height(from), height(to));
        if from_height <= 0.0 {
            kept.push(from);
        }
        if from_height * to_height < 0.0 {
            kept.push(from.lerp(to, from_height / (from_height - to_height)));
        }
    }
    kept
}
