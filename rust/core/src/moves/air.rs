//! Falling, and steering on the way. It drives whenever nothing else does.

use glam::Vec3;

use super::interface::{Driven, Move};
use crate::character::Character;
use crate::math::steered;
use crate::output::Output;
use crate::tick::Tick;

#[derive(Clone, Copy, Debug, Default)]
pub struct Air;

impl Move for Air {
    fn offer(&mut self, _: &Tick, _: &Character) -> bool {
        true
    }

    fn drive(&mut self, tick: &Tick, character: &mut Character, _: &mut Output) -> Driven {
        steer(tick, character, tick.tuning.air_acceleration);
        character.motion.velocity += tick.fall();
        Driven::default()
    }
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
