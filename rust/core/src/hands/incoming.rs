//! Things that fly at a blade. A hand's own sweep sees the world standing still, and so never meets them.

use super::sweep::{Contact, SKIN, Swing};
use crate::input::Side;
use crate::tick::Tick;
use crate::world::Filter;

/// Nothing faster than this, in m/s, is sure to be met.
const FASTEST: f32 = 100.0;
/// Slower things are met by the hand's own sweep, before they are through its skin.
const SLOWEST: f32 = 0.3;

/// The first moving body that will reach the blade in this tick.
pub fn contact(tick: &Tick, side: Side, swing: &Swing) -> Option<Contact> {
    let blade = swing.shape.placed(swing.pose);
    let near = tick.world.bodies_in(blade.grown(FASTEST * tick.real_dt), Filter::Moving);
    let contacts = near.into_iter().filter_map(|id| {
        let velocity = tick.body(id).velocity_at(blade.center(), tick.dt);
        let relative = swing.velocity - velocity;
        if velocity.length().min(relative.length()) < SLOWEST {
            return None;
        }
        // Seen from that body, it is the blade that moves.
        let hit = tick.world.sweep(blade.grown(SKIN), relative * tick.dt, Filter::Hand).filter(|hit| hit.body == id)?;
        let closing = -hit.normal.dot(relative.normalize());
        let gap = SKIN + if hit.distance > 0.0 { hit.distance * closing } else { hit.distance };
        // Where it will meet the blade, which is on the same line of flight.
        let point = hit.point - relative.normalize() * hit.distance.max(0.0);
        (closing > 0.0).then_some(Contact { side, body: Some(id), point, normal: hit.normal, gap, seconds: 0.0 })
    });
    contacts.min_by(|a, b| a.gap.total_cmp(&b.gap))
}
