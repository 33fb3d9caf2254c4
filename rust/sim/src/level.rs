//! A built level on Rapier, and the checks of its player starts.

use freerun_map::{Brush, Entity, Level, Patch, Problem};
use glam::Vec3;
use rapier3d::parry::query::ShapeCastOptions;
use rapier3d::prelude::*;

/// Each of an entity's brushes as a convex hull and each patch as a triangle mesh, placed in the level.
///
/// A collider's `user_data` is its line in the map.
pub fn colliders_of(entity: &Entity) -> impl Iterator<Item = ColliderBuilder> {
    entity.brushes.iter().filter_map(hull).chain(entity.patches.iter().filter_map(mesh))
}

fn hull(brush: &Brush) -> Option<ColliderBuilder> {
    let centre = brush.bounds.centre();
    let points: Vec<_> = brush.vertices.iter().map(|&vertex| (vertex - centre).as_vec3()).collect();
    let triangles = brush.faces.iter().flat_map(|face| brush.triangles(face));
    let triangles: Vec<_> = triangles.map(|triangle| triangle.map(|corner| corner as u32)).collect();
    let collider = ColliderBuilder::convex_mesh(points.clone(), &triangles)
        .or_else(|| ColliderBuilder::trimesh(points, triangles).ok())?;
    Some(collider.translation(centre.as_vec3()).user_data(brush.line.into()))
}

fn mesh(patch: &Patch) -> Option<ColliderBuilder> {
    let centre = patch.bounds.centre();
    let points = patch.vertices.iter().map(|vertex| (vertex.position - centre).as_vec3());
    let triangles = patch.triangles.iter().map(|triangle| triangle.map(|corner| corner as u32));
    let collider = ColliderBuilder::trimesh(points.collect(), triangles.collect()).ok()?;
    Some(collider.translation(centre.as_vec3()).user_data(patch.line.into()))
}

/// A level's solids, ready for queries.
pub struct LevelWorld {
    pub physics: PhysicsWorld,
}

impl LevelWorld {
    pub fn new(level: &Level) -> Self {
        let mut physics = PhysicsWorld::new();
        for collider in level.solids().flat_map(colliders_of) {
            let collider = collider.build();
            let bounds = collider.compute_aabb();
            let handle = physics.colliders.insert(collider);
            physics.broad_phase.set_aabb(&physics.integration_parameters, handle, bounds);
        }
        Self { physics }
    }

    /// The line of a solid that overlaps the capsule round the segment from `a` to `b`.
    pub fn overlap(&self, a: Vec3, b: Vec3, radius: f32) -> Option<u32> {
        let capsule = Capsule::new(Vec3::ZERO, b - a, radius);
        let hits = self.physics.intersect_shape(Pose::from_translation(a), &capsule, QueryFilter::default());
        hits.map(|(_, collider)| collider.user_data as u32).min()
    }

    /// How far a sphere moves along the unit `direction` before it meets a solid, up to `reach`.
    pub fn sphere_cast(&self, from: Vec3, radius: f32, direction: Vec3, reach: f32) -> Option<f32> {
        let options = ShapeCastOptions::with_max_time_of_impact(reach);
        let (pose, ball) = (Pose::from_translation(from), Ball::new(radius));
        let hit = self.physics.cast_shape(&pose, direction, &ball, options, QueryFilter::default());
        hit.map(|(_, hit)| hit.time_of_impact)
    }
}

/// A slim person, so that only a start which no player fits is an error.
const RADIUS: f32 = 0.15;
const HEIGHT: f32 = 1.5;
/// The player's body floats over anything this low.
const FOOT_ROOM: f32 = 0.1;
/// Quake's maps put a start 0.75 m above its floor, so head room is also judged from there.
const SETTLING: f32 = 1.0;
const LONGEST_FALL: f32 = 10_000.0;

/// Errors for starts inside a solid or above nothing, or a warning if there is no start.
pub fn check_starts(level: &Level, world: &LevelWorld) -> Vec<Problem> {
    if level.player_starts().next().is_none() {
        let message = "the map has no player start: add an `info_player_start`";
        return vec![Problem::warning(level.entities[0].line, message)];
    }
    level.player_starts().filter_map(|start| check_start(start, world).err()).collect()
}

fn check_start(start: &Entity, world: &LevelWorld) -> Result<(), Problem> {
    let shins = start.position.as_vec3() + Vec3::Y * (FOOT_ROOM + RADIUS);
    let inside =
        |line| Problem::error(start.line, format!("the player start is inside a solid, the one on line {line}"));
    if let Some(line) = world.overlap(shins, shins, RADIUS) {
        return Err(inside(line));
    }
    let fall = world
        .sphere_cast(shins, RADIUS, Vec3::NEG_Y, LONGEST_FALL)
        .ok_or_else(|| Problem::error(start.line, "the player start is above nothing: no floor lies below it"))?;
    let shins = shins - Vec3::Y * (fall - FOOT_ROOM).clamp(0.0, SETTLING);
    let head = shins + Vec3::Y * (HEIGHT - FOOT_ROOM - 2.0 * RADIUS);
    world.overlap(shins, head, RADIUS).map(inside).map_or(Ok(()), Err)
}
