//! `FreerunMenu`: its properties, and opening and closing it.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::notify::Node3DNotification;
use godot::classes::{AudioStream, Control, Theme};
use godot::prelude::*;

use super::menu_button::MenuButton;
use super::parts::Parts;
use crate::devices::{Claim, Reason, settle_pause};
use crate::settings::{self, FreerunSettings};
use crate::support::in_editor;

/// A panel in the world from which the player changes every setting, and to which a game adds its own tabs.
///
/// It opens on the menu button, within reach and clear of walls, and works while the game is paused. Buttons are
/// pressed by touch, sliders are grabbed, and a pointer, the mouse, the keys and a gamepad work too.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct FreerunMenu {
    /// If empty: those of the nearest ancestor that has `settings`, or else the shared ones.
    #[export]
    #[var(set)]
    pub(super) settings: Option<Gd<FreerunSettings>>,
    /// Pauses the scene tree for as long as it is open.
    #[export]
    pause_while_open: bool,
    /// Whether the player's menu button opens and closes it.
    #[export]
    #[init(val = true)]
    pub(super) use_menu_button: bool,
    /// The physics layers that it keeps clear of.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    pub(super) collision_mask: u32,
    /// Laid over `addons/freerun/menu_theme.tres`, so it need hold only what differs.
    #[export]
    #[var(set)]
    pub(super) theme: Option<Gd<Theme>>,
    /// Played for each press, and higher for each step of a slider. If empty, a soft click.
    #[export]
    pub(super) press_sound: Option<Gd<AudioStream>>,
    pub(super) is_open: bool,
    pub(super) claim: Claim,
    /// Shared with the handler that reads it while the menu is closed.
    pub(super) button: Option<Rc<RefCell<MenuButton>>>,
    /// The session has yet to be told that the menu has closed.
    pub(super) in_session: bool,
    /// Made when first needed.
    pub(super) parts: Option<Parts>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for FreerunMenu {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::INTERNAL_PROCESS => self.process_frame(),
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => self.find_room(),
            Node3DNotification::READY if !in_editor() => self.start(),
            Node3DNotification::ENTER_TREE | Node3DNotification::TRANSLATION_CHANGED => settings::invalidate(),
            Node3DNotification::EXIT_TREE => self.leave(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        crate::comfort::warn_unless_under_origin(&self.base(), "it will trail behind a moving player")
    }
}

#[godot_api]
impl FreerunMenu {
    /// It has opened.
    #[signal]
    fn opened();

    /// It has closed.
    #[signal]
    fn closed();

    /// Opens it in front of the player, or brings it back there.
    #[func(gd_self)]
    pub(super) fn open(mut this: Gd<Self>) {
        if !this.is_inside_tree() || in_editor() {
            return godot_error!("FreerunMenu: it can open only inside a running scene tree");
        }
        this.bind_mut().parts().placement = None;
        this.set_physics_process_internal(true);
        this.set_process_internal(true);
        Self::set_open(this, true);
    }

    /// Closes it. A question that is waiting for an answer is dropped.
    #[func(gd_self)]
    pub(super) fn close(this: Gd<Self>) {
        Self::set_open(this, false);
    }

    /// Whether it is open.
    #[func]
    fn is_open(&self) -> bool {
        self.is_open
    }

    /// Where a point of `control` is in the world, from (0, 0) at its top left to (1, 1) at its bottom right.
    /// It is right from two frames after the control came into view.
    #[func]
    fn get_point_on(
        &mut self,
        control: Option<Gd<Control>>,
        #[opt(default = Vector2::splat(0.5))] point: Vector2,
    ) -> Vector3 {
        let board = &self.parts().board;
        control.and_then(|control| board.point_on(&control, point)).unwrap_or_else(|| {
            godot_error!("FreerunMenu: get_point_on needs a control of this menu, inside the scene tree");
            Vector3::ZERO
        })
    }

    /// Internal: a tracker has come, gone or changed its profile.
    #[func(gd_self)]
    fn _on_trackers_changed(this: Gd<Self>) {
        crate::devices::note_tracker_change(&this);
    }

    #[func]
    fn set_settings(&mut self, settings: Option<Gd<FreerunSettings>>) {
        self.settings = settings;
        settings::invalidate();
    }

    #[func]
    fn set_theme(&mut self, theme: Option<Gd<Theme>>) {
        self.theme = theme.clone();
        if let Some(mut themed) = self.whole_parts().map(|parts| parts.layout.themed.clone()) {
            // A game's own control may call the menu when its theme changes.
            let _reentrant = self.base_mut();
            themed.set_theme(theme.as_ref());
        }
    }
}

impl FreerunMenu {
    fn set_open(mut this: Gd<Self>, open: bool) {
        let mut menu = this.bind_mut();
        if std::mem::replace(&mut menu.is_open, open) == open {
            return;
        }
        let (tree, pauses) = (menu.base().get_tree(), open && menu.pause_while_open);
        menu.claim.set(Reason::Pause, pauses);
        menu.parts().board.show(false);
        drop(menu);
        settle_pause(tree);
        if this.is_instance_valid() {
            this.emit_signal(if open { "opened" } else { "closed" }, &[]);
        }
    }
}
