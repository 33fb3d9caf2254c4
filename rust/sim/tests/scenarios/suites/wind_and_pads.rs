//! Wind and jump pads, on the player and on props.

use super::prelude::*;
use crate::stage::volumes::Filling;

scenarios![
    wind_carries_a_fall_and_slides_a_stander_less,
    an_updraught_lifts_off_the_ground,
    wind_blows_a_swing_aside,
    a_pad_keeps_the_speed_across_it,
    an_aimed_pad_lands_a_runner_and_a_prop_on_its_target,
    a_thin_pad_is_not_missed_at_top_speed,
    a_pad_on_a_wall_throws_back,
    a_held_prop_stays_in_the_hand,
];

fn blow(s: &mut Stage, velocity: impl Into<Vec3>) {
    s.fill(cube(200.0), Filling::Wind { velocity: velocity.into() });
}

fn slab() -> Piece {
    block((-1.0, 0.0, -3.0), (1.0, 0.1, -1.5))
}

fn wind_carries_a_fall_and_slides_a_stander_less(s: &mut Stage) {
    s.stand_on([floor()]);
    blow(s, (10.0, 0.0, 0.0));
    let stand = s.run(0.3);
    near!(stand.end().velocity, Vec3::X, 0.01);
    assert_eq!((stand.states(), stand.heard("vibrated").len()), (vec![Grounded], 2));

    let light = s.add(Solid::new(Kind::Floating, cube(0.3), (0.0, 9.0, 9.0)).weighing(9.0));
    let heavy = s.add(Solid::new(Kind::Floating, cube(0.3), (0.0, 9.0, 12.0)).weighing(90.0));
    s.throw((0.0, 30.0, 0.0), (0.0, 0.0, -15.0));
    let end = s.run(1.0).end().clone();
    near!(end.velocity, vec3(6.321, -GRAVITY, -15.0), 0.01);
    near!(end.bodies[light].velocity, Vec3::X * 6.3, 0.15);
    near!(end.bodies[heavy].velocity, Vec3::X * 0.95, 0.04);
}

fn an_updraught_lifts_off_the_ground(s: &mut Stage) {
    s.stand_on([floor()]);
    blow(s, (0.0, 8.0, 0.0));
    assert_eq!(s.run(0.2).states(), [Grounded]);
    blow(s, (0.0, 7.0, 0.0));
    let rise = s.run(1.5);
    assert_eq!(rise.states(), [Airborne]);
    near!(rise.end().velocity.y, (15.0 - GRAVITY) * (1.0 - (-1.5_f32).exp()), 0.01);
    s.agree("height", rise.end().position.y, 4.0);
}

fn wind_blows_a_swing_aside(s: &mut Stage) {
    blow(s, (5.0, 0.0, 0.0));
    s.run(0.0);
    s.attach(RIGHT, HAND + Vec3::Y * 3.0, None);
    let swing = s.run(1.5);
    assert_eq!(swing.end().state, Swing);
    holds!(swing.end().position.x, > 1.5);
    s.agree("aside", swing.end().position.x, 1.0);
}

fn a_pad_keeps_the_speed_across_it(s: &mut Stage) {
    s.fill(slab(), Filling::Pad { velocity: Vec3::Y * 8.0 });
    s.stand_on([floor()]);
    s.stick(0.0, 1.0);
    // A jump just after the launch adds nothing.
    let flight = s.play(1.3, |input, time| input.jump = time > 0.42);
    let launch = flight.when(|now| now.heard("launched"));
    assert!(launch.heard("noise_made") && launch.heard("vibrated"));
    assert_eq!((flight.heard("launched").len(), flight.states()), (1, vec![Grounded, Airborne]));
    near!(flight.most(|now| now.position.y), 64.0 / (2.0 * GRAVITY), 0.01);
    near!(flight.end().ground_speed(), 5.0, 0.01);
}

fn an_aimed_pad_lands_a_runner_and_a_prop_on_its_target(s: &mut Stage) {
    let target = vec3(4.0, 2.0, -5.0);
    s.fill(slab(), Filling::AimedPad { target, arc_height: 1.0 });
    s.stand_on([floor(), block((3.0, 0.0, -9.0), (8.0, 2.0, -4.0))]);
    s.stick(0.0, 1.0);
    let flight = s.wait(1.7);
    near!(flight.when(|now| now.heard("landed")).position, target, 0.12);
    near!(flight.most(|now| now.position.y), 3.0, 0.01);

    s.stick(0.0, 0.0);
    s.throw((-9.0, 0.0, 0.0), Vec3::ZERO);
    let prop = s.prop(cube(0.2), (0.5, 0.4, -2.0), 2.0);
    let thrown = s.run(1.5);
    // Within one tick's travel.
    holds!(thrown.least(|now| now.bodies[prop].pose.position.distance(target + Vec3::Y * 0.1)), < 6.0 * s.dt);
}

fn a_thin_pad_is_not_missed_at_top_speed(s: &mut Stage) {
    s.fill(block((-2.0, -1.0, -6.02), (2.0, 2.0, -6.0)), Filling::Pad { velocity: Vec3::Y * 8.0 });
    for start in [0.0, 0.17, 0.34, 0.51] {
        let prop = s.add(Solid::new(Kind::Floating, cube(0.05), (1.5, 0.0, start)).weighing(1.0));
        s.set_moving(prop, Vec3::NEG_Z * 40.0, Vec3::ZERO);
        s.throw((-1.0, 0.0, start), Vec3::NEG_Z * 40.0);
        let end = s.run(0.25).end().clone();
        holds!(end.velocity.y, > 6.0);
        near!(end.bodies[prop].velocity, vec3(0.0, 8.0, -40.0), 0.01);
    }
}

fn a_pad_on_a_wall_throws_back(s: &mut Stage) {
    s.fill(block((-2.0, 0.0, -2.0), (2.0, 3.0, -1.95)), Filling::Pad { velocity: vec3(0.0, 6.0, 8.0) });
    s.stand_on([floor(), block((-2.0, 0.0, -3.0), (2.0, 3.0, -2.0))]);
    s.stick(0.0, 1.0);
    let run = s.until(1.0, |now| now.heard("launched"));
    near!(run.end().velocity.dot(vec3(0.0, 0.6, 0.8)), 10.0, 0.4);
    assert_eq!(run.end().state, Airborne);
}

fn a_held_prop_stays_in_the_hand(s: &mut Stage) {
    s.stand_empty_handed();
    let held = s.take(cube(0.15), 0.5);
    // This one touches the prop and not the player.
    s.fill(cube(0.1).moved(GRASP), Filling::Pad { velocity: Vec3::X * 20.0 });
    let mut trace = s.wait(0.2);
    blow(s, (30.0, 0.0, 0.0));
    s.fill(block((-2.0, 0.0, -2.0), (2.0, 0.1, 2.0)), Filling::Pad { velocity: Vec3::Y * 20.0 });
    trace = trace.then(s.wait(0.6));
    assert!(held.is_kept(&trace));
    holds!(trace.most(|now| held.error(now)), < 0.01);
    holds!(trace.end().position.y, > 9.0);
}
