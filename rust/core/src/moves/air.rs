//! Falling, and steering on the way. It drives whenever nothing else does.

use glam::Vec3;

use super::State;
use super::interface::{Driven, Move};
use crate::character::Character;
use crate::math::steered;
use crate::output::Output;
use crate::tick::Tick;
use crate::volumes::{blown, dragged};

#[derive(Clone, Copy, Debug, Default)]
pub struct Air;

impl Move for Air {
    /// An updraught that outdoes gravity takes the feet off the ground.
    fn prepare(&mut self, tick: &Tick, character: &mut Character, _: &mut Output) {
        let lift = tick.frame.height(character.wind) * tick.tuning.wind_drag;
        character.suspended |= lift > tick.frame.gravity.max(0.0)
            && character.footing.below.is_some()
            && character.medium.water.is_none()
            && matches!(character.state, State::Grounded | State::Airborne | State::Swing);
    }

    fn offer(&mut self, _: &Tick, _: &Character) -> bool {
        true
    }

    fn drive(&mut self, tick: &Tick, character: &mut Character, _: &mut Output) -> Driven {
        steer(tick, character, tick.tuning.air_acceleration);
        fall(tick, character);
        Driven::default()
    }
}

/// Adds gravity, the wind, and the drag and lift of water that is too shallow to swim in.
pub(super) fn fall(tick: &Tick, character: &mut Character) {
    let (tuning, velocity) = (tick.tuning, &mut character.motion.velocity);
    let mut dry = 1.0;
    if let Some(water) = character.medium.water {
        *velocity = water.flow + dragged(*velocity - water.flow, tuning.water_drag * water.share, tick.dt);
        dry -= water.share;
    }
    // Against the speed in the middle of the tick, which gives every tick rate the same terminal speed.
    *velocity += blown(*velocity + tick.fall() / 2.0, character.wind, tuning.wind_drag * dry, tick.dt);
    *velocity += tick.fall() * dry;
}

/// The velocity over the ground with which wind and shallow water carry a player who stands in them.
pub(super) fn drift(tick: &Tick, character: &Character) -> Vec3 {
    let Some(ground) = character.footing.ground() else { return Vec3::ZERO };
    let current = character.medium.water.map(|water| (water.flow - character.footing.velocity) * water.share.powi(2));
    ground.along(&tick.frame, character.wind * tick.tuning.wind_drift + current.unwrap_or_default())
}

/// Turns the horizontal velocity by the stick, relative to what the player last rode.
pub(super) fn steer(tick: &Tick, character: &mut Character, acceleration: f32) {
    let (frame, mut wish) = (character.frame, character.wish);
    // In the middle of a turn to new gravity, part of the fall is horizontal, and must not be steered into a run.
    if wish == Vec3::ZERO || frame.next_up.is_some() {
        return;
    }
    let limit = tick.tuning.run_speed * wish.length();
    // Steering must not climb a slope that is too steep to stand on.
    if let Some(downhill) = character.contacts.steep_slope(tick).and_then(|normal| frame.flat(normal).try_normalize()) {
        wish -= downhill * wish.dot(downhill).min(0.0);
    }
    let relative = frame.flat(character.motion.velocity - frame.velocity);
    character.motion.velocity += steered(relative, wish * acceleration * tick.dt, limit) - relative;
}
