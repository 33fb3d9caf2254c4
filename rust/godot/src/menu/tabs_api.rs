//! A game's own tabs and controls. Adding a control runs its script, so no method here holds a borrow.

use godot::classes::control::SizeFlags;
use godot::classes::{Button, CheckButton, Control, HSlider, TabBar, VBoxContainer};
use godot::prelude::*;

use super::layout::Layout;
use super::node::FreerunMenu;
use super::rows::{self, SliderRange};

#[godot_api(secondary)]
impl FreerunMenu {
    /// Adds a button to the tab with the title `tab`. Like every `add_` method, it makes the tab if there is none.
    #[func(gd_self)]
    fn add_button(this: Gd<Self>, tab: GString, text: GString) -> Gd<Button> {
        let button = rows::button(&text);
        Self::page(this, &tab).add_child(&button);
        button
    }

    /// Adds a switch. Connect to its `toggled`.
    #[func(gd_self)]
    fn add_switch(this: Gd<Self>, tab: GString, label: GString, on: bool) -> Gd<CheckButton> {
        let switch = rows::switch(&label, on);
        Self::page(this, &tab).add_child(&switch);
        switch
    }

    /// Adds a slider that shows its value, followed by `unit`. Connect to its `value_changed`.
    #[func(gd_self)]
    #[expect(clippy::too_many_arguments, reason = "GDScript has no cheaper way to pass them")]
    fn add_slider(
        this: Gd<Self>,
        tab: GString,
        label: GString,
        min: f64,
        max: f64,
        step: f64,
        value: f64,
        #[opt(default = "")] unit: GString,
    ) -> Option<Gd<HSlider>> {
        if !((min + max + step + value).is_finite() && min < max && step >= 0.0) {
            godot_error!("FreerunMenu: slider \"{label}\" needs finite numbers, min below max and a step of 0 or more");
            return None;
        }
        let rows::SliderRow { row, mut slider } =
            rows::slider(&label, SliderRange { min, max, step }, &unit.to_string());
        slider.set_value(value);
        Self::page(this, &tab).add_child(&row);
        Some(slider)
    }

    /// Adds a row of options, of which one is chosen. Connect to its `tab_changed`.
    #[func(gd_self)]
    fn add_choice(
        this: Gd<Self>,
        tab: GString,
        label: GString,
        options: PackedStringArray,
        selected: i32,
    ) -> Gd<TabBar> {
        let mut bar = rows::choice(options.to_vec());
        if (0..bar.get_tab_count()).contains(&selected) {
            bar.set_current_tab(selected);
        } else {
            godot_error!("FreerunMenu: choice \"{label}\" has no option {selected}");
        }
        Self::page(this, &tab).add_child(&rows::labelled(&label, &[bar.clone().upcast()]));
        bar
    }

    /// Adds any control, beside `label`, or across the whole tab if that is empty.
    #[func(gd_self)]
    fn add_control(this: Gd<Self>, tab: GString, label: GString, control: Option<Gd<Control>>) {
        let Some(mut control) = control.filter(|control| control.get_parent().is_none()) else {
            return godot_error!("FreerunMenu: add_control needs a control that has no parent");
        };
        if control.get_h_size_flags() == SizeFlags::FILL {
            control.set_h_size_flags(SizeFlags::EXPAND_FILL);
        }
        let row = if label.is_empty() { control } else { rows::labelled(&label, &[control]) };
        Self::page(this, &tab).add_child(&row);
    }

    /// The rows of a tab, or null if there is no such tab. A setting's row has the setting's name.
    #[func(gd_self)]
    fn get_tab(this: Gd<Self>, title: GString) -> Option<Gd<VBoxContainer>> {
        Self::layout(this).find(&title).map(|tab| tab.page)
    }

    /// The untranslated titles, from the top: the game's tabs, then Freerun's, of which `Remote` is the last.
    #[func(gd_self)]
    fn get_tab_titles(this: Gd<Self>) -> PackedStringArray {
        Self::layout(this).tabs().map(|tab| tab.button.get_text()).collect()
    }

    /// Brings a tab to the front. It does not open the menu.
    #[func(gd_self)]
    fn show_tab(this: Gd<Self>, title: GString) {
        match Self::layout(this).find(&title) {
            Some(mut tab) => tab.button.set_pressed(true),
            None => godot_error!("FreerunMenu: there is no tab \"{title}\""),
        }
    }

    /// Removes a tab, if it is there, and frees its controls.
    #[func(gd_self)]
    fn remove_tab(this: Gd<Self>, title: GString) {
        Self::layout(this).remove(&title);
    }
}

impl FreerunMenu {
    fn layout(mut this: Gd<Self>) -> Layout {
        this.bind_mut().parts().layout.clone()
    }

    fn page(this: Gd<Self>, title: &GString) -> Gd<VBoxContainer> {
        let mut layout = Self::layout(this);
        // Freerun's own tab for remote changes is made late, and belongs below the settings.
        layout.find(title).unwrap_or_else(|| layout.add(title, *title != "Remote")).page
    }
}
