//! The virtual crouch, the torso, turns from code, and seats.

use super::prelude::*;

scenarios![
    a_virtual_crouch_passes_under_a_beam_and_never_rises_into_it,
    a_virtual_crouch_keeps_the_eyes_off_the_floor,
    the_torso_stays_while_the_head_looks_about_and_follows_a_turn,
    code_turns_the_view_about_the_head,
    a_seat_carries_and_turns_the_player_and_lets_them_go_at_speed,
    a_tilting_seat_rolls_the_view_and_leaves_it_level,
];

fn a_virtual_crouch_passes_under_a_beam_and_never_rises_into_it(s: &mut Stage) {
    s.send(Command::Blades { length: 0.0 });
    s.stand_on([floor(), block((-3.0, 1.35, -4.0), (3.0, 3.0, -1.5))]);
    s.stick(0.0, 1.0);
    holds!(s.run(0.6).end().position.z, > -1.25);
    s.switch("force_crouch", true);
    let mut trace = s.until(1.5, |now| now.position.z < -2.5);
    s.stick(0.0, 0.0);
    trace = trace.then(s.run(0.5));
    near!(trace.end().head.position.y, EYES - 0.6, 0.002);
    s.switch("force_crouch", false);
    trace = trace.then(s.run(0.5));
    holds!(trace.end().head.position.y, < 1.2);
    s.stick(0.0, 1.0);
    trace = trace.then(s.run(1.2));
    near!(trace.end().head.position.y, EYES, 0.002);
    assert_eq!((trace.states(), trace.most(|now| now.fade), trace.heard("hit").len()), (vec![Grounded], 0.0, 0));
}

fn a_virtual_crouch_keeps_the_eyes_off_the_floor(s: &mut Stage) {
    s.stand_on([floor()]);
    s.switch("force_crouch", true);
    s.run(0.5);
    let [before, after] = [s.now(), s.walk(Vec3::NEG_Y * 0.3, 0.4).end().clone()];
    near!(before.head.position.y - after.head.position.y, 0.3, 0.002);
    holds!(s.walk(Vec3::NEG_Y * 0.7, 1.0).least(|now| now.head.position.y), > 0.3);
}

fn look(s: &mut Stage, yaw: f32, pitch: f32, seconds: f32) -> Trace {
    let from = s.input.head.unwrap().rotation;
    let to = Quat::from_rotation_y(yaw.to_radians()) * Quat::from_rotation_x(pitch.to_radians());
    // About the neck, as a real head turns.
    let (neck, eyes) = (vec3(0.0, EYES - 0.1, -0.12), vec3(0.0, 0.1, -0.08));
    s.play(seconds, |input, time| {
        let rotation = from.slerp(to, (time / 0.3).min(1.0));
        input.head = Some(Pose::new(neck + rotation * eyes, rotation));
    })
}

fn the_torso_stays_while_the_head_looks_about_and_follows_a_turn(s: &mut Stage) {
    s.switch("hurtboxes", true);
    s.stand_on([floor()]);
    near!(s.now().torso.position, vec3(0.0, 1.3, -0.12), 0.01);
    look(s, 0.0, -60.0, 0.4);
    let searching = look(s, 40.0, -60.0, 2.0).then(look(s, -40.0, -50.0, 2.0));
    holds!(searching.wander(|now| now.torso.position), < 0.01);
    holds!(searching.most(|now| now.torso.heading().abs().to_degrees()), < 1.0);

    let turned = look(s, 120.0, 0.0, 0.4);
    holds!(turned.end().torso.heading().to_degrees(), > 69.0);
    s.stick(0.0, 1.0);
    near!(s.run(1.2).end().torso.heading().to_degrees(), 120.0, 1.0);
    near!(s.now().torso.rotation * Vec3::Y, Vec3::Y, 1e-4);
}

fn code_turns_the_view_about_the_head(s: &mut Stage) {
    s.stand_on([floor()]);
    s.walk((0.5, 0.0, 0.2), 0.5);
    let before = s.run(0.1).end().head;
    s.send(Command::Turn { angle: 1.0 });
    s.send(Command::Turn { angle: 0.5 });
    let turn = s.run(0.2);
    near!(turn[0].head.heading() - before.heading(), 1.5, 1e-4);
    holds!(turn.most(|now| now.head.position.distance(before.position)), < 1e-3);
    holds!(turn.most(|now| now.hand_error(RIGHT)), < 0.01);
    assert_eq!(turn.heard("hit").len(), 0);
}

/// A closed cabin, whose origin is on its floor.
fn cabin(s: &mut Stage, kind: Kind, tilts: bool) -> usize {
    s.stand_on([floor()]);
    let cabin = s.add(Solid::new(kind, block((-0.6, -0.2, -1.0), (0.6, 1.5, 1.0)), (5.0, 10.0, 0.0)).weighing(800.0));
    s.run(0.0);
    s.send(Command::Sit { body: Some(cabin), tilts });
    s.run(0.4);
    cabin
}

fn a_seat_carries_and_turns_the_player_and_lets_them_go_at_speed(s: &mut Stage) {
    s.walk((0.4, 0.0, 0.3), 0.1);
    let cabin = cabin(s, Kind::Floating, false);
    let eyes = |now: &Sample| now.bodies[cabin].pose.inverse() * now.head;
    near!(eyes(&s.now()).position, Vec3::Y * 1.2, 0.002);
    s.set_moving(cabin, (50.0, 0.0, 0.0), (0.0, 0.5, 0.0));
    s.stick(0.0, 1.0);
    let ride = s.jump(1.0).after(0.1);
    assert_eq!((ride.states(), ride.most(|now| now.fade), ride.heard("noise_made").len()), (vec![Seated], 0.0, 0));
    holds!(ride.most(|now| eyes(now).position.distance(Vec3::Y * 1.2)), < 0.005);
    holds!(ride.most(|now| eyes(now).heading().abs()), < 0.01);
    holds!(ride.most(|now| now.hand_error(RIGHT)), < 0.01);
    near!(ride.end().bodies[cabin].velocity, Vec3::X * 50.0, 0.001);
    // The head still moves one to one.
    near!(eyes(s.walk((0.2, 0.1, 0.0), 0.3).end()).position, vec3(0.2, 1.3, 0.0), 0.006);

    s.stick(0.0, 0.0);
    s.set_moving(cabin, (20.0, 0.0, 0.0), Vec3::ZERO);
    let heading = s.run(0.1).end().head.heading();
    s.send(Command::Sit { body: None, tilts: false });
    let out = s.run(1.0);
    near!(flat(out.end().velocity), Vec3::X * 20.0, 0.01);
    near!(out.end().head.heading(), heading, 0.001);
    // A sword may brush it on the way out.
    near!(out.end().bodies[cabin].velocity, Vec3::X * 20.0, 0.01);
    near!(out.end().head.position.y - out.end().position.y, EYES + 0.1, 0.005);
}

fn a_tilting_seat_rolls_the_view_and_leaves_it_level(s: &mut Stage) {
    let cabin = cabin(s, Kind::Animatable, true);
    s.set_moving(cabin, (0.0, 0.0, -5.0), (0.0, 0.0, 1.0));
    let roll = s.run(2.5).after(0.1);
    holds!(roll.most(|now| now.bodies[cabin].pose.to_local(now.head.position).distance(Vec3::Y * 1.2)), < 0.03);
    holds!((roll.end().head.rotation * Vec3::Y).y, < -0.7);
    assert_eq!((roll.states(), roll.most(|now| now.fade)), (vec![Seated], 0.0));
    s.send(Command::Free { body: cabin });
    let fall = s.run(2.0);
    near!(fall[0].head.rotation * Vec3::Y, Vec3::Y, 1e-4);
    assert_eq!((fall[0].fade, fall.end().state), (1.0, Grounded));
}
