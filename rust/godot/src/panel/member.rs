//! What a `FreerunPanel` shares with its viewport's router, which then needs no bind to work it.

use std::cell::{Cell, RefCell};

use godot::classes::AudioStream;
use godot::classes::sub_viewport::UpdateMode;
use godot::prelude::*;

use super::board::Board;
use super::hands::Frame;
use super::screen::Screen;

/// The panel's properties.
#[derive(Clone, Default)]
pub struct Options {
    pub interactive: bool,
    pub pointer_range: f32,
    pub collision_mask: u32,
    pub always_redraw: bool,
    pub press_sound: Option<Gd<AudioStream>>,
}

pub struct Member {
    pub node: Gd<Node3D>,
    pub board: Board,
    /// Borrowed while the game's handlers run. They may call the panel, which therefore never borrows it.
    pub screen: RefCell<Screen>,
    pub options: RefCell<Options>,
    /// The router that it belongs to, while it is in the scene tree.
    pub router: Cell<Option<InstanceId>>,
    /// The player is close enough for it to be worth a look in every frame. `None` until that has been measured.
    pub is_near: Cell<Option<bool>>,
    redraws: Cell<Option<bool>>,
}

impl Member {
    pub fn new(node: Gd<Node3D>, board: Board) -> Self {
        let screen = RefCell::new(Screen::new(board.clone()));
        let (options, router, is_near, redraws) = Default::default();
        Self { node, board, screen, options, router, is_near, redraws }
    }

    /// Whether the player can work it now. Any handler may change that.
    pub fn is_usable(&self) -> bool {
        self.is_near.get() == Some(true)
            && self.options.borrow().interactive
            && self.board.is_alive()
            && self.node.is_visible_in_tree()
            && self.node.can_process()
    }

    pub fn leave(&self) {
        self.router.set(None);
    }

    /// Has the panel make anew whatever it lacks: its board, or a router.
    pub fn mend(&self) {
        if self.node.is_instance_valid() {
            self.node.clone().call_deferred("_mend", &[]);
        }
    }

    pub fn range(&self) -> f32 {
        self.options.borrow().pointer_range
    }

    /// `frame`, with this panel's sound.
    pub fn frame(&self, frame: &Frame) -> Frame {
        Frame { sound: self.options.borrow().press_sound.clone(), ..frame.clone() }
    }

    /// Has it drawn in this frame, if a camera sees it, or not. The first picture is drawn in any case.
    pub fn redraw(&self, wanted: bool) {
        let last = self.redraws.get();
        let wanted = wanted || last.is_none() || self.options.borrow().always_redraw;
        if last != Some(wanted) && self.board.viewport.is_instance_valid() {
            self.redraws.set(Some(wanted));
            let mode = match (last, wanted) {
                (None, _) if !self.options.borrow().always_redraw => UpdateMode::ALWAYS,
                (_, true) => UpdateMode::WHEN_VISIBLE,
                (_, false) => UpdateMode::DISABLED,
            };
            self.board.viewport.clone().set_update_mode(mode);
        }
    }
}
