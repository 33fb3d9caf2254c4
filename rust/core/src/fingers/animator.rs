//! Chooses a hand's pose in each frame and eases into it. A hand that has arrived does no work.

use glam::{Quat, Vec3};

use super::joints::{INDEX, Joints, THUMB, mirrored, mirrored_point};
use super::model::{BoneMotion, HandModel};
use super::pose::{Digit, HandPose};
use super::{FINGERTIP, Solid, grasp};
use crate::math::{Pose, ease};

const HANDLE_RADIUS: f32 = 0.015;
const HOLD_RADIUS: f32 = 0.021;
/// The time constants of the easing, in seconds. Tracked fingers only have their noise taken off.
const EASING: f32 = 0.035;
const TRACKED_EASING: f32 = 0.015;
/// How closed the index finger and the others are on a handle while their buttons are up.
const LOOSE_INDEX: f32 = 0.55;
const LOOSE_FINGERS: f32 = 0.96;
/// A hand is not drawn further than this many metres from its grip to reach the touch point.
const LONGEST_REACH: f32 = 0.25;

/// What is in a hand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Holding {
    /// The fingers follow the buttons.
    #[default]
    Nothing,
    /// A sword's handle, or anything else that lies along the grip's Z axis.
    Handle,
    /// A climbing hold.
    Hold,
    /// What was last given to [`Animator::grasp`].
    Solid,
}

/// What a hand is doing in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Intent {
    /// From 0 to 1.
    pub trigger: f32,
    /// From 0 to 1.
    pub grip: f32,
    /// What the fingers close round.
    pub holding: Holding,
    /// The hand works a panel.
    pub pointing: bool,
    /// While pointing: the aim pose in the grip's space, if the fingertip is to go to the touch point.
    pub aim: Option<Pose>,
    /// The real hand, if it is bare and tracked. Any space will do.
    pub tracked: Option<Joints>,
}

/// Poses one skeleton.
#[derive(Clone, Debug)]
pub struct Animator {
    model: HandModel,
    fist: HandPose,
    on_handle: HandPose,
    on_hold: HandPose,
    on_solid: HandPose,
    drawn: Option<HandPose>,
    /// The intent whose pose has been reached.
    settled: Option<Intent>,
}

impl Animator {
    /// Its first update goes straight to the pose.
    pub fn new(model: HandModel) -> Self {
        let [fist, on_handle, on_hold] =
            [None, Some(HANDLE_RADIUS), Some(HOLD_RADIUS)].map(|radius| grasp::round_bar(&model, radius));
        Self { model, fist, on_handle, on_hold, on_solid: on_handle, drawn: None, settled: None }
    }

    /// Works out the pose for [`Holding::Solid`]. `grip` is in the solid's space, which has `scale` units to a metre.
    pub fn grasp(&mut self, solid: &Solid, grip: Pose, scale: f32) {
        let distance = |point| solid.distance(grip.to_world(mirrored_point(point, self.model.side) * scale)) / scale;
        self.on_solid = grasp::round(&self.model, &distance).unwrap_or(self.on_handle);
        self.settled = None;
    }

    /// Moves on by `dt` real seconds. `None` if the bones are to stay as they are.
    pub fn update(&mut self, intent: &Intent, dt: f32) -> Option<BoneMotion> {
        if self.settled.as_ref() == Some(intent) {
            return None;
        }
        let target = self.target(intent);
        self.settled = self.drawn.is_some_and(|drawn| drawn.looks_like(&target)).then_some(*intent);
        if self.settled.is_some() {
            return None;
        }
        let easing = if intent.tracked.is_some() { TRACKED_EASING } else { EASING };
        let pose = self.drawn.map_or(target, |drawn| drawn.lerp(&target, ease(dt, easing)));
        self.drawn = Some(pose);
        Some(self.model.motion(&pose))
    }

    /// How the whole hand has been moved in the grip's space, to lie on a thing or to reach the touch point, if it has.
    pub fn offset(&self) -> Option<Pose> {
        let (palm, usual) = (self.drawn.as_ref()?.palm, self.model.palm);
        (!palm.position.abs_diff_eq(usual.position, 1e-3)).then(|| mirrored(palm * usual.inverse(), self.model.side))
    }

    fn target(&self, intent: &Intent) -> HandPose {
        match (intent.holding, intent.tracked.filter(Joints::is_hand)) {
            (Holding::Solid, _) => self.on_solid,
            (Holding::Hold, _) => self.on_hold,
            (_, Some(joints)) => self.following(&joints, intent.pointing),
            _ if intent.pointing => self.pointing(intent.aim),
            (Holding::Handle, _) => {
                let tightened = |loose: f32, by: f32| loose + (1.0 - loose) * by;
                let others = tightened(LOOSE_FINGERS, intent.grip);
                closing(&self.on_handle, 1.0, tightened(LOOSE_INDEX, intent.trigger), others)
            }
            // The thumb waits for the index finger, which it would otherwise be in the way of.
            (Holding::Nothing, _) => {
                closing(&self.fist, intent.grip * (0.6 + 0.4 * intent.trigger), intent.trigger, intent.grip)
            }
        }
    }

    fn following(&self, joints: &Joints, pointing: bool) -> HandPose {
        let joints = joints.in_palm(self.model.side);
        let mut pose = HandPose { palm: self.model.palm, digits: Digit::all_of(&joints) };
        if pointing {
            // The real finger may be longer or shorter than the drawn one, and it is the real one that presses.
            let real = joints.grip_in_palm().to_local(joints.digits[INDEX][3]);
            pose.palm.position += real - pose.palm.to_world(self.model.points(INDEX, pose.digits[INDEX])[3]);
        }
        pose
    }

    fn pointing(&self, aim: Option<Pose>) -> HandPose {
        let mut pose = self.fist;
        pose.digits[INDEX] = Digit::pointing();
        if let Some(aim) = aim.filter(|aim| aim.is_finite() && aim.position.length() < LONGEST_REACH) {
            let aim = mirrored(aim, self.model.side);
            let [knuckle, .., tip] = self.model.points(INDEX, pose.digits[INDEX]);
            let finger = pose.palm.rotation * (tip - knuckle).normalize();
            let rotation = Quat::from_rotation_arc(finger, aim.forward()) * pose.palm.rotation;
            pose.palm = Pose::new(aim.to_world(Vec3::NEG_Z * FINGERTIP) - rotation * tip, rotation);
        }
        pose
    }
}

/// A relaxed hand with each digit that share of the way to `closed`.
fn closing(closed: &HandPose, thumb: f32, index: f32, others: f32) -> HandPose {
    let digits = std::array::from_fn(|digit| {
        let share = match digit {
            THUMB => thumb,
            INDEX => index,
            _ => others,
        };
        Digit::relaxed(digit).lerp(closed.digits[digit], share)
    });
    HandPose { palm: closed.palm, digits }
}
