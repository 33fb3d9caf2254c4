//! One hand's grapple, from the trigger to the hook's return.

use glam::Vec3;

use super::aim::{Aim, Target};
use super::holder::Holder;
use super::rope::{Rope, Tie};
use crate::input::Side;
use crate::math::Pose;
use crate::output::{Event, Output};
use crate::tick::Tick;
use crate::world::{Anchor, BodyId, Filter, Surface};

/// A hook comes back this many times faster than it flies.
const RETURN_SPEED: f32 = 1.5;

/// Where a hook is in its round trip.
#[derive(Clone, Debug, Default)]
pub enum Phase {
    /// In the launcher.
    #[default]
    Stowed,
    /// On its way out.
    Flying(Flight),
    /// Holding.
    Attached(Box<Rope>),
    /// On its way back, at this point.
    Returning(Vec3),
}

#[derive(Clone, Copy, Debug)]
pub struct Flight {
    pub position: Vec3,
    /// The share of the way that has been flown, from 0 to 1.
    pub progress: f32,
    direction: Vec3,
    target: Option<Anchor>,
    flown: f32,
}

/// One hand's launcher, hook and rope.
#[derive(Clone, Debug)]
pub struct Grapple {
    /// What the hook is doing.
    pub phase: Phase,
    /// A grapple that is switched off ignores its trigger, but game code can still attach it.
    pub enabled: bool,
    side: Side,
    aim: Aim,
    spare: Spare,
}

/// Memory for the next rope, so that attaching allocates nothing. A rope is most of a player's size, so a copy of the
/// player goes without until it needs one.
#[derive(Debug, Default)]
struct Spare(Option<Box<Rope>>);

impl Clone for Spare {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl Spare {
    fn fill(&mut self, rope: Rope) -> Box<Rope> {
        let Some(mut memory) = self.0.take() else { return Box::new(rope) };
        *memory = rope;
        memory
    }
}

impl Grapple {
    pub(crate) fn new(side: Side) -> Self {
        Self { phase: Phase::Stowed, enabled: true, side, aim: Aim::default(), spare: Spare::default() }
    }

    /// Allocates now what the first rope would in the middle of a tick.
    pub(crate) fn reserve(&mut self) {
        let (anchor, point) = (Anchor::at(BodyId::FIXED, Pose::IDENTITY, Vec3::Y), Vec3::Y);
        self.spare.0 = Some(Box::new(Rope::new(Tie { anchor, point, feet: Vec3::ZERO, hand: Vec3::ZERO })));
    }

    /// The rope, while the hook holds.
    pub fn rope(&self) -> Option<&Rope> {
        match &self.phase {
            Phase::Attached(rope) => Some(rope),
            _ => None,
        }
    }

    /// The same, to change its length.
    pub fn rope_mut(&mut self) -> Option<&mut Rope> {
        match &mut self.phase {
            Phase::Attached(rope) => Some(rope),
            _ => None,
        }
    }

    /// Where a hook fired now would land.
    pub fn target(&self) -> Option<Target> {
        self.aim.target
    }

    /// Where the hook is, unless it is stowed.
    pub fn hook(&self) -> Option<Vec3> {
        match &self.phase {
            Phase::Stowed => None,
            Phase::Flying(flight) => Some(flight.position),
            Phase::Attached(rope) => Some(rope.anchor_point()),
            Phase::Returning(position) => Some(*position),
        }
    }

    /// Ties a rope, just taut, between those ends.
    pub(crate) fn attach(&mut self, tie: Tie, out: &mut Output) {
        self.release(out);
        self.phase = Phase::Attached(self.spare.fill(Rope::new(tie)));
        out.tell(Event::HookAttached { side: self.side, point: tie.point, body: tie.anchor.body });
        out.buzz(self.side, 0.7, 0.06);
    }

    pub(crate) fn release(&mut self, out: &mut Output) {
        let next = self.hook().map_or(Phase::Stowed, Phase::Returning);
        if let Phase::Attached(rope) = std::mem::replace(&mut self.phase, next) {
            self.spare.0 = Some(rope);
            out.tell(Event::RopeReleased { side: self.side });
        }
    }

    pub(crate) fn stow(&mut self, out: &mut Output) {
        self.release(out);
        self.phase = Phase::Stowed;
    }

    pub(crate) fn shift(&mut self, by: Vec3) {
        self.aim = Aim::default();
        match &mut self.phase {
            Phase::Stowed => {}
            Phase::Flying(flight) => {
                flight.position += by;
                flight.target.iter_mut().for_each(|anchor| anchor.shift(by));
            }
            Phase::Attached(rope) => rope.shift(by),
            Phase::Returning(position) => *position += by,
        }
    }

    pub(crate) fn update(&mut self, tick: &Tick, holder: Holder, out: &mut Output) {
        let controls = &tick.controls.hands[self.side.index()];
        let muzzle = holder.origin * controls.aim_pose;
        let hand = holder.origin.to_world(controls.grip_pose.position);
        if controls.trigger.released && self.enabled {
            self.release(out);
        }

        let is_free = matches!(self.phase, Phase::Stowed | Phase::Returning(_));
        if is_free && self.enabled && controls.tracked && holder.may_fire {
            self.aim.update(tick, muzzle, controls.trigger.pressed);
            if controls.trigger.pressed {
                self.fire(tick, muzzle, holder.feet, out);
            }
        } else {
            self.aim.target = None;
        }

        let reach = tick.tuning.hook_speed * tick.dt;
        match &mut self.phase {
            Phase::Stowed => {}
            Phase::Flying(flight) => match flight.advance(tick, reach) {
                Outcome::Flying => {}
                Outcome::Caught(body) => {
                    let point = flight.position;
                    let anchor = Anchor::at(body, tick.body(body).pose, point);
                    self.attach(Tie { anchor, point, feet: holder.feet, hand }, out);
                    self.rope_mut().into_iter().for_each(Rope::mark_as_fired);
                }
                Outcome::Missed => {
                    self.release(out);
                    out.tell(Event::HookMissed { side: self.side });
                }
            },
            Phase::Attached(rope) => {
                if !rope.update(tick, self.side, holder) {
                    self.release(out);
                }
            }
            Phase::Returning(position) => {
                *position = position.move_towards(muzzle.position, reach * RETURN_SPEED);
                if *position == muzzle.position {
                    self.phase = Phase::Stowed;
                }
            }
        }
    }

    fn fire(&mut self, tick: &Tick, muzzle: Pose, feet: Vec3, out: &mut Output) {
        // A hand pushed through a wall must not hook what lies beyond it.
        let shoulder = tick.physique.capsule(feet).b;
        if tick.world.ray(shoulder, muzzle.position, Filter::Solid).is_some() {
            out.tell(Event::HookMissed { side: self.side });
            return;
        }
        self.phase = Phase::Flying(Flight {
            position: muzzle.position,
            progress: 0.0,
            direction: muzzle.forward(),
            target: self.aim.target.take().map(|target| target.anchor),
            flown: 0.0,
        });
        out.tell(Event::HookFired { side: self.side });
        out.buzz(self.side, 0.35, 0.04);
    }
}

enum Outcome {
    Flying,
    Caught(BodyId),
    Missed,
}

impl Flight {
    /// The hook homes on its target, so that it lands where the reticle was even if that moves.
    fn advance(&mut self, tick: &Tick, reach: f32) -> Outcome {
        let range = tick.tuning.hook_range;
        let goal = self.target.and_then(|anchor| Some((anchor.body, anchor.locate(tick.world)?.0)));
        let left = match goal {
            Some((_, point)) => {
                self.direction = (point - self.position).normalize_or(self.direction);
                point.distance(self.position)
            }
            None => (range - self.flown).max(0.0),
        };
        let step = reach.min(left);
        // Each tick's ray overlaps the last, or a surface just where they meet would be missed by both.
        let from = self.position - self.direction * self.flown.min(0.02);
        self.position += self.direction * step;
        self.progress = (self.flown + step) / (self.flown + left).max(1e-3);
        self.flown += step;

        if let Some(hit) = tick.world.ray(from, self.position, Filter::Hook) {
            self.position = hit.point;
            return if tick.world.allows(hit.body, Surface::Hook) {
                Outcome::Caught(hit.body)
            } else {
                Outcome::Missed
            };
        }
        match goal {
            Some((body, _)) if left <= reach => Outcome::Caught(body),
            _ if left <= reach || self.flown > 2.0 * range => Outcome::Missed,
            _ => Outcome::Flying,
        }
    }
}
