//! Gliding: opening the arms, steering with them, and what it joins on to.

use freerun_core::input::InputFrame;
use freerun_core::math::{heading_of, wrap_angle};

use super::prelude::*;
use super::sliding::duck;

scenarios![
    spread_arms_glide_and_lowered_ones_fall_with_the_speed,
    a_dive_gains_speed_and_pulling_up_trades_it_for_height,
    a_bank_turns_the_view_as_the_player_has_chosen,
    a_glide_outlasts_lost_hands_and_stopped_time,
    a_glide_follows_a_swing_and_leads_into_a_slide,
    a_glide_leads_into_a_wall_run,
];

const SKY: Vec3 = vec3(0.0, 200.0, 0.0);
pub const CRUISE: Vec3 = vec3(0.0, -1.97, -11.84);

/// Moves straight arms out to the sides, each raised by its degrees.
pub fn arms(degrees: [f32; 2]) -> impl Fn(&mut InputFrame, f32) {
    move |input, time| {
        for (side, sign) in [(LEFT, -1.0), (RIGHT, 1.0)] {
            let (sine, cosine) = degrees[side].to_radians().sin_cos();
            let goal = SHOULDER.with_x(sign * SHOULDER.x) + vec3(sign * cosine, sine, 0.0) * 0.58;
            place_hand(input, side, input.hands[side].grip_pose.unwrap().position.lerp(goal, reach(time, 0.35)));
        }
    }
}

/// Has the player in steady flight at `from`.
pub fn cruise(s: &mut Stage, from: Vec3) {
    s.switch("can_glide", true);
    s.throw(SKY, CRUISE);
    assert_eq!(s.act(0.5, arms([-5.0; 2])).end().state, Glide);
    s.throw(from, CRUISE);
}

fn energy(now: &Sample) -> f32 {
    now.velocity.length_squared() / 2.0 + GRAVITY * now.position.y
}

fn spread_arms_glide_and_lowered_ones_fall_with_the_speed(s: &mut Stage) {
    s.stand_on([block((-2.0, -1.0, -2.0), (2.0, 0.0, 2.0))]);
    s.stick(0.0, 1.0);
    assert_eq!(s.act(0.7, arms([-8.0, -4.0])).states(), [Grounded, Airborne]);

    s.switch("can_glide", true);
    s.throw((0.0, 0.0, 0.5), Vec3::ZERO);
    let start = s.wait(0.4).then(s.jump(0.3));
    assert_eq!(start.states()[start.states().len() - 3..], [Grounded, Airborne, Glide]);
    let opening = start.during(Glide).after(0.4)[0].clone();
    near!(opening.ground_speed(), 5.0, 0.1);
    assert!(opening.heard("noise_made") && opening.heard("vibrated"));

    let flight = s.wait(7.0);
    let end = flight.end();
    near!(end.velocity.length(), 12.0, 0.3);
    near!(end.ground_speed() / -end.velocity.y, 6.0, 0.6);
    assert_eq!((flight.states(), flight.heard("hit").len()), (vec![Glide], 0));
    near!(end.head.heading(), 0.0, 0.01);
    s.agree("height", end.position.y, 2.0);

    s.stick(0.0, 0.0);
    let fall = s.act(0.6, arms([-85.0; 2]));
    assert_eq!(fall.states(), [Glide, Airborne]);
    near!(fall.end().ground_speed(), end.ground_speed(), 0.02 * end.ground_speed());
}

fn a_dive_gains_speed_and_pulling_up_trades_it_for_height(s: &mut Stage) {
    cruise(s, SKY);
    let dive = s.act(2.2, arms([-46.0; 2]));
    holds!(dive.end().velocity.length(), > 20.0);
    let climb = s.act(3.0, arms([30.0; 2]));
    let lowest = climb.when(|now| now.velocity.y > 0.0);
    let gain = climb.after(lowest.time).most(|now| now.position.y) - lowest.position.y;
    holds!(gain, > 8.0);
    holds!(climb.end().velocity.length(), < 12.0);
    s.agree("gain", gain, 10.0);
    let flight = dive.then(climb);
    assert_eq!(flight.states(), [Glide]);
    assert!(flight.windows(2).all(|pair| energy(&pair[1]) < energy(&pair[0])));
}

fn a_bank_turns_the_view_as_the_player_has_chosen(s: &mut Stage) {
    cruise(s, SKY);
    let turns = |trace: &Trace| -> Vec<f32> {
        let turn = |pair: &[Sample]| wrap_angle(pair[1].head.heading() - pair[0].head.heading()).to_degrees();
        // The headset's own tremor is less than this.
        trace.windows(2).map(turn).filter(|turn| turn.abs() > 0.25).collect()
    };
    let left = s.act(1.8, arms([-35.0, 35.0]));
    let heading = heading_of(left.end().velocity).to_degrees();
    near!(heading, 90.0, 10.0);
    s.agree("heading", heading, 60.0);
    assert_eq!(turns(&left).iter().map(|turn| turn.round()).collect::<Vec<_>>(), [30.0; 3]);

    s.choose("smooth_turning", true);
    let right = s.act(1.5, arms([35.0, -35.0])).after(0.7);
    assert!(turns(&right).len() > right.len() / 2);
    assert!(turns(&right).iter().all(|&turn| turn < 0.0 && turn > -60.0 * s.dt - 0.25));
    near!(heading_of(right.end().velocity), right.end().head.heading(), 0.1);

    let both = left.then(right);
    holds!(both.most(|now| (now.head.rotation * Vec3::Y).distance(Vec3::Y)), < 0.003);
    assert_eq!((both.states(), both.heard("hit").len()), (vec![Glide], 0));
    holds!(both.after(2.5).most(|now| now.hand_error(RIGHT)), < 0.03);
}

fn a_glide_outlasts_lost_hands_and_stopped_time(s: &mut Stage) {
    cruise(s, SKY);
    let hands = s.input.hands;
    s.input.hands[LEFT] = Default::default();
    let mut flight = s.wait(0.5);
    assert_eq!(s.take_warnings().len(), 1);
    s.input.hands = hands;
    flight = flight.then(s.act(0.3, |input, time| {
        if (0.1..0.13).contains(&time) {
            place_hand(input, RIGHT, (-0.3, 1.0, -0.2));
        }
    }));
    for scale in [0.0, 0.25, 1.0] {
        s.send(Command::TimeScale { scale });
        let part = s.wait(0.2);
        near!((part.end().position - part[0].position) / (part.end().time - part[0].time), CRUISE * scale, 0.15);
        flight = flight.then(part);
    }
    assert_eq!(flight.states(), [Glide]);
    near!(flight.end().velocity, CRUISE, 0.15);
}

fn a_glide_follows_a_swing_and_leads_into_a_slide(s: &mut Stage) {
    s.switch("can_glide", true);
    s.switch("can_slide", true);
    s.build([floor()]);
    s.throw((0.0, 3.0, 35.0), (0.0, -4.0, -11.0));
    s.run(0.0);
    s.attach(RIGHT, (0.0, 20.0, 29.0), None);
    let swing = s.act(0.55, arms([-5.0; 2]));
    s.send(Command::Release { side: RIGHT });
    let glide = s.act(0.4, duck(0.5));
    assert_eq!((swing.states(), glide.states()), (vec![Swing], vec![Glide]));
    near!(glide[0].velocity, swing.end().velocity, 0.02 * swing.end().velocity.length());
    let landing = s.until(3.0, |now| now.state != Glide);
    let speed = landing[landing.len() - 3].ground_speed();
    assert_eq!(landing.end().state, Slide);
    near!(landing.end().ground_speed(), speed, 0.02 * speed);
}

fn a_glide_leads_into_a_wall_run(s: &mut Stage) {
    s.send(Command::Blades { length: 0.0 });
    s.build([block((1.0, 0.0, -30.0), (2.0, 30.0, 5.0)).turned(Vec3::Y, 10.0)]);
    cruise(s, vec3(0.0, 20.0, 0.0));
    s.stick(0.3, 0.9);
    let flight = s.until(1.0, |now| now.state == WallRun);
    assert_eq!(flight.states(), [Glide, WallRun]);
    near!(s.run(0.4).end().ground_speed(), -CRUISE.z, 0.24);
    let off = s.jump(0.1);
    assert_eq!(off.end().state, Glide);
    holds!(off.end().ground_speed(), > -CRUISE.z);
}
