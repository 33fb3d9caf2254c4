//! How the player who carries a prop moves in a tick.

use glam::Vec3;

use crate::hands::TrackingSpace;
use crate::math::{Pose, turn_between};
use crate::tick::Tick;
use crate::world::Capsule;

/// Tracking space has jumped if it is this many metres, or radians, from where its velocity should have taken it.
const SMALLEST_JUMP: [f32; 2] = [0.003, 1e-3];

pub struct Carrier {
    pub space: TrackingSpace,
    /// The change in the velocity of tracking space since the last tick.
    pub gained: Vec3,
    /// A move of tracking space that its velocity does not explain: a turn, a step or a teleport.
    pub moved: Option<Pose>,
    /// The player's capsule.
    pub trunk: Capsule,
}

/// Where tracking space should be in this tick, and its velocity in the last.
#[derive(Clone, Copy, Debug, Default)]
pub struct CarrierWatch(Option<(Pose, Vec3)>);

impl CarrierWatch {
    /// To be called once a tick.
    pub fn observe(&mut self, tick: &Tick, space: TrackingSpace, feet: Vec3) -> Carrier {
        let next = Pose::at(space.velocity * tick.dt) * space.origin;
        let (expected, last_velocity) =
            self.0.replace((next, space.velocity)).unwrap_or((space.origin, space.velocity));
        let has_jumped = space.origin.position.distance(expected.position) > tick.scaled(SMALLEST_JUMP[0])
            || turn_between(expected.rotation, space.origin.rotation).length() > SMALLEST_JUMP[1];
        Carrier {
            space,
            gained: space.velocity - last_velocity,
            moved: has_jumped.then(|| space.origin * expected.inverse()),
            trunk: tick.physique.capsule(feet),
        }
    }

    pub fn shift(&mut self, by: Vec3) {
        self.0.iter_mut().for_each(|(origin, _)| origin.position += by);
    }
}
