//! Hanging from a zipline or a bar: which hands hold on, and which of them moves the body.

use glam::Vec3;

use super::State;
use super::interface::{Driven, Move, Notice};
use crate::body::footsteps::make_noise;
use crate::character::Character;
use crate::hands::{Control, User};
use crate::input::Side;
use crate::lines::{self, Arm, Feedback, LineEvent, Nearby, Parting, Pin, Placed, Ride, SLIP_DISTANCE};
use crate::math::{Pose, ease};
use crate::output::{Event, Output};
use crate::tick::Tick;
use crate::world::{BodyId, Capsule};

/// A jump of the tracker that is never taken back is believed with this time constant, in real seconds.
const BELIEF_SECONDS: f32 = 1.0;
/// A catch that takes less speed than this, in m/s, is silent.
const SILENT_CATCH: f32 = 0.5;
/// Feet this many metres above a floor are on it.
const ON_THE_FLOOR: f32 = 0.02;

#[derive(Clone, Copy, Debug)]
struct Grip {
    line: BodyId,
    place: f32,
    /// In tracking space, without the tracker's glitches.
    hand: Vec3,
}

/// The hand that gripped last, which moves the body.
#[derive(Clone, Copy, Debug)]
struct Lead {
    side: Side,
    line: BodyId,
    ride: Ride,
    feedback: Feedback,
    /// The body's velocity without the arm's haul, which is too noisy to leave with.
    steady: Vec3,
    /// What the arm's measured motion would add to that.
    throw: Vec3,
    /// The velocity that was set in the last tick, if the feet were clear of the ground.
    asked: Option<Vec3>,
}

#[derive(Clone, Debug, Default)]
pub struct Zipline {
    nearby: Nearby,
    grips: [Option<Grip>; 2],
    lead: Option<Lead>,
    pins: [Pin; 2],
    /// Jump has been pressed in this tick, by a player who was hanging already.
    jumps: bool,
}

impl Move for Zipline {
    fn prepare(&mut self, tick: &Tick, character: &mut Character, out: &mut Output) {
        if self.nearby.is_idle(tick) && self.pins.iter().all(Pin::is_idle) {
            return;
        }
        if tick.controls.hands.iter().any(|hand| hand.grip.pressed) {
            self.nearby.search_now();
        }
        let held = self.grips.map(|grip| grip.map(|grip| grip.line));
        self.nearby.update(tick, character.head_position(tick), character.motion.velocity, held);
        if character.state != State::Zipline {
            self.exit(character, out);
        }
        self.jumps = self.lead.is_some() && tick.controls.jump.pressed && tick.abilities.can_jump;
        self.take_pushes(tick, character);
        // Taking hold comes first, so that a change of hands within one tick is no fall.
        Side::BOTH.into_iter().for_each(|side| self.follow_hand(tick, side, character));
        Side::BOTH.into_iter().for_each(|side| self.reach(tick, side, character, out));
        for side in Side::BOTH {
            if self.grips[side.index()].is_some() && !self.holds_on(tick, side, character) {
                self.let_go(tick, side, character, out);
            }
        }
        character.suspended |= self.lead.is_some();
        self.pin_hands(tick, character, out);
    }

    fn offer(&mut self, _: &Tick, character: &Character) -> bool {
        // The newest grip wins. A wall that was held before the line is let go; one that is taken later takes over.
        let has_a_wall = |(grip, side): (&Option<Grip>, Side)| {
            grip.is_none() && character.arbiters[side.index()].has(User::Hold) && character.state == State::Zipline
        };
        self.lead.is_some() && !self.grips.iter().zip(Side::BOTH).any(has_a_wall)
    }

    fn drive(&mut self, tick: &Tick, character: &mut Character, out: &mut Output) -> Driven {
        (character.footing.landing_speed, character.footing.forfeits_late_jump) = (0.0, true);
        if !self.jumps
            && let Some(carried) = self.ride(tick, character, out)
        {
            return Driven::on(carried);
        }
        self.lead.iter().for_each(|lead| character.motion.velocity = lead.steady + lead.throw);
        if self.jumps {
            let hop = (2.0 * tick.frame.gravity.max(1.0) * tick.tuning.line_jump_height).sqrt();
            character.motion.velocity += tick.frame.up() * hop - tick.fall() / 2.0;
            out.tell(Event::Jumped { off_wall: false });
        }
        self.exit(character, out);
        Driven { is_takeoff: true, ..Driven::default() }
    }

    fn exit(&mut self, character: &mut Character, out: &mut Output) {
        if let Some(mut lead) = self.lead.take() {
            lead.feedback.end(lead.side, lead.line, out);
            Side::BOTH.into_iter().for_each(|side| self.open_hand(side, character, out));
        }
    }

    fn notify(&mut self, notice: Notice, character: &mut Character, out: &mut Output) {
        match notice {
            Notice::Interrupted => self.exit(character, out),
            Notice::WorldShifted => self.nearby.shift(),
        }
        self.nearby.search_now();
    }
}

impl Zipline {
    /// Where to draw a hand that would otherwise be at `free`, in tracking space.
    pub fn drawn_hand(&self, side: Side, free: Pose, fraction: f32) -> Pose {
        self.pins[side.index()].drawn(free, fraction)
    }

    /// Tells the ride what has happened to the velocity that it last set.
    fn take_pushes(&mut self, tick: &Tick, character: &Character) {
        let Some(lead) = &mut self.lead else { return };
        let Some(placed) = self.nearby.get(lead.line) else { return };
        let mut asked = lead.asked.take();
        for contact in character.contacts.surfaces.iter().filter(|contact| contact.blocked) {
            lead.ride.block(tick, placed, contact.normal);
            lead.steady -= contact.normal * contact.normal.dot(lead.steady - contact.velocity).min(0.0);
            asked = None;
        }
        let change = asked.map_or(Vec3::ZERO, |asked| character.motion.velocity - asked);
        lead.ride.push(tick, placed, change);
        lead.steady += change;
    }

    fn follow_hand(&mut self, tick: &Tick, side: Side, character: &Character) {
        let swung = self.grips[side.index()].map_or(Vec3::ZERO, |grip| self.swing_offset(tick, grip.line));
        let Some(grip) = &mut self.grips[side.index()] else { return };
        let (controls, seen) = (&tick.controls.hands[side.index()], seen_hand(tick, side));
        if tick.controls.desktop || tick.controls.new_space {
            grip.hand = seen;
        } else if controls.tracked {
            grip.hand = (grip.hand + controls.motion.moved.linear).lerp(seen, ease(tick.real_dt, BELIEF_SECONDS));
        }
        if let Some(placed) = self.nearby.get(grip.line) {
            grip.place = placed.follow(grip.place, character.origin().to_world(grip.hand) - swung);
        }
    }

    fn reach(&mut self, tick: &Tick, side: Side, character: &mut Character, out: &mut Output) {
        let index = side.index();
        if !character.squeezes[index].reaches(tick, side, character.footing.standing)
            || character.arbiters[index].user(Control::Grip) != User::Free
        {
            return;
        }
        let hand = character.origin().to_world(seen_hand(tick, side));
        // In a swing the bar is away from the real hands, and the player may as well put one beside the other.
        let beside_the_other = || {
            let placed = self.nearby.get(self.lead?.line)?;
            let at = hand - self.swing_offset(tick, placed.line.body);
            Some((placed, placed.nearest(Capsule::sphere(at, tick.scaled(tick.tuning.line_reach)))?.0))
        };
        let caught = lines::catch(tick, side, hand, &self.nearby, character).or_else(beside_the_other);
        let Some((placed, place)) = caught else { return };
        let (line, point) = (placed.line.body, placed.point(place));
        let arriving = character.motion.velocity - placed.body.velocity_at(point, tick.dt);
        let jolt = arriving.reject_from_normalized(placed.direction(place)).length();
        if jolt > SILENT_CATCH && self.lead.is_none() {
            make_noise(tick, point, jolt, out);
        }
        out.tell(Event::Gripped { side, point, body: line });
        out.tell(Event::Line { side, line, event: LineEvent::Gripped });
        out.buzz(side, 0.5 + jolt / 20.0, 0.05);
        character.arbiters[index].take(User::Hold);
        character.squeezes[index].spend();
        self.grips[index] = Some(Grip { line, place, hand: seen_hand(tick, side) });
        self.lead_with(tick, side, character, out);
    }

    /// Whether a hand that has a line keeps it.
    fn holds_on(&self, tick: &Tick, side: Side, character: &Character) -> bool {
        let Some((grip, placed)) = self.held(side) else { return false };
        // The leading hand's gap is the ride's to judge.
        let is_in_reach = |lead: &Lead| {
            let gap = character.origin().to_world(grip.hand) - placed.point(grip.place);
            let swung = self.swing_offset(tick, lead.line).length();
            lead.side == side || gap.length() < tick.scaled(SLIP_DISTANCE + tick.tuning.line_reach) + swung
        };
        tick.controls.hands[side.index()].grip.held
            && character.arbiters[side.index()].grip_enabled
            && self.lead.as_ref().is_some_and(is_in_reach)
    }

    fn let_go(&mut self, tick: &Tick, side: Side, character: &mut Character, out: &mut Output) {
        match self.lead.filter(|lead| lead.side == side) {
            Some(lead) if !self.holds_on(tick, side.other(), character) => {
                character.motion.velocity = lead.steady + lead.throw;
                return self.exit(character, out);
            }
            Some(_) => self.lead_with(tick, side.other(), character, out),
            None => {}
        }
        self.open_hand(side, character, out);
    }

    fn open_hand(&mut self, side: Side, character: &mut Character, out: &mut Output) {
        if let Some(Grip { line, .. }) = self.grips[side.index()].take() {
            character.arbiters[side.index()].release(User::Hold);
            out.tell(Event::LetGo { side });
            out.tell(Event::Line { side, line, event: LineEvent::LetGo });
        }
    }

    fn lead_with(&mut self, tick: &Tick, side: Side, character: &Character, out: &mut Output) {
        let Some((Grip { line, place, hand }, placed)) = self.held(side) else { return };
        let steady = self.lead.map_or(character.motion.velocity, |lead| lead.steady);
        let ride = Ride::caught(tick, placed, place, character.origin().to_world(hand), steady);
        match &mut self.lead {
            Some(lead) if lead.line == line => {
                lead.side = side;
                lead.ride.hand_over(place);
            }
            last => {
                last.iter_mut().for_each(|last| last.feedback.end(last.side, last.line, out));
                let (feedback, throw) = (Feedback::default(), Vec3::ZERO);
                *last = Some(Lead { side, line, ride, feedback, steady, throw, asked: None });
            }
        }
    }

    /// Sets the velocity, and gives the line's own. `None` if the hand has come off.
    fn ride(&mut self, tick: &Tick, character: &mut Character, out: &mut Output) -> Option<Vec3> {
        let lead = self.lead.as_mut()?;
        let (side, line, origin) = (lead.side, lead.line, character.origin());
        let (grip, placed) = (self.grips[side.index()]?, self.nearby.get(line)?);
        let (motion, position) = (&tick.controls.hands[side.index()].motion, origin.to_world(grip.hand));
        let [moved, velocity] = [motion.moved.linear, motion.velocity.linear].map(|it| origin.rotation * it);
        let feet = tick.frame.height(character.motion.position);
        let is_grounded = character.footing.below.is_some_and(|ground| feet - ground.height < ON_THE_FLOOR);
        let arm = match tick.controls.desktop {
            true => Arm { position, moved: Vec3::ZERO, velocity: Vec3::ZERO, wish: character.wish, is_grounded },
            false => Arm { position, moved, velocity, wish: Vec3::ZERO, is_grounded },
        };
        let step = lead.ride.advance(tick, placed, arm);
        if step == Err(Parting::FlewOff) {
            out.tell(Event::Line { side, line, event: LineEvent::EndReached(lead.ride.slide.speed > 0.0) });
        }
        let (velocity, hauled) = step.ok()?;
        let carried = placed.body.velocity_at(position, tick.dt);
        lead.steady = carried + velocity;
        lead.throw = -lead.ride.hauling(tick, placed, arm.velocity) * tick.tuning.throw_gain;
        character.motion.velocity = (lead.steady + hauled / tick.dt).clamp_length_max(tick.top_speed());
        // The legs tuck up, so a floor lifts the body without braking it.
        lead.asked = character.footing.below.is_none().then_some(character.motion.velocity);
        let hands = self.grips.map(|grip| grip.is_some_and(|grip| grip.line == line));
        lead.feedback.update(tick, placed, &lead.ride, side, hands, out);
        Some(carried)
    }

    fn pin_hands(&mut self, tick: &Tick, character: &Character, out: &Output) {
        let to_room = character.origin().inverse();
        for side in Side::BOTH {
            let on = self.held(side).map(|(Grip { place, .. }, placed)| {
                (to_room.to_world(placed.point(place)), (to_room.rotation * placed.direction(place)).normalize())
            });
            self.pins[side.index()].update(tick, tick.controls.hands[side.index()].grip_pose, on, out.snap.is_some());
        }
    }

    fn held(&self, side: Side) -> Option<(Grip, &Placed)> {
        self.grips[side.index()].and_then(|grip| Some((grip, self.nearby.get(grip.line)?)))
    }

    /// How far a swing on `line` has taken the real hands from it.
    fn swing_offset(&self, tick: &Tick, line: BodyId) -> Vec3 {
        let swinging = self.lead.as_ref().filter(|lead| lead.line == line).zip(self.nearby.get(line));
        swinging.map_or(Vec3::ZERO, |(lead, placed)| lead.ride.swing_offset(tick, placed))
    }
}

/// In tracking space.
fn seen_hand(tick: &Tick, side: Side) -> Vec3 {
    if tick.controls.desktop { lines::desktop_hand(tick) } else { tick.controls.hands[side.index()].grip_pose.position }
}
