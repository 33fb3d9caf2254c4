//! Finds the tops that a hand can hang from and the player can mantle onto.

use glam::Vec3;

use crate::tick::Tick;
use crate::world::{Filter, Hit};

/// Anything less than this far above a step is walked or hopped onto.
pub const LOWEST: f32 = 0.2;
/// To a standing player, a top below this share of their eye height is furniture.
const CHEST: f32 = 0.7;
/// A loose body is a ledge only if it is this many times as heavy as the player.
const LIGHTEST: f32 = 2.0;
/// The deck that a ladder leads to is looked for at these distances behind the rung, and this far above and below.
/// Even the nearest leaves the feet clear of the rung.
const DECK_DISTANCES: [f32; 3] = [0.35, 0.5, 0.65];
const DECK_SPAN: f32 = 0.4;

/// Looks for ledges on behalf of a player whose feet are at `feet`.
pub struct LedgeFinder<'a> {
    pub tick: &'a Tick<'a>,
    pub feet: Vec3,
    pub standing: bool,
}

impl LedgeFinder<'_> {
    /// A walkable top within `span` above or below `near`.
    pub fn top_near(&self, near: Vec3, span: f32) -> Option<Hit> {
        let (tick, up) = (self.tick, self.tick.frame.up());
        let top = tick.world.ray(near + up * span, near - up * span, Filter::Solid)?;
        let chest = if self.standing { tick.scaled(tick.settings.eye_height * CHEST) } else { 0.0 };
        let height = tick.frame.height(top.point - self.feet);
        let is_loose = tick.body(top.body).inverse_mass * tick.mass * LIGHTEST > 1.0;
        if !tick.is_walkable(top.normal) || height < chest.max(tick.physique.clearance + LOWEST) || is_loose {
            return None;
        }
        self.is_open(top, 0.05).then_some(top)
    }

    /// A top with room to stand, behind a climbable hold that is at `hand`.
    pub fn deck_behind(&self, hand: Vec3, inward: Vec3) -> Option<Hit> {
        let (tick, up) = (self.tick, self.tick.frame.up());
        let span = tick.scaled(DECK_SPAN);
        DECK_DISTANCES.into_iter().find_map(|distance| {
            let near = hand + inward * tick.scaled(distance);
            let top = tick.world.ray(near + up * span, near - up * span, Filter::Solid)?;
            let is_deck = tick.is_walkable(top.normal) && !tick.body(top.body).is_dynamic();
            // The ladder's own rungs may rise a little above its deck, and the capsule floats over them.
            let is_reached = tick.frame.height(top.point - self.feet) > tick.physique.clearance + LOWEST
                && self.is_open(top, tick.physique.clearance + tick.physique.radius);
            (is_deck && is_reached && has_room(tick, top.point)).then_some(top)
        })
    }

    /// Whether nothing is between the player and the point `height` above `top`. The top of a brush that another
    /// brush stands on is not open.
    fn is_open(&self, top: Hit, height: f32) -> bool {
        let frame = self.tick.frame;
        let above = top.point + frame.up() * height;
        self.tick.world.ray(frame.with_height(self.feet, frame.height(above)), above, Filter::Solid).is_none()
    }
}

/// Whether the player could stand at `point`.
pub fn has_room(tick: &Tick, point: Vec3) -> bool {
    // Narrower than the body, which slides the rest of the way off a wall beside the spot.
    tick.physique.fits(tick.world, point, tick.physique.radius / 3.0)
}
