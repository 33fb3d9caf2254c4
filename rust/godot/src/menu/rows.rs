//! The rows that a tab is made of, each big enough for a finger.

use godot::classes::control::{MouseFilter, SizeFlags};
use godot::classes::node::AutoTranslateMode;
use godot::classes::tab_bar::AlignmentMode;
use godot::classes::text_server::{AutowrapMode, OverrunBehavior};
use godot::classes::{Button, CheckButton, Control, HBoxContainer, HSlider, Label, PanelContainer, TabBar};
use godot::global::{HorizontalAlignment, VerticalAlignment};
use godot::prelude::*;

/// In pixels, each about half a millimetre in a headset.
const ROW_HEIGHT: f32 = 84.0;
/// The name of the metadata whose text shows at the foot of the menu while a row is pointed at.
pub const HELP: &str = "help";

pub fn label(text: &GString, variation: &str) -> Gd<Label> {
    let mut label = Label::new_alloc();
    label.set_text(text);
    label.set_theme_type_variation(variation);
    label.set_vertical_alignment(VerticalAlignment::CENTER);
    label.set_autowrap_mode(AutowrapMode::WORD_SMART);
    label.set_h_size_flags(SizeFlags::EXPAND_FILL);
    label
}

pub fn button(text: &GString) -> Gd<Button> {
    let mut button = Button::new_alloc();
    set_up_button(&mut button, text);
    button
}

pub fn switch(text: &GString, on: bool) -> Gd<CheckButton> {
    let mut switch = CheckButton::new_alloc();
    set_up_button(&mut switch, text);
    switch.set_pressed(on);
    switch
}

pub fn choice(options: impl IntoIterator<Item = GString>) -> Gd<TabBar> {
    let mut bar = TabBar::new_alloc();
    options.into_iter().for_each(|option| bar.add_tab_ex().title(&option).done());
    bar.set_clip_tabs(false);
    bar.set_tab_alignment(AlignmentMode::RIGHT);
    bar.set_scrolling_enabled(false);
    bar.set_v_size_flags(SizeFlags::SHRINK_CENTER);
    bar
}

pub struct SliderRange {
    pub min: f64,
    pub max: f64,
    pub step: f64,
}

pub struct SliderRow {
    pub row: Gd<Control>,
    pub slider: Gd<HSlider>,
}

/// A `unit` of "%" shows a share of 1 as a percentage.
pub fn slider(text: &GString, range: SliderRange, unit: &str) -> SliderRow {
    let mut slider = HSlider::new_alloc();
    slider.set_min(range.min);
    slider.set_max(range.max);
    slider.set_step(range.step);
    slider.set_scrollable(false);
    slider.set_custom_minimum_size(Vector2::new(330.0, 0.0));
    slider.set_v_size_flags(SizeFlags::FILL);

    let mut readout = label(&GString::new(), "FreerunValue");
    readout.set_h_size_flags(SizeFlags::FILL);
    readout.set_autowrap_mode(AutowrapMode::OFF);
    readout.set_horizontal_alignment(HorizontalAlignment::RIGHT);
    readout.set_custom_minimum_size(Vector2::new(104.0, 0.0));
    readout.set_auto_translate_mode(AutoTranslateMode::DISABLED);
    // Unlike `value_changed`, this also follows `set_value_no_signal`.
    let (shown, unit) = (slider.clone(), unit.to_owned());
    slider.signals().draw().connect_other(&readout, move |readout| {
        readout.set_text(&format_value(shown.get_value(), shown.get_step(), &unit));
    });
    SliderRow { row: labelled(text, &[slider.clone().upcast(), readout.upcast()]), slider }
}

pub fn labelled(text: &GString, controls: &[Gd<Control>]) -> Gd<Control> {
    let mut line = HBoxContainer::new_alloc();
    line.add_child(&label(text, ""));
    controls.iter().for_each(|control| line.add_child(control));
    let mut row = PanelContainer::new_alloc();
    row.set_theme_type_variation("FreerunRow");
    row.set_custom_minimum_size(Vector2::new(0.0, ROW_HEIGHT));
    row.set_mouse_filter(MouseFilter::PASS);
    row.add_child(&line);
    row.upcast()
}

fn set_up_button(button: &mut Button, text: &GString) {
    button.set_text(text);
    button.set_text_overrun_behavior(OverrunBehavior::TRIM_ELLIPSIS);
    button.set_custom_minimum_size(Vector2::new(0.0, ROW_HEIGHT));
    button.set_h_size_flags(SizeFlags::EXPAND_FILL);
}

fn format_value(value: f64, step: f64, unit: &str) -> String {
    let scale = if unit == "%" { 100.0 } else { 1.0 };
    let is_whole = |number: f64| number >= 0.5 && (number - number.round()).abs() < 1e-3;
    let decimals = (0..3).find(|&decimals| is_whole(step * scale * 10_f64.powi(decimals))).unwrap_or(2);
    let gap = if unit.starts_with(char::is_alphabetic) { " " } else { "" };
    format!("{:.*}{gap}{unit}", decimals as usize, value * scale)
}

/// Gives a row the name by which a game finds it, and its help.
pub fn describe(row: &mut Control, name: &str, help: &str) {
    row.set_name(name);
    row.set_meta(HELP, &help.to_variant());
}

/// "fire_left" as "Fire Left".
pub fn title(name: &str) -> GString {
    GString::from(name).capitalize()
}
