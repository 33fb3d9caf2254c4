//! One frame of an open menu: hands and mouse move the cursor, and what the player asked for is done.

use freerun_core::input::Side;
use godot::classes::input::MouseMode;
use godot::classes::{Input, InputEvent, InputEventAction, InputEventMouse};
use godot::global::JoyButton;
use godot::prelude::*;

use super::context::Context;
use super::intent::{Intent, Intents};
use super::layout::Layout;
use super::placing;
use super::rebind::ButtonsTab;
use super::settings_tabs::SettingsTabs;
use crate::devices::{Claim, PhysicalInput, Reason};
use crate::panel::{Board, HandButtons, Screen};
use crate::settings::FreerunSettings;

/// The seconds for which a hand stays busy after it points away, so that its sword does not flicker at the edge.
const LINGER: f32 = 0.4;

#[derive(PartialEq, Eq)]
pub enum Outcome {
    Stay,
    Close,
}

pub struct Session {
    screen: Screen,
    layout: Layout,
    intents: Intents,
    tabs: SettingsTabs,
    buttons_tab: ButtonsTab,
    hand_buttons: HandButtons,
    /// The seconds for which each hand stays busy.
    busy_for: [f32; 2],
    claim: Claim,
    mouse_mode: Option<MouseMode>,
    shown: Option<Shown>,
}

/// What the last frame showed.
struct Shown {
    settings: Gd<FreerunSettings>,
    in_headset: bool,
}

impl Session {
    pub fn new(board: Board, layout: Layout) -> Self {
        let intents = Intents::default();
        intents.on_press(&layout.close, Intent::Close);
        Self {
            screen: Screen::new(board),
            tabs: SettingsTabs::new(layout.clone(), &intents),
            buttons_tab: ButtonsTab::new(layout.clone(), &intents),
            hand_buttons: HandButtons::default(),
            busy_for: [0.0; 2],
            claim: Claim::default(),
            mouse_mode: None,
            shown: None,
            layout,
            intents,
        }
    }

    pub fn update(&mut self, mut context: Context) -> Outcome {
        let in_headset = context.trackers.has_head();
        if self.shown.as_ref().is_none_or(|shown| shown.in_headset != in_headset) {
            self.screen.page.forget_hands(context.frame.settings.dominant_side());
            self.take_desk(!in_headset);
            context.outdated = true;
        }
        self.shown = Some(Shown { settings: context.settings.clone(), in_headset });

        let is_rebinding = self.buttons_tab.is_capturing();
        self.buttons_tab.listen(&mut context);
        self.use_hands(&context, is_rebinding || Reason::Away.applies());
        if !is_rebinding {
            context.events.iter().for_each(|event| self.use_desk(event, &context));
        }
        let outcome = self.apply_intents(&mut context);
        if !self.is_alive() {
            return outcome;
        }

        self.screen.offer_keyboard(&context.frame);
        self.claim.set(Reason::Menu, true);
        self.claim.set(Reason::Rebinding, self.buttons_tab.is_capturing());
        if context.outdated {
            let profile = context.settings.bind().profile.clone();
            self.tabs.show(&profile, in_headset);
            self.buttons_tab.show(&profile, in_headset, context.trackers.controllers.kind());
        }
        self.layout.show_help(
            self.screen.page.cursor.hovered().or_else(|| self.screen.page.board.viewport.gui_get_focus_owner()),
        );
        outcome
    }

    /// The menu has closed.
    pub fn end(&mut self) -> Outcome {
        self.release_devices();
        self.screen.release();
        self.intents.take();
        self.buttons_tab.stop();
        if let Some(Shown { mut settings, .. }) = self.shown.take().filter(|_| self.is_alive()) {
            self.tabs.commit(&mut settings);
        }
        if self.is_alive() {
            self.tabs.drop_question();
            self.screen.page.board.viewport.gui_release_focus();
        }
        Outcome::Stay
    }

    pub fn release_devices(&mut self) {
        self.take_desk(false);
        (self.claim, self.busy_for) = Default::default();
    }

    /// A handler may have freed the menu.
    fn is_alive(&self) -> bool {
        self.screen.is_alive()
    }

    fn take_desk(&mut self, take: bool) {
        self.claim.set(Reason::Desk, take);
        let mut input = Input::singleton();
        if take {
            self.mouse_mode.get_or_insert(input.get_mouse_mode());
            input.set_mouse_mode(MouseMode::VISIBLE);
        } else if let Some(mode) = self.mouse_mode.take() {
            input.set_mouse_mode(mode);
        }
    }

    fn use_hands(&mut self, context: &Context, ignored: bool) {
        if context.placement.is_none() {
            return self.screen.page.forget_hands(context.frame.settings.dominant_side());
        }
        let aims = self.hand_buttons.read(&context.trackers, &context.frame).map(|aim| aim.filter(|_| !ignored));
        let in_use = self.screen.use_hands(aims, &context.frame);
        if !self.is_alive() {
            return;
        }
        for side in Side::BOTH {
            let busy_for = &mut self.busy_for[side.index()];
            *busy_for = if in_use[side.index()] { LINGER } else { *busy_for - context.frame.dt };
            self.claim.set(Reason::Hand(side), *busy_for > 0.0);
        }
    }

    fn use_desk(&mut self, event: &Gd<InputEvent>, context: &Context) {
        if !self.is_alive() {
            return;
        }
        let Ok(mouse) = event.clone().try_cast::<InputEventMouse>() else {
            let is_arrow = ["ui_up", "ui_down", "ui_left", "ui_right", "ui_focus_next"]
                .iter()
                .any(|&name| event.is_action_pressed(name));
            if is_arrow && self.screen.page.board.viewport.gui_get_focus_owner().is_none() {
                return self.layout.focus();
            }
            return self.screen.send(&with_accept_on_a(event));
        };
        self.screen.use_mouse(placing::camera(&self.screen.page.board), mouse, &context.frame);
    }

    fn apply_intents(&mut self, context: &mut Context) -> Outcome {
        let mut outcome = Outcome::Stay;
        for intent in self.intents.take() {
            context.outdated = true;
            match intent {
                _ if !self.is_alive() => {}
                Intent::Close => outcome = Outcome::Close,
                Intent::Rebind(action) => self.buttons_tab.ask_for(action, context),
                Intent::ResetButtons => context.settings.bind_mut().in_play(|it| {
                    it.change(|profile| {
                        profile.reset_bindings();
                        Ok(())
                    })
                }),
                _ => self.tabs.act(intent, context),
            }
        }
        if !self.screen.page.cursor.is_down() && self.is_alive() {
            context.outdated |= self.tabs.commit(&mut context.settings);
        }
        outcome
    }
}

/// Godot's default input map gives `ui_accept` no gamepad button.
fn with_accept_on_a(event: &Gd<InputEvent>) -> Gd<InputEvent> {
    if !matches!(PhysicalInput::of_event(event), Some((PhysicalInput::Pad(JoyButton::A), _))) {
        return event.clone();
    }
    let mut accept = InputEventAction::new_gd();
    accept.set_action("ui_accept");
    accept.set_pressed(event.is_pressed());
    accept.upcast()
}
