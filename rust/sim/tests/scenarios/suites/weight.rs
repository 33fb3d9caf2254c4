//! Props that are too heavy to follow the hand exactly.

use super::prelude::*;

scenarios![heavier_props_sag_and_lag_more, two_hands_lift_what_one_only_drags];

fn heavier_props_sag_and_lag_more(s: &mut Stage) {
    s.stand_empty_handed();
    let [light, medium, heavy] = [3.0, 8.0, 18.0].map(|mass| {
        let held = s.take(cube(0.25), mass);
        let rested = s.wait(1.0);
        holds!(rested.after(0.6).wander(|sample| held.pose(sample).position), < 0.003);
        let there = s.act(0.9, |input, time| move_hand(input, RIGHT, Vec3::X * 0.4 * reach(time, 0.5)));
        s.act(0.9, |input, time| move_hand(input, RIGHT, Vec3::NEG_X * 0.4 * reach(time, 0.8)));
        // The player's own starts and jumps cost the arms nothing.
        let run =
            s.act(1.5, |input, time| (input.move_stick, input.jump) = (Vec2::Y * f32::from(time < 0.6), time < 0.3));
        assert!(held.is_kept(&there) && held.is_kept(&run));
        s.discard(held);
        Vec2::new(-held.offset(rested.end()).y, there.most(|sample| -held.offset(sample).x))
    });
    holds!(light.max_element(), < 0.005);
    assert!(medium.min_element() > 0.02 && heavy.cmpgt(medium * 1.8).all(), "{medium} and {heavy}");
    s.agree("sag of 8 kg", medium.x, 0.0);
    s.agree("sag of 18 kg", heavy.x, 0.0);
    s.note("lag of 18 kg", heavy.y);
}

fn two_hands_lift_what_one_only_drags(s: &mut Stage) {
    s.stand_empty_handed();
    s.input.head.as_mut().unwrap().position.y = 1.1;
    for (mass, hands, lifts) in [(30.0, 1, false), (30.0, 2, true), (60.0, 2, false)] {
        [LEFT, RIGHT]
            .into_iter()
            .for_each(|side| place_hand(&mut s.input, side, (side as f32 * 0.5 - 0.25, 0.25, -0.6)));
        let body = s.prop(cube(0.4), (0.0, 0.2, -0.6), mass);
        s.wait(0.3);
        let sides = &[RIGHT, LEFT][..hands];
        sides.iter().for_each(|&side| assert_eq!(s.squeeze(side, true, 0.1).end().hands[side].grabbed, Some(body)));
        let raise = |input: &mut _, time| {
            sides.iter().for_each(|&side| move_hand(input, side, Vec3::Y * 0.8 * reach(time, 1.0)))
        };
        let trace = s.act(2.0, raise);
        let highest = trace.most(|sample| sample.bodies[body].pose.position.y);
        if lifts {
            near!(trace.end().bodies[body].pose.position.y, 0.9, 0.06);
            // One hand alone can't keep it up.
            let alone = s.squeeze(LEFT, false, 1.5);
            assert_eq!(alone.end().hands[RIGHT].grabbed, None);
        } else {
            holds!(highest, < 0.32);
            assert_eq!(trace.heard("dropped").len(), hands);
        }
        s.input.hands[LEFT].grip = false;
        s.discard(Held { body, side: RIGHT, local: Pose::IDENTITY });
    }

    // Pulled slowly along a smooth floor, it follows.
    place_hand(&mut s.input, RIGHT, (0.0, 0.2, -0.55));
    let body = s.add(Solid { friction: 0.3, ..Solid::new(Kind::Prop, cube(0.4), (0.0, 0.2, -0.8)).weighing(25.0) });
    s.wait(0.3);
    s.squeeze(RIGHT, true, 0.1);
    s.stick(0.0, -0.3);
    let dragged = s.wait(2.0);
    assert_eq!(dragged.end().hands[RIGHT].grabbed, Some(body));
    holds!(dragged.end().bodies[body].pose.position.z, > 0.0);
}
