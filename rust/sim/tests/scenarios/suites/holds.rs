//! What a grip takes, and what it must leave alone.

use super::prelude::*;

scenarios![
    takes_nothing_through_a_wall,
    takes_no_loose_prop,
    a_standing_player_takes_no_table,
    a_standing_player_needs_a_new_squeeze,
    a_closed_hand_catches_in_the_air,
    hangs_steadily_from_a_light_chain,
    swings_on_a_chain_that_is_caught_at_speed,
    the_top_rung_of_a_ladder_mantles_onto_the_deck,
];

/// Reaches for `point` with the right hand, squeezes, and pulls down.
fn squeeze_at(s: &mut Stage, point: impl Into<Vec3>) -> Trace {
    s.input.hands[RIGHT].grip = false;
    let from = s.input.hands[RIGHT].grip_pose.unwrap().position;
    let way = point.into() - from;
    s.act(0.4, |input, time| move_hand(input, RIGHT, way * reach(time, 0.4)));
    s.input.hands[RIGHT].grip = true;
    let squeeze =
        s.wait(0.1).then(s.act(0.3, |input, time| move_hand(input, RIGHT, Vec3::NEG_Y * 0.3 * reach(time, 0.3))));
    squeeze.then(s.wait(0.8))
}

fn bare_handed(s: &mut Stage) {
    s.send(Command::Blades { length: 0.0 });
    s.stand_on([floor()]);
}

fn takes_nothing_through_a_wall(s: &mut Stage) {
    bare_handed(s);
    for (x, thickness) in [(0.0, 0.03), (10.0, 0.2)] {
        let behind = -0.45 - thickness;
        s.build([block((x - 2.0, 0.0, behind), (x + 2.0, 4.0, -0.45))]);
        s.add(
            Solid::fixed(block((x - 2.0, 0.0, behind - 1.0), (x + 2.0, 1.7, behind - 0.16)))
                .in_group("freerun_climbable"),
        );
        s.throw((x, 0.0, 0.0), Vec3::ZERO);
        assert_eq!(squeeze_at(s, (0.2, 1.65, behind - 0.14)).states(), [Grounded], "{thickness} m");
    }
}

fn takes_no_loose_prop(s: &mut Stage) {
    bare_handed(s);
    for (x, mass, state) in [(0.0, 0.5, Grounded), (5.0, 5.0, Grounded), (10.0, 60.0, Grounded), (15.0, 800.0, Climb)] {
        s.add(Solid::new(Kind::Prop, block((-0.6, -0.7, -0.6), (0.6, 0.7, 0.6)), (x, 0.7, -1.05)).weighing(mass));
        s.throw((x, 0.0, 0.0), Vec3::ZERO);
        place_hand(&mut s.input, RIGHT, (0.2, 1.6, -0.2));
        let squeeze = squeeze_at(s, (0.2, 1.46, -0.5));
        assert_eq!(squeeze[0].state, state, "{mass} kg");
        holds!(squeeze.most(|now| now.velocity.length()), < if state == Climb { 4.1 } else { 0.3 });
    }
}

fn a_standing_player_takes_no_table(s: &mut Stage) {
    bare_handed(s);
    for (x, top, state) in [(0.0, 0.72, Grounded), (5.0, 0.9, Grounded), (10.0, 1.1, Grounded), (15.0, 1.3, Climb)] {
        s.build([block((x - 1.0, 0.0, -2.0), (x + 1.0, top, -0.4))]);
        s.throw((x, 0.0, 0.0), Vec3::ZERO);
        assert_eq!(squeeze_at(s, (0.2, top + 0.05, -0.45))[0].state, state, "{top} m");
    }
}

fn a_standing_player_needs_a_new_squeeze(s: &mut Stage) {
    bare_handed(s);
    s.add(Solid::fixed(block((-2.0, 0.0, -2.0), (2.0, 9.0, -0.6))).in_group("freerun_climbable"));
    for (early, state) in [(0.6, Grounded), (0.0, Climb)] {
        s.input.hands[RIGHT].grip = false;
        place_hand(&mut s.input, RIGHT, (0.2, 1.5, -0.35));
        s.run(0.1);
        s.input.hands[RIGHT].grip = true;
        s.run(early);
        assert_eq!(s.reach(RIGHT, Vec3::NEG_Z * 0.2, 0.2).end().state, state);
    }
}

fn a_closed_hand_catches_in_the_air(s: &mut Stage) {
    bare_handed(s);
    s.build([block((-2.0, 0.0, -2.0), (2.0, 6.0, -0.45))]);
    place_hand(&mut s.input, RIGHT, (0.2, 1.0, -0.4));
    s.input.hands[RIGHT].grip = true;
    s.run(0.5);
    s.throw((0.0, 6.5, 0.0), Vec3::ZERO);
    assert_eq!(s.run(0.8).end().state, Climb);
}

/// Ten links of 0.4 m that hang from 24 m up, just ahead of the right hand.
fn chain(s: &mut Stage, x: f32, link_mass: f32) {
    let at = |height: f32| vec3(x + 0.2, height, -0.5);
    let mut upper = s.add(Solid::new(Kind::Static, cube(0.1), at(24.05)));
    for link in 0..10 {
        let top = 24.0 - 0.4 * link as f32;
        let piece = block((-0.04, -0.19, -0.04), (0.04, 0.19, 0.04));
        let lower =
            s.add(Solid::new(Kind::Prop, piece, at(top - 0.2)).weighing(link_mass).in_group("freerun_climbable"));
        s.send(Command::Pin { upper, lower, point: at(top) });
        upper = lower;
    }
}

fn hangs_steadily_from_a_light_chain(s: &mut Stage) {
    bare_handed(s);
    for (x, mass) in [(0.0, 0.2), (10.0, 3.0)] {
        chain(s, x, mass);
        s.input.hands[RIGHT].grip = false;
        place_hand(&mut s.input, RIGHT, (0.2, 1.8, -0.42));
        s.run(1.0);
        s.input.hands[RIGHT].grip = true;
        s.throw((x, 19.6, 0.0), Vec3::ZERO);
        s.run(0.3);
        // To the chest, which puts the chain inside the capsule.
        s.reach(RIGHT, vec3(-0.15, -0.5, 0.3), 0.6);
        let hang = s.run(3.0);
        assert_eq!(hang.states(), [Climb], "{mass} kg");
        holds!(hang.after(0.2).most(|now| now.velocity.length()), < 0.3);
        holds!(hang.wander(|now| now.position), < 0.1);
    }
}

fn swings_on_a_chain_that_is_caught_at_speed(s: &mut Stage) {
    bare_handed(s);
    chain(s, 0.0, 0.5);
    place_hand(&mut s.input, RIGHT, (0.2, 1.8, -0.42));
    s.run(1.0);
    s.input.hands[RIGHT].grip = true;
    s.throw((0.0, 19.2, 0.3), (0.0, 0.0, -4.0));
    let swing = s.run(4.0).after(0.2);
    assert_eq!(swing.states(), [Climb]);
    holds!(swing.least(|now| now.position.z), < -1.0);
    holds!(swing.most(|now| now.velocity.length()), < 4.0);
    // A rigid pendulum's acceleration would reach about 6 m/s².
    let jolt = swing.after(0.6).largest_step(|now| now.velocity) / s.dt;
    holds!(jolt, < 15.0);
    s.note("acceleration", jolt);
}

fn the_top_rung_of_a_ladder_mantles_onto_the_deck(s: &mut Stage) {
    bare_handed(s);
    // How far the rungs stand off the wall, and how far the top one is above the deck.
    for (index, (stand_off, rise)) in [(0.05, 0.0), (0.2, -0.25), (0.15, -0.1), (0.15, 0.15)].into_iter().enumerate() {
        let (x, rung) = (index as f32 * 6.0, 1.95);
        let deck = rung - rise;
        s.build([block((x - 2.0, 0.0, -3.0), (x + 2.0, deck, -0.47 - stand_off))]);
        let rungs = (0..6).map(|below| {
            block((x - 0.3, -0.02, -0.47), (x + 0.3, 0.02, -0.43)).moved(Vec3::Y * (rung - 0.3 * below as f32))
        });
        s.add(Solid { pieces: rungs.collect(), ..Solid::fixed(floor()).in_group("freerun_climbable") });
        s.throw((x, 0.0, 0.0), Vec3::ZERO);
        let lower = squeeze_at(s, (0.1, rung - 0.6, -0.4));
        assert_eq!(lower.end().state, Climb, "case {index}");
        s.input.hands[RIGHT].grip = false;
        s.run(0.4);
        let end = squeeze_at(s, (0.1, rung, -0.4)).then(s.run(0.3));
        assert_eq!(end.end().state, Grounded, "case {index}");
        near!(end.end().position.y, deck, 0.01);
    }
}
