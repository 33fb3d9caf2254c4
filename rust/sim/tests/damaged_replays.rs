//! Whatever has happened to a replay, it is refused with its line, or it plays with finite numbers.

use std::panic::catch_unwind;

use freerun_core::replay::{Playback, Replay, ReplayError};
use freerun_map::{Level, Options};
use freerun_sim::Simulation;
use freerun_sim::scene::Scene;
use serde_json::{Value, json};

const KEPT: &str = include_str!("../../../tests/fixtures/replay/v1.replay");
const YARD: &[u8] = include_bytes!("../../../tests/fixtures/replay/yard.map");
/// The last two are infinite as `f32`.
const EXTREMES: [f64; 9] = [0.0, 1e-38, -1.0, 9e5, -9e5, 1e38, -1e38, 1e39, -1e39];

/// A header and some ticks of the kept recording, with every part that today's files can have.
fn full_lines() -> Value {
    let Replay { header, ticks, .. } = Replay::parse(KEPT.as_bytes()).unwrap();
    let mut first = json!(header);
    (first["format"], first["version"]) = (json!("freerun-replay"), json!(1));
    first["start"]["ropes"][0] = json!({"anchor": [0.0, 6.0, -3.0], "length": 6.0});
    for option in ["seated", "smooth_turning", "arm_swing", "jog_in_place"] {
        first["settings"][option] = json!(true);
    }
    let mut lines = vec![first.clone()];
    for (index, tick) in ticks.iter().step_by(ticks.len() / 8).enumerate() {
        let mut tick = json!(tick);
        tick["input"]["head"]["position"][0] = json!(0.01 * index as f32);
        tick["input"]["turn_stick"][0] = json!(0.8);
        tick["input"]["hands"][0]["trigger"] = json!(true);
        tick["input"]["timing"]["interval"] = json!(0.016);
        tick["input"]["actions"] = json!({"fire_left": {"pressed": true, "strength": 1.0}});
        lines.push(tick);
    }
    (lines[3]["tuning"], lines[3]["settings"]) = (first["tuning"].clone(), first["settings"].clone());
    Value::Array(lines)
}

/// The JSON pointer of every number in `json`.
fn numbers(json: &Value, at: &str) -> Vec<String> {
    match json {
        Value::Number(_) => vec![at.into()],
        Value::Array(items) => (0..).zip(items).flat_map(|(index, it)| numbers(it, &format!("{at}/{index}"))).collect(),
        Value::Object(map) => map.iter().flat_map(|(key, it)| numbers(it, &format!("{at}/{key}"))).collect(),
        _ => Vec::new(),
    }
}

fn parse(lines: &Value) -> Result<Replay, ReplayError> {
    Replay::parse(lines.as_array().unwrap().iter().map(|line| format!("{line}\n")).collect::<String>().as_bytes())
}

fn play(replay: Replay, level: &Level) {
    let mut simulation = Simulation::replaying(Scene::of(level), &replay.header, &replay.ticks[0].input);
    let mut playback = Playback::new(replay);
    while let Some(input) = playback.advance() {
        (simulation.tuning, simulation.settings) = (playback.tuning, playback.settings);
        simulation.tick(&input);
        let (motion, player) = (simulation.motion(), &simulation.player);
        let view = player.start(motion);
        assert!(motion.position.is_finite() && motion.velocity.is_finite() && player.controls().head.is_finite());
        assert!(view.origin_offset.is_finite() && view.yaw.is_finite() && view.upright.is_normalized());
        assert!(simulation.hand_bodies().iter().all(|hand| hand.pose.is_finite()));
    }
}

#[test]
fn no_number_in_the_header_or_a_tick_breaks_the_player() {
    let (lines, level) = (full_lines(), Level::read(YARD, &Options::default()).unwrap());
    play(parse(&lines).unwrap(), &level);
    let mut broken = Vec::new();
    // The first tick's input is also taken in before the replay starts.
    for pointer in [0, 1, 3].into_iter().flat_map(|line| numbers(&lines[line], &format!("/{line}"))) {
        for extreme in EXTREMES.into_iter().chain([1.009]) {
            let mut lines = lines.clone();
            *lines.pointer_mut(&pointer).unwrap() = json!(extreme);
            match parse(&lines) {
                Ok(replay) if catch_unwind(|| play(replay.clone(), &level)).is_ok() => {}
                Err(ReplayError::Damaged { line, .. }) if pointer.starts_with(&format!("/{}/", line - 1)) => {}
                _ => broken.push(format!("{pointer} = {extreme:e}")),
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn a_last_line_may_be_torn_anywhere_and_be_followed_by_zeros() {
    let lines: Vec<_> = KEPT.split_inclusive('\n').take(3).collect();
    let whole = lines[..2].concat();
    let expected = Replay::parse(whole.as_bytes());
    assert_eq!(expected.as_ref().unwrap().ticks.len(), 1);
    for length in 0..lines[2].trim_end().len() {
        for tail in ["", "\0", "\0\0\0\0\r\n"] {
            let torn = format!("{whole}{}{tail}", &lines[2][..length]);
            assert_eq!(Replay::parse(torn.as_bytes()), expected, "{length} {tail:?}");
        }
    }
    let holed = format!("{whole}\0\0\0{}", lines[2]);
    assert!(matches!(Replay::parse(holed.as_bytes()), Err(ReplayError::Damaged { line: 3, .. })));
}

#[test]
fn utf_16_reads_the_same() {
    let wide: Vec<_> = format!("\u{feff}{KEPT}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(Replay::parse(&wide).unwrap(), Replay::parse(KEPT.as_bytes()).unwrap());
}
