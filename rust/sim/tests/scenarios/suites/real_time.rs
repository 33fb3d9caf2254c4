//! Hands live in real time, whatever the game's time scale.

use super::glitches::{build_pole, build_wall, cut, hold_on, throw, tug};
use super::prelude::*;
use super::ropes::hang;

scenarios![
    cuts_hit_as_hard_at_any_time_scale,
    throws_and_tugs_are_as_fast_at_any_time_scale,
    slow_motion_makes_no_tug_of_a_gentle_hand,
    a_hand_stops_at_a_wall_in_slow_motion,
    nothing_accumulates_while_time_stands_still,
];

fn cuts_hit_as_hard_at_any_time_scale(s: &mut Stage) {
    build_pole(s);
    for scale in [0.0, 0.02, 0.2, 3.0] {
        s.send(Command::TimeScale { scale });
        holds!(((cut(s) - 1.0).abs(), scale), < (0.1, scale));
    }
}

fn throws_and_tugs_are_as_fast_at_any_time_scale(s: &mut Stage) {
    for scale in [0.1, 0.5, 2.0] {
        s.send(Command::TimeScale { scale });
        holds!(((tug(s) - 1.0).abs(), scale), < (0.1, scale));
    }
    build_wall(s);
    for scale in [0.02, 0.1, 0.5, 2.0] {
        s.send(Command::TimeScale { scale });
        let share = throw(s, 0.0..0.0, |_, _| {}) + GRAVITY * s.dt * scale / 3.0;
        holds!(((share - 1.0).abs(), scale), < (0.05, scale));
    }
}

fn slow_motion_makes_no_tug_of_a_gentle_hand(s: &mut Stage) {
    s.send(Command::TimeScale { scale: 0.2 });
    hang(s, 10.0, 0.0);
    let gentle = s.act(3.0, |input, time| move_hand(input, RIGHT, Vec3::NEG_Y * 0.3 * reach(time, 0.6)));
    holds!(gentle.most(|now| now.velocity.length()), < 1.0);
}

fn a_hand_stops_at_a_wall_in_slow_motion(s: &mut Stage) {
    s.stand_on([floor(), block((-3.0, 0.0, -1.5), (3.0, 4.0, -0.6))]);
    s.send(Command::TimeScale { scale: 0.1 });
    let push = s.act(0.8, |input, time| move_hand(input, RIGHT, Vec3::NEG_Z * 0.5 * reach(time, 0.6)));
    holds!(push.least(|now| now.hands[RIGHT].pose.position.z), > -0.59);
    near!(push.end().hands[RIGHT].pose.position.z, -0.575, 0.01);
    s.send(Command::TimeScale { scale: 1.0 });
    let back = s.act(0.6, |input, time| move_hand(input, RIGHT, Vec3::Z * 0.5 * reach(time, 0.4)));
    holds!(back.end().hand_error(RIGHT), < 0.01);
    assert!(push.then(back).heard("hit").is_empty());
}

fn nothing_accumulates_while_time_stands_still(s: &mut Stage) {
    let flail = |s: &mut Stage| {
        s.send(Command::TimeScale { scale: 0.0 });
        let before = s.wait(0.0).end().clone();
        s.stick(0.0, -1.0);
        let frozen = s.act(1.0, |input, time| move_hand(input, RIGHT, Vec3::NEG_Y * 0.5 * wave(1.5, time).powi(2)));
        s.stick(0.0, 0.0);
        s.wait(0.1);
        holds!(frozen.most(|now| now.velocity.distance(before.velocity) + now.position.distance(before.position)), < 0.001);
        assert_eq!(frozen.end().hands[RIGHT].rope_length, before.hands[RIGHT].rope_length);
        s.send(Command::TimeScale { scale: 1.0 });
        s.wait(0.1)
    };
    hang(s, 10.0, 0.0);
    s.wait(0.2);
    holds!(flail(s).most(|now| now.velocity.length()), < 0.2);

    build_wall(s);
    hold_on(s);
    holds!(flail(s).most(|now| now.velocity.length()), < 0.2);

    // A button that was let go meanwhile has still been let go.
    s.send(Command::TimeScale { scale: 0.0 });
    s.wait(0.05);
    s.input.hands[RIGHT].grip = false;
    s.wait(0.05);
    s.send(Command::TimeScale { scale: 1.0 });
    assert_eq!(s.wait(0.05).end().state, Airborne);
}
