//! Who can glide, and with what.

use freerun_core::input::InputFrame;
use freerun_core::math::{Pose, heading_of};
use freerun_core::moves::State::{Airborne, Glide};
use freerun_core::settings::Action;
use freerun_sim::Simulation;
use glam::{Quat, Vec2, Vec3, vec3};

use crate::person::*;

/// Has flown with `input` for long enough to settle.
fn flying(input: InputFrame) -> Simulation {
    let mut sim = among(&[], 90);
    play(&mut sim, 12.0, |_| input);
    assert_eq!(sim.player.state(), Glide);
    sim
}

fn heading(sim: &Simulation) -> f32 {
    heading_of(sim.motion().velocity).to_degrees()
}

#[test]
fn everyone_can_glide_dive_climb_turn_and_stop() {
    for (person, seated) in PEOPLE.map(|person| (person, false)).into_iter().chain([(SEATED, true)]) {
        let mut sim = among(&[], 90);
        sim.settings.seated = seated;
        assert_eq!(play(&mut sim, 0.5, |_| person.pose(15.0, [0.0; 2], 0.0)), [Airborne], "{person:?}");
        let mut last = [-85.0; 2];
        let mut fly = |raised: [f32; 2], seconds| {
            let from = std::mem::replace(&mut last, raised);
            let arms = |time| [0, 1].map(|side| from[side] + (raised[side] - from[side]) * reach(time, 0.4));
            (play(&mut sim, seconds, |time| person.wings(arms(time))), sim.motion().velocity)
        };
        let (states, level) = fly([-10.0; 2], 10.0);
        assert!(states == [Airborne, Glide] && level.distance(vec3(0.0, -1.97, -11.84)) < 0.1, "{person:?}: {level}");
        let (states, dive) = fly([-50.0; 2], 3.0);
        assert!(states == [Glide] && dive.length() > 20.0, "{person:?}: {dive}");
        let (states, climb) = fly([30.0; 2], 1.8);
        assert!(states == [Glide] && climb.y > 3.0, "{person:?}: {climb}");
        let (states, turn) = fly([20.0, -35.0], 1.5);
        assert!(states == [Glide] && heading_of(turn) < -0.6, "{person:?}: {turn}");
        assert_eq!(fly([-85.0; 2], 0.7).0, [Glide, Airborne], "{person:?}");
    }
}

#[test]
fn looking_about_does_not_steer_and_turning_the_body_does_without_turning_the_view() {
    let level = ADULT.wings([0.0; 2]);
    let mut sim = flying(level);
    let look = Quat::from_rotation_y(1.3) * Quat::from_rotation_x(-0.9);
    let neck = vec3(0.0, 0.1, -0.08);
    let head = level.head.map(|head| Pose::new(head.position - neck + look * neck, look));
    assert_eq!(play(&mut sim, 2.0, |_| InputFrame { head, ..level }), [Glide]);
    assert!(heading(&sim).abs() < 0.5 && (sim.motion().velocity.length() - 12.0).abs() < 0.1);

    let turned = |time| {
        let (mut input, turn) = (level, Pose::turn_about(Vec3::ZERO, 2.8 * reach(time, 1.0)));
        let hands = input.hands.iter_mut().map(|hand| &mut hand.grip_pose);
        hands.chain([&mut input.head]).flatten().for_each(|pose| *pose = turn * *pose);
        input
    };
    assert_eq!(play(&mut sim, 5.0, turned), [Glide]);
    assert!((heading(&sim) - 2.8_f32.to_degrees()).abs() < 1.0, "{}", heading(&sim));
    assert_eq!(sim.player.origin(Vec3::ZERO).rotation, Quat::IDENTITY);
}

#[test]
fn the_button_flies_by_gaze_and_by_a_stick_that_has_been_let_go_once() {
    let gazing = |pitch: f32, move_stick: Vec2| {
        let mut input = pressing(InputFrame { move_stick, ..ADULT.pose(0.0, [-60.0; 2], 0.0) }, Action::Glide);
        input.head.as_mut().unwrap().rotation = Quat::from_rotation_x(pitch);
        input
    };
    let mut sim = flying(gazing(0.0, Vec2::Y));
    assert!((sim.motion().velocity.length() - 12.0).abs() < 0.1);
    for dive in [gazing(-1.0, Vec2::ZERO), gazing(0.0, Vec2::Y)] {
        let mut sim = flying(gazing(0.0, Vec2::ZERO));
        play(&mut sim, 3.0, |_| dive);
        assert!(sim.motion().velocity.length() > 20.0);
    }
    play(&mut sim, 0.1, |_| gazing(0.0, Vec2::ZERO));
    play(&mut sim, 1.1, |_| gazing(0.0, Vec2::X));
    assert!((heading(&sim) + 60.0).abs() < 3.0, "{}", heading(&sim));
}

#[test]
fn a_pause_keeps_a_glide_and_switching_it_or_the_input_off_ends_it() {
    let level = ADULT.wings([0.0; 2]);
    let mut sim = flying(level);
    assert_eq!(play(&mut sim, 1.0, |time| InputFrame { away: time < 0.5, ..level }), [Glide]);
    assert_eq!(play(&mut sim, 0.5, |_| InputFrame { disabled: true, ..level }), [Airborne]);
    assert_eq!(play(&mut sim, 0.5, |_| level), [Airborne, Glide]);
    sim.player.abilities.can_glide = false;
    assert_eq!(play(&mut sim, 0.5, |_| level), [Airborne]);
}

#[test]
fn a_stomp_drops_out_of_a_glide_and_a_teleport_forgets_its_turn() {
    let mut sim = flying(ADULT.wings([-30.0, 30.0]));
    sim.teleport(Pose::new(Vec3::ZERO, Quat::from_rotation_y(1.0)));
    play(&mut sim, 4.0, |_| ADULT.wings([0.0; 2]));
    assert!((heading(&sim) - 1_f32.to_degrees()).abs() < 1.0, "{}", heading(&sim));
    play(&mut sim, 0.5, |_| InputFrame { stomp: true, ..ADULT.wings([0.0; 2]) });
    assert_eq!(sim.motion().velocity, Vec3::NEG_Y * 20.0);
}
