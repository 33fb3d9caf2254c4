//! One rendered frame: the view glides between ticks, and the hands are drawn where they are now.

use freerun_core::input::Side;
use freerun_core::math::Pose;
use godot::classes::Engine;
use godot::prelude::*;

use super::{FreerunPlayer, chosen};
use crate::convert::{ToEngine, ToGlam};
use crate::devices::{Reason, real_frame_seconds};
use crate::hands::FreerunGrapple;
use crate::settings::FreerunSettings;

impl FreerunPlayer {
    pub(super) fn draw(&mut self) {
        if !self.base().is_inside_tree() {
            return;
        }
        let (is_running, away) = (self.base().can_process(), Reason::Away.applies());
        if is_running {
            self.glide.fraction = Engine::singleton().get_physics_interpolation_fraction() as f32;
        } else {
            self.input.interrupt();
        }
        self.follow_display();
        let origin = self.glide.pose();
        // Setting it makes the engine visit everything below it.
        if let Some(node) = self.parts.origin.as_mut().filter(|node| node.get_transform() != origin.engine()) {
            node.set_transform(origin.engine());
        }

        let live = self.input.read_frame(
            chosen(&self.settings, &self.shared_settings, FreerunSettings::shared),
            self.parts.desktop.as_mut(),
        );
        let (controls, replaying) = (self.core.controls(), self.tape.is_playing());
        let head = controls.check_head(live.head).ok();
        // A real head is never overruled, not even by a replay. The camera follows its tracker by itself,
        // from the first time that it moves.
        let follows = self.input.camera_is_tracked() && head.is_some();
        if !(std::mem::replace(&mut self.parts.camera_follows, follows) && follows)
            && let Some(mut camera) = self.parts.camera.get()
        {
            camera.set_transform(head.filter(|_| follows || !replaying).unwrap_or(controls.head).engine());
        }

        let seconds = real_frame_seconds(self.base().get_process_delta_time());
        for side in Side::BOTH {
            let (input, last) = (&live.hands[side.index()], &controls.hands[side.index()]);
            let fresh = |pose: Option<Pose>| controls.check_hand(pose).ok().filter(|_| !replaying && !away);
            let tracked = if replaying { last.tracked } else { fresh(input.grip_pose).is_some() };
            let (grip, aim) = match fresh(input.grip_pose) {
                Some(grip) => (grip, fresh(input.aim_pose).unwrap_or(grip)),
                None => (last.grip_pose, last.aim_pose),
            };
            // A hand that was blocked when the game paused must still reach the menu.
            let drawn = if is_running { self.core.hand(side).drawn(grip) } else { grip };
            if let Some(hand) = self.parts.hands[side.index()].as_mut() {
                hand.bind_mut().draw(drawn, controls.world_scale, tracked, seconds);
                if !is_running && Reason::occupies(side) {
                    hand.bind_mut().stow();
                }
            }
            if let Some(grapple) = self.parts.grapples[side.index()].as_mut() {
                let muzzle = Pose::new(drawn.position, drawn.rotation * grip.rotation.inverse() * aim.rotation);
                let view = (controls.world_scale, tracked, self.glide.fraction);
                FreerunGrapple::draw(grapple, self.core.grapple(side), muzzle, view);
            }
        }
        self.arc.draw(self.core.teleport_arc().filter(|_| is_running), &self.parts.origin, controls.world_scale);
        self.parts.darken(self.darkness());
    }

    pub(super) fn darkness(&self) -> f32 {
        self.core.fade().max(self.blackout).min(1.0)
    }

    /// The camera takes whatever its tracker says, and the renderer logs errors for a NaN.
    pub(super) fn keep_camera_sound(&mut self) {
        if let Some(camera) = self.parts.camera.as_mut().filter(|camera| !camera.get_transform().glam().is_finite()) {
            camera.set_transform(self.core.controls().head.engine());
        }
    }
}
