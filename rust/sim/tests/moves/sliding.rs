//! Who can start a slide, and how.

use freerun_core::desktop::DesktopRig;
use freerun_core::input::InputFrame;
use freerun_core::moves::State::{Grounded, Slide};
use freerun_core::settings::{Action, Settings, SprintStyle};
use freerun_harness::extremes::Extremes;
use glam::{Vec2, vec3};

use crate::person::*;

fn running(person: Person, drop: f32) -> InputFrame {
    InputFrame { move_stick: Vec2::Y, ..person.pose(0.0, [-50.0; 2], drop) }
}

#[test]
fn anyone_slides_by_ducking_a_quarter_of_their_height_and_nobody_by_bobbing() {
    for (person, rate) in PEOPLE.into_iter().flat_map(|person| RATES.map(|rate| (person, rate))) {
        for seconds in [0.15, 0.4, 1.2] {
            let mut sim = among(&[FLOOR], rate);
            let bob = |time: f32| running(person, 0.05 * person.eyes * (time * 4.0 * std::f32::consts::PI).sin());
            assert_eq!(play(&mut sim, 2.0, bob), [Grounded], "{person:?} at {rate}");
            let duck = |time| running(person, person.eyes / 4.0 * reach(time, seconds));
            assert_eq!(play(&mut sim, seconds + 0.2, duck), [Grounded, Slide], "{person:?} in {seconds} s at {rate}");
            let rise = |time| running(person, person.eyes / 4.0 * (1.0 - reach(time, seconds)));
            assert_eq!(play(&mut sim, seconds + 0.2, rise), [Slide, Grounded], "{person:?} in {seconds} s at {rate}");
        }
    }
}

#[test]
fn a_player_who_runs_by_jogging_or_by_their_arms_slides_at_that_speed() {
    for by_arms in [false, true] {
        let mut sim = among(&[FLOOR], 90);
        (sim.settings.arm_swing, sim.settings.jog_in_place) = (by_arms, !by_arms);
        let stride = |time: f32| (time * 3.0 * std::f32::consts::PI).sin();
        let bob = |time: f32| 0.05 * stride(2.0 * time);
        play(&mut sim, 2.0, |time| {
            ADULT.pose(0.0, [1.0, -1.0].map(|sign| sign * 30.0 * stride(time) - 45.0), bob(time))
        });
        let speed = sim.motion().velocity.length();
        assert_eq!(play(&mut sim, 0.4, |time| ADULT.pose(0.0, [-45.0; 2], 0.5 * reach(time, 0.4))), [Grounded, Slide]);
        let kept = sim.motion().velocity.length() / speed;
        assert!(speed > 4.9 && kept > 0.85, "{kept} of {speed} m/s, by arms: {by_arms}");
    }
}

#[test]
fn a_slide_clears_a_roof_that_is_20_cm_above_the_eyes_at_any_speed() {
    for (drop, by_button, roof, clears) in [(0.0, true, 1.25, true), (0.9, false, 1.0, true), (0.0, true, 1.15, false)]
    {
        for speed in [5.0, 15.0, 35.0] {
            let mut sim = among(&[FLOOR, [vec3(-3.0, roof, -6.0), vec3(3.0, 3.0, -3.0)]], 60);
            let ducked = |time: f32| {
                let input = ADULT.pose(0.0, [0.0; 2], drop * reach(time - 0.1, 0.3));
                if by_button && time > 0.2 { pressing(input, Action::Crouch) } else { input }
            };
            sim.blade = None;
            play(&mut sim, 0.45, ducked);
            sim.launch(vec3(0.0, 0.0, -speed));
            assert_eq!(play(&mut sim, 1.6, |_| ducked(1.0)) == [Slide], clears, "under {roof} m at {speed} m/s");
            assert_eq!(sim.motion().position.z < -6.5, clears, "under {roof} m at {speed} m/s");
        }
    }
}

#[test]
fn a_slide_that_has_run_out_needs_a_new_duck() {
    let mut sim = among(&[FLOOR], 90);
    play(&mut sim, 0.3, |_| running(ADULT, 0.0));
    let crouched = |_| pressing(running(ADULT, 0.0), Action::Crouch);
    assert_eq!(play(&mut sim, 6.0, crouched), [Slide, Grounded]);
    assert!((sim.motion().velocity.length() - 5.0).abs() < 0.01);
    play(&mut sim, 0.4, |_| running(ADULT, 0.0));
    assert_eq!(play(&mut sim, 0.2, crouched), [Slide]);
}

#[test]
fn a_duck_does_nothing_while_input_is_off() {
    let mut sim = among(&[FLOOR], 90);
    let duck =
        |time: f32| InputFrame { disabled: true, move_injected: true, ..running(ADULT, 0.6 * reach(time - 0.3, 0.3)) };
    assert_eq!(play(&mut sim, 1.0, duck), [Grounded]);
    assert!(sim.motion().velocity.length() > 4.9);
}

#[test]
fn the_desktops_head_stays_under_a_roof_when_its_key_is_let_go() {
    for rate in RATES {
        let mut sim = among(&[FLOOR, [vec3(-3.0, 1.2, -9.0), vec3(3.0, 1.4, -3.0)]], rate);
        let (mut rig, mut states, mut highest) = (DesktopRig::default(), Vec::new(), 0.0_f32);
        for tick in 0..3 * rate {
            let feet = sim.motion().position;
            let crouching = (-4.0..-1.0).contains(&feet.z);
            rig.advance(false, crouching, sim.dt);
            let mut input =
                InputFrame { desktop: true, move_stick: Vec2::Y * f32::from(feet.z > -1.0), ..Default::default() };
            rig.pose(&Settings::DEFAULT, &mut input);
            sim.tick(&if crouching { pressing(input, Action::Crouch) } else { input });
            states.push(sim.player.state());
            assert_eq!(sim.player.fade(), 0.0, "tick {tick} at {rate}");
            if (-9.0..-3.0).contains(&feet.z) {
                assert_eq!(sim.player.state(), Slide, "at {feet}, at {rate}");
                highest = [highest, sim.player.head(feet).position.y].largest();
            }
        }
        states.dedup();
        assert_eq!(states, [Grounded, Slide, Grounded]);
        assert!((0.9..1.06).contains(&highest), "{highest}");
        assert!((sim.player.head(sim.motion().position).position.y - 1.65).abs() < 0.01);
    }
}

#[test]
fn each_sprint_style_answers_taps_and_long_presses_in_its_own_way() {
    // For a tap, a second tap and a long press: whether the player sprints at its end, and after it.
    for (style, expected) in [
        (SprintStyle::Auto, [[true, true], [true, false], [true, false]]),
        (SprintStyle::Hold, [[true, false], [true, false], [true, false]]),
        (SprintStyle::Toggle, [[true, true], [false, false], [true, true]]),
    ] {
        let mut sim = among(&[FLOOR], 90);
        sim.settings.sprint_style = style;
        play(&mut sim, 0.3, |_| running(ADULT, 0.0));
        let found = [0.15, 0.15, 0.6].map(|seconds| {
            [(seconds, pressing(running(ADULT, 0.0), Action::Sprint)), (0.5, running(ADULT, 0.0))].map(
                |(seconds, input)| {
                    play(&mut sim, seconds, |_| input);
                    sim.motion().velocity.length() > 7.9
                },
            )
        });
        assert_eq!(found, expected, "{style:?}");
    }
}
