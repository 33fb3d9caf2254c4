//! Turns the pointers' state into the mouse events that Godot's controls understand.
//! Any event may run a game's handler that frees anything, so each use of a node is checked.

use freerun_core::comfort::pointers::Press;
use godot::classes::window::Flags;
use godot::classes::{
    BaseButton, Control, HSlider, InputEvent, InputEventMouseButton, InputEventMouseMotion, LineEdit, Range,
    SubViewport, TabBar, TextEdit, Viewport, Window,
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
    /// A touch keeps its button down until the finger leaves, as on a key.
    pub holds_touches: bool,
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
        Self {
            holds_touches: false,
            viewport,
            has_entered: false,
            at: NOWHERE,
            is_down: false,
            offset: Vector2::ZERO,
            dragged: None,
        }
    }

    pub fn is_down(&self) -> bool {
        self.is_down
    }

    /// That of the last popup or dialog to open, or else the board's own.
    pub fn top_viewport(&self) -> Option<Gd<Viewport>> {
        let own = self.viewport.is_instance_valid().then(|| self.viewport.clone())?;
        let popup = own.get_embedded_subwindows().iter_shared().filter(|window| window.has_focus()).last();
        Some(popup.map_or_else(|| own.upcast(), Gd::upcast))
    }

    pub fn hovered(&self) -> Option<Gd<Control>> {
        self.top_viewport()?.gui_get_hovered_control()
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
        self.send(&event.upcast());
        let entered = self.hovered().filter(|now| !self.is_down && Some(now) != hovered.as_ref() && responds(now));
        (self.dragged_value() != value).then_some(Feedback::Step).or(entered.map(|_| Feedback::Hover))
    }

    pub fn press(&mut self, pixel: Vector2, press: Press, is_double: bool) -> Option<Feedback> {
        self.lift();
        // Godot looks for what is under the cursor only when it moves, and the page may have changed.
        self.at = NOWHERE;
        self.move_to(Some(pixel));
        if press != Press::Grab && self.close_popups_beside(pixel) {
            return None;
        }
        let control = self.hovered();
        self.dragged = control.clone().and_then(|control| control.try_cast().ok());
        let feedback = control.as_ref().is_some_and(responds).then_some(Feedback::Press);
        match (press, control.and_then(|control| control.try_cast::<HSlider>().ok())) {
            // A grab takes the handle where it is, from anywhere on the slider.
            (Press::Grab, Some(slider)) => {
                self.offset = handle_of(&slider) - pixel;
                self.move_to(Some(pixel));
            }
            (Press::Grab, None) if self.dragged.is_none() => return None,
            _ => {}
        }
        self.is_down = true;
        self.click(MouseButton::LEFT, true, is_double);
        // A real button acts when it is touched, not when the finger leaves.
        if press == Press::Touch && self.dragged.is_none() && !self.holds_touches {
            self.lift();
        }
        feedback
    }

    pub fn lift(&mut self) {
        if std::mem::take(&mut self.is_down) {
            self.click(MouseButton::LEFT, false, false);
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

    pub fn click(&mut self, button: MouseButton, pressed: bool, is_double: bool) {
        let mut event = InputEventMouseButton::new_gd();
        event.set_position(self.at);
        event.set_global_position(self.at);
        event.set_button_index(button);
        event.set_pressed(pressed);
        event.set_double_click(is_double);
        if pressed && button == MouseButton::LEFT {
            event.set_button_mask(MouseButtonMask::LEFT);
        }
        self.send(&event.upcast());
    }

    pub fn send(&mut self, event: &Gd<InputEvent>) {
        if self.viewport.is_instance_valid() && self.viewport.is_inside_tree() {
            if !std::mem::replace(&mut self.has_entered, true) {
                self.viewport.notify_mouse_entered();
            }
            self.viewport.push_input(event);
        }
    }

    /// Godot does this by itself only in a real window. Returns whether there were any.
    fn close_popups_beside(&self, pixel: Vector2) -> bool {
        if !self.viewport.is_instance_valid() {
            return false;
        }
        let windows = self.viewport.get_embedded_subwindows();
        let is_hit = |window: Gd<Window>| {
            Rect2::new(window.get_position().to_vector2(), window.get_size().to_vector2()).contains_point(pixel)
        };
        // A tooltip is a popup too, but takes no focus.
        let popups =
            windows.iter_shared().filter(|window| window.is_class("Popup") && !window.get_flag(Flags::NO_FOCUS));
        let popups: Vec<_> = popups.collect();
        let closes = !popups.is_empty() && !windows.iter_shared().any(is_hit);
        if closes {
            popups.into_iter().filter(Gd::is_instance_valid).for_each(|mut popup| popup.hide());
        }
        closes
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
        _ @ LineEdit => true,
        _ @ TextEdit => true,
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
