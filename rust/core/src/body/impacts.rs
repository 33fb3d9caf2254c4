//! Tells of the body's collisions with walls and ceilings, and bounces it off those that are springy.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::contacts::Contacts;
use super::planes::MOST_PLANES;
use crate::output::{Event, Output};
use crate::tick::Tick;

/// Slower than this, in m/s, meeting a surface is a touch. Neither engine bounces below about this speed.
pub const SLOWEST_IMPACT: f32 = 1.0;
/// A contact within this cosine (25°) of one of the last tick is the same contact.
const SAME_CONTACT: f32 = 0.9;

#[derive(Clone, Debug, Default)]
pub struct Impacts {
    /// The normals of what blocked the body in the last tick.
    pressed: ArrayVec<Vec3, MOST_PLANES>,
    /// A normal, and the speed to have along it. It waits a tick, in which the body gets to the surface.
    rebound: Option<(Vec3, f32)>,
}

impl Impacts {
    /// `velocity` is what the body had before the contacts limited it.
    pub fn note(&mut self, tick: &Tick, contacts: &Contacts, velocity: Vec3, out: &mut Output) {
        let earlier = std::mem::take(&mut self.pressed);
        for contact in contacts.surfaces.iter().filter(|contact| contact.blocked) {
            let normal = contact.normal;
            let is_new = !earlier.iter().chain(&self.pressed).any(|known| known.dot(normal) > SAME_CONTACT);
            self.pressed.push(normal);
            let speed = normal.dot(contact.velocity - velocity);
            if is_new && speed >= SLOWEST_IMPACT {
                out.tell(Event::Collided { body: contact.body, point: contact.point, normal, speed });
                let bounce = tick.world.material(contact.body).bounce;
                if bounce > 0.0 {
                    self.rebound = Some((normal, normal.dot(contact.velocity) + speed * bounce));
                }
            }
        }
    }

    /// Applies the last tick's bounce. Returns whether there was one.
    pub fn rebound(&mut self, velocity: &mut Vec3) -> bool {
        let Some((normal, speed)) = self.rebound.take() else { return false };
        *velocity += normal * (speed - normal.dot(*velocity)).max(0.0);
        true
    }
}
