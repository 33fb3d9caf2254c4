//! Notices meshes of very small triangles. An engine tests each triangle that a query's bounds hold, so on such a mesh
//! a wide shape takes many milliseconds, while a ray stays cheap.

use std::collections::HashMap;

use freerun_core::world::{BodyId, Capsule, Hit};
use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::ShapeType;
use godot::prelude::*;

use super::bodies::rid_of;

/// In m²: half of a 25 cm square.
const SMALL_TRIANGLE: f32 = 0.03;
/// A body with fewer small triangles than this is quick to test whole.
const MANY: usize = 4000;
/// A body is judged by this many of its shapes, and a mesh by this many of its triangles.
const SAMPLE: usize = 128;
/// The mesh, or others like it, is taken to go on for this many metres from where it was met.
const SPREAD: f32 = 10.0;
const MOST_KNOWN: usize = 4096;

#[derive(Default)]
pub struct DenseMeshes {
    is_dense: HashMap<Rid, bool>,
    last_met: Option<Hit>,
}

impl DenseMeshes {
    /// To be called with whatever a query finds.
    pub fn meet(&mut self, hit: Hit) {
        let Some(rid) = rid_of(hit.body) else { return };
        if self.is_dense.len() > MOST_KNOWN {
            self.is_dense.clear();
        }
        if *self.is_dense.entry(rid).or_insert_with(|| small_triangles_of_body(rid) >= MANY) {
            self.last_met = Some(hit);
        }
    }

    /// The dense body that was last met, if that was near `shape`. It may be gone by now.
    pub fn near(&self, shape: Capsule) -> Option<BodyId> {
        let is_near = |hit: &Hit| shape.nearest_on_axis(hit.point).distance(hit.point) < shape.radius + SPREAD;
        self.last_met.filter(is_near).map(|hit| hit.body)
    }
}

/// Estimates the sum of `count` over `0..total` from an even sample.
fn sampled(total: usize, count: impl Fn(usize) -> usize) -> usize {
    let stride = total.div_ceil(SAMPLE).max(1);
    (0..total).step_by(stride).map(count).sum::<usize>() * stride
}

fn small_triangles_of_body(body: Rid) -> usize {
    let mut server = PhysicsServer3D::singleton();
    let Some(state) = server.body_get_direct_state(body) else { return 0 };
    sampled(server.body_get_shape_count(body) as usize, |index| {
        let shape = server.body_get_shape(body, index as i32);
        let basis = || state.get_transform().basis * server.body_get_shape_transform(body, index as i32).basis;
        let field = |key: &str| Some(server.shape_get_data(shape).try_to::<VarDictionary>().ok()?.get_or_nil(key));
        let count = match server.shape_get_type(shape) {
            ShapeType::CONCAVE_POLYGON => {
                field("faces").and_then(|faces| faces.try_to().ok()).map(|faces| small_triangles(&faces, basis()))
            }
            ShapeType::HEIGHTMAP if is_small(basis(), Vector3::RIGHT, Vector3::BACK) => {
                field("heights").and_then(|heights| heights.try_to::<PackedFloat32Array>().ok()).map(|it| 2 * it.len())
            }
            _ => None,
        };
        count.unwrap_or(0)
    })
}

fn small_triangles(faces: &PackedVector3Array, basis: Basis) -> usize {
    let (triangles, _) = faces.as_slice().as_chunks::<3>();
    sampled(triangles.len(), |index| {
        let [a, b, c] = triangles[index];
        usize::from(is_small(basis, b - a, c - a))
    })
}

fn is_small(basis: Basis, edge: Vector3, other_edge: Vector3) -> bool {
    (basis * edge).cross(basis * other_edge).length() / 2.0 < SMALL_TRIANGLE
}
