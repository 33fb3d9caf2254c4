//! One board, with the cursor that the hands and the mouse share.

use freerun_core::comfort::pointers::{Pointers, Press};
use freerun_core::comfort::reach::{Contact, Reach};
use freerun_core::comfort::touch::crossing;
use freerun_core::input::Side;
use godot::classes::InputEventMouseButton;
use godot::global::MouseButton;
use godot::prelude::*;

use super::board::Board;
use super::cursor::{Cursor, Feedback};
use super::hands::{Aim, Frame};
use crate::devices;

/// A vibration, and the pitch of a click if there is one.
struct Cue {
    strength: f32,
    seconds: f32,
    pitch: Option<f32>,
}

impl Cue {
    fn of(feedback: Feedback) -> Self {
        match feedback {
            Feedback::Hover => Self { strength: 0.1, seconds: 0.01, pitch: None },
            Feedback::Step => Self { strength: 0.25, seconds: 0.015, pitch: Some(1.8) },
            Feedback::Press => Self { strength: 0.6, seconds: 0.04, pitch: Some(1.0) },
        }
    }
}

pub struct Surface {
    pub board: Board,
    pub cursor: Cursor,
    pointers: Pointers,
    contacts: [Contact; 2],
    /// The hands, and not the mouse, had the cursor last.
    by_hand: bool,
}

impl Surface {
    pub fn new(board: Board) -> Self {
        let cursor = Cursor::new(board.viewport.clone());
        Self { board, cursor, pointers: Pointers::new(Side::Right), contacts: [Contact::None; 2], by_hand: false }
    }

    /// Forgets where the hands were, or a board that reappears behind a finger would count as touched.
    pub fn forget_hands(&mut self, first: Side) {
        (self.pointers, self.contacts) = (Pointers::new(first), [Contact::None; 2]);
    }

    /// Lets go of everything, and presses nothing by that.
    pub fn release(&mut self) {
        self.forget_hands(self.pointers.side);
        self.cursor.withdraw();
        if self.board.is_whole() {
            self.board.hide_pointers();
        }
    }

    pub fn reach(&self, side: Side, aim: Aim, range: f32, world_scale: f32) -> Option<Reach> {
        let face = self.board.face()?;
        Reach::of(aim.at(face, world_scale), face.size / world_scale, range, self.contacts[side.index()])
    }

    /// Returns which hands are at it, point at it or just beside it, or press it.
    pub fn use_hands(&mut self, aims: [Option<Aim>; 2], frame: &Frame) -> [bool; 2] {
        let Some(face) = self.board.is_alive().then(|| self.board.face()).flatten() else { return [false; 2] };
        let size = face.size / frame.world_scale;
        let hands = aims.map(|aim| aim.map(|aim| aim.at(face, frame.world_scale)));
        let pointer = self.pointers.update(hands, size);
        for (side, hand) in Side::BOTH.into_iter().zip(hands) {
            let contact = match hand {
                Some(_) if pointer.down && self.pointers.side == side => Contact::Press,
                Some(hand) if hand.is_aiming_at(size) => Contact::Hover,
                _ => Contact::None,
            };
            self.contacts[side.index()] = contact;
            self.board.draw_pointer(side, hand.filter(|_| contact != Contact::None), false, face, frame.world_scale);
        }
        let in_use = self.contacts.map(|contact| contact != Contact::None);

        let at = pointer.at.map(|at| self.board.pixel(at, size));
        let feedback = match pointer.press.zip(at) {
            Some((press, at)) => self.cursor.press(at, press, false),
            // The mouse keeps a cursor that it is dragging with, or that no hand wants.
            None if !self.by_hand && (at.is_none() || self.cursor.is_down()) => return in_use,
            None if hands[self.pointers.side.index()].is_none() => {
                self.cursor.withdraw();
                None
            }
            None => self.cursor.move_to(at),
        };
        if !pointer.down {
            self.cursor.lift();
        }
        self.by_hand = at.is_some();
        self.respond(feedback, Some(self.pointers.side), frame);
        in_use
    }

    /// Moves the cursor to where the mouse's `ray` lands, and then clicks.
    pub fn use_mouse(&mut self, ray: Option<Aim>, click: Option<&Gd<InputEventMouseButton>>, frame: &Frame) {
        if !self.board.is_alive() || (self.by_hand && self.cursor.is_down()) {
            return;
        }
        let at = ray.zip(self.board.face()).and_then(|(ray, face)| {
            let ray = ray.at(face, 1.0);
            crossing(ray.tip, ray.direction).map(|point| self.board.pixel(point, face.size))
        });
        let mut feedback = self.cursor.move_to(at);
        self.by_hand = false;
        if let Some(click) = click {
            match (click.get_button_index(), click.is_pressed(), at) {
                (MouseButton::LEFT, true, Some(at)) => {
                    feedback = self.cursor.press(at, Press::Click, click.is_double_click());
                }
                (MouseButton::LEFT, ..) => self.cursor.lift(),
                (button, pressed, _) => self.cursor.click(button, pressed, false),
            }
        }
        self.respond(feedback, None, frame);
    }

    /// The grapple's reticle is hidden while a panel has the hands.
    pub fn draw_crosshair(&mut self, ray: Option<Aim>, world_scale: f32) {
        if let Some(face) = self.board.is_alive().then(|| self.board.face()).flatten() {
            self.board.draw_pointer(Side::Right, ray.map(|ray| ray.at(face, world_scale)), true, face, world_scale);
        }
    }

    fn respond(&mut self, feedback: Option<Feedback>, side: Option<Side>, frame: &Frame) {
        let Some(Cue { strength, seconds, pitch }) = feedback.map(Cue::of) else { return };
        if let Some(side) = side {
            devices::buzz(side, strength, seconds, &frame.settings);
        }
        if let Some(pitch) = pitch.filter(|_| self.board.is_alive()) {
            self.board.play(frame.sound.as_ref(), pitch);
        }
    }
}
