//! Swinging on bars.

use std::f32::consts::TAU;

use super::prelude::*;
use crate::stage::lines::{Cable, OVERHEAD};

scenarios![
    swings_as_a_pendulum_and_gains_nothing,
    a_running_jump_swings_from_bar_to_bar,
    a_fast_catch_never_goes_over_the_top,
    arms_that_keep_time_pump_a_swing,
    both_hands_swing_as_one,
    a_bar_on_a_carousel_carries_and_throws_its_rider,
    a_wall_stops_a_swing,
    an_impulse_starts_a_swing,
];

fn hang(s: &mut Stage, speed: f32) {
    s.string(Cable::bar(OVERHEAD));
    s.run(0.05);
    s.throw(Vec3::ZERO, Vec3::NEG_Z * speed);
    s.set_grip(RIGHT, true);
}

/// The speed that the body would have at the height of the origin.
fn speed_at_the_bottom(now: &Sample) -> f32 {
    (now.velocity.length_squared() + 2.0 * GRAVITY * now.position.y).max(0.0).sqrt()
}

fn swings_as_a_pendulum_and_gains_nothing(s: &mut Stage) {
    s.tune("bar_damping", 0.0);
    hang(s, 1.5);
    let swing = s.wait(4.3);
    assert_eq!(swing.states(), [Zipline]);
    let height = 1.5 * 1.5 / (2.0 * GRAVITY);
    near!(swing.most(|now| now.position.y), height, 0.005);
    near!(swing.after(3.0).most(|now| now.position.y), height, 0.005);
    let period = swing.after(1.5).when(|now| now.position.z < 0.0).time;
    near!(period, TAU * GRAVITY.recip().sqrt() * 1.015, 0.04);
    s.agree("period", period, 1.0);
}

fn a_running_jump_swings_from_bar_to_bar(s: &mut Stage) {
    s.string(Cable::bar(vec3(0.0, 3.15, -4.2)));
    s.string(Cable::bar(vec3(0.0, 3.35, -6.9)));
    s.stand_on([block((-3.0, -1.0, -2.0), (3.0, 0.0, 3.0))]);
    s.stick(0.0, 1.0);
    s.run(0.35);
    s.jump(0.1);
    s.set_grip(RIGHT, true);
    let jump = s.until(0.7, |now| now.state == Zipline);
    near!(jump.end().velocity.length(), jump[jump.len() - 2].velocity.length(), 0.02 * 5.0);
    let rise = s.until(0.3, |now| now.velocity.y > 0.8 * now.ground_speed());
    s.stick(0.0, 0.0);
    s.set_grip(RIGHT, false);
    let off = s.run(0.0);
    near!(off[0].velocity + Vec3::Y * GRAVITY * s.dt, rise.end().velocity, 0.02);
    let lifted = rise.end().position.y - jump.end().position.y;
    near!((rise.end().velocity.length_squared() + 2.0 * GRAVITY * lifted).sqrt(), 5.0, 0.15);
    s.run(0.2);
    s.set_grip(RIGHT, true);
    let second = s.wait(0.5);
    assert_eq!(second.states(), [Airborne, Zipline]);
    near!(second.heard("gripped")[0].point.z, -6.9, 0.001);
}

fn a_fast_catch_never_goes_over_the_top(s: &mut Stage) {
    hang(s, 20.0);
    let swing = s.wait(1.2);
    assert_eq!(swing.states(), [Zipline]);
    holds!(swing.most(|now| now.position.y), < 0.95);
    holds!(swing.most(|now| now.velocity.length()), < 20.1);
    holds!(swing.after(0.3).most(speed_at_the_bottom), < 4.4);
}

fn arms_that_keep_time_pump_a_swing(s: &mut Stage) {
    hang(s, 0.0);
    holds!(s.wait(0.5).wander(|now| now.position), < 0.005);
    let pull = s.act(0.4, |input, time| move_hand(input, RIGHT, Vec3::NEG_Y * 0.3 * reach(time, 0.35)));
    near!(pull.end().position, Vec3::Y * 0.3, 0.005);
    let pump = s.act(3.0, |input, time| move_hand(input, RIGHT, Vec3::Z * 0.15 * wave(0.5, time)));
    let gained = pump.after(2.0).most(|now| now.ground_speed());
    // A pendulum whose pivot is shaken at its own rate gains π times the shake in each period.
    near!(gained, 1.4, 0.35);
}

fn both_hands_swing_as_one(s: &mut Stage) {
    place_hand(&mut s.input, LEFT, OVERHEAD + vec3(-0.4, -0.05, 0.04));
    s.tune("bar_damping", 0.0);
    hang(s, 3.0);
    let mut swing = s.run(0.4);
    s.set_grip(LEFT, true);
    swing = swing.then(s.run(0.4));
    assert!(swing.end().hands.iter().all(|hand| hand.gripping));
    s.set_grip(LEFT, false);
    swing = swing.then(s.run(0.4));
    assert_eq!(swing.states(), [Zipline]);
    holds!(swing.largest_step(|now| now.velocity) / s.dt, < 14.0);
    near!(swing.after(0.6).most(|now| now.ground_speed()), 3.0, 0.1);
}

fn a_bar_on_a_carousel_carries_and_throws_its_rider(s: &mut Stage) {
    let hub = vec3(OVERHEAD.x - 4.0, 8.0, OVERHEAD.z);
    let carousel = s.add(Solid::new(Kind::Animatable, cube(0.5), hub));
    s.string(Cable { body: Some(carousel), ..Cable::bar(OVERHEAD - hub) });
    s.run(0.05);
    s.set_grip(RIGHT, true);
    s.run(0.3);
    s.set_moving(carousel, Vec3::ZERO, Vec3::Y);
    let ride = s.wait(1.5);
    assert_eq!(ride.states(), [Zipline]);
    holds!(ride.wander(|now| now.bodies[carousel].pose.to_local(now.tracked[RIGHT].position)), < 0.15);
    near!(flat(ride.end().tracked[RIGHT].position - hub).length(), 4.0, 0.01);
    s.set_grip(RIGHT, false);
    near!(s.run(0.0).end().ground_speed(), 4.0, 0.08);
}

fn a_wall_stops_a_swing(s: &mut Stage) {
    s.build([block((-3.0, -9.0, -3.0), (3.0, 9.0, -0.8))]);
    hang(s, 5.0);
    let swing = s.wait(1.5);
    assert_eq!(swing.states(), [Zipline]);
    assert_eq!(swing.heard("collided").len(), 1);
    holds!(swing.least(|now| now.position.z), > -0.5);
    holds!(swing.after(0.4).most(speed_at_the_bottom), < 2.0);
    holds!(swing.end().position.z, > 0.0);
}

fn an_impulse_starts_a_swing(s: &mut Stage) {
    hang(s, 0.0);
    s.run(0.2);
    s.send(Command::Impulse { impulse: Vec3::Z * 2.0 * MASS });
    near!(s.run(0.6).most(|now| now.position.y), 2.0 * 2.0 / (2.0 * GRAVITY), 0.015);
}
