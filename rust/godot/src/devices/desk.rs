//! The keyboard, mouse and gamepad, followed by their events: nothing is polled, and no quick tap is missed.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use glam::Vec2;
use godot::classes::input::MouseMode;
use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::notify::NodeNotification;
use godot::classes::{DisplayServer, Input, InputEvent, InputEventJoypadMotion, InputEventMouseMotion};
use godot::global::Key;
use godot::prelude::*;

use super::PhysicalInput;
use crate::convert::ToGlam;
use crate::support::Weak;

/// What the events have said, and how the next ones are to be treated.
#[derive(Default)]
pub struct DeskState {
    /// While set, every event is added to it.
    pub log: Option<Vec<Gd<InputEvent>>>,
    /// Keeps presses from the rest of the game.
    pub modal: bool,
    /// A click that nothing else wants captures the mouse, and Escape frees it.
    pub captures_mouse: bool,
    /// Pixels that the captured mouse has moved, until someone takes them.
    pub look: Vec2,
    /// X is right and Y is forward.
    pub sticks: [Vec2; 2],
    inputs: Vec<Pressure>,
}

/// An input that is not at rest, or has not been since the last reading.
struct Pressure {
    source: PhysicalInput,
    strength: f32,
    down: bool,
    /// The strength of a press since the last reading, whether or not it is still down.
    tap: Option<f32>,
}

impl DeskState {
    pub(super) fn is_down(&self, source: &PhysicalInput) -> bool {
        self.find(source).is_some_and(|input| input.down || input.tap.is_some())
    }

    pub(super) fn strength(&self, source: &PhysicalInput) -> f32 {
        self.find(source).map_or(0.0, |input| input.tap.filter(|_| !input.down).unwrap_or(input.strength))
    }

    /// Drops the presses that are already over.
    pub fn forget_taps(&mut self) {
        self.inputs.retain_mut(|input| {
            input.tap = None;
            input.strength > 0.0
        });
    }

    fn find(&self, source: &PhysicalInput) -> Option<&Pressure> {
        self.inputs.iter().find(|input| input.source == *source)
    }

    fn note(&mut self, event: &Gd<InputEvent>) {
        let Some((source, strength)) = PhysicalInput::of_event(event).filter(|_| !event.is_echo()) else { return };
        let index = self.inputs.iter().position(|input| input.source == source).unwrap_or_else(|| {
            self.inputs.push(Pressure { source, strength, down: false, tap: None });
            self.inputs.len() - 1
        });
        let input = &mut self.inputs[index];
        let down = PhysicalInput::is_down(strength, input.down);
        if down && !input.down {
            input.tap = Some(strength);
        }
        (input.down, input.strength) = (down, strength);
    }
}

/// A handle on a [`FreerunDesk`]. It shares the node's state, since binding a node takes a lock.
#[derive(Default)]
pub struct Desk {
    node: Weak<FreerunDesk>,
    state: Rc<RefCell<DeskState>>,
}

impl Clone for Desk {
    fn clone(&self) -> Self {
        Self { node: Weak::to(self.node.as_ref()), state: self.state.clone() }
    }
}

impl Desk {
    /// Adds the node that listens.
    pub fn under(parent: &mut Node) -> Self {
        let mut node = FreerunDesk::new_alloc();
        let state = node.bind().state.clone();
        node.set_process_mode(ProcessMode::ALWAYS);
        parent.add_child_ex(&node).internal(InternalMode::BACK).done();
        Self { node: Weak::to(Some(&node)), state }
    }

    /// False until it is made, and once a script has freed the node.
    pub fn is_alive(&self) -> bool {
        self.node.as_ref().is_some()
    }

    /// Must be dropped before any script can run.
    pub fn state(&self) -> RefMut<'_, DeskState> {
        self.state.borrow_mut()
    }
}

/// A hidden child, because a user's script with an `_input` of its own would replace its parent's.
#[derive(GodotClass)]
#[class(internal, init, base = Node)]
struct FreerunDesk {
    state: Rc<RefCell<DeskState>>,
    base: Base<Node>,
}

#[godot_api]
impl INode for FreerunDesk {
    fn input(&mut self, event: Gd<InputEvent>) {
        let mut state = self.state.borrow_mut();
        if let Some(log) = &mut state.log {
            log.push(event.clone());
        }
        match_class! { event.clone(),
            motion @ InputEventMouseMotion => if !is_mouse_free() { state.look += motion.get_screen_relative().glam() },
            motion @ InputEventJoypadMotion => {
                let axis = motion.get_axis().ord() as usize;
                if let Some(stick) = state.sticks.get_mut(axis / 2) {
                    stick[axis % 2] = motion.get_axis_value() * [1.0, -1.0][axis % 2];
                }
            },
        }
        // Most presses wait for `unhandled_input`, so that the game's own interface can take them. A release must
        // never be missed, and a crosshair control must not take the clicks of a captured mouse.
        let Some((source, strength)) = PhysicalInput::of_event(&event) else { return };
        let is_press = PhysicalInput::is_down(strength, state.find(&source).is_some_and(|input| input.down));
        let is_captured = Input::singleton().get_mouse_mode() == MouseMode::CAPTURED;
        if !is_press || state.modal || (is_captured && matches!(source, PhysicalInput::Mouse(_))) {
            state.note(&event);
        }
        if is_press
            && state.modal
            && let Some(mut viewport) = self.base().get_viewport()
        {
            viewport.set_input_as_handled();
        }
    }

    fn unhandled_input(&mut self, event: Gd<InputEvent>) {
        let captures_mouse = self.state.borrow().captures_mouse;
        match PhysicalInput::of_event(&event).filter(|_| captures_mouse && event.is_pressed()) {
            Some((PhysicalInput::Mouse(_), _)) if is_mouse_free() => {
                return Input::singleton().set_mouse_mode(MouseMode::CAPTURED);
            }
            Some((PhysicalInput::Key(Key::ESCAPE), _)) => Input::singleton().set_mouse_mode(MouseMode::VISIBLE),
            _ => {}
        }
        self.state.borrow_mut().note(&event);
    }

    fn on_notification(&mut self, what: NodeNotification) {
        // From now on no release would arrive, and the keys would stay down.
        if matches!(what, NodeNotification::APPLICATION_FOCUS_OUT | NodeNotification::EXIT_TREE) {
            let mut state = self.state.borrow_mut();
            state.inputs.iter_mut().for_each(|input| (input.down, input.strength) = (false, 0.0));
            state.sticks = Default::default();
        }
    }
}

/// With no window there is no mouse to capture, and made-up events count as they are.
pub fn is_mouse_free() -> bool {
    Input::singleton().get_mouse_mode() != MouseMode::CAPTURED && DisplayServer::singleton().get_name() != "headless"
}
