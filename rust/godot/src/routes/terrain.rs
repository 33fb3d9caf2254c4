//! The level as a bake sees it: static bodies only, so that a passing player or prop bends no route.

use freerun_routes::{Capsule, Terrain};
use glam::Vec3;
use godot::classes::{
    CapsuleShape3D, Engine, PhysicsBody3D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D,
    PhysicsShapeQueryParameters3D, ProjectSettings,
};
use godot::prelude::*;

use crate::convert::ToEngine;
use crate::support::in_editor;

pub struct SpaceTerrain {
    space: Gd<PhysicsDirectSpaceState3D>,
    ray: Gd<PhysicsRayQueryParameters3D>,
    query: Gd<PhysicsShapeQueryParameters3D>,
    capsule: Option<Capsule>,
    position_key: Variant,
}

impl SpaceTerrain {
    /// `None` when the physics can't be asked just now.
    pub fn around(node: &Gd<Node3D>, mask: u32) -> Option<Self> {
        let threaded = ProjectSettings::singleton().get_setting_with_override("physics/3d/run_on_separate_thread");
        if !node.is_inside_tree()
            || (threaded.booleanize() && !in_editor() && !Engine::singleton().is_in_physics_frame())
        {
            return None;
        }
        let bodies = node.get_viewport()?.find_children_ex("*").type_("PhysicsBody3D").owned(false).done();
        let moving: Array<Rid> = bodies
            .iter_shared()
            .filter(|body| !body.is_class("StaticBody3D") || body.is_class("AnimatableBody3D"))
            .filter_map(|body| body.try_cast::<PhysicsBody3D>().ok())
            .flat_map(|mut body| {
                let feet =
                    body.is_class("FreerunPlayer").then(|| body.call("get_feet_rid", &[]).try_to().ok()).flatten();
                [body.get_rid()].into_iter().chain(feet)
            })
            .collect();
        let mut ray = PhysicsRayQueryParameters3D::new_gd();
        ray.set_collision_mask(mask);
        ray.set_exclude(&moving);
        ray.set_hit_back_faces(false);
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        query.set_collision_mask(mask);
        query.set_exclude(&moving);
        let space = node.get_world_3d()?.get_direct_space_state()?;
        Some(Self { space, ray, query, capsule: None, position_key: "position".to_variant() })
    }

    /// Where a ray first meets the level.
    pub fn ray(&mut self, from: Vector3, to: Vector3) -> Option<Vector3> {
        self.ray.set_from(from);
        self.ray.set_to(to);
        self.space.intersect_ray(&self.ray).get(&self.position_key)?.try_to().ok()
    }

    fn place(&mut self, capsule: Capsule, centre: Vec3, motion: Vec3) {
        if self.capsule.replace(capsule) != Some(capsule) {
            let mut shape = CapsuleShape3D::new_gd();
            shape.set_radius(capsule.radius);
            shape.set_height(capsule.height);
            self.query.set_shape(&shape);
        }
        self.query.set_transform(Transform3D::new(Basis::IDENTITY, centre.engine()));
        self.query.set_motion(motion.engine());
    }
}

impl Terrain for SpaceTerrain {
    fn ground(&mut self, from: Vec3, depth: f32) -> Option<f32> {
        Some(self.ray(from.engine(), (from - Vec3::Y * depth).engine())?.y)
    }

    fn overlaps(&mut self, capsule: Capsule, centre: Vec3) -> bool {
        self.place(capsule, centre, Vec3::ZERO);
        !self.space.intersect_shape_ex(&self.query).max_results(1).done().is_empty()
    }

    fn sweep(&mut self, capsule: Capsule, centre: Vec3, motion: Vec3) -> f32 {
        self.place(capsule, centre, motion);
        self.space.cast_motion(&self.query).get(0).unwrap_or(0.0)
    }
}
