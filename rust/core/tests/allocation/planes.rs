//! A world of endless planes, whose queries cost almost nothing and never allocate.

use freerun_core::world::{Bodies, Body, BodyId, Capsule, Filter, Hit, Material, Surface, World};
use glam::Vec3;

/// A point and the normal of each.
pub struct Planes(pub &'static [(Vec3, Vec3)]);

impl World for Planes {
    fn ray(&self, from: Vec3, to: Vec3, filter: Filter) -> Option<Hit> {
        self.sweep(Capsule::sphere(from, 0.0), to - from, filter).filter(|hit| hit.distance >= 0.0)
    }

    fn overlap(&self, shape: Capsule, filter: Filter) -> Option<Hit> {
        self.sweep(shape, Vec3::ZERO, filter)
    }

    fn sweep(&self, shape: Capsule, motion: Vec3, filter: Filter) -> Option<Hit> {
        let hits = self.0.iter().copied().filter(|_| filter != Filter::Crowd).filter_map(|(point, normal)| {
            let (gap, approach) = (shape.gap_to(point, normal), -motion.dot(normal));
            (gap < approach.max(0.0)).then(|| {
                let travel = if gap > 0.0 { motion * (gap / approach) } else { Vec3::ZERO };
                let end = travel + if normal.dot(shape.b - shape.a) < 0.0 { shape.b } else { shape.a };
                let point = end - normal * normal.dot(end - point);
                Hit { point, normal, distance: travel.length() + gap.min(0.0), body: BodyId::FIXED }
            })
        });
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    fn bodies_in(&self, shape: Capsule, filter: Filter) -> Bodies {
        self.overlap(shape, filter).filter(|_| filter != Filter::Moving).map(|hit| hit.body).into_iter().collect()
    }

    fn material(&self, _: BodyId) -> Material {
        Material::default()
    }

    fn body(&self, _: BodyId) -> Option<Body> {
        Some(Body::FIXED)
    }

    fn allows(&self, _: BodyId, _: Surface) -> bool {
        true
    }
}
