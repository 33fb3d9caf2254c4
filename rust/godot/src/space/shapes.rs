//! Query shapes, kept by size, since making or resizing one costs more than the query.

use freerun_core::hands::Prop;
use freerun_core::math::Pose;
use freerun_core::world::Capsule;
use freerun_routes::Segment;
use glam::{Quat, Vec3};
use godot::classes::{CapsuleShape3D, PhysicsServer3D, Shape3D, SphereShape3D};
use godot::prelude::*;

use crate::convert::ToGlam;
use crate::support::physics_engine;

const KEPT: usize = 48;
/// Sizes are counted in these many metres, so that rounding does not make a new shape.
const GRAIN: f32 = 2e-4;

/// The share of an overlap that Godot Physics corrects in one tick. Its own is 0.8.
const SOLVER_BIAS: f32 = 0.1;

/// The most recently used come first.
#[derive(Default)]
pub struct Shapes(Vec<((u32, u32), Rid, Gd<Shape3D>)>);

impl Shapes {
    pub fn get(&mut self, capsule: Capsule) -> Rid {
        let grains = |metres: f32| (metres / GRAIN).round() as u32;
        let size = (grains(capsule.radius).max(1), grains(capsule.a.distance(capsule.b)));
        let index = self.0.iter().position(|(known, ..)| *known == size).unwrap_or_else(|| {
            self.0.truncate(KEPT - 1);
            let shape = new_shape(size.0 as f32 * GRAIN, size.1 as f32 * GRAIN);
            // With physics on its own thread the size is only queued, until something is read back.
            PhysicsServer3D::singleton().shape_get_type(shape.get_rid());
            self.0.push((size, shape.get_rid(), shape));
            self.0.len() - 1
        });
        self.0[..=index].rotate_right(1);
        self.0[0].1
    }
}

/// `length` is that of the middle segment.
pub fn new_shape(radius: f32, length: f32) -> Gd<Shape3D> {
    if length == 0.0 {
        let mut sphere = SphereShape3D::new_gd();
        sphere.set_radius(radius);
        return sphere.upcast();
    }
    let mut capsule = CapsuleShape3D::new_gd();
    capsule.set_radius(radius);
    capsule.set_height(length + 2.0 * radius);
    capsule.upcast()
}

/// The shape for the player's own body.
///
/// Godot Physics finds a false contact between a capsule's side and a hull's corner that is a few centimetres away,
/// and measures it to the capsule's end. Corrected at the usual rate, that would put the player through the floor.
pub fn body_capsule() -> Gd<CapsuleShape3D> {
    let mut capsule = CapsuleShape3D::new_gd();
    // Jolt has no such setting, and warns of it.
    if ["DEFAULT", "GodotPhysics3D"].contains(&physics_engine().as_str()) {
        capsule.set_custom_solver_bias(SOLVER_BIAS);
    }
    capsule
}

/// Where a shape from [`new_shape`] must be to lie on `capsule`.
pub fn pose_of(capsule: Capsule) -> Pose {
    Pose::new(capsule.center(), Quat::from_rotation_arc(Vec3::Y, (capsule.b - capsule.a).normalize_or(Vec3::Y)))
}

/// Roughly a body's shapes, in its own space.
pub fn bounds(body: Rid, scale: Vector3) -> Capsule {
    let server = PhysicsServer3D::singleton();
    let boxes = (0..server.body_get_shape_count(body)).filter_map(|index| {
        let local = shape_box(&server.shape_get_data(server.body_get_shape(body, index)))?;
        Some(server.body_get_shape_transform(body, index).scaled(scale) * local)
    });
    let all = boxes.filter(|it| it.is_finite()).reduce(Aabb::merge).unwrap_or_default();
    Prop::bounds_of(all.position.glam(), all.end().glam())
}

/// From the server's data for a box, a sphere, a hull, or a capsule or cylinder.
fn shape_box(data: &Variant) -> Option<Aabb> {
    let half = match data.get_type() {
        VariantType::VECTOR3 => data.to(),
        VariantType::FLOAT => Vector3::splat(data.to()),
        VariantType::PACKED_VECTOR3_ARRAY => {
            let points = data.to::<PackedVector3Array>();
            return points.as_slice().iter().map(|&point| Aabb::new(point, Vector3::ZERO)).reduce(Aabb::merge);
        }
        _ => {
            let sizes = data.try_to::<VarDictionary>().ok()?;
            let [radius, height] = ["radius", "height"].map(|key| sizes.get_or_nil(key).try_to::<f32>().ok());
            Vector3::new(radius?, height? / 2.0, radius?)
        }
    };
    Some(Aabb::new(-half, half * 2.0))
}

/// The same shape as the routes crate knows it, which does not depend on the core.
pub fn segment(capsule: Capsule) -> Segment {
    Segment { a: capsule.a, b: capsule.b, radius: capsule.radius }
}
