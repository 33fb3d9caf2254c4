//! Which actions are being done, by the player's bindings.

use freerun_core::settings::{Action, Bindings, Controller, Device, Layout, Profile};
use godot::prelude::*;

use super::{Controllers, FreerunDesk, Switch};
use crate::support::name;

/// The force at which a squeeze of an Index controller begins, and that at which it ends.
const SQUEEZE: [f32; 2] = [0.35, 0.15];
/// A wand's pad is also its stick, so only a click within this share of its radius is a button.
const PAD_CENTER: f32 = 0.6;

/// A set of actions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pressed(u16);

impl Pressed {
    pub fn has(self, action: Action) -> bool {
        self.0 & (1 << action as u16) != 0
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

struct Button {
    action: Action,
    switch: Switch,
    down: bool,
    /// It is pressed, but that press does not count. It has to come up first.
    ignored: bool,
}

impl Button {
    fn new(action: Action, switch: Switch) -> Self {
        Self { action, switch, down: false, ignored: false }
    }

    fn read(&mut self, controllers: &Controllers) {
        let Switch::Controller(side, input) = &self.switch else { return };
        let (kind, was_pressed) = (controllers.kind_in(*side), self.down || self.ignored);
        // The Index's own grip value is a touch sensor, which reads 1 while the controller is merely held.
        let is_squeeze = kind == Controller::Index && input == name!("grip");
        let force = is_squeeze.then(|| controllers.input(*side, name!("grip_force")).try_to_relaxed::<f32>().ok());
        let pressed = match force.flatten() {
            Some(force) => force > SQUEEZE[usize::from(was_pressed)],
            None => match controllers.input(*side, input) {
                value if value.get_type() == VariantType::FLOAT => Switch::is_down(value.to(), was_pressed),
                value => value.booleanize(),
            },
        };
        if pressed && !was_pressed && kind == Controller::Vive && input == name!("primary_click") {
            self.ignored = controllers.stick(*side).length() > PAD_CENTER;
        }
        self.ignored &= pressed;
        self.down = pressed && !self.ignored;
    }
}

#[derive(Default)]
pub struct Buttons {
    buttons: Vec<Button>,
    bound_to: Option<(Bindings, Layout)>,
}

impl Buttons {
    /// The same buttons whatever the player's bindings.
    pub fn fixed(bindings: impl IntoIterator<Item = (Action, Switch)>) -> Self {
        let buttons = bindings.into_iter().map(|(action, switch)| Button::new(action, switch));
        Self { buttons: buttons.collect(), bound_to: None }
    }

    /// Follows the bindings of the actions that are `wanted`.
    pub fn bind(&mut self, profile: &Profile, controller: Controller, wanted: impl Fn(Action) -> bool) {
        let (bindings, layout) = (profile.bindings(), profile.values().layout(controller));
        if self.bound_to.as_ref().is_some_and(|bound_to| (&bound_to.0, bound_to.1) == (bindings, layout)) {
            return;
        }
        *self = Self { buttons: Vec::new(), bound_to: Some((bindings.clone(), layout)) };
        for device in Device::ALL {
            for &action in device.actions().iter().filter(|&&action| wanted(action)) {
                let inputs = bindings.inputs(device, action, layout);
                let switches = inputs.iter().filter_map(|name| Switch::named(device, name));
                self.buttons.extend(switches.map(|switch| Button::new(action, switch)));
            }
        }
    }

    /// Whatever is pressed at the next reading counts only after it has been let go.
    pub fn ignore_held(&mut self) {
        self.buttons.iter_mut().for_each(|button| (button.down, button.ignored) = (false, true));
    }

    pub fn read_controllers(&mut self, controllers: &Controllers) -> Pressed {
        self.buttons.iter_mut().for_each(|button| button.read(controllers));
        self.actions_of(|button| button.down)
    }

    pub fn read_desk(&self, desk: &mut FreerunDesk) -> Pressed {
        let pressed = self.actions_of(|button| desk.is_down(&button.switch));
        desk.forget_taps();
        pressed
    }

    /// The switches that were down at the last reading of the controllers.
    pub fn down(&self) -> impl Iterator<Item = &Switch> {
        self.buttons.iter().filter(|button| button.down).map(|button| &button.switch)
    }

    fn actions_of(&self, is_down: impl Fn(&Button) -> bool) -> Pressed {
        let down = self.buttons.iter().filter(|button| is_down(button));
        Pressed(down.fold(0, |bits, button| bits | 1 << button.action as u16))
    }
}
