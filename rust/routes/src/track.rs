//! The one curve evaluator: walkers, gizmos and level checks all read a [`Track`].

use glam::Vec3;

/// Radians between a knot's direction and the chord to the next, up to which speed is even enough.
const GENTLE: f32 = 0.1;
/// How many times a stretch may be halved.
const SPLITS: u8 = 4;
/// Metres.
const MIN_SPLIT: f32 = 0.004;
const MAX_STRETCH: f32 = 8.0;
/// Metres, and radians, off a line that still count as on it.
const STRAIGHT: f32 = 5e-4;

#[derive(Clone, Copy, Debug)]
pub struct Knot {
    pub position: Vec3,
    pub direction: Vec3,
    /// The arc length to the next knot; zero at the last.
    pub length: f32,
}

/// Knots, close together in turns, with a cubic between each pair, whose parameter is arc length.
#[derive(Clone, Debug)]
pub struct Track {
    pub knots: Vec<Knot>,
    pub length: f32,
}

impl Track {
    /// `ends` are the directions at the first and last point.
    pub fn through(points: &[Vec3], ends: [Vec3; 2]) -> Self {
        let mut knots = Vec::with_capacity(points.len());
        let knot = |position, direction| Knot { position, direction, length: 0.0 };
        knots.push(knot(points[0], ends[0]));
        for three in points.windows(3) {
            let (before, after) = (three[1] - three[0], three[2] - three[1]);
            // The tangent of the circle through the three.
            let tangent = before * after.length_squared() + after * before.length_squared();
            knots.push(knot(three[1], tangent.normalize_or(ends[0])));
        }
        knots.push(knot(points[points.len() - 1], ends[1]));

        let mut track = Self { knots: vec![knots[0]], length: 0.0 };
        for (at, knot) in knots.iter().enumerate().skip(1) {
            // A straight needs no knots along it, and a walker's step costs most when it passes one.
            let start = &track.knots[track.knots.len() - 1];
            if !(is_in_line(start, knot) && knots.get(at + 1).is_some_and(|next| is_in_line(start, next))) {
                track.extend(*knot, SPLITS);
            }
        }
        track.length = track.knots.iter().map(|knot| f64::from(knot.length)).sum::<f64>() as f32;
        track
    }

    /// Adds a knot, and more before it in a tight turn, where one cubic would not keep an even speed.
    fn extend(&mut self, to: Knot, splits: u8) {
        let last = self.knots.len() - 1;
        let from = self.knots[last];
        let chord = to.position - from.position;
        let heading = chord.normalize_or(from.direction);
        let (a, b) = (from.direction - heading, to.direction - heading);
        // The length of a cubic that leaves its chord by the small angles a and b.
        let length = chord.length() * (1.0 + (2.0 * a.dot(a) - a.dot(b) + 2.0 * b.dot(b)) / 30.0);
        self.knots[last].length = length.max(1e-5);
        self.knots.push(to);
        if splits > 0 && length > MIN_SPLIT && a.length().max(b.length()) > GENTLE {
            let (position, direction) = self.stretch(last).at(length / 2.0);
            self.knots.pop();
            self.extend(Knot { position, direction: direction.normalize_or(heading), length: 0.0 }, splits - 1);
            self.extend(to, splits - 1);
        }
    }

    /// From a knot that is not the last to the next.
    pub fn stretch(&self, knot: usize) -> Stretch {
        let (from, to) = (&self.knots[knot], &self.knots[knot + 1]);
        let mean = (to.position - from.position) / from.length;
        let cubic = from.direction + to.direction - 2.0 * mean;
        Stretch { from: *from, square: mean - from.direction - cubic, cubic }
    }

    /// The position and direction at each of these rising distances from the start.
    pub fn sample(&self, distances: impl Iterator<Item = f32>) -> impl Iterator<Item = (Vec3, Vec3)> {
        let (mut knot, mut passed) = (0, 0.0);
        distances.map(move |distance| {
            while knot + 2 < self.knots.len() && distance >= passed + self.knots[knot].length {
                passed += self.knots[knot].length;
                knot += 1;
            }
            self.stretch(knot).at((distance - passed).min(self.knots[knot].length))
        })
    }
}

/// The cubic between two knots. A walker carries its own, so that most of its steps read nothing else.
#[derive(Clone, Copy, Debug)]
pub struct Stretch {
    from: Knot,
    square: Vec3,
    cubic: Vec3,
}

impl Stretch {
    pub fn length(&self) -> f32 {
        self.from.length
    }

    /// The position and direction `distance` along it.
    #[inline(always)]
    pub fn at(&self, distance: f32) -> (Vec3, Vec3) {
        let Self { from, square, cubic } = *self;
        let t = distance / from.length;
        (
            from.position + (from.direction + (square + cubic * t) * t) * distance,
            from.direction + (2.0 * square + cubic * (3.0 * t)) * t,
        )
    }
}

/// Whether `knot` carries straight on from `start`.
fn is_in_line(start: &Knot, knot: &Knot) -> bool {
    let way = knot.position - start.position;
    way.length() <= MAX_STRETCH
        && way.cross(start.direction).length() < STRAIGHT
        && knot.direction.distance(start.direction) < STRAIGHT
}
