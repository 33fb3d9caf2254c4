//! Hits that are not a sword's own stroke: things that fly at a still blade, and fists.

use super::prelude::*;

scenarios![
    whatever_strikes_a_still_blade_is_one_hit,
    a_thing_that_flies_past_is_no_hit,
    a_punch_hits_and_a_carried_fist_does_not,
];

/// Where the right hand is held, clear of the body.
const GUARD: Vec3 = Vec3::new(0.2, 1.2, -0.55);

/// Sends a cube along -X at the right sword, `miss` metres in front of it.
fn shoot(s: &mut Stage, kind: Kind, speed: f32, distance: f32, miss: f32) -> (usize, Trace) {
    let from = GUARD + vec3(distance, 0.5, -miss);
    let shot = s.add(Solid::new(kind, cube(0.08), from).weighing(0.2));
    s.run(0.0);
    s.set_moving(shot, (-speed, 0.0, 0.0), Vec3::ZERO);
    let trace = s.wait((distance + 0.1) / speed + 2.0 * s.dt);
    s.send(Command::Free { body: shot });
    s.run(0.4);
    (shot, trace)
}

fn whatever_strikes_a_still_blade_is_one_hit(s: &mut Stage) {
    place_hand(&mut s.input, RIGHT, GUARD);
    s.stand_on([floor()]);
    for (kind, speed) in
        [(Kind::Floating, 3.0), (Kind::Floating, 10.0), (Kind::Floating, 60.0), (Kind::Animatable, 6.0)]
    {
        for phase in 0..4 {
            let (shot, trace) = shoot(s, kind, speed, 1.5 + speed * s.dt * phase as f32 / 4.0, 0.0);
            let hits: Vec<_> = trace.heard("hit").into_iter().filter(|hit| hit.side == RIGHT).collect();
            let [hit] = hits[..] else { panic!("{kind:?} at {speed} m/s gave {hits:?}") };
            assert_eq!(hit.body, Some(shot));
            near!(hit.amount, speed, 0.05 * speed);
            near!(hit.point.x, GUARD.x, 0.05);
            if kind == Kind::Floating {
                holds!(trace.end().bodies[shot].velocity.x, > -0.5 * speed);
            }
        }
    }
}

fn a_thing_that_flies_past_is_no_hit(s: &mut Stage) {
    place_hand(&mut s.input, RIGHT, GUARD);
    s.stand_on([floor()]);
    for speed in [3.0, 30.0] {
        assert_eq!(shoot(s, Kind::Floating, speed, 1.5, 0.12).1.heard("hit").len(), 0);
    }
}

fn a_punch_hits_and_a_carried_fist_does_not(s: &mut Stage) {
    s.send(Command::Blades { length: 0.0 });
    s.stand_on([floor()]);
    let bag = s.build([block((-1.0, 0.0, -1.0), (1.0, 2.0, -0.53))]);
    // It lands halfway, at its fastest.
    for (speed, hits) in [(1.5, 0), (3.0, 1), (6.0, 1)] {
        let seconds = PEAK * 0.5 / speed;
        let punch = s.act(seconds, |input, time| move_hand(input, RIGHT, Vec3::NEG_Z * 0.5 * reach(time, seconds)));
        let back = s.act(0.9, |input, time| move_hand(input, RIGHT, Vec3::Z * 0.5 * reach(time, 0.6)));
        let punch = punch.then(back);
        assert_eq!(punch.heard("hit").len(), hits, "{speed} m/s");
        for hit in punch.heard("hit") {
            assert_eq!(hit.body, Some(bag));
            near!(hit.amount, speed, 0.15 * speed);
        }
    }
    s.throw((0.0, 0.0, 3.0), Vec3::ZERO);
    s.reach(RIGHT, Vec3::NEG_Z * 0.35, 0.4);
    s.stick(0.0, 1.0);
    assert_eq!(s.run(1.2).heard("hit").len(), 0);
}
