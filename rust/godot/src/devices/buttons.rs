//! Which actions are being done, by the player's bindings.

use freerun_core::input::Side;
use freerun_core::settings::{Action, Bindings, Controller, Device, Layout, Profile};
use freerun_core::tracking::{ActionInput, ActionInputs};
use godot::prelude::*;

use super::{Controllers, DeskState, PhysicalInput, Reason};
use crate::support::name;

/// The forces at which a squeeze of an Index controller begins and ends.
const SQUEEZE_BEGINS: f32 = 0.35;
const SQUEEZE_ENDS: f32 = 0.15;
/// A wand's pad is also its stick, so only a click within this share of its radius is a button.
const PAD_CENTER: f32 = 0.6;

/// One input of one action.
struct Button {
    action: Action,
    source: PhysicalInput,
    /// The hand whose trigger or grip this is. Those two work the menu.
    menu_hand: Option<Side>,
    is_grip: bool,
    down: bool,
    strength: f32,
    /// It is pressed, but that press does not count. It has to come up first.
    ignored: bool,
    /// It has been down since before it was bound to this action.
    held_over: bool,
}

impl Button {
    fn new(action: Action, source: PhysicalInput) -> Self {
        let works_menu = |input: String| input.starts_with("trigger") || input.starts_with("grip");
        let menu_hand = match &source {
            PhysicalInput::Controller(side, input) if works_menu(input.to_string()) => Some(*side),
            _ => None,
        };
        let is_grip = matches!(&source, PhysicalInput::Controller(_, input) if input.to_string().starts_with("grip"));
        Self { action, source, menu_hand, is_grip, down: false, strength: 0.0, ignored: false, held_over: false }
    }

    fn read(&mut self, controllers: &Controllers) {
        let PhysicalInput::Controller(side, input) = &self.source else { return };
        let (kind, was_pressed) = (controllers.kind_in(*side), self.down || self.ignored);
        // The Index's own grip value is a touch sensor, which reads 1 while the controller is merely held.
        let is_squeeze = kind == Controller::Index && input == name!("grip");
        let force = is_squeeze.then(|| controllers.input(*side, name!("grip_force")).try_to_relaxed::<f32>().ok());
        let (pressed, strength) = match force.flatten() {
            Some(force) => (force > if was_pressed { SQUEEZE_ENDS } else { SQUEEZE_BEGINS }, force),
            None => {
                let value = controllers.input(*side, input);
                let is_analog = value.get_type() == VariantType::FLOAT;
                let strength = if is_analog { value.to() } else { f32::from(value.booleanize()) };
                (PhysicalInput::is_down(strength, was_pressed), strength)
            }
        };
        if pressed && !was_pressed && kind == Controller::Vive && input == name!("primary_click") {
            self.ignored = controllers.stick(*side).length() > PAD_CENTER;
        }
        self.ignored &= pressed;
        self.set(pressed && !self.ignored, if self.ignored { 0.0 } else { strength });
    }

    fn set(&mut self, down: bool, strength: f32) {
        (self.down, self.strength) = (down, strength);
        self.held_over &= down;
    }

    fn is_on_controller(&self) -> bool {
        self.source.device() == Device::Headset
    }

    fn input(&self) -> ActionInput {
        let is_taken = if self.is_grip { Reason::has_grip } else { Reason::occupies };
        let in_menu =
            if self.is_on_controller() { self.menu_hand.is_some_and(is_taken) } else { Reason::Desk.applies() };
        let consumed = in_menu || self.held_over;
        ActionInput { pressed: self.down, strength: self.strength, consumed, injected: false }
    }
}

/// The inputs that are bound to some actions, as they were at the last reading.
#[derive(Default)]
pub struct Buttons {
    buttons: Vec<Button>,
    bound_to: Option<(Bindings, Layout)>,
    /// A bare hand has no buttons to bind, so its gesture opens the menu whatever the bindings.
    menu_gesture: bool,
}

impl Buttons {
    /// The same buttons whatever the player's bindings.
    pub fn fixed(bindings: impl IntoIterator<Item = (Action, PhysicalInput)>) -> Self {
        let buttons = bindings.into_iter().map(|(action, source)| Button::new(action, source));
        Self { buttons: buttons.collect(), ..Self::default() }
    }

    /// Whether they were last bound for this kind of controller.
    pub fn are_bound_for(&self, controller: Controller) -> bool {
        self.bound_to.as_ref().is_some_and(|(_, layout)| layout.controller == controller)
    }

    /// Follows the bindings of the actions that are `wanted`.
    pub fn bind(&mut self, profile: &Profile, controller: Controller, wanted: impl Fn(Action) -> bool) {
        let (bindings, layout) = (profile.bindings(), profile.values().layout(controller));
        if self.bound_to.as_ref().is_some_and(|bound_to| (&bound_to.0, bound_to.1) == (bindings, layout)) {
            return;
        }
        self.bound_to = Some((bindings.clone(), layout));
        let old = std::mem::take(&mut self.buttons);
        for device in Device::ALL {
            for action in bindings.actions().filter(|&action| device.has_button_for(action) && wanted(action)) {
                let inputs = bindings.inputs(device, action, layout);
                for source in inputs.iter().filter_map(|name| PhysicalInput::named(device, name)) {
                    let mut button = Button::new(action, source);
                    // A trigger that is half held must not come up because some other binding has changed.
                    let same_source = old.iter().filter(|old| old.source == button.source);
                    if let Some(old) = same_source.max_by_key(|old| old.action == action) {
                        let held_over = old.held_over || (old.down && old.action != action);
                        button = Button { down: old.down, ignored: old.ignored, held_over, ..button };
                    }
                    self.buttons.push(button);
                }
            }
        }
    }

    /// Whatever is pressed at the next reading counts only after it has been let go.
    pub fn ignore_held(&mut self) {
        self.buttons.iter_mut().for_each(|button| (button.down, button.ignored) = (false, true));
    }

    pub fn read_controllers(&mut self, controllers: &Controllers) {
        self.buttons.iter_mut().for_each(|button| button.read(controllers));
        self.menu_gesture = self.bound_to.is_some() && controllers.gestures_for_menu();
    }

    /// Reads the keys, mouse and gamepad. A tap since the last reading counts as down.
    pub fn read_desk(&mut self, desk: &mut DeskState) {
        for button in self.buttons.iter_mut().filter(|button| !button.is_on_controller()) {
            button.set(desk.is_down(&button.source), desk.strength(&button.source));
        }
        desk.forget_taps();
    }

    pub fn is_down(&self, action: Action) -> bool {
        (action == Action::Menu && self.menu_gesture)
            || self.buttons.iter().any(|button| button.down && button.action == action)
    }

    /// The inputs that are down.
    pub fn down(&self) -> impl Iterator<Item = &PhysicalInput> {
        self.buttons.iter().filter(|button| button.down).map(|button| &button.source)
    }

    /// Adds the controllers' last reading to `actions`.
    pub fn report_controllers(&self, actions: &mut ActionInputs) {
        self.report(actions, Button::is_on_controller);
    }

    /// Adds the last reading of the keys, mouse and gamepad to `actions`.
    pub fn report_desk(&self, actions: &mut ActionInputs) {
        self.report(actions, |button| !button.is_on_controller());
    }

    fn report(&self, actions: &mut ActionInputs, wanted: impl Fn(&Button) -> bool) {
        for button in self.buttons.iter().filter(|button| button.strength > 0.0 && wanted(button)) {
            actions.merge(button.action, button.input());
        }
    }
}
