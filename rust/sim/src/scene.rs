//! A Rapier world that answers the core's queries.

use freerun_core::math::Pose;
use freerun_core::world::{Body, BodyId, Capsule, Filter, Hit, Surface, World};
use freerun_map::Level;
use glam::{Mat3, Vec3};
use rapier3d::parry::query::{self, ShapeCastOptions};
use rapier3d::parry::shape::ConvexPolyhedron;
use rapier3d::prelude::{
    Collider, ColliderBuilder, Group, InteractionGroups, PhysicsWorld, QueryFilter, Ray, RigidBodyBuilder,
    RigidBodyHandle, Segment,
};

use crate::level::colliders;

/// The player's body and hands, which neither queries nor each other touch.
pub(crate) const OWN: InteractionGroups =
    InteractionGroups::all().with_memberships(Group::GROUP_2).with_filter(Group::GROUP_1);

/// What a body allows.
#[derive(Clone, Copy, Debug)]
pub struct Surfaces {
    pub wall_run: bool,
    pub hook: bool,
    pub climb: bool,
}

impl Default for Surfaces {
    fn default() -> Self {
        Self { wall_run: true, hook: true, climb: false }
    }
}

#[derive(Default)]
pub struct Scene {
    pub physics: PhysicsWorld,
}

impl Scene {
    /// A level's solids. Platforms stand where they start.
    pub fn of(level: &Level) -> Self {
        let mut scene = Self::default();
        for (entity, collider) in colliders(level) {
            let flags = [("runnable", true), ("hookable", true), ("climbable", false)];
            let [wall_run, hook, climb] = flags.map(|(flag, default)| entity.flag(flag).unwrap_or(default));
            scene.add(RigidBodyBuilder::fixed(), [collider], Surfaces { wall_run, hook, climb });
        }
        scene
    }

    /// Queries find the body at once.
    pub fn add(
        &mut self,
        body: RigidBodyBuilder,
        colliders: impl IntoIterator<Item = ColliderBuilder>,
        surfaces: Surfaces,
    ) -> RigidBodyHandle {
        let Surfaces { wall_run, hook, climb } = surfaces;
        let allowed = [(wall_run, Surface::WallRun), (hook, Surface::Hook), (climb, Surface::Climb)];
        let bits = allowed.into_iter().map(|(allows, action)| u128::from(allows) << action as u8).sum();
        let physics = &mut self.physics;
        let body = physics.insert_body(body.user_data(bits));
        for collider in colliders {
            let handle = physics.colliders.insert_with_parent(collider, body, &mut physics.bodies);
            let bounds = physics.colliders[handle].compute_aabb();
            physics.broad_phase.set_aabb(&physics.integration_parameters, handle, bounds);
        }
        physics.bodies[body].recompute_mass_properties_from_colliders(&physics.colliders);
        body
    }

    fn touch(shape: Capsule, collider: &Collider, reach: f32) -> Option<Hit> {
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
    (filter != Filter::Crowd).then(|| QueryFilter::default().groups(OWN))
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
        let bounds = rapier3d::prelude::Capsule::new(shape.a, shape.b, shape.radius).local_aabb();
        let near = self.physics.intersect_aabb_conservative(bounds, solids(filter)?);
        nearest(near.filter_map(|(_, collider)| Self::touch(shape, collider, 0.0))).filter(|hit| hit.distance < 0.0)
    }

    fn sweep(&self, shape: Capsule, motion: Vec3, filter: Filter) -> Option<Hit> {
        if let Some(hit) = self.overlap(shape, filter) {
            return Some(hit);
        }
        let ((pose, capsule), direction) = (placed(shape), motion.try_normalize()?);
        let options = ShapeCastOptions::with_max_time_of_impact(motion.length());
        let (collider, cast) = self.physics.cast_shape(&pose, direction, &capsule, options, solids(filter)?)?;
        let hit = Self::touch(shape.moved(direction * cast.time_of_impact), &self.physics.colliders[collider], 0.05)?;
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
        if body.is_dynamic() {
            let mass = body.mass_properties();
            found.inverse_mass = mass.local_mprops.inv_mass;
            let [x, y, z] = Vec3::AXES.map(|axis| mass.effective_world_inv_inertia * axis);
            found.inverse_inertia = Mat3::from_cols(x, y, z);
        }
        Some(found)
    }

    fn allows(&self, id: BodyId, action: Surface) -> bool {
        self.physics.bodies.get(handle_of(id)).is_some_and(|body| body.user_data >> action as u8 & 1 == 1)
    }
}
