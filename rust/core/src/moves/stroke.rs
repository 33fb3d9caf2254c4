//! Swimming strokes: hands that pull water past the body.

use glam::Vec3;

use crate::character::Character;
use crate::hands::{Control, User};
use crate::input::Side;
use crate::math::{ease, ramp};
use crate::output::Output;
use crate::tick::Tick;

/// A hand begins to pull at the first speed, and pulls fully at the second, in m/s.
const SLOWEST: f32 = 0.3;
const FULL: f32 = 0.7;
/// The time constant, in real seconds, with which a stroke's push fades. It evens out the speed between strokes.
const GLIDE: f32 = 0.8;
/// A hard stroke is stored up to this multiple of a full push.
const MOST_EFFORT: f32 = 1.5;
/// A hand this far above the surface still pulls, since players can't feel where that is.
const SKIM: f32 = 0.15;
/// A push that has faded below this is over.
const SPENT: f32 = 0.02;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Strokes {
    /// In tracking space, so that it turns with the player.
    effort: Vec3,
    pulling: [bool; 2],
}

impl Strokes {
    /// Where the arms ask to go, in the world, with 1 for a full push. `surface` is its height above the feet.
    pub fn update(&mut self, tick: &Tick, character: &Character, surface: f32, out: &mut Output) -> Vec3 {
        self.effort *= 1.0 - ease(tick.real_dt, GLIDE);
        let mut is_stroking = false;
        for side in Side::BOTH {
            let pull = pull(tick, character, side, surface);
            self.effort -= pull * tick.tuning.stroke_gain * tick.real_dt;
            is_stroking |= pull != Vec3::ZERO;
            let pulling = &mut self.pulling[side.index()];
            if !*pulling && pull.length() > FULL && tick.tuning.stroke_gain > 0.0 {
                *pulling = true;
                out.buzz(side, 0.2, 0.15);
            }
            *pulling &= pull != Vec3::ZERO;
        }
        if !is_stroking && self.effort.length() < SPENT {
            self.effort = Vec3::ZERO;
        }
        self.effort = self.effort.clamp_length_max(MOST_EFFORT);
        character.origin().rotation * self.effort.clamp_length_max(1.0)
    }
}

/// The part of a hand's velocity that moves water, in tracking space and at life size.
fn pull(tick: &Tick, character: &Character, side: Side, surface: f32) -> Vec3 {
    let (controls, hand) = (tick.controls, &tick.controls.hands[side.index()]);
    let is_free = matches!(character.arbiters[side.index()].user(Control::Grip), User::Free | User::Carry);
    let height = tick.frame.height(character.origin().to_world(hand.grip_pose.position) - character.motion.position);
    let is_ignored = controls.desktop || controls.disabled || !hand.tracked || hand.guessed || hand.busy;
    if is_ignored || !is_free || height > surface + tick.scaled(SKIM) {
        return Vec3::ZERO;
    }
    // A hand that goes along with the head, or that is left behind by it, is not pulling.
    let own = hand.motion.velocity.linear / controls.world_scale;
    let velocity = own - controls.head_motion.velocity.linear / controls.world_scale;
    // A hand that reaches the way that the player looks is on its way to the next stroke.
    let backwards = ramp(-velocity.normalize_or_zero().dot(controls.head.forward()), -0.1, 0.4);
    velocity * backwards * ramp(velocity.length().min(own.length()), SLOWEST, FULL)
}
