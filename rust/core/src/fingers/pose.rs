//! Poses that fit any hand, since they hold only directions. They are in the space of a right [palm](Joints::palm).

use glam::{Quat, Vec3};

use super::joints::{Joints, THUMB};
use crate::math::Pose;

/// Each bone lies along this axis of its own frame.
pub const ALONG: Vec3 = Vec3::NEG_Y;

/// One digit: the turn at each of its joints, from the frame of the bone before, or of the palm.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Digit(pub [Quat; 3]);

/// A whole hand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HandPose {
    /// In the space of the grip.
    pub palm: Pose,
    pub digits: [Digit; 5],
}

/// How a finger is held: its lean towards the thumb, and the bend of each joint, in degrees.
type Angles = (f32, [f32; 3]);

const FLAT: [Angles; 4] =
    [(7.0, [-8.0, 0.0, 0.0]), (0.0, [-8.0, 0.0, 0.0]), (-5.0, [-8.0, 0.0, 0.0]), (-12.0, [-8.0, 0.0, 0.0])];
const RELAXED: [Angles; 4] =
    [(6.0, [10.0, 14.0, 8.0]), (0.0, [13.0, 19.0, 10.0]), (-5.0, [15.0, 23.0, 11.0]), (-11.0, [16.0, 25.0, 13.0])];
const CLOSED: [Angles; 4] =
    [(-4.0, [80.0, 100.0, 58.0]), (0.0, [84.0, 100.0, 58.0]), (3.0, [86.0, 100.0, 58.0]), (7.0, [88.0, 96.0, 58.0])];
const POINTING: Angles = (3.0, [12.0, 5.0, 3.0]);

/// The directions of the thumb's three bones.
const THUMB_FLAT: [[f32; 3]; 3] = [[0.15, -0.7, -0.7], [0.1, -0.68, -0.73], [0.05, -0.6, -0.8]];
const THUMB_RELAXED: [[f32; 3]; 3] = [[-0.4, -0.68, -0.61], [-0.4, -0.82, -0.4], [-0.38, -0.9, -0.2]];
const THUMB_OPPOSED: [[f32; 3]; 3] = [[-0.8, -0.42, -0.42], [-0.87, -0.42, -0.26], [-0.85, -0.5, -0.15]];
const THUMB_WIDE: [[f32; 3]; 3] = [[-0.3, -0.4, -0.87], [-0.3, -0.2, -0.93], [-0.25, -0.05, -0.97]];
const THUMB_TUCKED: [[f32; 3]; 3] = [[0.05, -0.85, -0.52], [0.15, -0.96, -0.22], [0.15, -0.98, -0.1]];
const THUMB_CLOSED: [[f32; 3]; 3] = [[-0.7, -0.6, -0.38], [-0.42, -0.88, 0.2], [0.1, -0.55, 0.83]];

impl Digit {
    /// The digit whose bones point along `directions`, with no twist between them.
    pub fn along(directions: [Vec3; 3]) -> Self {
        let mut frame = Quat::IDENTITY;
        Self(directions.map(|direction| {
            let turn = Quat::from_rotation_arc(ALONG, (frame.inverse() * direction).normalize_or(ALONG));
            frame *= turn;
            turn
        }))
    }

    /// The digits of `joints`, which are in the palm's space.
    pub fn all_of(joints: &Joints) -> [Self; 5] {
        joints.digits.map(|[a, b, c, tip]| Self::along([b - a, c - b, tip - c]))
    }

    /// As open as it goes.
    pub fn flat(digit: usize) -> Self {
        Self::preset(digit, THUMB_FLAT, FLAT)
    }

    pub fn relaxed(digit: usize) -> Self {
        Self::preset(digit, THUMB_RELAXED, RELAXED)
    }

    /// As closed as it goes, with nothing in its way.
    pub fn closed(digit: usize) -> Self {
        Self::preset(digit, THUMB_CLOSED, CLOSED)
    }

    /// The ways to hold a thumb before it closes. The first reaches round the far side of a handle.
    pub fn open_thumbs() -> [Self; 5] {
        [THUMB_OPPOSED, THUMB_RELAXED, THUMB_FLAT, THUMB_WIDE, THUMB_TUCKED]
            .map(|bones| Self::along(bones.map(Vec3::from)))
    }

    pub fn pointing() -> Self {
        Self::bent(POINTING)
    }

    /// Each bone's frame, in the palm's space.
    pub fn frames(self) -> [Quat; 3] {
        let [first, second, third] = self.0;
        [first, first * second, first * second * third]
    }

    pub fn lerp(self, to: Self, fraction: f32) -> Self {
        Self([0, 1, 2].map(|joint| self.0[joint].slerp(to.0[joint], fraction)))
    }

    fn preset(digit: usize, thumb: [[f32; 3]; 3], fingers: [Angles; 4]) -> Self {
        if digit == THUMB { Self::along(thumb.map(Vec3::from)) } else { Self::bent(fingers[digit - 1]) }
    }

    fn bent((lean, bends): Angles) -> Self {
        let [first, second, third] = bends.map(|degrees| Quat::from_rotation_z(-degrees.to_radians()));
        Self([first * Quat::from_rotation_x(lean.to_radians()), second, third])
    }
}

impl HandPose {
    pub fn lerp(&self, to: &Self, fraction: f32) -> Self {
        let digits = std::array::from_fn(|digit| self.digits[digit].lerp(to.digits[digit], fraction));
        Self { palm: self.palm.lerp(to.palm, fraction), digits }
    }

    /// Whether no eye could tell the two apart.
    pub fn looks_like(&self, other: &Self) -> bool {
        let same_turn = |a: &Quat, b: &Quat| a.abs_diff_eq(*b, 1e-3) || a.abs_diff_eq(-*b, 1e-3);
        let same_digit = |(a, b): (&Digit, &Digit)| a.0.iter().zip(&b.0).all(|(a, b)| same_turn(a, b));
        self.palm.position.abs_diff_eq(other.palm.position, 1e-4)
            && same_turn(&self.palm.rotation, &other.palm.rotation)
            && self.digits.iter().zip(&other.digits).all(same_digit)
    }
}
