//! Pads and wind, and all three in a map.

use freerun_core::moves::State::*;
use freerun_core::output::Event;
use freerun_core::volumes::{Effect, Pad};
use freerun_harness::extremes::Extremes;
use freerun_map::{Level, Options};
use freerun_sim::scene::Scene;
use glam::{Quat, Vec2, Vec3, vec3};

use crate::{Trial, turns};

const PAD: Pad = Pad { direction: Vec3::Y, speed: 12.0, target: None, arc_height: 2.0 };

fn launches(trial: &mut Trial) -> usize {
    std::iter::from_fn(|| trial.sim.player.next_event()).filter(|event| matches!(event, Event::Launched { .. })).count()
}

#[test]
fn an_aimed_arc_arrives_in_any_gravity_at_any_tick_rate() {
    for (turn, rate) in turns().into_iter().zip([60, 120, 72]) {
        for (gravity, damping) in [(9.8, 0.0), (1.6, 0.0), (20.0, 0.0), (9.8, 0.3), (0.0, 0.0)] {
            for target in [vec3(0.0, 8.0, -3.0), vec3(25.0, 0.0, 10.0), vec3(-6.0, -15.0, 0.0)] {
                let mut trial = Trial::new(turn, Vec3::ZERO, rate);
                (trial.sim.gravity, trial.sim.damping) = (gravity, damping);
                trial.fill(
                    Vec3::splat(-0.5),
                    Vec3::splat(0.5),
                    Effect::Pad(Pad { target: Some(turn * target), ..PAD }),
                );
                trial.launch(vec3(9.0, -5.0, 3.0));
                let path = trial.run(8.0);
                let to_step = |pair: &[Vec3]| {
                    let step = pair[1] - pair[0];
                    target
                        .distance(pair[0] + step * (step.dot(target - pair[0]) / step.length_squared()).clamp(0.0, 1.0))
                };
                let miss = path.windows(2).map(to_step).smallest();
                assert!(miss < if damping > 0.0 { 0.15 } else { 0.01 }, "{gravity} {damping} {target}: {miss}");
            }
        }
    }
}

#[test]
fn a_small_pad_is_met_once_at_every_speed_and_height_of_the_body() {
    for speed in [3.0, 17.0, 31.0, 40.0] {
        for height in (0..17).map(|step| 0.1 + step as f32 * 0.1) {
            let mut trial = Trial::new(Quat::IDENTITY, Vec3::ZERO, 60);
            trial.sim.gravity = 0.0;
            let (at, half) = (vec3(0.0, height, -2.0 - height), vec3(0.2, 0.2, 0.005));
            trial.fill(at - half, at + half, Effect::Pad(Pad { direction: Vec3::X, speed: 2.0, ..PAD }));
            trial.launch(Vec3::NEG_Z * speed);
            trial.run(5.0 / speed);
            assert_eq!(launches(&mut trial), 1, "{speed} {height}");
            assert!((trial.velocity().z / -speed - 1.0).abs() < 0.002);
        }
    }
}

#[test]
fn a_pad_ends_a_stomp_or_a_wall_run_and_leaves_a_script_that_has_control_alone() {
    for (state, is_launched) in [(Stomp, true), (WallRun, true), (External, false)] {
        let mut trial = Trial::new(Quat::IDENTITY, Vec3::Y * 2.0, 90);
        trial.build(vec3(0.35, -9.0, -30.0), vec3(2.0, 30.0, 9.0));
        trial.launch(vec3(0.0, 0.0, -8.0));
        trial.input.move_stick = Vec2::new(0.4, 0.9);
        trial.run(0.05);
        trial.input.stomp = state == Stomp;
        trial.sim.player.set_external(state == External);
        trial.run(0.05);
        assert_eq!(trial.sim.player.state(), state);
        let before = trial.velocity();
        trial.fill(Vec3::splat(-9.0), Vec3::splat(9.0), Effect::Pad(PAD));
        trial.run(2.0 / 90.0);
        assert_eq!(trial.velocity().y > 11.5, is_launched, "{state:?}");
        assert!(state == Stomp || (trial.velocity().z / before.z - 1.0).abs() < 0.02);
    }
}

#[test]
fn a_player_who_stays_on_a_weak_pad_is_launched_each_time_that_they_stall() {
    let mut trial = Trial::new(Quat::IDENTITY, Vec3::ZERO, 90);
    trial.build(vec3(-9.0, -1.0, -9.0), vec3(9.0, 0.0, 9.0));
    trial.fill(vec3(-1.0, 0.0, -1.0), vec3(1.0, 0.1, 1.0), Effect::Pad(Pad { speed: 4.9, ..PAD }));
    trial.run(3.5);
    assert_eq!(launches(&mut trial), 4);
}

#[test]
fn an_updraught_lifts_in_any_gravity() {
    for turn in turns() {
        let mut trial = Trial::new(turn, Vec3::ZERO, 90);
        trial.build(vec3(-9.0, -1.0, -9.0), vec3(9.0, 0.0, 9.0));
        trial.run(0.2);
        trial.fill(Vec3::splat(-90.0), Vec3::splat(90.0), Effect::Wind(turn * Vec3::Y * 11.0));
        trial.run(8.0);
        assert!(trial.velocity().distance(Vec3::Y * 1.2) < 0.01, "{}", trial.velocity());
    }
}

fn brush_entity(keys: &str, [x, y, z]: [i32; 3], [far_x, far_y, far_z]: [i32; 3]) -> String {
    let face = |[x, y, z]: [i32; 3], [a, b]: [[i32; 3]; 2]| {
        let point = |[dx, dy, dz]: [i32; 3]| format!("( {} {} {} )", x + dx, y + dy, z + dz);
        format!("{} {} {} any 0 0 0 1 1\n", point([0; 3]), point(a), point(b))
    };
    let pairs = [[[0, 1, 0], [0, 0, 1]], [[0, 0, 1], [1, 0, 0]], [[1, 0, 0], [0, 1, 0]]];
    let faces = pairs.map(|[a, b]| face([x, y, z], [a, b]) + &face([far_x, far_y, far_z], [b, a]));
    format!("{{\n{keys}\n{{\n{}}}\n}}\n", faces.concat())
}

#[test]
fn a_maps_pad_throws_the_player_through_its_wind_into_its_water() {
    let text = [
        brush_entity(r#""classname" "freerun_pad" "target" "pool""#, [-32, -32, 0], [32, 32, 8]),
        brush_entity(r#""classname" "freerun_wind" "direction" "0 1 0" "speed" "64""#, [64, -99, 0], [999, 99, 999]),
        brush_entity(r#""classname" "freerun_water""#, [200, -300, -300], [900, 300, 0]),
        r#"{ "classname" "info_target" "targetname" "pool" "origin" "320 0 0" }"#.into(),
    ];
    let level = Level::read(text.concat().as_bytes(), &Options::default()).unwrap();
    assert_eq!(level.problems, []);
    let mut trial = Trial::new(Quat::IDENTITY, Vec3::ZERO, 90);
    trial.sim.scene.volumes = Scene::of(&level).volumes;
    let splash = trial.run(7.0).into_iter().find(|feet| feet.y < 0.0).unwrap();
    assert!((splash.z - 10.0).abs() < 0.1 && splash.x > 0.5, "{splash}");
    assert!(trial.states == [Airborne, Swim] && (trial.eyes() - 0.25).abs() < 0.01);
}
