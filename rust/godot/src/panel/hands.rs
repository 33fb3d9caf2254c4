//! The hands as panels see them, and what else a panel needs to know of one frame.

use freerun_core::comfort::pointers::Hand;
use freerun_core::input::Side;
use freerun_core::math::Pose;
use freerun_core::settings::{Action, Settings};
use glam::Vec3;
use godot::classes::AudioStream;
use godot::prelude::*;

use super::board::Face;
use crate::convert::{ToEngine, ToGlam};
use crate::devices::{Buttons, PhysicalInput, Trackers};

/// How far the fingertip is ahead of the aim pose, in metres.
const FINGER: f32 = 0.02;

#[derive(Clone)]
pub struct Frame {
    /// Where tracking space is in the world.
    pub tracking: Transform3D,
    /// In tracking space. `None` without a headset.
    pub eyes: Option<Vec3>,
    pub world_scale: f32,
    pub settings: Settings,
    pub sound: Option<Gd<AudioStream>>,
    /// In real seconds.
    pub dt: f32,
}

/// A hand, in the world.
#[derive(Clone, Copy)]
pub struct Aim {
    pub tip: Vec3,
    pub direction: Vec3,
    pub trigger: bool,
    pub grip: bool,
}

impl Aim {
    /// `pose` is in tracking space.
    pub fn new(pose: Pose, frame: &Frame, trigger: bool, grip: bool) -> Option<Self> {
        let pose = (frame.tracking * pose.engine()).glam();
        let tip = pose.position + pose.forward() * FINGER * frame.world_scale;
        pose.is_finite().then_some(Self { tip, direction: pose.forward(), trigger, grip })
    }

    /// In the space of `face`, in real metres.
    pub fn at(self, face: Face, world_scale: f32) -> Hand {
        let (tip, direction) =
            (face.pose.to_local(self.tip) / world_scale, face.pose.rotation.inverse() * self.direction);
        Hand { tip, direction, trigger: self.trigger, grip: self.grip }
    }
}

/// Always the triggers and grips, so that no binding can lock the player out.
pub struct HandButtons(Buttons);

impl Default for HandButtons {
    fn default() -> Self {
        Self(Buttons::fixed(Side::BOTH.into_iter().flat_map(|side| {
            [(Action::fire(side), "trigger"), (Action::grip(side), "grip")]
                .map(|(action, name)| (action, PhysicalInput::Controller(side, name.into())))
        })))
    }
}

impl HandButtons {
    pub fn read(&mut self, trackers: &Trackers, frame: &Frame) -> [Option<Aim>; 2] {
        self.0.read_controllers(&trackers.controllers);
        Side::BOTH.map(|side| {
            let [trigger, grip] = [Action::fire(side), Action::grip(side)].map(|action| self.0.is_down(action));
            Aim::new(trackers.aim(side)?, frame, trigger, grip)
        })
    }
}
