//! What is inside a volume.

use std::f32::consts::PI;

use freerun_core::volumes::{Region, Shape, Volume};
use glam::{Affine3A, Quat, Vec3, vec3};
use proptest::prelude::*;
use rapier3d::parry::transformation::convex_hull;
use rapier3d::prelude::{Pose, SharedShape};

use crate::WATER;

fn point() -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(-1.0_f32..1.0).prop_map(Vec3::from)
}

fn corners(size: Vec3) -> Vec<Vec3> {
    (0..8).map(|bits| (Vec3::from([1, 2, 4].map(|bit| f32::from(bits & bit > 0))) - 0.5) * size).collect()
}

proptest! {
    #[test]
    fn every_shape_holds_what_rapier_says_however_it_is_turned_and_stretched(
        cloud in prop::collection::vec(point(), 8..60), probes in prop::collection::vec(point(), 20), turn in point(),
    ) {
        let transform = Affine3A::from_scale_rotation_translation(vec3(3.0, 0.5, 7.0), Quat::from_scaled_axis(turn * 3.0), turn * 50.0);
        let hull = SharedShape::convex_hull(&cloud).unwrap();
        let (points, triangles) = convex_hull(&cloud);
        for (shape, reference) in [
            (Shape::Box(vec3(1.0, 1.6, 0.8)), SharedShape::cuboid(0.5, 0.8, 0.4)),
            (Shape::Sphere(0.8), SharedShape::ball(0.8)),
            (Shape::Capsule { radius: 0.5, height: 1.8 }, SharedShape::capsule_y(0.4, 0.5)),
            (Shape::Cylinder { radius: 0.7, height: 1.0 }, SharedShape::cylinder(0.5, 0.7)),
            (Shape::Hull(cloud), hull.clone()),
            (Shape::Mesh(triangles.iter().flatten().map(|&corner| points[corner as usize]).collect()), hull.clone()),
        ] {
            let volume = Volume::new(0, WATER, Region::new(&[(Affine3A::IDENTITY, shape.clone())]), transform);
            for &probe in &probes {
                let is_inside = |scale: f32| corners(Vec3::splat(scale)).into_iter().map(|by| reference.contains_point(&Pose::IDENTITY, probe + by)).collect::<Vec<_>>();
                let around = is_inside(0.01);
                if around.iter().all(|&it| it == around[0]) {
                    prop_assert_eq!(volume.contains(transform.transform_point3(probe)), around[0], "{:?} {}", shape, probe);
                }
            }
        }
    }
}

#[test]
fn a_shapes_volume_is_measured_to_a_few_percent() {
    for (shape, volume) in [
        (Shape::Box(vec3(1.0, 2.0, 3.0)), 6.0),
        (Shape::Sphere(0.5), PI / 6.0),
        (Shape::Cylinder { radius: 1.0, height: 0.1 }, PI / 10.0),
        (Shape::Capsule { radius: 0.5, height: 2.0 }, PI / 6.0 + PI / 4.0),
        (Shape::Hull(corners(vec3(4.0, 18.0, 0.01))), 0.72),
    ] {
        let measured = Region::new(&[(Affine3A::IDENTITY, shape.clone())]).volume();
        assert!((measured / volume - 1.0).abs() < 0.04, "{shape:?}: {measured}");
    }
}

#[test]
fn what_is_flat_or_not_finite_holds_nothing() {
    let ball = (Affine3A::IDENTITY, Shape::Sphere(1.0));
    for (shape, transform) in [
        ((Affine3A::IDENTITY, Shape::Hull(corners(vec3(1.0, 0.0, 1.0)))), Affine3A::IDENTITY),
        ((Affine3A::IDENTITY, Shape::Hull(Vec::new())), Affine3A::IDENTITY),
        ((Affine3A::IDENTITY, Shape::Box(Vec3::NAN)), Affine3A::IDENTITY),
        ((Affine3A::ZERO, Shape::Sphere(1.0)), Affine3A::IDENTITY),
        (ball.clone(), Affine3A::ZERO),
        (ball, Affine3A::NAN),
    ] {
        assert!(!Volume::new(0, WATER, Region::new(&[shape]), transform).contains(Vec3::ZERO));
    }
}
