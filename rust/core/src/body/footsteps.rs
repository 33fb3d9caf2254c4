//! The noise that moving makes, however the player moves.

use glam::Vec3;

use crate::math::{ease, flat, ramp};
use crate::output::{Event, Output};
use crate::tick::Tick;

/// A stride is twice `stride_length` at this speed.
const DOUBLE_STRIDE_SPEED: f32 = 4.0;
/// The body catches up with a walking player at once, so their pace is read from the head.
const PACE_SMOOTHING: f32 = 0.3;
/// No footstep is quieter than one at this speed, however slowly the ground is covered.
const SLOWEST: f32 = 0.25;

#[derive(Clone, Copy, Debug, Default)]
pub struct Footsteps {
    strides: f32,
    real_pace: Vec3,
}

impl Footsteps {
    /// `speed` is the body's over what it touches, and `followed` how far roomscale moved it there.
    pub fn advance(&mut self, tick: &Tick, feet: Vec3, speed: f32, followed: f32, out: &mut Output) {
        let head_velocity = flat(tick.controls.head_motion.velocity.linear) * (1.0 + tick.settings.walk_gain);
        self.real_pace = self.real_pace.lerp(head_velocity, ease(tick.dt, PACE_SMOOTHING));
        let stride = tick.scaled(tick.tuning.stride_length) * (1.0 + speed / DOUBLE_STRIDE_SPEED);
        self.strides += (speed * tick.dt + followed) / stride;
        if self.strides >= 1.0 {
            self.strides = self.strides.fract();
            make_noise(tick, feet, speed.max(self.real_pace.length()).max(SLOWEST), out);
        }
    }
}

pub fn make_noise(tick: &Tick, position: Vec3, speed: f32, out: &mut Output) {
    let stature = tick.eye_level / tick.scaled(tick.settings.eye_height);
    let upright = ramp(stature, 0.6, 0.9);
    let loudness = tick.tuning.crouch_noise + (1.0 - tick.tuning.crouch_noise) * upright;
    out.tell(Event::Noise { position, radius: tick.tuning.noise_per_speed * speed * loudness });
}
