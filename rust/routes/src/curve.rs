//! The shape of an edge: a bezier out of one node, a straight, and a bezier into the next.
//!
//! One cubic over a long edge packs its whole turn into the first centimetres as soon as its
//! handles are short. With a bezier at each end, a turn is as wide as its handle on any edge.

use glam::Vec3;

/// Metres. No handle is shorter unless its edge is, so no turn is a kink.
pub const MIN_HANDLE: f32 = 0.25;
/// Metres between samples, at most.
const SPACING: f32 = 0.125;
const SAMPLES_PER_HANDLE: f32 = 6.0;
/// Chords in the length table of each bezier.
const CHORDS: usize = 32;
/// The cosine of the sharpest turn that a bezier rounds well.
const HAIRPIN: f32 = -0.87;
/// Metres. A turn past a right angle with a smaller radius is a hairpin too.
const MIN_RADIUS: f32 = 0.06;

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub position: Vec3,
    pub direction: Vec3,
}

/// A quadratic bezier, measured.
struct Bend {
    points: [Vec3; 3],
    lengths: [f32; CHORDS + 1],
}

impl Bend {
    fn new(points: [Vec3; 3]) -> Self {
        let mut bend = Self { points, lengths: [0.0; CHORDS + 1] };
        for chord in 0..CHORDS {
            let speed = bend.derivative((chord as f32 + 0.5) / CHORDS as f32).length();
            bend.lengths[chord + 1] = bend.lengths[chord] + speed / CHORDS as f32;
        }
        bend
    }

    fn derivative(&self, t: f32) -> Vec3 {
        let [a, b, c] = self.points;
        2.0 * (b - a).lerp(c - b, t)
    }

    /// Exact for a turn past a right angle, whose apex lies between its ends.
    fn least_radius(&self) -> f32 {
        let [a, b, c] = self.points;
        let (first, second) = (b - a, c - b);
        2.0 * first.cross(second).length_squared() / (second - first).length().powi(3)
    }

    fn length(&self) -> f32 {
        self.lengths[CHORDS]
    }

    fn at(&self, distance: f32) -> Sample {
        let chord = self.lengths.partition_point(|&length| length <= distance).clamp(1, CHORDS) - 1;
        let span = (self.lengths[chord + 1] - self.lengths[chord]).max(f32::MIN_POSITIVE);
        let t = (chord as f32 + ((distance - self.lengths[chord]) / span).clamp(0.0, 1.0)) / CHORDS as f32;
        let [a, b, c] = self.points;
        Sample {
            position: a + (b - a) * (t * (2.0 - t)) + (c - b) * (t * t),
            direction: self.derivative(t).normalize_or(Vec3::X),
        }
    }
}

pub struct Curve {
    ends: [Sample; 2],
    bends: [Bend; 2],
    straight: f32,
    heading: Vec3,
    spacing: f32,
}

impl Curve {
    pub fn new(ends: [Sample; 2], handles: [f32; 2]) -> Self {
        let [start, end] = ends;
        let first = start.position + start.direction * handles[0];
        let second = end.position - end.direction * handles[1];
        let between = first.distance(second);
        let heading = (second - first).normalize_or(start.direction);
        let share = (between / (handles[0] + handles[1])).min(1.0);
        let [leave, join] = handles.map(|handle| handle * share);
        Self {
            ends,
            bends: [
                Bend::new([start.position, first, first + heading * leave]),
                Bend::new([second - heading * join, second, end.position]),
            ],
            straight: (between - leave - join).max(0.0),
            heading,
            spacing: (handles[0].min(handles[1]) / SAMPLES_PER_HANDLE).clamp(0.002, SPACING),
        }
    }

    /// The end, 0 or 1, at which the curve all but doubles back.
    pub fn hairpin(&self) -> Option<usize> {
        self.ends.iter().zip(&self.bends).position(|(end, bend)| {
            let cosine = end.direction.dot(self.heading);
            cosine < HAIRPIN || (cosine < 0.0 && bend.least_radius() < MIN_RADIUS)
        })
    }

    /// Evenly spaced samples from end to end, and the distance between them.
    pub fn samples(&self) -> (Vec<Sample>, f32) {
        let [first, second] = &self.bends;
        let length = first.length() + self.straight + second.length();
        let steps = ((length / self.spacing).ceil() as usize).max(2);
        let spacing = length / steps as f32;
        let mut samples: Vec<Sample> = (0..=steps)
            .map(|step| {
                let distance = step as f32 * spacing;
                let past = distance - first.length();
                if past <= 0.0 {
                    first.at(distance)
                } else if past < self.straight {
                    Sample { position: first.points[2] + self.heading * past, direction: self.heading }
                } else {
                    second.at(past - self.straight)
                }
            })
            .collect();
        [samples[0], samples[steps]] = self.ends;
        (samples, spacing)
    }
}
