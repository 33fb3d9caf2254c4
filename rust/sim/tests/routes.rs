//! Routes fitted to random levels on Rapier, and judged by plain geometry.

use std::sync::Arc;

use freerun_harness::extremes::Extremes;
use freerun_map::{Level, Options};
use freerun_routes::{Clearance, Crowd, Network, Pace, ProblemKind, Spawn};
use freerun_sim::level::LevelWorld;
use glam::{Vec2, Vec3, Vec3Swizzles};
use proptest::collection::vec;
use proptest::prelude::*;

/// The least and greatest corner.
type Block = (Vec3, Vec3);

const FLOOR: Block = (Vec3::new(-30.0, -1.0, -30.0), Vec3::new(30.0, 0.0, 30.0));

/// In map units and axes.
fn spell(point: Vec3) -> String {
    let units = point * 32.0;
    format!("{} {} {}", units.z, units.x, units.y)
}

/// One route through `stops`, among `blocks`.
fn bake(blocks: &[Block], stops: &[Vec3], clearance: &Clearance) -> Arc<Network> {
    let mut map = String::from("{\n\"classname\" \"worldspawn\"\n");
    for &(min, max) in blocks {
        map += "{\n";
        for axis in 0..3 {
            let [u, v] = [1, 2].map(|next| Vec3::AXES[(axis + next) % 3]);
            for corners in [[min, min + u, min + v], [max, max + v, max + u]] {
                let [a, b, c] = corners.map(spell);
                map += &format!("( {a} ) ( {b} ) ( {c} ) wall 0 0 0 1 1\n");
            }
        }
        map += "}\n";
    }
    map += "}\n";
    for (index, &stop) in stops.iter().enumerate() {
        let role = if index == 0 { "spawn" } else { ["none", "goal"][usize::from(index + 1 == stops.len())] };
        let target = if role == "goal" { String::new() } else { format!("\"target\" \"n{}\"\n", index + 1) };
        let keys = format!("\"origin\" \"{}\"\n\"targetname\" \"n{index}\"\n\"role\" \"{role}\"\n", spell(stop));
        map += &format!("{{\n\"classname\" \"route_node\"\n{keys}{target}}}\n");
    }
    let level = Level::read(map.as_bytes(), &Options::default()).unwrap();
    let network = freerun_sim::routes::bake(&level, &LevelWorld::new(&level), clearance);
    assert!(network.graph().nodes.iter().zip(stops).all(|(node, stop)| node.position.distance(*stop) < 1e-3));
    network.into()
}

/// Every place that a crowd's feet pass, 5 cm apart.
fn footprints(network: Arc<Network>) -> Vec<Vec3> {
    let mut crowd = Crowd::new(network, 1);
    crowd.spawn(24, &Spawn { pace: Pace { fixed_speed: 1.0, ..Pace::default() }, ..Spawn::default() }).unwrap();
    let mut feet = Vec::new();
    while !crowd.is_empty() {
        feet.extend(crowd.enemies().map(|enemy| enemy.position()));
        crowd.step(0.05);
    }
    feet
}

/// From above.
fn distance_to(pillars: &[Block], point: Vec3) -> f32 {
    let to = |(min, max): &Block| point.xz().distance(point.xz().clamp(min.xz(), max.xz()));
    pillars.iter().map(to).chain([f32::INFINITY]).smallest()
}

fn spot() -> impl Strategy<Value = Vec3> {
    [-7.0_f32..7.0, -7.0..7.0].prop_map(|at| Vec2::from(at).extend(0.0).xzy())
}

fn pillar() -> impl Strategy<Value = Block> {
    (spot(), 0.05_f32..2.0, 0.05_f32..2.0).prop_map(|(at, width, depth)| (at, at + Vec3::new(width, 4.0, depth)))
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn walkers_clear_every_pillar_or_the_edge_is_reported(pillars in vec(pillar(), 1..6), stops in vec(spot(), 3..5)) {
        prop_assume!(stops.windows(2).all(|pair| pair[0].distance(pair[1]) > 0.5));
        let clearance = Clearance::default();
        let network = bake(&[&pillars[..], &[FLOOR]].concat(), &stops, &clearance);
        for edge in network.edges() {
            let chord = (0..=200).map(|step| stops[edge.from].lerp(stops[edge.to], step as f32 / 200.0));
            let room = chord.map(|point| distance_to(&pillars, point)).smallest();
            // The shortest handle, 25 cm, is all that may push a curve off its chord.
            prop_assert!(edge.clear || room < clearance.radius + 0.3, "{room} m is room enough");
            let reported = network.problems().iter().any(|problem| {
                problem.kind != ProblemKind::Hairpin && problem.links == [(edge.from, edge.to)]
            });
            prop_assert_eq!(reported, !edge.clear);
        }
        if network.edges().iter().all(|edge| edge.clear) {
            for feet in footprints(network) {
                prop_assert!(distance_to(&pillars, feet) >= clearance.radius, "{feet}");
                prop_assert!(feet.y.abs() < 1e-3, "{feet}");
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(16))]

    #[test]
    fn feet_follow_any_stairs_and_stay_on_them(
        (rise, run, half_width) in (0.05_f32..0.25, 0.3_f32..0.6, 0.5_f32..2.0),
        down: bool,
    ) {
        let step = |index: u8| {
            let index = f32::from(index);
            (Vec3::new(index * run, 0.0, -half_width), Vec3::new(12.0, (index + 1.0) * rise, half_width))
        };
        let blocks: Vec<Block> = (0..10).map(step).chain([FLOOR]).collect();
        let mut stops = [Vec3::new(-3.0, 0.5, 0.0), Vec3::new(5.5 * run, 3.0, 0.0), Vec3::new(9.0, 3.0, 0.0)];
        if down {
            stops.reverse();
        }
        let network = bake(&blocks, &stops, &Clearance::default());
        prop_assert_eq!(network.problems(), []);
        for feet in footprints(network) {
            let tread = (feet.x / run).ceil().clamp(0.0, 10.0) * rise;
            prop_assert!((feet.y - tread).abs() <= rise, "{feet} is off the tread at {tread}");
            prop_assert!(feet.x < 3.0 * run || feet.z.abs() < half_width, "{feet} is over the side");
        }
    }
}

#[test]
fn a_handle_is_shortened_only_where_a_wall_is_in_the_way() {
    let stops = [Vec3::X * -10.0, Vec3::ZERO, Vec3::Z * 10.0];
    let wall = (Vec3::new(-12.0, 0.0, -2.0), Vec3::new(5.0, 4.0, -0.8));
    let [open, walled] = [&[FLOOR][..], &[FLOOR, wall]].map(|blocks| bake(blocks, &stops, &Clearance::default()));
    assert_eq!(open.edges()[0].handles[1], 2.0);
    assert!(walled.edges()[0].handles[1] < 1.0);
    assert_eq!(walled.edges()[1].handles[0], 2.0);
    assert_eq!(walled.problems(), []);
}

#[test]
fn a_pit_stops_walkers_and_not_flyers() {
    let banks = [(FLOOR.0, FLOOR.1.with_x(-1.0)), (FLOOR.0.with_x(1.0), FLOOR.1)];
    let stops = [Vec3::new(-5.0, 1.0, 0.0), Vec3::new(5.0, 1.0, 0.0)];
    let walked = bake(&banks, &stops, &Clearance::default());
    assert_eq!(walked.problems().iter().map(|problem| problem.kind).collect::<Vec<_>>(), [ProblemKind::NoGround]);
    let flown = bake(&banks, &stops, &Clearance { fly: true, ..Clearance::default() });
    assert_eq!(flown.problems(), []);
    assert!(footprints(flown).iter().all(|feet| (feet.y - 1.0).abs() < 1e-4));
}

#[test]
fn lanes_beside_a_kerb_keep_their_own_heights() {
    let pavement = (Vec3::new(-30.0, 0.0, 0.65), Vec3::new(30.0, 0.15, 5.0));
    let feet = footprints(bake(&[FLOOR, pavement], &[Vec3::X * -5.0, Vec3::X * 5.0], &Clearance::default()));
    assert!(feet.iter().any(|feet| feet.z > 0.9));
    for feet in feet.iter().filter(|feet| (feet.z - 0.65).abs() > 0.12) {
        assert!((feet.y - if feet.z > 0.65 { 0.15 } else { 0.0 }).abs() < 0.01, "{feet}");
    }
}
