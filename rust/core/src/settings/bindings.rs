//! Which buttons do what. The engine gives the names their meaning.

use std::collections::BTreeMap;

use super::controller::{Controller, split_input};
use crate::input::Side;

/// What the default bindings depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub controller: Controller,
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
pub type IsReal<'a> = &'a dyn Fn(Device, &str) -> bool;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Device {
    /// Inputs are a hand and an OpenXR action, as in "right/ax_button".
    Headset,
    /// Inputs are Godot's key names, or "Mouse Left" and the like.
    Keyboard,
    Gamepad,
}

impl Device {
    pub const ALL: [Self; 3] = [Self::Headset, Self::Keyboard, Self::Gamepad];

    pub fn name(self) -> &'static str {
        ["headset", "keyboard", "gamepad"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|device| device.name() == name)
    }

    /// The actions that this device does with buttons, and not with a stick or an arm.
    pub fn actions(self) -> &'static [Action] {
        &Action::ALL[..[8, 15, 11][self as usize]]
    }
}

macro_rules! define_actions {
    ($($variant:ident: $name:literal, $label:literal;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Action {
            $($variant,)+
        }

        impl Action {
            pub const ALL: &[Self] = &[$(Self::$variant,)+];

            pub fn name(self) -> &'static str {
                [$($name,)+][self as usize]
            }

            pub fn label(self) -> &'static str {
                [$($label,)+][self as usize]
            }
        }
    };
}

define_actions! {
    Jump: "jump", "Jump";
    Stomp: "stomp", "Stomp";
    FireLeft: "fire_left", "Left grapple";
    FireRight: "fire_right", "Right grapple";
    GripLeft: "grip_left", "Left climb or reel";
    GripRight: "grip_right", "Right climb or reel";
    Teleport: "teleport", "Teleport";
    Menu: "menu", "Menu";
    Slash: "slash", "Sword";
    Tug: "tug", "Tug the ropes";
    Crouch: "crouch", "Crouch";
    Forward: "forward", "Forward";
    Back: "back", "Back";
    Left: "left", "Left";
    Right: "right", "Right";
}

impl Action {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|action| action.name() == name)
    }

    pub fn fire(side: Side) -> Self {
        [Self::FireLeft, Self::FireRight][side.index()]
    }

    pub fn grip(side: Side) -> Self {
        [Self::GripLeft, Self::GripRight][side.index()]
    }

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

/// The bindings that differ from the defaults. The defaults follow the controller and the dominant hand.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bindings(BTreeMap<(Device, Action), Vec<String>>);

impl Bindings {
    /// A binding that was made for another kind of controller gives way to the defaults, if this kind has none of
    /// its buttons.
    pub fn inputs(&self, device: Device, action: Action, layout: Layout) -> Vec<String> {
        let Some(bound) = self.0.get(&(device, action)) else { return action.default_inputs(device, layout) };
        let present: Vec<_> = bound.iter().filter(|input| layout.has(device, input)).cloned().collect();
        if present.is_empty() && !bound.is_empty() { action.default_inputs(device, layout) } else { present }
    }

    pub fn set(&mut self, device: Device, action: Action, inputs: Vec<String>) {
        self.0.insert((device, action), inputs);
    }

    /// The changes that give `input` to `action` alone. An action that loses it is given the inputs that
    /// `action` had, so that nothing is left without a button. `None` if that would leave the menu with none.
    pub(super) fn rebound(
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
        for &other in Action::ALL.iter().filter(|&&other| other != action && !had_it) {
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
