//! Physics hands and their blades.

use super::prelude::*;

scenarios![
    still_at_rest,
    still_and_free_to_turn_when_pressed_into_a_wall,
    still_blade_against_blade,
    keeps_up_with_the_body_at_20_m_s,
    keeps_up_waving_at_3_m_s,
    heavy_props_resist_and_light_ones_fly,
    a_snagged_hand_is_back_within_500_ms,
    turns_and_teleports_carry_the_hands_with_no_hits,
    a_fast_blade_hits_a_thin_pole_once_at_every_phase,
    a_slow_touch_is_no_hit,
    a_passing_blade_hits_at_the_body_speed,
    a_lost_controller_hits_nothing,
    hands_do_not_move_the_player,
];

fn turn_wrist(s: &mut Stage, side: usize, rotation: Quat) {
    s.input.hands[side].grip_pose.as_mut().unwrap().rotation = rotation;
}

/// The most that the hilt or the tip moves.
fn jitter(trace: &Trace, side: usize) -> f32 {
    [0.0, 0.85]
        .map(|along| trace.wander(|now| now.hands[side].pose.to_world(Vec3::NEG_Z * along)))
        .into_iter()
        .largest()
}

fn still_at_rest(s: &mut Stage) {
    s.stand_on([floor()]);
    let rest = s.run(0.5);
    holds!(jitter(&rest, RIGHT).max(rest.most(|now| now.hand_error(RIGHT))), < 0.001);
    s.note("jitter", jitter(&rest, RIGHT));
}

fn still_and_free_to_turn_when_pressed_into_a_wall(s: &mut Stage) {
    s.stand_on([floor(), block((-3.0, 0.0, -1.5), (3.0, 4.0, -0.6))]);
    s.reach(RIGHT, (0.0, 0.0, -0.55), 0.4);
    let pressed = s.run(1.0).after(0.4);
    near!(pressed.end().hands[RIGHT].pose.position.z, -0.575, 0.01);
    holds!(jitter(&pressed, RIGHT), < 0.001);
    s.note("jitter", jitter(&pressed, RIGHT));

    let upright = s.input.hands[RIGHT].grip_pose.unwrap().rotation;
    s.play(0.4, |input, time| {
        input.hands[RIGHT].grip_pose.as_mut().unwrap().rotation = Quat::from_rotation_z(-2.0 * time) * upright
    });
    let turned = s.run(0.2).end().clone();
    holds!(turned.hands[RIGHT].pose.rotation.angle_between(turned.tracked[RIGHT].rotation), < 0.05);
}

fn still_blade_against_blade(s: &mut Stage) {
    s.stand_on([floor()]);
    place_hand(&mut s.input, LEFT, (-0.2, 1.6, -0.5));
    turn_wrist(s, LEFT, Quat::from_rotation_y(-90_f32.to_radians()));
    s.run(0.4);
    let clash = s.reach(RIGHT, (0.0, 0.0, -0.35), 0.3);
    let pressed = s.run(1.3).after(0.8);
    assert!(!clash.heard("vibrated").is_empty() && clash.heard("hit").is_empty());
    let at_crossing = |side: usize| pressed.end().hands[side].pose.to_world(Vec3::NEG_Z * 0.4).z;
    holds!(at_crossing(RIGHT) - at_crossing(LEFT), > 0.03);
    holds!(jitter(&pressed, LEFT).max(jitter(&pressed, RIGHT)), < 0.001);
    s.note("jitter", jitter(&pressed, LEFT).max(jitter(&pressed, RIGHT)));
}

fn keeps_up_with_the_body_at_20_m_s(s: &mut Stage) {
    s.tune("run_speed", 20.0);
    s.stand_on([floor()]);
    s.stick(0.6, 0.8);
    let run = s.run(0.4).then(s.jump(0.4));
    near!(run.end().ground_speed(), 20.0, 0.01);
    holds!(run.most(|now| now.hand_error(RIGHT)), < 0.02);
    s.note("error", run.most(|now| now.hand_error(RIGHT)));
}

fn keeps_up_waving_at_3_m_s(s: &mut Stage) {
    s.stand_on([floor()]);
    let wave = s.play(1.3, |input, time| place_hand(input, RIGHT, HAND + Vec3::X * 0.3 * (1.0 - (10.0 * time).cos())));
    // After a step the hand should be where the controller is by then, which is the next sample.
    let error = wave
        .windows(2)
        .map(|pair| pair[0].hands[RIGHT].pose.position.distance(pair[1].tracked[RIGHT].position))
        .largest();
    holds!(error, < 0.03);
    s.note("error", error);
}

fn heavy_props_resist_and_light_ones_fly(s: &mut Stage) {
    s.stand_on([floor()]);
    let [light, heavy] = [0.5, 500.0].map(|mass| {
        let prop = s.add(Solid::new(Kind::Floating, cube(0.3), HAND + vec3(0.0, 0.2, -0.35)).weighing(mass));
        let punch = s.reach(RIGHT, (0.0, 0.0, -0.45), 0.12).then(s.run(0.1));
        assert_eq!(punch.heard("hit").len(), 1);
        s.send(Command::Free { body: prop });
        s.reach(RIGHT, (0.0, 0.0, 0.45), 0.3);
        (-punch.end().bodies[prop].velocity.z, punch.end().hand_error(RIGHT))
    });
    assert!(light.0 > 2.5 && light.1 < 0.02, "{light:?}");
    assert!(heavy.0 < 0.2 && heavy.1 > 0.2, "{heavy:?}");
}

fn a_snagged_hand_is_back_within_500_ms(s: &mut Stage) {
    s.stand_on([floor(), block((0.35, 0.0, -0.6), (0.4, 3.0, 0.1))]);
    // The controller goes through the panel and out the other side.
    let through = s.reach(RIGHT, (0.6, 0.0, 0.0), 0.2).then(s.run(0.6));
    let snagged = through.when(|now| now.hand_error(RIGHT) > 0.3).time;
    let back = through.after(snagged).when(|now| now.hand_error(RIGHT) < 0.01).time;
    holds!(back - snagged, < 0.5);
    s.note("seconds", back - snagged);
}

fn turns_and_teleports_carry_the_hands_with_no_hits(s: &mut Stage) {
    turn_wrist(s, RIGHT, Quat::IDENTITY);
    s.choose("snap_turn_angle", 90.0);
    s.stand_on([floor(), pillar(0.05, 6.0, 8).moved((0.55, 0.0, -0.55)), pillar(0.05, 6.0, 8).moved((5.0, 0.0, 0.0))]);
    s.input.turn_stick = Vec2::X;
    let turn = s.run(0.2);
    s.send(Command::Teleport { to: Pose::at(Vec3::X * 10.0) });
    let both = turn.then(s.run(0.2));
    holds!(both.most(|now| [now.hand_error(LEFT), now.hand_error(RIGHT)].largest()), < 0.002);
    assert!(both.heard("hit").is_empty());
}

fn a_fast_blade_hits_a_thin_pole_once_at_every_phase(s: &mut Stage) {
    s.send(Command::Blades { length: 1.0 });
    place_hand(&mut s.input, LEFT, (-0.6, 0.6, 0.0));
    let pole = s.add(Solid::new(Kind::Static, pillar(0.01, 2.0, 8), HAND - Vec3::Z * 0.9));
    s.build([floor()]);
    for phase in 0..6 {
        let start = 2.5 + 30.0 * s.dt * phase as f32 / 6.0;
        turn_wrist(s, RIGHT, Quat::from_rotation_y(-start));
        s.send(Command::Teleport { to: Pose::IDENTITY });
        s.run(0.05);
        let stroke = s.play(0.6, |input, time| {
            let angle = if time < 0.06 { 250.0 * time * time } else { 30.0 * time - 0.9 };
            input.hands[RIGHT].grip_pose.as_mut().unwrap().rotation = Quat::from_rotation_y((angle - start).min(1.0));
        });
        let hits = stroke.heard("hit");
        assert_eq!(hits.len(), 1, "at phase {phase}");
        assert_eq!((hits[0].body, hits[0].side), (Some(pole), RIGHT));
        near!(hits[0].point, HAND - Vec3::Z * 0.9, 0.03);
        holds!(hits[0].normal.x, > 0.5);
        near!(hits[0].amount, 27.0, 2.0);
    }
}

fn a_slow_touch_is_no_hit(s: &mut Stage) {
    s.stand_on([floor(), block((-3.0, 0.0, -1.5), (3.0, 4.0, -0.6))]);
    let touch = s.reach(RIGHT, (0.0, 0.0, -0.4), 0.5);
    assert!(touch.heard("hit").is_empty() && !touch.heard("vibrated").is_empty());
}

fn a_passing_blade_hits_at_the_body_speed(s: &mut Stage) {
    turn_wrist(s, RIGHT, Quat::from_rotation_y(-90_f32.to_radians()));
    let pole = s.add(Solid::new(Kind::Animatable, pillar(0.01, 9.0, 8), (0.8, 0.0, -8.0)));
    s.set_moving(pole, (0.0, 0.0, 5.0), Vec3::ZERO);
    s.launch((0.0, 2.0, -20.0));
    let pass = s.run(0.6);
    assert_eq!(pass.heard("hit").len(), 1);
    near!(pass.heard("hit")[0].amount, 25.0, 0.2);
    near!(pass.end().velocity.z, -20.0, 0.01);
}

fn a_lost_controller_hits_nothing(s: &mut Stage) {
    s.stand_on([floor(), pillar(0.05, 6.0, 8).moved((0.5, 0.0, -0.25)), block((-1.0, 0.0, -1.0), (1.0, 0.25, -0.3))]);
    let good = s.input.hands[RIGHT];
    for (fault, back_at) in [(None, 0.8), (Some(Pose::IDENTITY), 0.2)] {
        s.input.hands[RIGHT].grip_pose = fault;
        let lost = s.run(0.1);
        s.input.hands[RIGHT] = good;
        place_hand(&mut s.input, RIGHT, HAND.with_x(back_at));
        let back = lost.then(s.run(0.2));
        assert!(back.heard("hit").is_empty());
        holds!(back.end().hand_error(RIGHT), < 0.002);
    }
    assert_eq!(s.take_warnings().len(), 1);
}

fn hands_do_not_move_the_player(s: &mut Stage) {
    s.stand_on([floor(), block((-3.0, 0.0, -1.5), (3.0, 1.0, -0.4))]);
    let shove = s.reach(RIGHT, (0.0, 0.0, -0.4), 0.1).then(s.reach(RIGHT, (0.0, -0.5, 0.0), 0.1)).then(s.run(0.2));
    holds!(shove.most(|now| now.hand_error(RIGHT)), > 0.2);
    holds!(shove.most(|now| now.position.length()), < 0.001);
}
