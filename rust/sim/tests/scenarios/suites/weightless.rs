//! With `align_to_gravity` and no gravity.

use freerun_sim::Down;

use super::gravity::set_gravity;
use super::prelude::*;

scenarios![
    a_drift_keeps_its_velocity_and_the_stick_nudges_it,
    a_jump_pushes_off_any_surface,
    a_palm_pushes_off_a_wall_and_stops_a_drift,
    a_loose_crate_takes_its_share_of_a_push,
    a_pull_on_a_hold_sends_the_player_along,
];

/// Floats at the origin with no swords.
fn float(s: &mut Stage) {
    s.send(Command::Blades { length: 0.0 });
    set_gravity(s, 0.0, Down::Along(Vec3::NEG_Y));
    s.run(0.1);
    s.throw(Vec3::ZERO, Vec3::ZERO);
    s.run(0.05);
}

fn wall_ahead() -> Piece {
    block((-9.0, -9.0, -1.5), (9.0, 9.0, -0.5))
}

/// The right hand goes from 0.25 m ahead to 0.7 m, and so meets that wall at its fastest.
fn shove(s: &mut Stage) -> Trace {
    s.act(0.6, |input, time| move_hand(input, RIGHT, Vec3::NEG_Z * 0.45 * reach(time, 0.45)))
}

fn a_drift_keeps_its_velocity_and_the_stick_nudges_it(s: &mut Stage) {
    float(s);
    s.launch((1.0, 0.5, 0.0));
    s.input.stomp = true;
    let drift = s.wait(0.5);
    assert_eq!(drift.states(), [Airborne]);
    near!(drift.end().velocity, vec3(1.0, 0.5, 0.0), 1e-3);
    s.input.head.as_mut().unwrap().rotation = Quat::from_rotation_x(-0.5);
    s.stick(0.0, 1.0);
    let nudged = s.run(0.5).end().clone();
    near!(nudged.velocity, drift.end().velocity + nudged.head.forward() * 0.75, 0.03);
}

fn a_jump_pushes_off_any_surface(s: &mut Stage) {
    float(s);
    near!(s.jump(0.3).end().velocity, Vec3::ZERO, 1e-3);
    s.build([floor(), floor().moved((0.0, 4.0, 0.0)), wall_ahead().moved((0.0, 0.0, -2.0))]);
    let up = s.jump(0.6);
    near!(up[1].velocity, Vec3::Y * 3.0, 0.01);
    near!(up.end().velocity, Vec3::ZERO, 0.01);
    // From the ceiling, where the player looks.
    let gaze = Quat::from_rotation_x(-0.4);
    s.input.head.as_mut().unwrap().rotation = gaze;
    s.run(0.1);
    let down = s.jump(0.2);
    near!(down.end().velocity, gaze * Vec3::NEG_Z * 3.0, 0.01);
    assert_eq!(down.heard("jumped").len(), 1);
}

fn a_palm_pushes_off_a_wall_and_stops_a_drift(s: &mut Stage) {
    float(s);
    s.build([wall_ahead()]);
    let push = shove(s);
    near!(push.end().velocity, Vec3::Z * PEAK, 0.1 * PEAK);
    holds!(push.least(|now| now.tracked[RIGHT].position.z), > -0.53);
    assert!(!push.heard("vibrated").is_empty());
    // With the arm still out, the hand meets the wall before the body does.
    s.launch((0.0, 0.0, -1.5));
    let stop = s.wait(0.9);
    holds!(stop.end().velocity.length(), < 0.15);
    holds!(stop.least(|now| now.position.z), > 0.15);
}

fn a_loose_crate_takes_its_share_of_a_push(s: &mut Stage) {
    float(s);
    let heavy = s.add(Solid::new(Kind::Floating, cube(1.0), (HAND.x, HAND.y, -1.0)).weighing(2.0 * MASS));
    s.run(0.05);
    let end = shove(s).end().clone();
    holds!(end.velocity.z, > 0.9);
    near!(end.bodies[heavy].velocity.z, -end.velocity.z / 2.0, 0.15);
}

fn a_pull_on_a_hold_sends_the_player_along(s: &mut Stage) {
    float(s);
    s.add(Solid::fixed(block((0.5, 1.15, -9.0), (0.6, 1.25, 9.0))).in_group("freerun_climbable"));
    s.reach(RIGHT, (0.22, 0.0, -0.4), 0.5);
    s.squeeze(RIGHT, true, 0.15);
    let pull = s.act(0.6, |input, time| {
        move_hand(input, RIGHT, Vec3::Z * 0.6 * reach(time, 0.6));
        input.hands[RIGHT].grip = time < 0.3;
    });
    assert_eq!(pull.states(), [Climb, Airborne]);
    near!(s.wait(0.4).end().velocity, Vec3::NEG_Z * PEAK, 0.1 * PEAK);
}
