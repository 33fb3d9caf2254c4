//! Makes a controller out of a tracked hand's joints. Everything is in tracking space, in real metres.

use glam::{Mat3, Quat, Vec3};

use super::gestures::{Gestures, HandButtons, is_near_pinch};
use crate::fingers::{FINGERTIP, INDEX, Joints};
use crate::input::Side;
use crate::math::{Pose, ease};

/// A lost hand stays where it was for this many seconds, as a guess.
const POSE_KEPT: f32 = 0.2;
/// It keeps its buttons for longer, since a hand on a rope or a ledge is often out of the cameras' sight.
const BUTTONS_KEPT: f32 = 2.0;
/// The fingers of a hand that has just been found are not believed for this long.
const SETTLING: f32 = 0.06;
/// From the eyes to the neck, in the head's space, and from there to the right shoulder of someone who faces -Z.
const NECK: Vec3 = Vec3::new(0.0, -0.1, 0.08);
const SHOULDER: Vec3 = Vec3::new(0.15, -0.08, 0.0);
/// The cosine of the angle within which the palm must face the eyes, and the eyes the palm, for the menu.
const FACING: f32 = 0.75;
/// The time constant with which the aim's origin catches up with the fingertip after a pinch.
const CATCH_UP: f32 = 0.02;

/// What a hand tracker reports.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    /// They need not be sound.
    pub joints: Joints,
    /// The runtime is only guessing.
    pub guessed: bool,
}

/// A bare hand, as a controller.
#[derive(Clone, Copy, Debug, Default)]
pub struct BareHandReading {
    /// `None` while the hand is lost, as are the poses.
    pub joints: Option<Joints>,
    /// The middle of the fist.
    pub grip_pose: Option<Pose>,
    /// Just behind the index fingertip, pointing away from the shoulder.
    pub aim_pose: Option<Pose>,
    /// The poses are old, or the runtime's guess.
    pub guessed: bool,
    /// Its gestures.
    pub buttons: HandButtons,
}

/// Follows one hand.
#[derive(Clone, Copy, Debug, Default)]
pub struct BareHand {
    reading: BareHandReading,
    gestures: Gestures,
    /// The index fingertip in the palm's space. It stays put during a pinch, which would otherwise spoil the aim.
    fingertip: Option<Vec3>,
    seen_for: f32,
    unseen_for: f32,
}

impl BareHand {
    /// Moves on by `dt` real seconds, which may be 0 for a second look in one frame.
    pub fn update(&mut self, side: Side, sighting: Option<Sighting>, head: Option<Pose>, dt: f32) {
        let sighting = sighting.filter(|sighting| sighting.joints.is_hand());
        let head = head.filter(|head| head.is_finite());
        let believed = sighting.filter(|sighting| !sighting.guessed);
        (self.seen_for, self.unseen_for) =
            if believed.is_some() { (self.seen_for + dt, 0.0) } else { (0.0, self.unseen_for + dt) };
        self.reading.guessed = believed.is_none();

        if let Some(Sighting { joints, .. }) = sighting {
            self.reading.aim_pose = Some(self.aim(side, &joints, head, dt));
            (self.reading.joints, self.reading.grip_pose) = (Some(joints), Some(joints.grip(side)));
        } else if self.unseen_for > POSE_KEPT {
            self.reading = BareHandReading { buttons: self.reading.buttons, ..BareHandReading::default() };
        }
        match believed {
            Some(Sighting { joints, .. }) if self.seen_for >= SETTLING => {
                let faces_eyes = head.is_some_and(|head| faces_eyes(side, joints.palm(), head));
                self.reading.buttons = self.gestures.update(&joints, faces_eyes, dt);
            }
            None if self.unseen_for > BUTTONS_KEPT => (self.gestures, self.reading.buttons) = Default::default(),
            _ => {}
        }
    }

    /// `None` if it has neither a pose nor a button down.
    pub fn reading(&self) -> Option<&BareHandReading> {
        Some(&self.reading).filter(|it| it.joints.is_some() || it.buttons != HandButtons::default())
    }

    /// The ray from the shoulder through the knuckle is far steadier than any finger's direction.
    fn aim(&mut self, side: Side, joints: &Joints, head: Option<Pose>, dt: f32) -> Pose {
        let (palm, [knuckle, .., tip]) = (joints.palm(), joints.digits[INDEX]);
        let kept = self.fingertip.get_or_insert(palm.to_local(tip));
        if !is_near_pinch(joints) {
            *kept = kept.lerp(palm.to_local(tip), ease(dt, CATCH_UP));
        }
        let shoulder = head.map_or(joints.wrist, |head| {
            head.to_world(NECK) + Quat::from_rotation_y(head.heading()) * SHOULDER.with_x(SHOULDER.x * side.sign())
        });
        let back = (shoulder - knuckle).normalize_or(Vec3::Z);
        // It rolls with the hand, as a controller would.
        let right = (palm.rotation * Vec3::X).reject_from_normalized(back).normalize_or(back.any_orthonormal_vector());
        let rotation = Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back)).normalize();
        Pose::new(palm.to_world(*kept) + back * FINGERTIP, rotation)
    }
}

fn faces_eyes(side: Side, palm: Pose, head: Pose) -> bool {
    let to_eyes = (head.position - palm.position).normalize_or_zero();
    (palm.rotation * Vec3::NEG_X * side.sign()).dot(to_eyes) > FACING && head.forward().dot(-to_eyes) > FACING
}
