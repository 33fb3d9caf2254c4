//! Whether a wall is between the player and a panel. The world can be queried only in a physics tick, so a frame asks,
//! and a later one has the answer.

use std::rc::Rc;

use freerun_core::comfort::pointers::Hand;
use glam::{Vec2, Vec3};
use godot::classes::{PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D};
use godot::prelude::*;

use super::hands::Aim;
use super::member::Member;
use crate::convert::ToEngine;

/// Lines of sight end this many metres in front of a panel, which may lie on a wall or just inside its case.
const CLEARANCE: f32 = 0.03;

#[derive(Default)]
pub struct Sight {
    /// The path is in the panel's space, so that it holds for a player who rides along with it.
    question: Option<(Rc<Member>, [Vec3; 3])>,
    answer: Option<bool>,
}

impl Sight {
    /// Whether nothing is in the way from the `eyes` to the panel, along `aim`. `None` until that is known.
    pub fn check(&mut self, member: &Rc<Member>, eyes: Vec3, aim: Aim, world_scale: f32) -> Option<bool> {
        let face = member.board.face()?;
        let (hand, size): (Hand, Vec2) = (aim.at(face, world_scale), face.size / world_scale);
        let is_near = hand.is_near(size);
        let spot = hand.spot(is_near).unwrap_or_default().clamp(-size / 2.0, size / 2.0);
        let end = spot.extend(CLEARANCE) * world_scale;
        // A finger that presses goes through the panel, and into whatever is behind it.
        let by_way_of = if is_near || hand.tip.z < CLEARANCE { end } else { hand.tip * world_scale };
        if !self.question.as_ref().is_some_and(|(asked, _)| Rc::ptr_eq(asked, member)) {
            self.answer = None;
        }
        self.question = Some((member.clone(), [face.pose.to_local(eyes), by_way_of, end]));
        self.answer
    }

    pub fn is_asking(&self) -> bool {
        self.question.is_some()
    }

    /// To be called in a physics tick.
    pub fn answer(&mut self) {
        let Some((member, path)) = self.question.as_ref().filter(|(member, _)| member.board.is_alive()) else { return };
        let Some(mut space) = member.node.get_world_3d().and_then(|world| world.get_direct_space_state()) else {
            return;
        };
        let (pose, mask) = (member.board.pose(), member.options.borrow().collision_mask);
        let is_own = |body: &Gd<Object>| body.is_class("FreerunPlayer") || body.is_class("FreerunHand");
        let mut legs = path.windows(2).map(|leg| [leg[0], leg[1]].map(|point| pose.to_world(point).engine()));
        self.answer = Some(legs.all(|[from, to]| is_clear(&mut space, from, to, mask, is_own)));
    }
}

/// Whether a ray meets only bodies that it `passes`.
pub fn is_clear(
    space: &mut Gd<PhysicsDirectSpaceState3D>,
    from: Vector3,
    to: Vector3,
    mask: u32,
    passes: impl Fn(&Gd<Object>) -> bool,
) -> bool {
    if from == to || !(from + to).is_finite() {
        return from == to;
    }
    let mut query = PhysicsRayQueryParameters3D::new_gd();
    query.set_from(from);
    query.set_to(to);
    query.set_collision_mask(mask);
    let mut passed = Array::new();
    while let Some(hit) = Some(space.intersect_ray(&query)).filter(|hit| !hit.is_empty()) {
        let is_passed = hit.get_or_nil("collider").try_to::<Gd<Object>>().is_ok_and(|body| passes(&body));
        // The hit's own, since the player's feet are a second body of the same node.
        let Some(rid) = hit.get_or_nil("rid").try_to::<Rid>().ok().filter(|_| is_passed) else { return false };
        passed.push(rid);
        query.set_exclude(&passed);
    }
    true
}
