//! The rope round edges and beams.

use super::prelude::*;
use super::ropes::hang;

scenarios![
    wraps_round_an_edge_and_unwraps_on_the_way_back,
    a_fast_rope_cannot_skip_a_thin_beam,
    winds_round_a_pillar,
    reels_over_a_ledge_without_passing_through
];

pub fn bends(now: &Sample) -> usize {
    now.hands[RIGHT].path.len().saturating_sub(1)
}

pub fn path_length(now: &Sample) -> f32 {
    let path = &now.hands[RIGHT].path;
    path.windows(2).map(|ends| ends[0].distance(ends[1])).sum::<f32>()
        + path[path.len() - 1].distance(now.tracked[RIGHT].position)
}

fn wraps_round_an_edge_and_unwraps_on_the_way_back(s: &mut Stage) {
    s.build([block((-3.0, -5.0, -0.4), (3.0, -4.6, 0.0))]);
    hang(s, 10.0, 40.0);
    let swing = s.run(5.6);
    let mut is_wrapped: Vec<_> = swing.iter().map(|now| bends(now) > 0).collect();
    is_wrapped.dedup();
    assert_eq!(is_wrapped, [false, true, false]);
    let wrapped = swing.when(|now| bends(now) == 1);
    near!(wrapped.hands[RIGHT].path[1], vec3(0.0, -5.0, 0.0), 0.5);
    holds!(swing.most(|now| (path_length(now) - 10.0).abs()), < 0.03);
    // On half the rope, the same height lies nearer.
    let reach = -swing.least(|now| now.tracked[RIGHT].position.z);
    near!(reach, 4.23, 0.1);
    near!(swing.after(4.0).most(|now| now.position.y), swing[0].position.y, 0.05);
    s.agree("reach", reach, 0.0);
}

fn a_fast_rope_cannot_skip_a_thin_beam(s: &mut Stage) {
    s.build([pillar(0.05, 6.0, 8).turned(Vec3::Z, 90.0).moved((0.0, -7.0, -1.0))]);
    for speed in [25.0, 31.0, 38.0] {
        hang(s, 10.0, 0.0);
        s.launch((0.0, 0.0, -speed));
        holds!(bends(s.run(0.12).end()), >= 1);
    }
}

fn winds_round_a_pillar(s: &mut Stage) {
    s.send(Command::Blades { length: 0.0 });
    s.build([block((-0.5, -30.0, -1.0), (0.5, 3.0, 0.0)).moved((-0.52, 0.0, 0.0))]);
    s.throw(vec3(0.0, 0.0, 8.0) - HAND, (14.0, 2.0, 0.0));
    s.attach(RIGHT, (0.0, 0.0, -0.5), None);
    let orbit = s.run(2.6);
    holds!(bends(orbit.end()), >= 2);
    holds!(orbit.most(path_length), < 8.56);
    holds!(orbit.most(|now| now.velocity.length_squared() / 2.0 + GRAVITY * now.tracked[RIGHT].position.y), < 102.0);
}

fn reels_over_a_ledge_without_passing_through(s: &mut Stage) {
    s.build([block((-5.0, -3.0, -12.0), (5.0, 0.0, -1.0))]);
    s.throw(vec3(0.0, 1.0, 4.0) - HAND, Vec3::ZERO);
    s.attach(RIGHT, (0.0, 0.3, -6.0), None);
    let drop = s.run(1.2);
    near!(drop.end().hands[RIGHT].path[1], vec3(0.0, 0.0, -1.0), 0.1);
    s.input.hands[RIGHT].grip = true;
    let reel = s.run(1.5);
    let inside = |now: &&Sample| now.position.z < -1.0 && (-3.0..-0.35).contains(&now.position.y);
    assert_eq!(reel.iter().find(inside).map(|now| now.position), None);
    holds!(reel.most(|now| now.velocity.length()), < 15.5);
}
