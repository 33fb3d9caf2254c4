//! What other players see of a player: its owner sends [`Figure`]s through a [`Sender`], and each viewer plays them
//! back, a little late, through a [`Playback`].

mod clock;
mod packet;
mod playback;
mod sender;

use arrayvec::ArrayVec;
use freerun_core::math::Pose;
use freerun_core::moves::State;
use glam::{Quat, Vec3};
pub use playback::Playback;
pub use sender::{HEADER_BYTES, Sender};

/// A rope's hook and bends. Beyond this, the bends nearest the hook are not shown.
pub const MOST_ROPE_POINTS: usize = 7;

/// A player at one moment. Everything is in one space, such as the world's.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub head: Pose,
    pub feet: Vec3,
    /// A unit vector.
    pub up: Vec3,
    pub state: State,
    pub hands: [Hand; 2],
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hand {
    pub pose: Pose,
    /// Its controller is not tracked.
    pub hidden: bool,
    /// It holds on to something, and has put its sword away.
    pub gripping: bool,
    pub rope: Rope,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rope {
    /// Each bend from the hand on, and then the hook. Empty while it is stowed.
    pub points: ArrayVec<Vec3, MOST_ROPE_POINTS>,
    /// Metres beyond the straight line.
    pub slack: f32,
}

impl Rope {
    pub fn new(bends: impl IntoIterator<Item = Vec3>, hook: Vec3, slack: f32) -> Self {
        Self { points: bends.into_iter().take(MOST_ROPE_POINTS - 1).chain([hook]).collect(), slack }
    }
}

impl Figure {
    /// The same figure in the space that `pose` maps into.
    pub fn transformed(mut self, pose: Pose) -> Self {
        self.head = pose * self.head;
        (self.feet, self.up) = (pose.to_world(self.feet), pose.rotation * self.up);
        for hand in &mut self.hands {
            hand.pose = pose * hand.pose;
            hand.rope.points.iter_mut().for_each(|point| *point = pose.to_world(*point));
        }
        self
    }

    /// At the feet, upright, and facing as the head does.
    pub fn stance(&self) -> Pose {
        let tilt = Quat::from_rotation_arc(Vec3::Y, self.up.normalize());
        let heading = Pose::new(Vec3::ZERO, tilt.inverse() * self.head.rotation).heading();
        Pose::new(self.feet, tilt * Quat::from_rotation_y(heading))
    }

    /// Moves the player, leaving their hooks where they are.
    fn shift_player(&mut self, by: Vec3) {
        self.head.position += by;
        self.feet += by;
        self.hands.iter_mut().for_each(|hand| hand.pose.position += by);
    }

    /// What can't be blended stays as in `self`.
    fn lerp(&self, to: &Self, fraction: f32) -> Self {
        let mut figure = self.clone();
        figure.head = self.head.lerp(to.head, fraction);
        figure.feet = self.feet.lerp(to.feet, fraction);
        figure.up = self.up.lerp(to.up, fraction).normalize_or(to.up);
        for (hand, to) in figure.hands.iter_mut().zip(&to.hands) {
            hand.pose = hand.pose.lerp(to.pose, fraction);
            // Bends come and go at the hand's end, so points are paired from the hook's.
            for (point, to) in hand.rope.points.iter_mut().rev().zip(to.rope.points.iter().rev()) {
                *point = point.lerp(*to, fraction);
            }
            hand.rope.slack += (to.rope.slack - hand.rope.slack) * fraction;
        }
        figure
    }
}
