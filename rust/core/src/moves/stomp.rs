//! Dropping straight down.

use super::interface::{Driven, Move};
use crate::character::Character;
use crate::output::Output;
use crate::tick::Tick;

/// A drop that has been slowed below this share of its speed, by something that is no floor, is over.
const STALLED: f32 = 0.9;

#[derive(Clone, Copy, Debug, Default)]
pub struct Stomp {
    dropping: bool,
}

impl Move for Stomp {
    fn offer(&mut self, tick: &Tick, character: &Character) -> bool {
        let is_landing = character.footing.below.is_some();
        let is_stalled = !is_landing && tick.frame.height(character.motion.velocity) > -STALLED * speed(tick);
        let goes_on = self.dropping && !is_stalled && !character.pulled_away && !character.is_roped();
        tick.abilities.can_stomp && !character.alignment.is_adrift && (goes_on || tick.controls.stomp.pressed)
    }

    fn drive(&mut self, tick: &Tick, character: &mut Character, out: &mut Output) -> Driven {
        if tick.controls.stomp.pressed {
            character.grapples.iter_mut().for_each(|grapple| grapple.release(out));
            character.footing.forfeits_late_jump = true;
        }
        self.dropping = true;
        character.motion.velocity = -tick.frame.up() * speed(tick);
        Driven::default()
    }

    fn exit(&mut self, _: &mut Character, _: &mut Output) {
        self.dropping = false;
    }
}

fn speed(tick: &Tick) -> f32 {
    tick.tuning.stomp_speed.min(tick.top_speed())
}
