//! Input that game code supplies in place of the player's.

use freerun_core::input::{InputFrame, Side};
use freerun_core::math::Pose;
use freerun_core::settings::Action;
use freerun_core::tracking::{ActionInput, ActionInputs};
use glam::Vec2;
use godot::prelude::*;

use crate::convert::ToGlam;
use crate::devices::PhysicalInput;

const KEYS: &str = "move, turn, head, left_hand, right_hand, jump, stomp, teleport, crouch, sprint, glide, slash, tug, \
                    left_trigger, right_trigger, left_grip, right_grip and the actions of FreerunSettings.add_action";

#[derive(Default)]
pub struct Injected {
    move_stick: Option<Vec2>,
    turn_stick: Option<Vec2>,
    head: Option<Pose>,
    hands: [Option<Pose>; 2],
    actions: ActionInputs,
}

impl Injected {
    /// The input that replaces this one. `find` gives the action of a name.
    pub fn replaced_by(&self, input: &VarDictionary, find: impl Fn(&str) -> Option<Action>) -> Result<Self, String> {
        let mut parsed = Self::default();
        for (key, value) in input.iter_shared() {
            let key = key.to_string();
            let wrong = |wanted: &str| format!("\"{key}\" must be a {wanted}, and is {value}");
            let stick = || value.try_to::<Vector2>().map(|stick| Some(stick.glam())).map_err(|_| wrong("Vector2"));
            let pose = || value.try_to::<Transform3D>().map(|pose| Some(pose.glam())).map_err(|_| wrong("Transform3D"));
            match key.as_str() {
                "move" => parsed.move_stick = stick()?,
                "turn" => parsed.turn_stick = stick()?,
                "head" => parsed.head = pose()?,
                "left_hand" => parsed.hands[0] = pose()?,
                "right_hand" => parsed.hands[1] = pose()?,
                _ => {
                    let action = action_for(&key, &find);
                    let action = action.ok_or_else(|| format!("there is no input \"{key}\"; there are {KEYS}"))?;
                    let strength = strength_in(&value).ok_or_else(|| wrong("bool, or a number from 0 to 1"))?;
                    let pressed = PhysicalInput::is_down(strength, self.actions.get(action).pressed);
                    parsed.actions.set(action, ActionInput { pressed, strength, consumed: false, injected: true });
                }
            }
        }
        Ok(parsed)
    }

    pub fn head(&self) -> Option<Pose> {
        self.head
    }

    /// Its pose, and its trigger.
    pub fn hand(&self, side: Side) -> (Option<Pose>, Option<bool>) {
        let trigger = self.actions.get(Action::fire(side));
        (self.hands[side.index()], trigger.injected.then_some(trigger.pressed))
    }

    pub fn moves_head(&self) -> bool {
        self.head.is_some()
    }

    pub fn moves_hand(&self, side: Side) -> bool {
        self.hands[side.index()].is_some()
    }

    pub fn moves_anything(&self) -> bool {
        self.moves_head() || self.hands.iter().any(Option::is_some)
    }

    pub fn apply_actions(&self, actions: &mut ActionInputs) {
        for (action, input) in self.actions.active() {
            actions.set(action, input);
        }
    }

    pub fn apply_sticks_and_poses(&self, frame: &mut InputFrame) {
        frame.move_stick = self.move_stick.unwrap_or(frame.move_stick);
        frame.turn_stick = self.turn_stick.unwrap_or(frame.turn_stick);
        (frame.move_injected, frame.turn_injected) = (self.move_stick.is_some(), self.turn_stick.is_some());
        frame.head = self.head.or(frame.head);
        frame.head_guessed &= self.head.is_none();
        frame.desktop &= self.head.is_none();
        for (hand, pose) in frame.hands.iter_mut().zip(self.hands) {
            hand.grip_pose = pose.or(hand.grip_pose);
            hand.aim_pose = pose.or(hand.aim_pose);
            hand.guessed &= pose.is_none();
        }
    }
}

fn action_for(key: &str, find: impl Fn(&str) -> Option<Action>) -> Option<Action> {
    match key {
        "left_trigger" => Some(Action::FireLeft),
        "right_trigger" => Some(Action::FireRight),
        "left_grip" => Some(Action::GripLeft),
        "right_grip" => Some(Action::GripRight),
        // The menu reads its own button, and `move` stands for the four directions.
        _ => find(key).filter(|&action| action != Action::Menu && !action.is_direction()),
    }
}

fn strength_in(value: &Variant) -> Option<f32> {
    match value.get_type() {
        VariantType::BOOL => Some(f32::from(value.booleanize())),
        // Noise may carry a computed value a little out of range.
        VariantType::INT | VariantType::FLOAT => {
            value.try_to_relaxed::<f32>().ok().filter(|number| number.is_finite()).map(|number| number.clamp(0.0, 1.0))
        }
        _ => None,
    }
}
