//! The Buttons tab: press an action, and then the button that should do it.

use freerun_core::settings::{Action, Controller, Device, Profile};
use godot::classes::node::AutoTranslateMode;
use godot::classes::{Button, GridContainer, HBoxContainer, TabBar};
use godot::global::Key;
use godot::prelude::*;

use super::layout::{Layout, add};
use super::rows;
use super::session::Scene;
use super::settings_tabs::{Intent, Intents, describe, title};
use crate::devices::{Buttons, Switch};

const DESK_DEVICES: [Device; 2] = [Device::Keyboard, Device::Gamepad];
/// Any button may be the answer, so only waiting this many seconds can mean no.
const PATIENCE: f32 = 5.0;

pub struct ButtonsTab {
    layout: Layout,
    desk_device: Gd<TabBar>,
    grid: Gd<GridContainer>,
    buttons: Vec<Gd<Button>>,
    device: Device,
    capture: Option<Capture>,
}

struct Capture {
    action: Action,
    seconds_left: f32,
    controllers: Buttons,
}

impl ButtonsTab {
    pub fn new(mut layout: Layout, intents: &Intents) -> Self {
        let mut page = layout.add(&"Buttons".into(), false).page;
        let mut grid = add(&mut page, GridContainer::new_alloc());
        let button_for = |&action: &Action| {
            let mut button = add(&mut grid, rows::button(&GString::new()));
            describe(&mut button, action.name(), "Press this, and then the button that should do it.");
            button.set_theme_type_variation("FreerunBinding");
            button.set_auto_translate_mode(AutoTranslateMode::DISABLED);
            intents.on_press(&button, Intent::Rebind(action));
            button
        };
        let buttons = Action::ALL.iter().map(button_for).collect();
        let mut foot = add(&mut page, HBoxContainer::new_alloc());
        let desk_device = add(&mut foot, rows::choice(DESK_DEVICES.map(|device| title(device.name()))));
        intents.on_choice(&desk_device, |_| Intent::Redraw);
        let mut reset = add(&mut foot, rows::button(&"Reset buttons".into()));
        reset.set_name("reset_buttons");
        intents.on_press(&reset, Intent::ResetButtons);
        Self { layout, desk_device, grid, buttons, device: Device::Keyboard, capture: None }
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
        let translate = |text: &str| self.grid.tr(text).to_string();
        for (&action, button) in
            Action::ALL.iter().zip(&mut self.buttons).filter(|(_, button)| button.is_instance_valid())
        {
            let inputs = profile.inputs(device, action, controller);
            let switches = inputs.iter().filter_map(|name| Switch::named(device, name));
            let mut labels: Vec<_> = switches.map(|switch| translate(&switch.label(controller))).collect();
            if (device, action) == (Device::Headset, Action::Teleport) {
                labels.push(translate(if controller == Controller::Vive {
                    "Turn pad forward"
                } else {
                    "Turn stick forward"
                }));
            }
            button.set_text(&format!("{}\n{}", translate(action.label()), labels.join(", ")));
            button.set_visible(device.actions().contains(&action));
        }
    }

    pub fn is_capturing(&self) -> bool {
        self.capture.is_some()
    }

    pub fn ask_for(&mut self, action: Action) {
        let mut controllers = Buttons::fixed(Switch::on_controllers().map(|switch| (action, switch)));
        // The trigger that asked is still down, and a grip may be for as long as the controller is held.
        controllers.ignore_held();
        self.capture = Some(Capture { action, seconds_left: PATIENCE, controllers });
        self.layout.ask(action.label(), "Press the button that should do this, or wait to leave it as it is.", "");
    }

    pub fn listen(&mut self, scene: &mut Scene) {
        let Some(capture) = &mut self.capture else { return };
        capture.seconds_left -= scene.dt;
        capture.controllers.read_controllers(&scene.trackers.controllers);
        let on_desk = scene.events.iter().filter(|event| !event.is_echo()).filter_map(Switch::of_event);
        let on_desk = on_desk.filter(|&(_, pressure)| Switch::is_down(pressure, false)).map(|(switch, _)| switch);
        let pressed: Vec<_> = capture.controllers.down().cloned().chain(on_desk).collect();

        let action = capture.action;
        let escaped = action != Action::Menu && pressed.contains(&Switch::Key(Key::ESCAPE));
        let answer = pressed.iter().find(|switch| switch.device() == self.device);
        if escaped || capture.seconds_left <= 0.0 {
            self.stop();
        } else if let Some(switch) = answer {
            let [device, name, input] = [self.device.name(), action.name(), &switch.name()].map(GString::from);
            if scene.settings.bind_mut().choose_binding(device, name, input) {
                self.stop();
            } else {
                capture.controllers.ignore_held();
                capture.seconds_left = PATIENCE;
                self.layout.ask(action.label(), "That button opens this menu. Press another one.", "");
            }
        }
    }

    pub fn stop(&mut self) {
        if self.capture.take().is_some() && self.layout.themed.is_instance_valid() {
            self.layout.stop_asking();
        }
    }
}
