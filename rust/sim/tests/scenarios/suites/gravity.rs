//! Gravity in any direction. That every other move works the same whichever way is up is shown by the tilted case of
//! every other scenario.

use std::f32::consts::{PI, TAU};

use freerun_sim::Down;

use super::prelude::*;

scenarios![
    by_default_the_horizon_stays_level,
    a_run_goes_round_a_planet,
    a_jump_and_a_real_walk_on_a_planet,
    a_wall_is_run_and_climbed_on_a_planet,
    a_rope_swings_over_a_planet,
    a_run_goes_up_the_inside_of_a_cylinder,
    a_run_goes_on_across_the_ceiling,
    a_wall_becomes_the_floor,
    a_turn_with_no_room_is_made_behind_a_fade,
    an_arrival_is_upright_before_the_fade_clears,
    an_arrival_under_a_planet_stands_on_it,
    an_arrival_is_not_turned_into_the_floor,
    clutter_does_not_hide_the_floor_from_an_arrival,
    a_prop_is_kept_through_a_half_turn,
];

const RADIUS: f32 = 15.0;
const CENTRE: Vec3 = Vec3::new(0.0, -RADIUS, 0.0);

pub fn set_gravity(s: &mut Stage, strength: f32, down: Down) {
    s.switch("align_to_gravity", true);
    s.send(Command::Gravity { strength, down });
}

/// Up as the player sees it, since these scenarios hold the head level.
fn up(now: &Sample) -> Vec3 {
    now.head.rotation * Vec3::Y
}

fn degrees(a: Vec3, b: Vec3) -> f32 {
    a.cross(b).length().atan2(a.dot(b)).to_degrees()
}

fn altitude(now: &Sample) -> f32 {
    now.position.distance(CENTRE) - RADIUS
}

/// A belt round its middle, with 64 sides and the origin on top.
fn land_on_planet(s: &mut Stage) {
    let point = |step: i32, band: i32| {
        let (round, across) = (TAU * step as f32 / 64.0, TAU * band as f32 / 64.0);
        CENTRE + Quat::from_rotation_x(round) * Quat::from_rotation_z(across) * Vec3::Y * RADIUS
    };
    set_gravity(s, GRAVITY, Down::Towards(CENTRE));
    s.stand_on([Piece::hull((0..64).flat_map(|step| [-3, 0, 3].map(|band| point(step, band))))]);
}

fn by_default_the_horizon_stays_level(s: &mut Stage) {
    s.stand_on([floor()]);
    let level = up(&s.now());
    // The tilted case needs the switch on, and comes level with the world's own Y when it goes off.
    s.switch("align_to_gravity", false);
    s.send(Command::Gravity { strength: 0.0, down: Down::Along(Vec3::X) });
    s.throw((0.0, 5.0, 0.0), Vec3::ZERO);
    let level = if s.is_tilted { up(s.run(1.2).end()) } else { level };
    s.send(Command::Gravity { strength: GRAVITY, down: Down::Along(level.any_orthonormal_vector()) });
    let fall = s.run(0.4);
    holds!(fall.most(|now| degrees(up(now), level)), < 0.01);
    holds!(fall.end().velocity.length(), > 3.0);
}

fn a_run_goes_round_a_planet(s: &mut Stage) {
    land_on_planet(s);
    s.tune("run_speed", 10.0);
    s.stick(0.0, 1.0);
    let lap = s.run(0.05 + TAU * RADIUS / 10.0);
    assert_eq!(lap.states(), [Grounded]);
    holds!(lap.end().position.length(), < 0.6);
    holds!(lap.least(|now| now.position.y), < -1.99 * RADIUS);
    let steady = lap.after(0.3);
    holds!(steady.most(|now| (now.velocity.length() - 10.0).abs()), < 0.2);
    holds!(steady.most(|now| degrees(up(now), now.position - CENTRE)), < 1.5);
    holds!(steady.most(|now| now.hand_error(RIGHT)), < 0.03);
    holds!(lap.most(|now| now.fade), == 0.0);
    // The facets are not felt in the horizon.
    holds!(steady.largest_step(up), < 1.1 * 10.0 / RADIUS * s.dt);
}

fn a_jump_and_a_real_walk_on_a_planet(s: &mut Stage) {
    land_on_planet(s);
    s.walk((0.0, 0.0, -2.5), 1.2);
    let rest = s.wait(0.3);
    near!(rest.end().head.position.distance(CENTRE), RADIUS + EYES, 0.06);
    holds!(rest.end().position.z, < -1.4);
    s.stick(0.0, 1.0);
    s.run(0.3);
    let jump = s.jump(1.4);
    assert_eq!(jump.states(), [Airborne, Grounded]);
    // The run's own speed takes a fifth off the weight.
    near!(jump.most(altitude), 1.42, 0.12);
    near!(jump.end().velocity.length(), 5.0, 0.1);
}

fn a_wall_is_run_and_climbed_on_a_planet(s: &mut Stage) {
    land_on_planet(s);
    s.add(Solid::fixed(block((0.5, -12.0, -14.0), (1.5, 8.0, 3.0))).in_group("freerun_climbable"));
    s.stick(0.3, 0.95);
    s.run(0.3);
    let run = s.jump(1.2);
    assert!(run.states().contains(&WallRun), "{:?}", run.states());
    holds!(run.during(WallRun).most(|now| degrees(up(now), now.position - CENTRE)), < 1.0);
    s.stick(1.0, 0.0);
    s.until(3.0, |now| now.state == Grounded);
    s.run(0.2);
    s.stick(0.0, 0.0);

    place_hand(&mut s.input, RIGHT, (0.27, 1.7, -0.5));
    s.run(0.2);
    s.input.hands[RIGHT].grip = true;
    let held = s.run(0.1).end().clone();
    assert_eq!(held.state, Climb);
    s.reach(RIGHT, (0.0, -0.6, 0.6), 0.4);
    let hauled = s.run(0.1).end().clone();
    near!(hauled.tracked[RIGHT].position, held.tracked[RIGHT].position, 0.02);
    near!(altitude(&hauled) - altitude(&held), 0.6, 0.06);
}

fn a_rope_swings_over_a_planet(s: &mut Stage) {
    land_on_planet(s);
    s.throw((0.0, 5.0, 7.0), Vec3::ZERO);
    s.run(0.3);
    s.attach(RIGHT, (0.0, 12.0, 0.0), None);
    let swing = s.run(2.8);
    let energy = |now: &Sample| now.velocity.length_squared() / 2.0 + GRAVITY * altitude(now);
    assert_eq!(swing.states(), [Swing]);
    holds!(swing.least(|now| now.position.z), < -6.0);
    holds!(swing.most(|now| (energy(now) / energy(&swing[0]) - 1.0).abs()), < 0.03);
}

fn a_run_goes_up_the_inside_of_a_cylinder(s: &mut Stage) {
    let middle = Vec3::Y * 8.0;
    let stave =
        |step: i32| block((-3.0, -8.5, -0.6), (3.0, -8.0, 0.6)).turned(Vec3::X, step as f32 * 7.5).moved(middle);
    set_gravity(s, GRAVITY, Down::Outward { point: middle, axis: Vec3::X });
    s.stand_on((-2..28).map(stave));
    s.stick(0.05, 1.0);
    let run = s.run(0.05 + PI * 8.0 / 5.0);
    assert_eq!(run.states(), [Grounded]);
    near!(run.end().position, vec3(1.26, 16.0, 0.0), 0.4);
    holds!(degrees(up(run.end()), Vec3::NEG_Y), < 3.0);
    holds!(run.after(0.3).most(|now| (now.velocity.length() - 5.0).abs()), < 0.1);
}

/// The view never leaps, never goes dark, and takes as long as the tuning says.
fn check_turn(s: &mut Stage, turn: &Trace, to: Vec3, right_angles: f32) {
    holds!(turn.most(|now| now.fade), == 0.0);
    holds!(turn.largest_step(up), < 1.1 * PI / 0.8 * right_angles.sqrt() * s.dt);
    holds!(turn.largest_step(|now| now.head.position), < 14.0 * s.dt);
    near!(turn.when(|now| degrees(up(now), to) < 0.1).time, 0.8 * right_angles.sqrt(), 0.08);
    assert_eq!(turn.end().state, Grounded);
}

fn a_run_goes_on_across_the_ceiling(s: &mut Stage) {
    s.stand_on([floor(), floor().moved((0.0, 5.0, 0.0))]);
    s.stick(0.0, 1.0);
    s.run(0.3);
    set_gravity(s, GRAVITY, Down::Along(Vec3::Y));
    let flip = s.run(1.6);
    check_turn(s, &flip, Vec3::NEG_Y, 2.0);
    near!(flip.end().position.y, 4.0, 0.01);
    holds!(flip.most(|now| degrees(now.head.forward(), Vec3::NEG_Z)), < 0.5);
    holds!(flip.most(|now| (now.velocity.z + 5.0).abs()), < 0.1);
}

fn a_wall_becomes_the_floor(s: &mut Stage) {
    s.stand_on([floor(), block((-9.0, 0.0, -2.0), (9.0, 9.0, -0.5))]);
    set_gravity(s, GRAVITY, Down::Along(Vec3::NEG_Z));
    let turn = s.run(1.3);
    check_turn(s, &turn, Vec3::Z, 1.0);
    near!(turn.end().position.z, -0.5, 0.01);
    holds!(turn.least(|now| now.position.y), > -0.02);
    near!(s.jump(0.6).most(|now| now.position.z), 0.7, 0.03);
}

fn a_turn_with_no_room_is_made_behind_a_fade(s: &mut Stage) {
    let side = |x: f32| block((x, 0.0, -9.0), (x + 0.5, 2.2, 9.0));
    s.stand_on([floor(), side(-0.95), side(0.45), floor().moved((0.0, 3.2, 0.0))]);
    set_gravity(s, GRAVITY, Down::Along(Vec3::Y));
    let flip = s.run(1.5);
    holds!(flip.most(|now| now.position.x.abs()), < 0.45);
    holds!(flip.most(|now| now.head.position.x.abs()), < 0.45);
    for pair in flip.windows(2).filter(|pair| degrees(up(&pair[0]), up(&pair[1])) > 6.0) {
        holds!(pair[1].fade, > 0.9);
    }
    assert_eq!(flip.end().state, Grounded);
    near!(flip.end().position.y, 2.2, 0.01);
    holds!(degrees(up(flip.end()), Vec3::NEG_Y), < 0.1);
}

fn an_arrival_is_upright_before_the_fade_clears(s: &mut Stage) {
    land_on_planet(s);
    s.send(Command::Teleport { to: Pose::at(CENTRE + Vec3::Z * (RADIUS + 0.02)) });
    let arrival = s.run(0.5);
    let is_seen_askew = |now: &&Sample| now.fade < 0.7 && degrees(up(now), Vec3::Z) > 0.5;
    assert_eq!(arrival.iter().filter(is_seen_askew).count(), 0);
    assert_eq!((arrival.end().state, arrival.end().fade), (Grounded, 0.0));
    near!(arrival.end().position, CENTRE + Vec3::Z * RADIUS, 0.05);
}

fn an_arrival_under_a_planet_stands_on_it(s: &mut Stage) {
    land_on_planet(s);
    let pole = CENTRE - Vec3::Y * RADIUS;
    s.send(Command::Teleport { to: Pose::at(pole - Vec3::Y * 0.02) });
    let arrival = s.run(1.0);
    assert_eq!(arrival.end().state, Grounded);
    near!(arrival.end().position, pole, 0.5);
    holds!(degrees(up(arrival.end()), Vec3::NEG_Y), < 3.0);
}

fn an_arrival_is_not_turned_into_the_floor(s: &mut Stage) {
    s.stand_on([block((-9.0, -0.1, -9.0), (9.0, 0.0, 9.0)), block((11.0, -4.0, -9.0), (29.0, 0.0, 9.0))]);
    for x in [0.0, 20.0] {
        for down in [Vec3::Y, Vec3::X, vec3(0.0, 0.6, 0.8)] {
            set_gravity(s, GRAVITY, Down::Along(down));
            s.send(Command::Teleport { to: Pose::at(vec3(x, 0.02, 0.0)) });
            let arrival = s.run(0.25);
            holds!(arrival.least(|now| now.position.y), > -0.02);
            holds!(arrival.least(|now| now.head.position.y), > 0.0);
            holds!(degrees(up(arrival.end()), -down), < 0.5);
        }
    }
}

fn clutter_does_not_hide_the_floor_from_an_arrival(s: &mut Stage) {
    s.stand_on([block((-9.0, -0.1, -9.0), (9.0, 0.0, 9.0)), block((11.0, -4.0, -9.0), (29.0, 0.0, 9.0))]);
    for x in [0.0, 20.0] {
        // A crate under the feet, and an enemy's arm through the chest.
        for (kind, at) in [(Kind::Floating, vec3(x, 0.1, 0.0)), (Kind::Animatable, vec3(x + 0.15, 1.2, 0.0))] {
            set_gravity(s, GRAVITY, Down::Along(Vec3::Y));
            let body = s.add(Solid::new(kind, cube(0.2), at).weighing(5.0));
            s.send(Command::Teleport { to: Pose::at(vec3(x, 0.25, 0.0)) });
            let arrival = s.run(0.6);
            holds!((x, at.y, arrival.least(|now| now.head.position.y)), > (x, at.y, 0.0));
            holds!(degrees(up(arrival.end()), Vec3::NEG_Y), < 3.0);
            s.send(Command::Free { body });
        }
    }
}

fn a_prop_is_kept_through_a_half_turn(s: &mut Stage) {
    s.stand_empty_handed();
    s.build([floor().moved((0.0, 7.0, 0.0))]);
    let held = s.take(cube(0.12), 1.0);
    set_gravity(s, GRAVITY, Down::Along(Vec3::Y));
    let flip = s.wait(1.5);
    assert!(held.is_kept(&flip));
    holds!(flip.most(|now| held.error(now)), < 0.02);
    holds!(flip.most(|now| now.hand_error(LEFT)), < 0.03);
}
