//! Turns the table of moves into [`State`](super::State) and `Moves`, and picks each tick's winner.

use std::cmp::Reverse;

use super::interface::{Driven, Move};
use super::{Moves, Notice, State};
use crate::character::Character;
use crate::output::Output;
use crate::tick::Tick;

/// The highest priority of the moves that need no support, and so can follow a takeoff.
const FALLING: i32 = 0;

pub(super) struct Row<'a> {
    pub the_move: &'a mut dyn Move,
    pub priority: i32,
    pub state: State,
}

macro_rules! register {
    ($($field:ident: $type:ty, $priority:literal => $state:ident $(($id:literal, $name:literal))?;)+) => {
        /// What the player is doing, by the move that drives.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub enum State {
            $($(#[doc = concat!("`", $name, "` to scripts.")] #[serde(rename = $name)] $state = $id,)?)+
        }

        impl State {
            /// Every state.
            pub const ALL: &[Self] = &[$($({ let _ = $id; Self::$state },)?)+];

            /// What scripts call it.
            pub fn name(self) -> &'static str {
                match self {
                    $($(Self::$state => $name,)?)+
                }
            }
        }

        #[derive(Clone, Debug, Default)]
        pub(crate) struct Moves {
            $(pub $field: $type,)+
            /// The row that drove in the last tick.
            active: Option<usize>,
        }

        impl Moves {
            fn rows(&mut self) -> [registry::Row<'_>; [$($priority),+].len()] {
                [$(registry::Row { the_move: &mut self.$field, priority: $priority, state: State::$state },)+]
            }
        }
    };
}
pub(super) use register;

#[expect(clippy::derivable_impls, reason = "the table of moves has no place for the attribute")]
impl Default for State {
    fn default() -> Self {
        Self::Airborne
    }
}

impl State {
    /// The number that stands for it in a packet.
    pub fn id(self) -> u8 {
        self as u8
    }

    /// The inverse of [`Self::id`].
    pub fn from_id(id: u8) -> Option<Self> {
        Self::ALL.iter().copied().find(|state| state.id() == id)
    }
}

impl Moves {
    pub fn prepare(&mut self, tick: &Tick, character: &mut Character, out: &mut Output) {
        (character.suspended, character.external) = (false, false);
        self.rows().into_iter().for_each(|row| row.the_move.prepare(tick, character, out));
    }

    pub fn notify(&mut self, notice: Notice, character: &mut Character, out: &mut Output) {
        self.rows().into_iter().for_each(|row| row.the_move.notify(notice, character, out));
    }

    /// Exits the move that drove last.
    pub fn end(&mut self, character: &mut Character, out: &mut Output) {
        if let Some(last) = self.active.take() {
            self.rows()[last].the_move.exit(character, out);
        }
    }

    /// Lets the best offer drive. Of two that are equal, the earlier row's wins.
    pub fn drive(&mut self, tick: &Tick, character: &mut Character, out: &mut Output) -> Driven {
        let (mut best, mut best_fall) = (None, None);
        for (index, Row { the_move, priority, .. }) in self.rows().into_iter().enumerate() {
            if the_move.offer(tick, character) {
                let offer = Some((the_move.priority().unwrap_or(priority), Reverse(index)));
                best = best.max(offer);
                best_fall = best_fall.max(offer.filter(|&(priority, _)| priority <= FALLING));
            }
        }
        character.footing.forfeits_late_jump = false;
        let mut drive = |offer: Option<_>| offer.map(|(_, Reverse(row))| self.drive_row(row, tick, character, out));
        drive(best).filter(|driven| !driven.is_takeoff).or_else(|| drive(best_fall)).unwrap_or_default()
    }

    fn drive_row(&mut self, row: usize, tick: &Tick, character: &mut Character, out: &mut Output) -> Driven {
        if self.active != Some(row) {
            self.end(character, out);
            self.rows()[row].the_move.enter(tick, character, out);
            self.active = Some(row);
        }
        let Row { the_move, state, .. } = &mut self.rows()[row];
        character.state = *state;
        the_move.drive(tick, character, out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn released_states_keep_their_ids() {
        let names = (0..8).map(|id| State::from_id(id).map(State::name));
        let released = ["grounded", "airborne", "wall_run", "wall_slide", "stomp", "swing", "climb", "external"];
        assert!(names.eq(released.map(Some)));
    }
}
