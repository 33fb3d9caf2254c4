//! Answers the player's queries. Each run has its own time, so a query is moved to where a platform is at home.

use std::f32::consts::FRAC_1_SQRT_2;

use freerun_core::lines::Line;
use freerun_core::math::Pose;
use freerun_core::world::{Bodies, Body, BodyId, Capsule, Filter, Hit, Material, Surface, World};
use freerun_sim::scene::Scene;
use glam::Vec3;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::Aabb;

use super::platform::{Platform, Ride};
use super::stage::Stage;

/// The level at one moment of one run.
pub struct Moment<'a> {
    pub stage: &'a Stage,
    pub rides: &'a [Ride],
    /// The radius with which a shape finds the edges of solids rounded off, in metres.
    pub rounding: f32,
}

impl Moment<'_> {
    /// What `ask` finds on each platform near `reach`. It is given the platform at home, and the way there.
    fn on_platforms(&self, reach: Capsule, ask: impl Fn(&Scene, Vec3) -> Option<Hit>) -> impl Iterator<Item = Hit> {
        let reach = Aabb::new(reach.a.min(reach.b), reach.a.max(reach.b)).loosened(reach.radius + 0.1);
        (0..).zip(self.stage.platforms.iter().zip(self.rides)).filter_map(move |(index, (platform, ride))| {
            let is_near = platform.bounds.translated(ride.offset).intersects(&reach);
            let hit = is_near.then(|| ask(&platform.scene, -ride.offset))??;
            Some(Hit { point: hit.point + ride.offset, body: Platform::id_of(index), ..hit })
        })
    }

    fn nearest(
        &self,
        reach: Capsule,
        filter: Filter,
        ask: impl Fn(&Scene, Vec3, Filter) -> Option<Hit>,
    ) -> Option<Hit> {
        // Nothing in the fixed scene moves, and it takes a while to find that out.
        let is_for_moving = matches!(filter, Filter::Moving | Filter::Grab);
        let fixed = if is_for_moving { None } else { ask(&self.stage.fixed, Vec3::ZERO, filter) };
        let moving = self.on_platforms(reach, |scene, home| ask(scene, home, for_platforms(filter)));
        fixed.into_iter().chain(moving).min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// How much further off a contact would be if it is on an edge, and that were a rounded right angle.
    fn recess(&self, hit: Hit, filter: Filter) -> f32 {
        if self.rounding == 0.0 || hit.normal.abs().max_element() > 0.9999 {
            return 0.0;
        }
        let face = self.ray(hit.point + hit.normal * 0.01, hit.point - hit.normal * 0.01, filter);
        let cosine = face.map_or(FRAC_1_SQRT_2, |face| face.normal.dot(hit.normal).clamp(0.0, 1.0));
        self.rounding * (cosine + (1.0 - cosine * cosine).sqrt() - 1.0)
    }
}

/// In its own scene a platform is a fixed body, which a search for moving ones would miss.
fn for_platforms(filter: Filter) -> Filter {
    if filter == Filter::Moving { Filter::Any } else { filter }
}

impl World for Moment<'_> {
    fn ray(&self, from: Vec3, to: Vec3, filter: Filter) -> Option<Hit> {
        let reach = Capsule { a: from, b: to, radius: 0.0 };
        self.nearest(reach, filter, |scene, home, filter| scene.ray(from + home, to + home, filter))
    }

    fn overlap(&self, shape: Capsule, filter: Filter) -> Option<Hit> {
        let hit = self.nearest(shape, filter, |scene, home, filter| scene.overlap(shape.moved(home), filter))?;
        let recess = self.recess(hit, filter);
        let rounded = Hit { point: hit.point - hit.normal * recess, distance: hit.distance + recess, ..hit };
        (rounded.distance < 0.0).then_some(rounded)
    }

    fn sweep(&self, shape: Capsule, motion: Vec3, filter: Filter) -> Option<Hit> {
        let reach = shape.grown(motion.length());
        let hit = self.nearest(reach, filter, |scene, home, filter| scene.sweep(shape.moved(home), motion, filter))?;
        Some(Hit { distance: hit.distance + self.recess(hit, filter), ..hit })
    }

    fn bodies_in(&self, shape: Capsule, filter: Filter) -> Bodies {
        let moving = self.on_platforms(shape, |scene, home| scene.overlap(shape.moved(home), for_platforms(filter)));
        moving
            .map(|hit| hit.body)
            .chain(self.stage.fixed.bodies_in(shape, filter))
            .take(Bodies::new().capacity())
            .collect()
    }

    fn body(&self, id: BodyId) -> Option<Body> {
        let Some(index) = Platform::index_of(id) else { return self.stage.fixed.body(id) };
        self.rides.get(index).map(|ride| Body { velocity: ride.velocity, ..Body::fixed(Pose::at(ride.offset)) })
    }

    fn allows(&self, id: BodyId, action: Surface) -> bool {
        match Platform::index_of(id) {
            Some(index) => self.stage.platforms[index].surfaces.allows(action),
            None => self.stage.fixed.allows(id, action),
        }
    }

    fn material(&self, _: BodyId) -> Material {
        Material::default()
    }

    fn lines(&self) -> &[Line] {
        self.stage.fixed.lines()
    }
}
