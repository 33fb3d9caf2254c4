//! The incremental convex hull. Godot gives a convex shape's points, but not its faces.

use glam::{Vec3, Vec4};

/// A point must be this many metres outside the hull to count.
const TOLERANCE: f32 = 2e-4;
/// Further points are left out once there are this many faces, which bounds the time that a grasp takes.
const MOST_FACES: usize = 96;

struct Face {
    corners: [usize; 3],
    plane: Vec4,
}

impl Face {
    fn height(&self, point: Vec3) -> f32 {
        self.plane.dot(point.extend(-1.0))
    }
}

/// The outward planes of the hull of `points`, or `None` if it has no volume.
pub fn planes(points: &[Vec3]) -> Option<Vec<Vec4>> {
    let furthest = |measure: &dyn Fn(Vec3) -> f32| {
        let measured = points.iter().map(|&point| measure(point)).enumerate();
        let (index, distance) = measured.max_by(|a, b| a.1.total_cmp(&b.1))?;
        (distance > TOLERANCE).then_some(index)
    };
    let face = |corners: [usize; 3]| {
        let [a, b, c] = corners.map(|corner| points[corner]);
        let normal = (b - a).cross(c - a).normalize_or_zero();
        Face { corners, plane: normal.extend(normal.dot(a)) }
    };
    let first = *points.first().filter(|_| points.iter().all(|point| point.is_finite()))?;
    let a = furthest(&|point| point.distance(first))?;
    let b = furthest(&|point| point.distance(points[a]))?;
    let c = furthest(&|point| (point - points[a]).reject_from(points[b] - points[a]).length())?;

    // Both sides of one triangle, which the first point outside it blows up into a tetrahedron.
    let mut faces = vec![face([a, b, c]), face([a, c, b])];
    while faces.len() < MOST_FACES {
        let outside = |point| faces.iter().map(|face| face.height(point)).fold(f32::MIN, f32::max);
        let Some(apex) = furthest(&outside) else { break };
        let seen = faces.extract_if(.., |face| face.height(points[apex]) > TOLERANCE / 100.0);
        let edges: Vec<_> = seen.flat_map(|Face { corners: [a, b, c], .. }| [[a, b], [b, c], [c, a]]).collect();
        let horizon = edges.iter().filter(|&&[from, to]| !edges.contains(&[to, from]));
        faces.extend(horizon.map(|&[from, to]| face([from, to, apex])));
        if faces.len() < 4 {
            return None;
        }
    }
    (faces.len() >= 4).then(|| faces.iter().map(|face| face.plane).filter(|plane| *plane != Vec4::ZERO).collect())
}
