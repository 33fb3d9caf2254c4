//! Turns the player's up against gravity: exactly where it bends smoothly, as round a planet, and eased where it jumps.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};

use super::{Physique, swivel};
use crate::character::Character;
use crate::math::Pose;
use crate::output::Output;
use crate::tick::Tick;

/// Weaker gravity than this, in m/s², is none.
const WEIGHTLESS: f32 = 0.05;
/// Gravity that turns more slowly than this, in rad/s, is followed with no lag.
const FOLLOW_RATE: f32 = 1.6;
/// A smaller angle than this, in radians, is rounding.
const ALIGNED: f32 = 1e-5;
/// Within this many radians (2°) of its end, a turn is as good as done.
const NEARLY_UP: f32 = 0.035;
/// Within this cosine of upside down, every way round is as short.
const OPPOSITE: f32 = -0.999;
/// The feet hold to a floor only while gravity is within this cosine (60°) of down.
const UNDERFOOT: f32 = 0.5;
/// A turn that has had no room for this many seconds is made at once, behind a fade.
const PATIENCE: f32 = 0.25;
/// An engine takes this many ticks to report the gravity at a place that the body was put in.
const SETTLING_TICKS: u8 = 3;
/// On arrival, more than this many radians (5°) is put right behind the fade.
const LEAST_CUT: f32 = 0.087;

#[derive(Clone, Copy, Debug)]
pub struct Alignment {
    /// The frame's rotation, unless a seat has it.
    pub rotation: Quat,
    /// The player is aligned to gravity, and there is none.
    pub is_weightless: bool,
    /// Gravity does not press the feet onto what is below them.
    pub is_adrift: bool,
    /// Against gravity, in the last tick.
    target: Option<Vec3>,
    /// Of the eased turn, in rad/s.
    rate: f32,
    /// Seconds for which the turn has had no room.
    blocked: f32,
    /// Ticks left until gravity is believed.
    settling: u8,
}

impl Default for Alignment {
    fn default() -> Self {
        Self::arriving(Quat::IDENTITY)
    }
}

impl Alignment {
    /// For a player who has just been put somewhere.
    pub fn arriving(rotation: Quat) -> Self {
        let settling = SETTLING_TICKS + 1;
        Self { rotation, is_weightless: false, is_adrift: false, target: None, rate: 0.0, blocked: 0.0, settling }
    }

    pub fn up(&self) -> Vec3 {
        self.rotation * Vec3::Y
    }
}

/// Takes in this tick's `gravity`, and turns the player. Returns whether the view was turned all at once.
pub fn update(tick: &Tick, character: &mut Character, gravity: Vec3, is_seated: bool, out: &mut Output) -> bool {
    let follows = tick.abilities.align_to_gravity;
    let alignment = &mut character.alignment;
    let has_arrived = follows && alignment.settling == 1 && !tick.is_frozen();
    alignment.settling = alignment.settling.saturating_sub(u8::from(!tick.is_frozen()));
    alignment.is_weightless = follows && gravity.length() < WEIGHTLESS;
    (alignment.is_adrift, character.frame.next_up) = (alignment.is_weightless, None);
    if follows && alignment.settling > 0 {
        character.frame.gravity = gravity.length();
        return false;
    }
    if has_arrived && !character.external && !character.footing.standing {
        // Takes back the part of that short fall that went the wrong way.
        let error = gravity + alignment.up() * gravity.length();
        character.motion.velocity += error * tick.dt * f32::from(SETTLING_TICKS);
    }

    let was_cut = (follows || alignment.rotation != Quat::IDENTITY)
        && Turner { tick, character, is_seated, out }.align(gravity, has_arrived);
    let up = character.alignment.up();
    character.frame.gravity = -gravity.dot(up);
    if !character.external && !tick.is_frozen() {
        // Moves know only the part along up.
        character.motion.velocity += gravity.reject_from_normalized(up) * tick.dt;
    }
    was_cut
}

struct Turner<'a> {
    tick: &'a Tick<'a>,
    character: &'a mut Character,
    /// The seat then places the body and the view.
    is_seated: bool,
    out: &'a mut Output,
}

impl Turner<'_> {
    /// Returns whether the view was turned all at once.
    fn align(&mut self, gravity: Vec3, has_arrived: bool) -> bool {
        let (follows, alignment) = (self.tick.abilities.align_to_gravity, &mut self.character.alignment);
        let target = if follows { (!alignment.is_weightless).then(|| -gravity.normalize()) } else { Some(Vec3::Y) };
        let last = std::mem::replace(&mut alignment.target, target);
        let Some(target) = target else {
            alignment.rate = 0.0;
            return false;
        };
        let was_cut = !self.tick.is_frozen() && self.pursue(last, target, has_arrived);

        let character = &mut *self.character;
        let up = character.alignment.up();
        character.frame.next_up = (target.distance(up) > NEARLY_UP).then_some(target);
        character.alignment.is_adrift = target.dot(up) < UNDERFOOT;
        if !follows && !self.is_seated && up.distance(Vec3::Y) < 2.0 * ALIGNED {
            character.rig.turn_about_feet(Pose::new(Vec3::ZERO, character.alignment.rotation).heading());
            character.set_upright(Quat::IDENTITY);
        }
        was_cut
    }

    fn pursue(&mut self, last: Option<Vec3>, target: Vec3, has_arrived: bool) -> bool {
        let tick = self.tick;
        let drift = last.map_or(Vec3::ZERO, |last| self.way(last, target));
        if (ALIGNED..FOLLOW_RATE * tick.dt).contains(&drift.length()) {
            let (feet, is_in_the_open) = (self.character.motion.position, self.character.contacts.surfaces.is_empty());
            let place = if is_in_the_open || self.is_seated {
                Some(feet)
            } else {
                swivel::a_little(tick, feet, Quat::from_scaled_axis(drift), true)
            };
            place.into_iter().for_each(|feet| _ = self.turn(drift, feet));
        }
        let physique = Physique { up: self.character.frame.up(), ..tick.physique };
        let (tick, way) = (&Tick { physique, ..*tick }, self.way(self.character.alignment.up(), target));
        let (angle, seconds) = (way.length(), tick.tuning.gravity_turn_time);
        let Character { alignment, motion, footing, .. } = &mut *self.character;
        if angle < ALIGNED {
            (alignment.rate, alignment.blocked) = (0.0, 0.0);
            return false;
        }
        let feet = motion.position;
        if angle > LEAST_CUT && (has_arrived || seconds == 0.0 || alignment.blocked > PATIENCE) {
            let turn = Quat::from_scaled_axis(way);
            let keeps_feet = self.is_seated || (has_arrived && swivel::suits_an_arrival(tick, feet, turn));
            let place = if keeps_feet { Some(feet) } else { swivel::at_once(tick, feet, turn) };
            return place.map(|feet| self.cut(way, feet)).is_some();
        }

        // It speeds up and brakes evenly, so that a right angle takes `seconds`.
        let acceleration = 4.0 * FRAC_PI_2 / seconds.max(0.1).powi(2);
        let gain = acceleration * tick.dt;
        let rate = (alignment.rate + gain).min((2.0 * acceleration * angle + gain * gain / 4.0).sqrt() - gain / 2.0);
        let step = way.clamp_length_max(rate.max(gain) * tick.dt);
        let is_planted = footing.standing && target.dot(alignment.up()) >= UNDERFOOT;
        let place = if self.is_seated {
            Some(feet)
        } else {
            swivel::a_little(tick, feet, Quat::from_scaled_axis(step), is_planted)
        };
        (alignment.rate, alignment.blocked) =
            if place.is_some() { (rate, 0.0) } else { (0.0, alignment.blocked + tick.dt) };
        if let Some(moved) = place.and_then(|feet| self.turn(step, feet)) {
            self.character.carry_hands(moved);
        }
        false
    }

    /// The shortest turn between two unit vectors, as an axis scaled by the angle. A half turn is a roll, which keeps
    /// the player facing the way that they go.
    fn way(&self, from: Vec3, to: Vec3) -> Vec3 {
        let (across, along) = (from.cross(to), from.dot(to));
        let ahead = || self.tick.frame.facing(self.character.rig.yaw + self.tick.controls.head.heading()) * Vec3::NEG_Z;
        let axis = if along < OPPOSITE { ahead().reject_from_normalized(from) } else { across };
        axis.normalize_or_zero() * across.length().atan2(along)
    }

    /// Returns the move of tracking space.
    fn turn(&mut self, way: Vec3, feet: Vec3) -> Option<Pose> {
        let character = &mut *self.character;
        let (before, rotation) = (character.origin(), Quat::from_scaled_axis(way) * character.alignment.rotation);
        if self.is_seated {
            character.alignment.rotation = rotation.normalize();
            return None;
        }
        character.set_upright(rotation);
        character.motion.position = feet;
        Some(character.origin() * before.inverse())
    }

    fn cut(&mut self, way: Vec3, feet: Vec3) {
        let up = self.character.alignment.up();
        // A half turn is only roughly about the roll's axis.
        let rest = self.way(Quat::from_scaled_axis(way) * up, self.character.alignment.target.unwrap_or(up));
        for way in [way, rest] {
            if let Some(moved) = self.turn(way, feet) {
                self.out.snap_view(moved);
                self.character.add_turn(moved);
            }
        }
        let Character { alignment, head, .. } = &mut *self.character;
        (alignment.rate, alignment.blocked, head.fade) = (0.0, 0.0, 1.0);
    }
}
