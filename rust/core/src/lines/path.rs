//! The shape of a line, measured along its length.

use glam::Vec3;

use crate::world::Capsule;

/// Points that are closer than this many metres are one point.
const SAME_POINT: f32 = 1e-3;
/// No line is longer, in metres, since a place on it is an `f32`.
const LONGEST: f32 = 10_000.0;

/// A polyline. A place on it is the distance from its start. One that ends where it starts is a loop.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    points: Vec<Vec3>,
    /// The place of each point.
    places: Vec<f32>,
    bounds: [Vec3; 2],
}

impl Path {
    /// `None` if the points make no line, one of over 10 km, or are not all finite.
    pub fn new(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        let mut points: Vec<_> = points.into_iter().collect();
        points.dedup_by(|next, last| next.distance(*last) < SAME_POINT);
        let mut places = vec![0.0];
        for pair in points.windows(2) {
            places.push(places[places.len() - 1] + pair[0].distance(pair[1]));
        }
        let bounds = [Vec3::min, Vec3::max].map(|pick| points.iter().copied().reduce(pick).unwrap_or_default());
        let path = Self { points, places, bounds };
        (SAME_POINT..=LONGEST).contains(&path.length()).then_some(path)
    }

    /// At least two, and no two neighbours are the same.
    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// In metres.
    pub fn length(&self) -> f32 {
        self.places[self.places.len() - 1]
    }

    /// Whether it has no ends.
    pub fn is_loop(&self) -> bool {
        self.points[0].distance(self.points[self.points.len() - 1]) < 10.0 * SAME_POINT && self.points.len() > 3
    }

    /// The largest change of direction at any point, in radians.
    pub fn sharpest_corner(&self) -> f32 {
        self.points.windows(3).map(|it| (it[1] - it[0]).angle_between(it[2] - it[1])).fold(0.0, f32::max)
    }

    /// The same place within the length: round a loop, or else stopped at an end.
    pub fn confine(&self, place: f32) -> f32 {
        if self.is_loop() { place.rem_euclid(self.length()) } else { place.clamp(0.0, self.length()) }
    }

    /// Where a place is.
    pub fn point(&self, place: f32) -> Vec3 {
        let index = self.segment(place);
        self.points[index] + self.direction(place) * (self.confine(place) - self.places[index])
    }

    /// The unit vector towards the end.
    pub fn direction(&self, place: f32) -> Vec3 {
        let index = self.segment(place);
        (self.points[index + 1] - self.points[index]).normalize()
    }

    /// The place beside `point`, for a point that was beside `place` a moment ago. It never leaps to another stretch.
    pub(super) fn follow(&self, place: f32, point: Vec3) -> f32 {
        self.confine(place + (point - self.point(place)).dot(self.direction(place)))
    }

    /// The place that comes nearest to the axis of `shape`, and how near, if that is within its radius.
    pub(super) fn nearest(&self, shape: Capsule) -> Option<(f32, f32)> {
        let (least, most) = (shape.a.min(shape.b) - shape.radius, shape.a.max(shape.b) + shape.radius);
        if least.cmpgt(self.bounds[1]).any() || most.cmplt(self.bounds[0]).any() {
            return None;
        }
        let approaches = self.points.windows(2).zip(&self.places).map(|(ends, start)| {
            let (on_axis, on_line) = shape.nearest_points(Capsule { a: ends[0], b: ends[1], radius: 0.0 });
            (start + on_line.distance(ends[0]), on_axis.distance(on_line))
        });
        approaches.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|&(_, gap)| gap <= shape.radius)
    }

    fn segment(&self, place: f32) -> usize {
        let place = self.confine(place);
        self.places.partition_point(|&start| start <= place).clamp(1, self.points.len() - 1) - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_that_make_no_line_are_refused() {
        let refused: [&[Vec3]; 5] =
            [&[], &[Vec3::X], &[Vec3::X, Vec3::X], &[Vec3::X, Vec3::NAN, Vec3::Y], &[Vec3::X, Vec3::X * 1e5]];
        for points in refused {
            assert_eq!(Path::new(points.iter().copied()), None, "{points:?}");
        }
    }

    #[test]
    fn a_loop_wraps_and_a_line_ends() {
        let corners = [Vec3::ZERO, Vec3::X, Vec3::X + Vec3::Z, Vec3::Z, Vec3::ZERO];
        let (ring, open) = (Path::new(corners).unwrap(), Path::new(corners[..4].iter().copied()).unwrap());
        assert_eq!([ring.point(4.5), ring.point(-0.5)], [Vec3::X / 2.0, Vec3::Z / 2.0]);
        assert_eq!([open.point(4.5), open.point(-0.5)], [Vec3::Z, Vec3::ZERO]);
    }
}
