//! A light prop in the hand: it follows, and stays a real body.

use super::prelude::*;

scenarios![
    a_light_prop_follows_through_runs_jumps_turns_and_teleports,
    a_light_prop_follows_through_a_swing_and_in_slow_motion,
    a_held_prop_stops_at_a_wall_and_rests_there,
    a_snagged_prop_is_dropped_and_not_flung,
    no_turn_or_teleport_puts_a_prop_in_a_wall,
    a_held_prop_pushes_other_props,
    a_tray_carries_loose_things_until_it_is_tipped,
    a_held_prop_never_moves_its_carrier,
    a_held_prop_hits_with_its_speed_and_mass,
    a_shield_blocks,
];

/// An arm and a wrist that never keep still: up to 2.5 m/s and 6 rad/s.
fn wave_about(input: &mut freerun_core::input::InputFrame, time: f32) {
    let grown = reach(time, 0.4);
    let by = vec3(0.25 * wave(1.3, time), 0.15 * wave(0.9, time), 0.1 * wave(1.7, time)) * grown;
    let turn = Quat::from_scaled_axis(vec3(0.5 * wave(1.1, time), 0.6 * wave(1.4, time), 0.0) * grown);
    let hand = input.hands[RIGHT].grip_pose.unwrap();
    put_hand(input, RIGHT, Pose::new(hand.position + by, turn * hand.rotation));
}

fn a_light_prop_follows_through_runs_jumps_turns_and_teleports(s: &mut Stage) {
    s.stand_empty_handed();
    for (piece, mass) in [(cube(0.06), 0.05), (block((-0.02, -0.1, -0.02), (0.02, 0.8, 0.02)), 3.0)] {
        let (held, rest) = (s.take(piece, mass), s.input);
        let mut trace = s.act(2.5, |input, time| {
            wave_about(input, time);
            input.move_stick = if time % 1.0 < 0.7 { Vec2::Y } else { Vec2::ZERO };
            input.turn_stick = if time % 0.6 > 0.5 { Vec2::X } else { Vec2::ZERO };
            input.jump = (1.2..1.3).contains(&time);
        });
        s.input = rest;
        s.run(0.3);
        s.choose("smooth_turning", true);
        trace = trace.then(s.act(0.5, |input, _| input.turn_stick = Vec2::NEG_X));
        s.choose("smooth_turning", false);
        s.input = rest;
        s.send(Command::Teleport { to: Pose::new(vec3(12.0, 0.0, 9.0), Quat::from_rotation_y(2.0)) });
        trace = trace.then(s.wait(0.2));
        s.throw((0.0, 20.0, 0.0), (35.0, 5.0, 0.0));
        trace = trace.then(s.wait(0.3));
        assert!(held.is_kept(&trace));
        s.note("error", trace.most(|sample| held.error(sample)));
        holds!(trace.most(|sample| held.error(sample)), < 0.02);
        holds!(trace.most(|sample| held.tilt(sample)), < 3.0);
        s.discard(held);
        s.send(Command::Teleport { to: Pose::IDENTITY });
        s.run(0.1);
    }
}

fn a_light_prop_follows_through_a_swing_and_in_slow_motion(s: &mut Stage) {
    s.stand_empty_handed();
    let (held, rest) = (s.take(cube(0.2), 3.0), s.input);
    s.throw((0.0, 12.0, 8.0), Vec3::ZERO);
    s.run(0.0);
    s.attach(LEFT, (0.0, 15.0, 0.0), None);
    let swing = s.act(2.0, wave_about);
    holds!(swing.most(|sample| sample.velocity.length()), > 9.0);
    holds!(swing.most(|sample| held.error(sample)), < 0.02);
    for scale in [0.1, 0.0, 1.0] {
        s.input = rest;
        s.send(Command::TimeScale { scale });
        s.run(0.2);
        let trace = s.act(0.6, wave_about);
        assert!(held.is_kept(&trace));
        // Godot tells a body's node nothing in a tick that takes no time.
        holds!(trace.most(|sample| held.error(sample)) * f32::from(scale > 0.0), < 0.02);
    }
}

/// How far the corners of a box about the prop's origin are beyond the plane at `z`.
fn depth(pose: Pose, least: Vec3, most: Vec3, z: f32) -> f32 {
    block(least, most).points.iter().map(|&corner| z - pose.to_world(corner).z).largest()
}

fn a_held_prop_stops_at_a_wall_and_rests_there(s: &mut Stage) {
    s.stand_empty_handed();
    s.build([block((-3.0, 0.0, -1.05), (3.0, 4.0, -1.0))]);
    let (cup, pole) = ([Vec3::splat(-0.05), Vec3::splat(0.05)], [vec3(-0.02, -0.1, -0.02), vec3(0.02, 0.9, 0.02)]);
    let crate_ = [Vec3::splat(-0.2), Vec3::splat(0.2)];
    // A push, a thrust at 6 m/s, and a swing whose tip does 12 m/s.
    for ([least, most], mass, push, turn, seconds) in [
        (cup, 0.1, 0.55, 0.0, 0.6),
        (cup, 1.0, 0.6, 0.0, 0.19),
        (crate_, 12.0, 0.45, 0.2, 0.4),
        (pole, 1.5, 0.1, 1.0, 0.15),
    ] {
        let (held, rest) = (s.take(block(least, most), mass), s.input);
        let hand = rest.hands[RIGHT].grip_pose.unwrap();
        let trace = s.act(seconds + 1.2, |input, time| {
            let share = reach(time, seconds);
            let rotation = Quat::from_rotation_x(-turn * share) * hand.rotation;
            put_hand(input, RIGHT, Pose::new(hand.position + Vec3::NEG_Z * push * share, rotation));
        });
        assert!(held.is_kept(&trace), "{mass} kg");
        let deepest = trace.most(|sample| depth(held.pose(sample), least, most, -1.0));
        let rested = trace.after(seconds + 0.8);
        let jitter = [least, most].map(|corner| rested.wander(|sample| held.pose(sample).to_world(corner)));
        s.note("depth", deepest);
        s.note("jitter", jitter[0].max(jitter[1]));
        assert!(deepest < 0.02 && jitter[0].max(jitter[1]) < 0.003, "{mass} kg: {deepest} deep, jitter {jitter:?}");
        holds!(depth(held.pose(trace.end()), least, most, -1.0), > -0.005);
        s.discard(held);
        s.input = rest;
        s.input.hands[RIGHT].grip = false;
        s.run(0.4);
    }
}

fn a_snagged_prop_is_dropped_and_not_flung(s: &mut Stage) {
    s.stand_empty_handed();
    // A doorway that the player fits through, and a plank that does not.
    s.build([block((-3.0, 0.0, -2.1), (-0.45, 3.0, -2.0)), block((0.45, 0.0, -2.1), (3.0, 3.0, -2.0))]);
    for pace in [0.4, 1.0] {
        let held = s.take(block((-1.2, -0.05, -0.02), (0.8, 0.05, 0.02)), 2.0);
        s.stick(0.0, pace);
        let trace = s.wait(1.0 / pace + 0.2);
        let dropped = trace.when(|sample| sample.heard("dropped"));
        let after = trace.after(dropped.time);
        // It may tumble once it has reached the floor.
        let falling = Trace(after.0.into_iter().take_while(|sample| held.pose(sample).position.y > 0.6).collect());
        holds!(falling.most(|sample| flat(sample.bodies[held.body].velocity).length()), < 1.0);
        holds!(trace.least(|sample| held.pose(sample).position.z), > -2.0);
        holds!(trace.end().position.z, < -3.0);
        s.stick(0.0, 0.0);
        s.discard(held);
        s.send(Command::Teleport { to: Pose::IDENTITY });
        s.run(0.1);
    }
}

fn no_turn_or_teleport_puts_a_prop_in_a_wall(s: &mut Stage) {
    s.stand_empty_handed();
    s.build([block((0.45, 0.0, -3.0), (0.5, 3.0, 3.0))]);
    let held = s.take(cube(0.2), 1.0);
    s.send(Command::Turn { angle: -1.2 });
    let turned = s.wait(0.2);
    s.send(Command::Teleport { to: Pose::new(vec3(-5.0, 0.0, 0.0), Quat::IDENTITY) });
    s.wait(0.1);
    s.send(Command::Teleport { to: Pose::new(vec3(0.0, 0.0, 2.0), Quat::from_rotation_y(-1.3)) });
    let trace = turned.then(s.wait(0.2));
    assert!(held.is_kept(&trace));
    let corners = cube(0.2).points;
    let reach = |sample: &Sample| corners.iter().map(|&it| held.pose(sample).to_world(it).x).largest();
    near!(trace.most(reach), 0.45, 0.02);
}

fn a_held_prop_pushes_other_props(s: &mut Stage) {
    s.stand_empty_handed();
    s.build([block((-2.0, 0.0, -2.0), (2.0, 1.1, -0.4))]);
    let held = s.take(cube(0.1), 0.5);
    let [light, heavy] =
        [(-0.05, 2.0), (0.5, 300.0)].map(|(x, mass)| s.prop(cube(0.25), (x, 1.225, GRASP.z - 0.05), mass));
    s.wait(0.2);
    let left = s.act(1.0, |input, time| move_hand(input, RIGHT, Vec3::NEG_X * 0.35 * reach(time, 0.9)));
    holds!(left.end().bodies[light].pose.position.x, < -0.25);
    let right = s.act(1.4, |input, time| move_hand(input, RIGHT, Vec3::X * 0.65 * reach(time, 1.0)));
    near!(right.end().bodies[heavy].pose.position.x, 0.5, 0.02);
    holds!(right.most(|sample| held.pose(sample).position.x), < 0.375 - 0.05 + 0.02);
}

fn a_tray_carries_loose_things_until_it_is_tipped(s: &mut Stage) {
    s.stand_empty_handed();
    let tray = s.take(block((-0.4, -0.01, -0.35), (0.05, 0.01, 0.03)), 0.6);
    let places = [vec3(-0.3, 0.05, -0.2), vec3(-0.12, 0.05, -0.1), vec3(-0.12, 0.13, -0.1)];
    let cups = places.map(|place| s.prop(cube(0.08), GRASP + place, 0.3));
    s.wait(0.5);
    let carried = s.act(2.6, |input, time| {
        move_hand(input, RIGHT, vec3(-0.2, 0.15, 0.0) * reach(time, 1.0));
        input.move_stick = if (0.3..1.8).contains(&time) { Vec2::Y } else { Vec2::ZERO };
        input.turn_stick = if (1.0..1.1).contains(&time) { Vec2::X } else { Vec2::ZERO };
    });
    s.send(Command::Teleport { to: Pose::new(vec3(9.0, 0.0, 9.0), Quat::from_rotation_y(1.0)) });
    let carried = carried.then(s.wait(0.4));
    holds!(carried.most(|sample| tray.error(sample)), < 0.02);
    for cup in cups {
        // Any further, and the nearest would be over the tray's edge.
        let slid = carried.wander(|sample| tray.pose(sample).to_local(sample.bodies[cup].pose.position));
        s.note("slid", slid);
        holds!(slid, < 0.06);
    }
    let hand = s.input.hands[RIGHT].grip_pose.unwrap();
    let tipped = s.act(1.6, |input, time| {
        put_hand(
            input,
            RIGHT,
            Pose::new(hand.position, Quat::from_rotation_x(-1.3 * reach(time, 0.5)) * hand.rotation),
        );
    });
    cups.iter().for_each(|&cup| holds!(tipped.end().bodies[cup].pose.position.y, < 0.3));
}

fn a_held_prop_never_moves_its_carrier(s: &mut Stage) {
    s.stand_empty_handed();
    for mass in [2.0, 15.0] {
        let held = s.take(brick((0.6, 0.1, 0.6)), mass);
        // Through the chest, then under the feet, and up again.
        let path = [vec3(-0.2, 0.0, 0.55), vec3(0.0, -1.1, 0.0), vec3(0.0, 1.1, 0.0), vec3(0.2, 0.0, -0.55)];
        for by in path {
            let trace = s.act(0.9, |input, time| move_hand(input, RIGHT, by * reach(time, 0.8)));
            assert!(held.is_kept(&trace));
            holds!(trace.most(|sample| sample.position.length()), < 0.002);
        }
        s.discard(held);
    }

    // A plank that is stood on, pulled up, and jumped from again and again.
    s.prop(brick((0.8, 0.2, 0.8)), (0.0, 0.1, 0.0), 10.0);
    s.throw((0.0, 0.3, 0.0), Vec3::ZERO);
    place_hand(&mut s.input, RIGHT, (0.36, 0.26, -0.1));
    s.input.head.as_mut().unwrap().position.y = 1.0;
    near!(s.wait(0.6).end().position.y, 0.2, 0.03);
    s.input.hands[RIGHT].guessed = false;
    place_hand(&mut s.input, RIGHT, (0.36, 0.05, -0.1));
    s.wait(0.1);
    assert_eq!(s.squeeze(RIGHT, true, 0.1).heard("grabbed").len(), 1);
    let hops = s.act(3.0, |input, time| {
        move_hand(input, RIGHT, Vec3::Y * 0.2 * (1.0 - wave(1.0, time + 0.25)));
        input.jump = time % 0.2 < 0.1;
    });
    holds!(hops.most(|sample| sample.position.y), < 0.2 + 1.25);
}

fn a_held_prop_hits_with_its_speed_and_mass(s: &mut Stage) {
    s.stand_empty_handed();
    for (has_edge, kind) in [(false, Kind::Static), (false, Kind::Floating), (true, Kind::Floating)] {
        let rest = s.input;
        // With an edge, only a short hilt is solid, so that the blade alone can reach the target.
        let held = s.take(block((-0.02, -0.02, if has_edge { -0.1 } else { -0.9 }), (0.02, 0.02, 0.05)), 1.2);
        if has_edge {
            s.send(Command::Edge { body: held.body, length: 0.9 });
        }
        let hand = s.input.hands[RIGHT].grip_pose.unwrap();
        let swing = |from: f32, by: f32, seconds: f32| {
            move |input: &mut _, time| {
                let turn = Quat::from_rotation_y(from + by * reach(time, seconds));
                put_hand(input, RIGHT, Pose::new(hand.position, turn * hand.rotation));
            }
        };
        s.act(0.8, swing(0.0, -1.0, 0.7));
        let target = s.add(Solid::new(kind, cube(0.08), GRASP + vec3(-0.06, 0.0, -0.75)).weighing(0.15));
        let trace = s.act(0.35, swing(-1.0, 2.0, 0.25));
        let [hit] = trace.heard("struck")[..] else { panic!("{kind:?}, {has_edge}: {:?}", trace.heard("struck")) };
        let speed = PEAK * 2.0 / 0.25 * 0.75;
        assert_eq!((hit.body, trace.heard("hit").len()), (Some(target), 1));
        near!(hit.amount, speed, 0.15 * speed);
        near!(hit.mass, 1.2, 0.001);
        if kind == Kind::Floating && !has_edge {
            holds!(trace.end().bodies[target].velocity.x, < -0.6 * speed);
        }
        s.send(Command::Free { body: target });
        s.discard(held);
        s.input = rest;
        s.run(0.4);
    }
}

fn a_shield_blocks(s: &mut Stage) {
    s.stand_empty_handed();
    let shield = s.take(brick((0.5, 0.6, 0.02)), 2.5);
    for (index, speed) in [4.0, 15.0, 40.0, 80.0].into_iter().enumerate() {
        let from = GRASP + vec3(-0.1, 0.1, -2.0 - 0.037 * index as f32);
        let shot = s.add(Solid::new(Kind::Floating, cube(0.05), from).weighing(0.05));
        s.run(0.0);
        s.set_moving(shot, (0.0, 0.0, speed), Vec3::ZERO);
        let trace = s.wait(2.2 / speed + 0.15);
        assert!(trace.most(|sample| sample.bodies[shot].pose.position.z) < GRASP.z + 0.05, "{speed} m/s");
        let [hit] = trace.heard("hit")[..] else { panic!("{speed} m/s gave {:?}", trace.heard("hit")) };
        near!(hit.amount, speed, 0.05 * speed);
        assert!(shield.is_kept(&trace));
        s.send(Command::Free { body: shot });
        s.run(0.3);
    }
}
