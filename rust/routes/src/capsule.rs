//! Queries against one enemy's body.

use glam::{Vec3, Vec3Swizzles};

use crate::segment::Segment;
use crate::terrain::Capsule;

impl Capsule {
    /// The point of the axis nearest to `point`, for a capsule that stands on `feet`.
    pub(crate) fn axis_point(&self, feet: Vec3, point: Vec3) -> Vec3 {
        let (low, high) = self.axis_heights(feet);
        feet.with_y(point.y.max(low).min(high))
    }

    pub(crate) fn standing_on(&self, feet: Vec3) -> Segment {
        let (low, high) = self.axis_heights(feet);
        Segment { a: feet.with_y(low), b: feet.with_y(high), radius: self.radius }
    }

    fn axis_heights(&self, feet: Vec3) -> (f32, f32) {
        (feet.y + self.radius, feet.y + (self.height - self.radius).max(self.radius))
    }

    /// The share of `motion` after which a sphere first touches the capsule; 0 if it starts inside.
    pub(crate) fn cast(&self, feet: Vec3, from: Vec3, motion: Vec3, radius: f32) -> Option<f32> {
        let reach = self.radius + radius;
        let (low, high) = self.axis_heights(feet);
        let level = |vector: Vec3| vector.xz().extend(0.0);
        // Nothing hits the capsule without first entering the endless cylinder round it.
        let side = enter_sphere(level(from - feet), level(motion), reach)?;
        let height = from.y + motion.y * side;
        if (low..=high).contains(&height) {
            return Some(side);
        }
        enter_sphere(from - feet.with_y(if height < low { low } else { high }), motion, reach)
    }
}

/// When, from 0 to 1, a point that starts at `offset` from a sphere's centre is first inside it.
fn enter_sphere(offset: Vec3, motion: Vec3, radius: f32) -> Option<f32> {
    if offset.length_squared() <= radius * radius {
        return Some(0.0);
    }
    let travel = motion.length_squared();
    let nearest = -offset.dot(motion) / travel;
    let depth = radius * radius - (offset + motion * nearest).length_squared();
    let time = nearest - (depth / travel).sqrt();
    // A miss, and no motion, both end in NaN.
    (nearest > 0.0 && time <= 1.0).then_some(time.max(0.0))
}
