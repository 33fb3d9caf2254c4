//! The mouse on the desktop: by the crosshair while it is captured, and by its own cursor while it is free.

use freerun_core::input::Side;
use godot::classes::control::MouseFilter;
use godot::classes::input::MouseMode;
use godot::classes::{Input, InputEvent, InputEventMouse, InputEventMouseButton};
use godot::global::{JoyAxis, MouseButton};
use godot::prelude::*;

use super::hands::Aim;
use super::screen::ray_through;
use super::viewer::Viewer;
use crate::devices::{PhysicalInput, is_mouse_free};

#[derive(Default)]
pub struct Mouse {
    /// Which hands are free to click.
    pub hands: [bool; 2],
    /// For the panel that has the mouse, since the last frame, each with where the cursor was.
    pub clicks: Vec<(Gd<InputEventMouseButton>, Option<Vector2>)>,
    position: Option<Vector2>,
    is_crosshair: bool,
    /// The inputs that are down, and the button that each is to a panel, if one has it.
    held: Vec<(PhysicalInput, Option<MouseButton>)>,
}

/// Who a press is for.
#[derive(PartialEq, Eq)]
pub enum Taker {
    Panel,
    Game,
}

impl Mouse {
    /// Notes an event. Returns who it is for, if it is a press.
    pub fn note(&mut self, event: &Gd<InputEvent>, is_on_a_panel: bool) -> Option<Taker> {
        if let Ok(mouse) = event.clone().try_cast::<InputEventMouse>() {
            self.position = Some(mouse.get_position());
        }
        let (input, strength) = PhysicalInput::of_event(event)?;
        let (side, button) = match input {
            PhysicalInput::Mouse(MouseButton::LEFT) | PhysicalInput::PadTrigger(JoyAxis::TRIGGER_LEFT) => {
                (Some(Side::Left), MouseButton::LEFT)
            }
            PhysicalInput::Mouse(MouseButton::RIGHT) if !self.is_crosshair => (Some(Side::Right), MouseButton::RIGHT),
            // Each of the player's hands clicks with the button that would fire its hook.
            PhysicalInput::Mouse(MouseButton::RIGHT) | PhysicalInput::PadTrigger(_) => {
                (Some(Side::Right), MouseButton::LEFT)
            }
            PhysicalInput::Mouse(button) => (None, button),
            _ => return None,
        };
        let index = self.held.iter().position(|(held, _)| *held == input);
        let pressed = PhysicalInput::is_down(strength, index.is_some());
        // A second press of a mouse button means that its release was lost, as it is when the window loses the focus.
        if pressed == index.is_some() && !(pressed && matches!(input, PhysicalInput::Mouse(_))) {
            return None;
        }
        let was_taken_as = index.and_then(|index| self.held.swap_remove(index).1);
        let is_taken = is_on_a_panel && side.is_none_or(|side| self.hands[side.index()]);
        let taken_as = if pressed { is_taken.then_some(button) } else { was_taken_as };
        if let Some(button) = taken_as {
            let mut click = InputEventMouseButton::new_gd();
            click.set_button_index(button);
            click.set_pressed(pressed);
            click.set_double_click(
                event.clone().try_cast::<InputEventMouseButton>().is_ok_and(|it| it.is_double_click()),
            );
            self.clicks.push((click, self.position));
        }
        if pressed {
            self.held.push((input, taken_as));
        }
        pressed.then_some(if is_taken { Taker::Panel } else { Taker::Game })
    }

    /// Where it points, unless the game's own flat interface is under it.
    pub fn ray(&mut self, viewer: &Viewer, position: Option<Vector2>) -> Option<Aim> {
        let camera = viewer.camera.as_ref().filter(|camera| camera.is_inside_tree())?;
        let viewport = camera.get_viewport()?;
        self.is_crosshair = match viewer.player.as_ref() {
            Some(_) => !is_mouse_free(),
            None => Input::singleton().get_mouse_mode() == MouseMode::CAPTURED,
        };
        let is_covered =
            || viewport.gui_get_hovered_control().is_some_and(|it| it.get_mouse_filter() == MouseFilter::STOP);
        let pixel = match position.or(self.position) {
            _ if self.is_crosshair => viewport.get_visible_rect().center(),
            position => position.filter(|_| !is_covered())?,
        };
        let trigger = !self.clicks.is_empty() || self.held.iter().any(|(_, taken_as)| taken_as.is_some());
        Some(Aim { trigger, ..ray_through(camera, pixel) })
    }

    pub fn is_crosshair(&self) -> bool {
        self.is_crosshair
    }
}
