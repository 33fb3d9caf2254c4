//! Walk gain: real steps move tracking space too.

use glam::Vec3;

use super::middle_of_head;
use crate::body::contacts::Contacts;
use crate::math::{Pose, flat};
use crate::tick::Tick;
use crate::world::Capsule;

/// The motion to add to this tick's real step, in the world, before collision.
pub(crate) fn wanted(tick: &Tick, origin: Pose) -> Vec3 {
    let controls = tick.controls;
    if tick.settings.walk_gain == 0.0 || controls.desktop || controls.away || controls.disabled || controls.new_space {
        return Vec3::ZERO;
    }
    let before = (controls.head_motion.moved * -1.0).displace(controls.head);
    let [from, to] = [before, controls.head].map(|head| middle_of_head(head, controls.world_scale));
    origin.rotation * flat(to - from) * tick.settings.walk_gain
}

/// The part of `wanted` that takes neither the body nor the head into anything.
pub(crate) fn allowed(tick: &Tick, feet: Vec3, head: Option<Capsule>, wanted: Vec3) -> Vec3 {
    let mut contacts = Contacts::lasting(0.0);
    contacts.stand_on(Some(tick.frame.up()));
    contacts.protect(tick, tick.physique.capsule(feet));
    if let Some(head) = head {
        contacts.protect(tick, head);
    }
    tick.frame.flat(contacts.allow(tick, wanted))
}
