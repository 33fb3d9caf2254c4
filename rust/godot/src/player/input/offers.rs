//! Gives the sprint and glide actions their buttons, in a game that has those moves.

use freerun_core::abilities::Abilities;
use freerun_core::settings::Action;
use godot::prelude::*;

use crate::deferred::defer;
use crate::settings::FreerunSettings;

#[derive(Default)]
pub struct Offers {
    /// The actions whose moves this player has ever had. A game that switches sprinting off while the player is out
    /// of breath must not move their keys about.
    actions: Vec<Action>,
    /// The settings that know of them.
    told: Option<InstanceId>,
}

impl Offers {
    pub fn follow(&mut self, player: InstanceId, abilities: Abilities, settings: &Gd<FreerunSettings>) {
        for (action, has_move) in [(Action::Sprint, abilities.can_sprint), (Action::Glide, abilities.can_glide)] {
            if has_move && !self.actions.contains(&action) {
                self.actions.push(action);
                self.told = None;
            }
        }
        let id = settings.instance_id_unchecked();
        if self.told.replace(id) != Some(id) {
            let actions = self.actions.clone();
            // Deferred, since a handler of the settings' `changed` may call the player.
            defer(settings, move |mut settings| settings.bind_mut().offer(player, &actions));
        }
    }
}
