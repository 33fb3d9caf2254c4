//! The bodies that go along with a lifted prop: those jointed to it, and loose things on a tray.
//!
//! The engine moves them, so a tilted tray spills. But they are given the player's own starts, stops and turns, which
//! are far harsher than any that a waiter makes.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::prop::{MOST_RIDERS, Prop};
use crate::math::Pose;
use crate::tick::Tick;
use crate::world::BodyId;

/// One body lies on another if their contact faces at least this far up.
pub const SUPPORTING: f32 = 0.5;
/// A rider that has bounced is kept for this many searches.
const MISSES: u8 = 4;

#[derive(Clone, Copy, Debug)]
pub struct Rider {
    pub id: BodyId,
    /// In the space of the carried prop.
    pub pose: Pose,
    misses: u8,
}

#[derive(Clone, Debug, Default)]
pub struct Riders(pub ArrayVec<Rider, MOST_RIDERS>);

impl Riders {
    pub fn ids(&self) -> ArrayVec<BodyId, MOST_RIDERS> {
        self.0.iter().map(|rider| rider.id).collect()
    }

    pub fn mass(&self, tick: &Tick) -> f32 {
        self.0.iter().map(|rider| tick.body(rider.id).mass()).sum()
    }

    /// Forgets those that are gone or frozen. With `carrier`, the prop's pose, it also notes where the rest are.
    pub fn follow(&mut self, tick: &Tick, carrier: Option<Pose>) {
        self.0.retain(|rider| {
            let body = tick.body(rider.id);
            rider.pose = carrier.map_or(rider.pose, |carrier| carrier.inverse() * body.pose);
            body.is_dynamic()
        });
    }

    /// Looks for them afresh, up to `most_mass` in all. What the other hand holds is no rider.
    pub fn find(&mut self, tick: &Tick, id: BodyId, prop: &Prop, other_load: Option<BodyId>, most_mass: f32) {
        let carrier = tick.body(id).pose.inverse();
        self.0.iter_mut().for_each(|rider| rider.misses += 1);
        let mut stack: ArrayVec<BodyId, { MOST_RIDERS + 1 }> = [id].into_iter().chain(prop.linked.clone()).collect();
        let (mut next, mut mass) = (0, 0.0);
        while let Some(&below) = stack.get(next) {
            next += 1;
            for above in lying_on(tick, below) {
                let is_new = !stack.contains(&above) && Some(above) != other_load;
                let total = mass + tick.body(above).mass();
                if is_new && total <= most_mass && is_free(tick, above) && stack.try_push(above).is_ok() {
                    mass = total;
                }
            }
        }
        self.0.retain(|rider| rider.misses <= MISSES && !stack.contains(&rider.id));
        for &id in stack[1..].iter().filter(|&&id| Some(id) != other_load) {
            let _ = self.0.try_push(Rider { id, pose: carrier * tick.body(id).pose, misses: 0 });
        }
        self.0.retain(|rider| Some(rider.id) != other_load);
    }
}

fn lying_on(tick: &Tick, id: BodyId) -> ArrayVec<BodyId, MOST_RIDERS> {
    let (pose, mut seen, mut found) = (tick.body(id).pose, ArrayVec::<BodyId, MOST_RIDERS>::new(), ArrayVec::new());
    // One query gives only some of the contacts, so it is asked again without the bodies that it has given.
    loop {
        let known = seen.len();
        for hit in tick.world.cast_body(id, pose, Vec3::ZERO, &seen) {
            if !seen.contains(&hit.body) && seen.try_push(hit.body).is_err() {
                return found;
            }
            let is_above = tick.frame.height(hit.normal) < -SUPPORTING && tick.body(hit.body).is_dynamic();
            if is_above && !found.contains(&hit.body) {
                found.push(hit.body);
            }
        }
        if seen.len() == known {
            return found;
        }
    }
}

/// A crate that is only levered up by a corner still stands on the floor, and stays there.
fn is_free(tick: &Tick, id: BodyId) -> bool {
    let contacts = tick.world.cast_body(id, tick.body(id).pose, Vec3::ZERO, &[]);
    contacts.iter().all(|hit| tick.body(hit.body).is_dynamic() || tick.frame.height(hit.normal) < SUPPORTING)
        && tick.world.prop(id).is_some_and(|prop| !prop.anchored && prop.linked.is_empty())
}
