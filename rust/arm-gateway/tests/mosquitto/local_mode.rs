//! Commands that the controller drops, and what it has to say.

use freerun_harness::mosquitto::Mosquitto;
use freerun_harness::wait;
use glam::DVec3;
use serde_json::json;
use tempfile::tempdir;

use crate::stand_in::{Interface, StandIn};
use crate::{Console, START, gateway};

fn a_dropped_move_is_refused_and_never_made(interface: Interface, cause: &str) {
    let folder = tempdir().unwrap();
    let (broker, arm) = (Mosquitto::open(folder.path()), StandIn::in_local_mode(START, interface));
    let (mut gateway, mut console) = (gateway(&broker, Some(&arm), &[]), Console::connect(&broker));
    console.settled_pose();
    arm.state().switch_to_remote();
    assert!(console.refusal_of("up").contains(cause));
    wait::until("it reconnects", || arm.state().connections == 2);
    console.settled_pose();
    assert!(!gateway.log().contains("movel"), "{}", gateway.log());

    console.jog("left");
    wait::until("the arm arrives", || arm.state().position.distance(START + DVec3::Y * 0.05) < 1e-6);
    wait::until("the move is logged", || gateway.log().contains("Sent:\ndef freerun_jog():\n  movel"));
    assert_eq!(arm.state().statements.iter().filter(|it| it.starts_with("movel")).count(), 1);
}

fn a_dropped_stop_is_sent_again(interface: Interface) {
    let folder = tempdir().unwrap();
    let (broker, arm) = (Mosquitto::open(folder.path()), StandIn::in_local_mode(START, interface));
    let (_gateway, mut console) = (gateway(&broker, Some(&arm), &[]), Console::connect(&broker));
    // A program from the pendant, which would run for 100 s.
    arm.state().motion = Some((START + DVec3::Z * 0.1, 0.001));
    console.next("pose");
    assert!(console.refusal_of("stop").contains("the stop will be sent again"));
    wait::until("a second connection drops it too", || arm.state().dropped >= 2);
    arm.state().switch_to_remote();
    wait::until("the arm stops", || arm.state().motion.is_none());
    assert_eq!(arm.state().statements, ["stopl(2.0)"]);
}

#[test]
#[ignore = "cargo xtask test mosquitto"]
fn a_move_on_a_read_only_connection() {
    a_dropped_move_is_refused_and_never_made(Interface::Primary, "Local mode");
}

#[test]
#[ignore = "cargo xtask test mosquitto"]
fn a_move_that_is_dropped_without_a_word() {
    a_dropped_move_is_refused_and_never_made(Interface::Secondary, "did not react");
}

#[test]
#[ignore = "cargo xtask test mosquitto"]
fn a_stop_on_a_read_only_connection() {
    a_dropped_stop_is_sent_again(Interface::Primary);
}

#[test]
#[ignore = "cargo xtask test mosquitto"]
fn a_stop_that_is_dropped_without_a_word() {
    a_dropped_stop_is_sent_again(Interface::Secondary);
}

#[test]
#[ignore = "cargo xtask test mosquitto"]
fn the_arms_own_messages_are_published() {
    let folder = tempdir().unwrap();
    let (broker, arm) = (Mosquitto::open(folder.path()), StandIn::start(START));
    let (_gateway, mut console) = (gateway(&broker, Some(&arm), &[]), Console::connect(&broker));
    console.next("pose");
    arm.state().say("Grüße \"x\"");
    assert_eq!(console.next("message"), json!({"level": "info", "code": null, "text": "Grüße \"x\""}));
    arm.state().raise(153, 1, 2, "off its path");
    assert_eq!(console.next("message"), json!({"level": "warning", "code": "C153A1", "text": "off its path"}));

    arm.state().switch_to_local();
    wait::until("it reconnects", || arm.state().connections == 2);
    console.settled_pose();
    console.jog("close");
    assert_eq!(console.next("message"), json!({"level": "error", "code": "C210A0", "text": ""}));
    assert!(console.next("refused")["reason"].to_string().contains("Local mode"));
    assert!(!arm.state().closed);
}
