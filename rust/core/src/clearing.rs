//! One wide query that finds nothing answers every narrower one inside it, which in the open is most of a tick's.

use glam::Vec3;

use crate::body::Physique;
use crate::math::{Countdown, flat};
use crate::world::{Body, BodyId, Capsule, Filter, Hit, Surface, World};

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

/// Where most of a tick's queries fall. `ahead` is where the player faces, since the swords are mostly there.
/// The centre stays within the body: from inside a triangle mesh, none of its faces can be seen.
pub(crate) fn ball_around(body: Physique, feet: Vec3, ahead: Vec3, standing: bool) -> Capsule {
    let (capsule, lead) = (body.capsule(feet), flat(ahead) * body.radius * LEAD);
    if standing {
        Capsule::sphere(capsule.b + lead, ((body.height - body.radius - HOVER) / GRAIN).floor() * GRAIN)
    } else {
        Capsule::sphere(capsule.center() + lead, body.radius * AIRBORNE_RADIUS)
    }
}

/// Remembers that the last look found something.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lookout(Countdown);

impl Lookout {
    pub fn look<'a>(&mut self, world: &'a dyn World, ball: Capsule, dt: f32) -> Clearing<'a> {
        self.0.advance(dt);
        let mut clearing = Clearing { world, center: ball.a, radius: f32::NEG_INFINITY };
        if !self.0.is_running() {
            match world.overlap(ball, Filter::Solid) {
                Some(_) => self.0.start(RETRY),
                None => clearing.radius = ball.radius - MARGIN,
            }
        }
        clearing
    }
}

/// The world of one tick, with a ball in it that is known to hold nothing solid.
pub(crate) struct Clearing<'a> {
    world: &'a dyn World,
    center: Vec3,
    radius: f32,
}

impl Clearing<'_> {
    fn holds(&self, shape: Capsule, filter: Filter) -> bool {
        let room = self.radius - shape.radius;
        filter == Filter::Solid && shape.a.distance(self.center) < room && shape.b.distance(self.center) < room
    }
}

impl World for Clearing<'_> {
    fn ray(&self, from: Vec3, to: Vec3, filter: Filter) -> Option<Hit> {
        let is_clear = self.holds(Capsule { a: from, b: to, radius: 0.0 }, filter);
        if is_clear { None } else { self.world.ray(from, to, filter) }
    }

    fn overlap(&self, shape: Capsule, filter: Filter) -> Option<Hit> {
        if self.holds(shape, filter) { None } else { self.world.overlap(shape, filter) }
    }

    fn sweep(&self, shape: Capsule, motion: Vec3, filter: Filter) -> Option<Hit> {
        let is_clear = self.holds(shape, filter) && self.holds(shape.moved(motion), filter);
        if is_clear { None } else { self.world.sweep(shape, motion, filter) }
    }

    fn body(&self, id: BodyId) -> Option<Body> {
        self.world.body(id)
    }

    fn allows(&self, id: BodyId, action: Surface) -> bool {
        self.world.allows(id, action)
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use proptest::prelude::*;

    use super::*;
    use crate::tracking::Controls;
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

        fn body(&self, _: BodyId) -> Option<Body> {
            Some(Body::FIXED)
        }

        fn allows(&self, _: BodyId, _: Surface) -> bool {
            true
        }
    }

    fn body() -> Physique {
        Physique::of(&Tuning::default(), &Controls::default())
    }

    fn ball(feet: Vec3, standing: bool) -> Capsule {
        ball_around(body(), feet, Vec3::NEG_Z, standing)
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
            let ball = ball_around(body, Vec3::ZERO, ahead.normalize_or_zero(), standing);
            prop_assert!(body.capsule(Vec3::ZERO).nearest_on_axis(ball.a).distance(ball.a) < body.radius);
            prop_assert!(!standing || ball.a.y > ball.radius);
        }

        #[test]
        fn it_answers_as_the_world_does(
            x in 1.0_f32..3.0, standing: bool, a in point(), b in point(), motion in point(), radius in 0.0_f32..0.5,
        ) {
            let wall = Wall { x, asked: Cell::new(0) };
            let clearing = Lookout::default().look(&wall, ball(Vec3::NEG_Y, standing), 0.01);
            let (shape, solid) = (Capsule { a, b, radius }, Filter::Solid);
            prop_assert_eq!(clearing.ray(a, b, solid), wall.ray(a, b, solid));
            prop_assert_eq!(clearing.overlap(shape, solid), wall.overlap(shape, solid));
            prop_assert_eq!(clearing.sweep(shape, motion, solid), wall.sweep(shape, motion, solid));
        }
    }

    #[test]
    fn in_the_open_only_solids_go_unasked() {
        let wall = Wall { x: 9.0, asked: Cell::new(0) };
        let clearing = Lookout::default().look(&wall, ball(Vec3::ZERO, true), 0.01);
        for (filter, asked) in [(Filter::Solid, 1), (Filter::Hook, 2), (Filter::Crowd, 3)] {
            clearing.overlap(body().capsule(Vec3::ZERO), filter);
            assert_eq!(wall.asked.get(), asked);
        }
    }

    #[test]
    fn beside_a_wall_it_looks_four_times_a_second() {
        let (wall, mut lookout) = (Wall { x: 1.0, asked: Cell::new(0) }, Lookout::default());
        (0..90).for_each(|_| _ = lookout.look(&wall, ball(Vec3::ZERO, true), 1.0 / 90.0));
        assert_eq!(wall.asked.get(), 4);
    }
}
