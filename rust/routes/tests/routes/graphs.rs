use std::collections::HashSet;

use freerun_routes::*;
use glam::Vec3;
use proptest::prelude::*;

use crate::random::{point, reaches, tangle, with_role, wreck};
use crate::{at_speed, bake};

fn reaches_a_goal(graph: &Graph, from: usize, open: impl Fn(usize, usize) -> bool) -> bool {
    with_role(graph, Role::Goal).any(|goal| reaches(graph, from, goal, &open))
}

fn blamed(graph: &Graph, kind: ProblemKind) -> HashSet<usize> {
    graph.problems().into_iter().filter(|problem| problem.kind == kind).flat_map(|problem| problem.nodes).collect()
}

proptest! {
    #[test]
    fn problems_name_exactly_the_nodes_at_fault(graph in tangle()) {
        let any = |_, _| true;
        let spawned = |node: &usize| with_role(&graph, Role::Spawn).any(|spawn| reaches(&graph, spawn, *node, any));
        let stranded = with_role(&graph, Role::Spawn).filter(|&spawn| !reaches_a_goal(&graph, spawn, any));
        prop_assert_eq!(blamed(&graph, ProblemKind::StrandedSpawn), stranded.collect());
        let unreachable = with_role(&graph, Role::Goal).filter(|goal| !spawned(goal));
        prop_assert_eq!(blamed(&graph, ProblemKind::UnreachableGoal), unreachable.collect());

        let (orphans, dead_ends) = (blamed(&graph, ProblemKind::Orphan), blamed(&graph, ProblemKind::DeadEnd));
        let has_spawn = with_role(&graph, Role::Spawn).next().is_some();
        for node in with_role(&graph, Role::None).filter(|_| has_spawn) {
            let leads_on = graph.nodes[node].links.iter().any(|link| link.to != Target::Node(node));
            if spawned(&node) {
                prop_assert_eq!((orphans.contains(&node), dead_ends.contains(&node)), (false, !leads_on));
            } else {
                prop_assert!(orphans.contains(&node) || (dead_ends.contains(&node) && !leads_on));
            }
        }

        let mut goalless = graph.clone();
        goalless.nodes.iter_mut().for_each(|node| node.role = Role::None);
        let leads_back = |node: &usize| graph.nodes[*node].links.iter().any(|link| {
            matches!(link.to, Target::Node(next) if reaches(&goalless, next, *node, any))
        });
        prop_assert_eq!(blamed(&graph, ProblemKind::Cycle), (0..graph.nodes.len()).filter(leads_back).collect());
        for problem in graph.problems() {
            prop_assert_eq!(problem.is_error(), problem.kind == ProblemKind::StrandedSpawn);
            prop_assert!(problem.nodes.first().is_none_or(|&node| problem.message.contains(&graph.nodes[node].name)));
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(96))]

    #[test]
    fn any_graph_gives_enemies_who_arrive_on_time_or_an_error(graph in prop_oneof![tangle(), wreck()], seed: u64) {
        let network = bake(&graph);
        let is_edge = |from, to| network.find_edge((from as u64, to as u64)).is_some();
        let walkable = with_role(&graph, Role::Spawn).any(|spawn| reaches_a_goal(&graph, spawn, is_edge));
        let mut crowd = Crowd::new(network.clone(), seed);
        let spawned = crowd.spawn(8, &Spawn::default());
        if !walkable {
            prop_assert!(matches!(&spawned, Err(SpawnError::BrokenGraph(why)) if !why.is_empty()), "{spawned:?}");
            prop_assert!(crowd.is_empty());
            return Ok(());
        }
        for enemy in crowd.enemies() {
            let route: Vec<usize> = enemy.route().0.nodes(&network).collect();
            prop_assert_eq!(graph.nodes[route[0]].role, Role::Spawn);
            prop_assert_eq!(route.iter().position(|&node| graph.nodes[node].role == Role::Goal), Some(route.len() - 1));
            prop_assert!(route.windows(2).all(|pair| is_edge(pair[0], pair[1])));
            prop_assert_eq!(route.iter().collect::<HashSet<_>>().len(), route.len());
        }
        for second in 1..=67 {
            crowd.step(1.0);
            prop_assert!(second >= 54 || crowd.enemies().len() == 8);
            for enemy in crowd.enemies() {
                prop_assert!(enemy.position().is_finite() && enemy.velocity().is_finite());
                prop_assert!(enemy.facing().is_normalized() && enemy.facing().y == 0.0);
            }
        }
        prop_assert!(crowd.is_empty());
    }

    #[test]
    fn no_closed_edge_is_entered_and_only_those_with_no_way_wait(graph in tangle(), closing: [u32; 3], seed: u64) {
        let (network, mut planner) = (bake(&graph), Planner::new(seed));
        let Ok(mut walk) = Walk::start(&network, &mut planner, &at_speed(1.0)) else { return Ok(()) };
        let is_open = |from, to| network.find_edge((from as u64, to as u64)).is_some_and(|edge| network.edges()[edge].is_open());
        for closed in closing {
            (0..network.edges().len()).for_each(|edge| network.set_open(edge, closed >> edge & 1 == 0));
            let before: Vec<usize> = walk.nodes(&network).collect();
            let status = walk.clone().advance(&network, &mut planner, 1e4, 1.0);
            let mut ahead = walk.clone();
            prop_assert_eq!(ahead.advance(&network, &mut planner, 1e4, 1.0), status);
            let after: Vec<usize> = ahead.nodes(&network).collect();
            let next = walk.edges_entered();
            prop_assert_eq!(&after[..=next], &before[..=next]);
            prop_assert!(after[next..].windows(2).all(|pair| is_open(pair[0], pair[1])));
            prop_assert_eq!(status == Status::Arrived, reaches_a_goal(&graph, before[next], is_open));
            walk.advance(&network, &mut planner, 1.0, 1.0);
        }
        (0..network.edges().len()).for_each(|edge| network.set_open(edge, true));
        prop_assert_eq!(walk.advance(&network, &mut planner, 1e4, 1.0), Status::Arrived);
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(32))]

    #[test]
    fn a_refit_equals_a_fresh_bake(mut graph in tangle(), moved in 0..9_usize, by in point(1.0)) {
        let before = bake(&graph);
        if let Some(node) = graph.nodes.get_mut(moved) {
            node.position += by;
        }
        let lanes = |network: &Network| -> Vec<Vec<Vec3>> {
            network.edges().iter().flat_map(|edge| [-1.0, 0.0, 1.0].map(|across| edge.points(across, 0.1))).collect()
        };
        let (refit, fresh) = (before.refit(&graph, &mut NoTerrain), bake(&graph));
        prop_assert_eq!(lanes(&refit), lanes(&fresh));
        prop_assert_eq!(refit.problems(), fresh.problems());
    }
}

/// Trying every way through it would take 2 to the power of 200 steps.
#[test]
fn a_maze_with_no_way_out_is_given_up_on() {
    let mut graph = Graph::default();
    let spawn = graph.add("spawn", Vec3::NEG_X, Role::Spawn);
    let mut previous = vec![spawn];
    for rung in 0..200 {
        let pair = [0.0, 0.2].map(|side| graph.add("", Vec3::new(rung as f32 * 0.2, 0.0, side), Role::None));
        previous.iter().for_each(|&from| pair.iter().for_each(|&to| graph.link(from, to)));
        previous = pair.into();
    }
    let goal = graph.add("goal", Vec3::Z, Role::Goal);
    graph.nodes[spawn].links.push(Link { to: Target::Node(goal), weight: 0.0 });
    let network = Network::bake(&graph, &Clearance { spread: 0.0, ..Clearance::default() }, &mut NoTerrain);
    let walk = Walk::start(&network, &mut Planner::new(1), &Pace::default()).unwrap();
    assert_eq!(walk.nodes(&network).collect::<Vec<_>>(), [spawn, goal]);
}
