//! The project's OpenXR action map, and the one that the addon ships.

use std::cell::OnceCell;

use godot::classes::open_xr_action::ActionType;
use godot::classes::{OpenXrAction, OpenXrActionMap, OpenXrActionSet, ProjectSettings, ResourceLoader};
use godot::prelude::*;

pub const SETTING: &str = "xr/openxr/default_action_map";
pub const SHIPPED: &str = "res://addons/freerun/openxr_action_map.tres";

/// The buttons, triggers and sticks of the project's map, loaded when first asked for.
#[derive(Default)]
pub struct ProjectInputs(OnceCell<Vec<String>>);

impl ProjectInputs {
    pub fn has(&self, name: &StringName) -> bool {
        self.0.get_or_init(|| inputs_of(&project_path())).contains(&name.to_string())
    }
}

/// The inputs that the project would lose by taking the shipped map.
pub fn own_inputs() -> Vec<String> {
    let shipped = inputs_of(&SHIPPED.into());
    inputs_of(&project_path()).into_iter().filter(|input| !shipped.contains(input)).collect()
}

fn project_path() -> GString {
    ProjectSettings::singleton().get_setting_with_override(SETTING).try_to().unwrap_or_default()
}

fn inputs_of(path: &GString) -> Vec<String> {
    let map = ResourceLoader::singleton().exists(path).then(|| try_load::<OpenXrActionMap>(path).ok()).flatten();
    // A map empties this array when it is freed, so it must be kept.
    let sets = map.as_ref().map(|map| map.get_action_sets()).unwrap_or_default();
    let actions = sets.iter_shared().filter_map(|set| set.try_to::<Gd<OpenXrActionSet>>().ok());
    let actions = actions.flat_map(|set| set.get_actions().iter_shared().collect::<Vec<_>>());
    // As numbers, since Godot leaves the haptic type out of its enum and the typed getter panics at it.
    let inputs = [ActionType::BOOL, ActionType::FLOAT, ActionType::VECTOR2].map(|kind| kind.ord().to_variant());
    actions
        .filter_map(|action| action.try_to::<Gd<OpenXrAction>>().ok())
        .filter(|action| inputs.contains(&action.get("action_type")))
        .map(|action| action.get_name().to_string())
        .collect()
}
