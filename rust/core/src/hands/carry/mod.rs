//! Picking things up. A held prop stays a rigid body in the engine, and is only given its velocity.

mod buttons;
mod contacts;
mod drag;
mod ease;
mod grips;
mod lift;
mod load;
mod placement;
mod prop;
mod riders;
mod search;
mod servo;
mod steady;
mod throw;

use arrayvec::ArrayVec;
use glam::Vec3;

use self::load::{Load, towards_crosshair};
pub use self::prop::{GrabPoint, MOST_RIDERS, Prop};
pub use self::search::gaze_miss;
use super::{FIST_RADIUS, HandBody, TrackingSpace, User};
use crate::body::exceptions::Cause;
use crate::character::Character;
use crate::input::Side;
use crate::math::{Countdown, Pose, turn_between};
use crate::output::{Event, Output, PropOutput};
use crate::tick::Tick;
use crate::tracking::Twist;
use crate::world::{BodyId, Capsule, Filter};

/// For this many seconds after letting go, the sword stays stowed and the prop passes through the player.
const FOLLOW_THROUGH: f32 = 0.3;
/// A prop that leaves the hand slower than this, in m/s, has been put down and not thrown.
const GENTLE: f32 = 2.0;
/// The speed at which the desktop throws a light prop, in m/s.
const TOSS_SPEED: f32 = 9.0;
/// Tracking space has jumped if it is this many metres, or radians, from where its velocity should have taken it.
const SMALLEST_JUMP: [f32; 2] = [0.003, 1e-3];

/// What a squeeze would take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GrabTarget {
    /// A prop in the world.
    Loose(BodyId),
    /// The one that was offered with [`Carrying::offer_stored`].
    Stored(BodyId),
}

/// Where a hand is drawn while it holds something.
#[derive(Clone, Copy, Debug)]
pub enum DrawnHand {
    /// At this pose of tracking space.
    At(Pose),
    /// At this pose of a prop that only the engine moves. Without `turns`, it keeps its controller's rotation.
    On {
        /// In the prop's space.
        local: Pose,
        /// It is on a grab point.
        turns: bool,
    },
}

/// How the player moves in this tick.
struct Carrier {
    space: TrackingSpace,
    /// The change in the velocity of tracking space since the last tick.
    gained: Vec3,
    /// A move of tracking space that its velocity does not explain: a turn, a step or a teleport.
    moved: Option<Pose>,
    trunk: Capsule,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Release {
    /// The player has opened their hand.
    Opened,
    /// The desktop's throw.
    Tossed,
    /// Game code has asked, or the prop is gone.
    Dropped,
    Snagged,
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
    /// Runs while a squeeze is new and unused.
    squeeze: Countdown,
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
    /// Where tracking space should be in this tick, and its velocity in the last.
    expected: Option<(Pose, Vec3)>,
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

    /// Each lifted prop and its riders, with their poses in tracking space, for controllers at these poses.
    pub fn drawn_props(&self, controllers: [Pose; 2], mut draw: impl FnMut(BodyId, Pose)) {
        // Just out of a holster, it keeps up with the player until a tick takes it.
        for Request { body, seen } in self.hands.iter().filter_map(|hand| hand.request) {
            seen.into_iter().for_each(|seen| draw(body, seen));
        }
        for load in self.loads.iter().filter(|load| load.grips.iter().any(|(side, _)| self.keeps(side))) {
            let Some(lift) = &load.lift else { continue };
            let pose = lift.drawn(&load.grips, controllers);
            draw(load.id, pose);
            lift.riders.0.iter().for_each(|rider| draw(rider.id, pose * rider.pose));
        }
    }

    /// `None` for a hand that holds nothing.
    pub fn drawn_hand(&self, side: Side, controllers: [Pose; 2]) -> Option<DrawnHand> {
        let load = self.load(side).filter(|_| self.keeps(side))?;
        let grip = load.grips.of(side)?;
        let Some(lift) = &load.lift else {
            return Some(DrawnHand::On { local: grip.local, turns: grip.point.is_some() });
        };
        let mut pose = lift.under_the_hands(&load.grips, lift.drawn(&load.grips, controllers)) * grip.local;
        if load.grips.locked.is_some() {
            pose.rotation = controllers[side.index()].rotation;
        }
        (!lift.regripped).then_some(DrawnHand::At(pose))
    }

    /// Whether this hand's sword is still put away after a throw.
    pub(crate) fn follows_through(&self, side: Side) -> bool {
        self.hands[side.index()].follow_through.is_running()
    }

    /// The world has moved, and may or may not have taken the props along.
    pub(crate) fn shift(&mut self, by: Vec3) {
        self.expected.iter_mut().for_each(|(origin, _)| origin.position += by);
        self.loads.iter_mut().filter_map(|load| load.lift.as_mut()).for_each(|lift| lift.detached = true);
    }

    /// The last part of a tick, once the player's own velocity is known.
    pub(crate) fn drive(&mut self, tick: &Tick, character: &mut Character, space: TrackingSpace, out: &mut Output) {
        let next = Pose::at(space.velocity * tick.dt) * space.origin;
        let (expected, last_velocity) =
            self.expected.replace((next, space.velocity)).unwrap_or((space.origin, space.velocity));
        let has_jumped = space.origin.position.distance(expected.position) > tick.scaled(SMALLEST_JUMP[0])
            || turn_between(expected.rotation, space.origin.rotation).length() > SMALLEST_JUMP[1];
        let carrier = Carrier {
            space,
            gained: space.velocity - last_velocity,
            moved: has_jumped.then(|| space.origin * expected.inverse()),
            trunk: tick.physique.capsule(character.motion.position),
        };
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

    fn keeps(&self, side: Side) -> bool {
        !self.hands[side.index()].must_drop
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

    fn let_go(&mut self, tick: &Tick, side: Side, release: Release, character: &mut Character, out: &mut Output) {
        let Some(index) = self.loads.iter().position(|load| load.grips.of(side).is_some()) else { return };
        let (body, hand) = (self.loads[index].id, &mut self.hands[side.index()]);
        if hand.trigger.take().is_some_and(|value| value > 0.0) {
            out.tell(Event::Used { side, point: hand.point, value: 0.0, pressed: false });
        }
        hand.releasing = None;
        hand.released = (!self.loads[index].prop.anchored).then_some(body);
        hand.follow_through.start(FOLLOW_THROUGH);
        character.arbiters[side.index()].release(User::Carry);

        let mut is_put_down = false;
        if self.loads[index].grips.count() == 2 {
            self.loads[index].leave(tick, side);
        } else if let Some(lift) = self.loads.remove(index).lift {
            let velocity = match release {
                Release::Tossed => {
                    let share = (tick.tuning.light_mass.max(1.0) / tick.body(body).mass()).sqrt().min(1.0);
                    let direction = towards_crosshair(tick, character.origin(), lift.pose.position);
                    Twist { linear: direction * tick.scaled(TOSS_SPEED) * share, ..Twist::ZERO }
                }
                _ if tick.controls.desktop => Twist::ZERO,
                _ => lift.throw.velocity(),
            };
            is_put_down = release == Release::Opened && velocity.linear.length() < tick.scaled(GENTLE);
            match (release, lift.held_back) {
                // Game code may have given it a velocity of its own by now.
                (Release::Dropped, _) | (Release::Snagged, None) => {}
                (_, Some(velocity)) => {
                    out.props.push(PropOutput {
                        body,
                        place_at: None,
                        velocity,
                        angular_velocity: Vec3::ZERO,
                        is_lifted: false,
                    });
                }
                _ => _ = self.thrown.try_push((body, velocity)),
            }
        }
        Side::BOTH.into_iter().for_each(|side| self.tell_grab_point(side, out));
        out.tell(Event::Dropped { side, body, is_put_down });
        if release == Release::Snagged {
            out.buzz(side, 0.6, 0.08);
        }
    }
}
