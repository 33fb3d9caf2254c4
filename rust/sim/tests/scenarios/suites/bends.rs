//! Bends that slide along their edges, and ropes that never stay inside a solid.

use super::prelude::*;
use super::ropes::hang;
use super::wraps::{bends, path_length};
use crate::stage::engine::Query;

scenarios![
    a_bend_slides_to_where_the_rope_is_shortest,
    bends_come_off_the_end_of_a_beam,
    a_bend_stops_where_its_beam_meets_a_wall,
    sliding_gives_a_swing_no_energy,
    a_hand_that_brushes_a_wall_leaves_the_rope_outside,
    turns_round_a_thick_trunk_wrap_and_unwrap,
    a_solid_that_moves_into_the_rope_pushes_it_aside,
    a_rope_that_is_shut_in_lets_go,
    a_rope_that_game_code_ties_inside_a_solid_holds,
];

/// Checks each stretch of the rope with the engine's own rays, from both ends.
#[track_caller]
fn assert_outside_solids(s: &mut Stage) {
    let now = s.now();
    assert!(now.is_attached(RIGHT), "the rope has let go");
    let points: Vec<_> = now.hands[RIGHT].path.iter().copied().chain([now.tracked[RIGHT].position]).collect();
    for ends in points.windows(2).filter(|ends| ends[0].distance(ends[1]) > 0.12) {
        let [a, b] = [ends[0].move_towards(ends[1], 0.05), ends[1].move_towards(ends[0], 0.05)];
        for (a, b) in [(a, b), (b, a)] {
            let hit = s.ask(Query { a, b, radius: 0.0, motion: Vec3::ZERO });
            assert!(hit.is_none(), "the rope from {a} to {b} meets {hit:?}");
        }
    }
}

fn tie_with_slack(s: &mut Stage, point: impl Into<Vec3>, length: f32) {
    s.attach(RIGHT, point, None);
    s.send(Command::RopeLength { side: RIGHT, length });
}

fn go(s: &mut Stage, x: f32, y: f32, seconds: f32) -> Trace {
    s.stick(x, y);
    let trace = s.wait(seconds);
    s.stick(0.0, 0.0);
    trace.then(s.wait(0.3))
}

/// Walks under a beam that lies across the way, with the rope tied above and behind it.
fn pass_under(s: &mut Stage, beam: Piece) {
    s.send(Command::Blades { length: 0.0 });
    s.stand_on([floor(), beam.moved((0.0, 4.0, -1.0))]);
    tie_with_slack(s, (0.0, 12.0, 2.0), 60.0);
    holds!(bends(go(s, 0.0, 1.0, 1.2).end()), >= 1);
}

fn a_bend_slides_to_where_the_rope_is_shortest(s: &mut Stage) {
    pass_under(s, block((-20.0, 0.0, -1.0), (20.0, 3.0, 0.0)));
    let end = go(s, 1.0, 0.0, 1.5).end().clone();
    // Unfolded about the edges, the rope is one straight line.
    let points: Vec<_> = end.hands[RIGHT].path.iter().copied().chain([end.tracked[RIGHT].position]).collect();
    let slopes: Vec<_> =
        points.windows(2).map(|ends| ends[1] - ends[0]).map(|way| way.x / way.with_x(0.0).length()).collect();
    holds!(slopes[0], > 0.3);
    slopes.iter().for_each(|&slope| near!(slope, slopes[0], 0.02));
    assert_outside_solids(s);
}

fn bends_come_off_the_end_of_a_beam(s: &mut Stage) {
    pass_under(s, pillar(0.2, 3.0, 12).turned(Vec3::Z, 90.0));
    for _ in 0..4 {
        go(s, 1.0, 0.0, 0.4);
        assert_outside_solids(s);
    }
    assert_eq!(bends(&s.now()), 0);
}

fn a_bend_stops_where_its_beam_meets_a_wall(s: &mut Stage) {
    s.build([block((1.0, 3.0, -1.6), (1.5, 5.0, -0.4))]);
    pass_under(s, block((-9.0, -0.15, -0.15), (1.0, 0.15, 0.15)));
    go(s, 1.0, 0.0, 0.7);
    assert_outside_solids(s);
    holds!(bends(&s.now()), >= 1);
}

fn sliding_gives_a_swing_no_energy(s: &mut Stage) {
    s.send(Command::Blades { length: 0.0 });
    s.build([block((-30.0, -5.0, -0.4), (30.0, -4.6, 0.0)).turned(Vec3::Y, 25.0)]);
    hang(s, 10.0, 45.0);
    s.launch((3.0, 0.0, 0.0));
    let swing = s.run(8.0);
    let energy = |now: &Sample| now.velocity.length_squared() / 2.0 + GRAVITY * now.position.y;
    holds!(swing.most(|now| bends(now) as f32), >= 1.0);
    holds!(swing.most(energy), < energy(&swing[0]) + 1.0);
    holds!(energy(swing.end()), > energy(&swing[0]) - 4.0);
    holds!(swing.most(path_length), < 10.05);
}

fn a_hand_that_brushes_a_wall_leaves_the_rope_outside(s: &mut Stage) {
    s.send(Command::Blades { length: 0.0 });
    for (index, depth) in [0.02, 0.15, 0.4].into_iter().enumerate() {
        let corner = vec3(25.0 * index as f32 - 30.0, 0.0, 0.0);
        s.build([floor(), block((0.0, 0.0, -8.0), (8.0, 9.0, 0.0)).moved(corner)]);
        place_hand(&mut s.input, RIGHT, HAND.with_x(0.35 + depth));
        s.send(Command::Teleport { to: Pose::at(corner + vec3(-0.35, 0.0, 3.0)) });
        s.wait(0.1);
        tie_with_slack(s, corner + vec3(5.0, 5.0, 0.0), 40.0);
        go(s, 0.0, 1.0, 1.4);
        assert_eq!(bends(go(s, -1.0, 0.0, 0.3).end()), 1);
        assert_outside_solids(s);
    }
}

fn turns_round_a_thick_trunk_wrap_and_unwrap(s: &mut Stage) {
    s.send(Command::Blades { length: 0.0 });
    s.tune("run_speed", 10.0);
    let middle = vec3(-2.6, 0.0, 0.0);
    s.stand_on([floor(), pillar(1.2, 20.0, 20).moved(middle)]);
    tie_with_slack(s, middle + vec3(1.2, 4.0, 0.0), 80.0);
    let circle = |s: &mut Stage, turns: f32| {
        let mut turned = 0.0;
        while turned < turns.abs() * std::f32::consts::TAU {
            let from = flat(s.now().position - middle);
            let way = (Vec3::Y.cross(from) * turns.signum() + from * (2.3 - from.length())).normalize();
            s.stick(way.x, -way.z);
            turned += from.angle_between(flat(s.wait(0.05).end().position - middle));
        }
        go(s, 0.0, 0.0, 0.0);
        assert_outside_solids(s);
    };
    circle(s, 2.5);
    holds!(bends(&s.now()), > 24);
    circle(s, -2.5);
    holds!(bends(&s.now()), <= 1);
}

fn a_solid_that_moves_into_the_rope_pushes_it_aside(s: &mut Stage) {
    s.stand_on([floor()]);
    let beam = s.add(Solid::new(Kind::Animatable, block((-3.0, -0.2, -0.2), (3.0, 0.2, 0.2)), (0.0, 5.0, -1.5)));
    tie_with_slack(s, (0.2, 10.0, -0.25), 20.0);
    s.set_moving(beam, (0.0, 0.0, 2.0), Vec3::ZERO);
    s.wait(1.5);
    s.set_moving(beam, Vec3::ZERO, Vec3::ZERO);
    s.wait(0.1);
    assert_outside_solids(s);
    holds!(s.now().hands[RIGHT].path[1].z, > 1.6);
}

fn a_rope_that_is_shut_in_lets_go(s: &mut Stage) {
    s.stand_on([floor()]);
    s.attach(RIGHT, (0.2, 10.0, -0.25), None);
    s.wait(0.1);
    s.build([floor().moved((0.0, 10.9, 0.0))]);
    assert!(s.wait(0.7).end().is_attached(RIGHT), "a hook that is only a little way in holds");
    s.build([floor().moved((0.0, 6.0, 0.0))]);
    assert_eq!(s.wait(0.7).heard("released").len(), 1);
}

fn a_rope_that_game_code_ties_inside_a_solid_holds(s: &mut Stage) {
    s.build([cube(2.0)]);
    hang(s, 8.0, 30.0);
    let swing = s.wait(2.0);
    assert!(swing.end().is_attached(RIGHT));
    near!(swing.end().tracked[RIGHT].position.length(), 8.0, 0.02);
}
