//! Synthetic motion that is like a person's: bell-shaped speeds, seen through a noisy headset with its own frame rate.

use freerun_core::input::InputFrame;
use freerun_core::math::Pose;
use glam::{Quat, Vec3, Vec3Swizzles, vec3};

use super::Stage;
use super::trace::Trace;

/// The middle of the right shoulder, in the room.
pub const SHOULDER: Vec3 = vec3(0.19, 1.42, -0.1);
const DISPLAY_RATES: [f32; 6] = [45.0, 72.0, 80.0, 90.0, 120.0, 144.0];

pub struct Headset {
    /// Poses a second.
    pub rate: f32,
    /// Metres, and twice as many radians.
    pub noise: f32,
    /// Real seconds that have been acted so far.
    clock: f64,
}

impl Headset {
    pub fn new(rate: f32) -> Self {
        Self { rate, noise: 0.0004, clock: 0.0 }
    }
}

impl Stage<'_> {
    /// Plays `motion`, which changes the present input to what it is after some real seconds.
    pub fn act(&mut self, seconds: f32, motion: impl Fn(&mut InputFrame, f32)) -> Trace {
        self.act_with_hitch(seconds, 0.0..0.0, motion)
    }

    /// As [`Self::act`], but no frame comes during `hitch`.
    pub fn act_with_hitch(
        &mut self,
        seconds: f32,
        hitch: std::ops::Range<f32>,
        motion: impl Fn(&mut InputFrame, f32),
    ) -> Trace {
        let (start, dt) = (self.input, self.dt);
        let Headset { rate, noise, clock } = self.headset;
        let trace = self.play(seconds, |input, time| {
            let time = if hitch.contains(&(time + dt)) { hitch.start } else { time + dt };
            let frame = ((clock + f64::from(time)) * f64::from(rate) + 1e-3).floor();
            *input = start;
            motion(input, (frame / f64::from(rate) - clock).max(0.0) as f32);
            for (index, pose) in poses(input).enumerate() {
                // A hand's two poses tremble as one.
                let tremor = random(frame as u32 * 3 + index as u32 / 2) * noise;
                *pose = Pose::new(pose.position + tremor, Quat::from_scaled_axis(tremor.yzx() * 2.0) * pose.rotation);
            }
        });
        self.headset.clock += f64::from(dt) * trace.len() as f64;
        self.input = start;
        motion(&mut self.input, trace.end().time);
        trace
    }

    /// Scenarios set their poses tick by tick, so no one sees the frames in between as a game would. The core then
    /// counts them from the motion, which takes 90 ticks a second. `test_real_time.gd` has real frames at every rate.
    pub fn display_rates(&self) -> impl Iterator<Item = f32> + use<> {
        let tick_rate = self.dt.recip().round();
        DISPLAY_RATES.into_iter().filter(move |&rate| rate <= tick_rate || tick_rate >= 90.0)
    }

    /// Stands still, but for the noise.
    pub fn wait(&mut self, seconds: f32) -> Trace {
        self.act(seconds, |_, _| {})
    }
}

/// Each hand's two poses, and then the head's.
pub fn poses(input: &mut InputFrame) -> impl Iterator<Item = &mut Pose> {
    let hands = input.hands.iter_mut().flat_map(|hand| [&mut hand.grip_pose, &mut hand.aim_pose]);
    hands.chain([&mut input.head]).flatten()
}

/// From -1 to 1 on each axis, and the same for the same seed.
pub fn random(seed: u32) -> Vec3 {
    let number = |salt: u32| {
        let mixed = (seed.wrapping_mul(3) + salt).wrapping_mul(0x9E37_79B9);
        ((mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B) >> 8) as f32 / (1 << 23) as f32 - 1.0
    };
    vec3(number(1), number(2), number(3))
}

/// How much of a reach that takes `seconds` is done at `time`. Its peak speed is `PEAK` times its mean.
pub fn reach(time: f32, seconds: f32) -> f32 {
    let t = (time / seconds).clamp(0.0, 1.0);
    t * t * t * (10.0 - 15.0 * t + 6.0 * t * t)
}

pub const PEAK: f32 = 1.875;

pub fn wave(hertz: f32, time: f32) -> f32 {
    (std::f32::consts::TAU * hertz * time).sin()
}

pub fn put_hand(input: &mut InputFrame, side: usize, pose: Pose) {
    (input.hands[side].grip_pose, input.hands[side].aim_pose) = (Some(pose), Some(pose));
}

pub fn move_hand(input: &mut InputFrame, side: usize, by: Vec3) {
    super::place_hand(input, side, input.hands[side].grip_pose.unwrap().position + by);
}

/// The right hand at the end of a straight arm, which points forward before it is turned.
pub fn straight_arm(turn: Quat) -> Pose {
    Pose::new(SHOULDER + turn * Vec3::NEG_Z * 0.58, turn)
}
