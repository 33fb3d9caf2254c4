//! The Buttons tab: press an action, and then the button that should do it.

use freerun_core::settings::{Action, Controller, Device, Profile};
use godot::classes::node::AutoTranslateMode;
use godot::classes::{Button, GridContainer, HBoxContainer, TabBar};
use godot::global::Key;
use godot::prelude::*;

use super::context::Context;
use super::intent::{Intent, Intents};
use super::layout::{Layout, add};
use super::rows::{self, describe, title};
use crate::devices::{Buttons, PhysicalInput};

const DESK_DEVICES: [Device; 2] = [Device::Keyboard, Device::Gamepad];
/// No button can cancel, since any may be the new binding. So the question ends after this many seconds.
const TIMEOUT: f32 = 5.0;

pub struct ButtonsTab {
    layout: Layout,
    desk_device: Gd<TabBar>,
    grid: Gd<GridContainer>,
    intents: Intents,
    buttons: Vec<(Action, Gd<Button>)>,
    device: Device,
    capture: Option<Capture>,
}

struct Capture {
    action: Action,
    label: String,
    seconds_left: f32,
    controllers: Buttons,
}

impl ButtonsTab {
    pub fn new(mut layout: Layout, intents: &Intents) -> Self {
        let mut page = layout.add(&"Buttons".into(), false).page;
        let grid = add(&mut page, GridContainer::new_alloc());
        let mut foot = add(&mut page, HBoxContainer::new_alloc());
        let desk_device = add(&mut foot, rows::choice(DESK_DEVICES.map(|device| title(device.name()))));
        intents.on_choice(&desk_device, |_| Intent::Redraw);
        let mut reset = add(&mut foot, rows::button(&"Reset buttons".into()));
        reset.set_name("reset_buttons");
        intents.on_press(&reset, Intent::ResetButtons);
        let (intents, buttons) = (intents.clone(), Vec::new());
        let mut tab = Self { layout, intents, desk_device, grid, buttons, device: Device::Keyboard, capture: None };
        Action::BUILT_IN.iter().filter(|action| !action.is_optional()).for_each(|&action| tab.add_button(action));
        tab
    }

    fn add_button(&mut self, action: Action) {
        let mut button = add(&mut self.grid, rows::button(&GString::new()));
        describe(&mut button, action.name(), "Press this, and then the button that should do it.");
        button.set_theme_type_variation("FreerunBinding");
        button.set_auto_translate_mode(AutoTranslateMode::DISABLED);
        self.intents.on_press(&button, Intent::Rebind(action));
        self.buttons.push((action, button));
    }

    pub fn show(&mut self, profile: &Profile, in_headset: bool, controller: Controller) {
        if !(self.desk_device.is_instance_valid() && self.grid.is_instance_valid()) {
            return;
        }
        let device = if in_headset {
            Device::Headset
        } else {
            DESK_DEVICES[usize::from(self.desk_device.get_current_tab() == 1)]
        };
        self.device = device;
        self.desk_device.set_visible(!in_headset);
        self.grid.set_columns(if in_headset { 2 } else { 3 });
        let bindings = profile.bindings();
        for action in bindings.actions() {
            if self.buttons.iter().all(|(known, _)| *known != action) {
                self.add_button(action);
            }
        }
        let translate = |text: &str| self.grid.tr(text).to_string();
        for (action, button) in self.buttons.iter_mut().filter(|(_, button)| button.is_instance_valid()) {
            let action = *action;
            let inputs = profile.inputs(device, action, controller);
            let sources = inputs.iter().filter_map(|name| PhysicalInput::named(device, name));
            let mut labels: Vec<_> = sources.map(|source| translate(&source.label(controller))).collect();
            if (device, action) == (Device::Headset, Action::Teleport) {
                labels.push(translate(if controller == Controller::Vive {
                    "Turn pad forward"
                } else {
                    "Turn stick forward"
                }));
            }
            if labels.is_empty() {
                labels.push(translate("No button"));
            }
            button.set_text(&format!("{}\n{}", translate(bindings.label(action)), labels.join(", ")));
            // The menu may have been given other settings, which lack this action.
            button.set_visible(device.has_button_for(action) && bindings.actions().any(|known| known == action));
        }
    }

    pub fn is_capturing(&self) -> bool {
        self.capture.is_some()
    }

    pub fn ask_for(&mut self, action: Action, context: &Context) {
        let mut controllers = Buttons::fixed(PhysicalInput::on_controllers().map(|source| (action, source)));
        // The trigger that asked is still down, and a grip may be for as long as the controller is held.
        controllers.ignore_held();
        let label = context.settings.bind().profile.bindings().label(action).to_owned();
        self.layout.ask(&label, "Press the button that should do this, or wait to leave it as it is.", "");
        self.capture = Some(Capture { action, label, seconds_left: TIMEOUT, controllers });
    }

    pub fn listen(&mut self, context: &mut Context) {
        let Some(capture) = &mut self.capture else { return };
        capture.seconds_left -= context.frame.dt;
        capture.controllers.read_controllers(&context.trackers.controllers);
        let on_desk = context.events.iter().filter(|event| !event.is_echo()).filter_map(PhysicalInput::of_event);
        let on_desk =
            on_desk.filter(|&(_, pressure)| PhysicalInput::is_down(pressure, false)).map(|(source, _)| source);
        let pressed: Vec<_> = capture.controllers.down().cloned().chain(on_desk).collect();

        let action = capture.action;
        let escaped = action != Action::Menu && pressed.contains(&PhysicalInput::Key(Key::ESCAPE));
        let answer = pressed.iter().find(|source| source.device() == self.device);
        if escaped || capture.seconds_left <= 0.0 {
            self.stop();
        } else if let Some(source) = answer {
            let [device, name, input] = [self.device.name(), action.name(), &source.name()].map(GString::from);
            if context.settings.bind_mut().in_play(|it| it.choose_binding(device, name, input)) {
                self.stop();
            } else {
                capture.controllers.ignore_held();
                capture.seconds_left = TIMEOUT;
                self.layout.ask(&capture.label, "That button opens this menu. Press another one.", "");
            }
        }
    }

    pub fn stop(&mut self) {
        if self.capture.take().is_some() && self.layout.themed.is_instance_valid() {
            self.layout.stop_asking();
        }
    }
}
