//! Which way to go, judged from the hands so that the head is free to look around.

use std::f32::consts::FRAC_PI_2;

use glam::Vec3;

use super::middle_of_head;
use crate::math::{Pose, ease, facing, flat, heading_of, ramp, wrap_angle};

/// Which way the body faces.
#[derive(Clone, Copy, Debug, Default)]
pub struct BodyHeading(Vec3);

impl BodyHeading {
    /// Long enough to even out pumping arms.
    const SMOOTHING: f32 = 0.15;

    /// A horizontal unit vector from the middle of the head to the midpoint of the hands, all in real metres.
    pub fn update(&mut self, head: Pose, hands: Option<[Vec3; 2]>, dt: f32) -> Vec3 {
        let gaze = facing(head.heading());
        let reach = hands.map_or(Vec3::ZERO, |[left, right]| flat(left.midpoint(right) - middle_of_head(head, 1.0)));
        self.0 = self.0.lerp(reach, ease(dt, Self::SMOOTHING));
        // Hands that hang beside the body give no direction, so the gaze takes over.
        gaze.lerp(self.0.normalize_or(gaze), ramp(self.0.length(), 0.06, 0.12)).normalize_or(gaze)
    }
}

/// Where one hand points. A hand that is up by the ear or down by the side keeps the heading that it had.
#[derive(Clone, Copy, Debug, Default)]
pub struct HandHeading(Option<f32>);

impl HandHeading {
    /// The cosine of the steepest pitch at which a hand still points somewhere: 60°.
    const LEVEL: f32 = 0.5;

    /// Follows `aim`. The turns are those of the hand and the head since the last call, in radians about Y.
    pub fn update(&mut self, aim: Pose, hand_turn: f32, head_turn: f32) {
        let level = flat(aim.forward());
        let points = heading_of(level);
        // A hand that has gone past the vertical points backwards, upside down.
        let is_reversed = self.0.is_some_and(|held| wrap_angle(points - held).abs() > FRAC_PI_2);
        let is_over = (aim.rotation * Vec3::Y).y < 0.0 && is_reversed;
        self.0 = Some(match self.0 {
            _ if level.length() > Self::LEVEL && !is_over => points,
            // A turn that head and hand share is a turn of the whole body, so the held heading follows it.
            Some(held) => held + hand_turn.clamp(head_turn.min(0.0), head_turn.max(0.0)),
            None => aim.heading(),
        });
    }

    /// The heading in radians about Y. Before the first update, it is `aim`'s own.
    pub fn of(self, aim: Pose) -> f32 {
        self.0.unwrap_or_else(|| aim.heading())
    }
}
