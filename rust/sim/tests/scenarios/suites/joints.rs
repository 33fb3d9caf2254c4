//! Hands on bodies that have joints.

use super::prelude::*;

scenarios![
    a_door_follows_the_hand_and_is_never_torn_off,
    a_drawer_slides_and_stops_at_its_end,
    a_flail_is_carried_whole,
];

fn a_door_follows_the_hand_and_is_never_torn_off(s: &mut Stage) {
    s.stand_empty_handed();
    let (frame, hinge) = (s.build([cube(0.1).moved((0.0, 3.0, 0.0))]), vec3(-0.6, 1.2, -0.62));
    for mass in [0.5, 20.0, 120.0] {
        place_hand(&mut s.input, RIGHT, GRASP);
        let body = s.prop(brick((0.85, 1.8, 0.04)), hinge + Vec3::X * 0.425, mass);
        s.send(Command::Mount { frame, body, point: hinge, slides: false });
        s.wait(0.2);
        let taken = s.squeeze(RIGHT, true, 0.2);
        assert_eq!(taken.end().hands[RIGHT].grabbed, Some(body), "{mass} kg");
        holds!(taken.wander(|sample| sample.bodies[body].pose.position), < 0.003);
        // Nobody follows an arc exactly: this hand goes straight, and ends 10 cm above where it began.
        let goal = hinge + Quat::from_rotation_y(0.8) * (GRASP - hinge) + Vec3::Y * 0.1;
        let opened = s.act(1.8, |input, time| move_hand(input, RIGHT, (goal - GRASP) * reach(time, 1.0)));
        let angle = |sample: &Sample| sample.bodies[body].pose.heading();
        near!(angle(opened.end()), 0.8, 0.05);
        holds!(opened.after(1.5).wander(|sample| sample.bodies[body].pose.position), < 0.003);

        let yanked = s.act(0.9, |input, time| move_hand(input, RIGHT, vec3(0.7, 0.5, -0.3) * reach(time, 0.15)));
        assert_eq!(yanked.heard("dropped").len(), 1);
        let gap = |sample: &Sample| sample.bodies[body].pose.to_world(Vec3::NEG_X * 0.425).distance(hinge);
        let torn = opened.then(yanked).most(gap);
        s.note("gap at the hinge", torn);
        assert!(torn < 0.02, "{mass} kg came {torn} m off its hinge");
        s.discard(Held { body, side: RIGHT, local: Pose::IDENTITY });
    }
}

fn a_drawer_slides_and_stops_at_its_end(s: &mut Stage) {
    s.stand_empty_handed();
    let (frame, home) = (s.build([cube(0.1).moved((0.0, 3.0, 0.0))]), GRASP + vec3(0.5, 0.0, -0.25));
    s.reach(RIGHT, Vec3::X * 0.5, 0.2);
    let body = s.prop(brick((0.4, 0.15, 0.4)), home, 3.0);
    s.send(Command::Mount { frame, body, point: home, slides: true });
    s.wait(0.2);
    s.squeeze(RIGHT, true, 0.1);
    let place = |sample: &Sample| sample.bodies[body].pose.position - home;
    let pulled = s.act(0.8, |input, time| move_hand(input, RIGHT, vec3(0.06, -0.05, 0.25) * reach(time, 0.5)));
    near!(place(pulled.end()), Vec3::Z * 0.25, 0.01);

    // Neither a run nor a teleport takes it along.
    s.stick(0.0, -1.0);
    let run = s.wait(0.8);
    assert_eq!(run.heard("dropped").len(), 1);
    holds!(run.most(|sample| place(sample).z), < 0.46);
    holds!(run.most(|sample| place(sample).truncate().length()), < 0.02);
    s.stick(0.0, 0.0);
    s.send(Command::Teleport { to: Pose::at(place(run.end()) - Vec3::Z * 0.25) });
    s.wait(0.3);
    assert_eq!(s.squeeze(RIGHT, false, 0.1).then(s.squeeze(RIGHT, true, 0.1)).heard("grabbed").len(), 1);
    s.send(Command::Teleport { to: Pose::at(vec3(20.0, 0.0, 0.0)) });
    let left = s.wait(0.2);
    assert_eq!(left.heard("dropped").len(), 1);
    holds!(left.wander(place), < 0.02);
}

fn a_flail_is_carried_whole(s: &mut Stage) {
    s.stand_empty_handed();
    let handle = s.take(brick((0.04, 0.3, 0.04)), 1.0);
    let top = GRASP + Vec3::NEG_Y * 0.15;
    let head = s.prop(cube(0.1), top + Vec3::NEG_Y * 0.25, 1.0);
    s.send(Command::Pin { upper: handle.body, lower: head, point: top });
    s.wait(0.3);
    let run = s.act(1.5, |input, time| {
        move_hand(input, RIGHT, Vec3::X * 0.15 * wave(1.0, time));
        (input.move_stick, input.turn_stick) = (Vec2::Y, Vec2::X * f32::from(time % 0.5 > 0.4));
    });
    s.send(Command::Teleport { to: Pose::at(vec3(20.0, 0.0, 0.0)) });
    let trace = run.then(s.wait(0.3));
    assert!(handle.is_kept(&trace));
    holds!(trace.most(|sample| handle.error(sample)), < 0.02);
    let gap = |sample: &Sample| {
        handle.pose(sample).to_world(Vec3::NEG_Y * 0.15).distance(sample.bodies[head].pose.to_world(Vec3::Y * 0.25))
    };
    holds!(trace.most(gap), < 0.02);
}
