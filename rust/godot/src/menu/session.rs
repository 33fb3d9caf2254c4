//! One frame of an open menu: hands and mouse move the cursor, and the controls' wishes are carried out.

use freerun_core::comfort::panel::{Placement, SIZE};
use freerun_core::comfort::pointers::{Hand, Pointers, Press};
use freerun_core::input::Side;
use freerun_core::settings::Action;
use godot::classes::input::MouseMode;
use godot::classes::{AudioStream, Input, InputEvent, InputEventAction, InputEventMouse, InputEventMouseButton};
use godot::global::{JoyButton, MouseButton};
use godot::prelude::*;

use super::board::{Board, pixel};
use super::cursor::{Cursor, Feel};
use super::layout::Layout;
use super::rebind::ButtonsTab;
use super::settings_tabs::{Intent, Intents, SettingsTabs};
use crate::devices::{self, Buttons, Claim, Reason, Switch, Trackers};
use crate::settings::FreerunSettings;

/// How far the fingertip is ahead of the aim pose, in metres.
const FINGER: f32 = 0.02;
/// A sword that came out whenever the pointer left the board would flicker.
const LINGER: f32 = 0.4;

/// What the session is told in each frame.
pub struct Scene {
    pub settings: Gd<FreerunSettings>,
    /// The controls may no longer show the settings.
    pub outdated: bool,
    pub trackers: Trackers,
    pub placement: Option<Placement>,
    pub events: Vec<Gd<InputEvent>>,
    pub sound: Option<Gd<AudioStream>>,
    pub dt: f32,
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
    attention: [f32; 2],
    claim: Claim,
    mouse_mode: Option<MouseMode>,
    /// The settings on show, and whether in a headset.
    shown: Option<(Gd<FreerunSettings>, bool)>,
}

impl Session {
    pub fn new(board: Board, layout: Layout) -> Self {
        let intents = Intents::default();
        intents.on_press(&layout.close, Intent::Close);
        let hand_buttons = Side::BOTH.into_iter().flat_map(|side| {
            [(Action::fire(side), "trigger"), (Action::grip(side), "grip")]
                .map(|(action, name)| (action, Switch::Controller(side, name.into())))
        });
        Self {
            cursor: Cursor::new(board.viewport.clone()),
            tabs: SettingsTabs::new(layout.clone(), &intents),
            buttons_tab: ButtonsTab::new(layout.clone(), &intents),
            hand_buttons: Buttons::fixed(hand_buttons),
            pointers: Pointers::new(Side::Right),
            by_hand: false,
            attention: [0.0; 2],
            claim: Claim::default(),
            mouse_mode: None,
            shown: None,
            board,
            layout,
            intents,
        }
    }

    pub fn work(&mut self, mut scene: Scene) -> Outcome {
        let in_headset = scene.trackers.has_head();
        if self.shown.as_ref().is_none_or(|(_, was_in_headset)| *was_in_headset != in_headset) {
            self.pointers = Pointers::new(scene.settings.bind().values().dominant_side());
            self.take_desk(!in_headset);
            scene.outdated = true;
        }
        self.shown = Some((scene.settings.clone(), in_headset));

        let is_deaf = self.buttons_tab.is_capturing();
        self.buttons_tab.listen(&mut scene);
        self.use_hands(&scene, is_deaf || Reason::Away.applies());
        if !is_deaf {
            scene.events.iter().for_each(|event| self.use_desk(event, &scene));
        }
        let outcome = self.carry_out(&mut scene);
        if !self.is_alive() {
            return outcome;
        }

        self.claim.set(Reason::Rebinding, self.buttons_tab.is_capturing());
        if scene.outdated {
            let profile = scene.settings.bind().profile.clone();
            self.tabs.show(profile.values(), in_headset);
            self.buttons_tab.show(&profile, in_headset, scene.trackers.controllers.kind());
        }
        self.layout.explain(self.cursor.hovered().or_else(|| self.board.viewport.gui_get_focus_owner()));
        outcome
    }

    /// The menu has closed.
    pub fn end(&mut self) -> Outcome {
        self.release_devices();
        self.cursor.withdraw();
        self.intents.take();
        self.buttons_tab.stop();
        if let Some((mut settings, _)) = self.shown.take().filter(|_| self.is_alive()) {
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
        (self.claim, self.attention) = Default::default();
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

    fn use_hands(&mut self, scene: &Scene, ignored: bool) {
        let Some(placement) = scene.placement.filter(|_| self.is_alive()) else {
            // A board that comes back elsewhere has not been touched by the hands that it passed.
            self.pointers = Pointers::new(self.pointers.side);
            return;
        };
        let size = SIZE * placement.scale / scene.trackers.world_scale;
        let pressed = self.hand_buttons.read_controllers(&scene.trackers.controllers);
        let hands = Side::BOTH.map(|side| {
            let aim = placement.pose.inverse() * scene.trackers.aim(side).filter(|aim| !ignored && aim.is_finite())?;
            Some(Hand {
                tip: aim.position / scene.trackers.world_scale + aim.forward() * FINGER,
                direction: aim.forward(),
                trigger: pressed.has(Action::fire(side)),
                grip: pressed.has(Action::grip(side)),
            })
        });
        let stroke = self.pointers.update(hands, size);
        for (side, hand) in Side::BOTH.into_iter().zip(hands) {
            let attends = hand.is_some_and(|hand| hand.attends(size)) || (stroke.down && self.pointers.side == side);
            let attention = &mut self.attention[side.index()];
            *attention = if attends { LINGER } else { *attention - scene.dt };
            self.claim.set(Reason::Hand(side), *attention > 0.0);
            self.board.draw_pointer(side, hand.filter(|_| attends), placement, scene.trackers.world_scale);
        }

        let at = stroke.at.map(|at| pixel(at, size));
        let feel = match stroke.press.zip(at) {
            Some((press, at)) => self.cursor.press(at, press),
            // The mouse keeps a cursor that it is dragging with, or that no hand wants.
            None if !self.by_hand && (at.is_none() || self.cursor.is_down()) => return,
            None if ignored || hands[self.pointers.side.index()].is_none() => {
                self.cursor.withdraw();
                None
            }
            None => self.cursor.move_to(at),
        };
        if !stroke.down {
            self.cursor.lift();
        }
        self.by_hand = at.is_some();
        self.respond(feel, Some(self.pointers.side), scene);
    }

    fn use_desk(&mut self, event: &Gd<InputEvent>, scene: &Scene) {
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
        let mut feel = self.cursor.move_to(at);
        self.by_hand = false;
        if let Ok(click) = mouse.try_cast::<InputEventMouseButton>() {
            match (click.get_button_index(), click.is_pressed(), at) {
                (MouseButton::LEFT, true, Some(at)) => feel = self.cursor.press(at, Press::Click),
                (MouseButton::LEFT, ..) => self.cursor.lift(),
                (button, pressed, _) => self.cursor.click(button, pressed),
            }
        }
        self.respond(feel, None, scene);
    }

    fn respond(&mut self, feel: Option<Feel>, side: Option<Side>, scene: &Scene) {
        let (strength, seconds, pitch) = match feel {
            Some(Feel::Hover) => (0.1, 0.01, None),
            Some(Feel::Step) => (0.25, 0.015, Some(1.8)),
            Some(Feel::Press) => (0.6, 0.04, Some(1.0)),
            None => return,
        };
        if let Some(side) = side {
            let settings = scene.settings.bind().values();
            devices::buzz(side, strength, seconds, &settings);
        }
        if let Some(pitch) = pitch.filter(|_| self.is_alive()) {
            self.board.play(scene.sound.as_ref(), pitch);
        }
    }

    fn carry_out(&mut self, scene: &mut Scene) -> Outcome {
        let mut outcome = Outcome::Stay;
        for intent in self.intents.take() {
            scene.outdated = true;
            match intent {
                _ if !self.is_alive() => {}
                Intent::Close => outcome = Outcome::Close,
                Intent::Rebind(action) => self.buttons_tab.ask_for(action),
                Intent::ResetButtons => scene.settings.bind_mut().change(|profile| {
                    profile.reset_bindings();
                    Ok(())
                }),
                _ => self.tabs.act(intent, scene),
            }
        }
        if !self.cursor.is_down() && self.is_alive() {
            scene.outdated |= self.tabs.commit(&mut scene.settings);
        }
        outcome
    }
}

/// Godot's default input map gives `ui_accept` no gamepad button.
fn with_accept_on_a(event: &Gd<InputEvent>) -> Gd<InputEvent> {
    if !matches!(Switch::of_event(event), Some((Switch::Pad(JoyButton::A), _))) {
        return event.clone();
    }
    let mut accept = InputEventAction::new_gd();
    accept.set_action("ui_accept");
    accept.set_pressed(event.is_pressed());
    accept.upcast()
}
