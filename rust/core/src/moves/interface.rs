//! What a move is.

use glam::Vec3;

use crate::character::Character;
use crate::output::Output;
use crate::tick::Tick;

/// One way for the body to move. In each tick every move is prepared, the ground and walls are sensed, every
/// move is asked for an offer, and the winner drives. Ropes, collision and the view then follow by themselves.
pub(crate) trait Move {
    /// For a move that takes a hand or holds the body off the ground, which the sensors must know beforehand.
    fn prepare(&mut self, _tick: &Tick, _character: &mut Character, _out: &mut Output) {}

    /// Whether it wants to drive in this tick.
    fn offer(&mut self, tick: &Tick, character: &Character) -> bool;

    /// It has won, and did not drive in the last tick.
    fn enter(&mut self, _tick: &Tick, _character: &mut Character, _out: &mut Output) {}

    /// Sets the velocity, gravity included.
    fn drive(&mut self, tick: &Tick, character: &mut Character, out: &mut Output) -> Driven;

    /// It drove in the last tick, and another move has won.
    fn exit(&mut self, _character: &mut Character, _out: &mut Output) {}

    /// Something has happened outside the tick.
    fn notify(&mut self, _notice: Notice, _character: &mut Character, _out: &mut Output) {}

    /// For a move that decides its own.
    fn priority(&self) -> Option<i32> {
        None
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notice {
    /// Game code has launched, moved or taken the body, so whatever is held must be let go.
    Interrupted,
    /// The whole world has been moved, which must not be taken for the motion of anything in it.
    WorldShifted,
}

/// What the rest of the tick needs to know of a move that has driven.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Driven {
    /// The velocity of the surface that the player is on. It makes footsteps, and becomes the frame's.
    pub surface: Option<Vec3>,
    pub constraint: Constraint,
    /// It was one push, such as a jump. The rest of the tick goes to the moves that need no support.
    pub is_takeoff: bool,
}

/// How much else has a say in the velocity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Constraint {
    /// Ropes, damping and collision all act.
    #[default]
    Free,
    /// Only collision does.
    Held,
    /// Nothing does.
    Fixed,
}

impl Driven {
    pub fn on(surface: Vec3) -> Self {
        Self { surface: Some(surface), ..Self::default() }
    }

    pub fn held_by(surface: Vec3) -> Self {
        Self { constraint: Constraint::Held, ..Self::on(surface) }
    }
}
