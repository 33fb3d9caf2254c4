//! What an open menu reads in each frame.

use freerun_core::comfort::panel::Placement;
use godot::classes::InputEvent;
use godot::prelude::*;

use crate::devices::Trackers;
use crate::panel::Frame;
use crate::settings::FreerunSettings;

pub struct Context {
    pub settings: Gd<FreerunSettings>,
    /// The controls may no longer show the settings.
    pub outdated: bool,
    pub trackers: Trackers,
    pub placement: Option<Placement>,
    pub events: Vec<Gd<InputEvent>>,
    pub frame: Frame,
}
