//! Capsules that lie any way: blows, hurtboxes, and the player's body against a crowd.

use glam::Vec3;

/// Metres within which two shapes touch.
const TOUCH: f32 = 1e-4;

/// All points within `radius` of the line from `a` to `b`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    pub a: Vec3,
    pub b: Vec3,
    pub radius: f32,
}

/// Where a shape meets another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// The share of the motion travelled; 0 if it began touching.
    pub fraction: f32,
    /// On the other's surface.
    pub point: Vec3,
    /// Out of the other.
    pub normal: Vec3,
    /// How far they overlap, if they began so.
    pub depth: f32,
}

impl Segment {
    pub fn sphere(centre: Vec3, radius: f32) -> Self {
        Self { a: centre, b: centre, radius }
    }

    pub fn centre(&self) -> Vec3 {
        self.a.midpoint(self.b)
    }

    /// The point of the axis that is nearest to `point`.
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        let axis = self.b - self.a;
        self.a + axis * (axis.dot(point - self.a) / axis.length_squared().max(1e-12)).clamp(0.0, 1.0)
    }

    /// The nearest points of the two axes: this one's, then the other's.
    fn closest_points(&self, other: &Self) -> (Vec3, Vec3) {
        let (own, others, between) = (self.b - self.a, other.b - other.a, other.a - self.a);
        let across = own.cross(others);
        let share = between.cross(others).dot(across) / across.length_squared().max(1e-12);
        let on_other = other.nearest(self.a + own * share.clamp(0.0, 1.0));
        (self.nearest(on_other), on_other)
    }

    /// The first contact with `other` on the way along `motion`, by conservative advancement.
    pub fn sweep(&self, motion: Vec3, other: &Self) -> Option<Contact> {
        let mut fraction = 0.0;
        for _ in 0..32 {
            let moved = Self { a: self.a + motion * fraction, b: self.b + motion * fraction, ..*self };
            let (own, axis) = moved.closest_points(other);
            let normal = (own - axis).normalize_or((-motion).normalize_or(Vec3::X));
            let gap = own.distance(axis) - self.radius - other.radius;
            if gap < TOUCH {
                return Some(Contact { fraction, point: axis + normal * other.radius, normal, depth: (-gap).max(0.0) });
            }
            let closing = -normal.dot(motion);
            fraction += gap / closing;
            if !(closing > 0.0 && fraction <= 1.0) {
                break;
            }
        }
        None
    }
}
