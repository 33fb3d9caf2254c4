use freerun_core::fingers::{Animator, FINGERTIP, HandModel, Holding, INDEX, Intent, Joints, Shape, Solid, THUMB};
use freerun_core::input::Side;
use freerun_core::math::Pose;
use freerun_harness::extremes::Extremes;
use glam::{Quat, Vec3, Vec4};

use crate::synthetic::{FIST, Noise, OPEN, PINCH};

const FINGER_RADIUS: f32 = 0.0094;

/// A skeleton that was modelled at some odd place and angle.
struct Drawn {
    rest: Joints,
    animator: Animator,
}

impl Drawn {
    fn new(side: Side, rest: Joints) -> Self {
        let mut noise = Noise(7);
        let anywhere = Pose::new(noise.vector(), noise.rotation());
        let rest = rest.map(|point| anywhere.to_world(point));
        Self { rest, animator: Animator::new(HandModel::new(&rest, side, true).unwrap()) }
    }

    fn settle(&mut self, intent: Intent) -> Joints {
        let frames: Vec<_> = std::iter::from_fn(|| self.animator.update(&intent, 1.0 / 90.0)).take(90).collect();
        assert!(frames.len() < 45, "it comes to rest");
        frames.last().expect("it moves").apply(&self.rest)
    }
}

fn gap(solid: &Solid, points: &[Vec3]) -> f32 {
    let samples = points.windows(2).flat_map(|bone| (0..=10).map(|step| bone[0].lerp(bone[1], step as f32 / 10.0)));
    samples.map(|point| solid.distance(point)).smallest() - FINGER_RADIUS
}

#[test]
fn the_trigger_curls_the_index_finger_and_the_grip_the_others() {
    for side in Side::BOTH {
        let mut hand = Drawn::new(side, OPEN.joints(side));
        let by_trigger = [0.0, 0.3, 0.6, 1.0].map(|trigger| hand.settle(Intent { trigger, ..Intent::default() }));
        let by_grip = [0.0, 0.3, 0.6, 1.0].map(|grip| hand.settle(Intent { grip, ..Intent::default() }));
        for (poses, moving, still) in [(by_trigger, INDEX, 3), (by_grip, 3, INDEX)] {
            assert!(poses.windows(2).all(|pair| pair[1].extension(moving) < pair[0].extension(moving) - 0.05));
            assert!(poses[3].extension(moving) < 0.45 && poses[3].extension(still) > 0.9);
        }
    }
}

#[test]
fn the_rest_pose_makes_no_difference() {
    for side in Side::BOTH {
        let intent = Intent { trigger: 0.4, grip: 0.8, ..Intent::default() };
        let [from_open, from_fist] = [OPEN, FIST].map(|rest| Drawn::new(side, rest.joints(side)).settle(intent));
        for finger in INDEX..5 {
            assert!(from_open.digits[finger][3].distance(from_fist.digits[finger][3]) < 1e-3);
        }
    }
}

#[test]
fn a_pointing_fingertip_is_at_the_touch_point() {
    let like_touch = Pose::new(Vec3::new(0.007, -0.075, -0.07), Quat::from_rotation_x(-1.05));
    for (side, aim) in Side::BOTH.into_iter().flat_map(|side| [(side, like_touch), (side, Pose::IDENTITY)]) {
        let joints =
            Drawn::new(side, OPEN.joints(side)).settle(Intent { pointing: true, aim: Some(aim), ..Intent::default() });
        let [knuckle, .., tip] = joints.digits[INDEX];
        assert!(tip.distance(aim.to_world(Vec3::NEG_Z * FINGERTIP)) < 1e-3);
        assert!((tip - knuckle).angle_between(aim.forward()) < 0.01);
        assert!(joints.extension(3) < 0.45);
    }
}

#[test]
fn tracked_fingers_are_drawn_where_they_are() {
    for (side, shape) in Side::BOTH.into_iter().flat_map(|side| [(side, PINCH), (side, FIST)]) {
        let real = shape.joints(side);
        let drawn = Drawn::new(side, OPEN.joints(side)).settle(Intent { tracked: Some(real), ..Intent::default() });
        for finger in INDEX..5 {
            assert!(real.grip(side).to_world(drawn.digits[finger][3]).distance(real.digits[finger][3]) < 1e-3);
        }
    }
}

#[test]
fn fingers_stop_on_things_of_every_shape_from_any_side() {
    let mut noise = Noise(3);
    let rock: Vec<_> = (0..60).map(|_| noise.vector().normalize() * Vec3::new(0.09, 0.06, 0.07)).collect();
    let shapes = [
        Shape::Capsule { radius: 0.035, half_length: 0.0 },
        Shape::Capsule { radius: 0.12, half_length: 0.0 },
        Shape::Capsule { radius: 0.02, half_length: 0.3 },
        Shape::Cylinder { radius: 0.04, half_height: 0.1 },
        Shape::Box { half_size: Vec3::splat(0.2) },
        Shape::Box { half_size: Vec3::new(0.1, 0.015, 0.14) },
        Shape::hull(&rock).unwrap(),
    ];
    for (side, shape) in Side::BOTH.into_iter().flat_map(|side| shapes.clone().map(|shape| (side, shape))) {
        let mut touching = 0;
        for _ in 0..100 {
            // The grip is anywhere from 2 cm inside the surface to 4 cm off it.
            let (direction, height) = (noise.vector().normalize(), 0.01 + 0.03 * noise.number());
            let alone = Solid(vec![(Pose::IDENTITY, shape.clone())]);
            let outwards = (0..).map(|step| direction * step as f32 * 1e-3);
            let place = outwards.into_iter().find(|&place| alone.distance(place) >= height).unwrap();
            let grip = Pose::new(place, noise.rotation());

            let mut hand = Drawn::new(side, OPEN.joints(side));
            hand.animator.grasp(&alone, grip, 1.0);
            let joints =
                hand.settle(Intent { holding: Holding::Solid, ..Intent::default() }).map(|it| grip.to_world(it));
            let gaps = [0, 1, 2, 3, 4].map(|digit| gap(&alone, &joints.digits[digit][usize::from(digit == THUMB)..]));
            assert!(gaps.iter().all(|&gap| gap > -0.006), "{gaps:?} {grip:?} {shape:?}");
            touching += gaps.iter().filter(|&&gap| gap < 0.002).count();
        }
        println!("{touching} of 500 digits touch");
        assert!(touching >= 425, "{shape:?}: {touching}");
    }
}

#[test]
fn a_hull_has_the_faces_of_its_points() {
    let grid = (0..27).map(|index| Vec3::new((index % 3) as f32, (index / 3 % 3) as f32, (index / 9) as f32) - 1.0);
    let Some(Shape::Convex { planes }) = Shape::hull(&grid.collect::<Vec<_>>()) else { panic!("no hull") };
    assert!(planes.iter().all(|plane| plane.abs().element_sum() == 2.0 && plane.w == 1.0), "{planes:?}");
    for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        assert!(planes.contains(&Vec4::from((normal, 1.0))));
    }
    for points in [&[][..], &[Vec3::ONE; 5], &[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::ONE.with_z(0.0)], &[Vec3::NAN; 4]] {
        assert!(Shape::hull(points).is_none());
    }
}
