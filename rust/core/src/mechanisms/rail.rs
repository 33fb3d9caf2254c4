//! The one way in which a mechanism's body moves within its frame.

use glam::{Quat, Vec3};

use super::EXACT;
use crate::math::{Pose, wrap_angle};
use crate::tracking::Twist;
use crate::world::Body;

/// A hinge's joint is given an end that is nearer than this many degrees.
const NEAR_END: f32 = 90.0;
/// Joints measure no more than half a turn either way.
const LIMIT_SPAN: f32 = 170.0;

/// A motion about or along a unit axis through the frame's origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rail {
    /// Anticlockwise about the axis.
    Hinge(Vec3),
    /// Along the axis.
    Slider(Vec3),
}

impl Default for Rail {
    fn default() -> Self {
        Self::Slider(Vec3::Z)
    }
}

/// The range that a joint allows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limit {
    /// The value at which the joint reads 0. Godot Physics misreads a hinge's other angles by up to 4°.
    pub zero: f32,
    /// Relative to `zero`.
    pub lower: f32,
    /// Relative to `zero`.
    pub upper: f32,
}

impl Rail {
    /// In the frame's space.
    pub fn axis(self) -> Vec3 {
        let (Self::Hinge(axis) | Self::Slider(axis)) = self;
        axis
    }

    /// A difference of values that a player would hardly notice.
    pub fn slack(self) -> f32 {
        match self {
            Self::Hinge(_) => 1.0,
            Self::Slider(_) => 0.002,
        }
    }

    /// What takes the body from where it is at 0 to where it is at `value`, in the frame's space.
    pub fn offset(self, value: f32) -> Pose {
        match self {
            Self::Hinge(axis) => Pose::new(Vec3::ZERO, Quat::from_axis_angle(axis, (value % 360.0).to_radians())),
            Self::Slider(axis) => Pose::at(axis * value),
        }
    }

    /// The value that has this `offset`. Of a hinge's many, it is the nearest to `expected`.
    pub fn measure(self, offset: Pose, expected: f32) -> f32 {
        match self {
            Self::Hinge(axis) => {
                let angle = 2.0 * offset.rotation.xyz().dot(axis).atan2(offset.rotation.w);
                let turns = (expected.to_radians() - wrap_angle(angle)) / std::f32::consts::TAU;
                wrap_angle(angle).to_degrees() + 360.0 * turns.round()
            }
            Self::Slider(axis) => offset.position.dot(axis),
        }
    }

    /// What the joint must allow at `value`, to keep it from `min` to `max`. A wheel far from both needs no limit.
    pub fn limit(self, (min, max): (f32, f32), value: f32) -> Option<Limit> {
        // Godot Physics heeds a limit only once it is passed, so a body that rests at an end must be just past it.
        let inset = (EXACT / 2.0 * self.slack()).min((max - min) / 4.0);
        let (min, max) = (min + inset, max - inset);
        if min == max || matches!(self, Self::Slider(_)) {
            Some(Limit { zero: min, lower: 0.0, upper: max - min })
        } else if value - min < max - value {
            (value - min < NEAR_END).then_some(Limit { zero: min, lower: 0.0, upper: LIMIT_SPAN })
        } else {
            (max - value < NEAR_END).then_some(Limit { zero: max, lower: -LIMIT_SPAN, upper: 0.0 })
        }
    }

    /// Relates the value's speed to the velocity of `body`, for a frame that is at `frame`.
    pub fn coupling(self, frame: Pose, body: &Body) -> Coupling {
        let axis = frame.rotation * self.axis();
        let motion = match self {
            Self::Hinge(_) => {
                let angular = axis * 1f32.to_radians();
                Twist { linear: angular.cross(body.center_of_mass - frame.position), angular }
            }
            Self::Slider(_) => Twist { linear: axis, angular: Vec3::ZERO },
        };
        // A body has no inertia until the engine has seen its shapes.
        let spin = Some(body.inverse_inertia.inverse() * motion.angular).filter(|spin| spin.is_finite());
        let momentum =
            Twist { linear: motion.linear / body.inverse_mass, angular: spin.unwrap_or(motion.angular * 1e-3) };
        Coupling { motion, momentum }
    }
}

/// A body's motion for each unit of its value's speed, in the world and at its centre of mass.
#[derive(Clone, Copy, Debug)]
pub struct Coupling {
    /// Its velocity.
    pub motion: Twist,
    /// Its linear and angular momentum.
    pub momentum: Twist,
}

impl Coupling {
    /// The speed that is left of `velocity` once the joint has taken the rest.
    pub fn speed(&self, velocity: Twist) -> f32 {
        let along = |twist: Twist| twist.linear.dot(self.momentum.linear) + twist.angular.dot(self.momentum.angular);
        Some(along(velocity) / along(self.motion)).filter(|speed| speed.is_finite()).unwrap_or(0.0)
    }
}
