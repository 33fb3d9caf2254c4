//! One skeleton's measurements, and the retargeting of a pose onto its bones.

use glam::{Quat, Vec3};

use super::joints::{Joints, mirrored, mirrored_turn};
use super::pose::{ALONG, Digit, HandPose};
use crate::input::Side;
use crate::math::Pose;

/// Half the thickness of an average finger.
const FINGER_RADIUS: f32 = 0.009;

/// A hand's skeleton, as measured at rest.
#[derive(Clone, Debug)]
pub struct HandModel {
    pub(super) side: Side,
    /// In the palm's space.
    pub(super) joints: Joints,
    /// Where the palm is drawn in the grip's space, unless something moves it.
    pub(super) palm: Pose,
    rest_palm: Pose,
    rest_frames: [[Quat; 3]; 5],
}

/// How to move a skeleton from its rest. All of it is in the grip's space, with the skeleton at rest.
#[derive(Clone, Copy, Debug)]
pub struct BoneMotion {
    /// Moves the whole hand.
    pub placement: Pose,
    /// Turns each bone of each digit about its joint, along with the bones beyond it.
    pub turns: [[Quat; 3]; 5],
}

impl HandModel {
    /// `rest` is in the grip's space. With `fit_to_grip` the hand is moved onto the grip, wherever it was modelled.
    /// `None` unless the joints [are a hand](Joints::is_hand).
    pub fn new(rest: &Joints, side: Side, fit_to_grip: bool) -> Option<Self> {
        rest.is_hand().then(|| {
            let (joints, rest_palm) = (rest.in_palm(side), rest.palm());
            let palm = if fit_to_grip { joints.grip_in_palm().inverse() } else { mirrored(rest_palm, side) };
            Self { side, joints, palm, rest_palm, rest_frames: Digit::all_of(&joints).map(Digit::frames) }
        })
    }

    pub(super) fn finger_radius(&self) -> f32 {
        FINGER_RADIUS * self.joints.size()
    }

    /// The joints and tip of one digit in `pose`, in the palm's space.
    pub(super) fn points(&self, digit: usize, pose: Digit) -> [Vec3; 4] {
        let rest = self.joints.digits[digit];
        let mut points = rest;
        for (bone, frame) in pose.frames().into_iter().enumerate() {
            points[bone + 1] = points[bone] + frame * ALONG * rest[bone].distance(rest[bone + 1]);
        }
        points
    }

    pub(super) fn motion(&self, pose: &HandPose) -> BoneMotion {
        let palm = self.rest_palm.rotation;
        let turns = std::array::from_fn(|digit| {
            let (frames, mut before) = (pose.digits[digit].frames(), Quat::IDENTITY);
            std::array::from_fn(|bone| {
                let whole = frames[bone] * self.rest_frames[digit][bone].inverse();
                let own = std::mem::replace(&mut before, whole).inverse() * whole;
                palm * mirrored_turn(own, self.side) * palm.inverse()
            })
        });
        BoneMotion { placement: mirrored(pose.palm, self.side) * self.rest_palm.inverse(), turns }
    }
}

impl BoneMotion {
    /// Where it puts the joints of a skeleton that rests at `rest`.
    pub fn apply(&self, rest: &Joints) -> Joints {
        let mut posed = *rest;
        for ((points, rest), turns) in posed.digits.iter_mut().zip(rest.digits).zip(self.turns) {
            let mut turn = Quat::IDENTITY;
            for bone in 0..3 {
                turn *= turns[bone];
                points[bone + 1] = points[bone] + turn * (rest[bone + 1] - rest[bone]);
            }
        }
        posed.map(|point| self.placement.to_world(point))
    }
}
