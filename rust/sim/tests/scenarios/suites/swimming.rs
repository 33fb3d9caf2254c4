//! Floating, swimming, diving and climbing out. The surface is at y = 0.

use super::prelude::*;
use crate::stage::volumes::{Filling, STILL_WATER};

scenarios![
    floats_with_a_steady_head_that_moves_one_to_one,
    the_stick_swims_where_the_player_looks,
    strokes_swim_and_idle_hands_do_not,
    a_dive_carries_its_speed_in,
    wades_in_and_out_over_a_beach,
    climbs_out_by_stick_by_jump_and_by_hand,
    a_rope_hauls_a_swimmer_out,
    water_that_flows_or_moves_carries_a_swimmer,
    props_float_or_sink_by_their_density,
];

const FLOATING: f32 = 0.25 - EYES;

fn sea() -> Piece {
    block((-30.0, -12.0, -30.0), (30.0, 0.0, 30.0))
}

fn float(s: &mut Stage, filling: Filling) {
    s.fill(sea(), filling);
    s.throw((0.0, FLOATING - 0.01, 0.0), Vec3::ZERO);
    assert_eq!(s.run(0.1).end().state, Swim);
}

fn look_down(s: &mut Stage, degrees: f32) {
    s.input.head.as_mut().unwrap().rotation = Quat::from_rotation_x(-degrees.to_radians());
}

fn floats_with_a_steady_head_that_moves_one_to_one(s: &mut Stage) {
    float(s, STILL_WATER);
    // A second volume in the same place adds nothing.
    s.fill(sea().moved((3.0, 0.0, 0.0)), STILL_WATER);
    s.wait(0.5);
    let duck = s.act(1.0, |input, time| {
        input.head.as_mut().unwrap().position.y -= 0.5 * (reach(time, 0.5) - reach(time - 0.5, 0.5));
    });
    holds!(duck.wander(|now| now.position), < 0.004);
    near!(duck.least(|now| now.head.position.y), -0.25, 0.005);
    assert_eq!([duck.heard("submerged").len(), duck.heard("surfaced").len()], [1, 1]);

    // Eyes that tremble right at the surface are neither in nor out.
    s.headset.noise = 0.002;
    let lapping = s.act(1.0, |input, time| {
        input.head.as_mut().unwrap().position.y -= 0.25 * reach(time, 0.3) + 0.015 * wave(4.0, time);
    });
    assert!(lapping.heard("submerged").is_empty());
    assert_eq!(lapping.states(), [Swim]);
}

fn the_stick_swims_where_the_player_looks(s: &mut Stage) {
    float(s, STILL_WATER);
    look_down(s, 25.0);
    s.stick(0.0, 1.0);
    let along = s.wait(1.5);
    near!(along.end().velocity, Vec3::NEG_Z * 2.5, 0.1);
    holds!(along.wander(|now| now.position * Vec3::Y), < 0.012);
    assert!(!along.heard("noise_made").is_empty());
    s.agree("distance", -along.end().position.z, 2.5);

    look_down(s, 60.0);
    let down = s.wait(1.5);
    near!(down.end().velocity, vec3(0.0, -0.866, -0.5) * 2.5, 0.1);
    assert_eq!(down.heard("submerged").len(), 1);

    s.stick(0.0, 0.0);
    s.input.jump = true;
    let up = s.wait(3.0);
    holds!(up.most(|now| now.position.y), < FLOATING + 0.003);
    near!(up.end().position.y, FLOATING, 0.05);
    assert_eq!((up.states(), up.heard("surfaced").len()), (vec![Swim], 1));
}

/// Each hand goes out ahead, sweeps wide and back, and comes in under the chin.
fn breaststroke(input: &mut freerun_core::input::InputFrame, time: f32) {
    let time = time % 1.3;
    let (out, sweep, tuck) = (reach(time, 0.5), reach(time - 0.5, 0.5), reach(time - 0.95, 0.35));
    for (side, sign) in [(LEFT, -1.0), (RIGHT, 1.0)] {
        let wide = 0.3 * (sweep - tuck);
        move_hand(input, side, vec3(sign * wide, -0.15 * (sweep - tuck), -0.5 * (out - sweep)));
    }
}

fn strokes_swim_and_idle_hands_do_not(s: &mut Stage) {
    float(s, STILL_WATER);
    let fidget = s.act(0.5, |input, time| move_hand(input, RIGHT, Vec3::Z * 0.02 * wave(2.0, time)));
    holds!(fidget.wander(|now| flat(now.position)), < 0.005);

    let swim = s.act(2.6, breaststroke);
    holds!(-swim.end().position.z, > 2.0);
    holds!(swim.least(|now| -now.velocity.z), > -0.01);
    holds!(swim.wander(|now| now.position.with_z(0.0)), < 0.03);
    assert_eq!(swim.heard("vibrated").len(), 4);
    s.agree("distance", -swim.end().position.z, 2.5);

    // The same stroke, with the head and arms pointing down.
    s.wait(0.4);
    let (head, down) = (s.input.head.unwrap().position, Quat::from_rotation_x(-1.2));
    let upright = s.input;
    let dive = s.act(1.7, |input, time| {
        breaststroke(input, time);
        let lean = down.slerp(Quat::IDENTITY, 1.0 - reach(time, 0.4));
        poses(input).for_each(|pose| *pose = Pose::new(head + lean * (pose.position - head), lean * pose.rotation));
    });
    holds!(dive.end().position.y, < FLOATING - 0.8);
    s.act(0.0, |input, _| *input = upright);

    s.tune("stroke_gain", 0.0);
    s.tune("swim_buoyancy", 0.0);
    s.send(Command::Teleport { to: Pose::at(Vec3::Y * -5.0) });
    holds!(s.act(1.0, breaststroke).wander(|now| now.position), < 0.005);
}

fn a_dive_carries_its_speed_in(s: &mut Stage) {
    s.fill(sea(), STILL_WATER);
    s.throw((0.0, 0.6, 0.0), (0.0, -12.0, -9.0));
    let dive = s.run(1.6);
    assert_eq!(dive.states(), [Airborne, Swim]);
    // No tick takes more than drag does at that speed.
    holds!(dive.largest_step(|now| now.velocity), < 2.0 * 15.5 * (1.0 + 15.5 / 5.0) * s.dt);
    holds!(dive.when(|now| now.state == Swim).velocity.length(), > 8.0);
    holds!(dive.end().ground_speed(), < 0.2);
    holds!(dive.end().velocity.y, > 0.2);
    assert!(dive.when(|now| now.state == Swim).heard("noise_made") && dive.heard("vibrated").len() == 2);
    s.agree("depth", -dive.least(|now| now.position.y), 12.0);
}

fn wades_in_and_out_over_a_beach(s: &mut Stage) {
    s.fill(sea(), STILL_WATER);
    s.stand_on([slope(-20.0)]);
    s.stick(0.0, 1.0);
    let out = s.wait(1.8);
    assert_eq!(out.states(), [Grounded, Swim]);
    near!(out.when(|now| now.state == Swim).position.y, FLOATING - 0.06, 0.02);
    holds!(out.least(|now| now.head.position.y), > 0.08);
    s.stick(0.0, -1.0);
    let back = s.wait(2.5);
    assert_eq!(back.states(), [Swim, Grounded]);
    holds!(back.end().position.y, > -0.9);
    assert!(back.heard("submerged").is_empty());
}

fn climbs_out_by_stick_by_jump_and_by_hand(s: &mut Stage) {
    s.send(Command::Blades { length: 0.0 });
    s.build([block((-2.0, -4.0, -9.0), (2.0, 0.4, -0.6)), block((4.0, -4.0, -9.0), (8.0, 1.2, -0.6))]);
    float(s, STILL_WATER);
    let is_out = |trace: Trace| {
        assert_eq!(trace.states(), [Swim, Climb, Grounded]);
        near!(trace.end().position.y, 0.4, 0.01);
    };
    let back_in = |s: &mut Stage, x: f32| {
        s.stick(0.0, 0.0);
        s.send(Command::Teleport { to: Pose::at(vec3(x, FLOATING - 0.01, 0.0)) });
        s.run(0.1);
    };
    s.stick(0.0, 1.0);
    is_out(s.wait(1.4));

    back_in(s, 0.0);
    is_out(s.jump(0.8));

    back_in(s, 0.0);
    s.act(0.4, |input, time| move_hand(input, RIGHT, vec3(0.0, 0.66, -0.42) * reach(time, 0.4)));
    s.input.hands[RIGHT].grip = true;
    let pull = s.act(1.0, |input, time| move_hand(input, RIGHT, Vec3::NEG_Y * 0.4 * reach(time, 0.4)));
    assert_eq!(pull.states(), [Climb, Grounded]);
    near!(pull.end().position.y, 0.4, 0.01);
    s.input.hands[RIGHT].grip = false;

    // Too high to reach, and no wall-jump gets up it either.
    back_in(s, 6.0);
    s.stick(0.0, 1.0);
    assert_eq!(s.play(0.9, |input, time| input.jump = time > 0.7).states(), [Swim]);
}

fn a_rope_hauls_a_swimmer_out(s: &mut Stage) {
    s.build([block((-5.0, 9.0, -9.0), (5.0, 10.0, 5.0))]);
    float(s, STILL_WATER);
    s.aim(RIGHT, (0.0, 1.0, -0.4));
    s.input.hands[RIGHT].trigger = true;
    let tied = s.run(0.4);
    assert_eq!((tied.states(), tied.end().is_attached(RIGHT)), (vec![Swim], true));
    s.input.hands[RIGHT].grip = true;
    let reeled = s.run(0.7);
    assert_eq!(reeled.states(), [Swim, Swing]);
    holds!(reeled.end().position.y, > 2.0);
}

fn water_that_flows_or_moves_carries_a_swimmer(s: &mut Stage) {
    s.fill_moving(sea(), Filling::Water { current: Vec3::X * 2.0 }, vec3(0.0, 0.5, -1.0));
    s.throw((0.0, FLOATING - 0.01, 0.0), Vec3::Y * 0.5);
    let ride = s.run(2.0);
    near!(ride.end().velocity, vec3(2.0, 0.5, -1.0), 0.05);
    near!(ride.end().head.position.y, 1.0 + 0.25, 0.03);
    assert_eq!(ride.states(), [Swim]);
}

fn props_float_or_sink_by_their_density(s: &mut Stage) {
    s.build([floor().moved((0.0, -2.5, 0.0))]);
    float(s, STILL_WATER);
    s.fill(sea().moved((1.0, 0.0, 0.0)), STILL_WATER);
    let plank = s.prop(brick((2.0, 0.2, 0.8)), (4.0, 0.3, 0.0), 160.0);
    let balloon = s.prop(brick((1.0, 0.4, 1.0)), (8.0, -0.6, 0.0), 1.0);
    let rock = s.prop(cube(0.4), (-4.0, 0.0, 0.0), 160.0);
    s.set_moving(plank, Vec3::ZERO, Vec3::X * 2.0);
    let end = s.run(3.5).end().clone();
    near!(end.bodies[plank].pose.position.y, 0.0, 0.015);
    holds!((end.bodies[plank].pose.rotation * Vec3::Y).y, > 0.999);
    near!(end.bodies[balloon].pose.position.y, 0.1, 0.015);
    near!(end.bodies[rock].pose.position.y, -2.3, 0.025);
}
