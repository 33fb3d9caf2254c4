//! Arm-swing running: both arms pump to and fro, against each other, below the shoulders.

use glam::Vec3;

use crate::math::{ease, flat};

/// Each hand's speed, in m/s, that counts as a swing, and the mean that earns the full run speed.
const MIN_SPEED: f32 = 0.25;
const FULL_SPEED: f32 = 1.3;
/// The run is over after this many seconds without a swing, or without a change of direction.
const MAX_REST: f32 = 0.22;
const MAX_STROKE_TIME: f32 = 0.8;
/// A runner's hands stay this many metres below the eyes. A raised sword does not.
const SHOULDER_DROP: f32 = 0.12;
/// Faster than this, in rad/s, a wrist is slashing with a sword.
const SLASH_SPIN: f32 = 14.0;
/// On average, a runner's hands move together at less than this share of the speed at which they move apart.
const MAX_IN_PHASE_SHARE: f32 = 0.75;
/// A run starts at this many changes of direction, since a pair of sword slashes has one.
const MIN_REVERSALS: u8 = 2;

/// One hand, in real metres, in tracking space. Its velocity is relative to the head.
#[derive(Clone, Copy, Debug, Default)]
pub struct Arm {
    /// Of the grip.
    pub position: Vec3,
    /// Metres a second.
    pub velocity: Vec3,
    /// Radians a second.
    pub spin: f32,
}

/// Recognises arm-swing running, and measures how hard it is.
#[derive(Clone, Copy, Debug, Default)]
pub struct ArmSwing {
    /// From the left hand to the right, on average.
    across: Vec3,
    /// Which way the left hand is going, against the right.
    stroke: Vec3,
    stroke_time: f32,
    rest_time: f32,
    reversals: u8,
    /// The hands' opposed speed, through two low-pass filters in a row.
    effort: [f32; 2],
    /// The mean speed of the point between the hands.
    together: f32,
    spin: f32,
}

impl ArmSwing {
    /// Gives the share of the run speed, from 0 to 1.
    pub fn update(&mut self, eye_height: f32, [left, right]: [Arm; 2], dt: f32) -> f32 {
        self.across = self.across.lerp(flat(right.position - left.position), ease(dt, 0.8));
        self.spin += (left.spin.max(right.spin) - self.spin) * ease(dt, 0.05);
        let opposed = (left.velocity - right.velocity) / 2.0;
        let together = (left.velocity + right.velocity) / 2.0;
        let speed = opposed.length();
        self.effort[0] += (speed - self.effort[0]) * ease(dt, 0.15);
        self.effort[1] += (self.effort[0] - self.effort[1]) * ease(dt, 0.15);
        self.together += (together.length() - self.together) * ease(dt, 0.3);

        // With one hand still, the hands move together as much as they move apart.
        let swinging = speed > MIN_SPEED
            && together.length() < 0.7 * speed
            && opposed.dot(self.across.normalize_or_zero()).abs() < 0.75 * speed;
        self.stroke_time += dt;
        self.rest_time += dt;
        if swinging {
            self.rest_time = 0.0;
            if opposed.dot(self.stroke) < 0.0 {
                (self.reversals, self.stroke_time) = (self.reversals.saturating_add(1), 0.0);
            }
            self.stroke = opposed;
        }

        let fighting = left.position.y.max(right.position.y) > eye_height - SHOULDER_DROP || self.spin > SLASH_SPIN;
        if fighting || self.rest_time > MAX_REST || self.stroke_time > MAX_STROKE_TIME {
            (self.reversals, self.stroke, self.stroke_time) = (0, Vec3::ZERO, 0.0);
        }
        let is_opposed = self.together < MAX_IN_PHASE_SHARE * self.effort[1];
        if self.reversals >= MIN_REVERSALS && is_opposed { (self.effort[1] / FULL_SPEED).min(1.0) } else { 0.0 }
    }
}
