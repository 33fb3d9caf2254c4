//! What scripts can read of the player's input, and put in its place.

use freerun_core::moves::State;
use freerun_core::settings::Action;
use freerun_core::tracking::{ActionState, Controls};
use godot::prelude::*;

use crate::convert::ToEngine;
use crate::player::node::{FreerunPlayer, chosen};
use crate::settings::FreerunSettings;
use crate::support::refuse;

#[godot_api(secondary)]
impl FreerunPlayer {
    /// Whether the button of `action` is down: a built-in one such as `jump`, `fire_left` or `grip_right`, or one
    /// from [method FreerunSettings.add_action]. A press that works the menu does not count.
    #[func]
    fn is_action_pressed(&self, action: StringName) -> bool {
        self.action_state(&action).button.held
    }

    /// Whether the button of `action` went down in the player's last tick. Ask in `_physics_process`.
    #[func]
    fn is_action_just_pressed(&self, action: StringName) -> bool {
        self.action_state(&action).button.pressed
    }

    /// Whether the button of `action` came up in the player's last tick. Ask in `_physics_process`.
    #[func]
    fn is_action_just_released(&self, action: StringName) -> bool {
        self.action_state(&action).button.released
    }

    /// How far the button of `action` is pressed, from 0 to 1. Triggers and grips give the values in between.
    #[func]
    fn get_action_strength(&self, action: StringName) -> f32 {
        self.action_state(&action).strength
    }

    /// The move stick or keys, past the dead zone. X is right and Y is forward, and it is no longer than 1.
    #[func]
    fn get_move_stick(&self) -> Vector2 {
        self.live_controls().map_or(Vector2::ZERO, |controls| controls.move_stick.engine())
    }

    /// The headset's turn stick, with no dead zone. X is right and Y is forward, and it is no longer than 1.
    #[func]
    fn get_turn_stick(&self) -> Vector2 {
        self.live_controls().map_or(Vector2::ZERO, |controls| controls.turn_stick.engine())
    }

    /// Replaces parts of the player's input until the next call; an empty dictionary gives it all back. It works
    /// while [member input_enabled] is off.
    ///
    /// `move` and `turn` are Vector2 sticks, with Y forward. `head`, `left_hand` and `right_hand` are Transform3Ds
    /// relative to the XROrigin3D. `jump`, `stomp`, `teleport`, `crouch`, `sprint`, `glide`, `slash`, `tug`,
    /// `left_trigger`, `right_trigger`, `left_grip`, `right_grip` and the game's own actions are bools, or strengths
    /// from 0 to 1.
    #[func]
    fn inject_input(&mut self, input: VarDictionary) {
        match self.input.injected.replaced_by(&input, |name| self.find_action(name)) {
            Ok(injected) => self.input.injected = injected,
            Err(why) => refuse(&self.base().clone().upcast(), "inject input", why),
        }
    }
}

impl FreerunPlayer {
    /// Tells the input what it needs to know of the player, before a tick's reading.
    pub(in crate::player) fn prepare_input(&mut self) {
        (self.input.enabled, self.input.is_gliding) = (self.input_enabled, self.core.state() == State::Glide);
        let player = self.base().instance_id();
        let settings = chosen(&self.settings, &self.shared_settings, FreerunSettings::shared);
        self.input.offers.follow(player, self.core.abilities, settings);
    }

    /// `None` while the player does not tick, or its last edges would last for the whole pause.
    fn live_controls(&self) -> Option<&Controls> {
        let is_running = self.base().is_inside_tree() && self.base().can_process();
        (is_running && !self.input.is_interrupted()).then(|| self.core.controls())
    }

    fn find_action(&self, name: &str) -> Option<Action> {
        match Action::parse(name).ok()? {
            Action::Custom(_) => self.settings().bind().profile.bindings().find(name),
            built_in => Some(built_in),
        }
    }

    fn action_state(&self, name: &StringName) -> ActionState {
        let Some(action) = self.input.action_named(name).or_else(|| self.find_action(&name.to_string())) else {
            let why = "there is no such action; add it with add_action on the player's settings";
            refuse(&self.base().clone().upcast(), &format!("read \"{name}\""), why);
            return ActionState::default();
        };
        self.live_controls().map(|controls| controls.actions.get(action)).unwrap_or_default()
    }
}
