//! What the player has asked of the menu's own controls, queued until the menu can act on it.

use std::cell::RefCell;
use std::rc::Rc;

use freerun_core::settings::{Action, Field, Preset, Value};
use godot::classes::{Button, TabBar};
use godot::prelude::*;

/// Signal handlers only queue these, so that none of them needs a borrow.
#[derive(Clone, Copy)]
pub enum Intent {
    Set(&'static Field, Value<'static>),
    Preset(Preset),
    MeasureHeight,
    Reset,
    Answer(bool),
    Rebind(Action),
    ResetButtons,
    Redraw,
    Close,
}

#[derive(Clone, Default)]
pub struct Intents(Rc<RefCell<Vec<Intent>>>);

impl Intents {
    pub fn note(&self, intent: Intent) {
        self.0.borrow_mut().push(intent);
    }

    pub fn take(&self) -> Vec<Intent> {
        self.0.take()
    }

    pub fn on_press(&self, button: &Gd<Button>, intent: Intent) {
        let intents = self.clone();
        button.signals().pressed().connect(move || intents.note(intent));
    }

    pub fn on_choice(&self, bar: &Gd<TabBar>, intent: impl Fn(usize) -> Intent + 'static) {
        let intents = self.clone();
        bar.signals().tab_selected().connect(move |index| {
            usize::try_from(index).into_iter().for_each(|index| intents.note(intent(index)));
        });
    }
}
