//! What the player does in one tick, whether it comes from trackers, the desktop or a replay.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::math::Pose;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub fn index(self) -> usize {
        self as usize
    }

    pub fn other(self) -> Self {
        Self::BOTH[1 - self.index()]
    }

    /// -1 for the left and 1 for the right, as along the X axis.
    pub fn sign(self) -> f32 {
        [-1.0, 1.0][self.index()]
    }

    pub fn name(self) -> &'static str {
        ["left", "right"][self.index()]
    }
}

/// Poses are in tracking space, already multiplied by `world_scale`; `None` means not tracked.
/// Nothing here is trusted: [`Controls`](crate::tracking::Controls) checks it first.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct InputFrame {
    pub head: Option<Pose>,
    /// The runtime has low confidence in the head's pose.
    pub head_guessed: bool,
    pub hands: [HandInput; 2],
    /// X is right and Y is forward.
    pub move_stick: Vec2,
    pub turn_stick: Vec2,
    pub jump: bool,
    pub stomp: bool,
    /// A button that aims the teleport arc, as pushing the turn stick forward does.
    pub teleport: bool,
    /// A button that pulls on the ropes, for a player with no arms to do it.
    pub tug: bool,
    /// A button that lowers the view, for a player who would rather not duck.
    pub crouch: bool,
    /// The game has switched the player's own input off.
    pub disabled: bool,
    /// Play is interrupted, or has just been. The hands are ignored, and keep their ropes and holds.
    pub away: bool,
    /// The poses are made up from the keyboard and mouse.
    pub desktop: bool,
    /// The runtime has moved tracking space, or is about to.
    pub recenter: bool,
    /// With `recenter`: the runtime leaves the poses as they are, so the view must be turned here.
    pub face_forward: bool,
    pub timing: PoseTiming,
    pub world_scale: f32,
}

/// What is known of when a tick's poses were taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PoseTiming {
    /// Real seconds since the last tick's poses, if the runtime says.
    pub interval: Option<f32>,
    /// How many sets of poses have come and gone since the last tick.
    pub skipped: u8,
}

impl Default for InputFrame {
    fn default() -> Self {
        Self {
            head: None,
            head_guessed: false,
            hands: Default::default(),
            move_stick: Vec2::ZERO,
            turn_stick: Vec2::ZERO,
            jump: false,
            stomp: false,
            teleport: false,
            tug: false,
            crouch: false,
            disabled: false,
            away: false,
            desktop: false,
            recenter: false,
            face_forward: false,
            timing: PoseTiming::default(),
            world_scale: 1.0,
        }
    }
}

impl InputFrame {
    /// This frame without the NaNs and infinities that JSON can't hold. It has the same effect.
    pub fn storable(&self) -> Self {
        let finite = |pose: Option<Pose>| pose.filter(|pose| pose.is_finite());
        let stick = |stick: Vec2| if stick.is_finite() { stick } else { Vec2::ZERO };
        Self {
            head: finite(self.head),
            hands: self.hands.map(|hand| HandInput {
                grip_pose: finite(hand.grip_pose),
                aim_pose: finite(hand.aim_pose),
                ..hand
            }),
            move_stick: stick(self.move_stick),
            turn_stick: stick(self.turn_stick),
            world_scale: if self.world_scale.is_finite() { self.world_scale } else { 0.0 },
            ..*self
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct HandInput {
    /// The middle of the fist. As in OpenXR, -Z runs from the little finger to the thumb.
    pub grip_pose: Option<Pose>,
    /// -Z is where the controller points.
    pub aim_pose: Option<Pose>,
    /// The runtime has lost sight of the controller, and has low confidence in its poses.
    pub guessed: bool,
    pub trigger: bool,
    pub grip: bool,
    /// The hand works a menu: its sword is stowed, and its buttons neither fire nor climb.
    pub busy: bool,
}
