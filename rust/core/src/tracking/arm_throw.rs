//! Both arms thrown up over the head, which is the arm jump.
//!
//! A reach or a stretch can end as high, but gathers its speed more gently. A sword stroke is as sudden, but ends
//! lower and is made with the wrist.

use super::{Controls, HandControls};
use crate::math::Countdown;

/// A hand that rises faster than this, in m/s, is in a stroke.
const STROKE_SPEED: f32 = 0.5;
/// A throw peaks at no less than this many m/s, and goes at least this many metres up, for an adult.
const LEAST_SPEED: f32 = 2.5;
const LEAST_RISE: f32 = 0.25;
/// The hands must pass the top of the head, which is this many metres above an adult's eyes.
const CROWN: f32 = 0.14;
/// A hand is slashing if it turns faster than this, in rad/s, and faster than a swing from the elbow would turn it.
const SLASH_SPIN: f32 = 14.0;
/// From an adult's elbow to the middle of the fist, in metres.
const FOREARM: f32 = 0.35;
/// The second hand may be this many seconds behind the first.
const LONGEST_LAG: f32 = 0.12;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ArmThrow {
    strokes: [Stroke; 2],
    thrown: [Countdown; 2],
}

/// One hand's present rise, relative to the head and in real metres.
#[derive(Clone, Copy, Debug, Default)]
struct Stroke {
    rise: f32,
    peak_speed: f32,
    peak_spin: f32,
    /// It has been judged already, or the hand has begun to close on something.
    is_spent: bool,
}

impl ArmThrow {
    /// Returns whether both arms have just been thrown with `acceleration`, in m/s², or more.
    pub fn update(&mut self, controls: &Controls, acceleration: f32, dt: f32) -> bool {
        for ((hand, stroke), thrown) in controls.hands.iter().zip(&mut self.strokes).zip(&mut self.thrown) {
            thrown.advance(dt);
            if stroke.update(controls, hand, acceleration) {
                thrown.start(LONGEST_LAG);
            }
        }
        let both = self.thrown.iter().all(|thrown| thrown.is_running());
        if both {
            self.thrown = Default::default();
        }
        both
    }
}

impl Stroke {
    /// Returns whether this hand has just been thrown past the top of the head.
    fn update(&mut self, controls: &Controls, hand: &HandControls, acceleration: f32) -> bool {
        let (scale, size, head) = (controls.world_scale, controls.body_size(), &controls.head_motion);
        let speed = (hand.motion.velocity.linear.y - head.velocity.linear.y) / scale;
        if speed < STROKE_SPEED || !hand.tracked || hand.guessed {
            *self = Self::default();
            return false;
        }
        self.rise += (hand.motion.moved.linear.y - head.moved.linear.y) / scale;
        self.peak_speed = self.peak_speed.max(speed);
        self.peak_spin = self.peak_spin.max(hand.motion.velocity.angular.length());
        self.is_spent |= hand.grip.pressed;
        let is_overhead = (hand.grip_pose.position.y - controls.head.position.y) / scale > CROWN * size;
        // The hand speeds up over about half of its rise, so v² = 2as gives the acceleration as v² / rise.
        is_overhead
            && !std::mem::replace(&mut self.is_spent, true)
            && self.peak_spin < SLASH_SPIN.max(self.peak_speed / (FOREARM * size))
            && self.rise > LEAST_RISE * size
            && self.peak_speed > LEAST_SPEED * size.sqrt()
            && self.peak_speed.powi(2) > acceleration * self.rise
    }
}
