//! Where the chest is, which no tracker says. It is judged from the head alone, since a hand that reaches for a
//! holster must not move it.

use glam::{Quat, Vec3};

use crate::comfort::middle_of_head;
use crate::math::{Pose, ease, ramp, wrap_angle};
use crate::tick::Tick;

/// The neck turns this many radians (50°) before the chest has to follow.
const NECK_TURN: f32 = 0.87;
/// The time constants with which the chest comes round to the head, standing and on the move.
const SETTLING: [f32; 2] = [1.5, 0.25];
/// From the middle of the head to the top of the spine, in the head's own axes, and from there down to the chest.
const SKULL: Vec3 = Vec3::new(0.0, -0.1, 0.0);
const NECK_TO_CHEST: f32 = 0.25;

#[derive(Clone, Copy, Debug, Default)]
pub struct Torso {
    /// In tracking space.
    heading: Option<f32>,
}

impl Torso {
    /// `pace` is how hard the player asks to move, from 0 to 1.
    pub fn update(&mut self, tick: &Tick, pace: f32) {
        let head = tick.controls.head;
        let last = self.heading.filter(|_| !(tick.controls.new_space || tick.controls.desktop));
        let turned = last.map_or(0.0, |last| wrap_angle(head.heading() - last)).clamp(-NECK_TURN, NECK_TURN);
        // Whoever looks down is looking for something on their belt, which had better stay where it is.
        let attention = ramp(head.forward().y, -0.6, -0.3).max(pace);
        let share = attention * ease(tick.real_dt, SETTLING[0] + (SETTLING[1] - SETTLING[0]) * pace);
        self.heading = Some(wrap_angle(head.heading() - turned * (1.0 - share)));
    }

    /// The middle of the chest, upright, in tracking space.
    pub fn pose(&self, head: Pose, world_scale: f32) -> Pose {
        let neck = middle_of_head(head, world_scale) + head.rotation * SKULL * world_scale;
        let heading = self.heading.unwrap_or_else(|| head.heading());
        Pose::new(neck - Vec3::Y * NECK_TO_CHEST * world_scale, Quat::from_rotation_y(heading))
    }
}
