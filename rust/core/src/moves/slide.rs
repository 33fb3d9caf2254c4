//! Sliding along the ground, ducked.

use glam::Vec3;

use super::State;
use super::ground::friction_of;
use super::interface::{Driven, Move};
use super::rumble::Rumble;
use crate::body::footsteps::make_noise;
use crate::character::Character;
use crate::input::Side;
use crate::math::{ease, ramp, steered};
use crate::output::Output;
use crate::tick::{Motion, Tick};

/// A duck starts a slide for this many real seconds. After that the player is just running with their head down.
const FRESH_DUCK: f32 = 0.3;
/// A slide ends below this share of the speed that starts one.
const ENDS_AT: f32 = 0.6;
/// The time constant, in seconds, over which a step's height is turned into speed, so that stairs don't jolt.
const STEP_EASING: f32 = 0.1;
/// Floors whose velocities differ by less than this many m/s are one ride.
const SAME_RIDE: f32 = 0.1;

#[derive(Clone, Copy, Debug, Default)]
pub struct Slide {
    /// The body and its floor's velocity, before this tick's ground has moved the feet and bent their path.
    arriving: Option<(Motion, Vec3)>,
    /// Metres that the feet have dropped by steps, and that have not become speed yet.
    dropped: f32,
    rumble: Rumble,
}

impl Move for Slide {
    fn prepare(&mut self, _: &Tick, character: &mut Character, _: &mut Output) {
        let ground = character.footing.ground().filter(|_| character.state == State::Slide);
        self.arriving = ground.map(|ground| {
            let (Motion { position, velocity }, floor) = (character.motion, character.footing.velocity);
            (Motion { position, velocity: (velocity - floor).reject_from_normalized(ground.normal) }, floor)
        });
    }

    fn offer(&mut self, tick: &Tick, character: &Character) -> bool {
        let is_allowed = tick.abilities.can_slide && character.footing.standing;
        let Some(ducked_for) = character.stance.ducked_for.filter(|_| is_allowed) else { return false };
        let (speed, least) =
            (character.motion.velocity.distance(character.footing.velocity), tick.tuning.slide_min_speed);
        match character.state {
            State::Slide => speed >= ENDS_AT * least,
            State::Grounded => speed >= least && ducked_for <= FRESH_DUCK,
            _ => speed >= least,
        }
    }

    fn enter(&mut self, tick: &Tick, character: &mut Character, out: &mut Output) {
        (self.dropped, self.rumble) = (0.0, Rumble::after_a_jolt(out));
        let Motion { position, velocity } = character.motion;
        make_noise(tick, position, velocity.distance(character.footing.velocity), out);
    }

    fn drive(&mut self, tick: &Tick, character: &mut Character, out: &mut Output) -> Driven {
        let Some(ground) = character.footing.ground() else { return Driven::default() };
        let (tuning, floor) = (tick.tuning, character.footing.velocity);
        let mut relative = self.over_steps_and_bends(tick, character);
        relative += tick.fall().reject_from_normalized(ground.normal);

        // The desktop's crouch key also shortens the stick, for sneaking.
        let push = if tick.controls.desktop { 1.0 } else { character.wish.length() };
        let wish = ground.along(&tick.frame, character.wish).normalize_or_zero() * push;
        relative = steered(relative, wish * tuning.slide_steering * tick.dt, 0.0);
        let friction = friction_of(tick, ground).min(1.0);
        relative = relative.move_towards(Vec3::ZERO, tuning.slide_friction * friction * tick.dt);
        character.motion.velocity = floor + relative;

        let strength = (0.1 + 0.3 * ramp(relative.length(), 2.0, 15.0)) * friction.sqrt();
        self.rumble.advance(tick, Side::BOTH.map(|_| strength), out);
        Driven::on(floor)
    }
}

impl Slide {
    /// The velocity over the floor, with the energy that it had before the feet were put on this tick's ground.
    /// So the foot of a hill takes no speed, and stairs count as the slope that they climb.
    fn over_steps_and_bends(&mut self, tick: &Tick, character: &Character) -> Vec3 {
        let floor = character.footing.velocity;
        let relative = character.motion.velocity - floor;
        let goes_on = |(_, last_floor): &(Motion, Vec3)| floor.distance(*last_floor) < SAME_RIDE;
        let Some((arriving, _)) = self.arriving.filter(goes_on).filter(|_| !character.pulled_away) else {
            return relative;
        };
        self.dropped += tick.frame.height(arriving.position - character.motion.position);
        let drop = self.dropped * ease(tick.dt, STEP_EASING);
        self.dropped -= drop;
        let squared = arriving.velocity.length_squared() + 2.0 * tick.frame.gravity * drop;
        relative.normalize_or_zero() * squared.max(0.0).sqrt()
    }
}
