//! Falling on a rope. The rope's own pull is not here, since it acts in other moves too.

use glam::Vec3;

use super::air;
use super::interface::{Driven, Move};
use crate::character::Character;
use crate::grapple::Grapple;
use crate::output::Output;
use crate::tick::Tick;

#[derive(Clone, Copy, Debug, Default)]
pub struct Swing;

impl Move for Swing {
    fn offer(&mut self, _: &Tick, character: &Character) -> bool {
        character.is_roped()
    }

    fn drive(&mut self, tick: &Tick, character: &mut Character, _: &mut Output) -> Driven {
        let anchors = character.grapples.iter().filter_map(Grapple::rope).filter_map(|rope| rope.towing_velocity(tick));
        let (sum, count) = anchors.fold((Vec3::ZERO, 0.0), |(sum, count), velocity| (sum + velocity, count + 1.0));
        if count > 0.0 {
            character.frame.velocity = sum / count;
        }
        air::steer(tick, character, tick.tuning.swing_acceleration);
        air::fall(tick, character);
        Driven::default()
    }
}
