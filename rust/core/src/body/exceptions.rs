//! Bodies that the player passes through for a while. Each is solid again once the player is clear of it.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::contacts::SKIN;
use super::crush::Crusher;
use crate::tick::Tick;
use crate::world::{Anchor, BodyId, Capsule, Filter};

const MOST: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// It would have pressed the player into something.
    Crusher,
    /// The same, but from below: it holds the feet where they are until it has gone by or gone back.
    CrushingFloor,
    /// The player moves with it, and so must not push it: a vehicle, or a light chain.
    Ridden,
    /// The player holds it, or has only just let go.
    Carried,
}

/// A body that the engine, and [`Filter::Solid`], must let the player through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exception {
    /// Which.
    pub body: BodyId,
    /// It lets the hands through too, and [`Filter::Hand`].
    pub hands: bool,
    /// It lets the hooks through as well, and [`Filter::Hook`].
    pub hooks: bool,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    body: BodyId,
    cause: Cause,
    /// It has been asked for in this tick.
    wanted: bool,
    /// A point of a crusher's face, and its normal in the body's own axes.
    face: Option<(Anchor, Vec3)>,
}

impl Entry {
    /// Whether `shape` is behind the crusher's face, and still in it. Inside a triangle mesh, no overlap says so.
    fn encloses(&self, tick: &Tick, shape: Capsule) -> bool {
        let Some(((point, body), normal)) =
            self.face.and_then(|(anchor, normal)| Some((anchor.locate(tick.world)?, normal)))
        else {
            return false;
        };
        let (normal, center) = (body.pose.rotation * normal, shape.center());
        let on_the_face = center - normal * normal.dot(center - point);
        let meets = |from, to| tick.world.ray(from, to, Filter::Any).is_some_and(|hit| hit.body == self.body);
        // A ray from inside meets none of its faces. One from behind it does.
        let has_passed = || normal.dot(center - point) < 0.0 && meets(center, on_the_face - normal * SKIN);
        // Two rays, since one can slip between two triangles.
        let (across, along) = normal.any_orthonormal_pair();
        let mut spots = [on_the_face, on_the_face + across * 0.03 + along * 0.011].into_iter();
        shape.gap_to(point, normal) < 0.0
            && spots.any(|spot| meets(spot + normal * SKIN, spot - normal * SKIN))
            && !has_passed()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Exceptions(ArrayVec<Entry, MOST>);

impl Exceptions {
    pub fn keep(&mut self, body: BodyId, cause: Cause) {
        match self.0.iter_mut().find(|entry| entry.body == body) {
            Some(entry) => entry.wanted = true,
            None => _ = self.0.try_push(Entry { body, cause, wanted: true, face: None }),
        }
    }

    pub fn add_crusher(&mut self, tick: &Tick, Crusher { body, point, normal }: Crusher, cause: Cause) {
        let pose = tick.body(body).pose;
        let face = Some((Anchor::at(body, pose, point), pose.rotation.inverse() * normal));
        let _ = self.0.try_push(Entry { body, cause, wanted: true, face });
    }

    /// Returns whether `body` was crushing the player. A crushing floor is left to hold the feet until it has gone.
    pub fn end_crush(&mut self, body: BodyId) -> bool {
        let index = self.0.iter().position(|entry| entry.body == body && entry.cause == Cause::Crusher);
        index.map(|index| self.0.remove(index)).is_some()
    }

    pub fn any(&self, cause: Cause) -> bool {
        self.0.iter().any(|entry| entry.cause == cause)
    }

    pub fn has_crusher(&self) -> bool {
        self.0.iter().any(|entry| matches!(entry.cause, Cause::Crusher | Cause::CrushingFloor))
    }

    pub fn iter(&self) -> impl Iterator<Item = Exception> {
        self.0.iter().map(|entry| Exception {
            body: entry.body,
            hands: matches!(entry.cause, Cause::Ridden | Cause::Carried),
            hooks: entry.cause == Cause::Carried,
        })
    }

    /// Ends those that were not asked for in this tick, and that no longer touch the player.
    pub fn expire(&mut self, tick: &Tick, feet: Vec3) {
        let capsule = tick.physique.capsule(feet).grown(2.0 * SKIN);
        // A vehicle's floor can be stood on from the soles, but a crushing floor must first have drawn back.
        let soles = if self.any(Cause::CrushingFloor) { -SKIN } else { SKIN };
        let with_legs = Capsule { a: feet + tick.frame.up() * (capsule.radius + soles), ..capsule };
        let mut touching = None;
        self.0.retain(|entry| {
            std::mem::take(&mut entry.wanted)
                || touching.get_or_insert_with(|| tick.world.bodies_in(with_legs, Filter::Any)).contains(&entry.body)
                || entry.encloses(tick, with_legs)
        });
    }
}
