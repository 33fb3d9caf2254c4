use freerun_core::comfort::motion::{ArtificialMotion, Slipstream, Strength};
use freerun_core::math::Pose;
use glam::{Quat, Vec3, vec3};

use crate::{mean, peak, run, wave};

const HEAD: Vec3 = vec3(1.0, 1.6, -0.5);

fn vignette(rate: f32, origin: impl Fn(f32) -> Pose, head: impl Fn(f32) -> Vec3) -> Vec<(f32, f32)> {
    let (mut motion, mut strength) = (ArtificialMotion::default(), Strength::default());
    run(rate, 4.0, |time, dt| {
        motion.observe(origin(time), head(time), 1.0, dt);
        strength.follow(motion.discomfort(), dt);
        strength.0
    })
}

fn settled(origin: impl Fn(f32) -> Pose) -> f32 {
    mean(&vignette(90.0, origin, |_| HEAD), 2.0)
}

#[test]
fn real_head_motion_snap_turns_and_teleports_bring_no_vignette() {
    let place = Pose::turn_about(Vec3::splat(40.0), 1.0);
    assert_eq!(peak(&vignette(90.0, |_| place, |time| HEAD + Vec3::ONE * wave(1.0, time))), 0.0);
    assert_eq!(peak(&vignette(90.0, |time| Pose::turn_about(HEAD, (time * 4.0).floor() * 0.5), |_| HEAD)), 0.0);
    assert_eq!(peak(&vignette(90.0, |time| Pose::at(Vec3::X * (time * 2.0).floor() * 0.3), |_| HEAD)), 0.0);
}

#[test]
fn speed_acceleration_and_turning_each_bring_it() {
    let [walk, run, swing] = [1.5, 5.0, 15.0].map(|speed| settled(|time| Pose::at(Vec3::X * speed * time)));
    assert!(0.2 < walk && walk + 0.2 < run && run + 0.2 < swing, "{walk} {run} {swing}");
    let circling = settled(|time| Pose::at(vec3((5.0 * time).cos(), (5.0 * time).sin(), 0.0)));
    assert!(circling > run + 0.2, "the same speed on a curve gives {circling}");
    assert!(settled(|time| Pose::turn_about(HEAD, 2.0 * time)) > 0.9);
}

#[test]
fn a_tilt_brings_it_sooner_than_a_turn() {
    let about = |axis: Vec3| {
        settled(|time| {
            Pose::at(HEAD) * Pose::new(Vec3::ZERO, Quat::from_axis_angle(axis, 0.8 * time)) * Pose::at(-HEAD)
        })
    };
    assert!(about(Vec3::Y) < 0.4 && about(Vec3::Z) > 0.99 && about(Vec3::X) > 0.99);
}

#[test]
fn it_eases_in_and_out_alike_at_any_rate_and_ends_at_nothing() {
    let [slow, fast] =
        [60.0, 144.0].map(|rate| vignette(rate, |time| Pose::at(Vec3::X * 20.0 * time.clamp(0.5, 1.5)), |_| HEAD));
    assert!(slow.windows(2).all(|pair| (pair[1].1 - pair[0].1).abs() < 0.16));
    assert!(peak(&slow) > 0.99 && (mean(&slow, 0.0) / mean(&fast, 0.0) - 1.0).abs() < 0.03);
    assert_eq!(mean(&slow, 3.2), 0.0);
}

#[test]
fn a_broken_pose_or_an_empty_frame_is_passed_over() {
    let mut motion = ArtificialMotion::default();
    for (x, dt) in [(0.0, 0.01), (f32::NAN, 0.01), (0.0, 0.01), (1.0, 0.0), (1.0, 0.01), (1.0, 0.01)] {
        motion.observe(Pose::at(Vec3::X * x), HEAD, 1.0, dt);
        assert_eq!(motion.discomfort(), 0.0);
    }
}

#[test]
fn the_slipstream_follows_a_loop_without_spinning() {
    let mut stream = Slipstream::default();
    for (_, direction) in run(90.0, 7.0, |time, _| vec3(0.0, time.sin(), -time.cos())) {
        stream.advance(direction * 20.0, 1.0 / 90.0);
        assert!((stream.rotation * Vec3::NEG_Z).distance(direction) < 2e-3);
        assert!((stream.rotation * Vec3::X).distance(Vec3::X) < 1e-3);
    }
}
