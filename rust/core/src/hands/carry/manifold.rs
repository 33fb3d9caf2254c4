//! The contacts of a prop that rests against something, kept for a few ticks as physics engines keep theirs.

use glam::Vec3;

use crate::math::{Pose, turn_between};
use crate::tick::Tick;
use crate::world::{Body, BodyId, CONTACT_MARGIN, Contacts, Hit};

/// Contacts are found afresh after this many ticks, in case something has come or gone.
const LIFETIME: u8 = 6;
/// Two contacts are the same within these many metres, and this cosine (3°).
const SAME_POINT: f32 = 0.005;
const SAME_GAP: f32 = 0.0005;
const SAME_NORMAL: f32 = 0.9986;

#[derive(Clone, Debug, Default)]
pub struct Manifold {
    hits: Contacts,
    /// Where the prop was when they were found.
    pose: Pose,
    ticks_left: u8,
}

impl Manifold {
    /// Keeps `hits` only if they are of things that stand still, and are what the last ones foretold. Godot Physics
    /// leaves some contacts out, and a prop that rocks on those must be looked at in every tick.
    pub fn keep(&mut self, tick: &Tick, hits: Contacts, pose: Pose) {
        let foretold = self.hits_at(pose);
        let is_steady = hits.len() == foretold.len() && hits.iter().all(|hit| foretold.iter().any(|it| agree(it, hit)));
        let lasts = is_steady && hits.iter().all(|hit| tick.world.body(hit.body).is_some_and(is_still));
        *self = Self { hits, pose, ticks_left: if lasts { LIFETIME } else { 0 } };
    }

    /// A fixed body that the prop is known to rest against.
    pub fn support(&self) -> Option<BodyId> {
        self.hits.first().map(|hit| hit.body).filter(|_| self.is_kept())
    }

    /// To be called once a tick.
    pub fn age(&mut self) {
        self.ticks_left = self.ticks_left.saturating_sub(1);
    }

    fn is_kept(&self) -> bool {
        self.ticks_left > 0
    }

    /// Whether they still hold for a prop at `pose` that reaches `radius` from there. It may slide within the margin
    /// that they were found with, but hardly tip.
    pub fn holds_at(&self, pose: Pose, radius: f32) -> bool {
        self.is_kept()
            && pose.position.distance(self.pose.position) < CONTACT_MARGIN / 2.0
            && turn_between(self.pose.rotation, pose.rotation).length() * radius < SAME_GAP / 2.0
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

fn agree(first: &Hit, second: &Hit) -> bool {
    first.point.distance(second.point) < SAME_POINT
        && (first.distance - second.distance).abs() < SAME_GAP
        && first.normal.dot(second.normal) > SAME_NORMAL
}

fn is_still(body: Body) -> bool {
    !body.is_dynamic() && body.velocity == Vec3::ZERO && body.angular_velocity == Vec3::ZERO
}
