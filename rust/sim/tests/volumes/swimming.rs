use freerun_core::moves::State::*;
use freerun_harness::extremes::Extremes;
use glam::{Quat, Vec2, Vec3, vec3};

use crate::{Trial, WATER, turns};

const FLOATING: f32 = -1.4;

fn floating(turn: Quat) -> Trial {
    let mut trial = Trial::new(turn, Vec3::Y * (FLOATING - 0.01), 90);
    trial.flood();
    trial
}

#[test]
fn players_of_any_height_and_scale_come_up_to_the_same_eye_level_without_bobbing() {
    for turn in turns() {
        for (eyes, scale, seated) in
            [(1.1, 1.0, false), (1.95, 1.0, false), (1.2, 1.0, true), (1.65, 0.5, false), (1.65, 3.0, false)]
        {
            let mut trial = Trial::new(turn, Vec3::Y * 2.0, 72);
            trial.flood();
            trial.stand(eyes, scale);
            trial.sim.settings.seated = seated;
            let path = trial.run(9.0);
            let rise = path.windows(2).skip_while(|pair| pair[1].y < pair[0].y);
            assert!(rise.map(|pair| pair[0].y - pair[1].y).largest() < 1e-4, "{eyes} {scale}");
            assert!((trial.eyes() - 0.25 * scale).abs() < 0.005, "{eyes} {scale}: {}", trial.eyes());
            assert_eq!(trial.states, [Airborne, Swim]);
        }
    }
}

#[test]
fn a_swimmer_who_has_sat_down_holds_jump_to_come_up() {
    let mut trial = floating(Quat::IDENTITY);
    trial.run(0.5);
    for step in 0..45 {
        trial.stand(1.65 - step as f32 * 0.01, 1.0);
        trial.run(1.0 / 90.0);
    }
    trial.run(2.0);
    assert!(trial.sim.player.volumes.is_head_under());
    trial.input.jump = true;
    trial.run(2.5);
    assert!((trial.eyes() - 0.25).abs() < 0.01, "{}", trial.eyes());
}

#[test]
fn every_edge_from_a_step_to_the_limit_is_climbed_by_the_stick_and_none_above() {
    for turn in turns() {
        for top in (0..24).map(|step| FLOATING + 0.08 + step as f32 * 0.1) {
            let mut trial = floating(turn);
            trial.build(vec3(-9.0, -9.0, -30.0), vec3(9.0, top, -1.0));
            trial.input.move_stick = Vec2::new(0.3, 0.95);
            trial.run(3.0);
            let is_out = trial.states.last() == Some(&Grounded) && (trial.feet().y - top).abs() < 0.01;
            assert_eq!(is_out, top < 0.8, "{top}: {:?} at {}", trial.states, trial.feet());
            assert!(trial.states.len() <= 3, "{top}: {:?}", trial.states);
        }
    }
}

#[test]
fn nobody_climbs_out_when_it_is_forbidden_or_up_through_a_pier() {
    let mut forbidden = floating(Quat::IDENTITY);
    forbidden.build(vec3(-9.0, -9.0, -30.0), vec3(9.0, 0.3, -0.5));
    forbidden.sim.player.abilities.can_mantle = false;
    let mut under_a_pier = floating(Quat::IDENTITY);
    under_a_pier.build(vec3(-9.0, 0.55, -30.0), vec3(9.0, 0.7, 9.0));
    for mut trial in [forbidden, under_a_pier] {
        (trial.input.move_stick, trial.input.jump) = (Vec2::Y, true);
        trial.run(1.5);
        assert_eq!(trial.states, [Swim]);
    }
}

#[test]
fn any_depth_is_either_waded_or_swum_and_a_jump_in_the_shallows_is_a_jump() {
    for depth in (0..40).map(|step| 0.1 + step as f32 * 0.04) {
        let mut trial = Trial::new(Quat::IDENTITY, Vec3::Y * 0.5, 90);
        trial.flood();
        trial.build(vec3(-50.0, -9.0, -50.0), vec3(50.0, -depth, 50.0));
        trial.run(2.5);
        (trial.states, trial.input.move_stick) = (Vec::new(), Vec2::Y);
        trial.run(1.5);
        assert!(
            trial.states == [Grounded] && depth < 1.46 || trial.states == [Swim] && depth > 1.39,
            "{depth}: {:?}",
            trial.states
        );
        assert!(trial.velocity().length() > if depth < 0.4 { 4.99 } else { 2.4 }, "{depth}");
        assert!(trial.eyes() > 0.18);
        if depth < 1.2 {
            trial.input.jump = true;
            trial.run(2.5);
            assert_eq!(trial.states, [Grounded, Airborne, Grounded], "{depth}");
        }
    }
}

#[test]
fn stacked_and_adjoining_volumes_are_one_body_of_water() {
    let (mut whole, mut pieces) = (Trial::new(Quat::IDENTITY, Vec3::Y, 90), Trial::new(Quat::IDENTITY, Vec3::Y, 90));
    whole.flood();
    for (x, y) in [(-20.0, -1.0), (0.0, -1.0), (-20.0, -2.0), (0.0, -2.0)] {
        pieces.fill(vec3(x, y, -20.0), vec3(x + 20.0, y + 1.0, 20.0), WATER);
    }
    pieces.fill(vec3(-20.0, -20.0, -20.0), vec3(20.0, -1.7, 20.0), WATER);
    let apart = whole.run(5.0).into_iter().zip(pieces.run(5.0)).map(|(a, b)| a.distance(b));
    assert!(apart.largest() < 1e-3);
}

#[test]
fn a_stomp_plunges_and_a_launch_leaves_the_water() {
    let mut trial = Trial::new(Quat::IDENTITY, Vec3::Y * 3.0, 90);
    trial.flood();
    trial.input.stomp = true;
    trial.run(0.1);
    trial.input.stomp = false;
    assert!(trial.run(9.0).iter().any(|feet| feet.y < -4.0));
    trial.launch(Vec3::Y * 14.0);
    assert!(trial.run(1.0).iter().any(|feet| feet.y > 1.0));
    assert_eq!(trial.states, [Stomp, Swim, Airborne]);
}

#[test]
fn slow_motion_swims_the_same_way_and_input_that_is_off_swims_none() {
    let end = |time_scale: f32, disabled| {
        let mut trial = floating(Quat::IDENTITY);
        (trial.sim.time_scale, trial.input.disabled, trial.input.move_stick) = (time_scale, disabled, Vec2::Y);
        trial.input.stomp = true;
        trial.run(2.0 / time_scale);
        trial.feet()
    };
    assert!(end(1.0, false).distance(end(0.2, false)) < 0.05 && end(1.0, false).y < -3.0);
    assert!(end(1.0, true).distance(Vec3::Y * FLOATING) < 0.01);
}

#[test]
fn with_no_gravity_water_has_no_lift_and_is_left_through_any_side() {
    let mut trial = Trial::new(Quat::IDENTITY, Vec3::Y * -4.0, 90);
    trial.flood();
    trial.sim.gravity = 0.0;
    trial.run(1.0);
    assert!(trial.feet().distance(Vec3::Y * -4.0) < 1e-4);
    trial.input.head.as_mut().unwrap().rotation = Quat::from_rotation_x(1.2);
    trial.input.move_stick = Vec2::Y;
    trial.run(4.0);
    assert_eq!(trial.states, [Swim, Airborne]);
}
