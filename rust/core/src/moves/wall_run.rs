//! Running along a wall.

use std::f32::consts::SQRT_2;

use super::State;
use super::interface::{Driven, Move};
use crate::body::walls::STICK_HELD;
use crate::character::Character;
use crate::output::Output;
use crate::tick::Tick;

#[derive(Clone, Copy, Debug, Default)]
pub struct WallRun;

impl Move for WallRun {
    fn offer(&mut self, tick: &Tick, character: &Character) -> bool {
        let (walls, tuning) = (&character.walls, tick.tuning);
        let Some(wall) = walls.near.filter(|_| tick.abilities.can_wall_run && !character.pulled_away) else {
            return false;
        };
        let steering = walls.steering;
        let relative = tick.frame.flat(character.motion.velocity - wall.velocity);
        let along = relative.dot(wall.tangent);
        if walls.held().is_some() && character.state == State::WallRun {
            let holds_on = if steering.sticks { !steering.away } else { steering.pressed_lately };
            return holds_on && along.abs() >= tuning.wall_run_min_speed / 2.0;
        }
        let flies_in = -relative.normalize_or_zero().dot(wall.outward) >= tuning.wall_run_lean;
        let steers_back = steering.wish.dot(wall.tangent) * along.signum() < -STICK_HELD;
        let is_leaving = relative.dot(wall.outward) > tuning.wall_run_min_speed;
        let stick_held = steering.wish.length() > STICK_HELD;
        along.abs() >= tuning.wall_run_min_speed
            && !(steers_back || is_leaving)
            && (steering.pressing || (steering.sticks && stick_held && flies_in && !steering.away))
    }

    fn drive(&mut self, tick: &Tick, character: &mut Character, _: &mut Output) -> Driven {
        let Some(wall) = character.walls.near else { return Driven::default() };
        let (tuning, wish) = (tick.tuning, character.walls.steering.wish);
        let relative = character.motion.velocity - wall.velocity;
        let mut along = match character.walls.held() {
            // Speed is carried round a curve.
            Some(held) => relative.dot(held.tangent),
            // A glancing arrival is turned along the wall, and loses nothing.
            None => {
                let along = relative.dot(wall.tangent);
                along.signum() * tick.frame.flat(relative).length().min(along.abs() * SQRT_2)
            }
        };
        let wished = wish.dot(wall.tangent);
        if wished.abs() > STICK_HELD {
            let limit = along.abs().max(tuning.run_speed * wish.length());
            along = (along + tuning.air_acceleration * tick.dt * wished.signum()).clamp(-limit, limit);
        }
        let mut rise = tick.frame.height(relative);
        rise -= tick.frame.gravity * tick.dt * if rise > 0.0 { 1.0 } else { tuning.wall_run_gravity };
        character.motion.velocity = character.walls.hold(tick, wall, along, rise);
        character.footing.landing_speed = 0.0;
        Driven::on(wall.velocity)
    }
}
