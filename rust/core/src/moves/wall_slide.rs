//! Sliding slowly down a wall.

use super::State;
use super::interface::{Driven, Move};
use crate::character::Character;
use crate::output::Output;
use crate::tick::Tick;

#[derive(Clone, Copy, Debug, Default)]
pub struct WallSlide;

impl Move for WallSlide {
    fn offer(&mut self, tick: &Tick, character: &Character) -> bool {
        let allowed = tick.abilities.can_wall_slide && !character.pulled_away && !character.is_roped();
        let Some(wall) = character.walls.near.filter(|_| allowed) else { return false };
        let steering = character.walls.steering;
        if character.walls.held().is_some() && character.state == State::WallSlide {
            return steering.pressed_lately;
        }
        // A player who is about to gain running speed does not slide for a moment first.
        let wished_along = steering.wish.dot(wall.tangent).abs() * tick.tuning.run_speed;
        let will_run = tick.abilities.can_wall_run && wished_along >= tick.tuning.wall_run_min_speed;
        steering.pressing && !will_run && tick.frame.height(character.motion.velocity - wall.velocity) <= 0.0
    }

    fn drive(&mut self, tick: &Tick, character: &mut Character, _: &mut Output) -> Driven {
        let Some(wall) = character.walls.near else { return Driven::default() };
        let (tuning, walls) = (tick.tuning, &mut character.walls);
        let relative = character.motion.velocity - wall.velocity;
        let along = relative.dot(walls.held().unwrap_or(wall).tangent);
        let gain = tuning.air_acceleration * tick.dt;
        let along = along + (walls.steering.wish.dot(wall.tangent) * tuning.run_speed - along).clamp(-gain, gain);
        let rise = tick.frame.height(relative + tick.fall()).max(-tuning.wall_slide_speed);
        character.motion.velocity = walls.hold(tick, wall, along, rise);
        character.footing.landing_speed = 0.0;
        Driven::on(wall.velocity)
    }
}
