//! Going up and over the edge of a ledge.

use glam::Vec3;

use super::interface::{Driven, Move, Notice};
use crate::character::Character;
use crate::hands::User;
use crate::hands::ledge::{LOWEST, LedgeFinder, has_room};
use crate::output::Output;
use crate::tick::Tick;
use crate::world::{Anchor, Filter, MotionWatch};

/// Within this distance the feet have arrived.
const ARRIVED: f32 = 0.02;
/// A mantle that something blocks is given up after it could have covered this many metres.
const LONGEST_PATH: f32 = 4.0;
/// A ledge that no hand has chosen is looked for at these distances from the body.
const LEDGE_DISTANCES: [f32; 2] = [0.25, 0.55];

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
        self.ledge_velocity = self.watch.observe(ledge.body, body, tick.measuring_dt).velocity_at(point, tick.dt);
        Some((way / tick.dt).clamp_length_max(speed))
    }

    fn end(&mut self, character: &mut Character) {
        if self.ledge.take().is_some() {
            character.arbiters.iter_mut().for_each(|arbiter| arbiter.release(User::Hold));
        }
    }
}

/// A place to stand in the direction `ahead`, more than a step and at most `highest` above the feet.
pub(super) fn ledge_ahead(tick: &Tick, character: &Character, ahead: Vec3, highest: f32) -> Option<Anchor> {
    let (feet, up, body) = (character.motion.position, tick.frame.up(), tick.physique);
    // From lower down, since a swimmer can't hop onto what is a little more than a step.
    let finder = LedgeFinder { tick, feet: feet - up * LOWEST, standing: false };
    LEDGE_DISTANCES.into_iter().find_map(|distance| {
        let beyond = feet + ahead * (body.radius + tick.scaled(distance));
        let top = finder.top_near(beyond + up * highest / 2.0, highest / 2.0)?;
        let crown = feet + up * (tick.frame.height(top.point - feet) + body.height - body.radius);
        let is_open_above = tick.world.ray(body.capsule(feet).a, crown, Filter::Solid).is_none();
        (is_open_above && has_room(tick, top.point)).then(|| Anchor::on(tick.world, top.body, top.point))?
    })
}
