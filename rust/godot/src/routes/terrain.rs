//! The level as enemies find it. Players, props and other enemies are no part of it.

use std::collections::HashSet;

use freerun_routes::{Capsule, Terrain};
use glam::Vec3;
use godot::classes::{
    CapsuleShape3D, Engine, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D, PhysicsServer3D,
    PhysicsShapeQueryParameters3D, ProjectSettings,
};
use godot::prelude::*;

use crate::convert::ToEngine;
use crate::support::in_editor;

/// The lists of bodies are started again at this length, or they would fill with those that have been freed.
const MOST_REMEMBERED: usize = 4096;
const MOST_EXCLUDED: usize = 256;

/// Which bodies count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Obstacles {
    /// Static bodies, so that nothing which passes by bends a route.
    Fixed,
    /// Those, and platforms and doors where they are now.
    Present,
}

impl Obstacles {
    fn include(self, body: Rid) -> bool {
        let id = InstanceId::try_from_i64(PhysicsServer3D::singleton().body_get_object_instance_id(body) as i64);
        let node = id.and_then(|id| Gd::<Node>::try_from_instance_id(id).ok());
        // CSG shapes and grid maps are not bodies themselves.
        let Some(node) = node.filter(|node| node.is_class("PhysicsBody3D")) else { return true };
        if self == Self::Fixed {
            return node.is_class("StaticBody3D") && !node.is_class("AnimatableBody3D");
        }
        let is_door = node.get_parent().is_some_and(|it| it.is_class("FreerunHinge") || it.is_class("FreerunSlider"));
        let mut lineage = std::iter::successors(Some(node.clone()), |node| node.get_parent());
        (is_door || node.is_class("StaticBody3D")) && !lineage.any(|node| node.is_class("FreerunWalker"))
    }
}

pub struct SpaceTerrain {
    space: Gd<PhysicsDirectSpaceState3D>,
    ray: Gd<PhysicsRayQueryParameters3D>,
    query: Gd<PhysicsShapeQueryParameters3D>,
    capsule: Option<Capsule>,
    obstacles: Obstacles,
    /// Bodies are sorted into these two as queries meet them.
    included: HashSet<Rid>,
    excluded: Array<Rid>,
    position_key: Variant,
    rid_key: Variant,
}

impl SpaceTerrain {
    /// Whether the physics can be asked just now.
    pub fn is_available(node: &Gd<Node3D>) -> bool {
        let is_threaded =
            || ProjectSettings::singleton().get_setting_with_override("physics/3d/run_on_separate_thread").booleanize();
        node.is_inside_tree() && (Engine::singleton().is_in_physics_frame() || in_editor() || !is_threaded())
    }

    pub fn around(node: &Gd<Node3D>, mask: u32, obstacles: Obstacles) -> Option<Self> {
        let space = Self::is_available(node).then(|| node.get_world_3d())??.get_direct_space_state()?;
        let mut ray = PhysicsRayQueryParameters3D::new_gd();
        ray.set_collision_mask(mask);
        ray.set_hit_back_faces(false);
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        query.set_collision_mask(mask);
        let [position_key, rid_key] = ["position", "rid"].map(|key| key.to_variant());
        let (included, excluded) = Default::default();
        Some(Self { space, ray, query, capsule: None, obstacles, included, excluded, position_key, rid_key })
    }

    /// To be called between queries, on one that is kept for long.
    pub fn forget_old_bodies(&mut self) {
        if self.included.len() > MOST_REMEMBERED || self.excluded.len() > MOST_EXCLUDED {
            self.included.clear();
            self.excluded.clear();
        }
    }

    /// Where a ray first meets the level.
    pub fn ray(&mut self, from: Vector3, to: Vector3) -> Option<Vector3> {
        self.ray.set_from(from);
        self.ray.set_to(to);
        loop {
            let hit = self.space.intersect_ray(&self.ray);
            if self.counts(&hit)? {
                return hit.get(&self.position_key)?.try_to().ok();
            }
        }
    }

    /// Whether the body of a hit is part of the level. If not, later queries pass it by. `None` for a miss.
    fn counts(&mut self, hit: &VarDictionary) -> Option<bool> {
        let body: Rid = hit.get_or_nil(&self.rid_key).try_to().ok()?;
        if self.included.contains(&body) {
            return Some(true);
        }
        let counts = self.obstacles.include(body);
        if counts {
            self.included.insert(body);
        } else {
            self.excluded.push(body);
            self.ray.set_exclude(&self.excluded);
            self.query.set_exclude(&self.excluded);
        }
        Some(counts)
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
        loop {
            let hit = self.space.intersect_shape_ex(&self.query).max_results(1).done().get(0);
            match hit.and_then(|hit| self.counts(&hit)) {
                Some(false) => {}
                found => return found.is_some(),
            }
        }
    }

    fn sweep(&mut self, capsule: Capsule, centre: Vec3, motion: Vec3) -> f32 {
        loop {
            self.place(capsule, centre, motion);
            let &[safe, touching] = self.space.cast_motion(&self.query).as_slice() else { return 0.0 };
            if safe >= 1.0 {
                return safe;
            }
            // A sweep does not say what stopped it, so that is looked for a centimetre further on.
            self.place(capsule, centre + motion * touching + motion.normalize_or_zero() * 0.01, Vec3::ZERO);
            let hits = self.space.intersect_shape_ex(&self.query).max_results(4).done();
            if !hits.iter_shared().any(|hit| self.counts(&hit) == Some(false)) {
                return safe;
            }
        }
    }
}
