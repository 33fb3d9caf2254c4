//! The Freerun GDExtension: thin Godot classes over the pure crates.

mod background;
mod comfort;
mod connected;
mod convert;
mod deferred;
mod devices;
mod endless;
mod epoch;
mod fingers;
mod first_import;
mod grab;
mod groups;
mod hands;
mod lines;
mod map;
mod mechanisms;
mod menu;
mod panel;
pub mod player;
mod reach;
mod routes;
mod settings;
mod setup;
mod space;
mod support;
mod volumes;

#[allow(unsafe_code)]
mod entry {
    use godot::prelude::*;

    struct Freerun;

    #[gdextension]
    unsafe impl ExtensionLibrary for Freerun {
        fn on_stage_init(stage: InitStage) {
            if stage == InitStage::Editor {
                crate::first_import::prevent_crash_on_exit();
                crate::map::importer::add_before_first_scan();
            }
        }

        fn on_stage_deinit(_stage: InitStage) {
            crate::background::wait_for_threads();
        }
    }
}
