//! One wide query that finds nothing answers every narrower one inside it, which in the open is most of a tick's.

use glam::Vec3;

use crate::body::Physique;
use crate::hands::Prop;
use crate::math::{Countdown, Pose};
use crate::world::{Bodies, Body, BodyId, Capsule, Contacts, Filter, Hit, Material, Surface, World};

/// In body radii: room for the body, both swords and the ground probe.
const AIRBORNE_RADIUS: f32 = 7.0;
/// How far the ball's centre is ahead of the body's axis, in body radii.
const LEAD: f32 = 0.7;
/// How far the ball of a standing player is above the floor, in metres.
const HOVER: f32 = 0.05;
/// That ball's radius is a multiple of this many metres, so that engines can reuse the shape.
const GRAIN: f32 = 0.1;
/// Engines round shapes by a few centimetres, so what comes this near to the ball's surface is asked about.
const MARGIN: f32 = 0.05;
/// Among walls the wide query is wasted, so it is tried again only after this many seconds.
const RETRY: f32 = 0.25;

/// Where most of a tick's queries fall. `ahead` is the horizontal part of where the player faces, since the swords
/// are mostly there. The centre stays within the body: from inside a triangle mesh, none of its faces can be seen.
pub(crate) fn ball_around(body: Physique, feet: Vec3, ahead: Vec3, standing: bool) -> Capsule {
    let (capsule, lead) = (body.capsule(feet), ahead * body.radius * LEAD);
    if standing {
        Capsule::sphere(capsule.b + lead, ((body.height - body.radius - HOVER) / GRAIN).floor() * GRAIN)
    } else {
        Capsule::sphere(capsule.center() + lead, body.radius * AIRBORNE_RADIUS)
    }
}

/// A ball that is known to hold nothing in this tick.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FreeSpace {
    ball: Option<Capsule>,
    /// Runs after the wide query has found something.
    retry: Countdown,
}

impl FreeSpace {
    /// To be called at the start of each tick.
    pub fn update(&mut self, world: &dyn World, ball: Capsule, dt: f32) {
        self.retry.advance(dt);
        self.ball = None;
        if !self.retry.is_running() && !world.is_dense(ball) {
            match world.overlap(ball, Filter::Any) {
                Some(_) => self.retry.start(RETRY),
                None => self.ball = Some(ball.grown(-MARGIN)),
            }
        }
    }

    pub fn cull<'a>(&self, world: &'a dyn World) -> CulledWorld<'a> {
        CulledWorld { world, ball: self.ball }
    }
}

/// A world that is not asked about what lies within a ball of free space.
pub(crate) struct CulledWorld<'a> {
    world: &'a dyn World,
    ball: Option<Capsule>,
}

impl CulledWorld<'_> {
    fn is_free(&self, shape: Capsule, filter: Filter) -> bool {
        let holds = |ball: Capsule| shape.a.distance(ball.a).max(shape.b.distance(ball.a)) < ball.radius - shape.radius;
        !matches!(filter, Filter::Hook | Filter::Crowd | Filter::Grab) && self.ball.is_some_and(holds)
    }
}

impl World for CulledWorld<'_> {
    fn ray(&self, from: Vec3, to: Vec3, filter: Filter) -> Option<Hit> {
        let is_free = self.is_free(Capsule { a: from, b: to, radius: 0.0 }, filter);
        if is_free { None } else { self.world.ray(from, to, filter) }
    }

    fn overlap(&self, shape: Capsule, filter: Filter) -> Option<Hit> {
        if self.is_free(shape, filter) { None } else { self.world.overlap(shape, filter) }
    }

    fn sweep(&self, shape: Capsule, motion: Vec3, filter: Filter) -> Option<Hit> {
        let is_free = self.is_free(shape, filter) && self.is_free(shape.moved(motion), filter);
        if is_free { None } else { self.world.sweep(shape, motion, filter) }
    }

    fn bodies_in(&self, shape: Capsule, filter: Filter) -> Bodies {
        if self.is_free(shape, filter) { Bodies::new() } else { self.world.bodies_in(shape, filter) }
    }

    fn body(&self, id: BodyId) -> Option<Body> {
        self.world.body(id)
    }

    fn allows(&self, id: BodyId, action: Surface) -> bool {
        self.world.allows(id, action)
    }

    fn is_dense(&self, near: Capsule) -> bool {
        self.world.is_dense(near)
    }

    fn lines(&self) -> &[crate::lines::Line] {
        self.world.lines()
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
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use proptest::prelude::*;

    use super::*;
    use crate::tuning::Tuning;

    /// Everything beyond `x` is solid.
    struct Wall {
        x: f32,
        asked: Cell<u32>,
    }

    impl World for Wall {
        fn ray(&self, from: Vec3, to: Vec3, filter: Filter) -> Option<Hit> {
            self.overlap(Capsule { a: from, b: to, radius: 0.0 }, filter)
        }

        fn overlap(&self, shape: Capsule, _: Filter) -> Option<Hit> {
            self.asked.set(self.asked.get() + 1);
            let (point, normal) = (Vec3::X * self.x, Vec3::NEG_X);
            let distance = shape.gap_to(point, normal);
            (distance < 0.0).then_some(Hit { point, normal, distance, body: BodyId::FIXED })
        }

        fn sweep(&self, shape: Capsule, motion: Vec3, filter: Filter) -> Option<Hit> {
            self.overlap(shape, filter).or_else(|| self.overlap(shape.moved(motion), filter))
        }

        fn bodies_in(&self, shape: Capsule, filter: Filter) -> Bodies {
            self.overlap(shape, filter).map(|hit| hit.body).into_iter().collect()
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

    fn body() -> Physique {
        Physique::of(&Tuning::default(), 1.0, 1.65, Vec3::Y)
    }

    fn ball(feet: Vec3, standing: bool) -> Capsule {
        ball_around(body(), feet, Vec3::NEG_Z, standing)
    }

    fn culled(wall: &Wall, ball: Capsule) -> CulledWorld<'_> {
        let mut free = FreeSpace::default();
        free.update(wall, ball, 0.01);
        free.cull(wall)
    }

    fn point() -> impl Strategy<Value = Vec3> {
        prop::array::uniform3(-1.5_f32..1.5).prop_map(Vec3::from)
    }

    proptest! {
        #[test]
        fn the_centre_is_within_the_body_and_a_standing_ball_is_off_the_floor(
            height in 0.92_f32..2.4, standing: bool, ahead in point(),
        ) {
            let body = Physique { height, ..body() };
            let ball = ball_around(body, Vec3::ZERO, ahead.normalize_or_zero().with_y(0.0), standing);
            prop_assert!(body.capsule(Vec3::ZERO).nearest_on_axis(ball.a).distance(ball.a) < body.radius);
            prop_assert!(!standing || ball.a.y > ball.radius);
        }

        #[test]
        fn it_answers_as_the_world_does(
            x in 1.0_f32..3.0, standing: bool, a in point(), b in point(), motion in point(), radius in 0.0_f32..0.5,
        ) {
            let wall = Wall { x, asked: Cell::new(0) };
            let world = culled(&wall, ball(Vec3::NEG_Y, standing));
            let (shape, solid) = (Capsule { a, b, radius }, Filter::Solid);
            prop_assert_eq!(world.ray(a, b, solid), wall.ray(a, b, solid));
            prop_assert_eq!(world.overlap(shape, solid), wall.overlap(shape, solid));
            prop_assert_eq!(world.sweep(shape, motion, solid), wall.sweep(shape, motion, solid));
        }
    }

    #[test]
    fn in_the_open_only_solids_go_unasked() {
        let wall = Wall { x: 9.0, asked: Cell::new(0) };
        let world = culled(&wall, ball(Vec3::ZERO, true));
        for (filter, asked) in [(Filter::Solid, 1), (Filter::Hook, 2), (Filter::Crowd, 3)] {
            world.overlap(body().capsule(Vec3::ZERO), filter);
            assert_eq!(wall.asked.get(), asked);
        }
    }

    #[test]
    fn beside_a_wall_it_looks_four_times_a_second() {
        let (wall, mut free) = (Wall { x: 1.0, asked: Cell::new(0) }, FreeSpace::default());
        (0..90).for_each(|_| free.update(&wall, ball(Vec3::ZERO, true), 1.0 / 90.0));
        assert_eq!(wall.asked.get(), 4);
    }
}
