//! Keeps `godot --headless --import` from crashing in a project that has not seen the extension before.
//!
//! On finding a new extension, the editor reloads its class reference on a thread, which ends by queueing a call for
//! the main thread. `--import` quits sooner, and that call then runs on freed data (godotengine/godot#111048).

use godot::classes::{DisplayServer, EditorInterface, Engine};
use godot::prelude::*;

use crate::deferred::defer;

pub fn prevent_crash_on_exit() {
    let engine = Engine::singleton();
    let found_by_running_editor = engine.is_editor_hint() && engine.get_main_loop().is_some();
    if found_by_running_editor && DisplayServer::singleton().get_name() == "headless" {
        defer(&engine, |_| wait_for_class_reference());
    }
}

/// The inspector waits for that thread before it shows anything, so its call is queued while the editor still runs.
fn wait_for_class_reference() {
    if let Some(mut inspector) = EditorInterface::singleton().get_inspector() {
        let shown = inspector.get_edited_object();
        inspector.edit(&Resource::new_gd());
        inspector.edit(shown.as_ref());
    }
}
