//! The broad phase of a platform's crush test: one box query, which finds nothing in most ticks.

use godot::classes::{AnimatableBody3D, BoxShape3D, PhysicsShapeQueryParameters3D};
use godot::prelude::*;

use super::crush::{Body, Role};
use crate::support::name;

const MAX_RESULTS: i32 = 64;
/// The platform is measured again after this many queries, since nothing tells it that a shape has changed.
const REFRESH_INTERVAL: u32 = 30;
/// The list of ignored bodies starts afresh at this length, so that it can't grow for ever.
const MAX_IGNORED: usize = 256;
/// The box reaches this many metres beyond the next move, rounded up to a multiple so that it is seldom resized.
const MARGIN: f32 = 0.05;

pub struct NearbyBodies {
    query: Gd<PhysicsShapeQueryParameters3D>,
    shape: Gd<BoxShape3D>,
    size: Vector3,
    /// Round the platform's shapes, in its own space.
    bounds: Aabb,
    queries_until_refresh: u32,
    /// The fixed bodies and players that it has met. Leaving them out makes a lift in a shaft as cheap as one in the open.
    ignored: Array<Rid>,
}

impl Default for NearbyBodies {
    fn default() -> Self {
        let (mut query, shape) = (PhysicsShapeQueryParameters3D::new_gd(), BoxShape3D::new_gd());
        query.set_shape(&shape);
        Self {
            query,
            shape,
            size: Vector3::ZERO,
            bounds: Aabb::default(),
            queries_until_refresh: 0,
            ignored: Array::new(),
        }
    }
}

impl NearbyBodies {
    /// The movable bodies that `platform` may touch if it moves by `motion`, in world space.
    pub fn find(&mut self, platform: &Gd<AnimatableBody3D>, motion: Vector3) -> Vec<Body> {
        let mut found: Vec<Body> = Vec::new();
        let space = platform.get_world_3d().and_then(|world| world.get_direct_space_state());
        let Some(mut space) = space.filter(|_| self.place(platform, motion)) else { return found };
        // Each result is one shape, so a full list may hide some bodies. Those seen are left out of the next query.
        let mut seen: Vec<Rid> = Vec::new();
        loop {
            let hits = space.intersect_shape_ex(&self.query).max_results(MAX_RESULTS).done();
            let before = seen.len();
            for hit in hits.iter_shared() {
                let Some(rid) = hit.get(name!("rid")).and_then(|rid| rid.try_to().ok()) else { continue };
                if seen.contains(&rid) {
                    continue;
                }
                seen.push(rid);
                match Role::of(hit.get(name!("collider")).and_then(|collider| collider.try_to().ok())) {
                    Role::Movable(node) => found.push(Body { rid, transform: node.get_global_transform() }),
                    Role::Fixed | Role::Player => self.ignored.push(rid),
                    Role::Frozen => {}
                }
            }
            if hits.len() < MAX_RESULTS as usize || seen.len() == before {
                break;
            }
            self.query.set_exclude(&self.ignored.iter_shared().chain(seen.iter().copied()).collect());
        }
        if !seen.is_empty() {
            self.query.set_exclude(&self.ignored);
        }
        found
    }

    /// Fits the box round the platform and its move. False if they have no finite place.
    fn place(&mut self, platform: &Gd<AnimatableBody3D>, motion: Vector3) -> bool {
        if self.queries_until_refresh == 0 {
            self.queries_until_refresh = REFRESH_INTERVAL;
            self.bounds = bounds_of(platform);
            if self.ignored.len() >= MAX_IGNORED {
                self.ignored.clear();
                self.query.set_exclude(&self.ignored);
            }
        }
        self.queries_until_refresh -= 1;
        let transform = platform.get_global_transform();
        let reach = (motion.length() / MARGIN).ceil() * MARGIN + MARGIN;
        let scale = Vector3::from_array(transform.basis.to_cols().map(Vector3::length));
        let size = self.bounds.size * scale + Vector3::splat(2.0 * reach);
        if !(size.is_finite() && transform.is_finite()) || transform.basis.determinant().abs() < 1e-9 {
            return false;
        }
        if !(size - self.size).is_zero_approx() {
            self.size = size;
            self.shape.set_size(size);
        }
        self.query.set_transform(Transform3D::new(transform.basis.orthonormalized(), transform * self.bounds.center()));
        true
    }
}

fn bounds_of(platform: &Gd<AnimatableBody3D>) -> Aabb {
    let owners = platform.clone().get_shape_owners();
    let shapes = owners.as_slice().iter().map(|owner| owner.cast_unsigned()).flat_map(|owner| {
        (0..platform.shape_owner_get_shape_count(owner)).filter_map(move |index| {
            // Scripts can measure a shape only by its debug mesh, which the shape keeps.
            let mesh = platform.shape_owner_get_shape(owner, index)?.get_debug_mesh()?;
            Some(platform.shape_owner_get_transform(owner) * mesh.get_aabb())
        })
    });
    shapes.reduce(Aabb::merge).unwrap_or_default()
}
