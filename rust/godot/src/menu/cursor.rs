//! Turns the pointers' state into the mouse events that Godot's controls understand.
//! Any event may run a game's handler that frees anything, so each use of a node is checked.

use freerun_core::comfort::pointers::Press;
use godot::classes::{
    BaseButton, Control, HSlider, InputEvent, InputEventMouseButton, InputEventMouseMotion, Range, SubViewport, TabBar,
};
use godot::global::{MouseButton, MouseButtonMask};
use godot::prelude::*;

const NOWHERE: Vector2 = Vector2::splat(-100.0);

/// What the hand should feel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feedback {
    Hover,
    Step,
    Press,
}

pub struct Cursor {
    viewport: Gd<SubViewport>,
    has_entered: bool,
    at: Vector2,
    is_down: bool,
    /// From the hand to the handle that it has grabbed.
    offset: Vector2,
    dragged: Option<Gd<Range>>,
}

impl Cursor {
    pub fn new(viewport: Gd<SubViewport>) -> Self {
        Self { viewport, has_entered: false, at: NOWHERE, is_down: false, offset: Vector2::ZERO, dragged: None }
    }

    pub fn is_down(&self) -> bool {
        self.is_down
    }

    pub fn hovered(&self) -> Option<Gd<Control>> {
        self.viewport.is_instance_valid().then(|| self.viewport.gui_get_hovered_control()).flatten()
    }

    pub fn move_to(&mut self, pixel: Option<Vector2>) -> Option<Feedback> {
        let at = pixel.map_or(NOWHERE, |pixel| pixel + self.offset);
        if at == self.at {
            return None;
        }
        let (hovered, value) = (self.hovered(), self.dragged_value());
        let mut event = InputEventMouseMotion::new_gd();
        event.set_relative(at - std::mem::replace(&mut self.at, at));
        event.set_position(at);
        event.set_global_position(at);
        if self.is_down {
            event.set_button_mask(MouseButtonMask::LEFT);
        }
        self.send(event.upcast());
        let entered = self.hovered().filter(|now| !self.is_down && Some(now) != hovered.as_ref() && responds(now));
        (self.dragged_value() != value).then_some(Feedback::Step).or(entered.map(|_| Feedback::Hover))
    }

    pub fn press(&mut self, pixel: Vector2, press: Press) -> Option<Feedback> {
        self.lift();
        // Godot looks for what is under the cursor only when it moves, and the page may have changed.
        self.at = NOWHERE;
        self.move_to(Some(pixel));
        let control = self.hovered()?;
        self.dragged = control.clone().try_cast().ok();
        match (press, control.clone().try_cast::<HSlider>()) {
            // A grab takes the handle where it is, from anywhere on the slider.
            (Press::Grab, Ok(slider)) => {
                self.offset = handle_of(&slider) - pixel;
                self.move_to(Some(pixel));
            }
            (Press::Grab, Err(_)) if self.dragged.is_none() => return None,
            _ => {}
        }
        let feedback = responds(&control).then_some(Feedback::Press);
        self.is_down = true;
        self.click(MouseButton::LEFT, true);
        // A real button acts when it is touched, not when the finger leaves.
        if press == Press::Touch && self.dragged.is_none() {
            self.lift();
        }
        feedback
    }

    pub fn lift(&mut self) {
        if std::mem::take(&mut self.is_down) {
            self.click(MouseButton::LEFT, false);
        }
        (self.offset, self.dragged) = (Vector2::ZERO, None);
    }

    /// Lets go without pressing the button that may be under it.
    pub fn withdraw(&mut self) {
        if self.dragged.is_some() {
            self.lift();
        }
        self.move_to(None);
        self.lift();
    }

    pub fn click(&mut self, button: MouseButton, pressed: bool) {
        let mut event = InputEventMouseButton::new_gd();
        event.set_position(self.at);
        event.set_global_position(self.at);
        event.set_button_index(button);
        event.set_pressed(pressed);
        self.send(event.upcast());
    }

    pub fn send(&mut self, event: Gd<InputEvent>) {
        if self.viewport.is_instance_valid() && self.viewport.is_inside_tree() {
            if !std::mem::replace(&mut self.has_entered, true) {
                self.viewport.notify_mouse_entered();
            }
            self.viewport.push_input(&event);
        }
    }

    fn dragged_value(&self) -> Option<f64> {
        self.dragged
            .as_ref()
            .filter(|range| range.is_instance_valid() && range.get_step() > 0.0)
            .map(|range| range.get_value())
    }
}

fn responds(control: &Gd<Control>) -> bool {
    match_class! { control.clone(),
        button @ BaseButton => !button.is_disabled(),
        _ @ Range => true,
        _ @ TabBar => true,
        _ => false,
    }
}

fn handle_of(slider: &Gd<HSlider>) -> Vector2 {
    let size = slider.get_size();
    let width = slider.get_theme_icon("grabber_highlight").map_or(0.0, |icon| icon.get_size().x);
    let ratio = slider.get_as_ratio() as f32;
    let along = if slider.is_layout_rtl() { 1.0 - ratio } else { ratio };
    slider.get_global_transform() * Vector2::new(width / 2.0 + along * (size.x - width), size.y / 2.0)
}
