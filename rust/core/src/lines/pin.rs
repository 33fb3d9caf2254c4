//! Where a hand that has a line is drawn: on the line, with the fist round it.

use glam::{Quat, Vec3};

use crate::math::Pose;
use crate::tick::Tick;

/// How long the drawn hand takes to get onto the line, and back to its controller, in real seconds.
const BLEND_SECONDS: f32 = 0.08;
/// The fist turns over once the controller's thumb points this far, as a cosine, the other way along the line.
const TURN_OVER: f32 = -0.3;

/// In tracking space, so that it is interpolated along with that.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pin {
    /// In the last tick, and in this one.
    points: [Vec3; 2],
    /// Along the line, from the little finger to the thumb.
    axis: Vec3,
    /// 0 while the hand is drawn at its controller, and 1 on the line.
    weight: f32,
}

impl Pin {
    /// `on` is the point of the line and its direction. With a `snap`, tracking space has jumped.
    pub fn update(&mut self, tick: &Tick, grip: Pose, on: Option<(Vec3, Vec3)>, snap: bool) {
        self.points[0] = self.points[1];
        let Some((point, direction)) = on else {
            self.weight = (self.weight - tick.real_dt / BLEND_SECONDS).max(0.0);
            return;
        };
        self.points[1] = point;
        if snap || self.weight == 0.0 {
            self.points[0] = point;
        }
        let kept = direction * direction.dot(self.axis).signum();
        let is_new = self.weight == 0.0 || kept.dot(grip.forward()) < TURN_OVER;
        self.axis = if is_new { direction * direction.dot(grip.forward()).signum() } else { kept };
        self.weight = (self.weight + tick.real_dt / BLEND_SECONDS).min(1.0);
    }

    /// Whether the hand is drawn at its controller.
    pub fn is_idle(&self) -> bool {
        self.weight == 0.0
    }

    /// For a hand that would be drawn at `free`, in a frame that is `fraction` of the way from the last tick.
    pub fn drawn(&self, free: Pose, fraction: f32) -> Pose {
        if self.is_idle() {
            return free;
        }
        let turned = Quat::from_rotation_arc(free.forward().normalize(), self.axis) * free.rotation;
        free.lerp(Pose::new(self.points[0].lerp(self.points[1], fraction.clamp(0.0, 1.0)), turned), self.weight)
    }
}
