//! Snaps, guessed poses, hitches and other display rates cause nothing, and change nothing that is meant.

use freerun_core::input::InputFrame;

use super::prelude::*;
use super::ropes::hang;

scenarios![
    no_glitch_is_a_tug,
    no_glitch_is_a_hit,
    no_glitch_moves_or_throws_a_climber,
    a_cut_has_its_speed_at_any_display_rate,
    a_throw_has_its_speed_at_any_display_rate_and_through_glitches,
    a_tug_has_its_speed_at_any_display_rate,
    walk_gain_does_not_amplify_a_snap,
];

/// Each moves the right hand's tracker `by`, in a way that no hand did or none could be seen to.
fn each_glitch(s: &mut Stage, by: Vec3, mut prepare: impl FnMut(&mut Stage), check: impl Fn(&str, Trace)) {
    type Glitch = fn(&mut Stage, Vec3) -> Trace;
    let glitches: [(&str, Glitch); 5] = [
        ("snap", |s, by| s.act(0.3, |input, _| move_hand(input, RIGHT, by))),
        ("spike", |s, by| {
            s.act(0.3, |input, time| move_hand(input, RIGHT, by * f32::from((0.05..0.066).contains(&time))))
        }),
        ("guessed", |s, by| {
            s.act(0.4, |input, time| {
                input.hands[RIGHT].guessed = time < 0.2;
                move_hand(input, RIGHT, by * if time < 0.2 { (time / 0.06).min(1.0) } else { 0.0 });
            })
        }),
        // The ticks go on with the last pose, as they do after a long frame.
        ("hitch", |s, by| {
            s.act_with_hitch(0.7, 0.03..0.5, |input, time| move_hand(input, RIGHT, by * reach(time, 0.6)))
        }),
        // The ticks that were missed are dropped.
        ("skip", |s, by| {
            s.act(0.4, |input, time| move_hand(input, RIGHT, by * reach(time + 0.5 * f32::from(time > 0.1), 0.8)))
        }),
    ];
    let start = s.input;
    for (name, glitch) in glitches {
        s.input = start;
        prepare(s);
        check(name, glitch(s, by));
    }
    s.input = start;
}

fn no_glitch_is_a_tug(s: &mut Stage) {
    place_hand(&mut s.input, RIGHT, (0.2, 1.85, -0.3));
    for metres in [0.07, 0.15, 0.4] {
        let prepare = |s: &mut Stage| {
            s.send(Command::Teleport { to: Pose::IDENTITY });
            s.wait(0.05);
            s.attach(RIGHT, (0.2, 11.0, -0.3), None);
            s.wait(0.2);
        };
        each_glitch(s, Vec3::NEG_Y * metres, prepare, |name, trace| {
            holds!((trace.most(|now| now.velocity.length()), name), < (1.0, name));
        });
    }
}

fn no_glitch_is_a_hit(s: &mut Stage) {
    s.stand_on([floor(), block((0.25, 1.3, -0.3), (0.29, 1.9, -0.2))]);
    for metres in [0.06, 0.15, 0.3] {
        let prepare = |s: &mut Stage| {
            s.send(Command::Teleport { to: Pose::IDENTITY });
            s.wait(0.3);
        };
        each_glitch(s, Vec3::X * metres, prepare, |name, trace| {
            assert!(trace.heard("hit").is_empty(), "{name}, {metres} m")
        });
    }
}

/// Hangs by the right hand from a wall, with the hand high.
pub fn hold_on(s: &mut Stage) {
    s.input.hands[RIGHT].grip = false;
    place_hand(&mut s.input, RIGHT, (0.2, 2.0, -0.4));
    s.send(Command::Teleport { to: Pose::IDENTITY });
    s.wait(0.05);
    s.input.hands[RIGHT].grip = true;
    assert_eq!(s.wait(0.5).end().state, Climb);
}

pub fn build_wall(s: &mut Stage) {
    s.add(Solid::fixed(block((-3.0, -9.0, -3.0), (3.0, 20.0, -0.45))).in_group("freerun_climbable"));
}

fn no_glitch_moves_or_throws_a_climber(s: &mut Stage) {
    build_wall(s);
    for metres in [0.07, 0.3] {
        each_glitch(s, Vec3::NEG_Y * metres, hold_on, |name, trace| {
            // In a hitch or a skip the hand really has moved, gently.
            let limit = if ["hitch", "skip"].contains(&name) { 1.0 } else { 0.2 };
            holds!((trace.most(|now| now.velocity.length()), name), < (limit, name));
        });
        for late in [0.0, 0.02, 0.04] {
            hold_on(s);
            let release = s.act(0.1, |input, time| {
                move_hand(input, RIGHT, Vec3::NEG_Y * metres);
                input.hands[RIGHT].grip = time < late;
            });
            holds!(release.most(|now| now.velocity.y), < 0.2);
        }
    }
}

/// Builds a pole that `cut` meets halfway, with the blade 1.2 m from the shoulder.
pub fn build_pole(s: &mut Stage) {
    place_hand(&mut s.input, LEFT, (-0.5, 0.8, 0.2));
    s.build([floor(), pillar(0.04, 1.0, 8).moved(SHOULDER + Vec3::NEG_Z * 1.2)]);
}

/// Cuts through 2.2 radians in 0.3 s, and returns the one hit's speed as a share of the true one.
pub fn cut(s: &mut Stage) -> f32 {
    let arm = |input: &mut InputFrame, time| {
        put_hand(input, RIGHT, straight_arm(Quat::from_rotation_y(2.2 * reach(time, 0.3) - 1.1)))
    };
    arm(&mut s.input, 0.0);
    s.send(Command::Teleport { to: Pose::IDENTITY });
    s.wait(0.5);
    let stroke = s.act(0.4, arm);
    assert_eq!(stroke.heard("hit").len(), 1, "at {} Hz", s.headset.rate);
    stroke.heard("hit")[0].amount / (PEAK * 2.2 / 0.3 * 1.2)
}

fn a_cut_has_its_speed_at_any_display_rate(s: &mut Stage) {
    build_pole(s);
    for rate in s.display_rates() {
        s.headset.rate = rate;
        let share = cut(s);
        s.note("share", share);
        holds!(((share - 1.0).abs(), rate), < (0.1, rate));
    }
}

/// Pulls down on a hold, up to a steady 3 m/s, and lets go after 0.25 s. Returns the speed as a share of that.
pub fn throw(s: &mut Stage, hitch: std::ops::Range<f32>, glitch: impl Fn(&mut InputFrame, f32)) -> f32 {
    hold_on(s);
    let pull = s.act_with_hitch(0.3, hitch, |input, time| {
        move_hand(input, RIGHT, Vec3::NEG_Y * if time < 0.1 { 15.0 * time * time } else { 3.0 * time - 0.15 });
        input.hands[RIGHT].grip = time < 0.25;
        glitch(input, time);
    });
    pull.when(|now| now.heard("let_go")).velocity.y / 3.0
}

fn a_throw_has_its_speed_at_any_display_rate_and_through_glitches(s: &mut Stage) {
    build_wall(s);
    let fall = GRAVITY * s.dt / 3.0;
    let mut shares = vec![
        throw(s, 0.17..0.24, |_, _| {}),
        throw(s, 0.0..0.0, |input, time| move_hand(input, RIGHT, Vec3::NEG_Y * 0.15 * f32::from(time > 0.22))),
        throw(s, 0.0..0.0, |input, time| move_hand(input, RIGHT, Vec3::Y * 0.15 * f32::from(time > 0.24))),
        throw(s, 0.0..0.0, |input, time| input.hands[RIGHT].guessed = (0.2..0.28).contains(&time)),
    ];
    for rate in s.display_rates() {
        s.headset.rate = rate;
        shares.push(throw(s, 0.0..0.0, |_, _| {}));
    }
    shares.iter().for_each(|share| s.note("share", share + fall));
    assert!(shares.iter().all(|share| (share + fall - 1.0).abs() < 0.1), "{shares:?}");
}

/// Pulls on a rope by 45 cm in 0.25 s, and returns the player's speed as a share of the tug that this earns.
pub fn tug(s: &mut Stage) -> f32 {
    place_hand(&mut s.input, RIGHT, HAND);
    s.wait(0.05);
    hang(s, 10.0, 0.0);
    s.act(0.7, |input, time| move_hand(input, RIGHT, Vec3::Y * 0.65 * reach(time, 0.6)));
    // Weightless from here on, so that only the tug is measured.
    s.send(Command::External { external: true });
    s.launch(Vec3::ZERO);
    s.attach(RIGHT, s.now().tracked[RIGHT].position + Vec3::Y * 10.0, None);
    let pull = s.act(0.3, |input, time| move_hand(input, RIGHT, Vec3::NEG_Y * 0.45 * reach(time, 0.25)));
    s.send(Command::External { external: false });
    pull.end().velocity.y / (1.5 * PEAK * 0.45 / 0.25)
}

fn a_tug_has_its_speed_at_any_display_rate(s: &mut Stage) {
    for rate in s.display_rates() {
        s.headset.rate = rate;
        let share = tug(s);
        s.note("share", share);
        holds!(((share - 1.0).abs(), rate), < (0.1, rate));
    }
}

fn walk_gain_does_not_amplify_a_snap(s: &mut Stage) {
    s.choose("walk_gain", 3.0);
    s.stand_on([floor()]);
    let before = s.wait(0.2).end().head.position;
    let snap = s.act(0.5, |input, _| poses(input).for_each(|pose| pose.position.x += 0.15));
    near!(snap[0].head.position, before + Vec3::X * 0.15, 0.01);
    near!(snap.end().head.position, before + Vec3::X * 0.15, 0.01);
}
