//! The planes round a cloud of points, by the incremental convex hull algorithm.

use glam::{DVec3, Vec3};

use super::region::Plane;

/// A point less than this share of the cloud's size outside a face lies on it.
const FLAT: f64 = 1e-6;

/// `None` if the points enclose nothing.
pub fn planes(points: &[Vec3]) -> Option<Vec<Plane>> {
    let points: Vec<_> = points.iter().map(|point| point.as_dvec3()).collect();
    let furthest = |measure: &dyn Fn(DVec3) -> f64| {
        (0..points.len()).max_by(|&a, &b| measure(points[a]).total_cmp(&measure(points[b])))
    };
    let normal = |[a, b, c]: [usize; 3]| (points[b] - points[a]).cross(points[c] - points[a]).normalize_or_zero();
    let height = |face: [usize; 3], point: DVec3| normal(face).dot(point - points[face[0]]);

    let a = furthest(&|point| point.x)?;
    let b = furthest(&|point| point.distance(points[a]))?;
    let c = furthest(&|point| (point - points[a]).cross(points[b] - points[a]).length())?;
    let apex = furthest(&|point| height([a, b, c], point).abs())?;
    let tolerance = points[a].distance(points[b]) * FLAT;
    let has_volume = height([a, b, c], points[apex]).abs() > tolerance;
    if !has_volume {
        return None;
    }

    let mut faces = vec![[a, b, c], [a, c, b]];
    for index in [apex].into_iter().chain(0..points.len()) {
        let seen = faces.extract_if(.., |face| height(*face, points[index]) > tolerance);
        let edges: Vec<_> = seen.flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
        let horizon = edges.iter().filter(|&&[from, to]| !edges.contains(&[to, from]));
        faces.extend(horizon.map(|&[from, to]| [from, to, index]));
    }
    let plane = |face| Plane { normal: normal(face).as_vec3(), distance: normal(face).dot(points[face[0]]) as f32 };
    Some(faces.into_iter().map(plane).collect())
}
