//! The menu's life from frame to frame. While it is closed, it only reads its button.

use std::cell::RefCell;
use std::rc::Rc;

use freerun_core::comfort::panel::Placement;
use godot::classes::node::ProcessMode;
use godot::prelude::*;

use super::context::Context;
use super::menu_button::MenuButton;
use super::node::FreerunMenu;
use super::parts::Parts;
use super::placing;
use super::session::Outcome;
use crate::deferred::defer;
use crate::devices::{Desk, Trackers, real_frame_seconds};
use crate::groups;
use crate::panel::Frame;
use crate::support::refuse;

impl FreerunMenu {
    pub(super) fn start(&mut self) {
        if self.button.is_none() {
            let button = Rc::new(RefCell::new(MenuButton::new(Desk::under(&mut self.base_mut()))));
            watch_while_closed(self.base().clone(), button.clone());
            self.button = Some(button);
        }
        crate::devices::watch_trackers(&self.base());
        let mut node = self.base_mut();
        if node.get_process_mode() == ProcessMode::INHERIT {
            node.set_process_mode(ProcessMode::ALWAYS);
        }
        node.set_process_internal(true);
        node.add_to_group(groups::MENUS);
        drop(node);
        self.invite_extensions();
    }

    fn invite_extensions(&mut self) {
        defer(&self.to_gd(), |this| {
            if let Some(mut tree) = this.get_tree_or_null() {
                tree.call_group(groups::MENU_EXTENSIONS, "menu_added", vslice![this]);
            }
        });
    }

    /// The parts, if they have been made and a script has freed none of them.
    pub(super) fn whole_parts(&mut self) -> Option<&mut Parts> {
        if let Some(broken) = self.parts.take_if(|parts| !parts.are_whole()) {
            refuse(&self.base().clone().upcast(), "keep its tabs", "one of its hidden nodes was freed");
            broken.free();
            self.invite_extensions();
        }
        self.parts.as_mut()
    }

    pub(super) fn parts(&mut self) -> &mut Parts {
        self.whole_parts();
        let parts = self.parts.take().unwrap_or_else(|| {
            let theme = self.theme.clone();
            Parts::under(&mut self.base_mut(), theme.as_ref())
        });
        self.parts.insert(parts)
    }

    /// A scene change must not leave the next scene paused, or its player without hands.
    pub(super) fn leave(&mut self) {
        self.is_open = false;
        let tree = self.base().get_tree();
        self.claim.release(tree);
        if let Some(parts) = self.whole_parts() {
            parts.board.show(false);
            parts.release_devices();
        }
    }

    /// Runs while the menu is open, and for one frame when a closed one has something to do.
    pub(super) fn process_frame(&mut self) {
        let Some(button) = self.button.clone() else { return };
        if !button.borrow().desk.is_alive() {
            let desk = Desk::under(&mut self.base_mut());
            button.borrow_mut().desk = desk;
        }
        if button.borrow().link.is_stale() {
            let mut button = button.borrow_mut();
            button.link.refresh(self.settings.clone(), self.base().get_parent());
            button.follow_bindings();
        }
        button.borrow_mut().read();
        let toggled = std::mem::take(&mut button.borrow_mut().pressed) && self.use_menu_button;
        if toggled || self.is_open || self.in_session {
            defer(&self.to_gd(), move |this| Self::run_session(this, toggled));
        } else {
            self.base_mut().set_process_internal(false);
        }
    }

    /// Runs in a physics tick, the only time at which the world can be queried.
    pub(super) fn find_room(&mut self) {
        self.base_mut().set_physics_process_internal(false);
        let (head, mask) = (Trackers::find().head().filter(|head| head.is_finite()), self.collision_mask);
        if let Some((parts, head)) = self.whole_parts().zip(head) {
            parts.placement = Some(placing::find_room(&parts.board, head, mask));
        }
    }

    /// Deferred, and with the menu not bound, since the controls run the game's handlers.
    fn run_session(mut this: Gd<Self>, toggled: bool) {
        let is_running = |this: &Gd<Self>| this.is_instance_valid() && this.is_inside_tree();
        if toggled && is_running(&this) {
            let act = if this.bind().is_open { Self::close } else { Self::open };
            act(this.clone());
        }
        if !is_running(&this) {
            return;
        }
        let session = this.bind_mut().parts().session.clone();
        let context = this.bind_mut().prepare_frame();
        let outcome = match context {
            Some(context) => session.borrow_mut().update(context),
            None => session.borrow_mut().end(),
        };
        if outcome == Outcome::Close && this.is_instance_valid() {
            Self::close(this);
        }
    }

    /// Puts the board in its place and reads the devices. `None` while the menu is closed.
    fn prepare_frame(&mut self) -> Option<Context> {
        let dt = real_frame_seconds(self.base().get_process_delta_time());
        let (mut button, parts) = (self.button.as_ref()?.borrow_mut(), self.parts.as_mut()?);
        self.in_session = self.is_open;
        let trackers = Trackers::find();
        let (head, in_headset, world_scale) =
            (trackers.head().filter(|head| head.is_finite()), trackers.has_head(), trackers.world_scale);
        let events = {
            let mut desk = button.desk.state();
            desk.modal = self.is_open && !in_headset;
            std::mem::replace(&mut desk.log, self.is_open.then(Vec::new)).unwrap_or_default()
        };
        if !self.is_open {
            return None;
        }

        let is_left_behind =
            |placement: &mut Placement| head.is_some_and(|head| placement.is_left_behind(head.position, world_scale));
        parts.placement.take_if(|placement| !in_headset || is_left_behind(placement));
        match parts.placement {
            Some(placement) => placing::place(&mut parts.board, placement),
            None if in_headset => parts.board.show(false),
            None => placing::fill_screen(&mut parts.board),
        }
        let context = Context {
            settings: button.link.resource(),
            outdated: std::mem::take(&mut button.outdated),
            trackers,
            placement: parts.placement,
            events,
            frame: Frame {
                tracking: placing::tracking_space(&parts.board),
                eyes: head.filter(|_| parts.placement.is_some()).map(|head| head.position),
                world_scale,
                settings: button.link.values,
                sound: self.press_sound.clone(),
                dt,
            },
        };
        drop(button);
        if in_headset && context.placement.is_none() {
            self.base_mut().set_physics_process_internal(true);
        }
        Some(context)
    }
}

/// A closed menu does not process, since each notification binds the node and that takes a lock. This handler reads
/// the button instead, and starts the processing when there is something to do.
fn watch_while_closed(mut menu: Gd<Node3D>, button: Rc<RefCell<MenuButton>>) {
    let (mut tree, owner) = (menu.get_tree(), menu.clone());
    let watch = owner.linked_callable("watch the menu button", move |_| {
        if menu.is_instance_valid() && !menu.is_processing_internal() && menu.is_inside_tree() && menu.can_process() {
            let mut button = button.borrow_mut();
            let needs_upkeep = button.needs_upkeep();
            if !needs_upkeep {
                button.read();
            }
            if needs_upkeep || button.pressed {
                menu.set_process_internal(true);
            }
        }
    });
    tree.connect("process_frame", &watch);
}
