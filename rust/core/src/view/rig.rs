//! Where tracking space sits relative to the feet, and how it turns.

use glam::{Quat, Vec3};

use crate::frame::Frame;
use crate::math::{Pose, ease, facing, flat, ramp, wrap_angle};
use crate::tick::Tick;
use crate::tracking::Controls;
use crate::tuning::Tuning;

/// A snap turn fires past the first push, and can fire again once the stick is back inside the second.
const SNAP_PUSH: f32 = 0.7;
const SNAP_REARM: f32 = 0.3;
/// The furthest that the view trails a change of floor height.
const LONGEST_LAG: f32 = 1.5;

/// Its own numbers are in the axes of the player's [`Frame`], in which Y is up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rig {
    /// From the feet to the tracking origin. Its height is what is left to ease after a step.
    pub offset: Vec3,
    pub yaw: f32,
    /// How far seated mode raises tracking space.
    pub lift: f32,
    /// How far a virtual crouch, or a seat, lowers it.
    pub lowered: f32,
    /// The heading in tracking space that counts as forward. Only a recentre in the Stage space changes it.
    pub forward: f32,
    snapped: bool,
}

/// A turn of the view, in radians to the left.
#[derive(Clone, Copy, Debug, Default)]
pub struct Turn {
    pub angle: f32,
    /// It is seen at once, and not spread over the frames until the next tick.
    pub is_snap: bool,
}

impl Rig {
    /// Tracking space, in the world.
    pub fn origin(&self, frame: &Frame, feet: Vec3) -> Pose {
        Pose::new(feet, frame.rotation()) * self.local_origin()
    }

    fn local_origin(&self) -> Pose {
        Pose::new(self.offset + Vec3::Y * (self.lift - self.lowered), Quat::from_rotation_y(self.yaw))
    }

    /// From the feet to the torso, horizontally: how far the body has to go to be under the player.
    pub fn torso(&self, frame: &Frame, controls: &Controls, tuning: &Tuning) -> Vec3 {
        frame.rotation() * self.local_torso(controls, tuning)
    }

    fn local_torso(&self, controls: &Controls, tuning: &Tuning) -> Vec3 {
        let head = self.local_origin() * controls.head;
        // The desktop's head turns on the spot, with no neck to swing it.
        let behind = if controls.desktop { 0.0 } else { tuning.torso_offset * controls.world_scale };
        flat(head.position) - facing(head.heading()) * behind
    }

    /// Puts the torso over the feet.
    pub fn recenter(&mut self, controls: &Controls, tuning: &Tuning) {
        self.offset = flat(self.offset) - self.local_torso(controls, tuning);
    }

    /// Puts the eyes over the feet.
    pub fn center_head(&mut self, controls: &Controls) {
        self.offset = flat(self.offset - self.local_origin().to_world(controls.head.position));
    }

    /// Turns tracking space so that `heading` in it points where forward has pointed until now.
    pub fn face_forward(&mut self, heading: f32) {
        self.yaw = wrap_angle(self.yaw + std::mem::replace(&mut self.forward, heading) - heading);
    }

    /// Moves the view by a vector of the world.
    pub fn translate(&mut self, frame: &Frame, by: Vec3) {
        self.offset += frame.rotation().inverse() * by;
        self.offset.y = self.offset.y.clamp(-LONGEST_LAG, LONGEST_LAG);
    }

    /// The velocity, in the world, with which the view is closing on the floor's height.
    pub fn easing_velocity(&self, tick: &Tick) -> Vec3 {
        -tick.frame.up() * self.offset.y * ease(tick.dt, tick.tuning.step_easing) / tick.dt
    }

    /// What the turn stick asks for in this tick.
    pub fn read_stick(&mut self, tick: &Tick) -> Turn {
        let (settings, stick) = (tick.settings, tick.controls.turn_stick);
        if settings.smooth_turning {
            let push = ramp(stick.x.abs(), settings.turn_dead_zone, 1.0) * stick.x.signum();
            return Turn { angle: -push * settings.smooth_turn_speed.to_radians() * tick.dt, is_snap: false };
        }
        if self.snapped {
            self.snapped = stick.x.abs() > SNAP_REARM;
        } else if stick.x.abs() > SNAP_PUSH && stick.x.abs() > stick.y.abs() {
            self.snapped = true;
            return Turn { angle: -stick.x.signum() * settings.snap_turn_angle.to_radians(), is_snap: true };
        }
        Turn::default()
    }

    /// Returns the move of tracking space, in the world.
    pub fn turn_about_head(&mut self, tick: &Tick, feet: Vec3, angle: f32) -> Pose {
        // Relative to the feet, so that no precision is lost far from the world's origin.
        let head = self.local_origin().to_world(tick.controls.head.position);
        self.turn_about(head, angle);
        let (pivot, turn) = (feet + tick.frame.rotation() * head, Quat::from_axis_angle(tick.frame.up(), angle));
        Pose::new(pivot - turn * pivot, turn)
    }

    pub fn turn_about_feet(&mut self, angle: f32) {
        self.turn_about(Vec3::ZERO, angle);
    }

    fn turn_about(&mut self, pivot: Vec3, angle: f32) {
        self.offset = Pose::turn_about(pivot, angle).to_world(self.offset);
        self.yaw = wrap_angle(self.yaw + angle);
    }
}
