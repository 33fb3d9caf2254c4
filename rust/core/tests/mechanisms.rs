//! Mechanisms' logic, with no engine.

use freerun_core::mechanisms::{Click, Clicks, Drive, Rail, Spec, Switch};
use glam::Vec3;

fn lever() -> Spec {
    Spec { rail: Rail::Hinge(Vec3::X), min: -60.0, max: 60.0, detent_spacing: 30.0, ..Spec::default() }
}

fn clicks_of(spec: &Spec, values: impl IntoIterator<Item = f32>) -> Vec<Click> {
    let (mut clicks, mut told) = (Clicks::default(), Vec::new());
    values.into_iter().for_each(|value| clicks.update(spec, value, |click| told.push(click)));
    told
}

#[test]
fn a_hand_that_shakes_on_a_detent_or_an_end_makes_one_click() {
    let shaking = |at: f32| (0..200).map(move |tick| (at + 1.9 * (tick as f32).sin()).min(60.0));
    let values = [15.0].into_iter().chain(shaking(30.0)).chain(shaking(58.5));
    assert_eq!(clicks_of(&lever(), values), [Click::Detent(30.0), Click::Detent(60.0), Click::Max]);
}

#[test]
fn detents_that_are_passed_in_one_tick_are_told_in_order() {
    let passed = [30.0, 0.0, -30.0].map(Click::Detent);
    assert_eq!(clicks_of(&lever(), [40.0, -50.0]), passed);
}

#[test]
fn a_spring_brings_it_to_rest_without_overshooting_at_any_rate() {
    let spec = Spec { spring: 500.0, friction: 180.0, rest: 10.0, detent_spacing: 0.0, ..lever() };
    for rate in [30, 60, 90, 240] {
        let (mut drive, mut value, mut speed, dt) = (Drive::default(), 60.0, 0.0, 1.0 / rate as f32);
        for _ in 0..2 * rate {
            speed = drive.step(&spec, value, speed, 0.0, dt);
            value += speed * dt;
            assert!(value > 9.9, "{value} at {rate} Hz");
        }
        assert!(drive.is_settled(&spec, value), "{value} at {rate} Hz");
    }
}

#[test]
fn a_motor_that_is_held_back_gives_up() {
    let (spec, mut drive) = (Spec { motor_speed: 90.0, ..lever() }, Drive::default());
    drive.move_to(60.0);
    let ticks = (0..900).take_while(|_| drive.step(&spec, 15.0, 0.0, 0.0, 1.0 / 90.0) > 0.0).count();
    assert!((89..=92).contains(&ticks), "{ticks}");
}

#[test]
fn a_button_that_bounces_right_out_is_pressed_once() {
    let mut switch = Switch::default();
    let depths = [0.6, 1.0, 0.0, 0.0, 1.0, 0.3, 0.8].into_iter().chain([0.0; 9]);
    assert_eq!(depths.filter_map(|depth| switch.update(depth, 1.0 / 90.0)).collect::<Vec<_>>(), [true, false]);
}
