//! Godot's space queries, made to keep the core's contract on both physics engines.

use freerun_core::math::Pose;
use freerun_core::world::{AT_REST, Bodies, BodyId, Capsule, Filter, Hit};
use glam::Vec3;
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::{
    BoxShape3D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D, PhysicsServer3D, PhysicsShapeQueryParameters3D,
};
use godot::prelude::*;

use super::bodies::node_of;
use super::masks::Masks;
use super::shapes::{Shapes, pose_of};
use crate::convert::{ToEngine, ToGlam};
use crate::support::Weak;

/// How far past its first touch a swept shape is put, to be sure of a contact there.
const PRESS: f32 = 0.001;
/// Shapes are slimmed in steps of this size, so that they can be reused.
const SLIMMING: f32 = 0.01;
/// A body may stop being static, so those that were are looked at again after this many ticks.
const STATIC_TICKS: u32 = 45;
/// The most shapes that one query lists, and the most queries for one list of bodies.
const MOST_RESULTS: usize = 32;
const MOST_ROUNDS: usize = 4;
/// Half the side of the cube that stands in for a smaller shape, in metres.
const CUBE_REACH: f32 = 2.5;

/// What the queries of one filter are given. It is told only of changes, which are dear.
struct Parameters {
    ray: Gd<PhysicsRayQueryParameters3D>,
    shape: Gd<PhysicsShapeQueryParameters3D>,
    mask: u32,
    /// Besides the player's own bodies.
    excluded: Vec<Rid>,
}

impl Parameters {
    fn new(own: &[Rid]) -> Self {
        let (mut ray, shape) = (PhysicsRayQueryParameters3D::new_gd(), PhysicsShapeQueryParameters3D::new_gd());
        ray.set_hit_back_faces(false);
        let mut parameters = Self { mask: ray.get_collision_mask(), ray, shape, excluded: Vec::new() };
        parameters.send_excluded(own);
        parameters
    }

    fn set_mask(&mut self, mask: u32) {
        if std::mem::replace(&mut self.mask, mask) != mask {
            self.ray.set_collision_mask(mask);
            self.shape.set_collision_mask(mask);
        }
    }

    fn send_excluded(&mut self, own: &[Rid]) {
        let all: Array<Rid> = own.iter().chain(&self.excluded).copied().collect();
        self.ray.set_exclude(&all);
        self.shape.set_exclude(&all);
    }
}

pub struct Queries {
    state: Gd<PhysicsDirectSpaceState3D>,
    own: Vec<Rid>,
    /// By [`Filter`]; crowds have none.
    parameters: [Parameters; 6],
    shapes: Shapes,
    cube: Gd<BoxShape3D>,
    /// The bodies that [`Filter::Moving`] leaves out until they move.
    resting: Vec<(Rid, Weak<Node3D>)>,
    ticks: u32,
    /// The keys of the engine's answers.
    position: Variant,
    point: Variant,
    normal: Variant,
    rid: Variant,
}

fn slot(filter: Filter) -> usize {
    match filter {
        Filter::Solid => 0,
        Filter::Hand => 1,
        Filter::Any | Filter::Crowd => 2,
        Filter::Moving => 3,
        Filter::Hook => 4,
        Filter::Grab => 5,
    }
}

fn is_at_rest(body: Rid) -> bool {
    let server = PhysicsServer3D::singleton();
    let is_slow = |state| server.body_get_state(body, state).try_to::<Vector3>().is_ok_and(|it| it.length() < AT_REST);
    server.body_get_state(body, BodyState::SLEEPING).booleanize()
        || (is_slow(BodyState::LINEAR_VELOCITY) && is_slow(BodyState::ANGULAR_VELOCITY))
}

impl Queries {
    /// The bodies in `own` are never found.
    pub fn new(state: Gd<PhysicsDirectSpaceState3D>, own: Vec<Rid>) -> Self {
        let [position, point, normal, rid] = ["position", "point", "normal", "rid"].map(|key| key.to_variant());
        let parameters = std::array::from_fn(|_| Parameters::new(&own));
        let (shapes, mut cube) = (Shapes::default(), BoxShape3D::new_gd());
        cube.set_size(Vector3::splat(2.0 * CUBE_REACH));
        Self { state, own, parameters, shapes, cube, resting: Vec::new(), ticks: 0, position, point, normal, rid }
    }

    pub fn begin_tick(&mut self, masks: Masks) {
        let mut layers = [masks.solid; 6];
        (layers[slot(Filter::Hook)], layers[slot(Filter::Grab)]) = (masks.solid | masks.hook, masks.grab);
        self.parameters.iter_mut().zip(layers).for_each(|(parameters, mask)| parameters.set_mask(mask));
        self.ticks = (self.ticks + 1) % STATIC_TICKS;
        if self.ticks == 0 {
            self.forget_statics();
        }
        let (moving, known) = (&mut self.parameters[slot(Filter::Moving)], self.resting.len());
        for (moved, _) in self.resting.extract_if(.., |(rid, node)| node.as_ref().is_none() || !is_at_rest(*rid)) {
            moving.excluded.retain(|&rid| rid != moved);
        }
        if self.resting.len() < known {
            moving.send_excluded(&self.own);
        }
    }

    pub fn excluded(&self, filter: Filter) -> &[Rid] {
        &self.parameters[slot(filter)].excluded
    }

    pub fn exclude(&mut self, filter: Filter, bodies: impl Iterator<Item = Rid>) {
        let (parameters, bodies) = (&mut self.parameters[slot(filter)], bodies.collect::<Vec<_>>());
        if parameters.excluded != bodies {
            parameters.excluded = bodies;
            parameters.send_excluded(&self.own);
        }
    }

    pub fn ray(&mut self, from: Vec3, to: Vec3, filter: Filter) -> Option<Hit> {
        if from.distance_squared(to) < 1e-10 {
            return None;
        }
        let ray = &mut self.parameters[slot(filter)].ray;
        ray.set_from(from.engine());
        ray.set_to(to.engine());
        let answer = self.state.intersect_ray(&*ray);
        self.read(&answer, &self.position).map(|hit| Hit { distance: hit.point.distance(from), ..hit })
    }

    /// Jolt lists a mesh once for each triangle, so a full list is asked for again without what it held.
    ///
    /// A mesh that a capsule nearly touches is tested whole, in every tick. `as_cube` asks about a cube round the
    /// shape instead, which fills its own bounds: the mesh is found at once, and if static is left out from then on.
    pub fn bodies_in(&mut self, shape: Capsule, filter: Filter, as_cube: bool) -> Bodies {
        let parameters = &mut self.parameters[slot(filter)];
        let (query_shape, pose) = if as_cube && shape.a.distance(shape.b) / 2.0 + shape.radius < CUBE_REACH {
            (self.cube.get_rid(), Pose::at(shape.center()))
        } else {
            (self.shapes.get(shape), pose_of(shape))
        };
        parameters.shape.set_shape_rid(query_shape);
        parameters.shape.set_transform(pose.engine());
        let (mut found, mut was_full) = (Bodies::new(), false);
        for _ in 0..MOST_ROUNDS {
            let known = parameters.excluded.len();
            let results = self.state.intersect_shape_ex(&parameters.shape).max_results(MOST_RESULTS as i32).done();
            for rid in results.iter_shared().filter_map(|result| result.get_or_nil(&self.rid).try_to::<Rid>().ok()) {
                let id = BodyId::of(rid.to_u64());
                if found.contains(&id) || parameters.excluded[known..].contains(&rid) {
                    continue;
                }
                let skips_statics = matches!(filter, Filter::Moving | Filter::Grab);
                let mode = skips_statics.then(|| PhysicsServer3D::singleton().body_get_mode(rid));
                let may_rest = filter == Filter::Moving && mode != Some(BodyMode::KINEMATIC);
                if mode == Some(BodyMode::STATIC) {
                    parameters.excluded.push(rid);
                } else if may_rest && is_at_rest(rid) {
                    parameters.excluded.push(rid);
                    self.resting.push((rid, Weak::to(node_of(id).as_ref())));
                } else {
                    let _ = found.try_push(id);
                }
            }
            if results.len() < MOST_RESULTS || found.is_full() {
                if was_full || parameters.excluded.len() > known {
                    parameters.send_excluded(&self.own);
                }
                return found;
            }
            was_full = true;
            let seen = found.iter().map(|id| Rid::new(id.object));
            parameters.send_excluded(&self.own.iter().copied().chain(seen).collect::<Vec<_>>());
        }
        parameters.send_excluded(&self.own);
        found
    }

    /// The engine's query can't be limited to one body, so the others that it would find are left out.
    pub fn touch(&mut self, body: BodyId, shape: Capsule) -> Option<Hit> {
        let mut hit = self.overlap(shape, Filter::Grab)?;
        if hit.body == body {
            return Some(hit);
        }
        let others = self.bodies_in(shape, Filter::Grab, false).into_iter().filter(|&other| other != body);
        let statics = self.excluded(Filter::Grab).to_vec();
        self.exclude(Filter::Grab, statics.iter().copied().chain(others.map(|id| Rid::new(id.object))));
        hit = self.overlap(shape, Filter::Grab).unwrap_or(hit);
        self.exclude(Filter::Grab, statics.into_iter());
        (hit.body == body).then_some(hit)
    }

    /// Makes the queries that leave out static or resting bodies look at them all again.
    pub fn forget_statics(&mut self) {
        self.resting.clear();
        [Filter::Moving, Filter::Grab].into_iter().for_each(|filter| self.exclude(filter, [].into_iter()));
    }

    pub fn overlap(&mut self, shape: Capsule, filter: Filter) -> Option<Hit> {
        self.parameters[slot(filter)].shape.set_shape_rid(self.shapes.get(shape));
        let mut hit = self.contact(shape, filter)?;
        // Godot Physics also finds the far side of a thin mesh, from behind. A slimmer shape stops short of that.
        let behind = hit.normal.dot(hit.point - shape.a).min(hit.normal.dot(hit.point - shape.b));
        if behind > 2.0 * SLIMMING {
            let slim = Capsule { radius: ((behind.min(shape.radius) - PRESS) / SLIMMING).floor() * SLIMMING, ..shape };
            self.parameters[slot(filter)].shape.set_shape_rid(self.shapes.get(slim));
            hit = self.contact(slim, filter).unwrap_or(hit);
        }
        // Measured at the contact, since a slight error in the normal grows along a long capsule.
        let from_axis = hit.normal.dot(shape.nearest_on_axis(hit.point) - hit.point);
        let gap = if from_axis > 0.0 { from_axis - shape.radius } else { shape.gap_to(hit.point, hit.normal) };
        Some(Hit { distance: gap.min(0.0), ..hit })
    }

    pub fn sweep(&mut self, shape: Capsule, motion: Vec3, filter: Filter) -> Option<Hit> {
        // `cast_motion` passes through whatever it starts in.
        if let Some(hit) = self.overlap(shape, filter) {
            return Some(hit);
        }
        let (direction, length) = (motion.try_normalize()?, motion.length());
        self.parameters[slot(filter)].shape.set_motion(motion.engine());
        let fractions = self.state.cast_motion(&self.parameters[slot(filter)].shape);
        self.parameters[slot(filter)].shape.set_motion(Vector3::ZERO);
        let &[safe, touching] = fractions.as_slice() else { return None };
        if safe >= 1.0 {
            return None;
        }

        let pressed = shape.moved(direction * (touching * length + PRESS));
        let hit = self.contact(pressed, filter).or_else(|| {
            // A grazing shape gets no deeper by going on.
            self.parameters[slot(filter)].shape.set_margin(4.0 * PRESS);
            let hit = self.contact(pressed, filter);
            self.parameters[slot(filter)].shape.set_margin(0.0);
            hit
        })?;
        // Godot Physics halves the motion only eight times; the contact's plane gives the rest.
        let exact = shape.gap_to(hit.point, hit.normal) / (-hit.normal.dot(direction)).max(1e-3);
        Some(Hit { distance: exact.min(touching * length).max(safe * length), ..hit })
    }

    fn contact(&mut self, shape: Capsule, filter: Filter) -> Option<Hit> {
        self.parameters[slot(filter)].shape.set_transform(pose_of(shape).engine());
        self.read(&self.state.get_rest_info(&self.parameters[slot(filter)].shape), &self.point)
    }

    fn read(&self, answer: &VarDictionary, point: &Variant) -> Option<Hit> {
        if answer.is_empty() {
            return None;
        }
        let vector = |key| answer.get_or_nil(key).try_to::<Vector3>().ok().map(ToGlam::glam);
        Some(Hit {
            point: vector(point)?,
            normal: vector(&self.normal)?.try_normalize()?,
            distance: 0.0,
            body: BodyId::of(answer.get_or_nil(&self.rid).try_to::<Rid>().ok()?.to_u64()),
        })
    }
}
