//! Hanging from a body that is lighter than the player, such as a link of a jointed chain.
//!
//! An engine's joints can't bear a player on so light a link, and the link's own flutter would shake the view. So
//! the hand follows a rider of a few times the link's mass, which is tied to it by a damper.

use glam::Vec3;

use crate::body::exceptions::Cause;
use crate::character::Character;
use crate::math::{Countdown, ease};
use crate::output::Output;
use crate::tick::Tick;
use crate::world::{Body, BodyId, Filter};

/// The rider's mass, over the link's.
const RIDER_MASS: f32 = 3.0;
/// The time constants with which the rider takes up the link's velocity, and closes on its place.
const VELOCITY_LAG: f32 = 0.1;
const POSITION_LAG: f32 = 0.25;
/// A link that is caught at speed is dragged along for this many seconds, so that its whole chain swings.
const CATCH_SECONDS: f32 = 0.25;
/// The rest of the chain is passed through from this far off the capsule.
const CHAIN_MARGIN: f32 = 0.7;

#[derive(Clone, Copy, Debug)]
pub struct Vine {
    /// From the link's centre of mass to the hand, at rest. It does not turn with the link.
    pub offset: Vec3,
    /// From the link to the rider.
    lag: Vec3,
    velocity: Vec3,
    catching: Countdown,
}

impl Vine {
    /// `None` unless `link` is light. The player arrives at `velocity`.
    pub fn catch(tick: &Tick, link: &Body, hand: Vec3, velocity: Vec3) -> Option<Self> {
        let (mut catching, velocity) =
            (Countdown::default(), tick.frame.with_height(velocity, tick.frame.height(link.velocity)));
        catching.start(CATCH_SECONDS);
        is_light(tick, link).then_some(Self { offset: hand - link.center_of_mass, lag: Vec3::ZERO, velocity, catching })
    }

    /// Holds on from wherever the hand is now.
    pub fn reseat(&mut self, link: &Body, hand: Vec3) {
        self.offset = hand - link.center_of_mass - self.lag;
    }

    /// The same rider, on the link of `next`.
    pub fn moved_to(self, next: Self) -> Self {
        Self { offset: next.offset - self.lag, ..self }
    }

    /// Where the hand belongs.
    pub fn point(&self, link: &Body) -> Vec3 {
        link.center_of_mass + self.offset + self.lag
    }

    /// Moves the rider on by a tick, and pulls the link in return. Returns the rider's velocity.
    pub fn ride(&mut self, tick: &Tick, id: BodyId, character: &mut Character, out: &mut Output) -> Vec3 {
        let link = tick.body(id);
        let gained = (link.velocity - self.velocity) * ease(tick.dt, VELOCITY_LAG);
        out.push(id, link.center_of_mass, (tick.fall() - gained) * (RIDER_MASS / link.inverse_mass).min(tick.mass));
        self.catching.advance(tick.dt);
        self.velocity += if self.catching.is_running() { gained - tick.frame.flat(gained) } else { gained };
        let velocity = self.velocity - self.lag * ease(tick.dt, POSITION_LAG) / tick.dt;
        self.lag += (velocity - link.velocity) * tick.dt;

        // The player follows the link. If they could also push it, each would chase the other ever faster.
        let near = tick.physique.capsule(character.motion.position).grown(tick.scaled(CHAIN_MARGIN));
        let chain = tick.world.bodies_in(near, Filter::Any).into_iter().filter(|&id| is_light(tick, &tick.body(id)));
        [id].into_iter().chain(chain).for_each(|id| character.exceptions.keep(id, Cause::Ridden));
        velocity
    }
}

fn is_light(tick: &Tick, body: &Body) -> bool {
    body.inverse_mass * tick.mass > 1.0
}
