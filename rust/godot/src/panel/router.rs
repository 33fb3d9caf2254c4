//! Gives each hand, the mouse and the keys to one of a viewport's panels, or leaves them to the game.

use std::rc::Rc;

use freerun_core::comfort::reach::{Contact, DWELL, Reach};
use freerun_core::input::Side;
use glam::Vec3;
use godot::classes::{InputEvent, InputEventKey, Viewport, XrServer};
use godot::prelude::*;

use super::hands::{Aim, Frame, HandButtons};
use super::member::Member;
use super::mouse::{Mouse, Taker};
use super::sight::Sight;
use super::typing::Typing;
use super::viewer::Viewer;
use crate::devices::{Claim, Reason, Trackers};
use crate::settings::SettingsLink;

/// An idle panel is drawn, and its distance measured, once in this many frames. Panels take turns.
const IDLE_FRAMES: usize = 8;
/// Metres from the eyes to a fingertip, and some to run before the next measurement.
const ARM: f32 = 1.5;

/// A hand or the mouse.
#[derive(Default)]
struct Pointer {
    /// The panel that has it.
    member: Option<Rc<Member>>,
    sight: Sight,
    /// The seconds for which it has pointed at a panel that does not have it yet.
    dwell: f32,
}

impl Pointer {
    fn is_on(&self, member: &Rc<Member>) -> bool {
        self.member.as_ref().is_some_and(|own| Rc::ptr_eq(own, member))
    }
}

#[derive(Default)]
pub struct Router {
    pub members: Vec<Rc<Member>>,
    frames: usize,
    viewer: Viewer,
    trackers: Trackers,
    buttons: HandButtons,
    link: SettingsLink,
    hands: [Pointer; 2],
    cursor: Pointer,
    mouse: Mouse,
    typing: Typing,
    claim: Claim,
    /// In the last frame, some panel was near enough to be worked.
    is_awake: bool,
}

impl Router {
    /// Runs the game's handlers, which may free anything.
    pub fn update(&mut self, id: InstanceId, viewport: &Gd<Viewport>, dt: f32) {
        self.frames += 1;
        self.members.retain(|member| member.router.get() == Some(id));
        if self.is_awake || self.frames % IDLE_FRAMES == 1 {
            self.viewer.refresh(viewport);
        }
        let eyes = self.viewer.eyes();
        self.measure(eyes);
        let is_free = eyes.is_some() && !Reason::Menu.applies() && !Reason::Away.applies();
        let usable: Vec<_> = self.members.iter().filter(|member| is_free && member.is_usable()).cloned().collect();
        if std::mem::replace(&mut self.is_awake, !usable.is_empty()) || self.is_awake {
            let (frame, eyes) = (self.read_frame(dt), eyes.unwrap_or_default());
            let has_hands = self.use_hands(&usable, eyes, &frame);
            self.use_mouse(if has_hands { &[] } else { &usable }, eyes, &frame);
            self.typing.update(&usable, eyes, &frame);
            for side in Side::BOTH {
                let clicks =
                    self.cursor.member.is_some() && self.mouse.is_crosshair() && self.mouse.hands[side.index()];
                self.claim.set(Reason::Pointing(side), clicks || self.hands[side.index()].member.is_some());
            }
        }
        for (index, member) in self.members.iter().enumerate() {
            let is_in_use = self.is_awake
                && (self.hands.iter().chain([&self.cursor]).any(|pointer| pointer.is_on(member))
                    || self.typing.member.as_ref().is_some_and(|own| Rc::ptr_eq(own, member)));
            member.redraw(is_in_use || self.has_turn(index));
        }
    }

    /// Returns whether a panel has taken the event.
    pub fn take_event(&mut self, event: &Gd<InputEvent>) -> bool {
        if let Ok(key) = event.clone().try_cast::<InputEventKey>() {
            self.typing.keys.extend(self.typing.member.as_ref().map(|_| key));
            // The game must see a key come up that it saw go down.
            return self.typing.member.is_some() && event.is_pressed();
        }
        let taker = self.mouse.note(event, self.cursor.member.is_some());
        self.typing.is_dismissed |= taker == Some(Taker::Game) && self.typing.member.is_some();
        taker == Some(Taker::Panel)
    }

    pub fn has_questions(&self) -> bool {
        self.hands.iter().chain([&self.cursor]).any(|pointer| pointer.sight.is_asking())
            || self.typing.sight.is_asking()
    }

    /// To be called in a physics tick.
    pub fn answer_questions(&mut self) {
        self.hands.iter_mut().chain([&mut self.cursor]).for_each(|pointer| pointer.sight.answer());
        self.typing.sight.answer();
    }

    fn has_turn(&self, index: usize) -> bool {
        (index + self.frames).is_multiple_of(IDLE_FRAMES)
    }

    fn measure(&self, eyes: Option<Vec3>) {
        let world_scale = XrServer::singleton().get_world_scale() as f32;
        for (index, member) in self.members.iter().enumerate() {
            if !(self.has_turn(index) || member.is_near.get().is_none()) || member.router.get().is_none() {
                continue;
            }
            if !member.board.is_whole() {
                member.mend();
                continue;
            }
            let Some(eyes) = eyes else { continue };
            let is_near = member.board.face().is_some_and(|face| {
                eyes.distance(face.pose.position) < face.size.length() / 2.0 + (member.range() + ARM) * world_scale
            });
            // A field loses the focus as the player leaves, and one that took it meanwhile doesn't greet them.
            if member.is_near.replace(Some(is_near)) == Some(!is_near) {
                member.screen.borrow_mut().stop_typing();
            }
        }
    }

    fn read_frame(&mut self, dt: f32) -> Frame {
        self.trackers.refresh();
        let settings = self.viewer.player.as_ref().map(|player| player.bind().settings());
        if settings.as_ref().map_or(self.link.is_stale(), |settings| !self.link.is_current_for(settings)) {
            self.link.refresh(settings, None);
        }
        let injected = self.viewer.player.as_ref().and_then(|player| player.bind().injected_head());
        Frame {
            tracking: self.viewer.tracking_space(),
            eyes: injected.or(self.trackers.head()).filter(|head| head.is_finite()).map(|head| head.position),
            world_scale: self.trackers.world_scale,
            settings: self.link.values,
            sound: None,
            dt,
        }
    }

    /// Returns whether the player has hands of their own, and so is not on the desktop.
    fn use_hands(&mut self, usable: &[Rc<Member>], eyes: Vec3, frame: &Frame) -> bool {
        let mut aims = self.buttons.read(&self.trackers, frame);
        self.mouse.hands = [true; 2];
        if let Some(player) = self.viewer.player.as_ref() {
            let player = player.bind();
            self.mouse.hands = player.empty_hands();
            for (side, aim) in Side::BOTH.into_iter().zip(&mut aims) {
                let (pose, trigger) = player.injected_hand(side);
                let trigger = trigger.unwrap_or(aim.is_some_and(|aim| aim.trigger));
                *aim = pose.map_or(aim.map(|aim| Aim { trigger, ..aim }), |pose| Aim::new(pose, frame, trigger, false));
            }
        }
        let has_hands = frame.eyes.is_some() || aims.iter().any(Option::is_some);
        // The grip stays the player's, to climb and pick things up with.
        let aims =
            [0, 1].map(|index| aims[index].filter(|_| self.mouse.hands[index]).map(|aim| Aim { grip: false, ..aim }));

        let mut worked: Vec<_> = self.hands.iter().filter_map(|hand| hand.member.clone()).collect();
        for side in Side::BOTH {
            let chosen = aims[side.index()].and_then(|aim| self.choose(side, aim, usable, eyes, frame));
            if aims[side.index()].is_none() {
                self.hands[side.index()] = Pointer::default();
            }
            worked.extend(chosen.clone());
            self.hands[side.index()].member = chosen;
        }
        worked.sort_by_key(Rc::as_ptr);
        worked.dedup_by(|one, other| Rc::ptr_eq(one, other));
        for member in worked {
            let own = [0, 1].map(|index| aims[index].filter(|_| self.hands[index].is_on(&member)));
            let mut screen = member.screen.borrow_mut();
            screen.use_hands(own, &member.frame(frame));
            if own.iter().all(Option::is_none) {
                screen.page.release();
            }
        }
        has_hands
    }

    /// The panel that has this hand now.
    fn choose(&mut self, side: Side, aim: Aim, usable: &[Rc<Member>], eyes: Vec3, frame: &Frame) -> Option<Rc<Member>> {
        let hand = &mut self.hands[side.index()];
        // A trigger that is already down is firing something.
        let open = usable.iter().filter(|member| member.is_usable() && (!aim.trigger || hand.is_on(member)));
        let reaches = open.filter_map(|member| {
            let screen = member.screen.borrow();
            let keyboard = screen.keyboard_reach(side, aim, frame.world_scale);
            let reach = keyboard.or_else(|| screen.page.reach(side, aim, member.range(), frame.world_scale))?;
            (!self.viewer.wears(side, &member.node)).then_some((reach, member, keyboard.is_some()))
        });
        let Some((reach, member, is_typing)) = reaches.reduce(|best, next| if next.0 < best.0 { next } else { best })
        else {
            *hand = Pointer::default();
            return None;
        };
        hand.dwell += frame.dt;
        if is_typing {
            return Some(member.clone());
        }
        let is_in_sight = hand.sight.check(member, eyes, aim, frame.world_scale) == Some(true);
        let has_rested = hand.dwell >= DWELL || hand.member.is_some() || !matches!(reach, Reach::Ray(_));
        (is_in_sight && has_rested).then(|| member.clone())
    }

    fn use_mouse(&mut self, usable: &[Rc<Member>], eyes: Vec3, frame: &Frame) {
        let has_a_hand = self.mouse.hands.contains(&true);
        let ray = (has_a_hand && !usable.is_empty()).then(|| self.mouse.ray(&self.viewer, None)).flatten();
        let reaches = usable.iter().filter(|member| member.is_usable()).filter_map(|member| {
            let (face, ray) = (member.board.face()?, ray?);
            let contact = if ray.trigger && self.cursor.is_on(member) { Contact::Press } else { Contact::None };
            // The desktop's player has no finger, so what could be touched can be clicked.
            let range = member.range().max(ARM);
            Some((Reach::of(ray.at(face, frame.world_scale), face.size / frame.world_scale, range, contact)?, member))
        });
        let nearest = reaches.reduce(|best, next| if next.0 < best.0 { next } else { best }).map(|(_, member)| member);
        if nearest.is_none() {
            self.cursor.sight = Sight::default();
        }
        let chosen = nearest.zip(ray).and_then(|(member, ray)| {
            let from = if self.mouse.is_crosshair() { eyes } else { ray.tip };
            self.cursor.sight.check(member, from, ray, frame.world_scale)?.then(|| member.clone())
        });
        let (clicks, stays) =
            (std::mem::take(&mut self.mouse.clicks), chosen.as_ref().is_some_and(|it| self.cursor.is_on(it)));
        if let Some(last) = std::mem::replace(&mut self.cursor.member, chosen).filter(|_| !stays) {
            last.screen.borrow_mut().page.release();
        }
        let Some(member) = &self.cursor.member else { return };
        let (mut screen, frame) = (member.screen.borrow_mut(), member.frame(frame));
        for (click, position) in clicks.into_iter().filter(|_| stays) {
            screen.page.use_mouse(self.mouse.ray(&self.viewer, position), Some(&click), &frame);
        }
        screen.page.use_mouse(ray, None, &frame);
        screen.page.draw_crosshair(ray.filter(|_| self.mouse.is_crosshair()), frame.world_scale);
    }
}
