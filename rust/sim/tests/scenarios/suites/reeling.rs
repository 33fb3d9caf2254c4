//! Reeling right in: between two walls, up to one anchor, and on what the player stands on.

use super::prelude::*;
use super::ropes::hang;

scenarios![
    two_reels_end_in_a_calm_hang_at_any_width_and_aim,
    a_hang_stays_calm_through_hand_motion_and_snap_turns,
    a_long_swing_on_two_ropes_keeps_its_energy,
    reeling_up_to_one_anchor_ends_in_a_hang,
    a_stalled_reel_eases_in_again,
    being_reeled_up_a_roof_gives_no_speed,
    reeling_what_the_player_stands_on_lifts_nothing,
    an_arm_neither_lifts_a_standing_player_nor_lengthens_their_rope,
];

fn top_speed(trace: &Trace) -> f32 {
    trace.most(|now| now.velocity.length())
}

/// Builds a street `x` to the side, hooks its walls at these heights and distances ahead, and reels until it stalls.
fn reel_in(s: &mut Stage, x: f32, width: f32, hooks: [(f32, f32); 2]) -> Trace {
    let wall =
        |side: f32| block((-1.0, 0.0, -40.0), (1.0, 40.0, 40.0)).moved((x + side * (width / 2.0 + 1.0), 0.0, 0.0));
    s.build([floor().moved((x, 0.0, 0.0)), wall(-1.0), wall(1.0)]);
    s.send(Command::Teleport { to: Pose::at(Vec3::X * x) });
    s.wait(0.1);
    for (side, (up, ahead)) in hooks.into_iter().enumerate() {
        s.attach(side, (x + (side as f32 - 0.5) * width, up, -ahead), None);
        s.input.hands[side].grip = true;
    }
    let longest = s.now().position.distance(vec3(x + width / 2.0, hooks[1].0, -hooks[1].1));
    s.wait(0.6 + longest / 12.0)
}

fn two_reels_end_in_a_calm_hang_at_any_width_and_aim(s: &mut Stage) {
    s.send(Command::Blades { length: 0.0 });
    let streets = [
        (1.5, [(8.0, 2.0), (8.0, 2.0)]),
        (3.0, [(10.0, 3.0), (10.0, 3.0)]),
        (4.0, [(6.0, 12.0), (11.0, 9.0)]),
        (9.0, [(14.0, -3.0), (12.0, 8.0)]),
        (24.0, [(15.0, 10.0), (15.0, 10.0)]),
    ];
    for (index, (width, hooks)) in streets.into_iter().enumerate() {
        holds!((top_speed(&reel_in(s, 100.0 * index as f32, width, hooks)), width), < (15.1, width));
        // Some players go on squeezing.
        s.input.hands.iter_mut().for_each(|hand| hand.grip = index % 2 == 0);
        let hanging = s.wait(1.5).after(1.0);
        assert!(hanging.end().is_attached(LEFT) && hanging.end().is_attached(RIGHT) && hanging.end().position.y > 4.0);
        holds!((top_speed(&hanging), width), < (2.0, width));
        s.note("speed", top_speed(&hanging));
    }
}

fn a_hang_stays_calm_through_hand_motion_and_snap_turns(s: &mut Stage) {
    s.send(Command::Blades { length: 0.0 });
    s.choose("snap_turn_angle", 90.0);
    for (index, width) in [3.0, 12.0].into_iter().enumerate() {
        reel_in(s, 100.0 * index as f32, width, [(10.0, 3.0); 2]);
        s.wait(0.8);
        for squeezes in [true, false] {
            s.input.hands.iter_mut().for_each(|hand| hand.grip = squeezes);
            let fidget = s.act(2.0, |input, time| {
                for (side, sign) in [(LEFT, -1.0), (RIGHT, 1.0)] {
                    let spread = 0.45 * (1.0 - (std::f32::consts::TAU * time).cos()) / 2.0;
                    move_hand(input, side, vec3(sign * spread, 0.2 * sign * wave(0.5, time), 0.1 * wave(1.5, time)));
                }
                input.turn_stick.x = f32::from(time % 0.7 > 0.5 && time < 1.9);
            });
            holds!((top_speed(&fidget), width), < (2.0, width));
            s.note("speed", top_speed(&fidget));
        }
    }
}

fn a_long_swing_on_two_ropes_keeps_its_energy(s: &mut Stage) {
    s.send(Command::Blades { length: 0.0 });
    s.throw(vec3(0.0, -3.0, 5.0) - HAND.with_x(0.0), Vec3::ZERO);
    s.run(0.0);
    s.attach(LEFT, (-6.0, 0.0, 0.0), None);
    s.attach(RIGHT, (6.0, 0.0, 0.0), None);
    let swing = s.wait(10.6);
    near!(swing.after(7.0).most(|now| now.position.y), swing[0].position.y, 0.05);
}

fn reeling_up_to_one_anchor_ends_in_a_hang(s: &mut Stage) {
    hang(s, 9.0, 60.0);
    s.input.hands[RIGHT].grip = true;
    holds!(top_speed(&s.wait(2.5).after(1.9)), < 2.0);
}

fn a_stalled_reel_eases_in_again(s: &mut Stage) {
    let eases_in = |trace: Trace| {
        holds!(top_speed(&Trace(trace.iter().filter(|now| now.time < 0.06).cloned().collect())), < 3.0);
        holds!(top_speed(&trace), > 5.0);
    };
    s.send(Command::Blades { length: 0.0 });
    reel_in(s, 0.0, 16.0, [(9.0, 2.0); 2]);
    s.wait(1.0);
    s.send(Command::Release { side: LEFT });
    eases_in(s.wait(0.3));

    // At its shortest, until game code pays out more.
    s.throw((200.0, -0.75 - HAND.y, 0.0), Vec3::ZERO);
    s.attach(RIGHT, (200.0 + HAND.x, 0.0, HAND.z), None);
    s.wait(0.6);
    s.send(Command::Put { position: vec3(200.0, -9.0 - HAND.y, 0.0) });
    s.send(Command::RopeLength { side: RIGHT, length: 9.0 });
    eases_in(s.wait(0.3));
}

fn being_reeled_up_a_roof_gives_no_speed(s: &mut Stage) {
    s.send(Command::Blades { length: 0.0 });
    // The rope is steep enough to hoist, and the roof is steeper.
    s.build([block((-9.0, -1.0, -3.0), (9.0, 0.0, 3.0)).turned(Vec3::X, 44.0).moved((0.0, 1.0, -9.0))]);
    s.throw((0.0, 1.0, 0.0), Vec3::ZERO);
    s.attach(RIGHT, (0.0, 12.0, -30.0), None);
    s.input.hands[RIGHT].grip = true;
    let reel = s.wait(1.2);
    holds!(reel.most(|now| now.velocity.y), > 6.0);
    holds!(top_speed(&reel), < 15.1);
}

fn reeling_what_the_player_stands_on_lifts_nothing(s: &mut Stage) {
    s.build([floor()]);
    let slab = || block((-1.5, -0.15, -1.5), (1.5, 0.15, 1.5));
    for (index, (mass, piled)) in [(8.0, false), (30.0, false), (300.0, false), (30.0, true)].into_iter().enumerate() {
        let at = vec3(8.0 * index as f32 - 12.0, 0.15, 0.0);
        let prop = s.add(Solid::new(Kind::Prop, slab(), at).weighing(mass));
        if piled {
            s.add(
                Solid::new(Kind::Prop, block((-0.5, -0.1, -0.5), (0.5, 0.1, 0.5)), at + Vec3::Y * 0.25).weighing(25.0),
            );
        }
        s.send(Command::Teleport { to: Pose::at(at + Vec3::Y * if piled { 0.36 } else { 0.16 }) });
        let before = s.wait(0.4).end().position;
        s.attach(RIGHT, at + vec3(0.2, 0.15, if piled { -0.6 } else { -0.3 }), Some(prop));
        s.input.hands[RIGHT].grip = true;
        let reel = s.wait(1.0);
        let hops = s.act(1.0, |input, time| input.jump = time % 0.3 < 0.1);
        (s.input.hands[RIGHT].grip, s.input.jump) = (false, false);
        holds!((hops.most(|now| now.position.y) - before.y, mass), < (1.3, mass));
        holds!((reel.most(|now| now.position.y) - before.y, mass), < (0.05, mass));
        holds!((reel.most(|now| now.bodies[prop].pose.position.y), mass), < (0.2, mass));
    }
}

fn an_arm_neither_lifts_a_standing_player_nor_lengthens_their_rope(s: &mut Stage) {
    s.stand_on([floor()]);
    s.attach(RIGHT, (0.2, 9.0, -9.0), None);
    let length = s.wait(0.1).end().hands[RIGHT].rope_length;
    let lowering = s.act(1.5, |input, time| move_hand(input, RIGHT, Vec3::NEG_Y * 0.5 * reach(time, 0.8)));
    assert_eq!(lowering.states(), [Grounded]);
    holds!(top_speed(&lowering), < 0.05);
    s.stick(0.0, -1.0);
    let pumping = s.act(4.5, |input, time| move_hand(input, RIGHT, Vec3::Y * 0.5 * wave(1.0 / 3.0, time).powi(2)));
    holds!(pumping.end().hands[RIGHT].rope_length, < length + 0.45);
}
