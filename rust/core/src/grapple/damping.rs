//! Keeps short and tightly stretched ropes from whirling the player.
//!
//! Reeling shrinks a swing's radius and keeps its speed, so a swing that has been reeled right in would spin
//! several times a second. It is damped until the player hangs still. Long swings are left alone.

use glam::Vec3;

use super::Rope;
use crate::math::ramp;
use crate::tick::Tick;

/// Two ropes are together at least this many times as long as their anchors are apart. Pulled into one straight
/// line, they would need endless tension.
const MIN_SAG: f32 = 1.03;
/// Damping fades in between these lengths of one rope, or of two ropes' spare length, in metres.
const SHORT_ROPE: [f32; 2] = [2.0, 1.1];
const LITTLE_SPARE: [f32; 2] = [2.6, 1.6];
/// The share of its speed that a fully damped swing loses each second. A fall then stays under 1.3 m/s.
const DAMPING: f32 = 8.0;

/// Stalls the reels of two ropes that are nearly in line, and pays out what the hands or anchors need beyond that.
pub fn keep_sag(tick: &Tick, left: &mut Rope, right: &mut Rope) {
    let mut shortfall = -spare(left, right);
    if shortfall <= 0.0 || left.anchor_body.is_dynamic() || right.anchor_body.is_dynamic() {
        return;
    }
    let reeled = (left.reel + right.reel) * tick.dt;
    if reeled > 0.0 {
        let kept = (1.0 - shortfall / reeled).max(0.0);
        left.stall(tick, kept);
        right.stall(tick, kept);
        shortfall -= reeled;
    }
    left.length += shortfall.max(0.0) / 2.0;
    right.length += shortfall.max(0.0) / 2.0;
}

/// From 0, for a long swing, to 1, for one that has no room left.
pub fn tightness(tick: &Tick, ropes: [Option<&Rope>; 2]) -> f32 {
    let [left, right] = ropes.map(|rope| rope.filter(|rope| !rope.holds_light_prop(tick)));
    let within = |metres: f32, [from, to]: [f32; 2]| ramp(metres, tick.scaled(from), tick.scaled(to));
    let both = left.zip(right).map_or(0.0, |(left, right)| within(spare(left, right), LITTLE_SPARE));
    [left, right].into_iter().flatten().map(|rope| within(rope.free_length(), SHORT_ROPE)).fold(both, f32::max)
}

/// `velocity`, which is relative to the anchors, after this tick's damping.
pub fn damped(tick: &Tick, velocity: Vec3, tightness: f32) -> Vec3 {
    velocity * (-DAMPING * tightness * tick.dt).exp()
}

/// How much two ropes could be shortened before they would have too little sag.
fn spare(left: &Rope, right: &Rope) -> f32 {
    let apart = (left.path.pivot() - left.end).distance(right.path.pivot() - right.end);
    left.free_length() + right.free_length() - apart * MIN_SAG
}
