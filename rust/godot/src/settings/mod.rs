//! The resources through which the menu, the effects and the player share state without knowing each other.

mod bindings;
mod event;
mod link;
mod properties;

use freerun_core::settings::{Field, Preset, Problem, Profile, SaveQueue, Settings, SettingsFile, Value};
use godot::classes::{Engine, ProjectSettings};
use godot::prelude::*;
pub use link::{SettingsLink, invalidate};
pub use properties::FreerunSettings;

const SHARED_PATH: &str = "user://freerun_settings.json";
/// The main loop holds the shared instance under this name, so it lasts exactly as long as the game.
const SHARED_META: &str = "_freerun_settings";

static SAVES: SaveQueue = SaveQueue::new();

fn finish_saving() {
    SAVES.flush().into_iter().for_each(|problem| godot_error!("FreerunSettings: {problem}"));
}

#[godot_api(secondary)]
impl FreerunSettings {
    /// The settings of every Freerun node that was given none of its own. They last through scene changes,
    /// and the player's choices are saved in `user://freerun_settings.json`.
    #[func]
    pub fn shared() -> Gd<Self> {
        let main_loop = Engine::singleton().get_main_loop();
        if let Some(main_loop) = &main_loop
            && main_loop.has_meta(SHARED_META)
            && let Ok(settings) = main_loop.get_meta(SHARED_META).try_to()
        {
            return settings;
        }
        let mut settings = Self::new_gd();
        settings.bind_mut().set_save_path(SHARED_PATH.into());
        if let Some(mut main_loop) = main_loop {
            main_loop.set_meta(SHARED_META, &settings.to_variant());
        }
        settings
    }

    /// Changes a setting as the player's own choice, which is saved. Assigning to the property is not saved.
    #[func]
    pub fn choose(&mut self, setting: GString, value: Variant) {
        let text = value.to_string();
        self.change(|profile| {
            let field = Settings::field(&setting.to_string())?;
            let value = match value.get_type() {
                VariantType::BOOL => Value::Flag(value.booleanize()),
                VariantType::STRING | VariantType::STRING_NAME => Value::Choice(&text),
                _ => Value::Number(value.try_to_relaxed().map_err(|_| field.refuse(&text))?),
            };
            profile.choose(field, value)
        });
    }

    /// Applies "gentle", "standard" or "intense" as the player's own choice.
    #[func]
    pub fn choose_preset(&mut self, preset: GString) {
        let Some(preset) = Preset::ALL.into_iter().find(|known| preset == known.name()) else {
            return godot_error!("FreerunSettings: there is no preset \"{preset}\"; use gentle, standard or intense");
        };
        self.change(|profile| {
            preset.values().into_iter().try_for_each(|(name, value)| profile.choose(Settings::field(name)?, value))
        });
    }

    /// The name of the preset that the settings match, or "" if they match none.
    #[func]
    fn get_preset(&self) -> GString {
        Preset::of(self.profile.values()).map_or("", Preset::name).into()
    }

    /// Drops the player's choices and bindings, back to the game's own values.
    #[func]
    pub fn reset(&mut self) {
        self.change(|profile| {
            profile.reset();
            Ok(())
        });
    }
}

impl FreerunSettings {
    /// Always within range.
    pub fn values(&self) -> Settings {
        *self.profile.values()
    }

    fn assign(&mut self, field: Result<&Field, Problem>, value: Value) {
        self.change(|profile| profile.set(field?, value));
    }

    /// Makes a change, saves it if it was the player's, and then tells everyone.
    pub fn change(&mut self, edit: impl FnOnce(&mut Profile) -> Result<(), Problem>) {
        let before = self.profile.clone();
        match edit(&mut self.profile) {
            Ok(()) => {}
            Err(problem @ Problem::Clamped { .. }) => godot_warn!("FreerunSettings: {problem}"),
            Err(problem) => godot_error!("FreerunSettings: {problem}"),
        }
        if self.profile.saved() != before.saved()
            && let Some(file) = &self.file
        {
            SAVES.push(file, self.profile.saved().clone());
            if self.save_in_background || self.is_in_play {
                crate::background::spawn(Box::new(finish_saving));
            } else {
                finish_saving();
            }
        }
        if (self.profile.values(), self.profile.bindings()) != (before.values(), before.bindings()) {
            self.announce();
        }
    }

    /// Makes changes that must not stall the frame, whatever `save_in_background` says.
    pub fn in_play<T>(&mut self, changes: impl FnOnce(&mut Self) -> T) -> T {
        self.is_in_play = true;
        let result = changes(self);
        self.is_in_play = false;
        result
    }

    fn announce(&mut self) {
        invalidate();
        let this = self.to_gd().to_variant();
        self.base_mut().emit_changed();
        // A handler has dropped the last other reference, and being destroyed inside a method would crash.
        if self.base().get_reference_count() <= 1 {
            Callable::from_fn("keep until idle", |_| ()).call_deferred(&[this]);
        }
    }

    fn load(&mut self) {
        self.file = None;
        // In the editor a player's choices would end up in the game's resource.
        if self.save_path.is_empty() || Engine::singleton().is_editor_hint() {
            return;
        }
        finish_saving();
        let path = ProjectSettings::singleton().globalize_path(&self.save_path).to_string();
        let saved = self.file.insert(SettingsFile::new(path)).read().unwrap_or_else(|problem| {
            godot_warn!("FreerunSettings: {problem}");
            Default::default()
        });
        for problem in self.profile.load(saved, &bindings::input_checker()) {
            godot_warn!("{}: {problem}", self.save_path);
        }
        self.announce();
    }
}
