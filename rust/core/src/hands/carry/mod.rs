//! Picking things up. A held prop stays a rigid body in the engine, and is only given its velocity.

mod buttons;
mod carrier;
mod contacts;
mod drag;
mod drawn;
mod ease;
mod follow;
mod grips;
mod lift;
mod load;
mod manifold;
mod placement;
mod prop;
mod release;
mod resistance;
mod riders;
mod search;
mod servo;
mod steady;
mod strikes;
mod throw;

use arrayvec::ArrayVec;
use glam::Vec3;

use self::carrier::CarrierWatch;
pub use self::drawn::DrawnHand;
use self::load::Load;
pub use self::prop::{GrabPoint, MOST_RIDERS, Prop};
use self::release::Release;
pub use self::search::gaze_miss;
use super::{FIST_RADIUS, HandBody, TrackingSpace, User};
use crate::body::exceptions::Cause;
use crate::character::Character;
use crate::input::Side;
use crate::math::{Countdown, Pose};
use crate::output::{Event, Output, PropOutput};
use crate::tick::Tick;
use crate::tracking::Twist;
use crate::world::{BodyId, Capsule, Filter};

/// What a squeeze would take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GrabTarget {
    /// A prop in the world.
    Loose(BodyId),
    /// The one that was offered with [`Carrying::offer_stored`].
    Stored(BodyId),
}

#[derive(Clone, Copy, Debug)]
struct Request {
    body: BodyId,
    seen: Option<Pose>,
}

#[derive(Clone, Copy, Debug, Default)]
struct HandState {
    target: Option<GrabTarget>,
    stored: Option<BodyId>,
    request: Option<Request>,
    must_drop: bool,
    search: Countdown,
    /// Seconds since the grip opened, while the release waits for a throw's peak.
    releasing: Option<f32>,
    /// The trigger's value as last told. `None` until the trigger is the prop's.
    trigger: Option<f32>,
    /// The grab point as last told.
    point: Option<u64>,
    /// What it has let go of, until that is clear of it.
    released: Option<BodyId>,
    follow_through: Countdown,
}

/// What both hands hold, and what they could pick up.
#[derive(Clone, Debug, Default)]
pub struct Carrying {
    loads: ArrayVec<Load, 2>,
    hands: [HandState; 2],
    carrier: CarrierWatch,
    /// Props that have left a hand in this tick, with their velocity relative to the player.
    thrown: ArrayVec<(BodyId, Twist), 4>,
}

impl Carrying {
    /// What this hand holds, or will once the next tick has done as game code asked.
    pub fn carried(&self, side: Side) -> Option<BodyId> {
        let hand = &self.hands[side.index()];
        hand.request.map(|request| request.body).or(self.load(side).filter(|_| !hand.must_drop).map(|load| load.id))
    }

    /// Whether game code has asked for a prop that this hand is yet to take.
    pub fn is_asked(&self, side: Side) -> bool {
        self.hands[side.index()].request.is_some()
    }

    /// What a squeeze of this hand would take.
    pub fn target(&self, side: Side) -> Option<GrabTarget> {
        self.hands[side.index()].target
    }

    /// Names a prop in a socket within this hand's reach, or none. A squeeze then gives [`Event::Unholstered`].
    pub fn offer_stored(&mut self, side: Side, body: Option<BodyId>) {
        self.hands[side.index()].stored = body;
    }

    /// Puts a prop in this hand in the next tick, in place of any other. `seen` is its pose in tracking space, if
    /// that is known better than the engine knows it.
    pub fn grab(&mut self, side: Side, body: BodyId, seen: Option<Pose>) {
        if self.carried(side) != Some(body) {
            let hand = &mut self.hands[side.index()];
            (hand.must_drop, hand.request) = (true, Some(Request { body, seen }));
        }
    }

    /// Empties this hand in the next tick.
    pub fn drop(&mut self, side: Side) {
        let hand = &mut self.hands[side.index()];
        (hand.must_drop, hand.request) = (true, None);
    }

    /// Whether this hand's sword is still put away after a throw.
    pub(crate) fn follows_through(&self, side: Side) -> bool {
        self.hands[side.index()].follow_through.is_running()
    }

    /// The world has moved, and may or may not have taken the props along.
    pub(crate) fn shift(&mut self, by: Vec3) {
        self.carrier.shift(by);
        self.loads.iter_mut().filter_map(|load| load.lift.as_mut()).for_each(|lift| lift.detached = true);
    }

    /// The last part of a tick, once the player's own velocity is known.
    pub(crate) fn drive(&mut self, tick: &Tick, character: &mut Character, space: TrackingSpace, out: &mut Output) {
        let carrier = self.carrier.observe(tick, space, character.motion.position);
        let mut snagged = ArrayVec::<Side, 2>::new();
        for load in &mut self.loads {
            // A script may have freed it since the tick began.
            let Some(body) = tick.world.body(load.id).filter(|body| body.is_dynamic()) else { continue };
            load.drive(tick, &carrier, &body, out);
            snagged.extend(load.snagged_hand(tick, space.origin.inverse() * body.pose));
        }
        snagged.into_iter().for_each(|side| self.let_go(tick, side, Release::Snagged, character, out));
        for (body, own) in self.thrown.take() {
            let Twist { linear, angular } = own.rotated(space.origin.rotation);
            out.props.push(PropOutput {
                body,
                place_at: None,
                velocity: linear + space.velocity,
                angular_velocity: angular,
                is_lifted: false,
            });
        }
    }

    /// Has the player pass through what they carry, and through what they have let go of until it is clear.
    pub(crate) fn keep_exceptions(&mut self, tick: &Tick, character: &mut Character, hands: [HandBody; 2]) {
        for load in self.loads.iter().filter(|load| !load.prop.anchored) {
            let riders = load.lift.iter().flat_map(|lift| lift.riders.ids());
            let bodies = [load.id].into_iter().chain(load.prop.linked.iter().copied()).chain(riders);
            bodies.for_each(|id| character.exceptions.keep(id, Cause::Carried));
        }
        for side in Side::BOTH {
            let is_carrying = self.load(side).is_some();
            character.arbiters[side.index()].set(User::Carry, is_carrying);
            let (hand, body) = (&mut self.hands[side.index()], hands[side.index()]);
            hand.follow_through.advance(tick.real_dt);
            let Some(id) = hand.released else { continue };
            let shape = body.blade.unwrap_or(Capsule::sphere(Vec3::ZERO, 0.0)).grown(tick.scaled(2.0 * FIST_RADIUS));
            if hand.follow_through.is_running()
                || tick.world.bodies_in(shape.placed(body.pose), Filter::Any).contains(&id)
            {
                character.exceptions.keep(id, Cause::Carried);
            } else {
                hand.released = None;
            }
        }
    }

    fn load(&self, side: Side) -> Option<&Load> {
        self.loads.iter().find(|load| load.grips.of(side).is_some())
    }

    fn load_mut(&mut self, side: Side) -> Option<&mut Load> {
        self.loads.iter_mut().find(|load| load.grips.of(side).is_some())
    }

    fn grab_point(&self, side: Side) -> Option<u64> {
        self.load(side)?.grips.of(side)?.point_id()
    }

    fn tell_grab_point(&mut self, side: Side, out: &mut Output) {
        let now = self.grab_point(side);
        let last = std::mem::replace(&mut self.hands[side.index()].point, now);
        for (point, held) in [(last, false), (now, true)].into_iter().filter(|_| last != now) {
            point.into_iter().for_each(|point| out.tell(Event::GrabPoint { side, point, held }));
        }
    }
}
