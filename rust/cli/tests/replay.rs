//! `freerun replay`, on a recording made in Godot with Jolt.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use glam::Vec3;
use serde_json::Value;

/// Where Godot left the player.
const RECORDED_END: Vec3 = Vec3::new(-1.40, 2.34, -4.67);

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/replay").join(name)
}

fn replay(recording: &Path) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_freerun"));
    command.arg("replay").arg(recording).arg(fixture("yard.map")).arg("--json").output().unwrap()
}

fn replay_edited(edit: impl FnOnce(String) -> String) -> Output {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, edit(std::fs::read_to_string(fixture("v1.replay")).unwrap())).unwrap();
    replay(file.path())
}

#[test]
fn another_engine_comes_close_to_the_recording() {
    let report: Value = serde_json::from_slice(&replay(&fixture("v1.replay")).stdout).unwrap();
    let events: Vec<_> = report["events"].as_array().unwrap().iter().map(|moment| &moment["event"]).collect();
    assert_eq!(events, ["grounded", "jumped", "airborne", "wall_run", "jumped", "airborne", "right attached", "swing"]);
    let end: Vec3 = serde_json::from_value(report["end"]["position"].clone()).unwrap();
    assert!(end.distance(RECORDED_END) < 0.2, "{end}");
}

#[test]
fn a_file_saved_by_notepad_or_cut_short_still_plays() {
    let whole = replay(&fixture("v1.replay")).stdout;
    assert_eq!(replay_edited(|text| format!("\u{feff}{}", text.replace('\n', "\r\n"))).stdout, whole);
    assert_eq!(replay_edited(|text| text + "{\"input\":{\"he").stdout, whole);
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let edits = [
        ("freerun-replay", "other", "not a Freerun replay"),
        ("\"version\":1", "\"version\":2", "replay version 2"),
        ("\"tick_rate\":60", "\"tick_rate\":0", "line 1: tick_rate must be"),
        ("\"jump\":false", "\"jump\":7", "line 2: "),
    ];
    for (from, to, cause) in edits {
        let output = replay_edited(|text| text.replacen(from, to, 1));
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && message.contains(cause), "{cause}: {message}");
    }
}

#[test]
fn a_setting_out_of_range_plays_as_its_limit_with_a_warning() {
    let in_header =
        |gain| replay_edited(|text| text.replacen("\"walk_gain\":0.0", &format!("\"walk_gain\":{gain}"), 1));
    let in_ticks = |height| {
        replay_edited(|text| {
            text.replace("{\"input", &format!("{{\"settings\":{{\"seated\":true,\"eye_height\":{height}}},\"input"))
        })
    };
    for (absurd, limit, warning) in [
        (in_header("1e38"), in_header("4"), "line 1: walk_gain"),
        (in_ticks("1e38"), in_ticks("2.2"), "line 2: eye_height"),
    ] {
        let message = String::from_utf8_lossy(&absurd.stderr);
        assert!(absurd.status.success() && message.contains(warning) && message.lines().count() == 1, "{message}");
        assert_eq!((absurd.stdout, limit.stderr), (limit.stdout, vec![]));
    }
}
