//! One frame of an open menu: hands and mouse move the cursor, and what the player asked for is done.

use freerun_core::comfort::panel::SIZE;
use freerun_core::comfort::pointers::{Hand, Pointers, Press};
use freerun_core::input::Side;
use freerun_core::settings::Action;
use godot::classes::input::MouseMode;
use godot::classes::{Input, InputEvent, InputEventAction, InputEventMouse, InputEventMouseButton};
use godot::global::{JoyButton, MouseButton};
use godot::prelude::*;

use super::board::{Board, pixel};
use super::context::Context;
use super::cursor::{Cursor, Feedback};
use super::intent::{Intent, Intents};
use super::layout::Layout;
use super::rebind::ButtonsTab;
use super::settings_tabs::SettingsTabs;
use crate::devices::{self, Buttons, Claim, PhysicalInput, Reason};
use crate::settings::FreerunSettings;

/// How far the fingertip is ahead of the aim pose, in metres.
const FINGER: f32 = 0.02;
/// The seconds for which a hand stays busy after it points away, so that its sword does not flicker at the edge.
const LINGER: f32 = 0.4;

/// A vibration, and the pitch of a click if there is one.
struct Cue {
    strength: f32,
    seconds: f32,
    pitch: Option<f32>,
}

impl Cue {
    fn of(feedback: Feedback) -> Self {
        match feedback {
            Feedback::Hover => Self { strength: 0.1, seconds: 0.01, pitch: None },
            Feedback::Step => Self { strength: 0.25, seconds: 0.015, pitch: Some(1.8) },
            Feedback::Press => Self { strength: 0.6, seconds: 0.04, pitch: Some(1.0) },
        }
    }
}

#[derive(PartialEq, Eq)]
pub enum Outcome {
    Stay,
    Close,
}

pub struct Session {
    board: Board,
    layout: Layout,
    cursor: Cursor,
    intents: Intents,
    tabs: SettingsTabs,
    buttons_tab: ButtonsTab,
    /// Always the triggers and grips, so that no binding can lock the player out.
    hand_buttons: Buttons,
    pointers: Pointers,
    /// The hands, and not the mouse, had the cursor last.
    by_hand: bool,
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
        let hand_buttons = Side::BOTH.into_iter().flat_map(|side| {
            [(Action::fire(side), "trigger"), (Action::grip(side), "grip")]
                .map(|(action, name)| (action, PhysicalInput::Controller(side, name.into())))
        });
        Self {
            cursor: Cursor::new(board.viewport.clone()),
            tabs: SettingsTabs::new(layout.clone(), &intents),
            buttons_tab: ButtonsTab::new(layout.clone(), &intents),
            hand_buttons: Buttons::fixed(hand_buttons),
            pointers: Pointers::new(Side::Right),
            by_hand: false,
            busy_for: [0.0; 2],
            claim: Claim::default(),
            mouse_mode: None,
            shown: None,
            board,
            layout,
            intents,
        }
    }

    pub fn update(&mut self, mut context: Context) -> Outcome {
        let in_headset = context.trackers.has_head();
        if self.shown.as_ref().is_none_or(|shown| shown.in_headset != in_headset) {
            self.pointers = Pointers::new(context.settings.bind().values().dominant_side());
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

        self.claim.set(Reason::Rebinding, self.buttons_tab.is_capturing());
        if context.outdated {
            let profile = context.settings.bind().profile.clone();
            self.tabs.show(profile.values(), in_headset);
            self.buttons_tab.show(&profile, in_headset, context.trackers.controllers.kind());
        }
        self.layout.show_help(self.cursor.hovered().or_else(|| self.board.viewport.gui_get_focus_owner()));
        outcome
    }

    /// The menu has closed.
    pub fn end(&mut self) -> Outcome {
        self.release_devices();
        self.cursor.withdraw();
        self.intents.take();
        self.buttons_tab.stop();
        if let Some(Shown { mut settings, .. }) = self.shown.take().filter(|_| self.is_alive()) {
            self.tabs.commit(&mut settings);
        }
        if self.is_alive() {
            self.tabs.drop_question();
            self.board.viewport.gui_release_focus();
        }
        Outcome::Stay
    }

    pub fn release_devices(&mut self) {
        self.take_desk(false);
        (self.claim, self.busy_for) = Default::default();
    }

    /// A handler may have freed the menu.
    fn is_alive(&self) -> bool {
        self.board.viewport.is_instance_valid() && self.board.viewport.is_inside_tree()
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
        let Some(placement) = context.placement.filter(|_| self.is_alive()) else {
            // Forget where the hands were, or a board that reappears behind a finger would count as touched.
            self.pointers = Pointers::new(self.pointers.side);
            return;
        };
        let size = SIZE * placement.scale / context.trackers.world_scale;
        self.hand_buttons.read_controllers(&context.trackers.controllers);
        let hands = Side::BOTH.map(|side| {
            let aim =
                placement.pose.inverse() * context.trackers.aim(side).filter(|aim| !ignored && aim.is_finite())?;
            Some(Hand {
                tip: aim.position / context.trackers.world_scale + aim.forward() * FINGER,
                direction: aim.forward(),
                trigger: self.hand_buttons.is_down(Action::fire(side)),
                grip: self.hand_buttons.is_down(Action::grip(side)),
            })
        });
        let pointer = self.pointers.update(hands, size);
        for (side, hand) in Side::BOTH.into_iter().zip(hands) {
            let is_in_use =
                hand.is_some_and(|hand| hand.is_aiming_at(size)) || (pointer.down && self.pointers.side == side);
            let busy_for = &mut self.busy_for[side.index()];
            *busy_for = if is_in_use { LINGER } else { *busy_for - context.dt };
            self.claim.set(Reason::Hand(side), *busy_for > 0.0);
            self.board.draw_pointer(side, hand.filter(|_| is_in_use), placement, context.trackers.world_scale);
        }

        let at = pointer.at.map(|at| pixel(at, size));
        let feedback = match pointer.press.zip(at) {
            Some((press, at)) => self.cursor.press(at, press),
            // The mouse keeps a cursor that it is dragging with, or that no hand wants.
            None if !self.by_hand && (at.is_none() || self.cursor.is_down()) => return,
            None if ignored || hands[self.pointers.side.index()].is_none() => {
                self.cursor.withdraw();
                None
            }
            None => self.cursor.move_to(at),
        };
        if !pointer.down {
            self.cursor.lift();
        }
        self.by_hand = at.is_some();
        self.respond(feedback, Some(self.pointers.side), context);
    }

    fn use_desk(&mut self, event: &Gd<InputEvent>, context: &Context) {
        if !self.is_alive() {
            return;
        }
        let Ok(mouse) = event.clone().try_cast::<InputEventMouse>() else {
            let is_arrow = ["ui_up", "ui_down", "ui_left", "ui_right", "ui_focus_next"]
                .iter()
                .any(|&name| event.is_action_pressed(name));
            if is_arrow && self.board.viewport.gui_get_focus_owner().is_none() {
                return self.layout.focus();
            }
            return self.cursor.send(with_accept_on_a(event));
        };
        if self.by_hand && self.cursor.is_down() {
            return;
        }
        let at = self.board.pixel_under(mouse.get_position());
        let mut feedback = self.cursor.move_to(at);
        self.by_hand = false;
        if let Ok(click) = mouse.try_cast::<InputEventMouseButton>() {
            match (click.get_button_index(), click.is_pressed(), at) {
                (MouseButton::LEFT, true, Some(at)) => feedback = self.cursor.press(at, Press::Click),
                (MouseButton::LEFT, ..) => self.cursor.lift(),
                (button, pressed, _) => self.cursor.click(button, pressed),
            }
        }
        self.respond(feedback, None, context);
    }

    fn respond(&mut self, feedback: Option<Feedback>, side: Option<Side>, context: &Context) {
        let Some(Cue { strength, seconds, pitch }) = feedback.map(Cue::of) else { return };
        if let Some(side) = side {
            let settings = context.settings.bind().values();
            devices::buzz(side, strength, seconds, &settings);
        }
        if let Some(pitch) = pitch.filter(|_| self.is_alive()) {
            self.board.play(context.sound.as_ref(), pitch);
        }
    }

    fn apply_intents(&mut self, context: &mut Context) -> Outcome {
        let mut outcome = Outcome::Stay;
        for intent in self.intents.take() {
            context.outdated = true;
            match intent {
                _ if !self.is_alive() => {}
                Intent::Close => outcome = Outcome::Close,
                Intent::Rebind(action) => self.buttons_tab.ask_for(action, context),
                Intent::ResetButtons => context.settings.bind_mut().change(|profile| {
                    profile.reset_bindings();
                    Ok(())
                }),
                _ => self.tabs.act(intent, context),
            }
        }
        if !self.cursor.is_down() && self.is_alive() {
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
