//! What the player does for the hands and grapples below it.

use freerun_core::input::Side;
use freerun_core::player::Player;
use glam::Vec3;
use godot::classes::RigidBody3D;
use godot::prelude::*;

use super::node::FreerunPlayer;
use crate::devices;
use crate::hands::{PARTS, Part, Wearer};
use crate::support::Weak;

#[godot_dyn]
impl Wearer for FreerunPlayer {
    fn core(&mut self) -> &mut Player {
        &mut self.core
    }

    fn feet(&self) -> Vec3 {
        self.feet()
    }

    fn set_part(&mut self, part: Part, side: Side, node: Option<Gd<Node3D>>) {
        match part {
            Part::Hand => {
                self.parts.hands[side.index()] = Weak::to(node.and_then(|node| node.try_cast().ok()).as_ref());
                self.hands_changed = true;
            }
            Part::Grapple => {
                self.parts.grapples[side.index()] = Weak::to(node.and_then(|node| node.try_cast().ok()).as_ref())
            }
        }
        PARTS.advance();
    }

    fn grabbed(&self, side: Side) -> Option<Gd<RigidBody3D>> {
        self.grabbing.grabbed(&self.core, side)
    }

    fn grab_target(&self, side: Side) -> Option<Gd<RigidBody3D>> {
        self.grabbing.target(side)
    }

    fn can_grab(&self, side: Side, body: &Gd<RigidBody3D>) -> bool {
        self.can_grab(side, body)
    }

    fn set_grabbed(&mut self, side: Side, body: Option<&Gd<RigidBody3D>>) {
        self.set_grabbed(side, body);
    }

    fn announce_about(&mut self, body: Option<&Gd<Node3D>>) {
        while let Some(event) = self.core.next_event() {
            self.queue_event(event, body);
        }
    }

    fn pulse(&mut self, side: Side, strength: f32, seconds: f32) -> f32 {
        devices::buzz(side, strength, seconds, &self.settings().bind().values())
    }
}
