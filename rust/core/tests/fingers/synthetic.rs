//! A made-up hand: the wrist at the origin, the fingers along -Z and the palm down.

use freerun_core::fingers::Joints;
use freerun_core::input::Side;
use glam::{Quat, Vec3};

/// Each finger's knuckle on a right hand, and the lengths of its bones.
const FINGERS: [(Vec3, [f32; 3]); 4] = [
    (Vec3::new(-0.023, 0.0, -0.092), [0.039, 0.024, 0.022]),
    (Vec3::new(0.0, 0.002, -0.094), [0.044, 0.027, 0.024]),
    (Vec3::new(0.02, 0.0, -0.087), [0.04, 0.026, 0.023]),
    (Vec3::new(0.038, -0.003, -0.077), [0.031, 0.02, 0.021]),
];
const FIST_DEGREES: [f32; 3] = [80.0, 100.0, 60.0];
const THUMB_BASE: Vec3 = Vec3::new(-0.022, -0.012, -0.028);
const THUMB_OPEN: Vec3 = Vec3::new(-0.09, -0.025, -0.085);

/// Each runs from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub index: f32,
    pub others: f32,
    /// How far the thumb has come to the tip of the index finger.
    pub thumb: f32,
}

pub const OPEN: Shape = Shape { index: 0.1, others: 0.1, thumb: 0.0 };
pub const PINCH: Shape = Shape { index: 0.45, others: 0.18, thumb: 1.0 };
pub const FIST: Shape = Shape { index: 1.0, others: 1.0, thumb: 0.75 };

impl Shape {
    pub fn lerp(self, to: Self, share: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * share;
        Self { index: mix(self.index, to.index), others: mix(self.others, to.others), thumb: mix(self.thumb, to.thumb) }
    }

    pub fn joints(self, side: Side) -> Joints {
        let mut joints = Joints::default();
        for (finger, (knuckle, lengths)) in FINGERS.into_iter().enumerate() {
            let (points, mut angle) = (&mut joints.digits[finger + 1], 0.0_f32);
            points[0] = knuckle;
            for bone in 0..3 {
                angle += FIST_DEGREES[bone] * if finger == 0 { self.index } else { self.others };
                points[bone + 1] =
                    points[bone] + Quat::from_rotation_x(-angle.to_radians()) * Vec3::NEG_Z * lengths[bone];
            }
        }
        let tip = THUMB_OPEN.lerp(joints.digits[1][3] + Vec3::new(-0.008, -0.006, 0.004), self.thumb);
        joints.digits[0] = [(0.0, 0.0), (0.42, 0.012), (0.75, 0.01), (1.0, 0.0)]
            .map(|(share, bow)| THUMB_BASE.lerp(tip, share) + Vec3::NEG_X * bow);
        joints.map(|point| point.with_x(point.x * side.sign()))
    }
}

/// A linear congruential generator.
pub struct Noise(pub u64);

impl Noise {
    /// From -1 to 1.
    pub fn number(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 40) as f32 / (1 << 23) as f32 - 1.0
    }

    pub fn vector(&mut self) -> Vec3 {
        Vec3::new(self.number(), self.number(), self.number())
    }

    pub fn rotation(&mut self) -> Quat {
        Quat::from_scaled_axis(self.vector() * 3.0)
    }
}
