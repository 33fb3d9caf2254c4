//! One prop in one or both hands: taking hold, letting go, and whether it is lifted or dragged.

use glam::{Mat3, Quat, Vec3};

use super::carrier::Carrier;
use super::drag;
use super::grips::{Grip, Grips, SNAP_DISTANCE};
use super::lift::{Held, Lift};
use super::prop::Prop;
use super::search::{Found, arms, can_lift};
use crate::input::Side;
use crate::math::{Pose, ease};
use crate::output::Output;
use crate::tick::Tick;
use crate::world::{Body, BodyId, Filter};

/// A hand lets go once it has been held away from its grip for this many seconds, or at once by this many times the
/// tuning's `snag_distance`.
const SNAG_SECONDS: f32 = 0.3;
const SNAP_FACTOR: f32 = 3.0;
/// On the desktop an aimed prop points at what is in the middle of the view, between these distances.
const FOCUS_RANGE: [f32; 2] = [2.0, 50.0];

#[derive(Clone, Debug)]
pub struct Load {
    pub id: BodyId,
    pub prop: Prop,
    pub grips: Grips,
    /// `None` while it is only dragged.
    pub lift: Option<Lift>,
    /// Seconds for which a hand has been held away.
    snagged: f32,
}

impl Load {
    /// `seen` is the prop's pose in tracking space.
    pub fn new(tick: &Tick, side: Side, found: Found, seen: Pose) -> Self {
        let lifts = found.is_portable(tick);
        let grips = Grips::new(side, choose_grip(tick, side, &found, seen, lifts, None));
        Self { id: found.id, prop: found.prop, grips, lift: lifts.then(|| Lift::new(seen)), snagged: 0.0 }
    }

    /// Puts the other hand on it too.
    pub fn join(&mut self, tick: &Tick, found: &Found, seen: Pose) {
        let taken = self.grips.first.point_id();
        self.grips.second = Some(choose_grip(tick, self.grips.lead.other(), found, seen, false, taken));
        self.lift.iter_mut().for_each(|lift| lift.follower.regripped = true);
    }

    /// Takes one of two hands off it. The other takes over, and may move onto the grab point that this one had.
    pub fn leave(&mut self, tick: &Tick, side: Side) {
        let (stays, Some(mut grip)) = (side.other(), self.grips.of(side.other())) else { return };
        if let Some(lift) = &mut self.lift {
            lift.follower.regripped = true;
            grip.offset = Vec3::ZERO;
            if grip.point.is_none() {
                let controller = tick.controls.hands[stays.index()].grip_pose;
                grip.local.rotation = lift.follower.target.rotation.inverse() * controller.rotation;
                let range = tick.scaled(SNAP_DISTANCE);
                grip = Grip::at_point(tick, stays, &self.prop, grip.local.position, range, None).unwrap_or(grip);
            }
        }
        self.grips = Grips::new(stays, grip);
    }

    /// Reads again what rarely changes. `other_load` is what the other hand holds.
    pub fn refresh(&mut self, tick: &Tick, other_load: Option<BodyId>) {
        if let Some(prop) = tick.world.prop(self.id) {
            self.prop = prop;
        }
        if let Some(lift) = self.lift.as_mut().filter(|lift| !lift.detached) {
            let spare = tick.tuning.lift_mass * arms(tick, self.grips.count()) - tick.body(self.id).mass();
            lift.riders.find(tick, self.id, &self.prop, other_load, spare);
        }
    }

    pub fn drive(&mut self, tick: &Tick, carrier: &Carrier, body: &Body, out: &mut Output) {
        if !can_lift(tick, body, &self.prop, self.grips.count()) {
            self.lift = None;
            return drag::pull(tick, carrier.space, self.id, &self.prop, &self.grips, out);
        }
        let to_tracking = carrier.space.origin.inverse();
        let lift = self.lift.get_or_insert_with(|| Lift::new(to_tracking * body.pose));
        self.grips.locked = (body.inverse_inertia == Mat3::ZERO).then(|| to_tracking.rotation * body.pose.rotation);
        if tick.controls.desktop && self.grips.first.point.is_some_and(|point| point.follows_aim) {
            let wanted = convergence(tick, carrier.space.origin, self.grips.lead);
            self.grips.tilt = self.grips.tilt.slerp(wanted, ease(tick.real_dt, 0.05));
        }
        lift.drive(tick, carrier, Held { id: self.id, body, prop: &self.prop, grips: &self.grips }, out);
    }

    /// The hand that has been held too far from its grip, and must let go. `pose` is the prop's, in tracking space.
    pub fn snagged_hand(&mut self, tick: &Tick, pose: Pose) -> Option<Side> {
        let strain = |(side, grip): (Side, Grip)| {
            let (pose, hand) = match &self.lift {
                Some(lift) => (
                    lift.follower.under_the_hands(&self.grips, lift.pose),
                    tick.controls.hands[side.index()].grip_pose.position,
                ),
                None => (pose, drag::goal(tick, side, &grip)),
            };
            (side, pose.to_world(grip.local.position).distance(hand))
        };
        let (side, distance) = self.grips.iter().map(strain).max_by(|a, b| a.1.total_cmp(&b.1))?;
        // A mouse moves the goal on a sphere, which strays from any door's arc.
        let leeway = if tick.controls.desktop { 2.5 } else { 1.0 };
        let limit = tick.scaled(tick.tuning.snag_distance) * leeway;
        let is_sure = !tick.controls.hands[side.index()].jumped && !tick.controls.away;
        self.snagged = if distance > limit { self.snagged + tick.real_dt } else { 0.0 };
        let lets_go = is_sure && (self.snagged > SNAG_SECONDS || distance > limit * SNAP_FACTOR);
        lets_go.then(|| self.snagged = 0.0).map(|()| side)
    }
}

/// `snaps` if the prop comes to the hand, so that any of its grab points will do.
fn choose_grip(tick: &Tick, side: Side, found: &Found, seen: Pose, snaps: bool, taken: Option<u64>) -> Grip {
    let hand = seen.inverse() * tick.controls.hands[side.index()].grip_pose;
    let surface = found.body.pose.to_local(found.point);
    let range = if snaps { f32::INFINITY } else { tick.scaled(SNAP_DISTANCE) };
    let near = if tick.controls.desktop { surface } else { hand.position };
    let grip = Grip::at_point(tick, side, &found.prop, near, range, taken);
    let grip = grip.unwrap_or_else(|| {
        // A hand that is inside the prop holds it from there.
        let middle = found.body.pose.to_local(found.body.center_of_mass);
        let is_inside = (hand.position - surface).dot(surface - middle) < 0.0 && !tick.controls.desktop;
        Grip::touching(tick, hand, if is_inside { hand.position } else { surface })
    });
    Grip { offset: drag::offset_to(tick, side, seen.to_world(grip.local.position)), ..grip }
}

/// From a point of tracking space to what is in the middle of a desktop player's view, as a unit vector there.
pub fn towards_crosshair(tick: &Tick, origin: Pose, from: Vec3) -> Vec3 {
    let eyes = origin * tick.controls.head;
    let [near, far] = FOCUS_RANGE.map(|distance| eyes.position + eyes.forward() * tick.scaled(distance));
    let focus = tick.world.ray(near, far, Filter::Hand).map_or(far, |hit| hit.point);
    (origin.to_local(focus) - from).normalize_or(tick.controls.head.forward())
}

/// The turn of a desktop hand, in its own axes, with which it points at what is in the middle of the view.
fn convergence(tick: &Tick, origin: Pose, side: Side) -> Quat {
    let hand = tick.controls.hands[side.index()].grip_pose;
    let turn = Quat::from_rotation_arc(tick.controls.head.forward(), towards_crosshair(tick, origin, hand.position));
    hand.rotation.inverse() * turn * hand.rotation
}
