//! The drawn rope: points on a cubic Bézier curve that whips in flight, sags when slack and follows wraps.

use std::f32::consts::TAU;

use glam::Vec3;

/// How far the control points start from the straight line, as shares of its length.
const WHIP_FORWARD: f32 = 0.25;
const WHIP_SIDEWAYS: f32 = 0.3;
/// A rope on the ground lies this far above it.
const FLOOR_CLEARANCE: f32 = 0.03;

/// How the free part of a rope hangs.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// Metres of rope beyond the straight line.
    pub slack: f32,
    /// 1 as the hook leaves, falling to 0 as it lands.
    pub whip: f32,
    /// Where the muzzle points.
    pub forward: Vec3,
    /// Against gravity.
    pub up: Vec3,
    /// How far along `up` the ground that slack lies on is, if that is known.
    pub floor: Option<f32>,
}

impl Default for Shape {
    fn default() -> Self {
        Self { slack: 0.0, whip: 0.0, forward: Vec3::ZERO, up: Vec3::Y, floor: None }
    }
}

/// Fills `points` from the first of `path` to the last. The first stretch is the curve; any others
/// are wrapped round edges, and straight.
pub fn trace(points: &mut [Vec3], path: &[Vec3], shape: Shape) {
    let [from, to, wrapped @ ..] = path else { return };
    // With too few points for every bend, those nearest the hook are cut short.
    let kept = wrapped.len().min(points.len().saturating_sub(2));
    let (curve, tail) = points.split_at_mut(points.len() - kept);
    tail.copy_from_slice(&wrapped[..kept]);

    let [first, second] = control_points(*from, *to, shape);
    let height = |point: Vec3| point.dot(shape.up);
    let lowest = shape.floor.map_or(f32::MIN, |floor| (floor + FLOOR_CLEARANCE).min(height(*from)).min(height(*to)));
    let last = curve.len().saturating_sub(1).max(1) as f32;
    for (index, point) in curve.iter_mut().enumerate() {
        let (t, s) = (index as f32 / last, 1.0 - index as f32 / last);
        *point = *from * s.powi(3) + first * 3.0 * s * s * t + second * 3.0 * s * t * t + *to * t.powi(3);
        *point += shape.up * (lowest - height(*point)).max(0.0);
    }
    if let (Some(point), Some(hook)) = (points.last_mut(), path.last()) {
        *point = *hook;
    }
}

fn control_points(from: Vec3, to: Vec3, shape: Shape) -> [Vec3; 2] {
    let span = from.distance(to);
    let direction = (to - from).normalize_or(Vec3::NEG_Z);
    let side = direction.cross(shape.up).normalize_or(shape.up.any_orthonormal_vector());
    let up = side.cross(direction);

    // The parabola's depth for this much slack, and never more than a rope folded in half. A rope
    // that hangs straight down bows sideways, or its slack would not show.
    let slack = shape.slack.max(0.0);
    let depth = (3.0 * span * slack / 8.0).sqrt().max(slack / 2.0);
    let sag = (-shape.up - up * direction.dot(shape.up).abs()).normalize_or(-shape.up) * depth * 4.0 / 3.0;

    let strength = shape.whip.clamp(0.0, 1.0).powi(2) * span;
    let (sin, cos) = (shape.whip * TAU).sin_cos();
    let sideways = (side * cos + up * sin) * WHIP_SIDEWAYS * strength;
    let forward = shape.forward * WHIP_FORWARD * strength;
    [from.lerp(to, 1.0 / 3.0) + sag + forward + sideways, from.lerp(to, 2.0 / 3.0) + sag + forward - sideways]
}

/// 0 while a rope is far from its limit, rising to 1 at it.
pub fn strain(span: f32, length: f32) -> f32 {
    crate::math::ramp(span / length.max(1e-3), 0.7, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATH: [Vec3; 2] = [Vec3::ZERO, Vec3::new(10.0, 0.0, 0.0)];

    fn traced(path: &[Vec3], shape: Shape) -> [Vec3; 32] {
        let mut points = [Vec3::NAN; 32];
        trace(&mut points, path, shape);
        assert_eq!((points[0], points[31]), (path[0], path[path.len() - 1]));
        points
    }

    fn widest(points: &[Vec3]) -> f32 {
        points.iter().map(|point| point.with_x(0.0).length()).fold(0.0, f32::max)
    }

    #[test]
    fn a_taut_rope_is_straight() {
        assert!(widest(&traced(&PATH, Shape::default())) < 1e-5);
    }

    #[test]
    fn it_hangs_the_same_in_a_turned_world() {
        let (turn, shape) =
            (glam::Quat::from_rotation_z(2.0), Shape { slack: 9.0, floor: Some(-1.0), ..Shape::default() });
        let turned = traced(&PATH.map(|point| turn * point), Shape { up: turn * Vec3::Y, ..shape });
        assert!(traced(&PATH, shape).iter().zip(turned).all(|(point, turned)| turned.distance(turn * *point) < 1e-4));
    }

    #[test]
    fn a_slack_rope_sags_to_its_own_length() {
        let points = traced(&PATH, Shape { slack: 1.0, ..Shape::default() });
        let length: f32 = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        assert!((length - 11.0).abs() < 0.1, "{length}");
        assert!(points[16].y < -1.5);
    }

    #[test]
    fn slack_lies_on_the_floor() {
        let points = traced(&PATH, Shape { slack: 9.0, floor: Some(-1.0), ..Shape::default() });
        assert!((points[16].y + 1.0).abs() < 0.05 && points.iter().all(|point| point.y > -1.0));
    }

    #[test]
    fn the_whip_eases_out_over_the_flight() {
        let width = |whip| widest(&traced(&PATH, Shape { whip, forward: Vec3::X, ..Shape::default() }));
        assert!(width(1.0) > 0.5 && width(0.5) < width(1.0) / 2.0 && width(0.0) < 1e-5);
    }

    #[test]
    fn a_wrapped_rope_passes_through_each_bend() {
        let path = [Vec3::ZERO, Vec3::Y, Vec3::ONE, Vec3::X * 4.0];
        assert_eq!(traced(&path, Shape::default())[29..], path[1..]);
    }

    #[test]
    fn too_few_points_still_reach_the_hook() {
        let mut points = [Vec3::NAN; 2];
        trace(&mut points, &[Vec3::ZERO, Vec3::Y, Vec3::ONE, Vec3::X], Shape::default());
        assert_eq!(points, [Vec3::ZERO, Vec3::X]);
    }
}
