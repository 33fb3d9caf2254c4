use freerun_harness::extremes::Extremes;
use freerun_routes::*;
use glam::{Vec2, Vec3, Vec3Swizzles};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::arena::*;

fn hunter() -> Behavior {
    Behavior { hunt_speed: 4.0, ..Behavior::default() }
}

/// The greatest change of velocity, in m/s².
fn sharpest(path: &[Vec3]) -> f32 {
    path.windows(3).map(|three| (three[0] - 2.0 * three[1] + three[2]).length() / DT / DT).largest()
}

#[test]
fn sight_has_a_range_and_a_cone_and_stops_at_walls() {
    let screen = wall([-16.0, 2.0], [-15.0, 6.0]);
    for (place, is_seen) in [
        ([-11.0, -1.0], true),
        ([-8.0, 0.0], false),
        ([-24.0, 0.0], false),
        ([-19.0, -6.0], false),
        ([-13.0, 5.0], false),
        ([-13.0, -5.0], true),
    ] {
        let mut arena = Arena::new(&street(), &[FLOOR, screen], Behavior { sight_range: 10.0, ..Behavior::default() });
        arena.spawn(1, 0.001, 0.0);
        arena.put_player(place[0], place[1]);
        arena.run(0.25, |_| {});
        assert_eq!((arena.first().is_alert(), arena.reactions.len()), (is_seen, usize::from(is_seen)), "{place:?}");
    }
}

#[test]
fn every_one_of_thousands_gets_to_look_and_a_tick_asks_the_level_little() {
    let behavior = Behavior { sight_range: 99.0, sight_angle: 7.0, spacing: 0.8, strike_reach: 1.5, ..hunter() };
    let mut arena = Arena::new(&street(), &[FLOOR], behavior);
    arena.spawn(2000, 0.1, 1.0);
    arena.put_player(0.0, 4.0);
    arena.level.queries = 0;
    arena.run(0.6, |arena| assert!(std::mem::take(&mut arena.level.queries) < 300));
    assert!(arena.crowd.enemies().all(|enemy| enemy.is_alert()));
}

#[test]
fn a_hunter_takes_the_shortest_open_way_with_or_against_the_edges() {
    // Two streets from the spawn to the goal; the player is on the far one, near the goal.
    let points = [[0.0, 0.0], [6.0, -8.0], [24.0, -8.0], [6.0, 25.0], [24.0, 25.0], [30.0, 0.0]];
    let mut loop_graph = graph(&points, &[(0, 1), (1, 2), (2, 5), (0, 3), (3, 4), (4, 5)]);
    loop_graph.nodes[0].links[1].weight = 0.0;
    for is_closed in [false, true] {
        let mut arena = Arena::new(&loop_graph, &[FLOOR], Behavior { leash: 0.0, ..hunter() });
        arena.spawn(1, 4.0, 0.0);
        arena.run(4.0, |_| {});
        arena.crowd.network().set_open(arena.crowd.network().find_edge((2, 5)).unwrap(), !is_closed);
        arena.put_player(27.0, 12.0);
        let path = arena.run(22.0, Arena::shout);
        assert!(arena.first().position().distance(arena.player.unwrap().feet) < 1.6, "{}", arena.first().position());
        let passes = |node: usize| path.iter().any(|at| at.xz().distance(points[node].into()) < 1.1);
        assert_eq!([0, 3, 4, 2, 5].map(passes), [is_closed, is_closed, is_closed, !is_closed, !is_closed]);
        assert!(path.windows(2).all(|pair| pair[0].distance(pair[1]) < 4.5 * DT));
        arena.run(25.0, |_| {});
        assert_eq!(arena.arrived, 1, "it gave up and went on to the goal");
    }
}

#[test]
fn a_hunter_leaves_its_route_as_far_as_the_leash_and_rejoins_it_smoothly() {
    for (aside, nearest) in [(4.0, 0.85), (12.0, 6.0)] {
        let mut arena = Arena::new(&street(), &[FLOOR], hunter());
        arena.spawn(1, 1.5, 0.0);
        let lane = arena.first().position().z;
        arena.put_player(-5.0, lane + aside);
        let mut path = arena.run(9.0, Arena::shout);
        let way = arena.player.unwrap().feet - arena.first().position();
        assert!((way.length() - nearest).abs() < 0.1, "{way}");
        assert!(arena.first().facing().dot(way.normalize()) > 0.99);
        path.extend(arena.run(16.0, |_| {}));
        assert!((arena.first().position().z - lane).abs() < 1e-4);
        assert!(arena.first().velocity().abs_diff_eq(Vec3::X * 1.5, 1e-3));
        assert!(path.iter().all(|at| at.z - lane < 6.01));
        assert!(sharpest(&path) < 45.0, "{}", sharpest(&path));
        assert!(sharpest(&path[(9.0 / DT) as usize..]) < 15.0, "{}", sharpest(&path[(9.0 / DT) as usize..]));
    }
}

#[test]
fn a_hunter_climbs_steps_and_stops_at_a_ledge_and_at_a_door_that_shuts() {
    let steps = (0..5)
        .map(|step| (Vec3::new(-30.0, 0.0, 2.0 + 0.4 * step as f32), Vec3::new(0.0, 0.2 * (step + 1) as f32, 9.0)));
    let shore = (FLOOR.0.with_z(-3.0), FLOOR.1);
    let mut arena = Arena::new(&street(), &steps.chain([shore]).collect::<Vec<_>>(), hunter());
    arena.spawn(1, 1.5, 0.0);
    arena.player = Some(standing(Vec3::new(-10.0, 1.0, 5.5), 1.65));
    arena.run(6.0, Arena::shout);
    assert!(arena.first().position().abs_diff_eq(Vec3::new(-10.0, 1.0, 4.7), 0.5), "{}", arena.first().position());
    assert!((arena.first().position().y - 1.0).abs() < 0.01);
    arena.put_player(-10.0, -5.0);
    let path = arena.run(6.0, Arena::shout);
    assert!(path.iter().all(|at| at.z > -2.95) && arena.first().position().z < -2.3);
    arena.level.blocks.push(wall([-30.0, 1.9], [30.0, 1.95]));
    arena.player = Some(standing(Vec3::new(-10.0, 1.0, 5.5), 1.65));
    assert!(arena.run(6.0, Arena::shout).iter().all(|at| at.z < 1.55));
}

#[test]
fn a_knock_moves_it_by_its_momentum_but_not_through_a_wall() {
    for (impulse, moved) in [(-480.0, -1.0..-0.55), (1e9, 0.0..1.7)] {
        let behavior = Behavior { mass: 80.0, ..Behavior::default() };
        let mut arena = Arena::new(&street(), &[FLOOR, wall([-30.0, 1.6], [30.0, 1.62])], behavior);
        arena.spawn(1, 0.5, 0.0);
        let start = arena.run(0.5, |_| {})[0];
        arena.crowd.knock_back(1, Vec3::Z * impulse, &behavior);
        let path = arena.run(8.0, |_| {});
        let farthest = path.iter().map(|at| at.z - start.z).max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap();
        assert!(moved.contains(&farthest), "{farthest}");
        assert!(path.iter().all(|&at| arena.room_at(at) > 0.3));
        assert!((arena.first().position().z - start.z).abs() < 1e-4);
    }
}

/// Each enemy's distance to its nearest neighbour, the least first.
fn gaps(crowd: &Crowd) -> Vec<f32> {
    let nearest = |own: Enemy| {
        crowd
            .enemies()
            .filter(|other| other.id() != own.id())
            .map(|other| other.position().distance(own.position()))
            .chain([f32::INFINITY])
            .smallest()
    };
    let mut gaps: Vec<_> = crowd.enemies().map(nearest).collect();
    gaps.sort_by(f32::total_cmp);
    gaps
}

#[test]
fn hunters_ring_the_player_without_overlapping_or_trembling() {
    let mut arena = Arena::new(&street(), &[FLOOR], Behavior { spacing: 0.8, ..hunter() });
    arena.spawn(30, 1.5, 1.0);
    arena.put_player(0.0, 2.5);
    arena.run(14.0, Arena::shout);
    assert!(gaps(&arena.crowd)[0] > 0.7, "{:?}", gaps(&arena.crowd));
    let distances = || arena.crowd.enemies().map(|enemy| enemy.position().distance(arena.player.unwrap().feet));
    assert!(distances().all(|distance| (0.7..4.5).contains(&distance)), "{:?}", distances().collect::<Vec<_>>());
    assert!(distances().filter(|&distance| distance < 1.2).count() >= 4);
    let mean_speed = arena.crowd.enemies().map(|enemy| enemy.velocity().length()).sum::<f32>() / 30.0;
    assert!(mean_speed < 0.3, "{mean_speed}");
    arena.run(60.0, |_| {});
    assert_eq!(arena.arrived, 30);
}

#[test]
fn a_heap_at_the_spawn_files_through_a_door() {
    let jambs = [wall([-10.0, 0.6], [-9.0, 30.0]), wall([-10.0, -30.0], [-9.0, -0.6])];
    let mut arena =
        Arena::new(&street(), &[FLOOR, jambs[0], jambs[1]], Behavior { spacing: 0.8, ..Behavior::default() });
    arena.spawn(30, 1.5, 0.0);
    let mut all_gaps = Vec::new();
    arena.run(8.0, |_| {});
    arena.run(70.0, |arena| {
        assert!(arena.crowd.enemies().all(|enemy| arena.room_at(enemy.position()) > 0.25));
        all_gaps.extend(gaps(&arena.crowd));
    });
    assert_eq!(arena.arrived, 30);
    // Two who come to the door abreast squeeze through it.
    let squeezed = all_gaps.iter().filter(|&&gap| gap < 0.6).count() as f32 / all_gaps.len() as f32;
    assert!(squeezed < 0.05, "{squeezed}");
}

#[test]
fn those_on_the_very_same_spot_draw_apart() {
    let mut arena = Arena::new(&street(), &[FLOOR], Behavior { spacing: 0.8, ..Behavior::default() });
    let single_file = Clearance { spread: 0.0, ..Clearance::default() };
    arena.crowd.set_network(Network::bake(&street(), &single_file, &mut arena.level).into());
    arena.spawn(6, 2.0, 0.0);
    arena.run(4.0, |_| {});
    assert!(gaps(&arena.crowd)[0] > 0.7, "{:?}", gaps(&arena.crowd));
}

#[test]
fn a_solid_enemy_goes_round_the_player() {
    let mut arena = Arena::new(&street(), &[FLOOR], Behavior { solid: true, ..Behavior::default() });
    arena.spawn(1, 3.0, 0.0);
    arena.put_player(-10.0, arena.first().position().z);
    let path = arena.run(20.0, |_| {});
    let nearest = path.iter().map(|at| at.distance(arena.player.unwrap().feet)).smallest();
    assert!(nearest > 0.7 && arena.arrived == 1, "{nearest}");
}

#[test]
fn hunting_striking_and_keeping_apart_allocate_nothing() {
    let behavior = Behavior { sight_range: 30.0, spacing: 0.8, strike_reach: 1.5, solid: true, ..hunter() };
    let mut arena = Arena::new(&street(), &[FLOOR], behavior);
    arena.spawn(200, 1.5, 0.9);
    arena.put_player(5.0, 3.0);
    arena.reactions.reserve(10_000);
    arena.run(0.5, Arena::shout);
    let counted = allocation_counter::measure(|| {
        for tick in 0..900 {
            arena.put_player(5.0 - tick as f32 * 0.02, 3.0);
            arena.tick();
        }
    });
    assert_eq!(counted.count_total, 0);
    assert!(arena.reactions.iter().any(|reaction| matches!(reaction, Reaction::Struck(..))));
}

fn obstacle() -> impl Strategy<Value = Block> {
    (-15.0_f32..15.0, 1.2_f32..7.0, 0.02_f32..4.0, 0.02_f32..3.0, any::<bool>()).prop_map(
        |(x, z, width, depth, is_left)| {
            let z = if is_left { z } else { -z - depth };
            wall([x, z], [x + width, z + depth])
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]

    #[test]
    fn nobody_enters_a_wall_or_leaves_the_ground_and_all_find_their_way_back(
        walls in vec(obstacle(), 0..9),
        stops in vec((-18.0_f32..18.0, -9.0_f32..9.0), 4),
        shore in 1.5_f32..8.0,
    ) {
        let behavior = Behavior { spacing: 0.8, mass: 60.0, ..hunter() };
        let mut arena = Arena::new(&street(), &[&walls[..], &[(FLOOR.0, FLOOR.1.with_z(shore))]].concat(), behavior);
        arena.spawn(5, 3.0, 0.8);
        let (mut player, mut worst) = (Vec2::ZERO, f32::INFINITY);
        let mut judge = |arena: &Arena| for feet in arena.crowd.enemies().map(|enemy| enemy.position()) {
            worst = [worst, arena.room_at(feet) - 0.25, shore - feet.z, 0.01 - feet.y.abs()].smallest();
        };
        for (id, stop) in (1..).zip(stops) {
            arena.crowd.knock_back(id, Vec3::new(stop.0, 0.0, stop.1) * 60.0, &behavior);
            arena.run(4.0, |arena| {
                player = player.move_towards(stop.into(), 5.0 * DT);
                arena.put_player(player.x, player.y);
                arena.shout();
                judge(arena);
            });
        }
        arena.run(45.0, |arena| judge(arena));
        prop_assert!(worst > 0.0, "{worst}");
        prop_assert_eq!(arena.arrived, 5, "{:?}", arena.crowd.enemies().map(|enemy| enemy.position()).collect::<Vec<_>>());
    }
}

#[test]
fn a_guard_that_is_turned_to_the_player_faces_that_way_again_whichever_tick_it_looks_in() {
    let (post, turned) = (Vec3::new(0.0, 0.0, -5.0), Vec3::new(-0.6, 0.0, 0.8));
    let behavior = Behavior { sight_range: 9.0, hunt_speed: 4.0, ..Behavior::default() };
    let temper = Temper { alert_seconds: 0.5, ..Temper::default() };
    for turned_at in 1..=20 {
        let (mut guard, mut neighbours) = (Walker::default(), Neighbours::default());
        let mut level = Blocks { blocks: vec![FLOOR], ..Blocks::default() };
        guard.stand(post, Vec3::NEG_Z);
        let mut farthest = 0.0_f32;
        for tick in 0..900 {
            if tick == turned_at {
                guard.stand(post, turned);
            }
            neighbours.begin_tick();
            let mut scene = Scene {
                behavior,
                player: (tick < 150).then(|| standing(Vec3::ZERO, 1.65)),
                surroundings: &mut level,
                neighbours: &mut neighbours,
                allowance: &mut { Allowance::TICK },
                key: 1,
            };
            guard.step_in(&mut scene, Clearance::default(), &temper, DT);
            farthest = [farthest, guard.feet().distance(post)].largest();
        }
        let facing = guard.vitals.attention.facing();
        assert!(farthest > 2.0 && guard.feet().distance(post) < 0.002, "turned in tick {turned_at}");
        assert!(facing.distance(turned) < 0.001, "turned in tick {turned_at}, it ends facing {facing}");
    }
}
