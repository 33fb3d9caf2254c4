//! The button that opens and closes the menu.

use freerun_core::settings::Action;

use crate::devices::{Buttons, Controllers, Desk, Reason};
use crate::settings::SettingsLink;

pub struct MenuButton {
    pub link: SettingsLink,
    pub desk: Desk,
    /// The settings or the controllers have changed, so the controls may no longer show them.
    pub outdated: bool,
    /// It has been pressed, and the menu has yet to act on that.
    pub pressed: bool,
    buttons: Buttons,
    controllers: Controllers,
    was_down: bool,
}

impl MenuButton {
    pub fn new(desk: Desk) -> Self {
        Self {
            link: SettingsLink::default(),
            desk,
            outdated: true,
            pressed: false,
            buttons: Buttons::default(),
            controllers: Controllers::default(),
            // A button that is down as the scene starts was pressed for something else.
            was_down: true,
        }
    }

    /// Whether the menu itself has to step in before the next reading.
    pub fn needs_upkeep(&self) -> bool {
        self.link.is_stale() || !self.desk.is_alive()
    }

    pub fn follow_bindings(&mut self) {
        let settings = self.link.resource();
        self.buttons.bind(&settings.bind().profile, self.controllers.kind(), |action| action == Action::Menu);
        self.outdated = true;
    }

    pub fn read(&mut self) {
        self.controllers.refresh();
        if !self.buttons.are_bound_for(self.controllers.kind()) {
            self.follow_bindings();
        }
        self.buttons.read_desk(&mut self.desk.state());
        self.buttons.read_controllers(&self.controllers);
        let is_down = self.buttons.is_down(Action::Menu);
        let is_taken = Reason::Rebinding.applies() || Reason::Away.applies();
        self.pressed |= !std::mem::replace(&mut self.was_down, is_down || is_taken) && is_down && !is_taken;
    }
}
