//! The body following a player who walks in their room, and the noise that makes.

use super::prelude::*;

scenarios![
    follows_past_a_metre_when_still_and_the_view_never_shifts,
    follows_closely_when_moving_or_in_the_air,
    the_torso_is_steady_looking_up_and_down,
    leaning_over_a_ledge_is_safe,
    walking_far_past_a_ledge_falls,
    stairs_and_slopes_are_not_drops,
    a_drop_of_over_30_cm_is_one,
    recentres_beyond_15_m,
    a_wall_stops_the_body,
    a_narrowing_gap_stops_the_body,
    footsteps_grow_with_speed_and_shrink_when_crouched,
    real_steps_make_noise_too,
    landings_and_wall_runs_make_noise,
    world_scale_sizes_the_body_and_the_room,
];

/// The most that the view moved, horizontally, beyond the head's own even steps of `by` in all.
fn view_shift(before: &Sample, walk: &Trace, by: Vec3) -> f32 {
    walk.most(|now| flat(now.head.position - before.head.position - by * now.time / walk.end().time).length())
}

fn torso_offset(now: &Sample) -> f32 {
    flat(now.head.position + Vec3::Z * 0.2 - now.position).length()
}

fn follows_past_a_metre_when_still_and_the_view_never_shifts(s: &mut Stage) {
    s.stand_on([floor()]);
    holds!(s.walk((0.95, 0.0, 0.0), 0.5).wander(|now| now.position), < 0.001);
    let (before, by) = (s.now(), vec3(1.5, 0.0, 0.0));
    let walk = s.walk(by, 1.0);
    holds!(walk.most(torso_offset), <= 1.001);
    near!(walk.end().position.x, 2.02, 0.05);
    holds!(view_shift(&before, &walk, by), < 0.001);
    holds!(walk.most(|now| now.velocity.length()), < 0.001);
    s.note("view shift", view_shift(&before, &walk, by));
}

fn follows_closely_when_moving_or_in_the_air(s: &mut Stage) {
    holds!(s.walk((0.04, 0.0, 0.0), 0.1).end().position.x.abs(), < 0.001);
    holds!(s.walk((0.5, 0.0, 0.0), 0.3).most(torso_offset), <= 0.051);
    s.throw(Vec3::ZERO, Vec3::ZERO);
    s.stand_on([floor()]);
    s.stick(0.0, 1.0);
    holds!(s.walk((0.5, 0.0, 0.0), 0.3).most(torso_offset), <= 0.051);
}

fn the_torso_is_steady_looking_up_and_down(s: &mut Stage) {
    let nod = s.play(1.0, |input, time| {
        input.head.as_mut().unwrap().rotation = Quat::from_rotation_x(1.7 * (6.3 * time).sin())
    });
    holds!(nod.wander(|now| flat(now.position)), < 0.001);
    near!(nod.end().head.position.z - nod.end().position.z, -0.2, 0.001);
}

fn ledge() -> Piece {
    block((-3.0, -5.0, -0.5), (3.0, 0.0, 5.0))
}

fn leaning_over_a_ledge_is_safe(s: &mut Stage) {
    s.stand_on([ledge()]);
    let lean = s.walk((0.0, 0.0, -2.1), 1.4).then(s.run(0.3));
    assert_eq!(lean.states(), [Grounded]);
    holds!(lean.most(|now| (now.head.position.y - EYES).abs()), < 0.005);
    near!(lean.end().position.z, -0.5, 0.16);
    assert_eq!(lean.most(|now| now.fade), 0.0);
}

fn walking_far_past_a_ledge_falls(s: &mut Stage) {
    s.stand_on([ledge()]);
    let (before, by) = (s.now(), vec3(0.0, 0.0, -2.8));
    let walk = s.walk(by, 1.4);
    assert_eq!(walk.states(), [Grounded, Airborne]);
    near!(walk.during(Grounded).most(torso_offset), 1.73, 0.03);
    holds!(view_shift(&before, &walk, by), < 0.001);
    s.agree("lean", walk.during(Grounded).end().head.position.z, 2.0);
}

fn stairs_and_slopes_are_not_drops(s: &mut Stage) {
    s.send(Command::Blades { length: 0.0 });
    let stairs = (0..12).map(|n| block((-2.0, -9.0, -0.3 * n as f32 - 0.3), (2.0, -0.28 * n as f32, 1.0)));
    s.build(stairs.chain([slope(-45.0).moved((40.0, 0.0, 0.0))]));
    for (x, descent) in [(0.0, 1.7), (40.0, 2.0)] {
        s.throw((x, 0.0, 0.0), Vec3::ZERO);
        s.input.recenter = true;
        s.run(0.0);
        s.input.recenter = false;
        s.run(0.1);
        let (before, by) = (s.now(), vec3(0.0, 0.0, -2.1));
        let walk = s.walk(by, 1.4);
        assert_eq!(walk.states(), [Grounded]);
        near!(walk.end().position.y, -descent, 0.3);
        holds!(view_shift(&before, &walk, by), < 0.001);
        // A catch-up drops the feet a metre in one tick.
        holds!(walk.largest_step(|now| Vec3::Y * now.head.position.y), < 0.25);
    }
}

fn a_drop_of_over_30_cm_is_one(s: &mut Stage) {
    s.stand_on([ledge(), floor().moved((0.0, -0.36, 0.0))]);
    holds!(s.walk((0.0, 0.0, -1.8), 1.0).least(|now| now.position.y), > -0.005);
}

fn recentres_beyond_15_m(s: &mut Stage) {
    s.stand_on([floor()]);
    let after = s.walk((16.0, 0.0, 0.0), 0.0).then(s.run(0.1));
    holds!(after.most(|now| now.position.length()), < 0.001);
    holds!(after.most(torso_offset), < 0.001);
}

fn a_wall_stops_the_body(s: &mut Stage) {
    s.stand_on([floor(), block((-9.0, 0.0, -1.05), (9.0, 1.0, -1.0))]);
    let (before, by) = (s.now(), vec3(0.0, 0.0, -2.0));
    let walk = s.walk(by, 1.0);
    near!(walk.least(|now| now.position.z), -0.67, 0.01);
    holds!(view_shift(&before, &walk, by), < 0.001);
}

fn a_narrowing_gap_stops_the_body(s: &mut Stage) {
    let side =
        |sign: f32| block((0.0, 0.0, -6.0), (sign, 1.2, 3.0)).turned(Vec3::Y, 4.0 * sign).moved((0.4 * sign, 0.0, 0.0));
    s.stand_on([floor(), side(1.0), side(-1.0)]);
    let walk = s.walk((0.0, 0.0, -2.7), 0.5).then(s.run(0.5));
    // The gap is as wide as the body 1.42 m in.
    near!(walk.least(|now| now.position.z), -1.15, 0.15);
}

fn loudest(trace: &Trace) -> f32 {
    trace.heard("noise_made").iter().map(|noise| noise.amount).largest()
}

fn footsteps_grow_with_speed_and_shrink_when_crouched(s: &mut Stage) {
    s.stand_on([floor()]);
    assert!(s.run(0.3).heard("noise_made").is_empty());
    s.stick(0.0, 0.5);
    let walking = loudest(&s.run(0.8));
    s.stick(0.0, 1.0);
    let run = s.run(0.8);
    holds!(loudest(&run), > 2.0 * walking);
    let step = run.when(|now| now.heard("noise_made"));
    near!(run.heard("noise_made")[0].point, step.position, 0.1);
    s.walk((0.0, -0.7, 0.0), 0.2);
    let crouched = loudest(&s.run(0.6));
    holds!(crouched, < loudest(&run) / 2.0);
    s.agree("running", loudest(&run), 0.0);
    s.agree("crouched", crouched, 0.0);
}

fn real_steps_make_noise_too(s: &mut Stage) {
    s.stand_on([floor()]);
    let (slow, fast) = (loudest(&s.walk((1.2, 0.0, 0.0), 2.0)), loudest(&s.walk((2.4, 0.0, 0.0), 1.2)));
    near!(slow, 1.2, 0.05);
    near!(fast, 4.0, 0.2);
    s.agree("fast", fast, 0.0);
}

fn landings_and_wall_runs_make_noise(s: &mut Stage) {
    s.build([floor(), super::walls::wall(30.0)]);
    let [low, high] = [0.5, 3.0].map(|height| {
        s.throw((-2.0, height, 0.0), Vec3::ZERO);
        loudest(&s.run(0.9))
    });
    holds!(high, > 2.0 * low);
    s.throw((0.0, 5.0, 0.0), (1.0, 0.0, -8.0));
    s.stick(0.4, 0.9);
    holds!(loudest(&s.run(0.5)), > 15.0);
}

fn world_scale_sizes_the_body_and_the_room(s: &mut Stage) {
    s.stand_on([floor(), block((-9.0, 0.0, -4.0), (9.0, 9.0, -3.0))]);
    for scale in [0.5, 2.0] {
        s.input.world_scale = scale;
        s.throw(Vec3::ZERO, Vec3::ZERO);
        let still = s.run(0.1);
        near!(still.end().head.position, vec3(0.0, EYES, -0.2) * scale, 0.002);
        near!(still.end().height, 1.8 * scale, 0.03);
        near!(s.walk((1.1, 0.0, 0.0), 0.5).end().position.x, 1.02 * scale, 0.03 * scale);
        s.stick(0.0, 1.0);
        let run = s.run(0.8);
        near!(run.end().head.position.z, -3.0 + 0.15 * scale, 0.04);
        assert_eq!((run.states(), run.most(|now| now.fade)), (vec![Grounded], 0.0));
        s.stick(0.0, 0.0);
        near!(s.jump(1.1).most(|now| now.position.y), 1.2, 0.024);
    }
}
