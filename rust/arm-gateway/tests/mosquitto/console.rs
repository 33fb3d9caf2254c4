//! The whole chain: a player at the console, the broker, the gateway, the stand-in, and back to the model arm.

use anyhow::Result;
use freerun_harness::mosquitto::Mosquitto;
use freerun_harness::wait;
use freerun_headset::Game;
use glam::DVec3;

use crate::stand_in::StandIn;
use crate::{Console, START, gateway};

const CONSOLE: &str = "scene.get_node('ArmConsole')";

fn key(name: &str) -> String {
    let origin = "player.get_node('XROrigin3D').global_transform.affine_inverse()";
    format!("({origin} * {CONSOLE}.get_node('Keys/{name}').global_position)")
}

/// Brings the right hand down on a key, and takes it away.
fn touch(game: &mut Game, name: &str) -> Result<()> {
    for height in [0.25, 0.02, 0.25] {
        let hand = format!("Transform3D(Basis(), {} + Vector3(0, {height}, 0))", key(name));
        game.run(&format!("player.inject_input({{'right_hand': {hand}}})"))?;
        game.wait(0.15)?;
    }
    Ok(())
}

/// Looks at a key and clicks, as on the desktop.
fn click(game: &mut Game, name: &str) -> Result<()> {
    let head = format!("Transform3D(Basis(), Vector3(0, 1.65, 0)).looking_at({})", key(name));
    for trigger in [false, true, false] {
        game.run(&format!("player.inject_input({{'head': {head}, 'left_trigger': {trigger}}})"))?;
        game.wait(0.1)?;
    }
    Ok(())
}

#[test]
#[ignore = "cargo xtask test mosquitto"]
fn each_key_drives_the_stand_in_and_the_model_follows() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (broker, arm) = (Mosquitto::open(folder.path()), StandIn::start(START));
    let (_gateway, mut watcher) = (gateway(&broker, Some(&arm), &["--speed", "0.25"]), Console::connect(&broker));
    let mut game =
        Game::headless("res://tests/fixtures/connected/stage.gd", &[&format!("--broker=127.0.0.1:{}", broker.port)])?;
    game.run("scene.add('res://godot-project/connected/arm_console.tscn', {'position': Vector3(0.36, 0, -0.95)})")?;
    let shows = |text: &str| format!("{CONSOLE}.get_node('Screen/Text').text.contains('{text}')");
    game.wait_until(&shows("LIVE ARM"), 30.0)?;

    watcher.settled_pose();
    click(&mut game, "Down")?;
    game.wait_until(&shows("Refused: that leads outside the workspace"), 30.0)?;

    let mut expected = START;
    let moves = [
        ("Up", DVec3::Z),
        ("Left", DVec3::Y),
        ("Forward", DVec3::X),
        ("Down", DVec3::NEG_Z),
        ("Right", DVec3::NEG_Y),
        ("Backward", DVec3::NEG_X),
    ];
    for (name, direction) in moves {
        touch(&mut game, name)?;
        expected += direction * 0.05;
        wait::until(name, || arm.state().position.distance(expected) < 1e-6);
        let tip = format!("Vector3({}, {}, {})", -expected.y, expected.z, -expected.x);
        game.wait_until(&format!("{CONSOLE}.get_node('Arm').tip.distance_to({tip}) < 0.005"), 30.0)?;
    }
    for (name, closed) in [("Close", true), ("Open", false)] {
        touch(&mut game, name)?;
        game.wait_until(&format!("{CONSOLE}.get_node('Arm').closed == {closed}"), 30.0)?;
        assert_eq!(arm.state().closed, closed);
    }
    assert_eq!(arm.state().statements.len(), 8, "one touch is one command");

    arm.state().raise(153, 1, 2, "off its path");
    game.wait_until(&shows("Arm: C153A1 off its path"), 30.0)?;

    touch(&mut game, "Link")?;
    game.wait_until(&shows("Press Link"), 5.0)?;
    game.quit().map(drop)
}
