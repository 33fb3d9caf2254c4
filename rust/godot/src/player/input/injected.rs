//! Input that game code supplies in place of the player's.

use freerun_core::input::InputFrame;
use freerun_core::math::Pose;
use glam::Vec2;
use godot::prelude::*;

use crate::convert::ToGlam;
use crate::player::FreerunPlayer;
use crate::support::refuse;

const KEYS: &str = "move, turn, jump, stomp, teleport, head, left_hand, right_hand, left_trigger, right_trigger, left_grip and right_grip";

#[derive(Default)]
pub struct Injected {
    move_stick: Option<Vec2>,
    turn_stick: Option<Vec2>,
    jump: Option<bool>,
    stomp: Option<bool>,
    teleport: Option<bool>,
    head: Option<Pose>,
    hands: [Option<Pose>; 2],
    triggers: [Option<bool>; 2],
    grips: [Option<bool>; 2],
}

impl Injected {
    fn parse(input: &VarDictionary) -> Result<Self, String> {
        let mut parsed = Self::default();
        for (key, value) in input.iter_shared() {
            let key = key.to_string();
            let wrong = |wanted: &str| format!("\"{key}\" must be a {wanted}, and is {value}");
            let stick = || value.try_to::<Vector2>().map(|stick| Some(stick.glam())).map_err(|_| wrong("Vector2"));
            let pose = || value.try_to::<Transform3D>().map(|pose| Some(pose.glam())).map_err(|_| wrong("Transform3D"));
            let button = || value.try_to::<bool>().map(Some).map_err(|_| wrong("bool"));
            let hand = usize::from(key.starts_with("right"));
            match key.as_str() {
                "move" => parsed.move_stick = stick()?,
                "turn" => parsed.turn_stick = stick()?,
                "jump" => parsed.jump = button()?,
                "stomp" => parsed.stomp = button()?,
                "teleport" => parsed.teleport = button()?,
                "head" => parsed.head = pose()?,
                "left_hand" | "right_hand" => parsed.hands[hand] = pose()?,
                "left_trigger" | "right_trigger" => parsed.triggers[hand] = button()?,
                "left_grip" | "right_grip" => parsed.grips[hand] = button()?,
                _ => return Err(format!("there is no input \"{key}\"; there are {KEYS}")),
            }
        }
        Ok(parsed)
    }

    pub fn moves_head(&self) -> bool {
        self.head.is_some()
    }

    pub fn moves_anything(&self) -> bool {
        self.moves_head() || self.hands.iter().any(Option::is_some)
    }

    pub fn apply(&self, mut frame: InputFrame) -> InputFrame {
        frame.move_stick = self.move_stick.unwrap_or(frame.move_stick);
        frame.turn_stick = self.turn_stick.unwrap_or(frame.turn_stick);
        frame.jump = self.jump.unwrap_or(frame.jump);
        frame.teleport = self.teleport.unwrap_or(frame.teleport);
        frame.stomp = self.stomp.unwrap_or(frame.stomp);
        frame.head = self.head.or(frame.head);
        frame.head_guessed &= self.head.is_none();
        frame.desktop &= self.head.is_none();
        for (index, hand) in frame.hands.iter_mut().enumerate() {
            hand.grip_pose = self.hands[index].or(hand.grip_pose);
            hand.aim_pose = self.hands[index].or(hand.aim_pose);
            hand.guessed &= self.hands[index].is_none();
            hand.trigger = self.triggers[index].unwrap_or(hand.trigger);
            hand.grip = self.grips[index].unwrap_or(hand.grip);
        }
        frame
    }
}

#[godot_api(secondary)]
impl FreerunPlayer {
    /// Replaces parts of the player's input until the next call; an empty dictionary gives it all back.
    ///
    /// `move` and `turn` are Vector2 sticks, with Y forward. `jump`, `stomp`, `teleport`, `left_trigger`, `right_trigger`,
    /// `left_grip` and `right_grip` are bools. `head`, `left_hand` and `right_hand` are Transform3Ds relative to
    /// the XROrigin3D.
    #[func]
    fn inject_input(&mut self, input: VarDictionary) {
        match Injected::parse(&input) {
            Ok(injected) => self.input.injected = injected,
            Err(why) => refuse(&self.base().clone().upcast(), "inject input", why),
        }
    }
}
