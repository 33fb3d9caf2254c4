//! Water, wind and jump pads on Rapier.

use freerun_core::input::Side;
use freerun_core::player::Player;
use freerun_core::volumes::{Bounds, Effect, LooseProp, Pad, PropSenses, Region, Shape, Volume};
use freerun_core::world::World;
use freerun_map::classes::Kind;
use freerun_map::flow::Flow;
use freerun_map::{Brush, Entity, Level};
use glam::{Affine3A, Vec3};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::{PhysicsWorld, RigidBodyHandle};

use crate::scene::{Scene, id_of};

/// A level's volumes. Each one's id is its line in the map.
pub(crate) fn of(level: &Level) -> Vec<Volume> {
    level.entities.iter().filter_map(|entity| volume(entity, level)).collect()
}

fn volume(entity: &Entity, level: &Level) -> Option<Volume> {
    let flow = Flow::of(entity, level);
    let (direction, speed) = (flow.direction.as_vec3(), flow.speed as f32);
    let effect = match entity.kind {
        Kind::Water => Effect::Water { current: flow.current.as_vec3(), density: flow.density as f32 },
        Kind::Wind => Effect::Wind(direction * speed),
        Kind::Pad => {
            let target = flow.target.map(|target| target.as_vec3());
            Effect::Pad(Pad { direction, speed, target, arc_height: flow.arc_height as f32 })
        }
        _ => return None,
    };
    let hull = |brush: &Brush| {
        let points = brush.vertices.iter().map(|&vertex| (vertex - entity.position).as_vec3());
        (Affine3A::IDENTITY, Shape::Hull(points.collect()))
    };
    let region = Region::new(&entity.brushes.iter().map(hull).collect::<Vec<_>>());
    Some(Volume::new(entity.line.into(), effect, region, Affine3A::from_translation(entity.position.as_vec3())))
}

impl Scene {
    /// Lets the volumes act on every prop that `player` does not hold.
    pub(crate) fn push_props(&mut self, player: &Player, gravity: Vec3, dt: f32) {
        if self.volumes.is_empty() {
            return;
        }
        let is_loose = |id| {
            self.surfaces(id).is_some() && Side::BOTH.iter().all(|&side| player.carrying.carried(side) != Some(id))
        };
        let props = self.physics.bodies.iter().filter(|(handle, body)| body.is_dynamic() && is_loose(id_of(*handle)));
        let props: Vec<_> = props.filter_map(|(handle, _)| Some((handle, self.body(id_of(handle))?))).collect();
        for (handle, body) in props {
            let prop = self.loose_props.entry(handle).or_insert_with(|| measure(&self.physics, handle));
            let rigid = &mut self.physics.bodies[handle];
            let (gravity, damping) = (gravity * rigid.gravity_scale(), rigid.linear_damping());
            let senses = PropSenses { body, gravity, damping, is_asleep: rigid.is_sleeping() };
            if let Some(pushed) = prop.step(&self.volumes, &senses, dt) {
                rigid.set_linvel(pushed.velocity, true);
                rigid.set_angvel(pushed.angular_velocity, true);
            }
        }
    }
}

fn measure(physics: &PhysicsWorld, body: RigidBodyHandle) -> LooseProp {
    let colliders = || physics.bodies[body].colliders().iter().map(|&collider| &physics.colliders[collider]);
    let boxes = colliders().filter_map(|collider| Some(collider.shape().compute_aabb(collider.position_wrt_parent()?)));
    let [min, max] = boxes.reduce(|a, b| a.merged(&b)).map_or([Vec3::ZERO; 2], |all| [all.mins, all.maxs]);
    LooseProp::new(Bounds { min, max }, colliders().map(|collider| collider.volume()).sum())
}
