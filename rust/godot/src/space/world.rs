//! The [`World`] of one player.

use std::cell::RefCell;

use freerun_core::body::Exception;
use freerun_core::hands::Prop;
use freerun_core::lines::Line;
use freerun_core::math::Pose;
use freerun_core::world::{Bodies, Body, BodyId, Capsule, Contacts, Filter, Hit, Material, Surface, World};
use freerun_routes::Contact;
use glam::Vec3;
use godot::classes::{PhysicsBody3D, PhysicsServer3D};
use godot::prelude::*;

use super::body_cast::BodyCast;
use super::density::DenseMeshes;
use super::exceptions::GameExceptions;
use super::masks::Masks;
use super::queries::Queries;
use super::shapes::segment;
use super::{bodies, props};
use crate::lines::KnownLines;
use crate::routes::{crowds_in, solid_crowds_in};

/// One query and its answer, for the debug overlay.
pub struct Cast {
    pub from: Vec3,
    pub to: Vec3,
    pub hit: Option<Hit>,
}

pub struct Space {
    /// This tick's queries, while someone wants them.
    pub casts: Option<RefCell<Vec<Cast>>>,
    world: InstanceId,
    masks: Masks,
    hands: Vec<Rid>,
    queries: RefCell<Queries>,
    body_cast: RefCell<BodyCast>,
    game_exceptions: RefCell<GameExceptions>,
    core_exceptions: Vec<Exception>,
    dense_meshes: RefCell<DenseMeshes>,
    lines: KnownLines,
    has_solid_crowds: bool,
    /// What has been read of each body since any script could have changed it.
    bodies: RefCell<Vec<(BodyId, Option<Body>)>>,
}

impl Space {
    /// For `player`, whose other bodies are its `hands` and its `feet`. None of them meets another.
    pub fn new(player: Gd<PhysicsBody3D>, hands: Vec<Rid>, feet: Rid) -> Option<Self> {
        let (world, body) = (player.get_world_3d()?, player.get_rid());
        let own: Vec<_> = [feet].into_iter().chain(hands.iter().copied()).chain([body]).collect();
        // One side of a pair is enough. So the player's own list is left to the game, and none names the feet,
        // which come and go.
        for (index, &first) in own.iter().enumerate() {
            own[index + 1..].iter().for_each(|&second| set_exception(first, second, true));
        }
        Some(Self {
            casts: None,
            world: world.instance_id(),
            masks: Masks::default(),
            hands,
            body_cast: RefCell::new(BodyCast::new(own.clone())),
            queries: RefCell::new(Queries::new(world.get_direct_space_state()?, own)),
            game_exceptions: RefCell::new(GameExceptions::of(player)),
            core_exceptions: Vec::new(),
            dense_meshes: RefCell::default(),
            lines: KnownLines::default(),
            has_solid_crowds: false,
            bodies: RefCell::new(Vec::with_capacity(16)),
        })
    }

    pub fn begin_tick(&mut self, masks: Masks) {
        self.masks = masks;
        self.casts.iter_mut().for_each(|casts| casts.get_mut().clear());
        self.forget_bodies();
        self.lines.refresh(self.world);
        self.has_solid_crowds = solid_crowds_in(self.world).next().is_some();
        self.game_exceptions.get_mut().refresh();
        self.queries.get_mut().begin_tick(masks);
        self.exclude();
    }

    pub fn forget_bodies(&mut self) {
        self.bodies.get_mut().clear();
    }

    /// To be called when a body has stopped being static, and a hand may be about to take it.
    pub fn forget_statics(&mut self) {
        self.queries.get_mut().forget_statics();
    }

    /// Every body that the player's own passes through.
    pub fn excepted(&self) -> std::cell::Ref<'_, [Rid]> {
        std::cell::Ref::map(self.queries.borrow(), |queries| queries.excluded(Filter::Solid))
    }

    /// Has the engine let the player through these bodies, and no longer through the last ones.
    pub fn pass_through(&mut self, exceptions: &[Exception]) {
        if self.core_exceptions == exceptions {
            return;
        }
        for (list, passes) in [(&self.core_exceptions[..], false), (exceptions, true)] {
            for exception in list {
                let Some(other) = bodies::rid_of(exception.body) else { continue };
                self.hands.iter().filter(|_| exception.hands).for_each(|&hand| set_exception(hand, other, passes));
                self.game_exceptions.get_mut().borrow_for_core(other, passes);
            }
        }
        self.core_exceptions = exceptions.to_vec();
    }

    fn exclude(&self) {
        let passed = |applies: fn(&&Exception) -> bool| {
            let exceptions = self.core_exceptions.iter().filter(applies);
            exceptions.filter_map(|exception| bodies::rid_of(exception.body))
        };
        let mut queries = self.queries.borrow_mut();
        queries.exclude(Filter::Solid, self.game_exceptions.borrow().rids().chain(passed(|_| true)));
        queries.exclude(Filter::Hand, passed(|exception| exception.hands));
        queries.exclude(Filter::Hook, passed(|exception| exception.hooks));
    }

    /// The nearer of what physics and the crowds find.
    fn ask(
        &self,
        [from, to]: [Vec3; 2],
        filter: Filter,
        physics: impl Fn(&mut Queries) -> Option<Hit>,
        crowds: impl FnOnce() -> Option<Hit>,
        solid_crowds: impl FnOnce() -> Option<Hit>,
    ) -> Option<Hit> {
        if !(from.is_finite() && to.is_finite()) {
            return None;
        }
        let is_excepted = |hit: &Hit| {
            filter == Filter::Solid
                && bodies::rid_of(hit.body).is_some_and(|rid| self.game_exceptions.borrow_mut().meet(rid))
        };
        let solid = loop {
            let hit = if filter == Filter::Crowd { None } else { physics(&mut self.queries.borrow_mut()) };
            if !hit.as_ref().is_some_and(is_excepted) {
                break hit;
            }
            self.exclude();
        };
        solid.into_iter().for_each(|hit| self.dense_meshes.borrow_mut().meet(hit));
        let enemy = match filter {
            Filter::Hook | Filter::Crowd => crowds(),
            Filter::Solid | Filter::Any if self.has_solid_crowds => solid_crowds(),
            _ => None,
        };
        let hit = nearest(solid.into_iter().chain(enemy));
        self.casts.iter().for_each(|casts| casts.borrow_mut().push(Cast { from, to, hit }));
        hit
    }

    fn sweep_solid_crowds(&self, shape: Capsule, motion: Vec3, filter: Filter) -> Option<Hit> {
        nearest(solid_crowds_in(self.world).filter_map(|crowd| {
            let body = |enemy| BodyId { object: crowd.instance_id().to_i64() as u64, member: Some(enemy) };
            let counts = |enemy, contact: &Contact| {
                let is_excepted =
                    filter == Filter::Solid && self.core_exceptions.iter().any(|it| it.body == body(enemy));
                // A ray passes over what it starts in.
                !is_excepted && (shape.radius > 0.0 || contact.fraction > 0.0)
            };
            let (enemy, contact) = crowd.bind().sweep(segment(shape), motion, counts)?;
            let distance = contact.fraction * motion.length() - contact.depth;
            Some(Hit { point: contact.point, normal: contact.normal, distance, body: body(enemy) })
        }))
    }

    fn cast_at_crowds(&self, from: Vec3, to: Vec3, radius: f32) -> Option<Hit> {
        nearest(crowds_in(self.world).filter_map(|crowd| {
            let hit = crowd.bind().cast(from, to, radius)?;
            let body = BodyId { object: crowd.instance_id().to_i64() as u64, member: Some(hit.id) };
            Some(Hit { point: hit.point, normal: hit.normal, distance: hit.fraction * from.distance(to), body })
        }))
    }
}

fn set_exception(body: Rid, other: Rid, excepted: bool) {
    let mut server = PhysicsServer3D::singleton();
    // Jolt keeps a list, in which an exception that is added twice would have to be removed twice.
    server.body_remove_collision_exception(body, other);
    if excepted {
        server.body_add_collision_exception(body, other);
    }
}

fn nearest(hits: impl Iterator<Item = Hit>) -> Option<Hit> {
    hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
}

impl World for Space {
    fn ray(&self, from: Vec3, to: Vec3, filter: Filter) -> Option<Hit> {
        let crowds = || self.cast_at_crowds(from, to, 0.0);
        let solid = || self.sweep_solid_crowds(Capsule::sphere(from, 0.0), to - from, filter);
        self.ask([from, to], filter, |queries| queries.ray(from, to, filter), crowds, solid)
    }

    fn overlap(&self, shape: Capsule, filter: Filter) -> Option<Hit> {
        let crowds = || self.cast_at_crowds(shape.a, shape.b, shape.radius).map(|hit| Hit { distance: 0.0, ..hit });
        let solid = || self.sweep_solid_crowds(shape, Vec3::ZERO, filter);
        self.ask([shape.a, shape.b], filter, |queries| queries.overlap(shape, filter), crowds, solid)
    }

    fn sweep(&self, shape: Capsule, motion: Vec3, filter: Filter) -> Option<Hit> {
        let (from, to) = (shape.center(), shape.center() + motion);
        let crowds = || self.cast_at_crowds(from, to, shape.radius);
        let solid = || self.sweep_solid_crowds(shape, motion, filter);
        self.ask([from, to], filter, |queries| queries.sweep(shape, motion, filter), crowds, solid)
    }

    fn bodies_in(&self, shape: Capsule, filter: Filter) -> Bodies {
        if !shape.center().is_finite() {
            return Bodies::new();
        }
        let as_cube = filter == Filter::Moving && self.is_dense(shape);
        self.queries.borrow_mut().bodies_in(shape, filter, as_cube)
    }

    fn is_dense(&self, near: Capsule) -> bool {
        let mesh = self.dense_meshes.borrow().near(near);
        mesh.is_some_and(|mesh| self.body(mesh).is_some())
    }

    fn body(&self, id: BodyId) -> Option<Body> {
        let known = &mut self.bodies.borrow_mut();
        if let Some((_, body)) = known.iter().find(|(known, _)| *known == id) {
            return *body;
        }
        let body = bodies::read(id);
        known.push((id, body));
        body
    }

    fn allows(&self, id: BodyId, action: Surface) -> bool {
        bodies::allows(id, action, self.masks)
    }

    fn lines(&self) -> &[Line] {
        self.lines.as_slice()
    }

    fn prop(&self, id: BodyId) -> Option<Prop> {
        self.body(id).and_then(|_| props::read(id, self.masks))
    }

    fn touch(&self, id: BodyId, shape: Capsule) -> Option<Hit> {
        shape.center().is_finite().then(|| self.queries.borrow_mut().touch(id, shape)).flatten()
    }

    fn cast_body(&self, id: BodyId, from: Pose, motion: Vec3, ignored: &[BodyId]) -> Contacts {
        match self.body(id).and(bodies::rid_of(id)).filter(|_| from.is_finite() && motion.is_finite()) {
            Some(rid) => self.body_cast.borrow_mut().cast(rid, from, motion, ignored),
            None => Contacts::new(),
        }
    }

    fn material(&self, id: BodyId) -> Material {
        self.body(id).and_then(|_| bodies::material(id)).unwrap_or_default()
    }
}
