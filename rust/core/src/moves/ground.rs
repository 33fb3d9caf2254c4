//! Standing, running and sprinting.

use glam::Vec3;

use super::interface::{Driven, Move};
use super::{State, air};
use crate::body::ground::Ground as Floor;
use crate::character::Character;
use crate::math::steered;
use crate::output::Output;
use crate::tick::Tick;

/// Even on a floor with no friction, the feet have this much, or the player could never leave it.
const LEAST_FRICTION: f32 = 0.02;

#[derive(Clone, Copy, Debug, Default)]
pub struct Ground;

impl Move for Ground {
    fn prepare(&mut self, tick: &Tick, character: &mut Character, out: &mut Output) {
        let stands_still = character.state == State::Grounded && character.wish == Vec3::ZERO;
        let was_sprinting = character.stance.is_sprinting;
        character.stance.update(tick, character.rig.lowered, stands_still);
        if character.stance.is_sprinting && !was_sprinting {
            out.buzz(tick.settings.move_side(), 0.3, 0.04);
        }
    }

    fn offer(&mut self, _: &Tick, character: &Character) -> bool {
        character.footing.standing
    }

    fn drive(&mut self, tick: &Tick, character: &mut Character, _: &mut Output) -> Driven {
        run(tick, character);
        Driven::on(character.footing.velocity)
    }
}

pub(super) fn friction_of(tick: &Tick, floor: Floor) -> f32 {
    tick.world.material(floor.body).friction.max(LEAST_FRICTION)
}

/// Brings the velocity over the ground towards what the stick asks for.
pub(super) fn run(tick: &Tick, character: &mut Character) {
    let Some(ground) = character.footing.ground() else { return };
    let (tuning, floor) = (tick.tuning, character.footing.velocity + air::drift(tick, character));
    let mut relative = character.motion.velocity - floor;
    let wish = ground.along(&tick.frame, character.wish).normalize_or_zero() * character.wish.length();
    let mut acceleration = tuning.run_speed.max(1.0) / tuning.run_response;
    let pace = if character.stance.is_sprinting { tuning.sprint_speed.max(tuning.run_speed) } else { tuning.run_speed };

    let friction = friction_of(tick, ground);
    if friction < 1.0 {
        // Ice gives what Coulomb friction would give a crate. An ordinary floor gives the tuned response.
        let coulomb = (friction * tick.frame.gravity.max(1.0)).min(acceleration);
        acceleration = coulomb + (acceleration - coulomb) * friction.powi(3);
        relative += tick.fall().reject_from_normalized(ground.normal);
    }

    let gain = acceleration * tick.dt;
    let is_driven = character.is_roped() || wish.dot(relative) > 0.0;
    character.motion.velocity = floor
        + if relative.length() > pace * 1.01 && is_driven {
            let braking = tuning.overspeed_braking * friction.min(1.0) * tick.dt;
            steered(relative, wish * gain, 0.0).clamp_length_max((relative.length() - braking).max(pace))
        } else {
            relative.move_towards(wish * pace, gain)
        };
}
