//! Motion that is limited by planes: the geometry behind contacts, with no queries.

use arrayvec::ArrayVec;
use glam::{Mat3, Vec3};

pub const MOST_PLANES: usize = 12;

/// Allows a motion if `normal.dot(motion) >= least`.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub normal: Vec3,
    pub least: f32,
    /// The way that motion is corrected, scaled to gain 1 along the normal.
    pub push: Vec3,
}

pub struct Solution {
    pub motion: Vec3,
    /// How far each limit has pushed.
    pub pushed: [f32; MOST_PLANES],
}

/// The allowed motion nearest to `wanted`, by projected Gauss-Seidel. In a narrow wedge the passes run out first.
pub fn solve(limits: &[Limit], wanted: Vec3, passes: usize) -> Solution {
    let (mut motion, mut pushed) = (wanted, [0.0; MOST_PLANES]);
    for _ in 0..passes {
        let before = motion;
        for (limit, pushed) in limits.iter().zip(&mut pushed) {
            let more = (limit.least - limit.normal.dot(motion)).max(-*pushed);
            if more != 0.0 {
                *pushed += more;
                motion += limit.push * more;
            }
        }
        if motion == before {
            break;
        }
    }
    Solution { motion, pushed }
}

/// The direction in which two or three faces together hold up a body that lies against them all, as in a V or a pit.
/// `None` if it would slide down one of them.
pub fn wedge(normals: &ArrayVec<Vec3, MOST_PLANES>, up: Vec3) -> Option<Vec3> {
    let mut best: Option<Vec3> = None;
    for (index, &first) in normals.iter().enumerate() {
        for (next, &second) in normals.iter().enumerate().skip(index + 1) {
            // Faces that are nearly parallel make no crease.
            let Some(crease) = Some(first.cross(second)).filter(|crease| crease.length() > 0.05) else { continue };
            let shares = |third: Vec3| {
                let basis = Mat3::from_cols(first, second, third);
                (basis.determinant().abs() > 0.01).then(|| basis.inverse() * up)
            };
            if normals[next + 1..].iter().filter_map(|&third| shares(third)).any(|shares| shares.min_element() > 0.0) {
                return Some(up);
            }
            let is_held = shares(crease.normalize()).is_some_and(|shares| shares.x.min(shares.y) > 0.01);
            let support = up.reject_from(crease).try_normalize().filter(|_| is_held);
            best = best.into_iter().chain(support).max_by(|a, b| a.dot(up).total_cmp(&b.dot(up)));
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use glam::Quat;

    use super::*;

    fn face(degrees: f32, heading: f32) -> Vec3 {
        Quat::from_rotation_y(heading.to_radians()) * Quat::from_rotation_z(degrees.to_radians()) * Vec3::Y
    }

    #[test]
    fn only_faces_that_hold_each_other_make_a_wedge() {
        let support =
            |faces: &[Vec3]| wedge(&faces.iter().copied().collect(), Vec3::Y).map(|up| (up.y * 100.0).round());
        assert_eq!(support(&[face(75.0, 0.0), face(75.0, 180.0)]), Some(100.0));
        assert_eq!(support(&[face(60.0, 0.0), face(90.0, 180.0)]), Some(100.0));
        assert_eq!(support(&[face(70.0, 0.0), face(70.0, 120.0), face(70.0, 240.0)]), Some(100.0));
        assert_eq!(support(&[face(60.0, 0.0), face(70.0, 0.0)]), None);
        assert_eq!(support(&[face(90.0, 0.0), face(90.0, 180.0)]), None);
        // A gully's crease is less steep than its sides: atan(tan 60° × cos 45°) is 50.8°.
        assert_eq!(support(&[face(60.0, 0.0), face(60.0, 90.0)]), Some(63.0));
    }
}
