//! Finds the line that a closing hand has met, at any speed.

use glam::Vec3;

use super::slide::flies_off;
use super::{Nearby, Placed};
use crate::character::Character;
use crate::input::Side;
use crate::tick::Tick;
use crate::world::{Capsule, Filter};

/// A squeeze still catches a line that the hand passed this many real seconds, and up to this many metres, ago.
const LATE_SQUEEZE: f32 = 0.1;
const FURTHEST_LATE: f32 = 1.5;
/// A desktop player hangs with their hand this far above their eyes, and catches a line this far from there.
const DESKTOP_HANG: f32 = 0.4;
const DESKTOP_REACH: f32 = 0.8;
/// A desktop player who is closing on a line faster than this, in m/s, is left to get nearer first.
const CLOSING: f32 = 0.5;
/// A line may lie this deep in a solid, as it does at its anchors, and still be caught.
const SUNK: f32 = 0.1;

/// The desktop's made-up hand never rises, so this point of tracking space stands in for it.
pub fn desktop_hand(tick: &Tick) -> Vec3 {
    tick.controls.head.position + Vec3::Y * tick.scaled(DESKTOP_HANG)
}

/// The line nearest to the path of a hand that is now at `hand`, and the place on it.
pub fn catch<'a>(
    tick: &Tick,
    side: Side,
    hand: Vec3,
    nearby: &'a Nearby,
    character: &Character,
) -> Option<(&'a Placed, f32)> {
    let (controls, desktop) = (&tick.controls.hands[side.index()], tick.controls.desktop);
    let own = if desktop { Vec3::ZERO } else { character.origin().rotation * controls.motion.velocity.linear };
    let seconds = if controls.grip.pressed { LATE_SQUEEZE } else { tick.real_dt };
    let (reach, head) = (tick.scaled(tick.tuning.line_reach), character.head_position(tick));
    let radius = if desktop { reach.max(tick.scaled(DESKTOP_REACH)) } else { reach };

    let met = nearby.iter().filter(|placed| placed.is_measured).filter_map(|placed| {
        let velocity = character.motion.velocity - placed.body.velocity_at(hand, tick.dt);
        let passed = (velocity * tick.time_scale() + own) * seconds;
        let passed = passed.clamp_length_max(tick.scaled(FURTHEST_LATE).max(velocity.length() * tick.dt));
        let (place, gap) = placed.nearest(Capsule { a: hand - passed, b: hand, radius })?;
        let place = placed.follow(place, hand);
        let way = placed.point(place) - hand;
        let gets_nearer = gap > reach && velocity.dot(way.normalize_or_zero()) > CLOSING;
        let is_leaving = flies_off(&placed.line, place, velocity.dot(placed.direction(place)));
        let is_hidden = || tick.world.ray(head, placed.point(place).move_towards(head, SUNK), Filter::Solid).is_some();
        (!gets_nearer && !is_leaving && !is_hidden()).then_some((gap, placed, place))
    });
    met.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, placed, place)| (placed, place))
}
