//! The keyboard for text fields: a board of buttons whose presses become key events.

use std::cell::RefCell;
use std::rc::Rc;

use freerun_core::comfort::keyboard::{self, Key, Layer, Repeat, SIZE, Shift, Target};
use freerun_core::comfort::panel::Placement;
use godot::classes::control::{FocusMode, LayoutPreset, SizeFlags};
use godot::classes::node::AutoTranslateMode;
use godot::classes::{Button, Control, HBoxContainer, InputEventKey, PanelContainer, Theme, VBoxContainer};
use godot::global::Key as Code;
use godot::prelude::*;

use super::board::{Board, Layering};
use super::hands::Frame;
use super::surface::Surface;

const THEME: &str = "res://addons/freerun/menu_theme.tres";
const PIXELS_PER_METRE: f32 = 2200.0;

pub struct Keyboard {
    pub surface: Surface,
    /// In tracking space. `None` while it is put away.
    placement: Option<Placement>,
    buttons: Vec<(Key, Gd<Button>)>,
    pressed: Rc<RefCell<Vec<Key>>>,
    layer: Layer,
    repeat: Repeat,
}

impl Keyboard {
    pub fn under(parent: &mut Node, theme: Option<&Gd<Theme>>) -> Self {
        let mut board = Board::under(parent, Layering::Overlay);
        board.root.set_name("Keyboard");
        board.resize(SIZE, SIZE * PIXELS_PER_METRE);
        let mut root = Control::new_alloc();
        root.set_theme(menu_theme().as_ref());
        // Keys keep their places in a right-to-left language.
        root.set_layout_direction(godot::classes::control::LayoutDirection::LTR);
        board.viewport.add_child(&root);
        root.set_anchors_and_offsets_preset(LayoutPreset::FULL_RECT);
        let (mut back, mut column) = (PanelContainer::new_alloc(), VBoxContainer::new_alloc());
        back.set_theme(theme);
        back.set_theme_type_variation("FreerunBack");
        root.add_child(&back);
        back.set_anchors_and_offsets_preset(LayoutPreset::FULL_RECT);
        back.add_child(&column);

        let (pressed, mut buttons) = (Rc::<RefCell<Vec<Key>>>::default(), Vec::new());
        for keys in keyboard::rows() {
            let mut row = HBoxContainer::new_alloc();
            row.set_v_size_flags(SizeFlags::EXPAND_FILL);
            row.set_theme_type_variation("FreerunKeys");
            column.add_child(&row);
            for key in keys {
                let (button, pressed) = (button_for(key), pressed.clone());
                button.signals().button_down().connect(move || pressed.borrow_mut().push(key));
                row.add_child(&button);
                buttons.push((key, button));
            }
        }
        let mut surface = Surface::new(board);
        surface.cursor.holds_touches = true;
        Self { surface, placement: None, buttons, pressed, layer: Layer::default(), repeat: Repeat::default() }
    }

    pub fn is_shown(&self) -> bool {
        self.placement.is_some() && self.surface.board.is_alive()
    }

    /// Keeps it with the player. It stays where it opened until they walk off.
    pub fn show(&mut self, frame: &Frame, target: impl FnOnce() -> Option<Target>) {
        let Some(eyes) = frame.eyes else { return self.hide() };
        if self.placement.is_none_or(|placement| placement.is_left_behind(eyes, frame.world_scale)) {
            self.hide();
            self.placement = target().map(|target| keyboard::place(eyes, target, frame.world_scale));
            self.set_layer(Layer::default());
        }
        if let Some(Placement { pose, scale }) = self.placement {
            self.surface.board.put(frame.tracking, pose, scale, false);
        }
    }

    pub fn hide(&mut self) {
        if self.placement.take().is_some() && self.surface.board.is_whole() {
            self.surface.release();
            self.surface.board.show(false);
        }
    }

    /// The keys that have been pressed since the last call, with what each types.
    pub fn take_presses(&mut self, dt: f32) -> Vec<(Key, Option<char>)> {
        let mut keys = self.pressed.take();
        keys.iter().for_each(|&key| self.repeat.start(key));
        keys.extend(self.repeat.update(self.surface.cursor.is_down(), dt));
        let mut press = |key| {
            let layer = self.layer;
            if layer.after(key) != layer {
                self.set_layer(layer.after(key));
            }
            (key, layer.character(key))
        };
        keys.into_iter().map(&mut press).collect()
    }

    fn set_layer(&mut self, layer: Layer) {
        self.layer = layer;
        for (key, button) in self.buttons.iter_mut().filter(|(_, button)| button.is_instance_valid()) {
            let (text, is_on) = match (*key, layer.shift) {
                (Key::Text(' ', _), _) => ("Space", false),
                (Key::Text(..), _) => {
                    button.set_text(&String::from_iter(layer.character(*key)));
                    continue;
                }
                (Key::Shift, Shift::Locked) => ("Caps lock", true),
                (Key::Shift, shift) => ("Shift", shift == Shift::Once),
                (Key::Symbols, _) => (if layer.symbols { "abc" } else { "#+=" }, false),
                (Key::Backspace, _) => ("Backspace", false),
                (Key::Enter, _) => ("Enter", false),
                (Key::Left, _) => ("‹", false),
                (Key::Right, _) => ("›", false),
                (Key::Hide, _) => ("Hide", false),
            };
            button.set_text(text);
            if *key == Key::Shift {
                button.set_theme_type_variation(if is_on { "FreerunLitKey" } else { "FreerunWideKey" });
            }
        }
    }
}

/// The event for a key that the text field should get.
pub fn event_for(key: Key, character: Option<char>, pressed: bool) -> Option<Gd<InputEventKey>> {
    let mut event = InputEventKey::new_gd();
    event.set_pressed(pressed);
    match (key, character) {
        (_, Some(character)) => event.set_unicode(u32::from(character)),
        (Key::Backspace, _) => event.set_keycode(Code::BACKSPACE),
        (Key::Enter, _) => event.set_keycode(Code::ENTER),
        (Key::Left, _) => event.set_keycode(Code::LEFT),
        (Key::Right, _) => event.set_keycode(Code::RIGHT),
        _ => return None,
    }
    Some(event)
}

pub fn menu_theme() -> Option<Gd<Theme>> {
    try_load(THEME).inspect_err(|_| godot_error!("{THEME} is missing, so the menu and the keyboard are unstyled")).ok()
}

fn button_for(key: Key) -> Gd<Button> {
    let mut button = Button::new_alloc();
    // The text field keeps the focus.
    button.set_focus_mode(FocusMode::NONE);
    button.set_h_size_flags(SizeFlags::EXPAND_FILL);
    button.set_stretch_ratio(key.width());
    button.set_clip_text(true);
    if key.width() > 1.0 {
        button.set_theme_type_variation("FreerunWideKey");
    } else {
        button.set_theme_type_variation("FreerunKey");
        button.set_auto_translate_mode(AutoTranslateMode::DISABLED);
    }
    button
}
