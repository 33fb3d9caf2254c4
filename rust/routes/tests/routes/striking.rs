use freerun_harness::extremes::Extremes;
use freerun_routes::*;
use glam::Vec3;
use proptest::prelude::*;

use crate::arena::*;
use crate::random::point;

/// An enemy of each size stands `distance` in front of the player and winds up. Then `react` is given the player's feet.
fn outcomes(react: impl Fn(&mut Arena, Vec3)) -> [Outcome; 2] {
    [(1.65, 1.6, 1.1), (4.2, 3.6, 2.2)].map(|(eye_height, strike_reach, distance)| {
        let mut arena = Arena::new(&street(), &[FLOOR], Behavior { eye_height, strike_reach, ..Behavior::default() });
        arena.spawn(1, 0.001, 0.0);
        let feet = arena.first().position() + Vec3::X * distance;
        arena.player = Some(standing(feet, 1.65));
        arena.run(0.5, |_| {});
        assert_eq!(arena.reactions, [], "a calm enemy strikes nobody");
        arena.shout();
        arena.run(0.65, |_| {});
        assert_eq!(arena.reactions[1..], [Reaction::WindingUp(feet + Vec3::Y * 1.65)]);
        react(&mut arena, feet);
        arena.run(1.0, |_| {});
        let [_, _, Reaction::Struck(outcome, _)] = arena.reactions[..] else { panic!("{:?}", arena.reactions) };
        outcome
    })
}

#[test]
fn a_blow_lands_on_a_player_who_stays_or_only_sways() {
    assert_eq!(outcomes(|_, _| {}), [Outcome::Head; 2]);
    assert_eq!(
        outcomes(|arena, feet| arena.player = Some(standing(feet + Vec3::new(0.1, 0.0, 0.1), 1.6))),
        [Outcome::Head; 2]
    );
}

#[test]
fn a_duck_or_a_sidestep_avoids_it() {
    assert_eq!(outcomes(|arena, feet| arena.player = Some(standing(feet, 1.2))), [Outcome::Missed; 2]);
    assert_eq!(
        outcomes(|arena, feet| arena.player = Some(standing(feet + Vec3::Z * 0.35, 1.65))),
        [Outcome::Missed; 2]
    );
}

#[test]
fn a_jump_puts_the_torso_in_its_way() {
    assert_eq!(outcomes(|arena, feet| arena.player = Some(standing(feet + Vec3::Y * 0.65, 1.65)))[0], Outcome::Torso);
}

#[test]
fn a_blade_parries_only_between_the_enemy_and_the_player() {
    let guard = |arena: &mut Arena, at: Vec3| {
        arena.level.guard = Some(Segment { a: at - Vec3::Z * 0.4, b: at + Vec3::Z * 0.4, radius: 0.01 })
    };
    assert_eq!(outcomes(|arena, feet| guard(arena, feet + Vec3::new(-0.35, 1.75, 0.0))), [Outcome::Parried; 2]);
    assert_eq!(outcomes(|arena, feet| guard(arena, feet + Vec3::new(0.3, 1.65, 0.0))), [Outcome::Head; 2]);
    assert_eq!(outcomes(|arena, feet| guard(arena, feet + Vec3::new(-0.35, 1.0, 0.0))), [Outcome::Head; 2]);
}

#[test]
fn a_wall_that_comes_between_stops_it() {
    assert_eq!(
        outcomes(|arena, feet| arena.level.blocks.push(wall([feet.x - 0.4, -9.0], [feet.x - 0.38, 9.0]))),
        [Outcome::Missed; 2]
    );
}

#[test]
fn the_smallest_weak_point_that_holds_a_hit_sets_its_damage() {
    let points = [("back", 1.0, 2.0), ("nape", 0.2, 5.0)]
        .map(|(name, radius, damage_factor)| (name, WeakPoint { centre: Vec3::Y, radius, damage_factor }));
    let pick = |height| {
        let (name, hit) = WeakPoint::pick(
            points.into_iter(),
            Hit { damage: Damage::new(1.5).unwrap(), point: Vec3::Y * height, normal: Vec3::X },
        );
        (name, hit.damage.amount())
    };
    assert_eq!([1.1, 1.5, 2.1].map(pick), [(Some("nape"), 7.5), (Some("back"), 3.0), (None, 1.5)]);
}

proptest! {
    #[test]
    fn a_swept_capsule_stops_where_it_first_touches(ends in [point(2.0), point(2.0), point(2.0), point(2.0)], motion in point(4.0), tilt in 0.0_f32..2.0) {
        let own = Segment { a: ends[0], b: ends[1] + Vec3::Y * tilt, radius: 0.3 };
        let other = Segment { a: ends[2] - Vec3::Y * tilt, b: ends[3], radius: 0.2 };
        let gap = |share: f32| {
            let along = (0..=400).map(|step| own.a.lerp(own.b, step as f32 / 400.0) + motion * share);
            along.map(|at| at.distance(other.nearest(at))).smallest() - 0.5
        };
        let contact = own.sweep(motion, &other);
        let end = contact.map_or(1.0, |contact| contact.fraction);
        prop_assert!(contact.is_none_or(|contact| (gap(end) + contact.depth).abs() < 0.01));
        prop_assert!(end == 0.0 || (0..=20).all(|step| gap(end * step as f32 / 20.0) > -1e-3));
    }
}
