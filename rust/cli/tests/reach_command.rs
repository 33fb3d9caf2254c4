//! `freerun reach`: its arguments, exit codes and files. The search itself is tested in its own crate.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use glam::Vec3;
use serde_json::Value;

const FAST: &str =
    "[gd_resource type=\"FreerunTuning\" format=3]\r\n\r\n[resource]\r\nresource_name = \"a=b\"\r\nrun_speed = 8.0\r\n";

fn gap_map() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/reach/gap.map")
}

fn freerun(folder: &Path, args: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_freerun")).current_dir(folder).args(args).output().unwrap()
}

/// A folder that holds the map with the 8 m gap, as `gap.map`.
fn folder_with(edit: impl FnOnce(String) -> String) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("gap.map"), edit(std::fs::read_to_string(gap_map()).unwrap())).unwrap();
    folder
}

/// For a player who has to clear the gap, and can't scramble up its far side.
fn reach(folder: &Path, args: &[&str]) -> Output {
    freerun(
        folder,
        &[&["reach", "gap.map", "--ticks=50000", "--set=can_mantle=false", "--set=can_wall_jump=false"], args].concat(),
    )
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

#[test]
fn a_missed_goal_exits_with_1_and_claims_no_proof() {
    let output = reach(folder_with(|map| map).path(), &[]);
    assert_eq!(output.status.code(), Some(1));
    for words in ["reached: near in 0.", "NOT REACHED: far", "not found within the budget", "m short", "no proof"] {
        assert!(text(&output.stdout).contains(words), "{}", text(&output.stdout));
    }
    assert!(text(&output.stdout).contains("out of the level") && text(&output.stdout).contains("1 func_door: solid"));
    assert!(text(&output.stderr).contains("exploring"));
}

#[test]
fn each_goals_replay_ends_in_it() {
    let folder = folder_with(|map| map.replace("\"far\"", "\"../../far <&\""));
    std::fs::write(folder.path().join("fast.tres"), FAST).unwrap();
    let output = reach(folder.path(), &["--tuning=fast.tres", "--json", "--replays=a/b", "--svg=top.svg", "--quiet"]);
    assert_eq!((output.status.code(), text(&output.stderr)), (Some(0), ""));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((report["version"].as_u64(), report["goals"][1]["name"].as_str()), (Some(1), Some("../../far <&")));
    for goal in report["goals"].as_array().unwrap() {
        let replay = goal["replay"].as_str().unwrap();
        assert_eq!((&goal["reached"], Path::new(replay).parent()), (&Value::Bool(true), Some(Path::new("a/b"))));
        let played: Value =
            serde_json::from_slice(&freerun(folder.path(), &["replay", replay, "gap.map", "--json"]).stdout).unwrap();
        let end: Vec3 = serde_json::from_value(played["end"]["position"].clone()).unwrap();
        let [min, max]: [Vec3; 2] = serde_json::from_value(goal["bounds"].clone()).unwrap();
        assert!(end.distance(end.clamp(min, max)) < 0.01, "{end} is not in {min} to {max}");
    }
    let picture = std::fs::read_to_string(folder.path().join("top.svg")).unwrap();
    assert!(picture.contains("far &lt;&amp; in") && picture.contains("class=\"escape\""));
}

#[test]
fn switches_gravity_and_scale_each_change_the_answer() {
    let folder = folder_with(|map| map);
    for argument in ["--set=can_sprint=true", "--gravity=3", "--units-per-metre=48"] {
        assert_eq!(reach(folder.path(), &[argument]).status.code(), Some(0), "{argument}");
    }
}

#[test]
fn a_door_can_be_left_out() {
    let folder = folder_with(|map| map.replace("trigger_checkpoint", "trigger_once"));
    assert_eq!(reach(folder.path(), &["--goal=bell", "--set=can_jump=false"]).status.code(), Some(1));
    let output = reach(folder.path(), &["--goal=bell", "--without=door"]);
    assert_eq!(output.status.code(), Some(0));
    assert!(!text(&output.stdout).contains("not modelled"));
}

#[test]
fn bad_input_names_its_cause() {
    let folder = folder_with(|map| map);
    std::fs::write(folder.path().join("wild.tres"), FAST.replace("8.0", "800")).unwrap();
    let cases = [
        ("--goal=nowhere", 2, "no entity has the `targetname` or class `nowhere`"),
        ("--without=nowhere", 2, "--without: no entity"),
        ("--set=can_fly=true", 2, "no tuning value or switch called `can_fly`"),
        ("--set=jump_height=NaN", 2, "jump_height must be a number from 0 to 20"),
        ("--set=can_jump=maybe", 2, "can_jump must be true or false"),
        ("--set=can_jump", 2, "is not NAME=VALUE"),
        ("--time=0", 2, "above 0"),
        ("--gravity=0", 2, "from 0.1 to 200"),
        ("--tuning=wild.tres", 1, "wild.tres: line 5: run_speed must be"),
        ("--tuning=gap.map", 1, "not a FreerunTuning"),
        ("--svg=gap.map", 1, "over the map"),
        ("--svg=no/top.svg", 1, "no such folder"),
        ("--replays=gap.map", 1, "can't make the folder"),
    ];
    for (argument, code, cause) in cases {
        let output = reach(folder.path(), &[argument]);
        assert_eq!(output.status.code(), Some(code), "{argument}");
        assert!(text(&output.stderr).contains(cause), "{argument}: {}", text(&output.stderr));
    }
    let output = reach(folder_with(|map| map.replace("info_player_start", "info_target")).path(), &[]);
    assert!(output.status.code() == Some(1) && text(&output.stderr).contains("no player start"));
}
