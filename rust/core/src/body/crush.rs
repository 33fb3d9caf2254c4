//! Notices a moving body that leaves the player nowhere to go.
//!
//! An engine would squeeze the capsule through the thinnest thing in the way, which is usually the floor.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::contacts::{Contacts, SKIN};
use super::footing::Footing;
use super::planes::{self, Limit, MOST_PLANES};
use crate::tick::Tick;
use crate::world::{BodyId, Capsule, MotionWatch};

/// Slower than this, in m/s, a surface is not closing in.
const SLOWEST: f32 = 0.01;
/// A way out that is this many times as long as the push would shoot the player out of a wedge.
const LONGEST_ESCAPE: f32 = 4.0;
const PASSES: usize = 64;
/// A prop that is this many times as heavy as the player crushes them by coming down on their head.
const HEAVY: f32 = 3.0;
/// Any other prop does once it has pressed the feet this many metres into the floor.
const DEEPEST_SINK: f32 = 0.1;

/// Measures the bodies in contact, since those that are moved by their transform report no velocity.
#[derive(Clone, Debug, Default)]
pub struct CrushSensor {
    watches: ArrayVec<(BodyId, MotionWatch), MOST_PLANES>,
    /// Where the capsule was in the last tick.
    capsule: Option<Capsule>,
}

/// The face of a body that is crushing the player.
#[derive(Clone, Copy, Debug)]
pub struct Crusher {
    pub body: BodyId,
    pub point: Vec3,
    pub normal: Vec3,
}

struct Surface {
    body: BodyId,
    point: Vec3,
    normal: Vec3,
    /// How far it can come before it is at the skin.
    room: f32,
    velocity: Vec3,
}

impl CrushSensor {
    /// The body that is crushing the player, if any is.
    pub fn sense(&mut self, tick: &Tick, feet: Vec3, footing: &Footing, contacts: &Contacts) -> Option<Crusher> {
        let earlier = std::mem::take(&mut self.watches);
        let last = self.capsule.replace(tick.physique.capsule(feet));
        let mut surfaces = ArrayVec::<Surface, MOST_PLANES>::new();
        for contact in &contacts.surfaces {
            let known = earlier.iter().find(|(body, _)| *body == contact.body);
            let (mut watch, body) = (known.map(|(_, watch)| *watch).unwrap_or_default(), tick.body(contact.body));
            let mut measured = watch.observe(contact.body, body, tick.measuring_dt).velocity_at(contact.point, tick.dt);
            // One that is suddenly where the capsule was has come at least that far. The floor's own body is left
            // out, since passing through that would drop the player out of the world.
            let has_come =
                last.is_some_and(|last| last.nearest_on_axis(contact.point).distance(contact.point) < last.radius);
            let is_not_the_floor = footing.ground().is_some_and(|ground| ground.body != contact.body);
            if known.is_none() && measured == Vec3::ZERO && has_come && is_not_the_floor {
                measured = contact.normal * (SKIN - contact.gap) / tick.measuring_dt;
            }
            self.watches.push((contact.body, watch));
            // A character that keeps its distance is no crusher, but one that is moved into the player is.
            let velocity = if body.is_character && contact.gap > -SKIN { contact.velocity } else { measured };
            surfaces.push(Surface {
                body: contact.body,
                point: contact.point,
                normal: contact.normal,
                room: contact.gap - SKIN,
                velocity,
            });
        }
        let rider = footing.ground().map_or(Vec3::ZERO, |_| footing.velocity);
        if let Some(ground) = footing.below {
            let room = (tick.frame.height(feet) - ground.height).max(0.0);
            surfaces.push(Surface {
                body: ground.body,
                point: ground.point,
                normal: ground.normal,
                room,
                velocity: footing.velocity,
            });
        }
        squeezer(tick, &surfaces, rider).or_else(|| falling_weight(tick, feet, footing, contacts))
    }

    pub fn forget(&mut self) {
        *self = Self::default();
    }
}

/// The fastest of the surfaces that together leave no way out. `rider` is the velocity that the player shares.
fn squeezer(tick: &Tick, surfaces: &[Surface], rider: Vec3) -> Option<Crusher> {
    let closing = |surface: &Surface| surface.normal.dot(surface.velocity - rider);
    let limit = |surface: &Surface| {
        let least =
            if closing(surface) > SLOWEST { closing(surface) * tick.dt - surface.room } else { -surface.room.max(0.0) };
        Limit { normal: surface.normal, least: least + closing(surface).min(0.0) * tick.dt, push: surface.normal }
    };
    let limits: ArrayVec<Limit, MOST_PLANES> = surfaces.iter().map(limit).collect();
    let push = limits.iter().map(|limit| limit.least).reduce(f32::max).filter(|&push| push > 0.0)?;
    let way_out = planes::solve(&limits, Vec3::ZERO, PASSES);
    let is_open = way_out.motion.length() < LONGEST_ESCAPE * push
        && limits.iter().all(|limit| limit.normal.dot(way_out.motion) > limit.least - push / 4.0);
    let pressing = surfaces.iter().zip(way_out.pushed).filter(|(_, pushed)| *pushed > 0.0 && !is_open);
    let speeds = pressing.map(|(surface, _)| (surface, surface.normal.dot(surface.velocity)));
    let (&Surface { body, point, normal, .. }, _) =
        speeds.filter(|(_, speed)| *speed > SLOWEST).max_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(Crusher { body, point, normal })
}

fn falling_weight(tick: &Tick, feet: Vec3, footing: &Footing, contacts: &Contacts) -> Option<Crusher> {
    let (ground, prop) = (footing.ground()?, contacts.prop?);
    let body = tick.body(prop.body);
    let comes_down = tick.frame.height(prop.normal) < -0.7
        && prop.normal.dot(body.velocity_at(prop.point, tick.dt) - footing.velocity) > 5.0 * SLOWEST;
    let is_heavy = body.inverse_mass * tick.mass * HEAVY < 1.0;
    (comes_down && (is_heavy || ground.height - tick.frame.height(feet) > DEEPEST_SINK)).then_some(Crusher {
        body: prop.body,
        point: prop.point,
        normal: prop.normal,
    })
}
