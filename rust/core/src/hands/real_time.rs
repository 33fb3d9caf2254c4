//! The world as the hands meet it. They live in real time, so in slow motion everything else is slow and heavy.

use glam::Vec3;

use super::Prop;
use crate::math::Pose;
use crate::world::{Bodies, Body, BodyId, Capsule, Contacts, Filter, Hit, Material, Surface, World};

pub struct RealTime<'a> {
    pub world: &'a dyn World,
    /// The game's seconds in a real one.
    pub time_scale: f32,
}

impl World for RealTime<'_> {
    fn ray(&self, from: Vec3, to: Vec3, filter: Filter) -> Option<Hit> {
        self.world.ray(from, to, filter)
    }

    fn overlap(&self, shape: Capsule, filter: Filter) -> Option<Hit> {
        self.world.overlap(shape, filter)
    }

    fn sweep(&self, shape: Capsule, motion: Vec3, filter: Filter) -> Option<Hit> {
        self.world.sweep(shape, motion, filter)
    }

    fn body(&self, id: BodyId) -> Option<Body> {
        let (body, scale) = (self.world.body(id)?, self.time_scale);
        Some(Body {
            velocity: body.velocity * scale,
            angular_velocity: body.angular_velocity * scale,
            inverse_mass: body.inverse_mass * scale,
            inverse_inertia: body.inverse_inertia * scale,
            ..body
        })
    }

    fn bodies_in(&self, shape: Capsule, filter: Filter) -> Bodies {
        self.world.bodies_in(shape, filter)
    }

    fn prop(&self, id: BodyId) -> Option<Prop> {
        self.world.prop(id)
    }

    fn touch(&self, id: BodyId, shape: Capsule) -> Option<Hit> {
        self.world.touch(id, shape)
    }

    fn cast_body(&self, id: BodyId, from: Pose, motion: Vec3, ignored: &[BodyId]) -> Contacts {
        self.world.cast_body(id, from, motion, ignored)
    }

    fn material(&self, id: BodyId) -> Material {
        self.world.material(id)
    }

    fn allows(&self, id: BodyId, action: Surface) -> bool {
        self.world.allows(id, action)
    }
}
