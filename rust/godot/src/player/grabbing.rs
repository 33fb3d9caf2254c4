//! The player's side of picking things up: game code's requests, sockets, and what each tick changes.

use freerun_core::hands::GrabTarget;
use freerun_core::input::Side;
use freerun_core::math::Pose;
use freerun_core::output::Event;
use freerun_core::world::BodyId;
use godot::classes::RigidBody3D;
use godot::prelude::*;

use super::held_props::HeldProps;
use super::node::{Announcement, FreerunPlayer};
use crate::convert::ToGlam;
use crate::grab::FreerunSocket;
use crate::space::{bodies, props};
use crate::support::Weak;

/// Sockets are looked for once in this many ticks.
const SOCKET_TICKS: u8 = 3;

impl FreerunPlayer {
    pub(super) fn can_grab(&self, side: Side, body: &Gd<RigidBody3D>) -> bool {
        let is_jointed = || !props::jointed_to(&body.clone().upcast()).is_empty();
        !(self.core.is_gripping(side) || body.is_freeze_enabled() || props::is_forbidden(body))
            && (body.get_mass() <= self.tuning().bind().values().grab_max_mass || is_jointed())
    }

    pub(super) fn set_grabbed(&mut self, side: Side, body: Option<&Gd<RigidBody3D>>) {
        self.grabbing.hands[side.index()].asked = Weak::to(body);
        match body {
            Some(body) => {
                // A socket on the player is drawn with the view, which at speed is well behind the body.
                let origin = self.parts.origin.as_ref().filter(|origin| origin.is_inside_tree());
                let seen = origin
                    .map(|origin| origin.get_global_transform().glam().inverse() * body.get_global_transform().glam());
                self.core.carrying.grab(
                    side,
                    bodies::id_of(&body.clone().upcast()),
                    seen.filter(|pose| pose.is_finite()),
                );
                self.grabbing.drawing.add(bodies::id_of(&body.clone().upcast()), body.clone());
                self.space.iter_mut().for_each(|space| space.forget_statics());
            }
            None => self.core.carrying.drop(side),
        }
        let drawn = self.drawn_props();
        self.grabbing.drawing.keep(|id| drawn.contains(&id));
    }

    /// Tells the core which sockets' items are in reach, and lets a hand feel a socket that would take its prop.
    pub(super) fn offer_sockets(&mut self) {
        self.grabbing.ticks = (self.grabbing.ticks + 1) % SOCKET_TICKS;
        if self.grabbing.ticks != 0 {
            return;
        }
        for side in Side::BOTH {
            let at = FreerunSocket::any().then(|| self.socket_probe(side)).flatten();
            let held = self.grabbing.grabbed(&self.core, side);
            let stored = at
                .filter(|_| held.is_none())
                .and_then(|at| FreerunSocket::item_near(&self.base().clone().upcast(), at));
            self.core.carrying.offer_stored(side, stored.clone().map(|item| bodies::id_of(&item.upcast())));
            let is_over_socket = held.zip(at).is_some_and(|(held, at)| FreerunSocket::that_takes(&held, at).is_some());
            let hand = &mut self.grabbing.hands[side.index()];
            hand.stored = Weak::to(stored.as_ref());
            if !std::mem::replace(&mut hand.is_over_socket, is_over_socket) && is_over_socket {
                self.announce(Announcement::Event(
                    Event::Haptic { side, strength: 0.25, seconds: 0.03 },
                    Weak::default(),
                ));
            }
        }
    }

    /// The point from which this hand works sockets, in the world as it was last drawn.
    pub(super) fn socket_probe(&self, side: Side) -> Option<Vector3> {
        let hand = self.parts.drivers[side.index()].drawn_at()?;
        match self.parts.camera.as_ref().filter(|_| self.core.controls().desktop) {
            Some(camera) => FreerunSocket::looked_at(camera.get_global_transform(), self.core.controls().world_scale),
            None => Some(hand),
        }
    }

    /// Takes up what the tick has changed: the props to draw, and what each hand would take.
    pub(super) fn follow_grabbing(&mut self) {
        let drawn = self.drawn_props();
        self.grabbing.drawing.follow(&drawn);
        let mut has_changed = std::mem::replace(&mut self.grabbing.is_lit, self.grab_highlight) != self.grab_highlight;
        for side in Side::BOTH {
            let (target, hand) = (self.core.carrying.target(side), &mut self.grabbing.hands[side.index()]);
            hand.asked = Weak::to(hand.asked.as_ref().filter(|_| self.core.carrying.is_asked(side)));
            if target != hand.target.0 {
                let node = match target {
                    Some(GrabTarget::Loose(id)) => bodies::read(id).and_then(|_| bodies::node_of(id)?.try_cast().ok()),
                    Some(GrabTarget::Stored(_)) => hand.stored.get(),
                    None => None,
                };
                (hand.target, has_changed) = ((target, Weak::to(node.as_ref())), true);
                self.announce(Announcement::GrabTargetChanged(side, Weak::to(node.as_ref())));
            }
        }
        if has_changed {
            let HeldProps { hands, highlight, is_lit, .. } = &mut self.grabbing;
            highlight.show(hands.iter().filter(|_| *is_lit).filter_map(|hand| hand.target.1.get()));
        }
    }

    fn drawn_props(&self) -> Vec<BodyId> {
        let mut ids = Vec::new();
        self.core.carrying.drawn_props([Pose::IDENTITY; 2], |id, _| ids.push(id));
        ids
    }
}
