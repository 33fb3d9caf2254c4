//! What the player does in one tick, whether it comes from trackers, the desktop or a replay.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::math::Pose;
use crate::settings::Action;
use crate::tracking::{ActionInput, ActionInputs};

/// One of the two hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Index 0.
    Left,
    /// Index 1.
    Right,
}

impl Side {
    /// In the order of their indices.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// Its place in an array of two.
    pub fn index(self) -> usize {
        self as usize
    }

    /// The opposite hand.
    pub fn other(self) -> Self {
        Self::BOTH[1 - self.index()]
    }

    /// -1 for the left and 1 for the right, as along the X axis.
    pub fn sign(self) -> f32 {
        [-1.0, 1.0][self.index()]
    }

    /// "left" or "right".
    pub fn name(self) -> &'static str {
        ["left", "right"][self.index()]
    }
}

/// Poses are in tracking space, already multiplied by `world_scale`; `None` means not tracked.
/// Nothing here is trusted: [`Controls`](crate::tracking::Controls) checks it first.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct InputFrame {
    /// The eyes.
    pub head: Option<Pose>,
    /// The runtime has low confidence in the head's pose.
    pub head_guessed: bool,
    /// Left, then right.
    pub hands: [HandInput; 2],
    /// X is right and Y is forward.
    pub move_stick: Vec2,
    /// X turns right, and Y forward aims a teleport.
    pub turn_stick: Vec2,
    /// The jump button is down.
    pub jump: bool,
    /// The stomp button is down.
    pub stomp: bool,
    /// A button that aims the teleport arc, as pushing the turn stick forward does.
    pub teleport: bool,
    /// A button that pulls on the ropes, for a player with no arms to do it.
    pub tug: bool,
    /// A button that lowers the view, for a player who would rather not duck.
    pub crouch: bool,
    /// Analog values, and the actions that have no field here. Read it through [`Self::action`].
    #[serde(skip_serializing_if = "ActionInputs::is_idle")]
    pub actions: ActionInputs,
    /// The button fields have been latched, so only `actions` holds the real buttons.
    #[serde(skip)]
    pub latched: bool,
    /// The game has switched the player's own input off. Only what is injected counts.
    pub disabled: bool,
    /// Game code supplies `move_stick`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub move_injected: bool,
    /// Game code supplies `turn_stick`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub turn_injected: bool,
    /// Play is interrupted, or has just been. The hands are ignored, and keep their ropes and holds.
    pub away: bool,
    /// The poses are made up from the keyboard and mouse.
    pub desktop: bool,
    /// The runtime has moved tracking space, or is about to.
    pub recenter: bool,
    /// With `recenter`: the runtime leaves the poses as they are, so the view must be turned here.
    pub face_forward: bool,
    /// When the poses were taken.
    pub timing: PoseTiming,
    /// World units in a real metre.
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
            actions: ActionInputs::default(),
            latched: false,
            disabled: false,
            move_injected: false,
            turn_injected: false,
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
    /// An action's real button. A frame that has only the button fields, as an old replay's does, gives those.
    pub fn action(&self, action: Action) -> ActionInput {
        let mut input = self.actions.get(action);
        if !self.latched {
            let [left, right] = &self.hands;
            let (pressed, busy) = match action {
                Action::Jump => (self.jump, false),
                Action::Stomp => (self.stomp, false),
                Action::Teleport => (self.teleport, false),
                Action::Tug => (self.tug, false),
                Action::Crouch => (self.crouch, false),
                Action::FireLeft => (left.trigger, left.busy),
                Action::FireRight => (right.trigger, right.busy),
                Action::GripLeft => (left.grip, left.busy),
                Action::GripRight => (right.grip, right.busy),
                _ => (false, false),
            };
            input.pressed |= pressed;
            input.consumed |= busy;
        }
        if input.pressed && input.strength == 0.0 {
            input.strength = 1.0;
        }
        input
    }

    /// Sets the button fields from `actions`.
    pub fn set_buttons_from_actions(&mut self) {
        let pressed = |action| self.actions.get(action).pressed;
        [self.jump, self.stomp, self.teleport, self.tug] =
            [Action::Jump, Action::Stomp, Action::Teleport, Action::Tug].map(pressed);
        // The desktop's key ducks its made-up head, which must not be lowered twice.
        self.crouch = pressed(Action::Crouch) && (!self.desktop || self.actions.get(Action::Crouch).injected);
        for (side, hand) in Side::BOTH.into_iter().zip(&mut self.hands) {
            (hand.trigger, hand.grip) = (pressed(Action::fire(side)), pressed(Action::grip(side)));
        }
    }

    /// A copy whose button fields can be latched without changing what [`Self::action`] gives.
    pub(crate) fn with_buttons_in_actions(&self) -> Self {
        let mut frame = Self { latched: true, ..*self };
        for &action in Action::BUILT_IN {
            frame.actions.set(action, self.action(action));
        }
        frame
    }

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

/// One controller's part of an [`InputFrame`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct HandInput {
    /// The middle of the fist. As in OpenXR, -Z runs from the little finger to the thumb.
    pub grip_pose: Option<Pose>,
    /// -Z is where the controller points.
    pub aim_pose: Option<Pose>,
    /// The runtime has lost sight of the controller, and has low confidence in its poses.
    pub guessed: bool,
    /// The grapple's button is down.
    pub trigger: bool,
    /// The button that climbs and reels is down.
    pub grip: bool,
    /// The hand works a menu: its sword is stowed, and its buttons neither fire nor climb.
    pub busy: bool,
}
