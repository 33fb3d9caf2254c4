//! Work that is spread over ticks ends as it would if it were done at once.

use std::sync::Arc;
use std::time::Instant;

use freerun_routes::*;
use glam::{Mat4, Vec3, Vec4};

use crate::arena::{Arena, Blocks, DT, FLOOR, wall};
use crate::at_speed;

/// Walked from one corner to the opposite one.
fn town(side: usize) -> Graph {
    let mut graph = Graph::default();
    for index in 0..side * side {
        let role =
            if index == 0 { Role::Spawn } else { [Role::None, Role::Goal][usize::from(index + 1 == side * side)] };
        graph.add("", Vec3::new((index % side) as f32, 0.0, (index / side) as f32) * 4.0, role);
        [(index % side > 0).then(|| index - 1), index.checked_sub(side)]
            .into_iter()
            .flatten()
            .for_each(|from| graph.link(from, index));
    }
    graph
}

fn single_file(graph: &Graph) -> Arc<Network> {
    Network::bake(graph, &Clearance { spread: 0.0, ..Clearance::default() }, &mut NoTerrain).into()
}

#[test]
fn a_job_that_pauses_at_every_chance_or_is_hurried_gives_the_same_routes() {
    let level = Blocks {
        blocks: vec![FLOOR, wall([1.0, 1.0], [3.0, 3.0]), wall([5.9, -1.0], [6.1, 1.0])],
        ..Blocks::default()
    };
    let lanes = |network: &Network| network.edges().iter().map(|edge| edge.points(1.0, 0.2)).collect::<Vec<_>>();
    let whole = Network::bake(&town(4), &Clearance::default(), &mut level.clone());
    for patience in [100, usize::MAX] {
        let mut level = level.clone();
        let bake = async move |pacer: &Pacer| {
            Network::bake_paced(town(4), Clearance::default(), None, &mut level, pacer).await
        };
        let (mut job, mut frames) = (Job::new(|task| drop(std::thread::spawn(task)), bake), 0);
        let network = loop {
            frames += 1;
            match job.run_until(Instant::now()) {
                Ok(network) => break network,
                Err(left) if frames == patience => break left.finish(),
                Err(left) => job = left,
            }
        };
        assert!(frames >= patience.min(1000));
        assert_eq!((lanes(&network), network.problems()), (lanes(&whole), whole.problems()));
    }
}

#[test]
fn moving_a_node_probes_only_the_level_round_it() {
    let (mut graph, mut level) = (town(9), Blocks { blocks: vec![FLOOR], ..Blocks::default() });
    let network = Arc::new(Network::bake(&graph, &Clearance { spread: 0.0, ..Clearance::default() }, &mut level));
    let whole = std::mem::take(&mut level.queries);
    graph.nodes[40].position.x += 0.5;
    network.refit(&graph, &mut level);
    assert!((1..whole / 8).contains(&level.queries), "{} of {whole}", level.queries);
}

#[test]
fn thousands_who_meet_a_closed_edge_in_one_tick_go_round_it_without_stopping() {
    let network = single_file(&town(12));
    let mut crowd = Crowd::new(network.clone(), 1);
    crowd.spawn(3000, &Spawn { pace: at_speed(30.0), ..Spawn::default() }).unwrap();
    network.set_open(network.find_edge((142, 143)).unwrap(), false);
    let mut arrived = 0;
    for _ in 0..300 {
        crowd.step(DT);
        assert!(
            crowd
                .enemies()
                .all(|enemy| enemy.velocity().length() > 29.0 && enemy.position().z < 43.0 + enemy.position().x / 40.0)
        );
        arrived += std::iter::from_fn(|| crowd.next_event())
            .filter(|event| matches!(event, CrowdEvent::Arrived { .. }))
            .count();
    }
    assert_eq!(arrived, 3000);
}

#[test]
fn thousands_who_wait_set_off_over_less_than_half_a_second() {
    let network = single_file(&town(12));
    let mut crowd = Crowd::new(network.clone(), 1);
    crowd.spawn(3000, &Spawn { pace: at_speed(8.0), scatter: 0.5, health: 1.0 }).unwrap();
    let ways_out = [131, 142].map(|from| network.find_edge((from, 143)).unwrap());
    let mut walking_after = |is_open: bool, ticks: usize| {
        ways_out.iter().for_each(|&edge| network.set_open(edge, is_open));
        (0..ticks).for_each(|_| crowd.step(DT));
        crowd.enemies().filter(|enemy| enemy.velocity().length() > 7.9).count()
    };
    assert_eq!(walking_after(false, 200), 0);
    assert!((1..400).contains(&walking_after(true, 1)));
    assert_eq!(walking_after(true, 36), 3000);
}

#[test]
fn thousands_move_to_a_new_bake_over_some_ticks_and_keep_walking() {
    let mut graph = town(12);
    let mut crowd = Crowd::new(single_file(&graph), 1);
    crowd.spawn(3000, &Spawn { pace: at_speed(1.0), scatter: 0.9, health: 1.0 }).unwrap();
    graph.nodes.iter_mut().for_each(|node| node.position.y = 1.0);
    crowd.set_network(single_file(&graph));
    let mut ticks = 0;
    while crowd.is_transferring() {
        crowd.remove(1 + ticks * 200);
        crowd.step(DT);
        ticks += 1;
    }
    assert!((2..30).contains(&ticks), "{ticks}");
    assert_eq!(crowd.len(), 3000 - ticks as usize);
    assert!(crowd.enemies().all(|enemy| enemy.position().y == 1.0 && (enemy.velocity().length() - 1.0).abs() < 0.01));
}

#[test]
fn a_crowd_that_coasts_is_where_its_walks_would_be() {
    let network = crate::bake(&town(4));
    let mut crowd = Crowd::new(network.clone(), 1);
    crowd.spawn(50, &Spawn { pace: at_speed(1.5), scatter: 0.5, health: 1.0 }).unwrap();
    let mut walks: Vec<_> = crowd.enemies().map(|enemy| enemy.route().0.clone()).collect();
    for tick in 0..600 {
        let seconds = DT * [1.0, 0.0, 1.7][tick % 3];
        crowd.step(seconds);
        for (walk, enemy) in walks.iter_mut().zip(crowd.enemies()) {
            walk.advance(&network, &mut Planner::new(0), seconds, 1.0);
            assert!(
                walk.position().distance(enemy.position()) < 1e-3 && walk.velocity().distance(enemy.velocity()) < 0.01
            );
        }
    }
}

#[test]
fn only_those_in_view_are_drawn_and_the_far_ones_apart() {
    let mut crowd = Crowd::new(single_file(&town(12)), 1);
    crowd.spawn(2000, &Spawn { scatter: 1.0, ..Spawn::default() }).unwrap();
    let eye = Vec3::new(10.0, 1.0, 30.0);
    let camera = Mat4::from_rotation_translation(glam::Quat::from_rotation_y(-0.7), eye);
    // Two eyes, each of which sees further to its own side.
    let lens = |left: f32, right: f32| {
        Mat4::from_cols_array_2d(&[
            [2.0 / (left + right), 0.0, 0.0, 0.0],
            [0.0, 1.0, 0.0, 0.0],
            [(right - left) / (left + right), 0.0, -1.0, -1.0],
            [0.0, 0.0, -0.1, 0.0],
        ])
    };
    let mut view = View::frustum(camera, &[lens(1.0, 0.2), lens(0.2, 0.5)], 0.0);
    view.far_distance = 15.0;
    let mut buffers = [vec![[0.0; 16]; 2000], vec![[0.0; 16]; 10]];
    let counts = crowd
        .draw(0.0, [Vec4::X, Vec4::Y, Vec4::Z], &view, buffers.each_mut().map(|buffer| Batch::new(buffer)))
        .map(|batch| batch.count);

    let is_seen = |at: &Vec3| {
        let local = camera.inverse().transform_point3(*at);
        (local.z..=-0.5 * local.z).contains(&local.x) && local.y > local.z
    };
    let (near, far): (Vec<_>, Vec<_>) =
        crowd.enemies().map(|enemy| enemy.position()).filter(is_seen).partition(|at| at.distance(eye) <= 15.0);
    assert!(near.len() > 50 && far.len() > 50 && near.len() + far.len() < 1200);
    assert_eq!(counts, [near.len(), far.len()]);
    assert!(buffers[0].iter().zip(near).all(|(floats, at)| Vec3::new(floats[3], floats[7], floats[11]) == at));
}

#[test]
fn far_hunters_of_a_large_crowd_keep_their_speed_their_distance_and_out_of_walls() {
    let streets = (0..12).map(|street| street as f32 * 10.0 - 55.0);
    let mut graph = Graph::default();
    let goal = graph.add("", Vec3::new(58.0, 0.0, 0.0), Role::Goal);
    for z in streets.clone() {
        let ends =
            [(-55.0, Role::Spawn), (45.0, Role::None)].map(|(x, role)| graph.add("", Vec3::new(x, 0.0, z), role));
        graph.link(ends[0], ends[1]);
        graph.link(ends[1], goal);
    }
    let blocks: Vec<_> = streets.map(|z| wall([-50.0, z + 2.5], [30.0, z + 7.5])).chain([FLOOR]).collect();
    let mut arena = Arena::new(&graph, &blocks, Behavior { hunt_speed: 3.0, spacing: 0.6, ..Behavior::default() });
    arena.spawn(1200, 1.0, 0.5);
    arena.put_player(58.0, 0.0);
    arena.shout();
    let places = |arena: &Arena| arena.crowd.enemies().map(|enemy| enemy.position()).collect::<Vec<_>>();
    (0..180).for_each(|_| arena.tick());
    let start = places(&arena);
    for _ in 0..180 {
        let before = places(&arena);
        arena.tick();
        for (from, to) in before.into_iter().zip(places(&arena)) {
            assert!(from.distance(to) < 6.0 * DT, "from {from} to {to}");
            assert!(!arena.level.overlaps(Capsule { radius: 0.3, height: 1.0 }, to + Vec3::Y), "{to} is in a wall");
        }
    }
    let end = places(&arena);
    let speed = start.iter().zip(&end).map(|(from, to)| to.x - from.x).sum::<f32>() / 1200.0 / (180.0 * DT);
    assert!((2.8..3.01).contains(&speed), "{speed}");
    let crowded = end.iter().filter(|a| end.iter().filter(|b| a.distance(**b) < 0.45).count() > 1).count();
    assert!(crowded < 12, "{crowded}");
}
