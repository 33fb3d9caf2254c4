//! Speed carries from one move into the next. Each move's own suite joins it to running, falling, walls and ropes.

use freerun_core::moves::State;
use freerun_sim::Down;

use super::gliding::{CRUISE, arms, cruise};
use super::gravity::set_gravity;
use super::prelude::*;
use crate::stage::lines::{Cable, OVERHEAD};
use crate::stage::volumes::{Filling, STILL_WATER};

scenarios![
    run_slide_zipline_slide_and_water,
    glide_zipline_and_glide,
    slide_pad_glide_and_water,
    a_glide_rises_in_wind_and_curves_round_a_planet,
];

/// Each change of state in `trace` keeps the horizontal speed within 2%, apart from what water takes in a tick.
#[track_caller]
fn check_chain(s: &Stage, trace: &Trace, states: &[State]) {
    assert_eq!(trace.states(), states);
    for pair in trace.windows(2).filter(|pair| pair[0].state != pair[1].state) {
        let (before, after) = (pair[0].ground_speed(), pair[1].ground_speed());
        let dragged = if pair[1].state == Swim { water_drag(pair[0].velocity.length()) * s.dt } else { 0.0 };
        let is_kept = (after / before - 1.0).abs() < 0.02 + dragged;
        assert!(is_kept, "{:?} at {before} m/s became {:?} at {after}", pair[0].state, pair[1].state);
    }
}

/// The share of its speed that water takes each second: `water_drag`, and as much again for each 5 m/s.
fn water_drag(speed: f32) -> f32 {
    freerun_core::tuning::Tuning::default().water_drag * (1.0 + speed / 5.0)
}

fn pool(near_z: f32, surface: f32) -> Piece {
    block((-9.0, surface - 9.0, near_z - 30.0), (9.0, surface, near_z))
}

fn run_slide_zipline_slide_and_water(s: &mut Stage) {
    s.switch("can_slide", true);
    s.tune("run_speed", 8.0);
    s.string(Cable::zipline([-6.0, -11.0].map(|z| OVERHEAD + vec3(0.0, -0.6, z))));
    s.fill(pool(-16.0, -0.3), STILL_WATER);
    s.stand_on([block((-2.0, -1.0, -6.5), (2.0, 0.0, 2.0)), block((-2.0, -1.0, -16.0), (2.0, -0.3, -10.0))]);
    s.stick(0.0, 1.0);
    let run = s.wait(0.3);
    s.switch("force_crouch", true);
    let slide = s.until(1.0, |now| now.position.z < -5.0);
    s.stick(0.0, 0.0);
    s.set_grip(RIGHT, true);
    let chain = run.after(0.2).then(slide).then(s.wait(2.5));
    check_chain(s, &chain, &[Grounded, Slide, Zipline, Airborne, Slide, Airborne, Swim]);
    holds!(chain.when(|now| now.state == Airborne).ground_speed(), > 7.3);
}

fn glide_zipline_and_glide(s: &mut Stage) {
    let from = Vec3::Y * 50.0;
    cruise(s, from);
    let hand = from + s.input.hands[RIGHT].grip_pose.unwrap().position + CRUISE * 0.3;
    s.send(Command::Line { line: Cable::zipline([hand, hand + CRUISE * 0.5]) });
    s.set_grip(RIGHT, true);
    let chain = s.wait(1.4);
    let states: Vec<_> = chain.states();
    assert_eq!(states.iter().filter(|state| **state != Airborne).collect::<Vec<_>>(), [&Glide, &Zipline, &Glide]);
    check_chain(s, &chain, &states);
}

fn slide_pad_glide_and_water(s: &mut Stage) {
    ["can_slide", "can_glide"].into_iter().for_each(|name| s.switch(name, true));
    s.tune("run_speed", 10.0);
    s.fill(block((-1.0, 0.0, -5.5), (1.0, 0.1, -5.0)), Filling::Pad { velocity: Vec3::Y * 5.0 });
    s.fill(pool(-7.0, 0.5), STILL_WATER);
    s.stand_on([block((-2.0, -1.0, -6.0), (2.0, 0.0, 2.0))]);
    s.stick(0.0, 1.0);
    let run = s.wait(0.2);
    s.switch("force_crouch", true);
    let slide = s.until(1.0, |now| now.state == Slide);
    s.stick(0.0, 0.0);
    let slide = slide.then(s.until(1.0, |now| now.state == Airborne));
    s.switch("force_crouch", false);
    let flight = s.act(0.5, arms([-5.0; 2])).then(s.until(3.0, |now| now.state == Swim));
    check_chain(s, &run.after(0.15).then(slide).then(flight), &[Grounded, Slide, Airborne, Glide, Swim]);
}

fn a_glide_rises_in_wind_and_curves_round_a_planet(s: &mut Stage) {
    cruise(s, Vec3::ZERO);
    s.fill(block((-9.0, -9.0, -40.0), (9.0, 30.0, 9.0)), Filling::Wind { velocity: Vec3::Y * 5.0 });
    s.launch(CRUISE + Vec3::Y * 5.0);
    near!(s.wait(1.0).end().velocity, CRUISE + Vec3::Y * 5.0, 0.4);

    let centre = vec3(60.0, -40.0, 0.0);
    set_gravity(s, GRAVITY, Down::Towards(centre));
    s.throw((60.0, 0.0, 0.0), CRUISE);
    let flight = s.wait(2.5).after(0.5);
    assert_eq!(flight.states(), [Glide]);
    let energy = |now: &Sample| now.velocity.length_squared() / 2.0 + GRAVITY * now.position.distance(centre);
    assert!(flight.windows(2).all(|pair| energy(&pair[1]) < energy(&pair[0])));
    holds!(flight.end().position.y, < -10.0);
    holds!(flight.end().position.distance(centre), > 35.0);
}
