//! Taking hold of props, using them, and letting go.

use super::prelude::*;

scenarios![
    a_squeeze_picks_up_the_nearest_prop_and_stows_the_sword,
    what_is_forbidden_fixed_or_walled_off_stays,
    a_cup_on_a_high_shelf_is_taken_rather_than_the_shelf,
    a_prop_is_pulled_from_a_distance_only_if_the_game_allows,
    the_grapple_reels_a_prop_into_the_hand,
    a_grab_point_gives_each_hand_its_pose,
    the_trigger_uses_a_held_prop_and_fires_no_hook,
    two_hands_aim_along_their_line_and_either_takes_over,
    game_code_grabs_drops_and_frees,
];

/// A table whose top is 6 cm below the right hand.
fn table() -> Piece {
    block((-1.0, 0.0, -1.5), (1.0, GRASP.y - 0.06, -0.45))
}

fn a_squeeze_picks_up_the_nearest_prop_and_stows_the_sword(s: &mut Stage) {
    place_hand(&mut s.input, RIGHT, GRASP);
    s.stand_on([floor(), table()]);
    let [near, far] = [0.09, -0.13].map(|x| s.prop(cube(0.08), GRASP + vec3(x, -0.02, 0.0), 0.4));
    let idle = s.wait(0.4);
    assert_eq!(idle.end().hands.each_ref().map(|hand| hand.grab_target), [None, Some(near)]);

    let taken = s.squeeze(RIGHT, true, 0.4);
    assert_eq!(taken.heard("grabbed").iter().map(|it| (it.side, it.body)).collect::<Vec<_>>(), [(RIGHT, Some(near))]);
    assert!(taken.heard("gripped").is_empty());
    holds!(taken.largest_step(|sample| sample.bodies[near].pose.position), < 0.005);
    let lifted = s.act(0.7, |input, time| move_hand(input, RIGHT, Vec3::Y * 0.3 * reach(time, 0.5)));
    near!(lifted.end().bodies[near].pose.position.y - taken.end().bodies[near].pose.position.y, 0.3, 0.005);
    near!(lifted.end().bodies[far].pose.position, idle.end().bodies[far].pose.position, 0.002);

    // An upright sword would strike this at once.
    let lamp = s.add(Solid::new(Kind::Floating, cube(0.1), GRASP + vec3(0.3, 0.9, 0.0)).weighing(1.0));
    let waved = s.act(0.4, |input, time| move_hand(input, RIGHT, Vec3::X * 0.5 * reach(time, 0.3)));
    assert_eq!((waved.heard("hit").len(), waved.end().bodies[lamp].velocity), (0, Vec3::ZERO));

    let dropped = s.squeeze(RIGHT, false, 0.8);
    assert_eq!(dropped.heard("dropped").iter().map(|it| it.body).collect::<Vec<_>>(), [Some(near)]);
    holds!(dropped.wander(|sample| flat(sample.bodies[near].pose.position)), < 0.04);
    near!(dropped.end().bodies[near].pose.position.y, GRASP.y - 0.02, 0.025);
}

fn what_is_forbidden_fixed_or_walled_off_stays(s: &mut Stage) {
    s.stand_empty_handed();
    let beside = GRASP + Vec3::NEG_Z * 0.13;
    let solid = |kind| Solid::new(kind, cube(0.12), beside).weighing(1.0);
    let floating = || solid(Kind::Floating);
    s.switch("can_mantle", false);
    s.switch("can_climb", false);
    let cases = [floating().in_group("freerun_no_grab"), floating().weighing(81.0), solid(Kind::Frozen), floating()];
    for (index, solid) in cases.into_iter().enumerate() {
        let body = s.add(solid);
        s.wait(0.1);
        let trace = s.squeeze(RIGHT, true, 0.1).then(s.squeeze(RIGHT, false, 0.1));
        assert_eq!(trace.heard("grabbed").len(), usize::from(index == 3), "case {index}");
        s.send(Command::Free { body });
    }

    // A fist that is already closed takes nothing that it comes across.
    s.squeeze(RIGHT, true, 0.4);
    s.add(floating());
    assert!(s.wait(0.2).then(s.squeeze(RIGHT, false, 0.1)).heard("grabbed").is_empty());

    s.build([block((-2.0, 0.0, -0.47), (2.0, 3.0, -0.45))]);
    s.wait(0.1);
    assert!(s.squeeze(RIGHT, true, 0.2).heard("grabbed").is_empty());
}

fn a_cup_on_a_high_shelf_is_taken_rather_than_the_shelf(s: &mut Stage) {
    s.send(Command::Blades { length: 0.0 });
    place_hand(&mut s.input, RIGHT, (0.2, 1.55, -0.5));
    s.stand_on([floor(), block((-1.0, 0.0, -1.5), (1.0, 1.5, -0.5))]);
    assert_eq!(s.squeeze(RIGHT, true, 0.1).heard("gripped").len(), 1);
    s.squeeze(RIGHT, false, 0.3);
    let cup = s.prop(cube(0.08), (0.2, 1.54, -0.6), 0.3);
    s.wait(0.2);
    let trace = s.squeeze(RIGHT, true, 0.5);
    assert_eq!((trace.end().hands[RIGHT].grabbed, trace.heard("gripped").len()), (Some(cup), 0));
}

fn a_prop_is_pulled_from_a_distance_only_if_the_game_allows(s: &mut Stage) {
    s.stand_empty_handed();
    let at = vec3(0.8, 0.1, -4.5);
    let body = s.prop(cube(0.2), at, 2.0);
    // A little off, as anyone points.
    s.aim(RIGHT, at + Vec3::X * 0.35 - GRASP);
    s.wait(0.2);
    assert!(s.squeeze(RIGHT, true, 0.1).then(s.squeeze(RIGHT, false, 0.1)).heard("grabbed").is_empty());

    s.tune("pull_range", 6.0);
    assert_eq!(s.wait(0.2).end().hands[RIGHT].grab_target, Some(body));
    let pulled = s.squeeze(RIGHT, true, 1.2);
    assert_eq!(pulled.end().hands[RIGHT].grabbed, Some(body));
    holds!(pulled.end().bodies[body].pose.position.distance(GRASP), < 0.22);
    holds!(pulled.most(|sample| sample.bodies[body].velocity.length()), < 11.0);
    holds!(pulled.wander(|sample| sample.position), < 0.001);
}

fn the_grapple_reels_a_prop_into_the_hand(s: &mut Stage) {
    s.stand_empty_handed();
    for (mass, distance) in [(0.5, 5.0), (8.0, 12.0)] {
        let at = vec3(0.2, 0.15, -distance);
        let body = s.prop(cube(0.3), at, mass);
        s.aim(RIGHT, at - GRASP);
        s.wait(0.2);
        s.input.hands[RIGHT].trigger = true;
        assert!(s.wait(0.3).end().is_attached(RIGHT));
        let reeled = s.squeeze(RIGHT, true, 2.6);
        let end = reeled.end();
        assert_eq!((end.hands[RIGHT].grabbed, end.is_attached(RIGHT)), (Some(body), false), "{mass} kg");
        holds!(end.bodies[body].pose.position.distance(end.tracked[RIGHT].position), < 0.35);
        // The trigger that is still down was pulled for the rope.
        assert!(reeled.heard("used").is_empty());
        s.input.hands[RIGHT].trigger = false;
        s.discard(Held { body, side: RIGHT, local: Pose::IDENTITY });
    }
}

fn a_grab_point_gives_each_hand_its_pose(s: &mut Stage) {
    s.stand_empty_handed();
    place_hand(&mut s.input, LEFT, GRASP.with_x(-0.5));
    for (side, follows_aim) in [(LEFT, false), (RIGHT, false), (RIGHT, true)] {
        let hand = s.wait(0.1).end().tracked[side];
        let body = s.add(
            Solid::new(Kind::Floating, brick((0.05, 0.05, 0.4)), hand.position + vec3(0.08, 0.0, -0.1)).weighing(1.0),
        );
        let poses = [-1.0_f32, 1.0].map(|sign| Pose::new(vec3(0.0, -0.03, 0.15 * sign), Quat::from_rotation_z(sign)));
        for (side, pose) in poses.into_iter().enumerate() {
            s.send(Command::GrabPoint { body, pose, side: Some(side), follows_aim });
        }
        s.wait(0.1);
        let trace = s.squeeze(side, true, 0.5);
        let held = Held { body, side, local: poses[side] };
        holds!(held.error(trace.end()), < 0.002);
        if follows_aim {
            near!((held.pose(trace.end()) * poses[side]).forward(), Vec3::NEG_Z, 0.01);
        } else {
            holds!(held.tilt(trace.end()), < 0.5);
        }
        holds!(trace.most(|sample| sample.bodies[body].velocity.length()), < 3.0);
        s.discard(held);
    }
}

fn the_trigger_uses_a_held_prop_and_fires_no_hook(s: &mut Stage) {
    s.stand_empty_handed();
    let held = s.take(cube(0.1), 1.0);
    let pulls = s.play(0.8, |input, time| input.hands[RIGHT].trigger = time % 0.4 < 0.2);
    assert_eq!(pulls.heard("used").iter().map(|it| it.amount).collect::<Vec<_>>(), [1.0, 0.0, 1.0, 0.0]);
    assert_eq!((pulls.heard("use_pressed").len(), pulls.heard("fired").len()), (2, 0));

    // The other hand's hook flies through it, so nobody hauls themselves along by what they hold.
    s.aim(LEFT, GRASP - HAND.with_x(-HAND.x));
    s.input.hands[LEFT].trigger = true;
    let shot = s.run(0.2);
    assert_eq!((shot.heard("fired").len(), shot.heard("attached").len()), (1, 0));

    s.input.hands[RIGHT].trigger = true;
    s.run(0.1);
    let dropped = s.squeeze(RIGHT, false, 0.2);
    assert_eq!(dropped.heard("used").iter().map(|it| it.amount).collect::<Vec<_>>(), [0.0]);
    assert!(dropped.heard("fired").is_empty() && !held.is_kept(&dropped));
}

fn two_hands_aim_along_their_line_and_either_takes_over(s: &mut Stage) {
    s.stand_empty_handed();
    for (stays, has_point) in [(RIGHT, false), (LEFT, false), (RIGHT, true)] {
        place_hand(&mut s.input, LEFT, GRASP + vec3(-0.3, 0.0, -0.35));
        s.run(0.1);
        let held = s.take(block((-0.02, -0.02, -0.7), (0.02, 0.02, 0.1)), 2.5);
        if has_point {
            s.send(Command::GrabPoint { body: held.body, pose: held.local, side: None, follows_aim: false });
            s.squeeze(RIGHT, false, 0.0);
            s.squeeze(RIGHT, true, 0.4);
        }
        let tip = |sample: &Sample| held.pose(sample).to_world(Vec3::NEG_Z * 0.7);
        let onto = held.pose(&s.now()).to_world(Vec3::NEG_Z * 0.35) - s.now().tracked[LEFT].position;
        s.act(0.4, |input, time| move_hand(input, LEFT, onto * reach(time, 0.3)));
        let joined = s.squeeze(LEFT, true, 0.3);
        assert_eq!(joined.end().hands[LEFT].grabbed, Some(held.body));
        holds!(joined.wander(tip), < 0.01);

        let aimed = s.act(0.6, |input, time| move_hand(input, LEFT, vec3(-0.2, 0.12, 0.05) * reach(time, 0.5)));
        for sample in aimed.iter() {
            let line = sample.tracked[LEFT].position - sample.tracked[RIGHT].position;
            holds!(held.pose(sample).forward().angle_between(line).to_degrees(), < 1.0);
        }
        let left = s.squeeze(1 - stays, false, 0.5);
        assert_eq!(left.end().hands[stays].grabbed, Some(held.body));
        if has_point {
            // It turns back to the hand's own pose, and takes its time.
            holds!(aimed.then(left).largest_step(tip) / s.dt, < 4.0);
            holds!(held.tilt(&s.now()), < 0.5);
        } else {
            holds!(left.wander(tip), < 0.02);
        }
        s.discard(Held { side: stays, ..held });
    }
}

fn game_code_grabs_drops_and_frees(s: &mut Stage) {
    s.stand_empty_handed();
    let [first, second] = [5.0, -5.0].map(|x| s.prop(cube(0.1), (x, 0.05, 3.0), 1.0));
    s.run(0.1);
    s.send(Command::Grab { side: RIGHT, body: Some(first) });
    let fetched = s.wait(0.3);
    assert_eq!(fetched.end().hands[RIGHT].grabbed, Some(first));
    holds!(fetched.after(0.05).most(|sample| sample.bodies[first].pose.position.distance(GRASP)), < 0.13);

    s.send(Command::Grab { side: RIGHT, body: Some(second) });
    let swapped = s.wait(0.1);
    assert_eq!((swapped.heard("dropped")[0].body, swapped.heard("grabbed")[0].body), (Some(first), Some(second)));
    assert!(s.squeeze(RIGHT, true, 0.1).heard("dropped").is_empty());
    assert_eq!(s.squeeze(RIGHT, false, 0.1).heard("dropped").len(), 1);

    s.send(Command::Grab { side: LEFT, body: Some(first) });
    s.wait(0.1);
    s.send(Command::Grab { side: LEFT, body: None });
    assert_eq!(s.wait(0.1).heard("dropped").len(), 1);
    s.send(Command::Grab { side: LEFT, body: Some(second) });
    s.wait(0.1);
    s.send(Command::Free { body: second });
    let freed = s.wait(0.1);
    assert_eq!(freed.heard("dropped").iter().map(|it| it.body).collect::<Vec<_>>(), [None]);
    assert_eq!(freed.end().hands[LEFT].grabbed, None);
}
