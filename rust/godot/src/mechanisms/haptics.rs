//! Passes a mechanism's clicks on to the hands that work it.

use godot::classes::RigidBody3D;
use godot::prelude::*;

use super::clearance::bodies_near;
use crate::convert::ToGlam;
use crate::hands::{FreerunHand, hands_holding};

/// A hand or its blade is pushing the body if it is this near, in metres.
const TOUCH: f32 = 0.04;

#[derive(Clone, Copy)]
pub struct Pulse {
    strength: f32,
    seconds: f32,
}

impl Pulse {
    pub const DETENT: Self = Self { strength: 0.35, seconds: 0.015 };
    pub const END: Self = Self { strength: 0.7, seconds: 0.04 };
    pub const PRESS: Self = Self { strength: 0.6, seconds: 0.025 };
    pub const RELEASE: Self = Self { strength: 0.25, seconds: 0.015 };

    /// Vibrates each hand that holds `body` or pushes it, bare or with what it holds. Nothing may be borrowed.
    pub fn send(self, body: &Gd<RigidBody3D>, gain: f32) {
        if gain <= 0.0 || !body.is_inside_tree() {
            return;
        }
        let near =
            bodies_near(body, body.get_global_transform().glam(), TOUCH).into_iter().filter_map(|(_, node)| node);
        let mut hands: Vec<Gd<FreerunHand>> = Vec::new();
        for node in near.chain([body.clone().upcast()]) {
            for hand in node.try_cast().map_or_else(|node| hands_holding(&node), |hand| vec![hand]) {
                if !hands.contains(&hand) {
                    hands.push(hand);
                }
            }
        }
        for hand in hands.into_iter().filter(Gd::is_instance_valid) {
            FreerunHand::vibrate(hand, (self.strength * gain).min(1.0), self.seconds);
        }
    }
}
