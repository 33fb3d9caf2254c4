//! What the world says of a rigid body that a hand might pick up.

use arrayvec::ArrayVec;
use glam::Vec3;

use crate::input::Side;
use crate::math::Pose;
use crate::world::{BodyId, Capsule};

/// The most bodies that go along with a carried one: those jointed to it, and those that lie on it.
pub const MOST_RIDERS: usize = 12;

/// A rigid body's make-up. Poses and shapes are in its own space.
#[derive(Clone, Debug)]
pub struct Prop {
    /// The designer keeps hands from picking it up.
    pub forbidden: bool,
    /// Its joints lead to something fixed, so it can be worked but not carried off.
    pub anchored: bool,
    /// The other loose bodies that its joints lead to.
    pub linked: ArrayVec<BodyId, MOST_RIDERS>,
    /// Where it is meant to be held.
    pub grab_points: ArrayVec<GrabPoint, 8>,
    /// Roughly its shapes.
    pub bounds: Capsule,
    /// Its cutting edge, if it has one.
    pub blade: Option<Capsule>,
    /// What the engine accelerates it by, in the world's axes.
    pub gravity: Vec3,
}

/// A place on a prop that is made for a hand.
#[derive(Clone, Copy, Debug)]
pub struct GrabPoint {
    /// The engine's own number for it.
    pub id: u64,
    /// The hand's grip pose.
    pub pose: Pose,
    /// `None` for either hand.
    pub side: Option<Side>,
    /// Its rotation is that of the controller's aim pose instead.
    pub follows_aim: bool,
}

impl Prop {
    /// A capsule along the longest side of a box, as wide as the next longest.
    pub fn bounds_of(least: Vec3, most: Vec3) -> Capsule {
        let (center, half) = (least.midpoint(most), (most - least) / 2.0);
        let axis = Vec3::AXES[half.max_position()];
        let radius = (half * (Vec3::ONE - axis)).max_element().max(0.01);
        let end = axis * (half.max_element() - radius).max(0.0);
        Capsule { a: center - end, b: center + end, radius }
    }

    /// Fills in `linked` and `anchored` for the prop `id`. `neighbours` calls back with each body that is jointed to
    /// a given one, or with `None` for a joint to something fixed. What has too many links to carry is anchored.
    pub fn follow_joints(&mut self, id: BodyId, neighbours: impl Fn(BodyId, &mut dyn FnMut(Option<BodyId>))) {
        let (mut next, mut visited) = (Some(id), 0);
        while let Some(body) = next.filter(|_| !self.anchored) {
            neighbours(body, &mut |other| match other {
                Some(other) if other == id || self.linked.contains(&other) => {}
                Some(other) => self.anchored |= self.linked.try_push(other).is_err(),
                None => self.anchored = true,
            });
            next = self.linked.get(visited).copied();
            visited += 1;
        }
    }

    /// No part of it is further than this from a point of its own space.
    pub fn radius_about(&self, point: Vec3) -> f32 {
        // A box's corners stick out of its capsule.
        self.bounds.a.distance(point).max(self.bounds.b.distance(point)) + self.bounds.radius * 3_f32.sqrt()
    }
}
