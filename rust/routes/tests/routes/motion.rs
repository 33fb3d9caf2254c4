use freerun_harness::extremes::Extremes;
use freerun_routes::*;
use glam::Vec3;
use proptest::prelude::*;

use crate::random::junction;
use crate::{at_speed, bake};

/// Metres: about one tick's walk.
const STEP: f32 = 0.01;

/// The worst of one walk.
#[derive(Debug, Default)]
struct Roughness {
    /// As a share of the speed.
    speed_error: f32,
    /// Radians per metre, between one step and the next.
    curvature: f32,
    /// Radians, between a step and the velocity that the walk reports.
    velocity_error: f32,
}

fn angle(a: Vec3, b: Vec3) -> f32 {
    a.cross(b).length().atan2(a.dot(b))
}

fn roughness(network: &Network, seed: u64) -> Roughness {
    let mut planner = Planner::new(seed);
    let mut walk = Walk::start(network, &mut planner, &at_speed(1.0)).unwrap();
    let (mut worst, mut before, mut last_step) = (Roughness::default(), (walk.position(), walk.velocity()), None);
    while walk.advance(network, &mut planner, STEP, 1.0) == Status::Walking {
        let step = walk.position() - before.0;
        worst.speed_error = [worst.speed_error, (step.length() / STEP - 1.0).abs()].largest();
        worst.velocity_error = [worst.velocity_error, angle(step, before.1 + walk.velocity())].largest();
        worst.curvature = [worst.curvature, last_step.map_or(0.0, |last| angle(last, step) / STEP)].largest();
        (before, last_step) = ((walk.position(), walk.velocity()), Some(step));
    }
    worst
}

#[test]
fn speed_is_even_over_nine_metres_and_then_one_at_any_angle() {
    for degrees in (0..=180).step_by(15) {
        let mut graph = Graph::default();
        let turn = glam::Quat::from_rotation_y((degrees as f32).to_radians());
        graph.add("spawn", Vec3::X * -9.0, Role::Spawn);
        graph.add("corner", Vec3::ZERO, Role::None);
        graph.add("goal", turn * Vec3::X, Role::Goal);
        (0..2).for_each(|from| graph.link(from, from + 1));
        let network = bake(&graph);
        for seed in 0..8 {
            let worst = roughness(&network, seed);
            assert!(worst.speed_error < 0.01, "{degrees} degrees: {worst:?}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn every_pair_of_edges_in_every_lane_joins_with_one_velocity(graph in junction()) {
        let network = bake(&graph);
        for seed in 0..12 {
            let mut planner = Planner::new(seed);
            let mut walk = Walk::start(&network, &mut planner, &at_speed(1.0)).unwrap();
            // Closes in on the node from before it.
            for halving in 0..16 {
                let (mut next, stride) = (walk.clone(), 16.0 / 2_f32.powi(halving) / 4.0);
                while next.advance(&network, &mut planner, stride, 1.0) == Status::Walking && next.edges_entered() == 1 {
                    walk = next.clone();
                }
            }
            let before = walk.clone();
            walk.advance(&network, &mut planner, 2e-4, 1.0);
            prop_assert_eq!(walk.edges_entered(), 2);
            prop_assert!(walk.position().distance(before.position()) < 3e-4);
            prop_assert!(walk.velocity().distance(before.velocity()) < 0.02, "{} to {}", before.velocity(), walk.velocity());
        }
    }

    #[test]
    fn speed_is_even_and_turns_are_round_unless_a_hairpin_is_reported(graph in junction(), seed: u64) {
        let network = bake(&graph);
        prop_assume!(network.problems().is_empty());
        for lane in 0..4 {
            let worst = roughness(&network, seed.wrapping_add(lane));
            prop_assert!(worst.speed_error < 0.01, "{worst:?}");
            prop_assert!(worst.velocity_error < 0.05, "{worst:?}");
            prop_assert!(worst.curvature < 50.0, "{worst:?}");
        }
    }

    #[test]
    fn an_enemy_never_turns_faster_than_its_turn_rate(graph in junction(), noise in crate::random::point(5.0), seed: u64) {
        let mut crowd = Crowd::new(bake(&graph), seed);
        crowd.spawn(1, &Spawn { pace: at_speed(6.0), ..Spawn::default() }).unwrap();
        crowd.temper.look_seconds = 0.2;
        for tick in 0.. {
            let facing = crowd.enemies().next().unwrap().facing();
            if tick == 20 {
                crowd.hear(Noise { position: noise, radius: 100.0 });
            }
            crowd.step(1.0 / 90.0);
            let Some(enemy) = crowd.enemies().next() else { break };
            prop_assert!(angle(facing, enemy.facing()) <= crowd.temper.turn_rate / 90.0 + 1e-4);
        }
    }
}
