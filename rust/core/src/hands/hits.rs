//! Turns a blade's or a fist's contacts into hits: one for each stroke, however long it touches.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::sweep::{self, Contact, Swing};
use crate::input::Side;
use crate::math::{Countdown, Pose};
use crate::output::{Event, Output};
use crate::tick::Tick;
use crate::tracking::Twist;
use crate::world::{BodyId, Capsule, Filter};

/// A blade can hit a body again once it has been clear of it for this many seconds, or by this many metres.
const REARM_SECONDS: f32 = 0.25;
const REARM_DISTANCE: f32 = 0.1;
/// A sudden stroke's speed is known a few ticks late, so a touch can still become a hit for this many seconds.
const GRACE: f32 = 0.05;

/// What a hand hits with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Striker {
    Blade,
    Fist,
    /// A carried prop with no blade. Its shape here is only its rough bounds.
    Prop,
}

/// How a blade is moving in this tick.
#[derive(Clone, Copy)]
pub struct Stroke {
    pub side: Side,
    /// Where the hand is drawn.
    pub pose: Pose,
    /// In the hand's space. `None` for a hand that can't hit.
    pub shape: Option<Capsule>,
    pub striker: Striker,
    pub mass: f32,
    /// The hand's own, in the world's axes and for each real second.
    pub velocity: Twist,
    /// The player's, for each second of the game.
    pub carried: Vec3,
    pub head: Vec3,
}

#[derive(Clone, Copy, Debug)]
struct Touch {
    /// The latest.
    contact: Contact,
    rearm: Countdown,
    /// Runs while the touch may yet become a hit.
    grace: Countdown,
    /// The contact from the hand, and its body's velocity, as they were at first.
    arm: Vec3,
    target_velocity: Vec3,
    is_new: bool,
    is_touching: bool,
}

/// What the blade has touched lately.
#[derive(Clone, Debug, Default)]
pub struct Hits(ArrayVec<Touch, 16>);

impl Hits {
    /// Notes a contact of `swing`.
    pub fn touch(&mut self, tick: &Tick, swing: &Swing, contact: Contact) {
        let mut rearm = Countdown::default();
        rearm.start(REARM_SECONDS);
        if let Some(known) = self.0.iter_mut().find(|known| known.contact.body == contact.body) {
            (known.rearm, known.is_touching) = (rearm, true);
            if !known.is_new {
                known.contact = contact;
            }
            return;
        }
        if self.0.is_full() {
            self.0.remove(0);
        }
        let mut grace = Countdown::default();
        grace.start(GRACE.max(2.5 * tick.real_dt));
        let arm = contact.point - swing.pose_after(contact.seconds).position;
        let target_velocity = contact.body.map_or(Vec3::ZERO, |id| tick.body(id).velocity_at(contact.point, tick.dt));
        self.0.push(Touch { contact, rearm, grace, arm, target_velocity, is_new: true, is_touching: true });
    }

    /// Notes what the drawn blade has passed through since it was at `from`. The rigid hand lags behind a fast
    /// stroke and turns short of it, so its contacts alone would miss cuts that the player saw.
    pub fn sweep_drawn(&mut self, tick: &Tick, stroke: &Stroke, from: Pose) {
        let Some(shape) = stroke.shape else { return };
        let Twist { linear: velocity, angular: angular_velocity } = Twist::between(from, stroke.pose) / tick.real_dt;
        let swing = Swing { pose: from, velocity, angular_velocity, shape, solid: true };
        let speed_of = |end: Vec3| stroke.velocity.at(stroke.pose.rotation * end).length();
        let is_fast = speed_of(shape.a).max(speed_of(shape.b)) >= tick.tuning.blade_min_speed;
        let filters = [
            (is_fast || stroke.striker == Striker::Blade).then_some(Filter::Crowd),
            (is_fast && stroke.striker != Striker::Prop).then_some(Filter::Hand),
        ];
        let real_time = Tick { dt: tick.real_dt, ..*tick };
        for filter in filters.into_iter().flatten() {
            for contact in sweep::contacts(&real_time, stroke.side, &swing, filter) {
                let is_known = self.0.iter().any(|known| known.contact.body == contact.body);
                if is_known || is_in_reach(tick, stroke.head, swing.pose_after(contact.seconds).position, contact) {
                    self.touch(tick, &swing, contact);
                }
            }
        }
    }

    /// Tells of this tick's hits, and forgets what the blade has left behind.
    pub fn settle(&mut self, tick: &Tick, stroke: &Stroke, out: &mut Output) {
        let side = stroke.side;
        self.0.retain(|touch| {
            let (is_new, is_touching) = (std::mem::take(&mut touch.is_new), std::mem::take(&mut touch.is_touching));
            let Contact { body, point, normal, .. } = touch.contact;
            let speed = (stroke.velocity.at(touch.arm) + stroke.carried).distance(touch.target_velocity);
            // An empty hand that is merely carried past something, or bumped into, has not punched it.
            let meant_speed = match stroke.striker {
                Striker::Blade => speed,
                Striker::Fist => speed.min(stroke.velocity.linear.length()),
                // A shield is struck by what flies at it, but a box is not by the wall that it is carried into.
                Striker::Prop => speed.min(stroke.velocity.at(touch.arm).length() + touch.target_velocity.length()),
            };
            let hits = touch.grace.is_running() && stroke.shape.is_some() && meant_speed >= tick.tuning.blade_min_speed;
            match body {
                Some(body) if hits && exists(tick, body) => {
                    touch.grace.stop();
                    out.buzz(side, 0.15 + speed / 12.0, 0.06);
                    out.tell(Event::Hit { side, body, point, normal, speed, mass: stroke.mass });
                }
                Some(_) if is_new => out.buzz(side, 0.15 + speed / 12.0, 0.06),
                None if is_new => out.buzz(side, 0.5, 0.04),
                _ => {}
            }

            touch.grace.advance(tick.real_dt);
            touch.rearm.advance(tick.real_dt);
            // A solid is met by the rigid hand a tick before the drawn blade gets there.
            let is_meeting = is_touching && body.is_some_and(|body| body.member.is_none());
            let is_clear = !is_meeting
                && !touch.grace.is_running()
                && stroke.shape.zip(body).is_some_and(|(blade, body)| has_left(tick, blade.placed(stroke.pose), body));
            touch.rearm.is_running() && !is_clear
        });
    }
}

fn has_left(tick: &Tick, blade: Capsule, body: BodyId) -> bool {
    let filter = if body.member.is_some() { Filter::Crowd } else { Filter::Hand };
    tick.world.overlap(blade.grown(tick.scaled(REARM_DISTANCE)), filter).is_none_or(|hit| hit.body != body)
}

fn exists(tick: &Tick, body: BodyId) -> bool {
    tick.world.body(body).is_some()
}

/// A blade that is pushed through a wall cuts nothing beyond it.
fn is_in_reach(tick: &Tick, head: Vec3, hand: Vec3, contact: Contact) -> bool {
    let is_open = |from, to| tick.world.ray(from, to, Filter::Hand).is_none_or(|hit| Some(hit.body) == contact.body);
    is_open(head, hand) && is_open(hand, contact.point + contact.normal * sweep::SKIN)
}
