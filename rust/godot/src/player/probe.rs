//! Lets the contract scenarios put the core's queries to this engine. Release builds leave it out.

use freerun_core::world::{Capsule, Filter, World};
use godot::prelude::*;

use super::node::FreerunPlayer;
use crate::convert::{ToEngine, ToGlam};

#[godot_api(secondary)]
impl FreerunPlayer {
    /// Internal: a ray if `radius` is 0, an overlap if `motion` is zero, else a sweep.
    #[func]
    fn _probe(&mut self, a: Vector3, b: Vector3, radius: f32, motion: Vector3) -> VarDictionary {
        let (masks, shape) = (self.masks(), Capsule { a: a.glam(), b: b.glam(), radius });
        let Some(space) = &mut self.space else { return VarDictionary::new() };
        space.begin_tick(masks);
        let hit = match (radius > 0.0, motion == Vector3::ZERO) {
            (false, _) => space.ray(shape.a, shape.b, Filter::Solid),
            (_, true) => space.overlap(shape, Filter::Solid),
            _ => space.sweep(shape, motion.glam(), Filter::Solid),
        };
        let Some((hit, body)) = hit.and_then(|hit| Some((hit, space.body(hit.body)?))) else {
            return VarDictionary::new();
        };
        vdict! {
            "point" => hit.point.engine(),
            "normal" => hit.normal.engine(),
            "distance" => hit.distance,
            "body" => hit.body.object.to_string(),
            "velocity" => body.velocity_at(hit.point, 1e-3).engine(),
            "inverse_mass" => body.inverse_mass,
        }
    }
}
