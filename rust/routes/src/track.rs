//! The one curve evaluator: walkers, gizmos and level checks all read a [`Track`].

use glam::Vec3;

use crate::segment::Segment;

/// Radians between a knot's direction and the chord to the next, up to which speed is even enough.
const GENTLE: f32 = 0.1;
/// How many times a stretch may be halved.
const SPLITS: u8 = 4;
/// Metres.
const MIN_SPLIT: f32 = 0.004;
const MAX_STRETCH: f32 = 8.0;
/// How far the place, in metres, and the unit direction may change where a knot is left out.
const PLACE_TOLERANCE: f32 = 5e-4;
const DIRECTION_TOLERANCE: f32 = 2e-3;

#[derive(Clone, Copy, Debug)]
pub struct Knot {
    pub position: Vec3,
    pub direction: Vec3,
    /// The arc length to the next knot; zero at the last.
    pub length: f32,
    /// The arc length from the first knot.
    pub along: f32,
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
        let knot = |position, direction| Knot { position, direction, length: 0.0, along: 0.0 };
        knots.push(knot(points[0], ends[0]));
        for three in points.windows(3) {
            let (before, after) = (three[1] - three[0], three[2] - three[1]);
            // The tangent of the circle through the three.
            let tangent = before * after.length_squared() + after * before.length_squared();
            knots.push(knot(three[1], tangent.normalize_or(ends[0])));
        }
        knots.push(knot(points[points.len() - 1], ends[1]));

        let mut track = Self { knots: vec![knots[0]], length: 0.0 };
        knots[1..].iter().for_each(|knot| track.extend(*knot, SPLITS));
        let mut along = 0.0;
        for knot in &mut track.knots {
            knot.along = along as f32;
            along += f64::from(knot.length);
        }
        let mut kept = Vec::new();
        thin_out(&track.knots, &mut kept);
        kept.extend(track.knots.last());
        kept.shrink_to_fit();
        Self { knots: kept, length: along as f32 }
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
            self.extend(Knot { position, direction: direction.normalize_or(heading), ..to }, splits - 1);
            self.extend(to, splits - 1);
        }
    }

    /// From a knot that is not the last to the next.
    pub fn stretch(&self, knot: usize) -> Stretch {
        Stretch::between(&self.knots[knot], &self.knots[knot + 1])
    }

    /// The knot whose stretch holds the point `along` metres from the start.
    pub fn knot_at(&self, along: f32) -> usize {
        self.knots.partition_point(|knot| knot.along <= along).clamp(1, self.knots.len() - 1) - 1
    }

    /// The share of the length at which it is nearest to `point`, and that place.
    pub fn nearest(&self, point: Vec3) -> (f32, Vec3) {
        let places = self.knots.windows(2).map(|pair| {
            let place = Segment { a: pair[0].position, b: pair[1].position, radius: 0.0 }.nearest(point);
            (((pair[0].along + place.distance(pair[0].position)) / self.length).min(1.0), place)
        });
        places.min_by(|a, b| a.1.distance_squared(point).total_cmp(&b.1.distance_squared(point))).unwrap_or_default()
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
    #[inline]
    fn between(from: &Knot, to: &Knot) -> Self {
        let mean = (to.position - from.position) / from.length;
        let cubic = from.direction + to.direction - 2.0 * mean;
        Self { from: *from, square: mean - from.direction - cubic, cubic }
    }

    pub fn length(&self) -> f32 {
        self.from.length
    }

    /// The arc length from the start of its track.
    pub fn along(&self) -> f32 {
        self.from.along
    }

    /// The terms of the second and third powers of the metres walked on from `distance`.
    #[inline(always)]
    pub fn terms_from(&self, distance: f32) -> [Vec3; 2] {
        let per_metre = self.from.length.recip();
        [(self.square + self.cubic * (3.0 * distance * per_metre)) * per_metre, self.cubic * (per_metre * per_metre)]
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

/// Adds to `kept` as few of `knots` as give the same curve, without the last. A walker's step costs most when it
/// passes one.
fn thin_out(knots: &[Knot], kept: &mut Vec<Knot>) {
    let [first, inner @ .., last] = knots else { return };
    let start = Knot { length: first.length + inner.iter().map(|knot| knot.length).sum::<f32>(), ..*first };
    let (stretch, heading) = (Stretch::between(&start, last), (last.position - first.position).normalize_or_zero());
    let is_on_it = |knot: &Knot| {
        let (position, direction) = stretch.at(knot.along - first.along);
        position.distance(knot.position) < PLACE_TOLERANCE && direction.distance(knot.direction) < DIRECTION_TOLERANCE
    };
    let is_gentle = [first, last].iter().all(|end| end.direction.distance(heading) <= GENTLE);
    if inner.is_empty() || (start.length <= MAX_STRETCH && is_gentle && inner.iter().all(is_on_it)) {
        kept.push(start);
    } else {
        thin_out(&knots[..=knots.len() / 2], kept);
        thin_out(&knots[knots.len() / 2..], kept);
    }
}
