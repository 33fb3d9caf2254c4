//! Which movements of the arms are a jump.

use freerun_core::input::InputFrame;
use freerun_core::moves::State;
use glam::Vec3;

use crate::person::*;

/// At how many of the tick rates `motion` leaves the ground.
fn jumps(motion: impl Fn(f32) -> InputFrame) -> usize {
    let jumps_at = |&rate: &u32| {
        let mut sim = among(&[FLOOR], rate);
        (sim.settings.arm_jump, sim.settings.arm_swing, sim.blade) = (true, true, None);
        play(&mut sim, 1.5, |time| motion(time - 0.2)) != [State::Grounded]
    };
    RATES.into_iter().filter(jumps_at).count()
}

/// Straight arms go up in front, from and to these degrees.
fn raise(person: Person, [from, to]: [f32; 2], seconds: f32) -> impl Fn(f32) -> InputFrame {
    move |time| person.pose(10.0, [0.0, 0.04].map(|lag| from + (to - from) * reach(time - lag, seconds)), 0.0)
}

#[test]
fn a_throw_jumps_and_a_reach_does_not_whoever_makes_it() {
    for person in PEOPLE {
        // A shorter arm swings faster, as a pendulum does.
        let tempo = (person.arm / ADULT.arm).sqrt();
        for arc in [[-80.0, 80.0], [-45.0, 85.0]] {
            for (seconds, expected) in [(0.3, RATES.len()), (0.38, RATES.len()), (0.7, 0), (1.0, 0)] {
                assert_eq!(jumps(raise(person, arc, seconds * tempo)), expected, "{person:?}, {arc:?} in {seconds} s");
            }
        }
    }
}

#[test]
fn hands_that_are_pushed_straight_up_from_the_chest_jump_too() {
    let push = |seconds: f32| {
        move |time| {
            let mut input = ADULT.pose(0.0, [-25.0; 2], 0.0);
            input.hands.iter_mut().flat_map(|hand| &mut hand.grip_pose).for_each(|pose| {
                pose.position += Vec3::new(0.0, 0.8, 0.3) * reach(time, seconds);
            });
            input
        }
    };
    assert_eq!([0.25, 0.35, 0.55].map(|seconds| jumps(push(seconds))), [RATES.len(), RATES.len(), 0]);
}

#[test]
fn spreading_the_arms_and_pumping_them_never_jump() {
    for person in PEOPLE {
        assert_eq!(jumps(|time| person.wings([-85.0 + 110.0 * reach(time, 0.25); 2])), 0, "{person:?}");
        let pump = |time: f32| person.pose(0.0, [1.0, -1.0].map(|sign| sign * 60.0 * (time * 15.0).sin() - 45.0), 0.0);
        assert_eq!(jumps(pump), 0, "{person:?}");
    }
}

#[test]
fn a_snatch_at_a_line_or_a_ledge_is_no_jump() {
    let throw = raise(ADULT, [-80.0, 60.0], 0.3);
    let squeezing_from = |start: f32| {
        jumps(|time| {
            let mut input = throw(time);
            input.hands.iter_mut().for_each(|hand| hand.grip = time > start);
            input
        })
    };
    assert_eq!([squeezing_from(-1.0), squeezing_from(0.15)], [RATES.len(), 0]);

    for (top, jumps) in [(1.9, false), (3.5, true)] {
        let mut sim = among(&[FLOOR, [Vec3::new(-2.0, 0.0, -3.0), Vec3::new(2.0, top, -0.62)]], 90);
        (sim.settings.arm_jump, sim.blade) = (true, None);
        assert_eq!(play(&mut sim, 0.8, |time| throw(time - 0.2)).contains(&State::Airborne), jumps, "a top at {top} m");
    }
}

#[test]
fn a_throw_counts_for_nothing_while_input_is_off_or_the_poses_are_guessed() {
    let throw = raise(ADULT, [-80.0, 80.0], 0.3);
    assert_eq!(jumps(|time| InputFrame { disabled: true, ..throw(time) }), 0);
    let guessed = |time| {
        let mut input = throw(time);
        input.hands[0].guessed = true;
        input
    };
    assert_eq!(jumps(guessed), 0);
}
