//! Smooth shading, as the `_phong` keys of func_godot and of Quake's compilers ask for it.

use std::collections::HashMap;

use glam::DVec3;

use crate::{Brush, Entity, Face};

/// Corners in the same cube of this side, in metres, count as one.
const SAME_CORNER: f64 = 1.0 / 1024.0;
/// Bounds the work that a heap of brushes can cause.
const MAX_NORMALS: usize = 256;

/// The different normals of the faces that meet at each corner. It holds none if the entity is flat-shaded.
#[derive(Default)]
pub(crate) struct Smoother {
    normals: HashMap<[i64; 3], Vec<DVec3>>,
    least_cosine: f64,
}

impl Smoother {
    pub fn new(entity: &Entity, faces: &[(&Brush, &Face)]) -> Self {
        let mut smoother = Self::default();
        if entity.flag("_phong") != Some(true) {
            return smoother;
        }
        smoother.least_cosine = entity.number("_phong_angle").unwrap_or(89.0).clamp(0.0, 179.0).to_radians().cos();
        for (brush, face) in faces {
            for point in brush.points(face) {
                let normals = smoother.normals.entry(corner(point)).or_default();
                if normals.len() < MAX_NORMALS && !normals.iter().any(|other| other.abs_diff_eq(face.normal, 1e-4)) {
                    normals.push(face.normal);
                }
            }
        }
        smoother
    }

    pub fn normal(&self, face: &Face, point: DVec3) -> DVec3 {
        if self.normals.is_empty() {
            return face.normal;
        }
        let meeting = self.normals.get(&corner(point)).into_iter().flatten();
        meeting.filter(|other| other.dot(face.normal) >= self.least_cosine).sum::<DVec3>().normalize_or(face.normal)
    }
}

fn corner(point: DVec3) -> [i64; 3] {
    (point / SAME_CORNER).round().as_i64vec3().into()
}
