//! Builds each tick's [`InputFrame`] from the XR trackers or the desktop, and from game code.

use freerun_core::comfort::reach::Pointing;
use freerun_core::fingers::Joints;
use freerun_core::input::{InputFrame, PoseTiming, Side};
use freerun_core::settings::{Action, Settings};
use freerun_core::tracking::ActionInputs;
use godot::prelude::*;

use super::desktop::{DesktopPlay, FreerunDesktop};
use super::injected::Injected;
use super::offers::Offers;
use crate::devices::{Buttons, PoseStamps, Reason, Trackers};
use crate::settings::{FreerunSettings, SettingsLink};

#[derive(Default)]
pub struct Input {
    pub enabled: bool,
    pub injected: Injected,
    /// The hands that a panel in the level may take.
    pub empty_hands: [bool; 2],
    /// The desktop spreads its arms.
    pub(super) is_gliding: bool,
    pub(super) offers: Offers,
    pointing: [Pointing; 2],
    link: SettingsLink,
    /// The actions of the settings last read. Comparing engine names spares a script's queries a conversion.
    names: Vec<(StringName, Action)>,
    trackers: Trackers,
    stamps: PoseStamps,
    buttons: Buttons,
    desktop: DesktopPlay,
    /// Presses seen in frames that had no tick, so that a short one is not lost.
    taps: ActionInputs,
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

    /// A bare hand's joints as of the last reading, unless game code moves that hand.
    pub fn joints(&self, side: Side) -> Option<Joints> {
        self.trackers.joints(side).filter(|_| !self.injected.moves_hand(side))
    }

    /// The settings as of the last reading.
    pub fn settings(&self) -> Settings {
        self.link.values
    }

    pub(super) fn is_interrupted(&self) -> bool {
        self.interrupted
    }

    /// `None` also for an action that was added since the last reading.
    pub(super) fn action_named(&self, name: &StringName) -> Option<Action> {
        self.names.iter().find(|(known, _)| known == name).map(|&(_, action)| action)
    }

    pub fn read_tick(
        &mut self,
        settings: &Gd<FreerunSettings>,
        desktop: Option<&mut Gd<FreerunDesktop>>,
        real_dt: f32,
    ) -> InputFrame {
        let mut frame = self.poses();
        self.follow_settings(settings);
        self.desktop.follow(desktop);
        frame.away = std::mem::take(&mut self.interrupted) || Reason::Away.applies() || Reason::Rebinding.applies();
        frame.disabled = !self.enabled;
        self.read_actions(&mut frame);
        if frame.desktop {
            self.desktop.tick(&self.link.values, &mut frame, self.is_gliding, real_dt);
        } else {
            let moves = self.link.values.move_side();
            [frame.move_stick, frame.turn_stick] =
                [moves, moves.other()].map(|side| self.trackers.controllers.stick(side));
        }

        for (side, hand) in Side::BOTH.into_iter().zip(&mut frame.hands) {
            let [trigger, grip] = [Action::fire(side), Action::grip(side)].map(|it| frame.actions.get(it).pressed);
            let keeps_hand =
                self.pointing[side.index()].gives_way(trigger, grip, real_dt) || !self.empty_hands[side.index()];
            hand.busy = if keeps_hand { Reason::has_grip(side) } else { Reason::occupies(side) };
            hand.guessed = self.trackers.is_hand_guessed(side);
        }
        frame.head_guessed = self.trackers.is_head_guessed();
        let timing = self.stamps.take();
        frame.timing = if frame.desktop || self.injected.moves_anything() { PoseTiming::default() } else { timing };
        frame.face_forward = std::mem::take(&mut self.faces_forward);
        frame.recenter = std::mem::take(&mut self.recentered);
        self.ticked_in_this_frame = true;
        self.injected.apply_sticks_and_poses(&mut frame);
        frame.set_buttons_from_actions();
        frame
    }

    /// The poses for this rendered frame.
    pub fn read_frame(
        &mut self,
        settings: &Gd<FreerunSettings>,
        desktop: Option<&mut Gd<FreerunDesktop>>,
    ) -> InputFrame {
        let mut frame = self.poses();
        self.follow_settings(settings);
        let has_ticked = std::mem::take(&mut self.ticked_in_this_frame);
        if frame.desktop {
            if let Some(node) = desktop {
                self.desktop.look(node, &self.link.values, &mut frame);
            }
        } else if !has_ticked {
            let mut actions = ActionInputs::default();
            self.buttons.read_controllers(&self.trackers.controllers);
            self.buttons.report_controllers(&mut actions);
            self.taps.add_presses_of(&actions);
        }
        self.injected.apply_sticks_and_poses(&mut frame);
        frame
    }

    /// Binds the resource only after a change.
    fn follow_settings(&mut self, settings: &Gd<FreerunSettings>) {
        let controller = self.trackers.controllers.kind();
        if !self.link.is_current_for(settings) || !self.buttons.are_bound_for(controller) {
            self.link.refresh(Some(settings.clone()), None);
            let profile = &settings.bind().profile;
            self.buttons.bind(profile, controller, |_| true);
            if !profile.bindings().actions().eq(self.names.iter().map(|&(_, action)| action)) {
                self.names = profile.bindings().actions().map(|action| (action.name().into(), action)).collect();
            }
        }
    }

    fn read_actions(&mut self, frame: &mut InputFrame) {
        if !frame.desktop {
            self.buttons.read_controllers(&self.trackers.controllers);
            self.buttons.report_controllers(&mut frame.actions);
        }
        self.desktop.read_buttons(&mut self.buttons, frame);
        frame.actions.add_presses_of(&std::mem::take(&mut self.taps));
        self.injected.apply_actions(&mut frame.actions);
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
