//! Builds each tick's [`InputFrame`] from the XR trackers or the desktop, and from game code.

mod desktop;
mod injected;

use freerun_core::input::{InputFrame, PoseTiming, Side};
use freerun_core::settings::Action;
use godot::prelude::*;

pub use self::desktop::FreerunDesktop;
use self::injected::Injected;
use crate::devices::{Buttons, PoseStamps, Pressed, Reason, Trackers};
use crate::settings::FreerunSettings;

#[derive(Default)]
pub struct Input {
    pub enabled: bool,
    trackers: Trackers,
    stamps: PoseStamps,
    buttons: Buttons,
    injected: Injected,
    /// Buttons seen in frames that had no tick, so that a short press is not lost.
    latched: Pressed,
    ticked_in_this_frame: bool,
    recentered: bool,
    faces_forward: bool,
    /// Since the last tick the game has been paused, or the player away.
    interrupted: bool,
}

impl Input {
    pub fn recenter(&mut self, face_forward: bool) {
        self.recentered = true;
        self.faces_forward |= face_forward;
    }

    pub fn interrupt(&mut self) {
        self.interrupted = true;
    }

    pub fn camera_is_tracked(&self) -> bool {
        self.trackers.has_head() && !self.injected.moves_head()
    }

    pub fn read_tick(
        &mut self,
        settings: &FreerunSettings,
        desktop: Option<&mut Gd<FreerunDesktop>>,
        real_dt: f32,
    ) -> InputFrame {
        let mut frame = self.poses();
        let controllers = &self.trackers.controllers;
        self.buttons.bind(&settings.profile, controllers.kind(), |action| action != Action::Menu);
        let mut pressed = std::mem::take(&mut self.latched);
        if !frame.desktop {
            let moves = settings.profile.values().move_side();
            [frame.move_stick, frame.turn_stick] = [moves, moves.other()].map(|side| controllers.stick(side));
            pressed = pressed.with(self.buttons.read_controllers(controllers));
        }
        if let Some(desktop) = desktop {
            pressed = pressed.with(desktop.bind_mut().read_tick(settings, &self.buttons, &mut frame, real_dt));
        }

        [frame.jump, frame.stomp, frame.teleport, frame.tug] =
            [Action::Jump, Action::Stomp, Action::Teleport, Action::Tug].map(|action| pressed.has(action));
        for (side, hand) in Side::BOTH.into_iter().zip(&mut frame.hands) {
            (hand.trigger, hand.grip) = (pressed.has(Action::fire(side)), pressed.has(Action::grip(side)));
            hand.busy = Reason::occupies(side);
            hand.guessed = self.trackers.is_hand_guessed(side);
        }
        frame.head_guessed = self.trackers.is_head_guessed();
        let timing = self.stamps.take();
        frame.timing = if frame.desktop || self.injected.moves_anything() { PoseTiming::default() } else { timing };
        frame.face_forward = std::mem::take(&mut self.faces_forward);
        frame.recenter = std::mem::take(&mut self.recentered);
        frame.away = std::mem::take(&mut self.interrupted) || Reason::Away.applies() || Reason::Rebinding.applies();
        frame.disabled = !self.enabled;
        self.ticked_in_this_frame = true;
        self.injected.apply(frame)
    }

    /// The poses for this rendered frame.
    pub fn read_frame(&mut self, settings: &FreerunSettings, desktop: Option<&mut Gd<FreerunDesktop>>) -> InputFrame {
        let mut frame = self.poses();
        let controllers = &self.trackers.controllers;
        let has_ticked = std::mem::take(&mut self.ticked_in_this_frame);
        match desktop {
            Some(desktop) if frame.desktop => desktop.bind_mut().read_frame(settings, &mut frame),
            _ if !frame.desktop && !has_ticked => {
                self.latched = self.latched.with(self.buttons.read_controllers(controllers));
            }
            _ => {}
        }
        self.injected.apply(frame)
    }

    /// A frame with only its poses and scale, marked `desktop` if there are no trackers.
    fn poses(&mut self) -> InputFrame {
        let trackers = &mut self.trackers;
        trackers.refresh();
        let (head, desktop, world_scale) = (trackers.head(), trackers.are_absent(), trackers.world_scale);
        let mut frame = InputFrame { head, desktop, world_scale, ..InputFrame::default() };
        for (side, hand) in Side::BOTH.into_iter().zip(&mut frame.hands) {
            (hand.grip_pose, hand.aim_pose) = (trackers.grip(side), trackers.aim(side));
        }
        self.stamps.note(&frame);
        frame
    }
}
