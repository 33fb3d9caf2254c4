//! Running without the stick: jogging in place and swinging the arms.

use glam::Vec3;

use super::arm_swing::{Arm, ArmSwing};
use super::heading::BodyHeading;
use super::jog::Jog;
use crate::math::Pose;
use crate::tick::Tick;

/// The shares of the run speed that can be gained and lost in a second, so that the speed never steps.
const SPEEDING_UP: f32 = 2.0;
const SLOWING_DOWN: f32 = 2.6;

/// Turns jogging and arm swings into a direction and a share of the run speed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gait {
    jog: Jog,
    arms: ArmSwing,
    heading: BodyHeading,
    /// The share of the run speed.
    pace: f32,
    /// The sum of the headset's glitches, in real metres. The jog is judged without them.
    glitches: Vec3,
}

impl Gait {
    /// Where the player's body asks to go: horizontal, in tracking space, and no longer than 1.
    pub fn wish(&mut self, tick: &Tick) -> Vec3 {
        let (controls, settings, dt) = (tick.controls, tick.settings, tick.real_dt);
        if !(settings.jog_in_place || settings.arm_swing) || controls.desktop || controls.away || controls.disabled {
            *self = Self::default();
            return Vec3::ZERO;
        }
        if controls.new_space {
            *self = Self { pace: self.pace, ..Self::default() };
        }
        let scale = controls.world_scale;
        let head = Pose::new(controls.head.position / scale, controls.head.rotation);
        self.glitches += controls.head_motion.glitch.linear / scale;
        let arms = controls.hands.map(|hand| Arm {
            position: hand.grip_pose.position / scale,
            // A runner's whole body bobs, which is no part of the arms' swing.
            velocity: (hand.motion.velocity.linear - controls.head_motion.velocity.linear) / scale,
            spin: hand.motion.velocity.angular.length(),
        });
        let tracked = controls.hands.iter().all(|hand| hand.tracked);
        let free = controls.hands.iter().all(|hand| !hand.busy);

        let jog = self.jog.update(Pose::new(head.position - self.glitches, head.rotation), dt);
        let swing = self.arms.update(head.position.y, arms, dt);
        let heading = self.heading.update(head, tracked.then(|| arms.map(|arm| arm.position)), dt);
        let if_allowed = |effort: f32, allowed: bool| if allowed { effort } else { 0.0 };
        let effort = if_allowed(jog, settings.jog_in_place).max(if_allowed(swing, settings.arm_swing && free));
        self.pace = effort.clamp(self.pace - SLOWING_DOWN * dt, self.pace + SPEEDING_UP * dt);
        heading * self.pace
    }
}
