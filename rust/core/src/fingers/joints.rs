//! The places of a hand's joints, and the palm and grip that follow from them.

use glam::{Mat3, Quat, Vec3};

use crate::input::Side;
use crate::math::Pose;

/// The thumb's place among the digits.
pub const THUMB: usize = 0;
/// The index finger's place among the digits.
pub const INDEX: usize = 1;
pub(super) const MIDDLE: usize = 2;
const LITTLE: usize = 4;

/// From the wrist to the middle knuckle of the hand that the lengths in this module are for.
const PALM_LENGTH: f32 = 0.09;
/// The middle of a right fist, from its middle knuckle.
const FIST_CENTER: Vec3 = Vec3::new(-0.031, 0.017, 0.008);
/// A handle lies aslant in the palm, further from the wrist at the index finger. In radians.
const HANDLE_SLANT: f32 = 0.48;

/// A hand as points. Only places are used, since every skeleton has its own idea of a bone's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Joints {
    /// Where the hand meets the arm.
    pub wrist: Vec3,
    /// From the thumb to the little finger: the start of each of the last three bones, and then the tip.
    pub digits: [[Vec3; 4]; 5],
}

impl Joints {
    /// False if a point is not finite, a bone has no length, or the knuckles don't span a palm.
    pub fn is_hand(&self) -> bool {
        let (along, across) = self.palm_axes();
        let is_bone = |ends: &[Vec3]| (1e-3..1.0).contains(&ends[0].distance(ends[1]));
        (1e-4..1.0).contains(&along.cross(across).length())
            && self.digits.iter().all(|digit| digit.windows(2).all(is_bone))
    }

    /// At the middle knuckle, with -Y towards the fingers and -Z towards the thumb. +X leaves the back of a right hand.
    pub fn palm(&self) -> Pose {
        let (along, across) = self.palm_axes();
        let y = -along.normalize();
        let x = across.cross(y).normalize();
        Pose::new(self.digits[MIDDLE][0], Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))))
    }

    /// The hand's OpenXR grip pose: in the middle of the fist, with -Z from the little finger to the thumb.
    pub fn grip(&self, side: Side) -> Pose {
        self.palm() * mirrored(self.grip_in_palm(), side)
    }

    /// A digit's distance from tip to wrist, as a share of what it is when straight. In a fist it is about 0.4.
    pub fn extension(&self, digit: usize) -> f32 {
        let points = self.digits[digit];
        let bones: f32 = points.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
        points[3].distance(self.wrist) / (points[0].distance(self.wrist) + bones)
    }

    /// 1 for an average adult.
    pub(super) fn size(&self) -> f32 {
        self.palm_axes().0.length() / PALM_LENGTH
    }

    pub(super) fn grip_in_palm(&self) -> Pose {
        Pose::new(FIST_CENTER * self.size(), Quat::from_rotation_x(-HANDLE_SLANT))
    }

    /// As a right hand, in the space of its own palm.
    pub(super) fn in_palm(&self, side: Side) -> Self {
        let palm = self.palm();
        self.map(|point| mirrored_point(palm.to_local(point), side))
    }

    /// With `change` applied to every point.
    pub fn map(&self, mut change: impl FnMut(Vec3) -> Vec3) -> Self {
        Self { wrist: change(self.wrist), digits: self.digits.map(|digit| digit.map(&mut change)) }
    }

    fn palm_axes(&self) -> (Vec3, Vec3) {
        (self.digits[MIDDLE][0] - self.wrist, self.digits[INDEX][0] - self.digits[LITTLE][0])
    }
}

/// Turns a left hand's point into a right hand's, and back.
pub(super) fn mirrored_point(point: Vec3, side: Side) -> Vec3 {
    point.with_x(point.x * side.sign())
}

pub(super) fn mirrored_turn(turn: Quat, side: Side) -> Quat {
    Quat::from_xyzw(turn.x, turn.y * side.sign(), turn.z * side.sign(), turn.w)
}

pub(super) fn mirrored(pose: Pose, side: Side) -> Pose {
    Pose::new(mirrored_point(pose.position, side), mirrored_turn(pose.rotation, side))
}
