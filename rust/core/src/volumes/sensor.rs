//! What the volumes mean for the player in one tick, found before any move makes its offer.

use glam::{Vec2, Vec3};

use super::pad::{Jumper, Launches};
use super::water::{Column, Immersion, is_wet};
use super::{Volume, wind_at};
use crate::body::footsteps::make_noise;
use crate::character::Character;
use crate::input::Side;
use crate::math::ramp;
use crate::moves::State;
use crate::output::{Event, Output};
use crate::tick::Tick;
use crate::world::Capsule;

/// The eyes must be this far into the water, or out of it, before that counts.
const HEAD_MARGIN: f32 = 0.03;
/// The time constant, in real seconds, with which a player's usual eye level is learned.
const STATURE_EASING: f32 = 3.0;
/// How fast it comes down for a swimmer who has sat down and asks to rise, in m/s.
const STATURE_RELIEF: f32 = 1.0;
/// This far under the surface, a change of the waterline does not move the body.
const DEEP: f32 = 0.8;
const LEAST_DRAUGHT: f32 = 0.5;
/// Water begins to slow a walk at this share of the draught.
const KNEE: f32 = 0.3;
/// The body stops short of walls, so it reaches this much further for a pad.
const PAD_REACH: f32 = 0.04;
/// A stick that has moved this far since an aimed launch steers again.
const NEW_PUSH: f32 = 0.5;
/// A wind that grows by this many m/s in a tick is felt in the hands.
const GUST: f32 = 3.0;

/// The volumes round the player.
#[derive(Clone, Debug, Default)]
pub struct Volumes {
    /// The engine keeps this up to date. It may leave out those that are far away.
    pub near: Vec<Volume>,
    head_under: bool,
}

/// What the body is in, and what it remembers of that until it is put somewhere else.
#[derive(Clone, Debug, Default)]
pub(crate) struct Medium {
    pub water: Option<Immersion>,
    /// The player's usual eye level. A floating body keeps to it, so that the head is free to move.
    stature: Option<f32>,
    launches: Launches,
    /// The stick as it was at an aimed launch, and the seconds left of that flight.
    aimed: Option<(Vec2, f32)>,
}

impl Volumes {
    /// Whether the eyes are in water.
    pub fn is_head_under(&self) -> bool {
        self.head_under
    }

    /// Sets the character's wind and water. `last_velocity` took the body here. Returns whether a pad has launched it.
    pub(crate) fn sense(
        &mut self,
        tick: &Tick,
        character: &mut Character,
        last_velocity: Vec3,
        damping: f32,
        out: &mut Output,
    ) -> bool {
        let stature = learn_stature(tick, character);
        if self.near.is_empty() && !self.head_under {
            let medium = &mut character.medium;
            (character.wind, medium.water) = (Vec3::ZERO, None);
            medium.launches = Launches::default();
            hold_course(tick, character);
            return false;
        }
        self.watch_head(tick, character.head_position(tick), out);
        let feet = character.motion.position;
        let wind = wind_at(&self.near, tick.physique.capsule(feet).center());
        if wind.length() > std::mem::replace(&mut character.wind, wind).length() + GUST {
            Side::BOTH.into_iter().for_each(|side| out.buzz(side, 0.1 + wind.length() / 80.0, 0.15));
        }

        let draught = (stature - tick.scaled(tick.tuning.swim_eye_height)).max(tick.scaled(LEAST_DRAUGHT));
        character.medium.water = Column::at(&self.near, feet, tick.frame.up(), draught).map(|column| Immersion {
            draught,
            depth: column.top - draught,
            below: draught - column.bottom,
            share: column.covered(draught) / draught,
            flow: column.flow,
        });
        slow_wading(tick, character);
        hold_course(tick, character);
        let is_free = !character.external && character.state != State::Seated && !tick.is_frozen();
        is_free && self.launch(tick, character, last_velocity, damping, out)
    }

    fn watch_head(&mut self, tick: &Tick, head: Vec3, out: &mut Output) {
        let has_changed =
            |offset: Vec3| is_wet(&self.near, head + offset * tick.scaled(HEAD_MARGIN)) != self.head_under;
        let mut axes = Vec3::AXES.into_iter().map(|axis| tick.frame.rotation() * axis);
        if axes.all(|axis| has_changed(axis) && has_changed(-axis)) {
            self.head_under = !self.head_under;
            out.tell(if self.head_under { Event::Submerged } else { Event::Surfaced });
        }
    }

    fn launch(&self, tick: &Tick, character: &mut Character, last: Vec3, damping: f32, out: &mut Output) -> bool {
        let (feet, up) = (character.motion.position, tick.frame.up());
        let body = Capsule { a: feet + up * tick.physique.radius, ..tick.physique.capsule(feet) };
        let jumper = Jumper {
            shape: body.grown(PAD_REACH),
            path: -last * tick.dt,
            feet,
            velocity: character.motion.velocity,
            gravity: -up * tick.frame.gravity,
            damping,
        };
        let Some((pad, flight)) = character.medium.launches.update(&self.near, &jumper, tick.dt) else { return false };
        character.motion.velocity = flight.velocity;
        character.medium.aimed = flight.seconds.map(|seconds| (tick.controls.move_stick, seconds));
        if flight.seconds.is_some() {
            character.wish = Vec3::ZERO;
        }
        // Or a jump just after it would be added to the launch.
        character.footing.forfeits_late_jump = true;
        let speed = flight.velocity.length();
        out.tell(Event::Launched { pad });
        make_noise(tick, feet, speed, out);
        Side::BOTH.into_iter().for_each(|side| out.buzz(side, 0.4 + speed / 40.0, 0.12));
        true
    }
}

/// While the body floats, it is left alone: following the real head would move the view against it.
fn learn_stature(tick: &Tick, character: &mut Character) -> f32 {
    let (controls, medium) = (tick.controls, &mut character.medium);
    // The desktop's head is lower only while its key is down.
    let eyes = if controls.desktop { tick.scaled(tick.settings.eye_height) } else { controls.eye_level() };
    let floats = character.state == State::Swim && medium.water.is_some_and(|water| water.depth < tick.scaled(DEEP));
    *medium.stature.insert(match medium.stature.filter(|_| !controls.new_space) {
        None => eyes,
        Some(usual) if !floats => usual + (eyes - usual) * (tick.real_dt / STATURE_EASING).min(1.0),
        Some(usual) if controls.jump.held => eyes.min(usual).max(usual - tick.scaled(STATURE_RELIEF) * tick.real_dt),
        Some(usual) => usual,
    })
}

/// A run eases down to the speed of a swim as the water deepens.
fn slow_wading(tick: &Tick, character: &mut Character) {
    if let Some(water) = character.medium.water.filter(|_| character.footing.standing) {
        let slowest = (tick.tuning.swim_speed / tick.tuning.run_speed.max(0.1)).clamp(0.2, 1.0);
        character.wish *= 1.0 + (slowest - 1.0) * ramp(water.share, KNEE, 1.0);
    }
}

/// Players run onto a pad with the stick held, which would steer them off its arc. It counts again once it is moved.
fn hold_course(tick: &Tick, character: &mut Character) {
    let Some((stick, seconds)) = character.medium.aimed.take() else { return };
    if seconds > 0.0 && character.state == State::Airborne && stick.distance(tick.controls.move_stick) < NEW_PUSH {
        character.medium.aimed = Some((stick, seconds - tick.dt));
        character.wish = Vec3::ZERO;
    }
}
