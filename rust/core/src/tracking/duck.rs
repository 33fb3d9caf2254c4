//! How far the player has ducked, judged against the height at which they have lately held their head.
//! No setting is asked for that height, since most players never measure theirs.

use super::Controls;
use crate::math::ease;

/// The time constants, in seconds, with which the upright height follows a head that is above it, below it, and
/// ducked. The last is for a player who has sat down.
const RISING: f32 = 0.5;
const SINKING: f32 = 4.0;
const SETTLING: f32 = 30.0;
/// A duck is over once it is less than this share of the depth that began it, for this many seconds.
const ENDS_AT: f32 = 0.6;
const DEBOUNCE_SECONDS: f32 = 0.06;
/// The depth that a duck takes is worked out for a head that is at least this many real metres up.
const LOWEST_UPRIGHT: f32 = 1.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Duck {
    pub is_on: bool,
    /// Of the neck, in real metres.
    upright: Option<f32>,
    /// For how many seconds the head has seemed to be up again.
    doubted: f32,
}

impl Duck {
    /// A duck goes down by `share` of the player's height. The view has been `lowered` by a virtual crouch besides.
    pub fn update(&mut self, controls: &Controls, share: f32, lowered: f32, dt: f32) {
        let scale = controls.world_scale;
        let height = controls.neck().y / scale;
        let mut upright = self.upright.filter(|_| !controls.new_space).unwrap_or(height);
        // While ducked the pose is taken as it is: a rise that was mistaken for a glitch would never end the duck.
        if !self.is_on && !controls.new_space && self.upright.is_some() {
            upright += controls.head_motion.glitch.linear.y / scale;
        }
        let real_depth = if controls.disabled { 0.0 } else { upright - height };
        let (depth, needed) = (real_depth + lowered / scale, share * upright.max(LOWEST_UPRIGHT));

        self.doubted = if depth < ENDS_AT * needed { self.doubted + dt } else { 0.0 };
        self.is_on = depth > needed || (self.is_on && self.doubted < DEBOUNCE_SECONDS);
        let time_constant = match (height > upright, self.is_on) {
            (true, _) => RISING,
            (false, false) => SINKING,
            (false, true) => SETTLING,
        };
        self.upright = Some(upright + (height - upright) * ease(dt, time_constant));
    }
}
