//! The pull of up to two ropes on the body, as one-sided distance limits.
//!
//! Each rope corrects along its *present* direction until its *predicted* length is right (SHAKE).
//! Pulling the predicted position straight back instead loses a third of a swing in a minute.

use std::iter::successors;

use arrayvec::ArrayVec;
use glam::Vec3;

use super::{Grapple, Rope, damping};
use crate::body::ground::Ground;
use crate::input::Side;
use crate::output::Output;
use crate::tick::{Motion, Tick};
use crate::world::{BodyId, Filter};

const PASSES: usize = 24;
/// Length beyond the limit is taken up no faster than this, in m/s, so it never becomes a launch.
const TAKE_UP_SPEED: f32 = 2.0;
/// Reeling speeds the player up to this multiple of the reel's speed and no further. Without it, a
/// short swing or a slide along a wall would multiply the speed.
const REEL_SPEED_CAP: f32 = 1.25;
/// On a rope with no room to swing, the hands move the player no faster than this, in m/s.
const TIGHT_TAKE_UP_SPEED: f32 = 1.2;
/// A pull that grows by this many m/s in a tick is felt in the hand.
const FELT_JERK: f32 = 0.4;
/// How far below the feet, in metres and in props, an anchor still counts as underfoot.
const DEEPEST_PILE: f32 = 3.0;
const TALLEST_PILE: usize = 4;
/// The gravity for which `rope_stretch` is stated.
const STANDARD_GRAVITY: f32 = 9.8;

struct Link<'a> {
    side: Side,
    rope: &'a mut Rope,
    /// From the pivot to the rope's end.
    span: Vec3,
    outward: Vec3,
    /// How the span changes, apart from the body's velocity.
    drift: Vec3,
    limit: f32,
    /// The way that the body gives to a pull.
    yields: Vec3,
    /// The way that the anchor is pulled, and its speed for each m/s that the player loses.
    anchor_direction: Vec3,
    anchor_response: f32,
    pull: f32,
}

impl<'a> Link<'a> {
    fn new(tick: &Tick, side: Side, rope: &'a mut Rope, feet: Vec3, ground: Option<Ground>) -> Option<Self> {
        let span = feet - rope.path.pivot() + rope.end;
        let outward = span.try_normalize()?;
        let point = rope.anchor_point();
        let (anchor_direction, anchor_drift) = match rope.path.first_bend() {
            Some(bend) => {
                let direction = (bend - point).normalize_or_zero();
                (direction, outward * rope.anchor_velocity.dot(direction))
            }
            None => (outward, rope.anchor_velocity),
        };
        let allowance = (rope.reel + TAKE_UP_SPEED) * tick.dt + 5.0 * tick.tuning.rope_stretch;
        // A rope that doesn't hoist a standing player holds them back along the ground.
        let yields = ground.map_or(outward, |ground| outward.reject_from_normalized(ground.normal));
        // Pulling on it presses the feet against it just as hard, so it stays where it is.
        let is_held_down = rope.anchor_body.is_dynamic() && is_underfoot(tick, rope.anchor().body, feet, ground);
        let anchor_response =
            if is_held_down { 0.0 } else { tick.mass * rope.anchor_body.response(point, anchor_direction) };
        (yields.dot(outward) + anchor_response > 0.04).then(|| Self {
            side,
            span,
            outward,
            drift: if rope.gives { -anchor_drift } else { rope.end_velocity - anchor_drift },
            limit: rope.free_length().max(span.length() - allowance),
            yields,
            anchor_direction,
            anchor_response,
            pull: 0.0,
            rope,
        })
    }

    fn relax(&mut self, velocity: &mut Vec3, softness: f32, dt: f32) {
        let predicted = self.span + (*velocity + self.drift) * dt;
        let across = predicted.reject_from_normalized(self.outward).length_squared();
        let allowed = (self.limit.powi(2) - across).max(0.0).sqrt();
        let give = self.anchor_response + softness;
        let excess = (predicted.dot(self.outward) - allowed) / dt - self.pull * give;
        let more = (excess / (self.yields.dot(self.outward) + give)).max(-self.pull);
        self.pull += more;
        *velocity -= self.yields * more;
    }
}

/// Whether the player stands on `body`, on a pile that it is under, or has just hopped up from either.
fn is_underfoot(tick: &Tick, body: BodyId, feet: Vec3, ground: Option<Ground>) -> bool {
    let up = tick.frame.up();
    let start = ground.map_or(feet, |ground| ground.point) + up * tick.physique.clearance;
    let next_below = |from: Vec3| tick.world.ray(from, feet - up * DEEPEST_PILE, Filter::Solid);
    let pile = successors(next_below(start), |top| {
        tick.body(top.body).is_dynamic().then(|| next_below(top.point - up * 0.01)).flatten()
    });
    ground.is_some_and(|ground| ground.body == body) || pile.take(TALLEST_PILE).any(|hit| hit.body == body)
}

/// Changes the player's velocity by what the ropes need, and pulls their anchors in return.
pub(crate) fn pull(
    tick: &Tick,
    grapples: &mut [Grapple; 2],
    motion: &mut Motion,
    ground: Option<Ground>,
    out: &mut Output,
) {
    let [left, right] = grapples.each_mut().map(Grapple::rope_mut);
    let mut ropes = [left, right];
    let mut shares_a_body = false;
    if let [Some(left), Some(right)] = &mut ropes {
        shares_a_body = left.anchor().body == right.anchor().body;
        damping::keep_sag(tick, left, right);
    }
    let tightness = damping::tightness(tick, ropes.each_ref().map(Option::as_deref));
    let mut links: ArrayVec<Link, 2> = Side::BOTH
        .into_iter()
        .zip(ropes)
        .filter_map(|(side, rope)| Link::new(tick, side, rope?, motion.position, ground))
        .collect();
    if links.is_empty() {
        return;
    }
    // Speeds are judged as the anchors see them. Between two that differ, either may be dragging the player.
    let anchors = || links.iter().map(|link| link.rope.anchor_velocity);
    let frame = anchors().sum::<Vec3>() / links.len() as f32;
    let parting: f32 = anchors().map(|velocity| velocity.distance(frame)).sum();
    let held = || links.iter().filter(|link| !link.rope.holds_light_prop(tick)).map(|link| link.rope.anchor_velocity);
    if tightness > 0.0 && ground.is_none() && held().count() > 0 {
        let frame = held().sum::<Vec3>() / held().count() as f32;
        motion.velocity = frame + damping::damped(tick, motion.velocity - frame, tightness);
    }

    let mut tugs = [0.0; 2];
    for (link, tug) in links.iter_mut().zip(&mut tugs) {
        if shares_a_body {
            link.anchor_response *= 2.0;
        }
        *tug = link.rope.tugged / (1.0 + link.anchor_response);
        motion.velocity -= link.yields * *tug;
        link.drift -= link.outward * *tug * link.anchor_response;
    }

    let free_speed = motion.velocity.distance(frame);
    let softness = tick.tuning.rope_stretch / (STANDARD_GRAVITY * tick.dt * tick.dt);
    for _ in 0..if links.len() == 2 { PASSES } else { 1 } {
        for link in &mut links {
            link.relax(&mut motion.velocity, softness, tick.dt);
        }
    }
    // Ropes turn the player freely, but speed them up only as far as a reel or a moving hand accounts for.
    let take_up = TAKE_UP_SPEED + (TIGHT_TAKE_UP_SPEED - TAKE_UP_SPEED) * tightness;
    let driven = links.iter().map(|link| link.rope.reel * REEL_SPEED_CAP).fold(take_up, f32::max);
    let is_elastic =
        tick.tuning.rope_stretch > 0.0 && tightness == 0.0 && links.iter().all(|link| link.rope.reel == 0.0);
    if !is_elastic {
        motion.velocity = frame + (motion.velocity - frame).clamp_length_max(free_speed.max(driven + parting));
    }
    if links.iter().any(|link| link.pull > 0.0) {
        motion.velocity *= 1.0 - tick.tuning.swing_damping * tick.dt;
    }

    for (link, tug) in links.into_iter().zip(tugs) {
        let pull = link.pull + tug;
        if link.anchor_response > 0.0 {
            out.push(link.rope.anchor().body, link.rope.anchor_point(), link.anchor_direction * pull * tick.mass);
        }
        let jerk = pull - std::mem::replace(&mut link.rope.pull, pull);
        if jerk > FELT_JERK {
            out.buzz(link.side, 0.2 + jerk / 8.0, 0.05);
        }
    }
}
