//! Riding a seat that game code moves, as in a vehicle.

use glam::{Quat, Vec3};

use super::interface::{Constraint, Driven, Move, Notice};
use crate::body::exceptions::Cause;
use crate::character::Character;
use crate::math::Pose;
use crate::output::Output;
use crate::tick::Tick;
use crate::world::BodyId;

/// Faster than this, in m/s, the seat was put somewhere else rather than moved.
const FASTEST: f32 = 400.0;

/// Where a seat is, and how the player sits in it.
#[derive(Clone, Copy, Debug)]
pub struct SeatPlace {
    /// The feet go to this body's origin, and the player faces along its -Z.
    pub seat: BodyId,
    /// The body that the seat is part of, which the player passes through.
    pub vehicle: Option<BodyId>,
    /// How far above the feet the eyes are put, whether the player really sits or stands.
    pub eye_height: f32,
    /// The view pitches and rolls with the seat. Otherwise it only turns with it.
    pub tilts: bool,
}

impl SeatPlace {
    /// The feet and the frame's rotation, for a seat that is at `pose`. The Y axis of `upright` is up.
    pub fn mount(&self, pose: Pose, upright: Quat) -> Pose {
        let level = upright * Quat::from_rotation_y(heading_in(upright, pose.rotation));
        if self.tilts { pose } else { Pose::new(pose.position, level) }
    }
}

fn heading_in(upright: Quat, rotation: Quat) -> f32 {
    Pose::new(Vec3::ZERO, upright.inverse() * rotation).heading()
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Seat {
    pub place: Option<SeatPlace>,
    /// Where it was in the last tick.
    last: Option<Vec3>,
    velocity: Vec3,
    /// The view has been fitted to this seat.
    fitted: bool,
}

impl Seat {
    pub fn take(&mut self, place: Option<SeatPlace>) {
        *self = Self { place, ..Self::default() };
    }

    /// Faces the player forward, with their eyes at the seat's height.
    fn fit_view(&self, tick: &Tick, place: SeatPlace, character: &mut Character) {
        let (controls, rig) = (tick.controls, &mut character.rig);
        (rig.yaw, rig.lowered) = (-controls.head.heading(), controls.eye_level() - place.eye_height);
        rig.center_head(controls);
    }
}

impl Move for Seat {
    fn prepare(&mut self, tick: &Tick, character: &mut Character, out: &mut Output) {
        let Some((place, body)) = self.place.and_then(|place| Some((place, tick.world.body(place.seat)?))) else {
            self.place = None;
            return;
        };
        let (mount, before) = (place.mount(body.pose, character.alignment.rotation), character.origin());
        let velocity = self.last.replace(mount.position).map(|last| (mount.position - last) / tick.measuring_dt);
        let has_jumped = velocity.is_some_and(|velocity| velocity.length() > FASTEST);
        self.velocity = velocity.filter(|_| !has_jumped).unwrap_or(self.velocity);
        character.motion.position = mount.position;
        character.frame.set_rotation(mount.rotation);
        let is_new = !std::mem::replace(&mut self.fitted, true);
        if is_new || tick.controls.new_space {
            self.fit_view(tick, place, character);
        }

        let moved = character.origin() * before.inverse();
        if is_new || has_jumped || tick.controls.new_space {
            out.snap_view(moved);
        }
        if is_new {
            character.head.fade = 1.0;
        }
        character.add_turn(moved);
        (character.suspended, character.external) = (true, true);
        place.vehicle.into_iter().for_each(|vehicle| character.exceptions.keep(vehicle, Cause::Ridden));
    }

    fn offer(&mut self, _: &Tick, _: &Character) -> bool {
        self.place.is_some()
    }

    fn drive(&mut self, _: &Tick, character: &mut Character, _: &mut Output) -> Driven {
        (character.motion.velocity, character.footing.landing_speed) = (self.velocity, 0.0);
        Driven { constraint: Constraint::Fixed, ..Driven::on(self.velocity) }
    }

    fn exit(&mut self, character: &mut Character, out: &mut Output) {
        let (before, rotation) = (character.origin(), character.frame.rotation());
        character.rig.turn_about_feet(heading_in(character.alignment.rotation, rotation));
        character.frame.set_rotation(character.alignment.rotation);
        let moved = character.origin() * before.inverse();
        out.snap_view(moved);
        character.add_turn(moved);
        // The horizon comes level behind a fade.
        if (rotation * Vec3::Y).distance(character.frame.up()) > 1e-4 {
            character.head.fade = 1.0;
        }
    }

    fn notify(&mut self, notice: Notice, _: &mut Character, _: &mut Output) {
        match notice {
            Notice::Interrupted => self.place = None,
            Notice::WorldShifted => self.last = None,
        }
    }
}
