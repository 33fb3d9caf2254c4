//! Turns a lifted prop's contacts, and the sweep of its blade, into hits.

use super::contacts::Met;
use super::follow::measure;
use super::lift::Held;
use crate::hands::TrackingSpace;
use crate::hands::hits::{Hits, Striker, Stroke};
use crate::hands::sweep::Swing;
use crate::math::Pose;
use crate::output::Output;
use crate::tick::Tick;
use crate::tracking::Twist;

/// One tick's motion of the prop's pivot, and what it has run into.
pub struct Blow<'a> {
    /// Where it begins and ends, in tracking space.
    pub path: [Pose; 2],
    /// Before any contact slowed it.
    pub free: Swing,
    pub met: &'a Met,
    pub mass: f32,
    /// The velocity of a prop that is heavy or held back, which hits no faster than it moves.
    pub slowed: Option<Twist>,
}

#[derive(Clone, Debug, Default)]
pub struct Strikes {
    hits: Hits,
    /// In the prop's first tick the hands' queries still find the prop itself.
    has_begun: bool,
}

impl Strikes {
    pub fn tell(
        &mut self,
        tick: &Tick,
        space: TrackingSpace,
        Held { prop, grips, .. }: Held,
        blow: Blow,
        out: &mut Output,
    ) {
        let (origin, controls, [from, to]) = (space.origin, &tick.controls.hands[grips.lead.index()], blow.path);
        let shape = prop.blade.unwrap_or(prop.bounds).moved(-grips.pivot());
        let tip = to.rotation * if shape.a.length() > shape.b.length() { shape.a } else { shape.b };
        let meant = measure(tick, grips, |motion| motion.present_velocity);
        let velocity = blow.slowed.filter(|slowed| slowed.at(tip).length() < meant.at(tip).length()).unwrap_or(meant);
        let is_sure = controls.tracked && !controls.guessed && !controls.jumped;
        let stroke = Stroke {
            side: grips.lead,
            pose: Pose::at(space.velocity * tick.dt) * origin * to,
            shape: (std::mem::replace(&mut self.has_begun, true) && is_sure).then_some(shape),
            striker: if prop.blade.is_some() { Striker::Blade } else { Striker::Prop },
            mass: blow.mass,
            velocity: velocity.rotated(origin.rotation),
            carried: space.velocity,
            head: origin.to_world(tick.controls.head.position),
        };
        self.hits.sweep_drawn(tick, &stroke, origin * from);
        blow.met.contacts.iter().for_each(|&contact| self.hits.touch(tick, &blow.free, contact));
        self.hits.settle(tick, &stroke, out);
    }
}
