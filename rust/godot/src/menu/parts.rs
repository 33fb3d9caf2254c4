//! The nodes and state that the menu makes when it is first needed.

use std::cell::RefCell;
use std::rc::Rc;

use freerun_core::comfort::panel::Placement;
use godot::classes::Theme;
use godot::prelude::*;

use super::layout::Layout;
use super::placing;
use super::session::Session;
use crate::panel::Board;

pub struct Parts {
    pub board: Board,
    pub layout: Layout,
    /// In tracking space. `None` until a physics tick has found room for it.
    pub placement: Option<Placement>,
    /// It runs the game's handlers, which may call the menu, so it must be usable while the menu is not bound.
    pub session: Rc<RefCell<Session>>,
    /// The board and the frame round the tabs. A game may free a tab's rows, but none of these.
    essentials: Vec<Gd<Node>>,
}

impl Parts {
    pub fn under(menu: &mut Node, theme: Option<&Gd<Theme>>) -> Self {
        let mut board = placing::new_board(menu);
        let layout = Layout::new(&mut board.viewport, theme);
        let essentials = board.nodes();
        let session = Rc::new(RefCell::new(Session::new(board.clone(), layout.clone())));
        Self { board, layout, placement: None, session, essentials }
    }

    /// False once a script has freed a node that the menu can't do without.
    pub fn are_whole(&self) -> bool {
        self.essentials.iter().all(Gd::is_instance_valid)
    }

    /// Gives the hands, keys and mouse back to the game.
    pub fn release_devices(&self) {
        self.session.try_borrow_mut().iter_mut().for_each(|session| session.release_devices());
    }

    pub fn free(self) {
        self.release_devices();
        self.essentials.into_iter().filter(Gd::is_instance_valid).for_each(|mut node| node.queue_free());
    }
}
