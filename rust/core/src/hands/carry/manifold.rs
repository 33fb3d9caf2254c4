//! The contacts of a prop that rests against something, kept for a few ticks as physics engines keep theirs.

use glam::Vec3;

use crate::math::{Pose, turn_between};
use crate::tick::Tick;
use crate::world::{Body, Contacts, Hit};

/// Contacts are found afresh after this many ticks, in case something has come or gone.
const LIFETIME: u8 = 4;

#[derive(Clone, Debug, Default)]
pub struct Manifold {
    hits: Contacts,
    /// Where the prop was when they were found.
    pose: Pose,
    ticks_left: u8,
}

impl Manifold {
    /// Keeps `hits` only if they are of things that stand still, and make a face. On a corner or an edge a prop may
    /// tip onto contacts that are not among them, since Godot Physics leaves some out.
    pub fn keep(&mut self, tick: &Tick, hits: Contacts, pose: Pose) {
        let is_still =
            |body: Body| !body.is_dynamic() && body.velocity.length() + body.angular_velocity.length() == 0.0;
        let lasts = make_a_face(&hits) && hits.iter().all(|hit| tick.world.body(hit.body).is_some_and(is_still));
        *self = Self { hits, pose, ticks_left: if lasts { LIFETIME } else { 0 } };
    }

    /// To be called once a tick.
    pub fn age(&mut self) {
        self.ticks_left = self.ticks_left.saturating_sub(1);
    }

    pub fn is_kept(&self) -> bool {
        self.ticks_left > 0
    }

    /// The furthest that any point within `radius` of the prop's pivot has moved since they were found.
    pub fn drift(&self, pose: Pose, radius: f32) -> f32 {
        pose.position.distance(self.pose.position) + turn_between(self.pose.rotation, pose.rotation).length() * radius
    }

    /// The contacts for the prop at `pose`, each carried along with it.
    pub fn hits_at(&self, pose: Pose) -> Contacts {
        let carried = |hit: &Hit| {
            let moved = pose.to_world(self.pose.to_local(hit.point)) - hit.point;
            let gained = hit.normal.dot(moved);
            Hit { point: hit.point + moved - hit.normal * gained, distance: hit.distance + gained, ..*hit }
        };
        self.hits.iter().map(carried).collect()
    }
}

/// Whether four of the contacts face the same way, as a box's corners do on a table.
fn make_a_face(hits: &Contacts) -> bool {
    let faces = |normal: Vec3| hits.iter().filter(|hit| hit.normal.dot(normal) > 0.99).count();
    hits.iter().any(|hit| faces(hit.normal) >= 4)
}
