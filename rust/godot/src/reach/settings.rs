//! What a designer can set for the button.

use godot::classes::{EditorInterface, ProjectSettings};
use godot::prelude::*;
use godot::register::info::PropertyHint;

/// These two are the editor's, since they depend on the machine. A project must not choose what program is run.
pub const COMMAND: &str = "freerun/reach/command";
const SECONDS: &str = "freerun/reach/seconds";
const GOALS: &str = "freerun/reach/goals";

pub fn declare() {
    let (mut project, no_goals) = (ProjectSettings::singleton(), PackedStringArray::new().to_variant());
    if !project.has_setting(GOALS) {
        project.set_setting(GOALS, &no_goals);
    }
    project.set_initial_value(GOALS, &no_goals);
    project.set_as_basic(GOALS, true);

    let Some(mut editor) = EditorInterface::singleton().get_editor_settings() else { return };
    let all = [
        (COMMAND, "".to_variant(), PropertyHint::GLOBAL_FILE, ""),
        (SECONDS, 0.to_variant(), PropertyHint::RANGE, "0,600,1,or_greater,suffix:s"),
    ];
    for (name, default, hint, hint_string) in all {
        if !editor.has_setting(name) {
            editor.set_setting(name, &default);
        }
        editor.set_initial_value(name, &default, false);
        let kind = default.get_type().ord();
        let info = vdict! { "name" => name, "type" => kind, "hint" => hint.ord(), "hint_string" => hint_string };
        editor.add_property_info(&info);
    }
}

fn of_editor<T: FromGodot>(name: &str) -> Option<T> {
    EditorInterface::singleton().get_editor_settings()?.get_setting(name).try_to_relaxed().ok()
}

/// The program's path, if one is set.
pub fn command() -> Option<String> {
    of_editor::<GString>(COMMAND).map(|path| path.to_string()).filter(|path| !path.trim().is_empty())
}

/// The time budget, if one is set.
pub fn seconds() -> Option<i64> {
    of_editor(SECONDS).filter(|&seconds| seconds > 0)
}

/// The `targetname`s and classes that are goals in every map that has them.
pub fn goals() -> Vec<String> {
    let names: PackedStringArray = ProjectSettings::singleton().get_setting(GOALS).try_to().unwrap_or_default();
    names.as_slice().iter().map(GString::to_string).collect()
}
