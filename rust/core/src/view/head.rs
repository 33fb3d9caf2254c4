//! A head that the player puts into a wall: the fade, and the way back out.

use glam::Vec3;

use crate::body::contacts::SKIN;
use crate::math::ramp;
use crate::tick::Tick;
use crate::world::{Capsule, Filter};

/// The fade starts and ends at these shares of the head's radius from a surface. The first is
/// inside the room that locomotion keeps; the second is outside the eyes and the near plane.
const FADE_STARTS: f32 = 0.75;
const FADE_ENDS: f32 = 0.48;
/// The view darkens over this distance once the head has left a blocked body behind.
const STRAY_FADE: f32 = 0.5;

#[derive(Clone, Copy, Debug, Default)]
pub struct Head {
    /// 0 is clear and 1 is black.
    pub fade: f32,
    /// How black the head's place makes the view, before easing.
    pub obscured: f32,
    /// Something solid lies between the body and the head.
    pub cut_off: bool,
    /// A crusher is passing through the player.
    pub crushed: bool,
}

impl Head {
    pub fn update(&mut self, tick: &Tick, feet: Vec3, head: Vec3) {
        self.look(tick, feet, head);
        // Black comes at once, since the eye is about to be inside; only clearing is eased.
        self.fade = self.obscured.max(self.fade - tick.real_dt / tick.tuning.fade_time);
    }

    pub fn look(&mut self, tick: &Tick, feet: Vec3, head: Vec3) {
        let (world, radius) = (tick.world, tick.physique.head_radius);
        let neck = tick.physique.capsule(feet).nearest_on_axis(head);
        let is_fixed = |body| !tick.body(body).is_dynamic();
        // The body passes through a crusher, but the eyes must not see its inside.
        let filter = if self.crushed { Filter::Hand } else { Filter::Solid };
        self.cut_off = neck.distance(head) > tick.physique.radius
            && world.ray(neck, head, Filter::Solid).is_some_and(|hit| is_fixed(hit.body));
        let nearness = world
            .overlap(Capsule::sphere(head, radius * FADE_STARTS), filter)
            .filter(|hit| is_fixed(hit.body))
            .map_or(0.0, |hit| ramp(-hit.distance, 0.0, radius * (FADE_STARTS - FADE_ENDS)));
        let lean = tick.scaled(tick.tuning.ledge_lean.max(tick.tuning.follow_distance_still) + STRAY_FADE);
        let strayed = ramp(tick.frame.flat(head - feet).length(), lean, lean + tick.scaled(STRAY_FADE));
        self.obscured = if self.cut_off { 1.0 } else { nearness.max(strayed) };
    }

    /// The shape that locomotion must keep out of walls, unless the player has put it in one.
    pub fn guard(&self, tick: &Tick, head: Vec3) -> Option<Capsule> {
        let radius = tick.physique.head_radius;
        (self.obscured < 1.0).then(|| Capsule::sphere(head, (radius - SKIN).max(radius * 0.8)))
    }

    /// A step of at most `distance` that brings an obscured head back to where its body keeps it clear.
    pub fn way_out(&self, tick: &Tick, feet: Vec3, head: Vec3, distance: f32) -> Vec3 {
        let sheltered = tick.physique.radius + SKIN - tick.physique.head_radius * FADE_STARTS;
        let way = tick.frame.flat(feet - head);
        if self.obscured > 0.0 {
            way.clamp_length_max((way.length() - sheltered + 0.01).clamp(0.0, distance))
        } else {
            Vec3::ZERO
        }
    }
}
