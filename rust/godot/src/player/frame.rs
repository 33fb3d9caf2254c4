//! One rendered frame: the view is interpolated between ticks, and the hands are drawn where they are now.

use freerun_core::input::Side;
use freerun_core::math::Pose;
use freerun_core::moves::State;
use glam::Vec3;
use godot::classes::Engine;
use godot::prelude::*;

use super::node::{FreerunPlayer, chosen};
use super::replay::ReplayMode;
use crate::convert::{ToEngine, ToGlam};
use crate::devices::{Reason, real_frame_seconds};
use crate::hands::GrappleView;
use crate::settings::FreerunSettings;

impl FreerunPlayer {
    pub(crate) fn draw(&mut self) {
        if !self.base().is_inside_tree() {
            return;
        }
        let (is_running, away) = (self.base().can_process(), Reason::Away.applies());
        if is_running {
            self.interpolation.fraction = Engine::singleton().get_physics_interpolation_fraction() as f32;
        } else {
            self.input.interrupt();
        }
        if matches!(self.replay, ReplayMode::Idle) {
            self.presence.follow_display(self.match_refresh_rate);
        }
        self.parts.refresh(&mut self.core);
        let origin = self.seated_origin().unwrap_or_else(|| self.interpolation.pose());
        // Setting it makes the engine visit everything below it.
        if let Some(node) = self.parts.origin.as_mut().filter(|node| node.get_transform() != origin.engine()) {
            node.set_transform(origin.engine());
        }

        let live = self.input.read_frame(
            chosen(&self.settings, &self.shared_settings, FreerunSettings::shared),
            self.parts.desktop.as_mut(),
        );
        let (controls, replaying) = (self.core.controls(), self.replay.is_playing());
        let head = controls.check_head(live.head).ok();
        // A real head is never overruled, not even by a replay. The camera follows its tracker by itself,
        // from the first time that it moves.
        let follows = self.input.camera_is_tracked() && head.is_some();
        if !(std::mem::replace(&mut self.parts.camera_follows, follows) && follows)
            && let Some(mut camera) = self.parts.camera.get()
        {
            camera.set_transform(head.filter(|_| follows || !replaying).unwrap_or(controls.head).engine());
        }

        self.parts.torso.draw(&self.core, head.filter(|_| !replaying).unwrap_or(controls.head));

        let seconds = real_frame_seconds(self.base().get_process_delta_time());
        let hands = Side::BOTH.map(|side| {
            let (input, last) = (&live.hands[side.index()], &controls.hands[side.index()]);
            let fresh = |pose: Option<Pose>| controls.check_hand(pose).ok().filter(|_| !replaying && !away);
            let tracked = if replaying { last.tracked } else { fresh(input.grip_pose).is_some() };
            match fresh(input.grip_pose) {
                Some(grip) => (grip, fresh(input.aim_pose).unwrap_or(grip), tracked),
                None => (last.grip_pose, last.aim_pose, tracked),
            }
        });
        let controllers = hands.map(|(grip, ..)| grip);
        self.grabbing.draw_props(&self.core, origin, controllers);
        for (side, (grip, aim, tracked)) in Side::BOTH.into_iter().zip(hands) {
            // A hand that was blocked when the game paused must still reach the menu.
            let on_a_prop = self.grabbing.hand_pose(&self.core, side, origin, controllers);
            let drawn = if is_running {
                on_a_prop.unwrap_or_else(|| self.core.drawn_hand(side, grip, self.interpolation.fraction))
            } else {
                grip
            };
            let hand = &mut self.parts.drivers[side.index()];
            hand.draw(drawn, controls.world_scale, tracked, seconds);
            if !is_running && Reason::occupies(side) {
                hand.stow();
            }
            let muzzle = Pose::new(drawn.position, drawn.rotation * grip.rotation.inverse() * aim.rotation);
            let muzzle = self.parts.fingers[side.index()].on_the_glove(muzzle, drawn, controls.world_scale);
            let view = GrappleView {
                muzzle,
                world_scale: controls.world_scale,
                tracked,
                fraction: self.interpolation.fraction,
            };
            self.parts.grapple_drivers[side.index()].draw(self.core.grapple(side), view);
        }
        self.arc.draw(self.core.teleport_arc().filter(|_| is_running), &self.parts.origin, controls.world_scale);
        self.draw_fingers(&live, is_running, seconds);
        self.parts.darken(self.darkness());
    }

    /// Tracking space is drawn wherever the seat is, so that the two never shake against each other.
    fn seated_origin(&self) -> Option<Pose> {
        let place = self.core.seat().filter(|_| self.core.state() == State::Seated)?;
        let mut seat = self.seat.get().filter(|seat| seat.is_inside_tree())?;
        let in_the_seat = Pose::new(Vec3::ZERO, self.core.frame().rotation()).inverse() * self.core.origin(Vec3::ZERO);
        let mount = place.mount(seat.get_global_transform_interpolated().glam(), self.core.upright());
        Some(mount * in_the_seat).filter(|pose| pose.is_finite())
    }

    pub(crate) fn darkness(&self) -> f32 {
        self.core.fade().max(self.blackout).min(1.0)
    }

    /// The camera takes whatever its tracker says, and the renderer logs errors for a NaN.
    pub(crate) fn keep_camera_sound(&mut self) {
        if let Some(camera) = self.parts.camera.as_mut().filter(|camera| !camera.get_transform().glam().is_finite()) {
            camera.set_transform(self.core.controls().head.engine());
        }
    }
}
