//! Freerun's own tabs, made from the table of settings.

use freerun_core::settings::{Action, Field, Kind, Preset, Profile, Settings, Value, reverses};
use godot::classes::{Button, CheckButton, Control, HSlider, TabBar};
use godot::prelude::*;

use super::context::Context;
use super::intent::{Intent, Intents};
use super::layout::{Layout, add};
use super::rows::{self, SliderRange, SliderRow, describe, title};
use crate::settings::FreerunSettings;

pub struct SettingsTabs {
    layout: Layout,
    controls: Vec<(&'static Field, Gd<Control>)>,
    presets: Gd<TabBar>,
    measure: Gd<Button>,
    /// The row for `sprint_style`, and whether the game had sprinting when it was last shown.
    sprint_row: Option<(Gd<Control>, bool)>,
    /// A slider's value that is not yet the player's choice, because they still hold it.
    held: Option<(&'static Field, Value<'static>)>,
    /// What a yes to the question on show would do.
    asked: Option<Intent>,
}

impl SettingsTabs {
    pub fn new(mut layout: Layout, intents: &Intents) -> Self {
        let presets = rows::choice(Preset::ALL.map(|preset| title(preset.name())));
        intents.on_choice(&presets, |index| Intent::Preset(Preset::ALL[index]));
        let mut row = rows::labelled(&"Preset".into(), &[presets.clone().upcast()]);
        describe(&mut row, "preset", "Gentle protects the most. Intense holds nothing back.");
        let mut page = layout.add(&Settings::FIELDS[0].starts_group.into(), false).page;
        page.add_child(&row);

        let (mut controls, mut sprint_row) = (Vec::new(), None);
        for (index, field) in Settings::FIELDS.iter().enumerate() {
            if index > 0 && !field.starts_group.is_empty() {
                page = layout.add(&field.starts_group.into(), false).page;
            }
            let SettingRow { mut row, control } = row_for(field, intents);
            describe(&mut row, field.name, field.help);
            page.add_child(&row);
            if field.name == "sprint_style" {
                sprint_row = Some((row, true));
            }
            controls.push((field, control));
        }

        let mut add_button = |tab: &str, text: &str, intent| {
            let mut page = layout.find(&tab.into()).unwrap_or_else(|| layout.add(&tab.into(), false)).page;
            let button = add(&mut page, rows::button(&text.into()));
            intents.on_press(&button, intent);
            button
        };
        let mut measure = add_button("Body", "Measure my height", Intent::MeasureHeight);
        describe(&mut measure, "measure", "Stand or sit upright, as you will play, and press.");
        let mut reset = add_button("Controls", "Reset everything", Intent::Reset);
        describe(&mut reset, "reset", "Go back to the game's own settings and buttons.");
        intents.on_press(&layout.question.yes, Intent::Answer(true));
        intents.on_press(&layout.question.no, Intent::Answer(false));
        Self { layout, controls, presets, measure, sprint_row, held: None, asked: None }
    }

    /// A game may have freed any of the controls.
    pub fn show(&mut self, profile: &Profile, in_headset: bool) {
        let (settings, sprints) = (profile.values(), profile.bindings().offers(Action::Sprint));
        // Only on a change, so that a row that the game has hidden stays hidden.
        if let Some((row, had_sprint)) = &mut self.sprint_row
            && std::mem::replace(had_sprint, sprints) != sprints
            && row.is_instance_valid()
        {
            row.set_visible(sprints);
        }
        let held = self.held.map(|(field, _)| field.name);
        for (field, control) in
            self.controls.iter_mut().filter(|(field, control)| control.is_instance_valid() && Some(field.name) != held)
        {
            match ((field.get)(settings), field.kind) {
                (Value::Flag(on), _) => control.clone().cast::<CheckButton>().set_pressed_no_signal(on),
                (Value::Number(number), _) => control.clone().cast::<HSlider>().set_value_no_signal(number.into()),
                (Value::Choice(name), Kind::Choice(names)) => {
                    select(&mut control.clone().cast(), names.iter().position(|&known| known == name));
                }
                _ => {}
            }
        }
        if self.presets.is_instance_valid() {
            select(&mut self.presets, Preset::of(settings).map(|preset| preset as usize));
        }
        if self.measure.is_instance_valid() {
            self.measure.set_disabled(!in_headset);
        }
    }

    pub fn act(&mut self, intent: Intent, context: &mut Context) {
        match intent {
            Intent::Set(field, value) => {
                self.commit_other(field, context);
                self.held = Some((field, value));
                // Walk gain waits for the release: changing it during a drag could throw the player off balance.
                if field.name != "walk_gain" {
                    context.settings.bind_mut().change(|profile| profile.preview(field, value));
                }
            }
            Intent::Preset(preset) => context.settings.bind_mut().in_play(|it| it.choose_preset(preset.name().into())),
            Intent::MeasureHeight => {
                let Some(head) = context.trackers.head().filter(|head| head.is_finite()) else { return };
                let height = Value::Number((head.position.y / context.trackers.world_scale * 100.0).round() / 100.0);
                let measure = |profile: &mut Profile| {
                    profile.choose(Settings::field(profile.values().calibrated_field())?, height)
                };
                context.settings.bind_mut().in_play(|it| it.change(measure));
            }
            Intent::Reset => {
                self.asked = Some(intent);
                self.layout.ask(
                    "Reset everything?",
                    "All of your settings and buttons go back to the game's own.",
                    "Reset",
                );
            }
            Intent::Answer(yes) => {
                self.layout.stop_asking();
                match self.asked.take().filter(|_| yes) {
                    Some(Intent::Set(field, value)) => {
                        context.settings.bind_mut().in_play(|it| it.change(|profile| profile.choose(field, value)))
                    }
                    Some(_) => context.settings.bind_mut().in_play(|it| it.reset()),
                    None => {}
                }
            }
            _ => {}
        }
    }

    /// Makes the value that was being dragged the player's choice. Returns whether there was one.
    pub fn commit(&mut self, settings: &mut Gd<FreerunSettings>) -> bool {
        let Some((field, value)) = self.held.take() else { return false };
        match value {
            Value::Number(gain) if field.name == "walk_gain" && reverses(gain) => {
                self.asked = Some(Intent::Set(field, value));
                let warning = "Each real step will move you the opposite way. This can make you lose your balance.";
                self.layout.ask("Reverse your steps?", warning, "Reverse them");
            }
            _ => settings.bind_mut().in_play(|it| it.change(|profile| profile.choose(field, value))),
        }
        true
    }

    pub fn drop_question(&mut self) {
        self.asked = None;
        self.layout.stop_asking();
    }

    fn commit_other(&mut self, field: &Field, context: &mut Context) {
        if self.held.is_some_and(|(held, _)| held.name != field.name) {
            self.commit(&mut context.settings);
        }
    }
}

struct SettingRow {
    row: Gd<Control>,
    /// The switch, slider or choice in the row.
    control: Gd<Control>,
}

fn row_for(field: &'static Field, intents: &Intents) -> SettingRow {
    let (label, noted) = (GString::from(field.label), intents.clone());
    match field.kind {
        Kind::Flag => {
            let switch = rows::switch(&label, false);
            switch.signals().toggled().connect(move |on| noted.note(Intent::Set(field, Value::Flag(on))));
            SettingRow { row: switch.clone().upcast(), control: switch.upcast() }
        }
        Kind::Number(range) => {
            // Rounded to thousandths, so that steps land on round numbers.
            let [min, max, step] =
                [range.least, range.most, range.step].map(|number| (f64::from(number) * 1e3).round() / 1e3);
            let SliderRow { row, slider } = rows::slider(&label, SliderRange { min, max, step }, range.unit);
            slider
                .signals()
                .value_changed()
                .connect(move |value| noted.note(Intent::Set(field, Value::Number(value as f32))));
            SettingRow { row, control: slider.upcast() }
        }
        Kind::Choice(names) => {
            let bar = rows::choice(names.iter().map(|name| title(name)));
            intents.on_choice(&bar, move |index| Intent::Set(field, Value::Choice(names[index])));
            SettingRow { row: rows::labelled(&label, &[bar.clone().upcast()]), control: bar.upcast() }
        }
    }
}

fn select(bar: &mut Gd<TabBar>, index: Option<usize>) {
    bar.set_block_signals(true);
    bar.set_deselect_enabled(true);
    bar.set_current_tab(index.map_or(-1, |index| index as i32));
    bar.set_deselect_enabled(index.is_none());
    bar.set_block_signals(false);
}
