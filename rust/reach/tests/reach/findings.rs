//! Goals, platforms, skips, escapes and traps, and what repeats.

use freerun_core::replay::Replay;
use freerun_reach::report::{Report, Run};
use freerun_reach::{Budget, Error, Fate, Request, Runner, Stage};
use glam::Vec3;

use crate::maps::{Map, request, units};

/// Where a replay leaves the player, and how.
fn play(map: &Map, run: &Run) -> (Vec3, Option<Fate>) {
    let (stage, replay) = (Stage::new(&map.level()), Replay::parse(run.recording.as_bytes()).unwrap());
    let mut runner = Runner::new(&stage, &replay.header, &replay.ticks[0].input);
    replay.ticks.iter().for_each(|tick| runner.tick(&tick.input));
    (runner.body.position, runner.fate)
}

fn reached(report: &Report) -> Vec<&str> {
    report.goals.iter().filter(|goal| goal.reached).map(|goal| goal.name.as_str()).collect()
}

fn corridor(end: f32) -> Map {
    Map::new().floor(-1.0, end, 0.0).room([-1.0, -0.5, -1.5], [end, 2.0, 1.5])
}

#[test]
fn a_plain_way_is_taken_plainly_and_its_replay_ends_in_the_goal() {
    let map = corridor(24.0).checkpoint("end", 20.0, 0.0);
    let report = map.search(&Request { budget: request(&[], 100_000).budget, ..Request::default() });
    let run = report.goals[0].run.as_ref().unwrap();
    assert_eq!((&run.moves[..], run.sturdiness), (&["run"][..], 1.0));
    assert!((3.9..4.5).contains(&run.seconds), "20 m at 5 m/s took {} s", run.seconds);
    let (end, fate) = play(&map, run);
    assert!((20.0..20.5).contains(&end.x) && fate.is_none(), "{end}");
    assert!(report.escapes.is_empty() && report.traps.is_empty() && report.not_modelled.is_empty());
}

#[test]
fn a_goal_behind_a_thin_wall_is_missed_by_the_gap_that_is_left() {
    let map = corridor(10.0).solid([4.0, 0.0, -1.5], [4.1, 2.0, 1.5]).checkpoint("beyond", 6.0, 0.0);
    let map = map.point("info_target", &[("targetname", "near")], [4.3, 1.0, 0.0]);
    let map = map.point("item_key", &[], [2.0, 0.0, 1.0]);
    let report = map.search(&Request { goals: vec!["near".into(), "item_key".into()], ..request(&["jump"], 30_000) });
    assert!(reached(&report).len() == 1 && reached(&report)[0].starts_with("item_key@"));
    let closest = report.goals[0].closest.as_ref().unwrap();
    assert!((2.0..2.05).contains(&closest.distance), "{}", closest.distance);
    assert_eq!(play(&map, closest.run.as_ref().unwrap()).0, closest.position);
    assert!(!report.is_success());
}

#[test]
fn a_kill_volume_bars_the_way_unless_it_is_jumped() {
    let lava = Map::new().floor(-1.0, 10.0, 0.0).entity("trigger_kill", &[], [3.0, -9.0, -9.0], [5.0, 0.1, 9.0]);
    let map = lava.checkpoint("goal", 8.0, 0.0).sea(-1.0);
    assert!(!map.search(&request(&[], 20_000)).is_success());
    assert!(map.search(&request(&["jump"], 20_000)).is_success());
}

#[test]
fn a_ferry_is_waited_for_and_ridden() {
    let ferry = |speed| {
        let map = Map::new().floor(-1.0, 2.0, 0.0).floor(15.0, 19.0, 0.0).checkpoint("goal", 18.0, 0.0).sea(-1.0);
        let keys = [("travel", &*units([-10.0, 0.0, 0.0])), ("speed", speed)];
        map.entity("func_platform", &keys, [12.0, -0.5, -1.5], [15.0, 0.0, 1.5])
    };
    let report = ferry("160").search(&request(&[], 150_000));
    let run = report.goals[0].run.as_ref().unwrap();
    assert!(run.moves.contains(&"platform") && run.seconds > 4.0, "{:?} in {} s", run.moves, run.seconds);
    assert!(play(&ferry("160"), run).0.x > 17.7);
    assert_eq!(play(&ferry("0"), run).1, Some(Fate::Killed));
}

#[test]
fn a_lift_goes_only_if_a_trigger_starts_it() {
    let keys = [("targetname", "lift"), ("autostart", "0"), ("travel", "0 0 128")];
    let map = Map::new().floor(-1.0, 2.0, 0.0).entity("func_platform", &keys, [2.0, -0.5, -1.5], [5.0, 0.0, 1.5]);
    let map = map.solid([5.0, -0.5, -1.5], [9.0, 4.0, 1.5]).checkpoint("top", 8.0, 4.0).sea(-1.0);
    let report = map.search(&request(&[], 20_000));
    assert!(!report.is_success());
    assert_eq!(report.not_modelled, ["1 func_platform: standing still, since no trigger volume starts them"]);

    let map = map.entity("trigger_multiple", &[("target", "lift")], [3.0, 0.0, -1.0], [4.0, 1.0, 1.0]);
    let report = map.search(&request(&[], 100_000));
    assert!(report.is_success() && report.not_modelled.is_empty());
}

#[test]
fn only_a_checkpoint_that_leaves_room_is_skipped() {
    let map = corridor(16.0).checkpoint("gate_1", 3.0, 0.0).checkpoint("gate_3", 14.0, 0.0);
    let map = map.entity("trigger_checkpoint", &[("targetname", "gate_2")], [8.0, 0.0, -1.5], [8.5, 2.0, 0.5]);
    let report = map.search(&request(&["jump"], 200_000));
    let skips: Vec<_> = report.skips.iter().map(|skip| (&*skip.checkpoint, &*skip.to)).collect();
    assert_eq!(skips, [("gate_2", "gate_3")]);
    let mut passing = report.skips[0].run.path.iter().flat_map(|it| &it.points).filter(|it| (8.0..8.5).contains(&it.x));
    assert!(passing.next().is_some_and(|point| point.z > 0.8));
}

#[test]
fn numbers_say_which_checkpoint_comes_first() {
    let map = Map::new().floor(-8.0, 4.0, 0.0).sea(-1.0).checkpoint("gate_1", -6.0, 0.0).checkpoint("gate_2", 2.0, 0.0);
    let report = map.search(&request(&[], 80_000));
    assert!(report.skips.iter().map(|skip| &skip.checkpoint).eq(["gate_1"]));
}

#[test]
fn a_hole_in_the_floor_is_a_way_out_unless_a_kill_volume_is_under_it() {
    let map = Map::new().floor(-1.0, 5.0, 0.0).floor(7.0, 9.0, 0.0).room([-1.0, -0.5, -1.5], [9.0, 2.0, 1.5]);
    let report = map.search(&request(&[], 30_000));
    let [escape] = &report.escapes[..] else { panic!("{:?}", report.escapes) };
    assert!(escape.points.iter().all(|point| (4.9..7.1).contains(&point.x)), "{:?}", escape.points);
    assert_eq!(play(&map, escape.run.as_ref().unwrap()).1, Some(Fate::Fell));
    assert!(map.sea(-30.0).search(&request(&[], 30_000)).escapes.is_empty());
}

#[test]
fn a_pit_is_a_trap_only_for_a_player_who_has_no_way_up() {
    let map = Map::new().solid([-1.0, -3.0, -1.5], [3.0, 0.0, 1.5]).floor(3.0, 6.0, -2.5);
    let map = map.room([-1.0, -3.0, -1.5], [6.0, 3.0, 1.5]);
    let report = map.search(&request(&["jump"], 80_000));
    let [trap] = &report.traps[..] else { panic!("{:?}", report.traps) };
    assert!(trap.patches.iter().all(|patch| patch.middle.x > 3.0 && patch.middle.y < -2.4));
    assert_eq!(play(&map, trap.run.as_ref().unwrap()).0, trap.position);
    assert!(map.search(&request(&["jump", "mantle"], 80_000)).traps.is_empty());
    let lava = map.entity("trigger_kill", &[], [5.5, -2.5, -1.5], [6.0, -2.0, 1.5]);
    assert!(lava.search(&request(&["jump"], 80_000)).traps.is_empty());
}

#[test]
fn a_seed_gives_the_same_report_on_any_number_of_threads() {
    let map =
        Map::new().floor(-1.0, 2.0, 0.0).floor(6.0, 12.0, 1.0).checkpoint("a", 7.0, 1.0).checkpoint("b", 11.0, 1.0);
    let search = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let request = Request { seed, budget: request(&[], 60_000).budget, ..Request::default() };
        let mut report = pool.install(|| map.search(&request));
        assert!(report.is_success());
        (report.search.seconds, report.search.seed) = (0.0, 0);
        let replays: Vec<_> = report.runs_mut().into_iter().map(|(_, run)| run.recording.clone()).collect();
        (serde_json::to_string(&report).unwrap(), replays)
    };
    let first = search(1, 7);
    assert!(first == search(5, 7));
    assert!(first != search(5, 8));
}

#[test]
fn the_clock_ends_a_search_and_the_report_says_so() {
    let budget = Budget { ticks: None, time: Some(std::time::Duration::from_nanos(1)), is_thorough: true };
    let map = corridor(4.0).checkpoint("far", 90.0, 0.0);
    let report = map.search(&Request { budget, ..Request::default() });
    assert!(report.search.timed_out && !report.is_success());
}

#[test]
fn a_start_in_a_wall_or_above_nothing_still_ends() {
    for map in [Map::new(), Map::new().solid([-2.0; 3], [2.0, 4.0, 2.0]), Map::new().sea(1.0)] {
        let report = map.checkpoint("far", 90.0, 0.0).search(&request(&["jump"], 10_000));
        assert!(report.goals[0].closest.as_ref().is_some_and(|closest| (70.0..91.0).contains(&closest.distance)));
    }
}

#[test]
fn a_name_that_no_entity_has_is_an_error() {
    let request = Request { goals: vec!["nowhere".into()], ..Request::default() };
    let result = freerun_reach::search(&corridor(4.0).level(), &request, &mut |_| {});
    assert_eq!(result.unwrap_err(), Error::NoSuchEntity("nowhere".into()));
}
