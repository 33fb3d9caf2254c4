//! The frame round the tabs: their titles down the side, the help at the foot, and questions on top.

use godot::classes::box_container::AlignmentMode;
use godot::classes::control::{LayoutPreset, SizeFlags};
use godot::classes::scroll_container::ScrollMode;
use godot::classes::{
    Button, ButtonGroup, Control, HBoxContainer, Label, PanelContainer, ScrollContainer, SubViewport, Theme,
    VBoxContainer,
};
use godot::global::HorizontalAlignment;
use godot::prelude::*;

use super::rows;
use crate::panel::menu_theme;

const PAGE: &str = "_page";
const IS_CUSTOM: &str = "_is_custom";

#[derive(Clone)]
pub struct Layout {
    /// Takes the game's theme, which falls back on that of its parent.
    pub themed: Gd<Control>,
    pub close: Gd<Button>,
    pub question: Question,
    body: Gd<Control>,
    rail: Gd<VBoxContainer>,
    titles: Gd<ButtonGroup>,
    pages: Gd<VBoxContainer>,
    heading: Gd<Label>,
    help: Gd<Label>,
}

pub struct Tab {
    pub button: Gd<Button>,
    pub page: Gd<VBoxContainer>,
}

#[derive(Clone)]
pub struct Question {
    pub yes: Gd<Button>,
    pub no: Gd<Button>,
    sheet: Gd<VBoxContainer>,
    heading: Gd<Label>,
    text: Gd<Label>,
}

impl Layout {
    pub fn new(viewport: &mut SubViewport, theme: Option<&Gd<Theme>>) -> Self {
        let mut root = add(viewport, Control::new_alloc());
        root.set_anchors_and_offsets_preset(LayoutPreset::FULL_RECT);
        root.set_theme(menu_theme().as_ref());
        let mut back = add(&mut root, PanelContainer::new_alloc());
        back.set_theme(theme);
        back.set_theme_type_variation("FreerunBack");
        back.set_anchors_and_offsets_preset(LayoutPreset::FULL_RECT);

        let mut body = add(&mut back, HBoxContainer::new_alloc());
        let mut side = add(&mut body, VBoxContainer::new_alloc());
        side.set_custom_minimum_size(Vector2::new(226.0, 0.0));
        let mut rail = scrolling(&mut side);
        rail.set_theme_type_variation("FreerunRail");
        let mut close = add(&mut side, rows::button(&"Close".into()));
        close.set_name("Close");

        let mut main = add(&mut body, VBoxContainer::new_alloc());
        main.set_h_size_flags(SizeFlags::EXPAND_FILL);
        let heading = add(&mut main, rows::label(&GString::new(), "FreerunHeading"));
        let pages = scrolling(&mut main);
        let mut help = add(&mut main, rows::label(&GString::new(), "FreerunHelp"));
        help.set_custom_minimum_size(Vector2::new(0.0, 84.0));
        help.set_max_lines_visible(2);

        let question = Question::new(&mut back);
        let titles = ButtonGroup::new_gd();
        Self { themed: back.upcast(), close, question, body: body.upcast(), rail, titles, pages, heading, help }
    }

    pub fn tabs(&self) -> impl Iterator<Item = Tab> + use<> {
        let buttons: Vec<_> = self.rail.get_children().iter_shared().collect();
        buttons.into_iter().filter(|button| button.has_meta(PAGE)).filter_map(|button| {
            Some(Tab { page: button.get_meta(PAGE).try_to().ok()?, button: button.try_cast().ok()? })
        })
    }

    pub fn find(&self, title: &GString) -> Option<Tab> {
        self.tabs().find(|tab| tab.button.get_text() == *title)
    }

    /// A game's tabs go above Freerun's, and the first of them comes to the front.
    pub fn add(&mut self, title: &GString, is_custom: bool) -> Tab {
        let above = self.tabs().filter(|tab| !is_custom || tab.button.get_meta(IS_CUSTOM).booleanize()).count();
        let mut page = add(&mut self.pages, VBoxContainer::new_alloc());
        page.hide();
        let mut button = add(&mut self.rail, rows::button(title));
        self.rail.move_child(&button, above as i32);
        button.set_theme_type_variation("FreerunTab");
        button.set_custom_minimum_size(Vector2::new(0.0, 74.0));
        button.set_text_alignment(HorizontalAlignment::LEFT);
        button.set_toggle_mode(true);
        button.set_button_group(&self.titles);
        button.set_meta(PAGE, &page.to_variant());
        button.set_meta(IS_CUSTOM, &is_custom.to_variant());
        let (mut heading, title) = (self.heading.clone(), title.clone());
        button.signals().toggled().connect_other(&page, move |page, shown| {
            page.set_visible(shown);
            if shown {
                heading.set_text(&title);
            }
        });
        button.set_pressed(above == 0);
        Tab { button, page }
    }

    pub fn remove(&mut self, title: &GString) {
        let Some(mut tab) = self.find(title) else { return };
        tab.button.remove_meta(PAGE);
        for mut part in [tab.button.clone().upcast::<Control>(), tab.page.upcast()] {
            part.hide();
            part.queue_free();
        }
        if let Some(mut first) = self.tabs().next().filter(|_| tab.button.is_pressed()) {
            first.button.set_pressed(true);
        }
    }

    /// Shows the help of the row that holds `control`.
    pub fn show_help(&mut self, control: Option<Gd<Control>>) {
        let mut holders = std::iter::successors(control, |control| control.get_parent_control());
        let help = holders.find(|holder| holder.has_meta(rows::HELP)).map(|holder| holder.get_meta(rows::HELP));
        self.help.set_text(&help.map_or_else(GString::new, |help| help.stringify()));
    }

    /// Gives the keys and the gamepad somewhere to start from.
    pub fn focus(&mut self) {
        let start = if self.body.is_visible() {
            self.titles.get_pressed_button()
        } else {
            Some(self.question.no.clone().upcast())
        };
        start.into_iter().filter(|button| button.is_visible_in_tree()).for_each(|mut button| button.grab_focus());
    }

    /// Replaces the tabs with a question. With no text for `yes` it has no buttons.
    pub fn ask(&mut self, heading: &str, text: &str, yes: &str) {
        let question = &mut self.question;
        question.heading.set_text(heading);
        question.text.set_text(text);
        question.yes.set_text(yes);
        question.yes.set_visible(!yes.is_empty());
        question.no.set_visible(!yes.is_empty());
        question.sheet.show();
        self.body.hide();
    }

    pub fn stop_asking(&mut self) {
        self.question.sheet.hide();
        self.body.show();
    }
}

impl Question {
    fn new(parent: &mut Node) -> Self {
        let mut sheet = add(parent, VBoxContainer::new_alloc());
        sheet.set_theme_type_variation("FreerunQuestion");
        sheet.set_alignment(AlignmentMode::CENTER);
        sheet.set_custom_minimum_size(Vector2::new(780.0, 0.0));
        sheet.set_h_size_flags(SizeFlags::SHRINK_CENTER);
        sheet.hide();
        let [heading, text] = ["FreerunHeading", ""].map(|variation| {
            let mut label = add(&mut sheet, rows::label(&GString::new(), variation));
            label.set_horizontal_alignment(HorizontalAlignment::CENTER);
            label
        });
        let mut answers = add(&mut sheet, HBoxContainer::new_alloc());
        let [no, yes] = [("No", "Cancel"), ("Yes", "")].map(|(name, text)| {
            let mut button = add(&mut answers, rows::button(&text.into()));
            button.set_name(name);
            button
        });
        Self { yes, no, sheet, heading, text }
    }
}

pub fn add<T: Inherits<Node>>(parent: &mut Node, child: Gd<T>) -> Gd<T> {
    parent.add_child(&child.clone().upcast::<Node>());
    child
}

/// A column that gains a scroll bar when it is too long.
fn scrolling(parent: &mut Node) -> Gd<VBoxContainer> {
    let mut scroll = add(parent, ScrollContainer::new_alloc());
    scroll.set_horizontal_scroll_mode(ScrollMode::SHOW_NEVER);
    scroll.set_v_size_flags(SizeFlags::EXPAND_FILL);
    scroll.set_follow_focus(true);
    let mut column = add(&mut scroll, VBoxContainer::new_alloc());
    column.set_h_size_flags(SizeFlags::EXPAND_FILL);
    column
}
