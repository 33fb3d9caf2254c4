//! Which buttons do what. The engine gives the names their meaning.

use std::collections::BTreeMap;

use super::action::{Action, ActionError, ActionName, MAX_CUSTOM_ACTIONS};
use super::controller::{Controller, split_input};
use super::optional::{candidates, sprint_click};
use crate::input::Side;

/// What the default bindings depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The kind that the player holds.
    pub controller: Controller,
    /// The hand that jumps and stomps.
    pub dominant: Side,
    /// The hand whose stick moves.
    pub moves: Side,
}

impl Layout {
    /// False for a button that this kind of controller lacks.
    pub fn has(self, device: Device, input: &str) -> bool {
        device != Device::Headset || split_input(input).is_none_or(|(side, input)| self.controller.has(side, input))
    }
}

/// Says whether a device has an input of some name. Only the engine knows.
pub type InputExists<'a> = &'a dyn Fn(Device, &str) -> bool;

/// A kind of device with bindings of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Device {
    /// Inputs are a hand and an OpenXR action, as in "right/ax_button".
    Headset,
    /// Inputs are Godot's key names, or "Mouse Left" and the like.
    Keyboard,
    /// Inputs are named as on an Xbox pad, as in "A" and "D-pad Up".
    Gamepad,
}

impl Device {
    /// Every kind.
    pub const ALL: [Self; 3] = [Self::Headset, Self::Keyboard, Self::Gamepad];

    /// What scripts and files call it.
    pub fn name(self) -> &'static str {
        ["headset", "keyboard", "gamepad"][self as usize]
    }

    /// The inverse of [`Self::name`].
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|device| device.name() == name)
    }

    /// False for an action that this device does with a stick or an arm.
    pub fn has_button_for(self, action: Action) -> bool {
        match self {
            Self::Headset => !action.is_direction() && !matches!(action, Action::Slash | Action::Tug),
            Self::Keyboard => true,
            Self::Gamepad => !action.is_direction(),
        }
    }
}

/// An action that a game adds.
#[derive(Clone, Debug, PartialEq)]
pub struct CustomAction {
    /// Its id.
    pub name: ActionName,
    /// What the menu calls it.
    pub label: String,
    /// Its inputs until they are rebound. A headset's hand may be "dominant" or "other".
    pub defaults: Vec<(Device, String)>,
}

impl CustomAction {
    fn default_inputs(&self, device: Device, layout: Layout) -> Vec<String> {
        let mut inputs = Vec::new();
        for (_, input) in self.defaults.iter().filter(|(own, _)| *own == device) {
            let input = resolve_hand(input, layout.dominant);
            if layout.has(device, &input) && !inputs.contains(&input) {
                inputs.push(input);
            }
        }
        inputs
    }
}

/// Spells a headset input's hand as "left" or "right". Any other input stays as it is.
pub(super) fn resolve_hand(input: &str, dominant: Side) -> String {
    let input = input.trim();
    let Some((hand, button)) = input.split_once('/') else { return input.into() };
    match hand.to_ascii_lowercase().as_str() {
        "dominant" => format!("{}/{button}", dominant.name()),
        "other" => format!("{}/{button}", dominant.other().name()),
        hand => format!("{hand}/{button}"),
    }
}

impl Action {
    fn default_inputs(self, device: Device, layout: Layout) -> Vec<String> {
        let (keyboard, gamepad) = match self {
            Self::Jump => ("Space", "A"),
            Self::Stomp => ("Ctrl", "B"),
            Self::FireLeft => ("Mouse Left", "Left Trigger"),
            Self::FireRight => ("Mouse Right", "Right Trigger"),
            Self::GripLeft => ("Shift", "Left Shoulder"),
            Self::GripRight => ("Shift", "Right Shoulder"),
            Self::Teleport => ("T", "Y"),
            Self::Menu => ("Escape", "Start"),
            Self::Slash => ("F", "X"),
            Self::Tug => ("Q", "Left Stick"),
            Self::Crouch => ("C", "Right Stick"),
            Self::Forward => ("W", ""),
            Self::Back => ("S", ""),
            Self::Left => ("A", ""),
            Self::Right => ("D", ""),
            Self::Sprint | Self::Glide | Self::Custom(_) => ("", ""),
        };
        let named = |name: &str| if name.is_empty() { Vec::new() } else { vec![name.into()] };
        match device {
            Device::Headset => self.default_buttons(layout),
            Device::Keyboard => named(keyboard),
            Device::Gamepad => named(gamepad),
        }
    }

    fn default_buttons(self, Layout { controller, dominant, moves }: Layout) -> Vec<String> {
        let other = dominant.other();
        let buttons: &[_] = match (self, controller) {
            (Self::FireLeft, _) => &[(Side::Left, "trigger")],
            (Self::FireRight, _) => &[(Side::Right, "trigger")],
            (Self::GripLeft, _) => &[(Side::Left, "grip")],
            (Self::GripRight, _) => &[(Side::Right, "grip")],
            // People press a wand's pad down as they move with it, so that click does nothing.
            (Self::Jump, Controller::Vive) => &[(moves.other(), "primary_click")],
            (Self::Stomp, Controller::Vive) => &[(dominant, "menu_button")],
            (Self::Jump, Controller::Wmr) => &[(dominant, "secondary_click"), (dominant, "primary_click")],
            (Self::Stomp, Controller::Wmr) => &[(other, "secondary_click"), (other, "primary_click")],
            (Self::Menu, Controller::Vive | Controller::Wmr) => &[(other, "menu_button")],
            (Self::Jump, _) => &[(dominant, "ax_button"), (dominant, "primary_click")],
            (Self::Stomp, _) => &[(dominant, "by_button"), (other, "primary_click")],
            (Self::Menu, _) => &[(Side::Left, "menu_button"), (other, "by_button")],
            _ => &[],
        };
        let present = buttons.iter().filter(|(side, button)| controller.has(*side, button));
        present.map(|(side, button)| format!("{}/{button}", side.name())).collect()
    }
}

/// The actions that there are, and the inputs of each. The defaults follow the controller and the dominant hand.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bindings {
    custom: Vec<CustomAction>,
    /// The optional actions whose moves the game has.
    pub(super) offered: Vec<Action>,
    /// The bindings that replace the defaults.
    overrides: BTreeMap<(Device, Action), Vec<String>>,
}

impl Bindings {
    /// The built-in actions, then the game's in the order in which it added them.
    pub fn actions(&self) -> impl Iterator<Item = Action> {
        let built_in = Action::BUILT_IN.iter().copied().filter(|&action| !action.is_optional() || self.lends(action));
        built_in.chain(self.custom.iter().map(|custom| custom.name.action()))
    }

    /// Whether the game has the move of an optional action, whoever has added the action.
    pub fn offers(&self, action: Action) -> bool {
        self.offered.contains(&action)
    }

    /// The built-in or added action of this name. An optional one is found before it is offered.
    pub fn find(&self, name: &str) -> Option<Action> {
        self.actions().chain(Action::OPTIONAL).find(|action| action.name() == name)
    }

    /// What the menu calls `action`, untranslated.
    pub fn label(&self, action: Action) -> &str {
        self.custom(action).map(|custom| custom.label.as_str()).or(action.built_in_label()).unwrap_or_default()
    }

    /// The inputs that do `action`. A binding that was made for another kind of controller gives way to the
    /// defaults, if this kind has none of its buttons.
    pub fn inputs(&self, device: Device, action: Action, layout: Layout) -> Vec<String> {
        let defaults = || match self.custom(action) {
            Some(custom) => custom.default_inputs(device, layout),
            None => self.built_in_defaults(device, action, layout),
        };
        let Some(bound) = self.overrides.get(&(device, action)) else { return defaults() };
        let present: Vec<_> = bound.iter().filter(|input| layout.has(device, input)).cloned().collect();
        if present.is_empty() && !bound.is_empty() { defaults() } else { present }
    }

    /// Replaces the defaults of `action` on `device`.
    pub fn set(&mut self, device: Device, action: Action, inputs: Vec<String>) {
        self.overrides.insert((device, action), inputs);
    }

    /// Adds an action, or replaces its label and defaults. Returns whether it is new.
    pub(super) fn add(&mut self, action: CustomAction) -> Result<bool, ActionError> {
        if let Some(known) = self.custom.iter_mut().find(|known| known.name == action.name) {
            *known = action;
            return Ok(false);
        }
        if self.custom.len() == MAX_CUSTOM_ACTIONS {
            return Err(ActionError::TooMany(action.name.action().name().into()));
        }
        self.custom.push(action);
        Ok(true)
    }

    fn custom(&self, action: Action) -> Option<&CustomAction> {
        self.custom.iter().find(|custom| custom.name.action() == action)
    }

    /// Whether Freerun supplies an optional action. A game's own of that name keeps its label and its defaults.
    fn lends(&self, action: Action) -> bool {
        self.offers(action) && self.custom(action).is_none()
    }

    /// A default that is new to the game gives way to whatever the game or the player has put on that button.
    fn built_in_defaults(&self, device: Device, action: Action, layout: Layout) -> Vec<String> {
        let sprints = self.lends(Action::Sprint);
        // The keyboard's grips share a key, so one's binding does not drive the other off it.
        let is_grip = |action| matches!(action, Action::GripLeft | Action::GripRight);
        let is_rival = |other| other != action && !(is_grip(action) && is_grip(other));
        let is_free = |input: &&String| {
            let mut bound = self.overrides.iter().filter(|((own, other), _)| *own == device && is_rival(*other));
            !bound.any(|(_, inputs)| inputs.contains(input))
                && !self.custom.iter().any(|custom| custom.default_inputs(device, layout).contains(input))
        };
        let candidates = candidates(action, device, layout, sprints);
        if let Some(input) = candidates.iter().find(is_free).or(candidates.first()) {
            return vec![input.clone()];
        }
        let mut inputs = action.default_inputs(device, layout);
        inputs.retain(|input| !sprints || *input != sprint_click(layout));
        inputs
    }

    /// The changes that give `input` to `action`. An action that loses it is given the inputs that
    /// `action` had, so that nothing is left without a button. `None` if that would leave the menu with none.
    pub(super) fn changes_to_rebind(
        &self,
        device: Device,
        action: Action,
        input: &str,
        layout: Layout,
    ) -> Option<Vec<(Action, Vec<String>)>> {
        let mut freed = self.inputs(device, action, layout);
        let had_it = freed.iter().any(|old| old == input);
        freed.retain(|old| old != input);
        let mut changes = vec![(action, vec![input.to_owned()])];
        for other in self.actions().filter(|&other| other != action && !had_it) {
            let mut inputs = self.inputs(device, other, layout);
            if let Some(index) = inputs.iter().position(|old| old == input) {
                if other == Action::Menu && freed.is_empty() {
                    return None;
                }
                inputs.splice(index..=index, freed.iter().cloned());
                changes.push((other, inputs));
            }
        }
        Some(changes)
    }
}
