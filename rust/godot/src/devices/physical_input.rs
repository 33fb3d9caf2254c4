//! A button, key or trigger, and its name in the settings.

use freerun_core::input::Side;
use freerun_core::settings::{BUTTONS, Controller, Device, split_input};
use godot::classes::{
    DisplayServer, InputEvent, InputEventJoypadButton, InputEventJoypadMotion, InputEventKey, InputEventMouseButton, Os,
};
use godot::global::{JoyAxis, JoyButton, Key, KeyModifierMask, MouseButton};
use godot::prelude::*;

use super::Controllers;
use super::action_map::ProjectInputs;

const NAMED: [(&str, PhysicalInput); 23] = [
    ("Mouse Left", PhysicalInput::Mouse(MouseButton::LEFT)),
    ("Mouse Right", PhysicalInput::Mouse(MouseButton::RIGHT)),
    ("Mouse Middle", PhysicalInput::Mouse(MouseButton::MIDDLE)),
    ("Mouse Back", PhysicalInput::Mouse(MouseButton::XBUTTON1)),
    ("Mouse Forward", PhysicalInput::Mouse(MouseButton::XBUTTON2)),
    ("Wheel Up", PhysicalInput::Mouse(MouseButton::WHEEL_UP)),
    ("Wheel Down", PhysicalInput::Mouse(MouseButton::WHEEL_DOWN)),
    ("A", PhysicalInput::Pad(JoyButton::A)),
    ("B", PhysicalInput::Pad(JoyButton::B)),
    ("X", PhysicalInput::Pad(JoyButton::X)),
    ("Y", PhysicalInput::Pad(JoyButton::Y)),
    ("Back", PhysicalInput::Pad(JoyButton::BACK)),
    ("Start", PhysicalInput::Pad(JoyButton::START)),
    ("Left Stick", PhysicalInput::Pad(JoyButton::LEFT_STICK)),
    ("Right Stick", PhysicalInput::Pad(JoyButton::RIGHT_STICK)),
    ("Left Shoulder", PhysicalInput::Pad(JoyButton::LEFT_SHOULDER)),
    ("Right Shoulder", PhysicalInput::Pad(JoyButton::RIGHT_SHOULDER)),
    ("D-pad Up", PhysicalInput::Pad(JoyButton::DPAD_UP)),
    ("D-pad Down", PhysicalInput::Pad(JoyButton::DPAD_DOWN)),
    ("D-pad Left", PhysicalInput::Pad(JoyButton::DPAD_LEFT)),
    ("D-pad Right", PhysicalInput::Pad(JoyButton::DPAD_RIGHT)),
    ("Left Trigger", PhysicalInput::PadTrigger(JoyAxis::TRIGGER_LEFT)),
    ("Right Trigger", PhysicalInput::PadTrigger(JoyAxis::TRIGGER_RIGHT)),
];

#[derive(Clone, Debug, PartialEq)]
pub enum PhysicalInput {
    /// An OpenXR action, which may be one of the game's own.
    Controller(Side, StringName),
    /// By its place on a US keyboard, so that WASD is a cluster on every layout.
    Key(Key),
    Mouse(MouseButton),
    Pad(JoyButton),
    PadTrigger(JoyAxis),
}

impl PhysicalInput {
    pub fn named(device: Device, name: &str) -> Option<Self> {
        let name = name.trim();
        if device == Device::Headset {
            return split_input(name).map(|(side, action)| Self::Controller(side, action.into()));
        }
        let listed =
            NAMED.into_iter().find(|(own, source)| source.device() == device && own.eq_ignore_ascii_case(name));
        listed.map(|(_, source)| source).or_else(|| {
            let key = Os::singleton().find_keycode_from_string(name);
            // A chord such as "Ctrl+J" is not a single key, and would never be seen pressed.
            let is_chord = key.ord() as u64 & KeyModifierMask::MODIFIER_MASK.ord() != 0;
            (device == Device::Keyboard && key != Key::NONE && !is_chord).then_some(Self::Key(key))
        })
    }

    /// Whether `device` has an input of this name. On a headset that may be one of the game's own actions.
    pub fn exists(device: Device, name: &str, map: &ProjectInputs) -> bool {
        match Self::named(device, name) {
            Some(Self::Controller(side, action)) => {
                Controller::is_standard(&action.to_string())
                    || map.has(&action)
                    || !Controllers::find().input(side, &action).is_nil()
            }
            other => other.is_some(),
        }
    }

    /// Every button that a controller may have.
    pub fn on_controllers() -> impl Iterator<Item = Self> {
        Side::BOTH.into_iter().flat_map(|side| BUTTONS.map(|action| Self::Controller(side, action.into())))
    }

    /// The input that an event is about, and how far it is pressed, from 0 to 1.
    pub fn of_event(event: &Gd<InputEvent>) -> Option<(Self, f32)> {
        let pressure = f32::from(event.is_pressed());
        let (source, pressure) = match_class! { event.clone(),
            key @ InputEventKey => {
                let code = [key.get_physical_keycode(), key.get_keycode()].into_iter().find(|&code| code != Key::NONE);
                return Some((Self::Key(code?), pressure));
            },
            mouse @ InputEventMouseButton => (Self::Mouse(mouse.get_button_index()), pressure),
            pad @ InputEventJoypadButton => (Self::Pad(pad.get_button_index()), pressure),
            pad @ InputEventJoypadMotion => (Self::PadTrigger(pad.get_axis()), pad.get_axis_value()),
            _ => return None,
        };
        NAMED.iter().any(|(_, named)| *named == source).then_some((source, pressure))
    }

    /// A trigger has to come back some way before it is up again, so that it can't chatter.
    pub fn is_down(pressure: f32, was_down: bool) -> bool {
        pressure > if was_down { 0.35 } else { 0.55 }
    }

    pub fn device(&self) -> Device {
        match self {
            Self::Controller(..) => Device::Headset,
            Self::Key(_) | Self::Mouse(_) => Device::Keyboard,
            Self::Pad(_) | Self::PadTrigger(_) => Device::Gamepad,
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::Controller(side, action) => format!("{}/{action}", side.name()),
            Self::Key(key) => Os::singleton().get_keycode_string(*key).to_string(),
            _ => NAMED.iter().find(|(_, named)| named == self).map_or("", |(name, _)| name).into(),
        }
    }

    /// What the player calls it, untranslated.
    pub fn label(&self, controller: Controller) -> String {
        match self {
            Self::Controller(side, action) => {
                controller.label(*side, &action.to_string()).map_or_else(|| self.name(), String::from)
            }
            // On other platforms Godot knows no keyboard layout, and logs an error if asked.
            Self::Key(key) if has_keyboard_layouts() => {
                Self::Key(DisplayServer::singleton().keyboard_get_keycode_from_physical(*key)).name()
            }
            _ => self.name(),
        }
    }
}

fn has_keyboard_layouts() -> bool {
    ["Windows", "macOS", "X11", "Wayland"].iter().any(|&name| DisplayServer::singleton().get_name() == name)
}
