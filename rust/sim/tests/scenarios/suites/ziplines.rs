//! Catching, riding and leaving ziplines.

use super::prelude::*;
use crate::stage::lines::{Cable, OVERHEAD};

scenarios![
    gravity_takes_a_rider_down_and_off_the_end,
    a_run_carries_onto_the_line_and_off_it,
    is_caught_at_20_metres_a_second_by_an_early_or_a_late_squeeze,
    a_motor_hauls_uphill_and_brakes_at_the_end,
    a_curve_is_followed_at_speed,
    goes_uphill_hand_over_hand_with_no_jump_in_the_view,
    a_wall_stops_the_rider,
    a_floor_that_comes_up_takes_the_rider_off_at_speed,
    a_line_on_a_moving_body_carries_its_rider,
    glitches_lost_tracking_and_snap_turns_do_not_move_the_view,
    jump_hops_off,
    a_swing_hands_its_speed_to_the_line,
    a_wall_run_hands_its_speed_to_the_line,
    the_other_hand_can_take_a_wall_or_keep_a_prop,
    slow_motion_and_a_stop_keep_the_ride,
];

/// A line through the raised hand of a player at the origin, from 2 m behind them to `length` ahead.
fn line(degrees_down: f32, length: f32) -> Cable {
    let ahead = heading(degrees_down);
    Cable::zipline([OVERHEAD - ahead * 2.0, OVERHEAD + ahead * length])
}

fn heading(degrees_down: f32) -> Vec3 {
    Quat::from_rotation_x(-degrees_down.to_radians()) * Vec3::NEG_Z
}

/// Hangs from `cable` with the feet at the origin, going at `velocity`.
fn hang(s: &mut Stage, cable: Cable, velocity: Vec3) {
    s.string(cable);
    s.run(0.05);
    s.throw(Vec3::ZERO, velocity);
    s.set_grip(RIGHT, true);
    assert_eq!(s.run(0.0).end().state, Zipline);
}

fn speed(now: &Sample) -> f32 {
    now.velocity.length()
}

fn gravity_takes_a_rider_down_and_off_the_end(s: &mut Stage) {
    hang(s, line(30.0, 8.0), Vec3::ZERO);
    assert!(s.now().heard("gripped") && s.now().heard("vibrated") && s.now().hands[RIGHT].gripping);
    let ride = s.wait(2.0);
    assert_eq!(ride.states(), [Zipline, Airborne]);
    let off = ride.when(|now| now.state == Airborne);
    assert!(off.heard("let_go") && !off.hands[RIGHT].gripping);
    let expected = (2.0 * (GRAVITY / 2.0 - 0.2) * 8.0).sqrt();
    near!(off.velocity, heading(30.0) * expected, 0.03 * expected);
    let ride = ride.during(Zipline);
    holds!(ride.most(|now| now.position.reject_from(heading(30.0)).length()), < 0.01);
    holds!(ride.heard("vibrated").len(), > 12);
    holds!(ride.heard("noise_made").len(), > 3);
    s.agree("exit speed", speed(off), GRAVITY);
}

fn a_run_carries_onto_the_line_and_off_it(s: &mut Stage) {
    s.string(Cable::zipline([-2.0, -30.0].map(|z| OVERHEAD + vec3(0.1, 0.1, z))));
    s.stand_on([floor()]);
    s.stick(0.0, 1.0);
    let run = s.wait(0.5);
    s.set_grip(RIGHT, true);
    let ride = s.wait(0.25);
    assert_eq!(ride.states(), [Zipline]);
    near!(ride.end().position.z - run.end().position.z, -5.0 * ride.end().time, 0.02 * 1.25);
    s.set_grip(RIGHT, false);
    near!(s.wait(0.0).end().ground_speed(), 5.0, 0.1);
    assert_eq!(s.wait(0.2).end().state, Grounded);
}

fn is_caught_at_20_metres_a_second_by_an_early_or_a_late_squeeze(s: &mut Stage) {
    s.string(line(0.0, 60.0));
    s.run(0.05);
    // Across the line, and at 15° to it.
    for direction in [Vec3::X, vec3(0.2588, 0.0, -0.9659)] {
        for (late, is_caught) in [(-0.15, true), (0.0, true), (0.06, true), (0.2, false)] {
            s.set_grip(RIGHT, false);
            let arrives = 0.2;
            s.throw(-direction * 20.0 * arrives - Vec3::Y * GRAVITY * arrives * arrives / 2.0, direction * 20.0);
            s.launch(direction * 20.0 + Vec3::Y * GRAVITY * arrives);
            let flight = s.act(0.45, |input, time| input.hands[RIGHT].grip = time >= arrives + late);
            assert_eq!(flight.end().state == Zipline, is_caught, "{late} s late along {direction}");
            if is_caught {
                near!(flight.end().velocity.z, direction.z * 20.0, 0.4);
                holds!(flight.most(speed), < 20.4);
            }
        }
    }
}

fn a_motor_hauls_uphill_and_brakes_at_the_end(s: &mut Stage) {
    hang(s, Cable { motor_speed: 6.0, stops_at_ends: true, ..line(-20.0, 6.0) }, Vec3::ZERO);
    let ride = s.run(1.8);
    assert_eq!(ride.states(), [Zipline]);
    near!(ride.most(speed), 6.0, 0.05);
    holds!(ride.largest_step(|now| now.velocity) / s.dt, < 25.0);
    near!(ride.end().position, heading(-20.0) * 6.0, 0.01);
    holds!(speed(ride.end()), < 0.05);
}

fn a_curve_is_followed_at_speed(s: &mut Stage) {
    let (radius, centre) = (5.0, OVERHEAD + Vec3::X * 5.0);
    let ring = (0..=180_u8).map(|step| Quat::from_rotation_y(f32::from(step % 180) * -2_f32.to_radians()));
    let ring = Cable::zipline(ring.map(|turn| centre + turn * Vec3::NEG_X * radius));
    hang(s, Cable { friction: 0.0, ..ring }, Vec3::NEG_Z * 20.0);
    let lap = s.run(1.8);
    assert_eq!(lap.states(), [Zipline]);
    holds!(lap.most(|now| (now.tracked[RIGHT].position.distance(centre) - radius).abs()), < 0.03);
    holds!(lap.most(|now| (speed(now) - 20.0).abs()), < 0.1);
    assert!(lap.iter().all(|now| now.head.rotation.abs_diff_eq(lap[0].head.rotation, 1e-5)));
}

fn goes_uphill_hand_over_hand_with_no_jump_in_the_view(s: &mut Stage) {
    let (up, stroke) = (heading(-10.0), 0.4);
    // The left hand is 8 cm off the line, as a real one would be.
    place_hand(&mut s.input, LEFT, OVERHEAD - up * stroke - Vec3::X * 0.08);
    hang(s, line(-10.0, 10.0), Vec3::ZERO);
    let mut climb = s.wait(0.0);
    for side in [RIGHT, LEFT, RIGHT, LEFT] {
        s.set_grip(side, true);
        climb = climb.then(s.wait(0.05));
        s.set_grip(1 - side, false);
        climb = climb.then(s.act(0.4, |input, time| {
            move_hand(input, side, -up * stroke * reach(time, 0.4));
            move_hand(input, 1 - side, up * stroke * reach(time, 0.4));
        }));
    }
    assert_eq!(climb.states(), [Zipline]);
    near!(climb.end().position.dot(up), 4.0 * stroke, 0.06);
    holds!(climb.largest_step(|now| now.head.position) / s.dt, < PEAK * 1.15);
    let changes = climb.iter().filter(|now| now.heard("gripped") || now.heard("let_go"));
    assert_eq!(changes.clone().count(), 6);
    holds!(changes.map(speed).largest(), < 0.35);
}

fn a_wall_stops_the_rider(s: &mut Stage) {
    s.build([block((-3.0, -9.0, -6.0), (3.0, 9.0, -5.0))]);
    hang(s, line(15.0, 20.0), heading(15.0) * 15.0);
    let ride = s.wait(0.9);
    assert_eq!(ride.states(), [Zipline]);
    assert_eq!(ride.heard("collided").len(), 1);
    holds!(ride.least(|now| now.position.z), > -4.72);
    holds!(ride.after(0.6).most(speed), < 0.35);
    s.set_grip(RIGHT, false);
    holds!(speed(s.run(0.0).end()), < 0.4);
}

fn a_floor_that_comes_up_takes_the_rider_off_at_speed(s: &mut Stage) {
    s.build([floor().moved((0.0, -1.0, 0.0))]);
    hang(s, line(15.0, 20.0), heading(15.0) * 10.0);
    s.stick(0.0, 1.0);
    let ride = s.wait(0.75);
    assert_eq!(ride.end().state, Grounded);
    holds!(ride.least(|now| now.position.y), > -1.01);
    let landing = ride.when(|now| now.state == Grounded);
    near!(landing.ground_speed(), 11.0, 0.4);
}

fn a_line_on_a_moving_body_carries_its_rider(s: &mut Stage) {
    let velocity = vec3(3.0, 1.0, -8.0);
    for kind in [Kind::Static, Kind::Animatable] {
        let crane = s.add(Solid::new(kind, cube(0.5).moved((0.0, 8.0, 0.0)), Vec3::ZERO));
        s.string(Cable { body: Some(crane), ..line(0.0, 20.0) });
        s.set_grip(RIGHT, false);
        s.set_moving(crane, velocity, Vec3::ZERO);
        let start = s.run(0.1).end().bodies[crane].pose.position;
        s.throw(start, velocity);
        s.set_grip(RIGHT, true);
        let ride = s.wait(0.5);
        assert_eq!(ride.states(), [Zipline]);
        holds!(ride.wander(|now| now.position - now.bodies[crane].pose.position), < 0.07);
        s.send(Command::Free { body: crane });
        let fall = s.run(0.0);
        assert!(fall[0].heard("let_go"));
        near!(fall[0].velocity, velocity, 0.3);
    }
}

fn glitches_lost_tracking_and_snap_turns_do_not_move_the_view(s: &mut Stage) {
    hang(s, line(0.0, 20.0), Vec3::ZERO);
    s.wait(0.2);
    let glitch = s.act(0.3, |input, time| {
        move_hand(input, RIGHT, vec3(0.5, -0.4, 0.3) * f32::from((0.1..0.12).contains(&time)));
    });
    let seen = s.input.hands[RIGHT];
    (s.input.hands[RIGHT].grip_pose, s.input.hands[RIGHT].aim_pose) = (None, None);
    let lost = s.wait(0.2);
    s.take_warnings();
    s.input.hands[RIGHT] = seen;
    let hanging = glitch.then(lost).then(s.wait(0.1));
    holds!(hanging.wander(|now| now.head.position), < 0.01);

    let lean = s.act(0.3, |input, time| input.head.as_mut().unwrap().position.x += 0.2 * reach(time, 0.3));
    near!(lean.end().head.position - hanging.end().head.position, Vec3::X * 0.2, 0.01);
    s.input.turn_stick.x = 1.0;
    let turn = s.run(0.3);
    assert_eq!(hanging.then(lean).then(s.run(0.0)).states(), [Zipline]);
    holds!(turn.end().head.heading().abs(), > 0.5);
    holds!(turn.largest_step(|now| now.head.position) / s.dt, < 0.15);
}

fn jump_hops_off(s: &mut Stage) {
    hang(s, Cable { friction: 0.0, ..line(0.0, 20.0) }, Vec3::NEG_Z * 8.0);
    s.switch("can_jump", false);
    assert_eq!(s.jump(0.1).states(), [Zipline]);
    s.switch("can_jump", true);
    let hop = s.jump(0.75);
    // The hand is still closed as it falls past the line again.
    assert_eq!(hop.states(), [Airborne]);
    assert_eq!(hop.heard("jumped").len(), 1);
    near!(hop.most(|now| now.position.y), 0.5, 0.02);
    near!(hop.end().ground_speed(), 8.0, 0.02);
}

fn a_swing_hands_its_speed_to_the_line(s: &mut Stage) {
    s.string(Cable::zipline([-3.0, -40.0].map(|z| OVERHEAD + vec3(0.0, 0.1, z))));
    s.run(0.05);
    s.throw(Vec3::ZERO, Vec3::NEG_Z * 12.0);
    s.attach(LEFT, (-0.2, 30.0, -1.5), None);
    s.set_grip(RIGHT, true);
    let swing = s.until(0.5, |now| now.state == Zipline);
    assert_eq!(swing.states(), [Swing, Zipline]);
    near!(speed(swing.end()), speed(&swing[swing.len() - 2]), 0.02 * 12.0);
    // A rope that is kept holds the rider back or lifts them off, and is never stretched.
    let length = swing.end().hands[LEFT].rope_length;
    let ride = s.wait(0.8);
    holds!(ride.most(|now| now.tracked[LEFT].position.distance(vec3(-0.2, 30.0, -1.5))), < length + 0.15);
    holds!(ride.most(speed), < 12.3);
    near!(ride.end().hands[LEFT].rope_length, length, 0.01);
}

fn a_wall_run_hands_its_speed_to_the_line(s: &mut Stage) {
    s.build([block((-2.0, -9.0, -30.0), (-0.4, 9.0, 3.0))]);
    s.string(Cable::zipline([-3.0, -40.0].map(|z| OVERHEAD + vec3(0.0, -0.2, z))));
    s.run(0.05);
    s.throw(Vec3::ZERO, Vec3::NEG_Z * 9.0);
    s.stick(-0.3, 1.0);
    s.set_grip(RIGHT, true);
    let run = s.until(0.6, |now| now.state == Zipline);
    assert_eq!(run[run.len() - 2].state, WallRun);
    // Long enough for the wall to be used again.
    near!(s.wait(0.35).end().ground_speed(), 9.0, 0.18);
    s.set_grip(RIGHT, false);
    let after = s.wait(0.1);
    assert_eq!(after.end().state, WallRun);
    near!(after.end().ground_speed(), 9.0, 0.18);
}

fn the_other_hand_can_take_a_wall_or_keep_a_prop(s: &mut Stage) {
    s.add(Solid::fixed(block((-3.0, -9.0, -3.0), (-0.5, 9.0, 3.0))).in_group("freerun_climbable"));
    let prop = s.add(Solid { mass: 1.0, ..Solid::new(Kind::Floating, cube(0.1), vec3(-0.2, 1.2, -0.3)) });
    s.send(Command::Grab { side: LEFT, body: Some(prop) });
    hang(s, line(0.0, 20.0), Vec3::NEG_Z * 1.0);
    let ride = s.wait(0.3);
    assert!(ride.iter().all(|now| now.state == Zipline && now.hands[LEFT].grabbed == Some(prop)));
    s.send(Command::Free { body: prop });
    s.reach(LEFT, Vec3::NEG_X * 0.25, 0.2);
    s.set_grip(LEFT, true);
    let wall = s.wait(0.1);
    assert_eq!(wall.states(), [Climb]);
    assert!(wall.end().hands[LEFT].gripping && !wall.end().hands[RIGHT].gripping);

    s.set_grip(RIGHT, false);
    s.wait(0.05);
    s.set_grip(RIGHT, true);
    let back = s.wait(0.1);
    assert_eq!(back.states(), [Zipline]);
    assert!(back.end().hands[RIGHT].gripping && !back.end().hands[LEFT].gripping);
}

fn slow_motion_and_a_stop_keep_the_ride(s: &mut Stage) {
    hang(s, Cable { friction: 0.0, ..line(0.0, 20.0) }, Vec3::NEG_Z * 8.0);
    s.send(Command::TimeScale { scale: 0.1 });
    let start = s.wait(0.05).end().position;
    let slow = s.act(0.4, |input, time| move_hand(input, RIGHT, Vec3::NEG_Y * 0.3 * reach(time, 0.3)));
    near!(slow.end().position - start, vec3(0.0, 0.3, -0.8 * slow.end().time), 0.02);
    s.send(Command::TimeScale { scale: 0.0 });
    holds!(s.wait(0.15).after(0.04).wander(|now| now.position), < 0.001);
    s.send(Command::TimeScale { scale: 1.0 });
    assert_eq!(s.wait(0.1).states(), [Zipline]);
    s.set_grip(RIGHT, false);
    near!(s.wait(0.0).end().velocity, Vec3::NEG_Z * 8.0, 0.25);
}
