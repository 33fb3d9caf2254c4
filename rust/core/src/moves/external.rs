//! Game code sets the velocity, and nothing here changes it.

use super::interface::{Driven, Move};
use crate::character::Character;
use crate::output::Output;
use crate::tick::Tick;

#[derive(Clone, Copy, Debug, Default)]
pub struct External {
    pub active: bool,
}

impl Move for External {
    fn prepare(&mut self, _: &Tick, character: &mut Character, _: &mut Output) {
        character.external |= self.active;
    }

    fn offer(&mut self, _: &Tick, _: &Character) -> bool {
        self.active
    }

    fn drive(&mut self, _: &Tick, character: &mut Character, _: &mut Output) -> Driven {
        character.footing.landing_speed = 0.0;
        Driven { surface: character.footing.ground().map(|_| character.footing.velocity), ..Driven::default() }
    }
}
