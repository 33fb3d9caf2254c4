//! Tells each hand's fingers what that hand is doing.

use freerun_core::fingers::{Holding, Intent};
use freerun_core::hands::User;
use freerun_core::input::{InputFrame, Side};
use freerun_core::math::Pose;
use freerun_core::settings::Action;

use super::node::FreerunPlayer;
use crate::devices::Reason;

impl FreerunPlayer {
    /// `live` has this frame's poses.
    pub(super) fn draw_fingers(&mut self, live: &InputFrame, is_running: bool, seconds: f32) {
        for side in Side::BOTH {
            let driver = &mut self.parts.fingers[side.index()];
            if !driver.refresh(&self.parts.hands[side.index()], side) {
                continue;
            }
            let (arbiter, is_live) = (*self.core.arbiter_mut(side), !self.replay.is_playing());
            let controls = self.core.controls();
            // The arbiter hears nothing while the game is paused.
            let pointing = if is_running { arbiter.has(User::Panel) } else { Reason::occupies(side) };
            // In a pause the hand leaves what it carries, so that it can reach the menu.
            let carried = self.grabbing.grabbed(&self.core, side).filter(|_| is_running && arbiter.has(User::Carry));
            let holding = match carried {
                Some(_) => Holding::Solid,
                None if arbiter.has(User::Hold) && is_running => Holding::Hold,
                None if driver.shows_held_scene() => Holding::Handle,
                None => Holding::Nothing,
            };
            let input = &live.hands[side.index()];
            // The desktop aims from the eyes, which is no place for a finger.
            let poses = input.grip_pose.zip(input.aim_pose).filter(|_| pointing && is_live && !live.desktop);
            let aim = poses.map(|(grip, aim)| grip.inverse() * aim);
            let intent = Intent {
                trigger: controls.actions.get(Action::fire(side)).strength,
                grip: controls.actions.get(Action::grip(side)).strength,
                holding,
                pointing,
                aim: aim.map(|aim| Pose::new(aim.position / controls.world_scale, aim.rotation)),
                tracked: self.input.joints(side).filter(|_| is_live),
            };
            driver.draw(&intent, carried, seconds);
        }
    }
}
