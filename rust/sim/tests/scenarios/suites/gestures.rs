//! What the body's gestures do, and what other motion must not.

use freerun_core::input::InputFrame;

use super::prelude::*;

scenarios![
    a_meant_pull_tugs_however_it_is_made,
    cuts_and_a_lowered_arm_are_no_tugs,
    the_player_can_turn_tugs_off,
    quick_back_cuts_hit_once_each,
    a_jog_is_steady_through_looking_about_and_eases_in_and_out,
    rising_from_a_crouch_is_no_jog,
    a_runners_small_arm_swings_run,
    a_hand_by_the_ear_or_the_side_holds_its_heading,
];

/// The speed that `motion` gives a weightless player whose rope is tied far off along `towards`.
fn speed_from(s: &mut Stage, towards: Vec3, seconds: f32, motion: impl Fn(&mut InputFrame, f32)) -> f32 {
    s.send(Command::External { external: true });
    motion(&mut s.input, 0.0);
    s.send(Command::Teleport { to: Pose::IDENTITY });
    let hand = s.wait(0.15).end().tracked[RIGHT].position;
    s.attach(RIGHT, hand + towards * 30.0, None);
    s.act(seconds, motion).most(|now| now.velocity.dot(towards))
}

/// A pull from a stretched arm, which is `off` radians off the rope and bows to one side as the wrist turns.
fn pull(pitch: f32, off: f32, metres: f32, seconds: f32, wrist: f32) -> impl Fn(&mut InputFrame, f32) {
    move |input, time| {
        let (arm, done) = (straight_arm(Quat::from_rotation_x(pitch)), reach(time, seconds));
        let way = Quat::from_rotation_x(pitch + off) * Vec3::Z;
        let bow = Vec3::X * 0.3 * metres * done * (1.0 - done);
        put_hand(
            input,
            RIGHT,
            Pose::new(arm.position + way * metres * done + bow, Quat::from_rotation_x(pitch + wrist * done)),
        );
    }
}

fn a_meant_pull_tugs_however_it_is_made(s: &mut Stage) {
    for pitch in [0.1, 0.8, 1.5] {
        let towards = Quat::from_rotation_x(pitch) * Vec3::NEG_Z;
        for (off, metres, seconds, wrist) in
            [(0.0, 0.25, 0.15, 0.1), (0.45, 0.5, 0.25, 0.9), (-0.3, 0.55, 0.4, -0.6), (0.2, 0.6, 0.15, 1.2)]
        {
            let speed = speed_from(s, towards, seconds + 0.05, pull(pitch, off, metres, seconds, wrist));
            assert!(speed > 3.0, "{speed} m/s from {metres} m in {seconds} s, at a pitch of {pitch}");
        }
    }
}

fn cuts_and_a_lowered_arm_are_no_tugs(s: &mut Stage) {
    for (from, to, seconds) in [(1.0, -0.5, 0.4), (1.5, -1.4, 0.5), (0.5, -1.4, 0.3)] {
        let lower = |input: &mut InputFrame, time| {
            put_hand(input, RIGHT, straight_arm(Quat::from_rotation_x(from + (to - from) * reach(time, seconds))));
        };
        for towards in [Vec3::Y, Quat::from_rotation_x(from) * Vec3::NEG_Z] {
            holds!((speed_from(s, towards, seconds + 0.1, lower), from), < (2.05, from));
        }
    }
    // Chops from the elbow, led by the wrist.
    let chop = |input: &mut InputFrame, time: f32| {
        let angle = 0.9 * wave(2.0, time + 0.125);
        let hand = vec3(0.22, 1.25, -0.2) + Quat::from_rotation_x(angle + 0.2) * Vec3::NEG_Z * 0.33;
        put_hand(input, RIGHT, Pose::new(hand, Quat::from_rotation_x(1.6 * angle + 0.3)));
    };
    holds!(speed_from(s, Vec3::Y, 1.5, chop), < 2.05);
}

fn the_player_can_turn_tugs_off(s: &mut Stage) {
    s.choose("tug", false);
    holds!(speed_from(s, Vec3::Y, 0.3, pull(1.5, 0.0, 0.5, 0.2, 0.0)), < 2.05);
}

fn quick_back_cuts_hit_once_each(s: &mut Stage) {
    place_hand(&mut s.input, LEFT, (-0.5, 0.8, 0.2));
    s.build([floor(), pillar(0.1, 1.0, 8).moved(SHOULDER + Vec3::NEG_Z * 1.2)]);
    for hertz in [2.0, 4.0, 5.5] {
        // Each stroke bites into the post from the right, and comes back out.
        let hack = |input: &mut InputFrame, time: f32| {
            let angle = -0.75 + 0.8 * wave(hertz / 2.0, time.min(4.0 / hertz)).powi(2);
            put_hand(input, RIGHT, straight_arm(Quat::from_rotation_y(angle)));
        };
        hack(&mut s.input, 0.0);
        s.wait(0.4);
        assert_eq!(s.act(4.0 / hertz + 0.1, hack).heard("hit").len(), 4, "at {hertz} Hz");
    }
}

/// Bobs the whole body, by steps that differ a little, and sways it from foot to foot.
fn jog(input: &mut InputFrame, hertz: f32, height: f32, time: f32) {
    let phase = time + 0.02 * wave(0.7, time);
    let bob = height * wave(hertz, phase) * (1.0 + 0.2 * wave(hertz / 2.0, phase));
    poses(input)
        .for_each(|pose| pose.position += vec3(0.025 * wave(hertz / 2.0, phase), bob, 0.0) * (time / 0.1).min(1.0));
}

fn a_jog_is_steady_through_looking_about_and_eases_in_and_out(s: &mut Stage) {
    s.choose("jog_in_place", true);
    s.stand_on([floor()]);
    for (hertz, height) in [(2.2, 0.055), (3.0, 0.03)] {
        let start = s.input;
        let run = s.act(3.0, |input, time| {
            // Looking up and down bends the back as well as the neck.
            let look =
                Quat::from_rotation_y(0.8 * wave(1.0 / 3.0, time)) * Quat::from_rotation_x(0.7 * wave(1.0 / 3.0, time));
            let (pivot, head) = (vec3(0.0, 1.45, -0.1), input.head.unwrap().position);
            input.head = Some(Pose::new(pivot + look * (head - pivot), look));
            jog(input, hertz, height, time);
        });
        holds!((run.after(1.2).least(Sample::ground_speed), hertz), > (3.0, hertz));
        let run = run.then(s.wait(0.8));
        assert_eq!(run.end().ground_speed(), 0.0);
        holds!(run.windows(2).map(|pair| (pair[1].ground_speed() - pair[0].ground_speed()).abs()).largest() / s.dt, < 14.0);
        s.input = start;
        s.wait(0.4);
    }
}

fn rising_from_a_crouch_is_no_jog(s: &mut Stage) {
    s.choose("jog_in_place", true);
    s.stand_on([floor()]);
    for (depth, seconds) in [(0.3, 0.35), (0.7, 0.6)] {
        let squat = s.act(2.5, |input, time| {
            // Each end of the move overshoots, and bounces to rest.
            let bounce = |since: f32| if since > 0.0 { 0.05 * wave(2.2, since) * (-3.5 * since).exp() } else { 0.0 };
            let height = depth * (reach(time - 1.0, seconds) - reach(time, seconds)) - bounce(time - seconds)
                + bounce(time - 1.0 - seconds);
            poses(input).for_each(|pose| pose.position.y += height);
        });
        assert_eq!(squat.most(Sample::ground_speed), 0.0);
    }
}

fn a_runners_small_arm_swings_run(s: &mut Stage) {
    s.choose("arm_swing", true);
    s.send(Command::Blades { length: 0.0 });
    s.stand_on([floor()]);
    let run = s.act(3.0, |input, time| {
        jog(input, 2.8, 0.04, time);
        for (side, share) in [(LEFT, -0.8), (RIGHT, 1.0)] {
            move_hand(input, side, vec3(0.02, 0.06, -0.06) * share * wave(1.4, time));
        }
    });
    holds!(run.after(1.0).least(Sample::ground_speed), > 1.0);
}

fn a_hand_by_the_ear_or_the_side_holds_its_heading(s: &mut Stage) {
    s.choose("move_direction", "hand");
    s.stand_on([floor()]);
    s.stick(0.0, 1.0);
    let heading = Quat::from_rotation_y(0.6);
    for (pitch, roll) in [(2.3, 0.0), (1.6, 1.2), (-1.7, -1.0)] {
        let there_and_back = |input: &mut InputFrame, time: f32| {
            let done = reach(time - 0.2, 0.5) - reach(time - 0.9, 0.5);
            let turn = heading * Quat::from_rotation_x(pitch * done) * Quat::from_rotation_z(roll * done);
            put_hand(input, LEFT, Pose::new(vec3(-0.25, 1.2 + 0.2 * pitch * done, -0.25), turn));
        };
        let run = s.act(1.5, there_and_back).after(0.2);
        holds!(run.most(|now| flat(now.velocity).angle_between(heading * Vec3::NEG_Z)), < 0.05);
    }
    // The whole body turns while the hand hangs, and the heading goes with it.
    s.act(0.5, |input, time| {
        input.hands[LEFT].aim_pose.as_mut().unwrap().rotation = heading * Quat::from_rotation_x(-1.5 * reach(time, 0.5))
    });
    let turn = s.act(1.2, |input, time| {
        poses(input).for_each(|pose| *pose = Pose::turn_about(Vec3::ZERO, 1.5 * reach(time, 1.0)) * *pose)
    });
    near!(flat(turn.end().velocity).normalize(), Quat::from_rotation_y(2.1) * Vec3::NEG_Z, 0.1);
}
