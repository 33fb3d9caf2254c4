//! A page of controls, and the keyboard that opens for its text fields. The menu has one, and so has each panel.

use freerun_core::comfort::keyboard::{Key, Target};
use freerun_core::comfort::reach::Reach;
use freerun_core::input::Side;
use godot::classes::{Camera3D, Control, InputEvent, InputEventMouse, InputEventMouseButton, LineEdit, TextEdit};
use godot::prelude::*;

use super::board::Board;
use super::hands::{Aim, Frame};
use super::keyboard::{Keyboard, event_for};
use super::surface::Surface;
use crate::convert::{ToEngine, ToGlam};

/// The keyboard is within reach, so any ray that lands on it is shorter than this many metres.
const KEYBOARD_RANGE: f32 = 2.0;

pub struct Screen {
    pub page: Surface,
    /// Made when first needed.
    keyboard: Option<Keyboard>,
}

impl Screen {
    pub fn new(board: Board) -> Self {
        Self { page: Surface::new(board), keyboard: None }
    }

    pub fn is_alive(&self) -> bool {
        self.page.board.is_alive()
    }

    /// The text field that is being edited.
    pub fn field(&self) -> Option<Gd<Control>> {
        let focus = self.page.cursor.top_viewport()?.gui_get_focus_owner()?;
        let is_editing = match_class! { focus.clone(),
            line @ LineEdit => line.is_editing() && line.is_editable(),
            text @ TextEdit => text.is_editable(),
            _ => false,
        };
        is_editing.then_some(focus)
    }

    pub fn stop_typing(&mut self) {
        self.field().iter_mut().for_each(|field| field.release_focus());
        self.hide_keyboard();
    }

    pub fn hide_keyboard(&mut self) {
        self.keyboard.iter_mut().for_each(Keyboard::hide);
    }

    /// In a headset, shows the keyboard for as long as a field that wants one is being edited.
    pub fn offer_keyboard(&mut self, frame: &Frame) {
        let wants_one =
            |field: &Gd<Control>| frame.eyes.is_some() && field.get("virtual_keyboard_enabled").booleanize();
        let Some(field) = self.field().filter(|field| self.is_alive() && wants_one(field)) else {
            return self.hide_keyboard();
        };
        if let Some(broken) = self.keyboard.take_if(|keyboard| !keyboard.surface.board.is_whole()) {
            broken.surface.board.free();
        }
        let board = &mut self.page.board;
        let keyboard = self.keyboard.get_or_insert_with(|| {
            let mut above = std::iter::successors(field.get_parent_control(), |control| control.get_parent_control());
            Keyboard::under(&mut board.root, above.find_map(|control| control.get_theme()).as_ref())
        });
        keyboard.show(frame, || {
            let (face, to_tracking) = (board.face()?, frame.tracking.affine_inverse());
            let field = (to_tracking * board.point_on(&field, Vector2::splat(0.5))?).glam();
            Some(Target { field, panel: (to_tracking * face.pose.engine()).glam(), height: face.size.y })
        });
    }

    /// How a hand reaches the keyboard, if it does so sooner than the page.
    pub fn keyboard_reach(&self, side: Side, aim: Aim, world_scale: f32) -> Option<Reach> {
        let keyboard = self.keyboard.as_ref().filter(|keyboard| keyboard.is_shown())?;
        let reach = keyboard.surface.reach(side, aim, KEYBOARD_RANGE, world_scale)?;
        self.page.reach(side, aim, f32::INFINITY, world_scale).is_none_or(|page| reach <= page).then_some(reach)
    }

    /// Returns which hands are in use, on the page or the keyboard.
    pub fn use_hands(&mut self, aims: [Option<Aim>; 2], frame: &Frame) -> [bool; 2] {
        if !self.is_alive() {
            return [false; 2];
        }
        let types = Side::BOTH
            .map(|side| aims[side.index()].and_then(|aim| self.keyboard_reach(side, aim, frame.world_scale)).is_some());
        let share = |on_keyboard: bool| [0, 1].map(|index| aims[index].filter(|_| types[index] == on_keyboard));
        if let Some(keyboard) = self.keyboard.as_mut().filter(|keyboard| keyboard.is_shown()) {
            keyboard.surface.use_hands(share(true), frame);
            for (key, character) in keyboard.take_presses(frame.dt) {
                if key == Key::Hide {
                    self.stop_typing();
                }
                let events = [true, false].into_iter().filter_map(|pressed| event_for(key, character, pressed));
                events.for_each(|event| self.send(&event.upcast()));
            }
        }
        let on_page = self.page.use_hands(share(false), frame);
        [0, 1].map(|index| on_page[index] || types[index])
    }

    /// Works the page with a mouse that is free to move over the picture of `camera`.
    pub fn use_mouse(&mut self, camera: Option<Gd<Camera3D>>, event: Gd<InputEventMouse>, frame: &Frame) {
        let ray = camera.map(|camera| ray_through(&camera, event.get_position()));
        self.page.use_mouse(ray, event.try_cast::<InputEventMouseButton>().ok().as_ref(), frame);
    }

    pub fn send(&mut self, event: &Gd<InputEvent>) {
        self.page.cursor.send(event);
    }

    /// Lets go of everything, and presses nothing by that.
    pub fn release(&mut self) {
        self.hide_keyboard();
        self.page.release();
    }
}

/// From the camera, through a pixel of its picture.
pub fn ray_through(camera: &Gd<Camera3D>, pixel: Vector2) -> Aim {
    let (tip, direction) = (camera.project_ray_origin(pixel).glam(), camera.project_ray_normal(pixel).glam());
    Aim { tip, direction, trigger: false, grip: false }
}
