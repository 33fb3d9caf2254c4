//! Going up and over the edge of a ledge.

use glam::Vec3;

use super::interface::{Driven, Move, Notice};
use crate::character::Character;
use crate::hands::User;
use crate::output::Output;
use crate::tick::Tick;
use crate::world::{Anchor, MotionWatch};

/// Within this distance the feet have arrived.
const ARRIVED: f32 = 0.02;
/// A mantle that something blocks is given up after it could have covered this many metres.
const LONGEST_PATH: f32 = 4.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Mantle {
    /// Where the feet are going.
    ledge: Option<Anchor>,
    travelled: f32,
    ledge_velocity: Vec3,
    watch: MotionWatch,
}

impl Move for Mantle {
    fn prepare(&mut self, tick: &Tick, character: &mut Character, _: &mut Output) {
        if let Some(ledge) = character.ledge.take() {
            *self = Self { ledge: Some(ledge), ..Self::default() };
        }
        if !tick.abilities.can_mantle {
            self.end(character);
        }
        character.suspended |= self.ledge.is_some();
    }

    fn offer(&mut self, _: &Tick, _: &Character) -> bool {
        self.ledge.is_some()
    }

    fn drive(&mut self, tick: &Tick, character: &mut Character, _: &mut Output) -> Driven {
        let velocity = self.advance(tick, character.motion.position);
        if velocity.is_none() {
            self.end(character);
        }
        character.motion.velocity = self.ledge_velocity + velocity.unwrap_or_default();
        character.footing.landing_speed = 0.0;
        Driven::held_by(self.ledge_velocity)
    }

    fn exit(&mut self, character: &mut Character, _: &mut Output) {
        self.end(character);
    }

    fn notify(&mut self, notice: Notice, character: &mut Character, _: &mut Output) {
        match notice {
            Notice::Interrupted => {
                self.ledge = character.ledge.take().or(self.ledge);
                self.end(character);
            }
            Notice::WorldShifted => self.watch.forget(),
        }
    }
}

impl Mantle {
    /// The velocity over the ledge. `None` when the mantle is over.
    fn advance(&mut self, tick: &Tick, feet: Vec3) -> Option<Vec3> {
        let ledge = self.ledge?;
        let (point, body) = ledge.locate(tick.world)?;
        let speed = tick.tuning.mantle_speed;
        self.travelled += speed * tick.dt;
        let way = point - feet;
        if way.length() < ARRIVED || self.travelled > tick.scaled(LONGEST_PATH) {
            return None;
        }
        // Up first, then over once the capsule clears the edge.
        let way = if tick.frame.height(way) > tick.physique.clearance { way - tick.frame.flat(way) } else { way };
        self.ledge_velocity = self.watch.observe(ledge.body, body, tick.dt).velocity_at(point, tick.dt);
        Some((way / tick.dt).clamp_length_max(speed))
    }

    fn end(&mut self, character: &mut Character) {
        if self.ledge.take().is_some() {
            character.arbiters.iter_mut().for_each(|arbiter| arbiter.release(User::Hold));
        }
    }
}
