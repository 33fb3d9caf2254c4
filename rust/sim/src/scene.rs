//! A Rapier world that answers the core's queries.

use std::collections::HashMap;

use freerun_core::body::Exception;
use freerun_core::hands::{GrabPoint, Prop};
use freerun_core::lines::Line;
use freerun_core::math::Pose;
use freerun_core::volumes::{LooseProp, Volume};
use freerun_core::world::{AT_REST, Bodies, Body, BodyId, Capsule, Contacts, Filter, Hit, Material, Surface, World};
use freerun_map::{Entity, Level};
use glam::{Mat3, Vec3};
use rapier3d::parry::query::{self, ShapeCastOptions};
use rapier3d::parry::shape::ConvexPolyhedron;
use rapier3d::prelude::{
    Collider, ColliderBuilder, Group, InteractionGroups, PhysicsWorld, QueryFilter, Ray, RigidBodyBuilder,
    RigidBodyHandle, Segment,
};

use crate::level::colliders_of;

/// The collision groups of the player's body and hands. Each meets only the world's, and a body that leaves one out
/// of its filter is an exception for it.
pub(crate) const BODY: Group = Group::GROUP_2;
pub(crate) const HANDS: Group = Group::GROUP_3;
/// For queries that have no exceptions.
pub(crate) const ANY: Group = Group::GROUP_4;
const HOOKS: Group = Group::GROUP_5;

pub(crate) fn own(group: Group) -> InteractionGroups {
    InteractionGroups::all().with_memberships(group).with_filter(Group::GROUP_1)
}

/// What a body allows, and what it is like to touch.
#[derive(Clone, Copy, Debug)]
pub struct Surfaces {
    pub wall_run: bool,
    pub hook: bool,
    pub climb: bool,
    pub material: Material,
    pub is_character: bool,
    pub grab: bool,
}

impl Default for Surfaces {
    fn default() -> Self {
        Self {
            wall_run: true,
            hook: true,
            climb: false,
            material: Material::default(),
            is_character: false,
            grab: true,
        }
    }
}

impl Surfaces {
    /// As an entity's keys mark them.
    pub fn of(entity: &Entity) -> Self {
        let flags = [("runnable", true), ("hookable", true), ("climbable", false)];
        let [wall_run, hook, climb] = flags.map(|(flag, default)| entity.flag(flag).unwrap_or(default));
        Self { wall_run, hook, climb, ..Self::default() }
    }

    pub fn allows(&self, action: Surface) -> bool {
        match action {
            Surface::WallRun => self.wall_run,
            Surface::Hook => self.hook,
            Surface::Climb => self.climb,
        }
    }
}

#[derive(Default)]
pub struct Scene {
    pub physics: PhysicsWorld,
    /// By the index in each body's user data, less one.
    surfaces: Vec<Surfaces>,
    /// What has been fitted to props.
    pub grab_points: Vec<(BodyId, GrabPoint)>,
    pub blades: Vec<(BodyId, Capsule)>,
    /// Water, wind and jump pads, and what is kept of the props for them.
    pub volumes: Vec<Volume>,
    pub(crate) loose_props: HashMap<RigidBodyHandle, LooseProp>,
    pub lines: Vec<Line>,
}

impl Scene {
    /// A level's solids. Platforms stand where they start.
    pub fn of(level: &Level) -> Self {
        Self::with_solids(level, level.solids())
    }

    /// A level's volumes and lines, with only these of its solids.
    pub fn with_solids<'a>(level: &Level, solids: impl Iterator<Item = &'a Entity>) -> Self {
        let mut scene = Self { volumes: crate::volumes::of(level), ..Self::default() };
        solids.for_each(|entity| scene.add_solid(entity));
        scene.add_lines_of(level);
        scene
    }

    /// Adds an entity's brushes and patches, each as a fixed body.
    pub fn add_solid(&mut self, entity: &Entity) {
        for collider in colliders_of(entity) {
            self.add(RigidBodyBuilder::fixed(), [collider], Surfaces::of(entity));
        }
    }

    /// Queries find the body at once.
    pub fn add(
        &mut self,
        body: RigidBodyBuilder,
        colliders: impl IntoIterator<Item = ColliderBuilder>,
        surfaces: Surfaces,
    ) -> RigidBodyHandle {
        self.surfaces.push(surfaces);
        let physics = &mut self.physics;
        let body = physics.insert_body(body.user_data(self.surfaces.len() as u128));
        for collider in colliders {
            let handle = physics.colliders.insert_with_parent(collider, body, &mut physics.bodies);
            let bounds = physics.colliders[handle].compute_aabb();
            physics.broad_phase.set_aabb(&physics.integration_parameters, handle, bounds);
        }
        physics.bodies[body].recompute_mass_properties_from_colliders(&physics.colliders);
        body
    }

    /// Starts an exception, or ends it.
    pub fn set_exception(&mut self, Exception { body: id, hands, hooks }: Exception, applies: bool) {
        let Some(owner) = self.physics.bodies.get(handle_of(id)) else { return };
        let mut filter = Group::ALL;
        for (group, passes) in [(BODY, true), (HANDS, hands), (HOOKS, hooks)] {
            filter.set(group, !(applies && passes));
        }
        for &collider in owner.colliders() {
            self.physics.colliders[collider].set_collision_groups(InteractionGroups::all().with_filter(filter));
        }
    }

    pub(crate) fn surfaces(&self, id: BodyId) -> Option<&Surfaces> {
        self.surfaces.get((self.physics.bodies.get(handle_of(id))?.user_data as usize).checked_sub(1)?)
    }

    fn touching(&self, shape: Capsule, filter: Filter) -> impl Iterator<Item = Hit> {
        let bounds = rapier3d::prelude::Capsule::new(shape.a, shape.b, shape.radius).local_aabb();
        let near =
            solids(filter).into_iter().flat_map(move |filter| self.physics.intersect_aabb_conservative(bounds, filter));
        near.filter_map(move |(_, collider)| Self::contact(shape, collider, 0.0)).filter(|hit| hit.distance < 0.0)
    }

    fn contact(shape: Capsule, collider: &Collider, reach: f32) -> Option<Hit> {
        // Measuring from the middle segment is exact for flat faces, where rounded shapes are only approached.
        let (at, half) = (shape.center(), (shape.b - shape.a) / 2.0);
        let (pose, core) = (rapier3d::math::Pose::from_translation(at), Segment::new(-half, half));
        let contact =
            query::contact(collider.position(), collider.shape(), &pose, &core, shape.radius + reach).ok()??;
        let body = id_of(collider.parent()?);
        Some(Hit { point: contact.point1, normal: contact.normal1, distance: contact.dist - shape.radius, body })
    }
}

pub fn id_of(handle: RigidBodyHandle) -> BodyId {
    let (index, generation) = handle.into_raw_parts();
    BodyId::of(u64::from(generation) << 32 | u64::from(index + 1))
}

pub(crate) fn handle_of(id: BodyId) -> RigidBodyHandle {
    RigidBodyHandle::from_raw_parts((id.object as u32).wrapping_sub(1), (id.object >> 32) as u32)
}

/// There are no crowds on Rapier.
fn solids(filter: Filter) -> Option<QueryFilter<'static>> {
    Some(match filter {
        Filter::Solid => QueryFilter::default().groups(own(BODY)),
        Filter::Hand => QueryFilter::default().groups(own(HANDS)),
        Filter::Any => QueryFilter::default().groups(own(ANY)),
        Filter::Hook => QueryFilter::default().groups(own(HOOKS)),
        Filter::Moving | Filter::Grab => QueryFilter::exclude_fixed().groups(own(ANY)),
        Filter::Crowd => return None,
    })
}

fn placed(shape: Capsule) -> (rapier3d::math::Pose, rapier3d::prelude::Capsule) {
    let half = (shape.b - shape.a) / 2.0;
    (rapier3d::math::Pose::from_translation(shape.center()), rapier3d::prelude::Capsule::new(-half, half, shape.radius))
}

/// How far along `ray` it enters `hull`, and that face's normal, by Cyrus-Beck clipping. Rapier's own answer is
/// iterated, and for a grazing ray can be centimetres out.
fn enter_hull(hull: &ConvexPolyhedron, pose: &rapier3d::math::Pose, ray: Ray) -> Option<(f32, Vec3)> {
    let (origin, direction) = (pose.inverse_transform_point(ray.origin), pose.rotation.inverse() * ray.dir);
    let (mut entry, mut exit) = ((f32::MIN, Vec3::ZERO), f32::MAX);
    for face in hull.faces() {
        let corner = hull.points()[hull.vertices_adj_to_face()[face.first_vertex_or_edge as usize] as usize];
        let (height, climb) = (face.normal.dot(origin - corner), face.normal.dot(direction));
        if climb > 0.0 {
            exit = exit.min(-height / climb);
        } else if climb < 0.0 && -height / climb > entry.0 {
            entry = (-height / climb, face.normal);
        } else if climb == 0.0 && height > 0.0 {
            return None;
        }
    }
    (entry.0 <= exit + 1e-5).then(|| (entry.0, pose.rotation * entry.1))
}

fn nearest(hits: impl Iterator<Item = Hit>) -> Option<Hit> {
    hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
}

impl World for Scene {
    fn ray(&self, from: Vec3, to: Vec3, filter: Filter) -> Option<Hit> {
        let ray = Ray::new(from, (to - from).try_normalize()?);
        nearest(self.physics.intersect_ray(ray, from.distance(to), true, solids(filter)?).filter_map(
            |(_, collider, hit)| {
                let from_behind = collider.shape().as_trimesh().is_some_and(|mesh| mesh.is_backface(hit.feature));
                let (distance, normal) = match collider.shape().as_convex_polyhedron() {
                    Some(hull) => enter_hull(hull, collider.position(), ray)?,
                    None => (hit.time_of_impact, hit.normal),
                };
                let body = id_of(collider.parent()?);
                (distance > 0.0 && distance <= from.distance(to) && !from_behind).then(|| Hit {
                    point: ray.point_at(distance),
                    normal,
                    distance,
                    body,
                })
            },
        ))
    }

    fn overlap(&self, shape: Capsule, filter: Filter) -> Option<Hit> {
        nearest(self.touching(shape, filter))
    }

    fn bodies_in(&self, shape: Capsule, filter: Filter) -> Bodies {
        let mut bodies = Bodies::new();
        let is_at_rest = |hit: &Hit| {
            let body = &self.physics.bodies[handle_of(hit.body)];
            body.is_dynamic() && body.linvel().length().max(body.angvel().length()) < AT_REST
        };
        for hit in self.touching(shape, filter).filter(|hit| !(filter == Filter::Moving && is_at_rest(hit))) {
            if !bodies.contains(&hit.body) && bodies.try_push(hit.body).is_err() {
                break;
            }
        }
        bodies
    }

    fn sweep(&self, shape: Capsule, motion: Vec3, filter: Filter) -> Option<Hit> {
        if let Some(hit) = self.overlap(shape, filter) {
            return Some(hit);
        }
        let ((pose, capsule), direction) = (placed(shape), motion.try_normalize()?);
        let options = ShapeCastOptions::with_max_time_of_impact(motion.length());
        let (collider, cast) = self.physics.cast_shape(&pose, direction, &capsule, options, solids(filter)?)?;
        let hit = Self::contact(shape.moved(direction * cast.time_of_impact), &self.physics.colliders[collider], 0.05)?;
        let correction = hit.distance / (-hit.normal.dot(direction)).max(0.1);
        Some(Hit { distance: (cast.time_of_impact + correction).max(0.0), ..hit })
    }

    fn body(&self, id: BodyId) -> Option<Body> {
        if id == BodyId::FIXED {
            return Some(Body::FIXED);
        }
        let body = self.physics.bodies.get(handle_of(id))?;
        let mut found = Body::fixed(Pose::new(body.translation(), *body.rotation()));
        (found.velocity, found.angular_velocity) = (body.linvel(), body.angvel());
        found.center_of_mass = body.center_of_mass();
        found.is_character = self.surfaces(id).is_some_and(|surfaces| surfaces.is_character);
        if body.is_dynamic() {
            let mass = body.mass_properties();
            found.inverse_mass = mass.local_mprops.inv_mass;
            let [x, y, z] = Vec3::AXES.map(|axis| mass.effective_world_inv_inertia * axis);
            found.inverse_inertia = Mat3::from_cols(x, y, z);
        }
        Some(found)
    }

    fn allows(&self, id: BodyId, action: Surface) -> bool {
        self.surfaces(id).is_some_and(|surfaces| surfaces.allows(action))
    }

    fn lines(&self) -> &[Line] {
        &self.lines
    }

    fn prop(&self, id: BodyId) -> Option<Prop> {
        self.describe_prop(id)
    }

    fn touch(&self, id: BodyId, shape: Capsule) -> Option<Hit> {
        nearest(self.touching(shape, Filter::Grab).filter(|hit| hit.body == id))
    }

    fn cast_body(&self, id: BodyId, from: Pose, motion: Vec3, ignored: &[BodyId]) -> Contacts {
        self.cast_prop(id, from, motion, ignored)
    }

    fn material(&self, id: BodyId) -> Material {
        self.surfaces(id).map(|surfaces| surfaces.material).unwrap_or_default()
    }
}
