//! How a node finds its settings and learns that they have changed, for the cost of reading one number.

use freerun_core::settings::Settings;
use godot::prelude::*;

use super::properties::FreerunSettings;
use crate::epoch::Epoch;

static EPOCH: Epoch = Epoch::new();

/// To be called when any settings change, or any node is given other settings.
pub fn invalidate() {
    EPOCH.advance();
}

#[derive(Default)]
pub struct SettingsLink {
    pub values: Settings,
    found: Option<Gd<FreerunSettings>>,
    epoch: u64,
}

impl SettingsLink {
    pub fn is_stale(&self) -> bool {
        self.epoch != EPOCH.now()
    }

    /// Whether `values` are the present ones of `settings`.
    pub fn is_current_for(&self, settings: &Gd<FreerunSettings>) -> bool {
        !self.is_stale() && self.found.as_ref().map(Gd::instance_id_unchecked) == Some(settings.instance_id_unchecked())
    }

    /// Follows `own`, or else the `settings` of the nearest node from `parent` up, or else the shared ones.
    pub fn refresh(&mut self, own: Option<Gd<FreerunSettings>>, parent: Option<Gd<Node>>) {
        // First, so that a change from another thread meanwhile is not missed.
        self.epoch = EPOCH.now();
        let mut ancestors = std::iter::successors(parent, |node| node.get_parent());
        let found = own.or_else(|| ancestors.find_map(|node| node.get("settings").try_to().ok()));
        self.values = self.found.insert(found.unwrap_or_else(FreerunSettings::shared)).bind().values();
    }

    pub fn resource(&self) -> Gd<FreerunSettings> {
        self.found.clone().unwrap_or_else(FreerunSettings::shared)
    }
}
