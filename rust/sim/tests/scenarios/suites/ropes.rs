//! What an attached rope does to the player, and to its anchor.

use super::prelude::*;

scenarios![
    two_ropes_hold_the_player_still_between_them,
    a_slack_rope_applies_no_force,
    reeling_eases_in_to_12_m_s,
    game_code_pays_rope_out,
    elasticity_is_tunable,
    a_pendulum_keeps_its_height_and_length,
    release_keeps_the_velocity,
    a_snagged_sword_does_not_shake_a_swing,
    a_sharp_pull_tugs_up_to_a_cap,
    noise_and_ordinary_motion_do_not_jolt,
    a_lost_controller_does_not_tug,
    anchors_follow_moving_bodies,
    a_light_crate_comes_to_the_player_and_the_player_goes_to_a_heavy_one,
    a_freed_anchor_releases_cleanly,
    no_reel_speed_gets_through_or_stores_a_launch,
    reeling_lifts_the_player_off_the_ground,
    swing_wall_run_and_jump_chain_without_losing_speed,
    swinging_face_first_into_a_wall_never_fades,
];

/// Hangs the right hand `length` from an anchor at the origin, `degrees` back from straight down.
pub fn hang(s: &mut Stage, length: f32, degrees: f32) {
    let hand = Quat::from_rotation_x(-degrees.to_radians()) * Vec3::NEG_Y * length;
    s.throw(hand - HAND, Vec3::ZERO);
    s.attach(RIGHT, Vec3::ZERO, None);
}

fn hand(now: &Sample) -> Vec3 {
    now.tracked[RIGHT].position
}

fn two_ropes_hold_the_player_still_between_them(s: &mut Stage) {
    s.send(Command::Blades { length: 0.0 });
    for (side, x) in [(LEFT, -0.035), (RIGHT, 0.035)] {
        place_hand(&mut s.input, side, HAND.with_x(x));
    }
    s.throw(vec3(0.0, -2.0, 0.0) - HAND.with_x(0.0), Vec3::ZERO);
    s.run(0.0);
    for (side, x) in [(LEFT, -4.0), (RIGHT, 4.0)] {
        s.attach(side, (x, 0.0, 0.0), None);
        s.send(Command::RopeLength { side, length: 5.0 });
    }
    let hanging = s.run(2.0).after(1.0);
    near!(hand(hanging.end()).y, -3.0, 0.05);
    holds!(hanging.wander(|now| now.position), < 0.001);
    s.agree("depth", hand(hanging.end()).y, 0.0);
    s.note("jitter", hanging.wander(|now| now.position));
}

fn a_slack_rope_applies_no_force(s: &mut Stage) {
    hang(s, 10.0, 0.0);
    s.launch((2.0, 6.0, 0.0));
    let flight = s.run(1.0);
    assert_eq!(flight.states(), [Swing]);
    near!(flight.end().velocity, vec3(2.0, 6.0 - GRAVITY, 0.0), 0.002);
    let caught = s.run(0.5);
    holds!(caught.most(|now| hand(now).length()), < 10.01);
    assert!(!caught.heard("vibrated").is_empty(), "the rope coming taut is felt");
}

fn reeling_eases_in_to_12_m_s(s: &mut Stage) {
    hang(s, 20.0, 0.0);
    s.input.hands[RIGHT].grip = true;
    let reel = s.run(1.0);
    holds!(reel.largest_step(|now| now.velocity) / s.dt, < 35.0);
    near!(reel.end().velocity.y, 12.0, 0.02);
    near!(hand(reel.end()).length(), reel.end().hands[RIGHT].rope_length, 0.01);
    s.agree("length", reel.end().hands[RIGHT].rope_length, 0.0);
}

fn game_code_pays_rope_out(s: &mut Stage) {
    hang(s, 5.0, 0.0);
    s.send(Command::RopeLength { side: RIGHT, length: 7.0 });
    near!(hand(s.run(1.0).end()).y, -7.0, 0.01);
}

fn elasticity_is_tunable(s: &mut Stage) {
    s.tune("rope_stretch", 0.5);
    hang(s, 5.0, 0.0);
    let bounce = s.run(1.5);
    let deepest = bounce.most(|now| hand(now).length()) - 5.0;
    near!(deepest, 0.95, 0.08);
    s.agree("stretch", deepest, 0.0);
}

fn a_pendulum_keeps_its_height_and_length(s: &mut Stage) {
    hang(s, 10.0, 60.0);
    let swing = s.run(60.0);
    let angles: Vec<_> = swing.iter().map(|now| hand(now).angle_between(Vec3::NEG_Y).to_degrees()).collect();
    let peaks: Vec<_> =
        angles.windows(3).filter(|at| at[1] > 30.0 && at[1] >= at[0] && at[1] > at[2]).map(|at| at[1]).collect();
    assert_eq!(peaks.len(), 17);
    assert!(peaks[0] <= 60.0 && peaks.windows(2).all(|pair| pair[1] <= pair[0]), "{peaks:?}");
    holds!(peaks[16], >= 59.0);
    holds!(swing.most(|now| (hand(now).length() - 10.0).abs()), < 0.01);
    s.agree("degrees after 60 s", peaks[16], 0.0);
    s.note("length error", swing.most(|now| (hand(now).length() - 10.0).abs()));
}

fn release_keeps_the_velocity(s: &mut Stage) {
    hang(s, 10.0, 60.0);
    let before = s.run(2.0).end().velocity;
    s.send(Command::Release { side: RIGHT });
    let after = s.run(0.0);
    near!(after[0].velocity, before - Vec3::Y * GRAVITY * s.dt, 0.002);
    assert_eq!(after.states(), [Airborne]);
    s.agree("speed", before.length(), 0.0);
}

fn a_snagged_sword_does_not_shake_a_swing(s: &mut Stage) {
    s.input.hands[RIGHT].grip_pose.as_mut().unwrap().rotation = Quat::from_rotation_y(-90_f32.to_radians());
    let [free, snagged] = [false, true].map(|with_pole| {
        if with_pole {
            s.build([pillar(0.05, 20.0, 8).moved((0.6, -10.0, 0.0))]);
        }
        hang(s, 5.0, 30.0);
        s.run(1.6)
    });
    holds!(snagged.most(|now| now.hand_error(RIGHT) + now.hands[RIGHT].pose.rotation.angle_between(now.tracked[RIGHT].rotation)), > 0.3);
    holds!(free.iter().zip(&*snagged).map(|(a, b)| a.position.distance(b.position)).largest(), < 0.001);
}

fn a_sharp_pull_tugs_up_to_a_cap(s: &mut Stage) {
    let [gentle, hard] = [0.14, 0.05].map(|seconds| {
        place_hand(&mut s.input, RIGHT, HAND + Vec3::Y * 0.4);
        s.run(0.7);
        hang(s, 10.0, 0.0);
        s.run(0.1);
        s.reach(RIGHT, Vec3::NEG_Y * 0.4, seconds).then(s.run(0.1)).most(|now| now.velocity.y)
    });
    holds!(gentle, > 2.5);
    holds!(hard, > gentle + 1.0);
    holds!(hard, <= 6.3);
    s.note("gentle", gentle);
    s.note("hard", hard);
}

fn noise_and_ordinary_motion_do_not_jolt(s: &mut Stage) {
    hang(s, 5.0, 0.0);
    let noise = |time: f32| vec3((time * 9871.0).sin(), (time * 7333.0).sin(), (time * 5119.0).sin()) * 0.002;
    let trembling = s.play(1.0, |input, time| place_hand(input, RIGHT, HAND + noise(time)));
    holds!(trembling.most(|now| now.velocity.length()), < 0.02);
    // Up to 1.3 m/s, as in reaching or waving.
    let waving = s.play(2.0, |input, time| place_hand(input, RIGHT, HAND + Vec3::Y * 0.2 * (1.0 - (6.3 * time).cos())));
    holds!(waving.largest_step(|now| now.velocity) / s.dt, < 4.0);
    assert!(trembling.then(waving).after(0.1).heard("vibrated").is_empty());
}

fn a_lost_controller_does_not_tug(s: &mut Stage) {
    hang(s, 5.0, 0.0);
    let good = s.input.hands[RIGHT];
    s.run(0.1);
    for fault in [None, Some(Pose::IDENTITY)] {
        (s.input.hands[RIGHT].grip_pose, s.input.hands[RIGHT].aim_pose) = (fault, fault);
        let lost = s.run(0.1);
        s.input.hands[RIGHT] = good;
        let back = lost.then(s.run(0.1));
        holds!(back.most(|now| now.velocity.length()), < 0.01);
        assert!(back.end().is_attached(RIGHT));
    }
    assert_eq!(s.take_warnings().len(), 1);
}

fn anchors_follow_moving_bodies(s: &mut Stage) {
    for kind in [Kind::Animatable, Kind::Static, Kind::Floating] {
        let at = Vec3::X * 30.0 * kind as u8 as f32;
        let crane = s.add(Solid::new(kind, cube(2.0), at));
        let corner = vec3(0.9, -1.0, 0.0);
        s.throw(at + corner - Vec3::Y * 5.0 - HAND, Vec3::ZERO);
        s.run(0.0);
        s.attach(RIGHT, at + corner, Some(crane));
        s.set_moving(crane, (0.0, 2.0, 3.0), (0.0, 1.0, 0.0));
        let ride = s.run(1.0).after(0.1);
        holds!((kind as u8, ride.most(|now| now.hands[RIGHT].path[0].distance(now.bodies[crane].pose.to_world(corner)))), < (kind as u8, 0.01));
        holds!(ride.end().position.y, > ride[0].position.y + 1.7);
    }
}

fn a_light_crate_comes_to_the_player_and_the_player_goes_to_a_heavy_one(s: &mut Stage) {
    for (x, mass) in [(0.0, 1.0), (50.0, 70.0), (100.0, 1000.0)] {
        // All of it falls together, so that only the rope acts sideways.
        let start = vec3(x, 0.0, 0.0);
        let load = s.add(Solid::new(Kind::Prop, cube(1.0), start + HAND - Vec3::Z * 20.5).weighing(mass));
        s.throw(start, Vec3::ZERO);
        let fallen = s.run(0.0).end().bodies[load].pose.position;
        s.attach(RIGHT, fallen + Vec3::Z * 0.5, Some(load));
        s.input.hands[RIGHT].grip = true;
        let end = s.run(0.8).end().clone();
        s.input.hands[RIGHT].grip = false;
        s.run(0.0);
        let (player, prop) = (-end.velocity.z, end.bodies[load].velocity.z);
        near!(player + prop, 12.0, 0.3);
        near!(player * MASS / (prop * mass), 1.0, 0.02);
    }
}

fn a_freed_anchor_releases_cleanly(s: &mut Stage) {
    let beam = s.add(Solid::new(Kind::Static, cube(1.0), (0.0, 0.5, 0.0)));
    hang(s, 5.0, 30.0);
    s.attach(RIGHT, Vec3::ZERO, Some(beam));
    let before = s.run(0.5).end().velocity;
    s.send(Command::Free { body: beam });
    let fall = s.run(0.3);
    assert_eq!((fall.states(), fall.heard("released").len()), (vec![Airborne], 1));
    near!(flat(fall.end().velocity), flat(before), 0.002);
}

fn no_reel_speed_gets_through_or_stores_a_launch(s: &mut Stage) {
    s.tune("top_speed", 200.0);
    s.tune("reel_speed", 200.0);
    s.tune("reel_ease", 0.01);
    // The rope passes through a slit that the body can't.
    s.build([block((-9.0, -5.0, -9.0), (-0.05, -4.95, 9.0)), block((0.05, -5.0, -9.0), (9.0, -4.95, 9.0))]);
    hang(s, 15.0, 0.0);
    s.input.hands[RIGHT].grip = true;
    let reel = s.run(1.0);
    holds!(reel.most(|now| now.position.y + now.height), < -5.0);
    holds!(reel.after(0.5).most(|now| now.velocity.length()), < 0.5);
    s.input.hands[RIGHT].grip = false;
    s.run(0.0);
    s.send(Command::Free { body: 0 });
    holds!(s.run(0.3).most(|now| now.velocity.length()), < 0.5);
}

fn reeling_lifts_the_player_off_the_ground(s: &mut Stage) {
    s.stand_on([floor()]);
    s.attach(RIGHT, (0.0, 12.0, -12.0), None);
    s.stick(0.0, -1.0);
    holds!(s.run(0.5).end().position.z, < 0.05);
    s.stick(0.0, 0.0);
    s.input.hands[RIGHT].grip = true;
    let reel = s.run(0.9);
    assert_eq!(reel.states(), [Swing]);
    holds!(reel.end().position.y, > 3.0);
    s.agree("distance", reel.end().position.length(), 12.0);
}

fn swing_wall_run_and_jump_chain_without_losing_speed(s: &mut Stage) {
    s.build([block((0.6, -40.0, -30.0), (1.5, 0.0, 3.0))]);
    hang(s, 10.0, 60.0);
    let swing = s.until(2.0, |now| hand(now).z < 0.0);
    s.send(Command::Release { side: RIGHT });
    s.stick(0.3, 0.95);
    let run = s.run(0.6);
    s.stick(0.0, 1.0);
    let jump = s.jump(0.2);
    s.stick(0.0, 0.0);
    s.attach(LEFT, s.now().tracked[LEFT].position + Vec3::Y * 8.0, None);
    let speed = swing.end().ground_speed();
    let chain = run.then(jump).then(s.run(0.3));
    assert_eq!(chain.states(), [Airborne, WallRun, Airborne, Swing]);
    holds!(chain.least(|now| now.velocity.length()), > 0.99 * speed);
    s.agree("speed", speed, 0.0);
}

fn swinging_face_first_into_a_wall_never_fades(s: &mut Stage) {
    s.build([block((-9.0, -20.0, -2.0), (9.0, 0.0, -1.0))]);
    hang(s, 10.0, 80.0);
    let swing = s.run(2.3);
    holds!(swing.least(|now| now.head.position.z), < -0.8);
    assert_eq!(swing.most(|now| now.fade), 0.0);
}
