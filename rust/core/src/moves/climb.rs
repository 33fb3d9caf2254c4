//! Climbing hand over hand, and throwing oneself off a hold.

use glam::Vec3;

use super::State;
use super::interface::{Driven, Move, Notice};
use crate::character::Character;
use crate::hands::hold::Hold;
use crate::hands::{Control, User};
use crate::input::Side;
use crate::output::{Event, Output};
use crate::tick::Tick;

/// The fastest that a hold hauls the body, in metres a real second.
const FASTEST_HAUL: f32 = 12.0;
/// How fast the keys move a desktop climber.
const DESKTOP_SPEED: f32 = 2.0;
/// A hand this far from its hold, because the body is blocked, slips off.
const SLIP_DISTANCE: f32 = 0.6;

#[derive(Clone, Debug, Default)]
pub struct Climb {
    holds: [Option<Hold>; 2],
    /// The hand that gripped last moves the body.
    lead: Option<Side>,
    /// The velocity of what is held.
    hold_velocity: Vec3,
}

impl Move for Climb {
    fn prepare(&mut self, tick: &Tick, character: &mut Character, out: &mut Output) {
        let is_outranked = character.state != State::Climb;
        for side in Side::BOTH {
            let arbiter = character.arbiters[side.index()];
            let Some(hold) = &mut self.holds[side.index()] else { continue };
            if is_outranked || !arbiter.grip_enabled || !hold.is_allowed(tick) {
                self.let_go(side, character, out);
            } else if character.hands_displaced {
                hold.reseat(tick, side, character.origin());
            }
        }
        Side::BOTH.into_iter().for_each(|side| self.read_grip(tick, side, character, out));
        character.suspended |= self.lead.is_some();
    }

    fn offer(&mut self, _: &Tick, _: &Character) -> bool {
        self.lead.is_some()
    }

    fn drive(&mut self, tick: &Tick, character: &mut Character, out: &mut Output) -> Driven {
        if let Some(side) = self.lead {
            self.haul(tick, side, character, out);
        }
        character.footing.landing_speed = 0.0;
        Driven::held_by(self.hold_velocity)
    }

    fn notify(&mut self, notice: Notice, character: &mut Character, out: &mut Output) {
        match notice {
            Notice::Interrupted => Side::BOTH.into_iter().for_each(|side| self.let_go(side, character, out)),
            Notice::WorldShifted => self.holds.iter_mut().flatten().for_each(|hold| hold.watch.forget()),
        }
    }
}

impl Climb {
    /// Takes or lets go of a hold.
    fn read_grip(&mut self, tick: &Tick, side: Side, character: &mut Character, out: &mut Output) {
        let (index, controls) = (side.index(), &tick.controls.hands[side.index()]);
        if self.holds[index].is_some() && !controls.grip.held {
            let was_leading = self.lead == Some(side);
            self.let_go(side, character, out);
            if was_leading && self.lead.is_none() && !tick.controls.desktop {
                let throw = character.origin().rotation * controls.motion.velocity.linear * tick.tuning.throw_gain;
                character.motion.velocity = self.hold_velocity - throw;
            }
            return;
        }
        if character.squeezes[index].reaches(tick, side, character.footing.standing)
            && character.arbiters[index].user(Control::Grip) == User::Free
            && let Some((hold, point)) = Hold::take(tick, side, character)
        {
            out.tell(Event::Gripped { side, point, body: hold.anchor.body });
            out.buzz(side, 0.5, 0.04);
            character.arbiters[index].take(User::Hold);
            character.squeezes[index].spend();
            (self.holds[index], self.lead) = (Some(hold), Some(side));
        }
    }

    /// Sets the velocity that keeps the leading hand on its hold.
    fn haul(&mut self, tick: &Tick, side: Side, character: &mut Character, out: &mut Output) {
        let (controls, origin) = (&tick.controls.hands[side.index()], character.origin());
        let hand = origin.to_world(controls.grip_pose.position);
        // The other hand slides along, so that it takes over from wherever it is by then.
        if let Some(other) = &mut self.holds[side.other().index()] {
            other.reseat(tick, side.other(), origin);
        }
        let Some(hold) = &mut self.holds[side.index()] else { return };
        if !controls.tracked || controls.restarted {
            hold.reseat(tick, side, origin);
        } else if !std::mem::take(&mut hold.is_new) {
            hold.slide(tick, origin.rotation * controls.motion.glitch.linear);
        }
        let located = hold.locate(tick).filter(|point| point.distance(hand) < tick.scaled(SLIP_DISTANCE));
        let Some(point) = located else {
            // In slow motion the body keeps up with a hand that lives in real time. It must not fly off that fast.
            let slowing = if tick.controls.desktop { 1.0 } else { tick.time_scale() };
            character.motion.velocity = self.hold_velocity.lerp(character.motion.velocity, slowing);
            return self.let_go(side, character, out);
        };
        let velocity = hold.load(tick, point, character, out);
        self.hold_velocity = velocity;

        let pulled = if tick.controls.desktop {
            let stick = tick.controls.move_stick;
            let facing = tick.frame.facing(character.rig.yaw + tick.controls.head.heading());
            character.motion.velocity = velocity + facing * stick.extend(0.0) * DESKTOP_SPEED;
            let Some((next, _)) = Hold::take(tick, side, character) else { return self.let_go(side, character, out) };
            hold.move_to(next);
            stick.y > 0.0
        } else {
            let haul = ((point - hand) / tick.dt).clamp_length_max(FASTEST_HAUL / tick.time_scale());
            character.motion.velocity = velocity + haul;
            hold.pulled_down(controls.motion.moved.linear.y) > tick.scaled(tick.tuning.mantle_pull)
        };
        if pulled && let Some(ledge) = hold.ledge_to_mantle(tick) {
            self.notify(Notice::Interrupted, character, out);
            character.arbiters.iter_mut().for_each(|arbiter| arbiter.take(User::Hold));
            character.ledge = Some(ledge);
        }
    }

    fn let_go(&mut self, side: Side, character: &mut Character, out: &mut Output) {
        if self.holds[side.index()].take().is_some() {
            character.arbiters[side.index()].release(User::Hold);
            out.tell(Event::LetGo { side });
            self.lead = self.holds[side.other().index()].map(|_| side.other());
        }
    }
}
