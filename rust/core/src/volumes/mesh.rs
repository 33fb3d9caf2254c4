//! The inside of a closed triangle mesh.

use arrayvec::ArrayVec;
use glam::Vec3;

/// Each triangle is this share larger, so that no line slips between two.
const OVERLAP: f32 = 1e-4;
/// A line that only grazes an edge must be seen to enter before it leaves, so entries come this much early.
const EARLY: f32 = 1e-3;

#[derive(Clone, Debug)]
pub(super) struct Mesh {
    /// Anticlockwise from outside.
    triangles: Vec<[Vec3; 3]>,
}

impl Mesh {
    /// The triangles may all be wound either way.
    pub fn new(corners: &[Vec3]) -> Self {
        let mut triangles = corners.as_chunks::<3>().0.to_vec();
        let signed_volume: f32 = triangles.iter().map(|&[a, b, c]| (a - corners[0]).dot((b - a).cross(c - a))).sum();
        if signed_volume < 0.0 {
            triangles.iter_mut().for_each(|triangle| triangle.reverse());
        }
        Self { triangles }
    }

    /// As [`super::Volume::spans`], by the Möller-Trumbore test.
    pub fn spans(&self, origin: Vec3, direction: Vec3, visit: &mut dyn FnMut(f32, f32)) {
        let mut crossings = ArrayVec::<(f32, bool), 48>::new();
        for &[a, b, c] in &self.triangles {
            let (p, q) = (direction.cross(c - a), (origin - a).cross(b - a));
            let facing = (b - a).dot(p);
            let [u, v, t] = [(origin - a).dot(p), direction.dot(q), (c - a).dot(q)].map(|it| it / facing);
            if u >= -OVERLAP && v >= -OVERLAP && u + v <= 1.0 + OVERLAP {
                let _ = crossings.try_push(if facing > 0.0 { (t - EARLY, true) } else { (t, false) });
            }
        }
        crossings.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        // At an edge, both of its triangles are met.
        let mut entry = None;
        for run in crossings.chunk_by(|a, b| a.1 == b.1) {
            match run[0] {
                (first, true) => entry = Some(first + EARLY),
                _ => entry.take().into_iter().for_each(|entry| visit(entry, run[run.len() - 1].0)),
            }
        }
    }
}
