//! A prop's contacts from one tick, with which the next tick's solver starts (warm starting).

use glam::Vec3;

use crate::math::{Pose, turn_between};
use crate::tick::Tick;
use crate::world::{Body, CONTACT_MARGIN, Contacts, Hit};

#[derive(Clone, Debug, Default)]
pub struct Manifold {
    pub hits: Contacts,
    /// Where the prop's pivot was for the query that found them.
    pub pose: Pose,
}

impl Manifold {
    /// Those that still hold, carried along with a prop that is now at `pose` and reaches `radius` from there.
    pub fn hits_at(self, tick: &Tick, pose: Pose, radius: f32) -> Contacts {
        let turn = turn_between(self.pose.rotation, pose.rotation).length();
        if pose.position.distance(self.pose.position) + turn * radius > CONTACT_MARGIN {
            return Contacts::new();
        }
        let carried = |hit: &Hit| {
            let moved = pose.to_world(self.pose.to_local(hit.point)) - hit.point;
            let gained = hit.normal.dot(moved);
            Hit { point: hit.point + moved - hit.normal * gained, distance: hit.distance + gained, ..*hit }
        };
        self.hits.iter().filter(|hit| tick.world.body(hit.body).is_some_and(is_still)).map(carried).collect()
    }
}

fn is_still(body: Body) -> bool {
    !body.is_dynamic() && body.velocity == Vec3::ZERO && body.angular_velocity == Vec3::ZERO
}
