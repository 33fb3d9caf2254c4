//! Gliding on spread arms. The flight goes where the body faces, and a bank turns both.

use glam::Vec3;

use super::State;
use super::flight::{Flown, Steering, fly};
use super::interface::{Driven, Move};
use super::rumble::Rumble;
use crate::body::footsteps::make_noise;
use crate::character::Character;
use crate::input::Side;
use crate::math::ramp;
use crate::output::Output;
use crate::tick::Tick;
use crate::tracking::Wings;

/// With less gravity than this, in m/s², there is no fall to glide on.
const LEAST_GRAVITY: f32 = 0.1;
/// The view snaps once the flight is this share of a snap away. Over a half, so that it never snaps to and fro.
const SNAPS_AT: f32 = 0.65;
/// Opening the wings is as loud as a footstep at this share of the airspeed.
const OPENING_NOISE: f32 = 0.25;

#[derive(Clone, Copy, Debug, Default)]
pub struct Glide {
    wings: Wings,
    /// The radians to the left that banking has turned the flight, and the view has yet to follow.
    unseen_turn: f32,
    rumble: Rumble,
    /// Set while the player falls out of a glide.
    fall: Option<Fall>,
}

#[derive(Clone, Copy, Debug)]
struct Fall {
    /// The horizontal speed with which it began.
    speed: f32,
    was_steered: bool,
}

impl Move for Glide {
    fn offer(&mut self, tick: &Tick, character: &Character) -> bool {
        let falls_on = character.state == State::Airborne && !character.pulled_away;
        self.fall = self.fall.filter(|_| falls_on);
        self.fall.iter_mut().for_each(|fall| fall.was_steered |= character.wish != Vec3::ZERO);
        if !tick.abilities.can_glide {
            self.wings = Wings::default();
            return false;
        }
        let (is_standing, is_gliding) = (character.footing.standing, character.state == State::Glide);
        self.wings.update(tick.controls, tick.tuning.glide_span, is_standing, is_gliding, tick.real_dt);
        // Two ropes spread the arms too.
        self.wings.are_open && !character.is_roped() && tick.frame.gravity > LEAST_GRAVITY
    }

    fn enter(&mut self, tick: &Tick, character: &mut Character, out: &mut Output) {
        (self.unseen_turn, self.rumble) = (0.0, Rumble::after_a_jolt(out));
        // The stick speeds a fall up to a run for nothing. If that were kept, fluttering would climb for ever.
        let level = tick.frame.flat(character.motion.velocity);
        if let Some(fall) = self.fall.take().filter(|fall| fall.was_steered)
            && level.length() <= tick.tuning.run_speed * 1.01
        {
            character.motion.velocity += level.clamp_length_max(fall.speed) - level;
        }
        character.frame.velocity = Vec3::ZERO;
        let airspeed = character.motion.velocity.distance(character.wind);
        make_noise(tick, character.motion.position, OPENING_NOISE * airspeed, out);
    }

    fn drive(&mut self, tick: &Tick, character: &mut Character, out: &mut Output) -> Driven {
        let Wings { bank, pitch, heading, .. } = self.wings;
        let steering = Steering { heading: character.rig.yaw + heading + self.unseen_turn, bank, pitch };
        let Flown { velocity, turn } = fly(tick, character.motion.velocity - character.wind, steering);
        character.motion.velocity = character.wind + velocity + tick.fall();
        self.turn_view(tick, turn, character, out);

        // The lower wing flutters more.
        let flutter = 0.05 + 0.35 * ramp(velocity.length() / tick.tuning.glide_speed, 0.8, 2.5);
        self.rumble.advance(tick, Side::BOTH.map(|side| flutter + 0.15 * (-side.sign() * bank).max(0.0)), out);
        Driven::default()
    }

    fn exit(&mut self, character: &mut Character, _: &mut Output) {
        let speed = character.frame.flat(character.motion.velocity).length();
        self.fall = Some(Fall { speed, was_steered: character.wish != Vec3::ZERO });
    }
}

impl Glide {
    /// Turns the view after the flight, in the way that the player has chosen for the turn stick.
    fn turn_view(&mut self, tick: &Tick, turn: f32, character: &mut Character, out: &mut Output) {
        self.unseen_turn += turn;
        let (is_smooth, snap) =
            (tick.settings.smooth_turning || tick.controls.desktop, tick.settings.snap_turn_angle.to_radians());
        let angle = match self.unseen_turn {
            unseen if is_smooth && unseen.abs() > 1e-5 => unseen,
            unseen if unseen.abs() > SNAPS_AT * snap => snap.copysign(unseen),
            _ => return,
        };
        self.unseen_turn -= angle;
        let moved = character.rig.turn_about_head(tick, character.motion.position, angle);
        character.add_turn(moved);
        if !is_smooth {
            out.snap_view(moved);
        }
    }
}
