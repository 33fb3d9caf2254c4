//! A game's own move. It is given steering and gravity here, and changes the velocity between the tick's phases.

use super::interface::{Driven, Move};
use super::{air, ground};
use crate::character::Character;
use crate::output::Output;
use crate::tick::Tick;

/// A script's wish to drive in this tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScriptOffer {
    /// Tells one script from another.
    pub id: u64,
    /// Against those of the built-in moves. It never outranks a seat or external control, and always a fall.
    pub priority: i32,
    /// The share of gravity that acts.
    pub gravity_scale: f32,
    /// The stick steers as it otherwise would, on the ground and in the air.
    pub steering: bool,
}

impl ScriptOffer {
    /// The priorities that a script may have.
    pub const PRIORITIES: std::ops::RangeInclusive<i32> = 1..=999;
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Script {
    pub offer: Option<ScriptOffer>,
}

impl Move for Script {
    fn offer(&mut self, _: &Tick, _: &Character) -> bool {
        self.offer.is_some()
    }

    fn priority(&self) -> Option<i32> {
        self.offer.map(|offer| offer.priority.clamp(*ScriptOffer::PRIORITIES.start(), *ScriptOffer::PRIORITIES.end()))
    }

    fn drive(&mut self, tick: &Tick, character: &mut Character, _: &mut Output) -> Driven {
        let Some(offer) = self.offer else { return Driven::default() };
        let standing = character.footing.standing;
        match (offer.steering, standing) {
            (true, true) => ground::run(tick, character),
            (true, false) if character.is_roped() => air::steer(tick, character, tick.tuning.swing_acceleration),
            (true, false) => air::steer(tick, character, tick.tuning.air_acceleration),
            (false, _) => {}
        }
        // On the ground too, so that a thrust has to outdo it to lift off.
        character.motion.velocity += tick.fall() * offer.gravity_scale;
        Driven { surface: standing.then_some(character.footing.velocity), ..Driven::default() }
    }
}
