//! What the grip and the trigger do to props: pick up, let go, throw and use.

use super::load::Load;
use super::search::{self, Found};
use super::{Carrying, GrabTarget, Release, Request, throw};
use crate::body::exceptions::Cause;
use crate::character::Character;
use crate::hands::{Control, HandBody, User};
use crate::input::Side;
use crate::math::Pose;
use crate::moves::State;
use crate::output::{Event, Output};
use crate::settings::Action;
use crate::tick::Tick;
use crate::world::{BodyId, Capsule};

/// Seconds between two searches for what a hand would take, and between two readings of what it holds.
const SEARCH_INTERVAL: f32 = 0.06;
/// A reeled prop comes into the hand from this many metres beyond the shortest rope.
const CATCH_DISTANCE: f32 = 0.3;
/// Game code's prop is brought to the hand from within this many metres, and put there from further away.
const FETCH_DISTANCE: f32 = 0.6;
/// A smaller change of the trigger is noise.
const TRIGGER_STEP: f32 = 0.01;

impl Carrying {
    /// Comes before the ropes and the moves, which get only the buttons that it leaves.
    pub(crate) fn read_buttons(
        &mut self,
        tick: &Tick,
        character: &mut Character,
        hands: [HandBody; 2],
        out: &mut Output,
    ) {
        self.drop_what_is_gone(tick, character, out);
        for side in Side::BOTH {
            let (index, exists) = (side.index(), hands[side.index()].pose.is_finite());
            if !exists || std::mem::take(&mut self.hands[index].must_drop) {
                self.let_go(tick, side, Release::Dropped, character, out);
            }
            if let Some(request) = self.hands[index].request.take().filter(|_| exists) {
                self.fetch(tick, side, request, character, out);
            }
            let hand = &mut self.hands[index];
            hand.search.advance(tick.real_dt);
            let is_due = !hand.search.is_running();
            if is_due {
                hand.search.start(SEARCH_INTERVAL);
            }
            let other = self.carried(side.other());
            match self.load_mut(side) {
                Some(load)
                    if load.grips.lead == side
                        && (is_due || load.lift.as_ref().is_some_and(|lift| lift.resistance.may_have_new_rider())) =>
                {
                    load.refresh(tick, other);
                }
                _ => {}
            }
            if tick.is_frozen() || !exists {
                continue;
            }
            if self.load(side).is_some() {
                self.read_trigger(tick, side, character, out);
                self.read_release(tick, side, character, out);
            } else {
                self.reach(tick, side, is_due, character, out);
            }
        }
    }

    fn drop_what_is_gone(&mut self, tick: &Tick, character: &mut Character, out: &mut Output) {
        for side in Side::BOTH {
            let Some(load) = self.load(side) else { continue };
            // Pulling at the floor that they stand on would move the player.
            let is_floor =
                load.prop.anchored && character.footing.ground().is_some_and(|ground| ground.body == load.id);
            if is_floor || !tick.body(load.id).is_dynamic() {
                self.let_go(tick, side, Release::Dropped, character, out);
            }
        }
    }

    fn reach(&mut self, tick: &Tick, side: Side, is_due: bool, character: &mut Character, out: &mut Output) {
        let (controls, arbiter) = (&tick.controls.hands[side.index()], character.arbiters[side.index()]);
        let other = self.carried(side.other());
        let hand = &mut self.hands[side.index()];
        let is_able = arbiter.grip_enabled && controls.tracked && !character.head.cut_off;
        // The desktop's one grip key squeezes both hands, and reels if either is hooked.
        let is_serving = other.is_some() || character.is_roped() || character.state == State::Zipline;
        let is_spare = tick.controls.desktop && (side != tick.settings.dominant_side() || is_serving);
        let is_free = is_able && !is_spare && arbiter.user(Control::Grip) == User::Free;
        let is_squeezing = is_free && character.squeezes[side.index()].is_fresh();

        let mut found = None;
        if !is_free {
            hand.target = None;
        } else if is_due || is_squeezing {
            found = hand.stored.is_none().then(|| search::find(tick, side, character, other)).flatten();
            hand.target =
                hand.stored.map(GrabTarget::Stored).or(found.as_ref().map(|found| GrabTarget::Loose(found.id)));
        }
        if let Some(stored) = hand.stored.filter(|_| is_squeezing) {
            character.squeezes[side.index()].spend();
            // It is solid again before the next tick, and a holster is inside the player's capsule.
            character.exceptions.keep(stored, Cause::Carried);
            // The hand is taken now, or a ledge could have it before the socket has answered.
            character.arbiters[side.index()].take(User::Carry);
            return out.tell(Event::Unholstered { side });
        }
        let found = found.filter(|_| is_squeezing);
        let is_reeling = is_able && controls.grip.held && arbiter.user(Control::Grip) == User::Rope;
        if let Some(found) = found.or_else(|| is_reeling.then(|| reeled_in(tick, side, character, other)).flatten()) {
            let seen = character.origin().inverse() * found.body.pose;
            self.take(tick, side, found, seen, character, out);
            if is_reeling {
                character.grapples[side.index()].release(out);
                // The launcher stops it, since no arm could.
                self.load_mut(side)
                    .and_then(|load| load.lift.as_mut())
                    .into_iter()
                    .for_each(|lift| lift.detached = true);
            }
        }
    }

    /// Does what game code has asked for.
    fn fetch(&mut self, tick: &Tick, side: Side, request: Request, character: &mut Character, out: &mut Output) {
        let Some(body) = tick.world.body(request.body) else { return };
        let seen = request.seen.unwrap_or(character.origin().inverse() * body.pose);
        let hand = tick.controls.hands[side.index()].grip_pose.position;
        let Some(found) = Found::facing(tick, request.body, body.pose.to_world(seen.to_local(hand))) else { return };
        let is_far = seen.to_world(body.pose.to_local(found.point)).distance(hand) > tick.scaled(FETCH_DISTANCE);
        self.take(tick, side, found, seen, character, out);
        let Some(load) = self.load_mut(side).filter(|load| load.grips.count() == 1) else { return };
        if let Some(lift) = &mut load.lift {
            lift.detached = true;
            if is_far {
                let controllers = tick.controls.hands.map(|hand| hand.grip_pose);
                lift.pose = load.grips.target(controllers) * Pose::at(-load.grips.pivot());
                (lift.follower.target, lift.is_fetched) = (lift.pose, true);
            }
        }
    }

    fn take(&mut self, tick: &Tick, side: Side, found: Found, seen: Pose, character: &mut Character, out: &mut Output) {
        let (body, other) = (found.id, self.carried(side.other()));
        match self.loads.iter_mut().find(|load| load.id == body) {
            Some(load) => load.join(tick, &found, seen),
            None => {
                let mut load = Load::new(tick, side, found, seen);
                load.refresh(tick, other);
                self.loads.push(load);
            }
        }
        let hand = &mut self.hands[side.index()];
        character.squeezes[side.index()].spend();
        (hand.target, hand.releasing, hand.trigger) = (None, None, None);
        character.arbiters[side.index()].take(User::Carry);
        out.tell(Event::Grabbed { side, body });
        self.tell_grab_point(side, out);
        out.buzz(side, 0.4, 0.04);
    }

    fn read_release(&mut self, tick: &Tick, side: Side, character: &mut Character, out: &mut Output) {
        let Some(load) = self.load(side) else { return };
        let is_throwing = load.grips.count() == 1 && load.lift.as_ref().is_some_and(|lift| lift.throw.is_building());
        if tick.controls.desktop && tick.controls.tug && !character.is_roped() && load.lift.is_some() {
            return self.let_go(tick, side, Release::Tossed, character, out);
        }
        let (grip, hand) = (tick.controls.hands[side.index()].grip, &mut self.hands[side.index()]);
        hand.releasing = hand.releasing.map(|waited| waited + tick.real_dt).or(grip.released.then_some(0.0));
        let waits = |waited: f32| is_throwing && !tick.controls.desktop && waited < throw::LONGEST_WAIT;
        if hand.releasing.is_some_and(|waited| !waits(waited)) {
            self.let_go(tick, side, Release::Opened, character, out);
        }
    }

    fn read_trigger(&mut self, tick: &Tick, side: Side, character: &Character, out: &mut Output) {
        let point = self.grab_point(side);
        let (action, hand) = (tick.controls.actions.get(Action::fire(side)), &mut self.hands[side.index()]);
        let is_its = character.arbiters[side.index()].user(Control::Trigger) == User::Carry;
        // A trigger that was already down was pulled for something else, such as the rope that fetched the prop.
        let Some(last) = hand.trigger else {
            hand.trigger = (is_its && !action.button.held).then_some(0.0);
            return;
        };
        let (value, pressed) = if is_its { (action.strength, action.button.pressed) } else { (0.0, false) };
        if pressed || (value - last).abs() >= TRIGGER_STEP || (value != last && (value == 0.0 || value == 1.0)) {
            hand.trigger = Some(value);
            out.tell(Event::Used { side, point, value, pressed });
        }
        hand.trigger = hand.trigger.filter(|_| is_its);
    }
}

/// The prop that this hand's rope has brought all the way in.
fn reeled_in(tick: &Tick, side: Side, character: &Character, in_other_hand: Option<BodyId>) -> Option<Found> {
    let rope = character.grapples[side.index()].rope().filter(|rope| rope.points().count() == 1)?;
    let hand = character.origin().to_world(tick.controls.hands[side.index()].grip_pose.position);
    let id = rope.anchor().body;
    // It comes fast, and must be caught before it strikes the player.
    let closing = (tick.body(id).velocity - character.motion.velocity).length() * 2.0 * tick.dt;
    let is_near =
        rope.anchor_point().distance(hand) < tick.tuning.rope_min_length + tick.scaled(CATCH_DISTANCE) + closing;
    let is_on_the_layers = || tick.world.touch(id, Capsule::sphere(rope.anchor_point(), 0.5)).is_some();
    (is_near && Some(id) != in_other_hand && tick.body(id).is_dynamic() && is_on_the_layers())
        .then(|| Found::facing(tick, id, hand))
        .flatten()
        .filter(|found| found.is_portable(tick))
}
