//! A glider's aerodynamics. Lift only turns the airspeed and drag only shortens it, so no steering can add energy.
//!
//! The player asks for a path and not for an angle of attack. A real wing, left alone, swoops up and down.

use std::f32::consts::PI;

use glam::Vec3;

use crate::math::{ramp, wrap_angle};
use crate::tick::Tick;

/// Below this share of `glide_speed` the wings can't bear the player's weight.
const STALL: f32 = 0.6;
/// Above this share they can pull up fully.
const FULL_CLIMB: f32 = 0.9;
/// The most lift, in multiples of the weight.
const MOST_LOAD: f32 = 3.0;
/// The share of that lift that a turn may take, so that some is left to hold the player up.
const TURN_SHARE: f32 = 0.7;
/// The sines of the steepest dive (50°) and climb (25°).
const DIVE: f32 = -0.766;
const CLIMB: f32 = 0.423;
/// How much the path steepens, as a sine, for a missing share of `glide_speed`.
const TRIM_GAIN: f32 = 0.8;
/// The time constant, in seconds, with which the flight comes onto the path that is asked for.
const RESPONSE: f32 = 0.35;
/// Level flight aims at most this many radians to the side, so that it turns round and does not loop.
const WIDEST_AIM: f32 = 0.6;

/// What the player asks for.
#[derive(Clone, Copy, Debug)]
pub struct Steering {
    /// About the frame's up.
    pub heading: f32,
    /// From -1 to 1, to the left.
    pub bank: f32,
    /// From -1, a dive, to 1, pulling up.
    pub pitch: f32,
}

/// One tick of flight, before gravity.
#[derive(Clone, Copy, Debug)]
pub struct Flown {
    /// Through the air.
    pub velocity: Vec3,
    /// The radians to the left by which the bank has turned the flight.
    pub turn: f32,
}

/// `velocity` is through the air. Gravity must be above 0.
pub fn fly(tick: &Tick, velocity: Vec3, steering: Steering) -> Flown {
    let (frame, tuning, speed) = (&tick.frame, tick.tuning, velocity.length());
    let Some(ahead) = velocity.try_normalize().filter(|_| speed > 0.01) else { return Flown { velocity, turn: 0.0 } };
    let pace = speed / tuning.glide_speed;
    let most_lift = frame.gravity * (pace / STALL).powi(2).min(MOST_LOAD);

    let turn_rate = steering.bank * tuning.glide_turn_speed.to_radians().min(TURN_SHARE * most_lift / speed);
    let upward = frame.up().reject_from_normalized(ahead);
    let correction = aim(tick, ahead, pace, steering).reject_from_normalized(ahead) * speed / RESPONSE;
    let mut lift = upward * frame.gravity + correction + frame.up().cross(velocity) * turn_rate;
    // Wings never push down, so arms that are spread in a jump don't cut it short.
    if let Some(upward) = upward.try_normalize().filter(|_| frame.height(ahead) > DIVE) {
        lift -= upward * lift.dot(upward).min(0.0);
    }
    lift = lift.clamp_length_max(most_lift);

    // The drag polar: a part that grows with speed and a part that pays for lift, which are equal at the best glide.
    let path_per_drop = tuning.glide_ratio.hypot(1.0);
    let load = lift.length() / (frame.gravity * tuning.glide_ratio / path_per_drop);
    let drag = frame.gravity * (pace.powi(2) + (load / pace).powi(2)) / (2.0 * path_per_drop);
    // A tick of falling loses g²dt²/2 by itself. Counting that as drag makes every tick rate glide as far.
    let drag = (drag - frame.gravity.powi(2) * tick.dt / (2.0 * speed)).max(0.0);
    let velocity = (velocity + lift * tick.dt).normalize() * (speed - drag * tick.dt).max(0.0);
    Flown { velocity, turn: turn_rate * tick.dt }
}

/// The direction that a flight along `ahead`, at `pace` times `glide_speed`, is to come onto.
fn aim(tick: &Tick, ahead: Vec3, pace: f32, steering: Steering) -> Vec3 {
    let frame = &tick.frame;
    let trimmed = (TRIM_GAIN * (pace - 1.0) - tick.tuning.glide_ratio.hypot(1.0).recip()).clamp(DIVE, 0.0);
    let (goal, share) = if steering.pitch < 0.0 {
        (DIVE, -steering.pitch)
    } else {
        (CLIMB, steering.pitch * ramp(pace, STALL, FULL_CLIMB))
    };
    let sine = trimmed + (goal - trimmed) * share;

    // A steep fall has hardly any heading, and may come out of it in any direction.
    let widest = (WIDEST_AIM / frame.flat(ahead).length_squared().max(1e-3)).min(PI);
    let present = frame.heading_of(ahead);
    let heading = present + wrap_angle(steering.heading - present).clamp(-widest, widest);
    frame.facing(heading) * Vec3::new(0.0, sine, -(1.0 - sine * sine).sqrt())
}
