//! Artificial motion, which the eyes see and the inner ear does not, and the effects that answer it.

use glam::{Quat, Vec3};

use crate::math::{Pose, ease, ramp, turn_between};

/// Measures how tracking space moves through the world. Real head motion happens inside that space, so it
/// never counts, and every kind of locomotion does.
#[derive(Clone, Copy, Debug, Default)]
pub struct ArtificialMotion {
    /// In the player's own metres a second.
    pub velocity: Vec3,
    /// The size of the change in `velocity`, each second.
    pub acceleration: f32,
    /// Radians a second.
    pub turn_rate: f32,
    /// The part of that which tilts the horizon.
    pub tilt_rate: f32,
    origin: Option<Pose>,
    recent: [Sample; 3],
}

#[derive(Clone, Copy, Debug, Default)]
struct Sample {
    velocity: Vec3,
    turn_rate: f32,
    tilt_rate: f32,
}

impl ArtificialMotion {
    const SMOOTHING: f32 = 0.06;

    /// Takes in one frame's `origin`, the pose of tracking space in the world. `head` is in tracking space.
    pub fn observe(&mut self, origin: Pose, head: Vec3, world_scale: f32, dt: f32) {
        let last = self.origin.replace(origin).unwrap_or(origin);
        let velocity = (origin.to_world(head) - last.to_world(head)) / (world_scale * dt);
        let spin = turn_between(last.rotation, origin.rotation) / dt;
        let (turn_rate, tilt_rate) = (spin.length(), spin.cross(origin.rotation * Vec3::Y).length());
        if !(velocity.length() + turn_rate).is_finite() {
            return;
        }
        self.recent = [self.recent[1], self.recent[2], Sample { velocity, turn_rate, tilt_rate }];

        // A teleport or a snap turn lasts one frame and is not felt as motion. A median filter drops it.
        let mut sorted = self.recent;
        sorted.sort_unstable_by(|a, b| a.velocity.length_squared().total_cmp(&b.velocity.length_squared()));
        let change = (sorted[1].velocity - self.velocity) * ease(dt, Self::SMOOTHING);
        self.velocity += change;
        self.acceleration = change.length() / dt;
        sorted.sort_unstable_by(|a, b| a.turn_rate.total_cmp(&b.turn_rate));
        self.turn_rate += (sorted[1].turn_rate - self.turn_rate) * ease(dt, Self::SMOOTHING);
        self.tilt_rate += (sorted[1].tilt_rate - self.tilt_rate) * ease(dt, Self::SMOOTHING);
    }

    /// From 0 to 1: how much of the vignette this motion calls for.
    pub fn discomfort(&self) -> f32 {
        let speed = ramp(self.velocity.length(), 0.2, 12.0).sqrt();
        let acceleration = 0.8 * ramp(self.acceleration, 2.0, 25.0);
        let turning = ramp(self.turn_rate.to_degrees(), 5.0, 120.0);
        // The inner ear knows where down is, so a tilt is felt sooner than a turn.
        let tilting = ramp(self.tilt_rate.to_degrees(), 2.0, 45.0);
        1.0 - (1.0 - speed) * (1.0 - acceleration) * (1.0 - turning) * (1.0 - tilting)
    }

    /// From 0 to 1: how much of the speed lines this motion calls for. A run gets none.
    pub fn speed_line_strength(&self) -> f32 {
        ramp(self.velocity.length(), 6.0, 18.0)
    }
}

/// The strength of an effect, which comes on quickly, leaves slowly, and ends at exactly 0.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strength(
    /// From 0 to 1.
    pub f32,
);

impl Strength {
    const RISE: f32 = 0.1;
    const FALL: f32 = 0.25;
    const UNSEEN: f32 = 0.01;

    /// Eases towards `target` for `dt` seconds.
    pub fn follow(&mut self, target: f32, dt: f32) {
        self.0 += (target - self.0) * ease(dt, if target > self.0 { Self::RISE } else { Self::FALL });
        if self.0.max(target) < Self::UNSEEN {
            self.0 = 0.0;
        }
    }
}

/// The tube of air that the speed lines stream along.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slipstream {
    /// -Z is the direction of travel. It turns by the shortest way, so the lines never spin about it.
    pub rotation: Quat,
    /// From 0 to 1: how far along the tube the lines have moved.
    pub phase: f32,
}

impl Slipstream {
    /// Metres, as in the shader.
    const LENGTH: f32 = 14.0;

    /// Turns the tube along `velocity`, and moves the lines by `dt` seconds of it.
    pub fn advance(&mut self, velocity: Vec3, dt: f32) {
        if let Some(direction) = velocity.try_normalize() {
            let turn = Quat::from_rotation_arc((self.rotation * Vec3::NEG_Z).normalize(), direction);
            self.rotation = (turn * self.rotation).normalize();
            self.phase = (self.phase + velocity.length() * dt / Self::LENGTH).fract();
        }
    }
}
