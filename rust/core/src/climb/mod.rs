//! Climbing hand over hand, throwing oneself off a hold, and mantling onto ledges.

mod hold;
mod mantle;

use glam::{Quat, Vec3};

use self::hold::Hold;
use self::mantle::Mantle;
use crate::input::Side;
use crate::math::Pose;
use crate::output::{Event, Output};
use crate::tick::{Motion, Tick};

/// The fastest that a hold hauls the body, in metres a real second.
const FASTEST_HAUL: f32 = 12.0;
/// How fast the keys move a desktop climber.
const DESKTOP_SPEED: f32 = 2.0;
/// A hand this far from its hold, because the body is blocked, slips off.
const SLIP_DISTANCE: f32 = 0.6;

#[derive(Clone, Debug, Default)]
pub(crate) struct Climber {
    holds: [Option<Hold>; 2],
    /// This squeeze of the grip has been used; the next hold needs a new one.
    spent: [bool; 2],
    /// The hand that gripped last moves the body.
    lead: Option<Side>,
    mantle: Option<Mantle>,
    /// The velocity of what is held.
    pub carry: Vec3,
}

impl Climber {
    pub fn is_active(&self) -> bool {
        self.lead.is_some() || self.mantle.is_some()
    }

    pub fn holds(&self, side: Side) -> bool {
        self.holds[side.index()].is_some() || self.mantle.is_some()
    }

    /// Takes and lets go of holds. A hand that is `occupied` uses its grip for something else.
    pub fn update(&mut self, tick: &Tick, motion: &mut Motion, origin: Pose, occupied: [bool; 2], out: &mut Output) {
        for side in Side::BOTH {
            let (index, controls) = (side.index(), &tick.controls.hands[side.index()]);
            // The desktop's one grip key squeezes both hands, and reels if either is hooked.
            let occupied =
                if tick.controls.desktop { side == Side::Left || occupied.contains(&true) } else { occupied[index] };
            self.spent[index] = controls.grip.held && (self.spent[index] || occupied || controls.busy);

            if self.holds[index].is_some() && !controls.grip.held {
                let was_leading = self.lead == Some(side);
                self.let_go(side, out);
                if was_leading && self.lead.is_none() && !tick.controls.desktop {
                    let throw = origin.rotation * controls.motion.velocity.linear * tick.tuning.throw_gain;
                    motion.velocity = self.carry - throw;
                }
            } else if controls.grip.held
                && controls.tracked
                && !self.spent[index]
                && self.mantle.is_none()
                && let Some((hold, point)) = Hold::take(tick, side, origin, motion.position)
            {
                out.tell(Event::Gripped { side, point, body: hold.anchor.body });
                out.buzz(side, 0.5, 0.04);
                (self.holds[index], self.spent[index], self.lead) = (Some(hold), true, Some(side));
            }
        }
    }

    /// Sets the velocity that keeps the leading hand on its hold, or that carries on a mantle.
    pub fn drive(&mut self, tick: &Tick, motion: &mut Motion, origin: Pose, out: &mut Output) {
        if let Some(side) = self.lead {
            self.haul(tick, side, motion, origin, out);
        }
        if let Some(mantle) = &mut self.mantle {
            let step = mantle.advance(tick, motion.position);
            if let Some((_, carry)) = step {
                self.carry = carry;
            } else {
                self.mantle = None;
            }
            motion.velocity = self.carry + step.map_or(Vec3::ZERO, |(velocity, _)| velocity);
        }
    }

    fn haul(&mut self, tick: &Tick, side: Side, motion: &mut Motion, origin: Pose, out: &mut Output) {
        let controls = &tick.controls.hands[side.index()];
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
        let located = hold.locate(tick).filter(|(point, _)| point.distance(hand) < tick.scaled(SLIP_DISTANCE));
        let Some((point, carry)) = located else {
            motion.velocity = self.carry + self.hand_speed(tick, motion.velocity);
            return self.let_go(side, out);
        };
        self.carry = carry;
        out.push(hold.anchor.body, point, tick.fall() * tick.mass);

        let pulled = if tick.controls.desktop {
            let stick = tick.controls.move_stick;
            let heading = Quat::from_rotation_y((origin * tick.controls.head).heading());
            motion.velocity = carry + heading * stick.extend(0.0) * DESKTOP_SPEED;
            let Some((next, _)) = Hold::take(tick, side, origin, motion.position) else {
                return self.let_go(side, out);
            };
            hold.move_to(next);
            stick.y > 0.0
        } else {
            motion.velocity = carry + ((point - hand) / tick.dt).clamp_length_max(FASTEST_HAUL / tick.time_scale());
            hold.pulled_down(controls.motion.moved.linear.y) > tick.scaled(tick.tuning.mantle_pull)
        };
        if pulled && let Some(mantle) = hold.ledge.and_then(|ledge| Mantle::begin(tick, ledge)) {
            self.drop_all(out);
            self.mantle = Some(mantle);
        }
    }

    /// In slow motion the body keeps up with a hand that lives in real time. It must not fly off at that speed.
    fn hand_speed(&self, tick: &Tick, velocity: Vec3) -> Vec3 {
        (velocity - self.carry) * if tick.controls.desktop { 1.0 } else { tick.time_scale() }
    }

    fn let_go(&mut self, side: Side, out: &mut Output) {
        if self.holds[side.index()].take().is_some() {
            out.tell(Event::LetGo { side });
            self.lead = self.holds[side.other().index()].map(|_| side.other());
        }
    }

    /// The world has been moved, which a hold's motion must not be taken for.
    pub fn shifted(&mut self) {
        self.holds.iter_mut().flatten().for_each(|hold| hold.watch.forget());
        self.mantle.iter_mut().for_each(|mantle| mantle.watch.forget());
    }

    pub fn drop_all(&mut self, out: &mut Output) {
        Side::BOTH.into_iter().for_each(|side| self.let_go(side, out));
        self.mantle = None;
    }

    /// The view has turned or been recentred: the hands hold on from where that has put them.
    pub fn reseat(&mut self, tick: &Tick, origin: Pose) {
        for side in Side::BOTH {
            if let Some(hold) = &mut self.holds[side.index()] {
                hold.reseat(tick, side, origin);
            }
        }
    }
}
