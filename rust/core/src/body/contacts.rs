//! Keeps the body and head a skin's width from solids by limiting their motion beforehand.
//!
//! A capsule that rides on an engine's contacts hops at seams, and each engine hops differently.
//! So the engine is left only the props, which must be pushed, and whatever gets past this.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::planes::{self, Limit, MOST_PLANES};
use crate::tick::Tick;
use crate::world::{BodyId, Capsule, Filter, Hit};

/// Wider than the 2 cm at which Jolt starts to make contacts.
pub const SKIN: f32 = 0.028;
/// How much wider a shape is swept, so that it can't end a tick deep inside the skin.
const SWEEP_MARGIN: f32 = 0.021;
/// Nothing slides off a surface whose normal is more upright than this.
const LEVEL: f32 = 0.98;
/// Normals closer than this cosine (10°) are of one face.
const SAME_FACE: f32 = 0.985;
const MOST_SWEEPS: usize = 4;
const SOLVER_PASSES: usize = 12;

/// A surface that the body is against, or about to meet.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub body: BodyId,
    pub point: Vec3,
    pub normal: Vec3,
    pub gap: f32,
    /// The velocity with which the surface pushes.
    pub velocity: Vec3,
    /// It limited the last motion that was allowed.
    pub blocked: bool,
    /// The least motion along the normal that is allowed.
    least: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Contacts {
    /// Of everything but props.
    pub surfaces: ArrayVec<Contact, { MOST_PLANES - 1 }>,
    /// The last prop that was touched. Props are left to the engine.
    pub prop: Option<Hit>,
    /// How long the motion takes. One that takes no time can push nothing, so props block it too.
    seconds: f32,
    /// While standing, blocked motion slides along this plane and does not ride up.
    ground_normal: Option<Vec3>,
    /// The floor that the feet are coming down on.
    floor: Option<Limit>,
    /// Each with the margin by which it is swept.
    shapes: ArrayVec<(Capsule, f32), 2>,
    /// Queries still find it in the tick in which it becomes an exception.
    ignored: Option<BodyId>,
}

impl Contacts {
    pub fn lasting(seconds: f32) -> Self {
        Self { seconds, ..Self::default() }
    }

    /// Adds a shape to protect, and finds the surfaces that it already lies against.
    pub fn protect(&mut self, tick: &Tick, shape: Capsule) {
        let mut smallest_gap = f32::INFINITY;
        let mut feeler = shape.grown(2.0 * SKIN);
        for _ in 0..3 {
            let Some(hit) = tick.world.overlap(feeler, Filter::Solid) else { break };
            smallest_gap = smallest_gap.min(shape.gap_to(hit.point, hit.normal));
            if let Some(contact) = self.contact(tick, shape, hit) {
                let _ = self.surfaces.try_push(contact);
            }
            // A query gives only the deepest contact; backing off it uncovers the next.
            feeler = feeler.moved(hit.normal * (0.005 - hit.distance));
        }
        // A sweep that starts in contact sees nothing else, so it must start clear.
        let margin = [SWEEP_MARGIN, 0.0, -0.4 * shape.radius].into_iter().find(|margin| margin + 0.002 < smallest_gap);
        if let Some(margin) = margin {
            self.shapes.push((shape, margin));
        }
    }

    pub fn stand_on(&mut self, ground_normal: Option<Vec3>) {
        self.ground_normal = ground_normal;
    }

    /// Stops the feet at the floor without turning the fall into a slide.
    pub fn add_floor(&mut self, tick: &Tick, normal: Vec3, height_above: f32, velocity: Vec3) {
        let upright = tick.frame.height(normal);
        let least = normal.dot(velocity) * self.seconds - height_above.max(0.0) * upright;
        let up = tick.frame.up_from(normal);
        self.floor = Some(Limit { normal, least, push: up / up.dot(normal) });
    }

    pub fn ignore(&mut self, body: BodyId) {
        self.ignored = Some(body);
        self.surfaces.retain(|contact| contact.body != body);
    }

    /// The normal of a slope or edge that holds up the body or the head. Feet would have stood on a floor.
    pub fn steep_slope(&self, tick: &Tick) -> Option<Vec3> {
        self.surfaces.iter().map(|contact| contact.normal).find(|&normal| tick.frame.height(normal) > 0.05)
    }

    /// The normal with which steep faces together hold the body up, and the body of one of them.
    pub fn wedge(&self, tick: &Tick) -> Option<(Vec3, BodyId)> {
        let touching = || self.surfaces.iter().filter(|contact| contact.gap < 1.5 * SKIN);
        let normal = planes::wedge(&touching().map(|contact| contact.normal).collect(), tick.frame.up())?;
        touching().next().filter(|_| tick.is_walkable(normal)).map(|contact| (normal, contact.body))
    }

    /// The nearest motion to `wanted` that touches nothing.
    pub fn allow(&mut self, tick: &Tick, wanted: Vec3) -> Vec3 {
        let mut motion = self.project(tick, wanted);
        for sweeps in 1.. {
            let Some((contact, distance)) = self.first_in_the_way(tick, motion) else { break };
            if sweeps == MOST_SWEEPS || self.surfaces.try_push(contact).is_err() {
                return motion.clamp_length_max(distance.max(0.0));
            }
            motion = self.project(tick, wanted);
        }
        motion
    }

    fn first_in_the_way(&mut self, tick: &Tick, motion: Vec3) -> Option<(Contact, f32)> {
        if motion.length_squared() < 1e-10 {
            return None;
        }
        (0..self.shapes.len()).find_map(|index| {
            let (shape, margin) = self.shapes[index];
            let first = tick.world.sweep(shape.grown(margin), motion, Filter::Solid)?;
            let mut blocking = |hit| {
                self.contact(tick, shape, hit).filter(|contact| contact.normal.dot(motion) < contact.least - 1e-4)
            };
            // A sweep that only grazes something sees nothing beyond it, so its end is tried too.
            let contact =
                blocking(first).or_else(|| blocking(tick.world.overlap(shape.moved(motion), Filter::Solid)?))?;
            Some((contact, first.distance))
        })
    }

    fn contact(&mut self, tick: &Tick, shape: Capsule, hit: Hit) -> Option<Contact> {
        // A head that leans over a table must not hold the body up. It fades if it sinks in.
        let is_head = shape.a == shape.b && shape.radius < tick.physique.radius;
        if (is_head && tick.frame.height(hit.normal) > LEVEL) || self.ignored == Some(hit.body) {
            return None;
        }
        let Hit { point, normal, body, .. } = sharpened(tick, hit);
        let mut velocity = Vec3::ZERO;
        if self.seconds > 0.0 {
            let state = tick.body(body);
            if state.is_dynamic() {
                self.prop = Some(hit);
                return None;
            }
            velocity = state.velocity_at(point, self.seconds);
            // A character stops by itself when it meets the capsule, so backing away from it would lead it on.
            if state.is_character && normal.dot(velocity - tick.frame.velocity) > 0.0 {
                velocity = tick.frame.velocity.clamp_length_max(velocity.length());
            }
        }
        let gap = shape.gap_to(point, normal);
        let least = normal.dot(velocity) * self.seconds - (gap - SKIN).max(0.0);
        Some(Contact { body, point, normal, gap, velocity, blocked: false, least })
    }

    fn limit_of(&self, tick: &Tick, contact: &Contact) -> Limit {
        let Contact { normal, least, .. } = *contact;
        let along_ground = self.ground_normal.filter(|_| !tick.is_walkable(normal)).and_then(|ground| {
            let along = normal.reject_from_normalized(ground);
            (along.length_squared() >= 0.01).then(|| along / along.length_squared())
        });
        Limit { normal, least, push: along_ground.unwrap_or(normal) }
    }

    fn project(&mut self, tick: &Tick, wanted: Vec3) -> Vec3 {
        let surfaces = self.surfaces.iter().map(|contact| self.limit_of(tick, contact));
        let limits: ArrayVec<Limit, MOST_PLANES> = surfaces.chain(self.floor).collect();
        let planes::Solution { motion, pushed } = planes::solve(&limits, wanted, SOLVER_PASSES);
        // What the passes have left unsolved must not be driven into the sides of a wedge.
        let mut kept: f32 = 1.0;
        for (contact, pushed) in self.surfaces.iter_mut().zip(pushed) {
            contact.blocked = pushed > 0.0;
            let (least, along) =
                (contact.least - (contact.gap - SKIN / 2.0).clamp(1e-5, 0.002), contact.normal.dot(motion));
            if along < least && least < 0.0 {
                kept = kept.min(least / along);
            }
        }
        motion * kept
    }
}

/// Jolt rounds the edges of convex shapes, which makes a groove of every seam. Its rays see the true face.
fn sharpened(tick: &Tick, hit: Hit) -> Hit {
    let face = tick.world.ray(hit.point + hit.normal * 0.05, hit.point - hit.normal * 0.02, Filter::Solid);
    face.filter(|face| face.normal.dot(hit.normal) > SAME_FACE)
        .map_or(hit, |face| Hit { distance: hit.distance, ..face })
}
