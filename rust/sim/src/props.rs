//! What a [`Scene`] says of the props in it.

use freerun_core::hands::Prop;
use freerun_core::math::Pose;
use freerun_core::world::{BodyId, CONTACT_MARGIN, Contacts, Hit};
use glam::Vec3;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::{self, ShapeCastOptions};
use rapier3d::prelude::{Collider, ColliderHandle, QueryFilter, RigidBodyHandle};

use crate::scene::{ANY, Scene, handle_of, id_of, own};

impl Scene {
    pub(crate) fn describe_prop(&self, id: BodyId) -> Option<Prop> {
        let physics = &self.physics;
        let (body, surfaces) =
            (physics.bodies.get(handle_of(id)).filter(|body| body.is_dynamic())?, self.surfaces(id)?);
        let boxes = body.colliders().iter().map(|&collider| &physics.colliders[collider]);
        let boxes = boxes.filter_map(|collider| Some(collider.shape().compute_aabb(collider.position_wrt_parent()?)));
        let bounds = boxes.reduce(|a, b| a.merged(&b))?;
        let mut prop = Prop {
            forbidden: !surfaces.grab || surfaces.climb,
            anchored: false,
            linked: Default::default(),
            grab_points: self.grab_points.iter().filter(|(of, _)| *of == id).map(|(_, point)| *point).take(8).collect(),
            bounds: Prop::bounds_of(bounds.mins, bounds.maxs),
            blade: self.blades.iter().find(|(of, _)| *of == id).map(|(_, blade)| *blade),
            gravity: physics.gravity * body.gravity_scale(),
        };
        prop.follow_joints(id, |id, visit| {
            for other in self.jointed_to(handle_of(id)) {
                visit(physics.bodies[other].is_dynamic().then(|| id_of(other)));
            }
        });
        Some(prop)
    }

    pub(crate) fn cast_prop(&self, id: BodyId, from: Pose, motion: Vec3, ignored: &[BodyId]) -> Contacts {
        let (physics, handle) = (&self.physics, handle_of(id));
        let counts = |_: ColliderHandle, collider: &Collider| {
            collider.parent().is_some_and(|other| {
                other != handle && !ignored.contains(&id_of(other)) && self.jointed_to(handle).all(|it| it != other)
            })
        };
        let filter = QueryFilter::default().groups(own(ANY)).predicate(&counts);
        let shapes = |by: Vec3| {
            let pose = rapier3d::math::Pose::from_parts(from.position + by, from.rotation);
            let colliders = physics.bodies.get(handle).into_iter().flat_map(|body| body.colliders());
            colliders
                .map(|&collider| &physics.colliders[collider])
                .filter_map(move |collider| Some((pose * *collider.position_wrt_parent()?, collider.shape())))
        };
        let options = ShapeCastOptions { max_time_of_impact: 1.0, stop_at_penetration: false, ..Default::default() };
        let casts =
            shapes(Vec3::ZERO).filter_map(|(pose, shape)| physics.cast_shape(&pose, motion, shape, options, filter));
        let share = casts.map(|(_, cast)| cast.time_of_impact).reduce(f32::min);
        let Some(travel) = share.map(|share| motion * share).or((motion == Vec3::ZERO).then_some(motion)) else {
            return Contacts::new();
        };

        let mut hits = Vec::new();
        for (pose, shape) in shapes(travel) {
            for (_, other) in
                physics.intersect_aabb_conservative(shape.compute_aabb(&pose).loosened(CONTACT_MARGIN), filter)
            {
                let contact = query::contact(other.position(), other.shape(), &pose, shape, CONTACT_MARGIN);
                if let (Ok(Some(contact)), Some(body)) = (contact, other.parent()) {
                    let distance = contact.dist - contact.normal1.dot(travel);
                    hits.push(Hit { point: contact.point1, normal: contact.normal1, distance, body: id_of(body) });
                }
            }
        }
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        hits.into_iter().take(Contacts::new().capacity()).collect()
    }

    fn jointed_to(&self, body: RigidBodyHandle) -> impl Iterator<Item = RigidBodyHandle> {
        let joints = self.physics.impulse_joints.attached_joints(body);
        joints.map(move |(first, second, ..)| if first == body { second } else { first })
    }
}
