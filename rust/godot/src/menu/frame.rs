//! The menu's life from frame to frame. While it is closed, it only reads its button.

use std::cell::RefCell;
use std::rc::Rc;

use freerun_core::comfort::panel::Placement;
use freerun_core::settings::{Action, Controller};
use godot::classes::node::ProcessMode;
use godot::prelude::*;

use super::FreerunMenu;
use super::board::Board;
use super::layout::Layout;
use super::session::{Outcome, Scene, Session};
use crate::devices::{Buttons, Controllers, FreerunDesk, Reason, Trackers, real_frame_seconds};
use crate::groups;
use crate::settings::{FreerunSettings, SettingsLink};
use crate::support::{Weak, refuse};

pub struct Watch {
    link: SettingsLink,
    buttons: Buttons,
    controllers: Controllers,
    /// The kind that `buttons` are bound for.
    controller: Controller,
    desk: Weak<FreerunDesk>,
    was_pressed: bool,
    /// The controls may no longer show the settings.
    outdated: bool,
    /// The session has yet to be told that the menu has closed.
    in_session: bool,
}

pub struct Parts {
    pub board: Board,
    pub layout: Layout,
    /// In tracking space. `None` until a physics tick has found room for it.
    pub placement: Option<Placement>,
    /// Apart from the menu, because it runs the game's handlers, and they call the menu.
    session: Rc<RefCell<Session>>,
    /// The board and the frame round the tabs. Unlike a tab's rows, none of them can be spared.
    essentials: Vec<Gd<Node>>,
}

impl FreerunMenu {
    pub(super) fn start(&mut self) {
        if self.watch.is_none() {
            let desk = FreerunDesk::under(&mut self.base_mut());
            let (link, buttons, controllers, controller) = Default::default();
            self.watch = Some(Watch {
                link,
                buttons,
                controllers,
                controller,
                desk,
                was_pressed: true,
                outdated: true,
                in_session: false,
            });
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
        self.run_deferred_gd(|this| {
            if let Some(mut tree) = this.is_instance_valid().then(|| this.get_tree_or_null()).flatten() {
                tree.call_group(groups::MENU_EXTENSIONS, "menu_added", vslice![this]);
            }
        });
    }

    /// The parts, if they have been made and a script has freed none of them.
    pub(super) fn whole_parts(&mut self) -> Option<&mut Parts> {
        if let Some(broken) = self.parts.take_if(|parts| !parts.essentials.iter().all(Gd::is_instance_valid)) {
            refuse(&self.base().clone().upcast(), "keep its tabs", "one of its hidden nodes was freed");
            broken.session.try_borrow_mut().iter_mut().for_each(|session| session.release_devices());
            broken.essentials.into_iter().filter(Gd::is_instance_valid).for_each(|mut node| node.queue_free());
            self.invite_extensions();
        }
        self.parts.as_mut()
    }

    pub(super) fn parts(&mut self) -> &mut Parts {
        self.whole_parts();
        let parts = self.parts.take().unwrap_or_else(|| {
            let mut board = Board::under(&mut self.base_mut());
            let layout = Layout::new(&mut board.viewport, self.theme.as_ref());
            let essentials = board.nodes();
            let session = Rc::new(RefCell::new(Session::new(board.clone(), layout.clone())));
            Parts { board, layout, placement: None, session, essentials }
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
            parts.session.try_borrow_mut().iter_mut().for_each(|session| session.release_devices());
        }
    }

    pub(super) fn watch_devices(&mut self) {
        if self.watch.as_ref().is_some_and(|watch| watch.link.is_stale()) {
            let (own, parent) = (self.settings.clone(), self.base().get_parent());
            self.watch.iter_mut().for_each(|watch| watch.follow_settings(own.clone(), parent.clone()));
        }
        let Some(desk) = self.desk() else { return };
        let Some(watch) = &mut self.watch else { return };
        let toggled = watch.is_button_pressed(desk) && self.use_menu_button;
        if toggled || self.is_open || watch.in_session {
            self.run_deferred_gd(move |this| Self::work(this, toggled));
        }
    }

    /// Made anew if a script has freed it.
    fn desk(&mut self) -> Option<Gd<FreerunDesk>> {
        self.watch.as_ref()?.desk.get().or_else(|| {
            let desk = FreerunDesk::under(&mut self.base_mut());
            let watch = self.watch.as_mut()?;
            watch.desk = desk;
            watch.desk.get()
        })
    }

    /// Physics may be asked questions only during its tick.
    pub(super) fn find_room(&mut self) {
        self.base_mut().set_physics_process_internal(false);
        let (head, mask) = (Trackers::find().head().filter(|head| head.is_finite()), self.collision_mask);
        if let Some((parts, head)) = self.whole_parts().zip(head) {
            parts.placement = Some(parts.board.find_room(head, mask));
        }
    }

    fn work(mut this: Gd<Self>, toggled: bool) {
        let is_running = |this: &Gd<Self>| this.is_instance_valid() && this.is_inside_tree();
        if toggled && is_running(&this) {
            let act = if this.bind().is_open { Self::close } else { Self::open };
            act(this.clone());
        }
        if !is_running(&this) {
            return;
        }
        let session = this.bind_mut().parts().session.clone();
        let scene = this.bind_mut().survey();
        let outcome = match scene {
            Some(scene) => session.borrow_mut().work(scene),
            None => session.borrow_mut().end(),
        };
        if outcome == Outcome::Close && this.is_instance_valid() {
            Self::close(this);
        }
    }

    /// Puts the board in its place and reads the devices. `None` while the menu is closed.
    fn survey(&mut self) -> Option<Scene> {
        let dt = real_frame_seconds(self.base().get_process_delta_time());
        let mut desk = self.desk()?;
        let (watch, parts) = (self.watch.as_mut()?, self.parts.as_mut()?);
        watch.in_session = self.is_open;
        let trackers = Trackers::find();
        let (head, in_headset, world_scale) =
            (trackers.head().filter(|head| head.is_finite()), trackers.has_head(), trackers.world_scale);
        let events = {
            let mut desk = desk.bind_mut();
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
            Some(placement) => parts.board.place(placement),
            None if in_headset => parts.board.show(false),
            None => parts.board.fill_screen(),
        }
        let scene = Scene {
            settings: watch.link.resource(),
            outdated: std::mem::take(&mut watch.outdated),
            trackers,
            placement: parts.placement,
            events,
            sound: self.press_sound.clone(),
            dt,
        };
        if in_headset && scene.placement.is_none() {
            self.base_mut().set_physics_process_internal(true);
        }
        Some(scene)
    }
}

impl Watch {
    fn follow_settings(&mut self, own: Option<Gd<FreerunSettings>>, parent: Option<Gd<Node>>) {
        self.link.refresh(own, parent);
        self.follow_bindings();
    }

    fn follow_bindings(&mut self) {
        self.controller = self.controllers.kind();
        self.buttons.bind(&self.link.resource().bind().profile, self.controller, |action| action == Action::Menu);
        self.outdated = true;
    }

    fn is_button_pressed(&mut self, mut desk: Gd<FreerunDesk>) -> bool {
        let on_desk = self.buttons.read_desk(&mut desk.bind_mut());
        self.controllers.refresh();
        if self.controller != self.controllers.kind() {
            self.follow_bindings();
        }
        let is_down = on_desk.with(self.buttons.read_controllers(&self.controllers)).has(Action::Menu);
        let is_taken = Reason::Rebinding.applies() || Reason::Away.applies();
        !std::mem::replace(&mut self.was_pressed, is_down || is_taken) && is_down && !is_taken
    }
}
