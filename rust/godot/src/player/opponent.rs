//! What enemies find of the player: the parts that can be hurt, and what parries.

use freerun_core::input::Side;
use freerun_core::output::Event;
use freerun_core::world::{Capsule, World};
use freerun_routes::{Hurtboxes, Segment};
use glam::Vec3;
use godot::prelude::*;

use super::node::FreerunPlayer;
use crate::routes::Opponent;
use crate::space::shapes::segment;

#[godot_dyn]
impl Opponent for FreerunPlayer {
    fn hurtboxes(&self) -> Hurtboxes {
        let feet = self.feet();
        let [head, torso] = self.parts.torso.shapes(&self.core, feet).map(segment);
        Hurtboxes { feet, head, torso }
    }

    fn parry(&mut self, blow: Segment) -> Option<Vec3> {
        let (side, point) = Side::BOTH.into_iter().find_map(|side| Some((side, self.guard_point(side, blow)?)))?;
        self.queue_event(Event::Haptic { side, strength: 1.0, seconds: 0.12 }, None);
        Some(point)
    }

    fn is_holding(&self, body: Rid) -> bool {
        Side::BOTH
            .into_iter()
            .any(|side| self.core.carrying.carried(side).is_some_and(|held| held.object == body.to_u64()))
    }
}

impl FreerunPlayer {
    /// Where the sword or the prop in one hand meets a blow.
    fn guard_point(&self, side: Side, blow: Segment) -> Option<Vec3> {
        if let Some(prop) = self.core.carrying.carried(side) {
            let shape = Capsule { a: blow.a, b: blow.b, radius: blow.radius };
            return self.space.as_ref()?.touch(prop, shape).map(|hit| hit.point);
        }
        let controls = &self.core.controls().hands[side.index()];
        let blade = self.core.output().hands[side.index()].blade.filter(|_| controls.tracked)?;
        let pose = self.core.origin(self.feet()) * self.core.hand(side).drawn(controls.grip_pose);
        blow.sweep(Vec3::ZERO, &segment(blade.placed(pose))).map(|contact| contact.point)
    }
}
