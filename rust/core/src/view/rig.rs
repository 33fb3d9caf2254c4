//! Where tracking space sits relative to the feet, and how it turns.

use glam::{Quat, Vec3};

use crate::math::{Pose, ease, facing, flat, wrap_angle};
use crate::tick::Tick;
use crate::tracking::Controls;
use crate::tuning::Tuning;

/// A snap turn fires past the first push, and can fire again once the stick is back inside the second.
const SNAP_PUSH: f32 = 0.7;
const SNAP_REARM: f32 = 0.3;
/// The furthest that the view trails a change of floor height.
const LONGEST_LAG: f32 = 1.5;

#[derive(Clone, Copy, Debug, Default)]
pub struct Rig {
    /// From the feet to the tracking origin. Its height is what is left to ease after a step.
    pub offset: Vec3,
    pub yaw: f32,
    pub(crate) lift: f32,
    /// The heading in tracking space that counts as forward. Only a recentre in the Stage space changes it.
    pub(crate) forward: f32,
    snapped: bool,
}

impl Rig {
    /// Tracking space, in the world.
    pub fn origin(&self, feet: Vec3) -> Pose {
        Pose::new(feet + self.offset + Vec3::Y * self.lift, Quat::from_rotation_y(self.yaw))
    }

    /// From the feet to the torso, horizontally: how far the body has to go to be under the player.
    pub fn torso(&self, controls: &Controls, tuning: &Tuning) -> Vec3 {
        let head = self.origin(Vec3::ZERO) * controls.head;
        // The desktop's head turns on the spot, with no neck to swing it.
        let behind = if controls.desktop { 0.0 } else { tuning.torso_offset * controls.world_scale };
        flat(head.position) - facing(head.heading()) * behind
    }

    pub(crate) fn recenter(&mut self, controls: &Controls, tuning: &Tuning) {
        self.offset = flat(self.offset) - self.torso(controls, tuning);
    }

    /// Turns tracking space so that `heading` in it points where forward has pointed until now.
    pub(crate) fn face_forward(&mut self, heading: f32) {
        self.yaw = wrap_angle(self.yaw + std::mem::replace(&mut self.forward, heading) - heading);
    }

    /// The feet have been moved by `shift`; the view stays where it was.
    pub(crate) fn absorb(&mut self, shift: Vec3) {
        self.offset -= shift;
        self.offset.y = self.offset.y.clamp(-LONGEST_LAG, LONGEST_LAG);
    }

    /// The velocity with which the view is closing on the floor's height.
    pub(crate) fn easing_velocity(&self, tick: &Tick) -> Vec3 {
        Vec3::NEG_Y * self.offset.y * ease(tick.dt, tick.tuning.step_easing) / tick.dt
    }

    /// Turns about the head, by the stick and by `platform_spin` in rad/s. Returns the move of
    /// tracking space, and whether it was a snap.
    pub(crate) fn turn(&mut self, tick: &Tick, feet: Vec3, platform_spin: f32) -> Option<(Pose, bool)> {
        let (settings, stick) = (tick.settings, tick.controls.turn_stick);
        let mut angle = if settings.turn_with_platforms { platform_spin * tick.dt } else { 0.0 };
        let mut snap = false;
        if settings.smooth_turning {
            let push = crate::math::ramp(stick.x.abs(), settings.turn_dead_zone, 1.0) * stick.x.signum();
            angle -= push * settings.smooth_turn_speed.to_radians() * tick.dt;
        } else if self.snapped {
            self.snapped = stick.x.abs() > SNAP_REARM;
        } else if stick.x.abs() > SNAP_PUSH && stick.x.abs() > stick.y.abs() {
            (self.snapped, snap) = (true, true);
            angle -= stick.x.signum() * settings.snap_turn_angle.to_radians();
        }
        if angle == 0.0 {
            return None;
        }
        // Relative to the feet, so that no precision is lost far from the world's origin.
        let head = self.origin(Vec3::ZERO).to_world(tick.controls.head.position);
        self.offset = Pose::turn_about(head, angle).to_world(self.offset);
        self.yaw = wrap_angle(self.yaw + angle);
        Some((Pose::turn_about(feet + head, angle), snap))
    }
}
