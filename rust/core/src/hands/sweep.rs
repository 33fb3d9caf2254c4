//! What a hand's shape meets during one tick. Engines sweep only translation, and a blade's
//! speed is mostly spin, so it is stepped along its arc.

use glam::{Quat, Vec3};

use crate::input::Side;
use crate::math::Pose;
use crate::tick::Tick;
use crate::world::{BodyId, Capsule, Filter};

/// A hand rests this far off what it presses on.
pub const SKIN: f32 = 0.008;
/// Contacts are noticed a little inside the skin, so that a resting hand is not pushed back.
const FELT: f32 = SKIN - 0.0002;
/// A blade lies flat on a surface if its ends are this near to level with each other.
const FLAT: f32 = 0.005;
const MOST_STEPS: f32 = 48.0;

/// A hand's motion over one tick.
#[derive(Clone, Copy, Debug)]
pub struct Swing {
    pub pose: Pose,
    pub velocity: Vec3,
    pub angular_velocity: Vec3,
    /// In the hand's space.
    pub shape: Capsule,
    pub solid: bool,
}

impl Swing {
    pub fn pose_after(&self, seconds: f32) -> Pose {
        let turn = Quat::from_scaled_axis(self.angular_velocity * seconds);
        Pose::new(self.pose.position + self.velocity * seconds, turn * self.pose.rotation)
    }

    fn shape_after(&self, seconds: f32) -> Capsule {
        self.shape.placed(self.pose_after(seconds))
    }

    /// The furthest that any of it moves in a second, seen from something moving at `frame`.
    fn top_speed(&self, frame: Vec3) -> f32 {
        self.velocity.distance(frame)
            + self.angular_velocity.length() * self.shape.a.length().max(self.shape.b.length())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Contact {
    /// The hand that the normal points at.
    pub side: Side,
    /// `None` for the other hand.
    pub body: Option<BodyId>,
    pub point: Vec3,
    pub normal: Vec3,
    pub gap: f32,
    /// When in the tick it happens.
    pub seconds: f32,
}

impl Contact {
    pub fn involves(&self, side: Side) -> bool {
        self.side == side || self.body.is_none()
    }
}

/// Moments through the tick, close enough together that nothing can pass through `thickness`.
fn moments(speed: f32, thickness: f32, dt: f32) -> impl Iterator<Item = f32> {
    let steps = (speed * dt / thickness).ceil().clamp(1.0, MOST_STEPS);
    (1..=steps as u32).map(move |step| dt * step as f32 / steps)
}

/// The deepest contact at each moment of a swing, earliest first.
pub fn contacts<'a>(
    tick: &'a Tick,
    side: Side,
    swing: &'a Swing,
    filter: Filter,
) -> impl Iterator<Item = Contact> + 'a {
    let speed = swing.top_speed(Vec3::ZERO);
    // One wide query clears most ticks. Its size is rounded up, so that engines can reuse the shape.
    // It is made where the hand is now, since a shape that starts inside a triangle mesh touches nothing.
    let margin = (((speed * tick.dt + SKIN) * 20.0).ceil()) / 20.0;
    let is_near = tick.world.overlap(swing.shape_after(0.0).grown(margin), filter).is_some();
    moments(speed, swing.shape.radius, tick.dt).take_while(move |_| is_near).filter_map(move |seconds| {
        let shape = swing.shape_after(seconds).grown(FELT);
        let hit = tick.world.overlap(shape, filter)?;
        // A blade that lies flat touches anywhere along its length. The hilt is the one place that doesn't rock it.
        let lies_flat = shape.a != shape.b && hit.normal.dot(shape.b - shape.a).abs() < FLAT;
        let hilt = || tick.world.overlap(Capsule::sphere(shape.a, shape.radius), filter);
        let hit = lies_flat.then(hilt).flatten().filter(|hilt| hilt.distance < hit.distance / 2.0).unwrap_or(hit);
        Some(Contact {
            side,
            body: Some(hit.body),
            point: hit.point,
            normal: hit.normal,
            gap: hit.distance + FELT,
            seconds,
        })
    })
}

/// The first moment at which the two hands meet.
pub fn first_crossing(swings: &[Swing; 2], dt: f32) -> Option<Contact> {
    let speed = swings[0].top_speed(swings[1].velocity) + swings[1].top_speed(swings[1].velocity);
    moments(speed, swings[0].shape.radius.min(swings[1].shape.radius), dt).find_map(|seconds| crossing(swings, seconds))
}

pub fn crossing(swings: &[Swing; 2], seconds: f32) -> Option<Contact> {
    if !swings.iter().all(|swing| swing.solid) {
        return None;
    }
    let [left, right] = swings.each_ref().map(|swing| swing.shape_after(seconds));
    let (on_left, on_right) = left.nearest_points(right);
    let gap = on_left.distance(on_right) - left.radius - right.radius;
    let normal = (on_left - on_right).normalize_or(Vec3::NEG_X);
    let point = on_right + normal * right.radius;
    (gap < FELT).then_some(Contact { side: Side::Left, body: None, point, normal, gap, seconds })
}

impl Capsule {
    /// The points of the two middle segments that are nearest to each other: this one's, then the `second`'s.
    pub(crate) fn nearest_points(self, second: Self) -> (Vec3, Vec3) {
        // The nearest point of the first line to the second, clamped onto each segment in turn.
        let (along, other) = (self.b - self.a, second.b - second.a);
        let across = other.cross(along.cross(other));
        let share = if along.dot(across) <= 1e-6 * along.length_squared() * other.length_squared() {
            0.5
        } else {
            (second.a - self.a).dot(across) / along.dot(across)
        };
        let on_second = second.nearest_on_axis(self.a + along * share.clamp(0.0, 1.0));
        (self.nearest_on_axis(on_second), on_second)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn segment() -> impl Strategy<Value = Capsule> {
        let point = || prop::array::uniform3(-1.0_f32..1.0).prop_map(Vec3::from);
        (point(), point()).prop_map(|(a, b)| Capsule { a, b, radius: 0.0 })
    }

    proptest! {
        #[test]
        fn no_pair_of_points_is_nearer(first in segment(), second in segment()) {
            let (a, b) = first.nearest_points(second);
            for step in 0..=20 {
                let point = first.a.lerp(first.b, step as f32 / 20.0);
                prop_assert!(a.distance(b) <= point.distance(second.nearest_on_axis(point)) + 1e-2);
            }
        }
    }
}
