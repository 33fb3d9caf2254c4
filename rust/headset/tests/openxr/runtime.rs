//! What only a real runtime says: which controllers these are, when each pose is for, and which space it is in.

use anyhow::{Context, Result};
use freerun_headset::Game;

pub fn check(game: &mut Game) -> Result<()> {
    assert_eq!(game.get::<String>("player.settings.get_input_label('headset', 'left/grip')")?, "Left squeeze");

    let folder = tempfile::tempdir()?;
    let replay = folder.path().join("stamped.replay");
    game.run(&format!("player.start_recording({:?})", replay.to_string_lossy()))?;
    game.wait(1.0)?;
    game.run("player.stop_recording()")?;
    let text = std::fs::read_to_string(replay)?;
    let interval = |line| serde_json::from_str::<serde_json::Value>(line).ok()?["input"]["timing"]["interval"].as_f64();
    let intervals: Option<Vec<_>> = text.lines().skip(1).map(interval).collect();
    // A slow frame drops ticks, so real time may pass faster than the game's.
    assert!(intervals.context("a tick has no stamp")?.iter().sum::<f64>() > 0.7);

    game.input(|devices| devices.head.orientation = glam::Quat::IDENTITY.to_array())?;
    game.wait(0.3)?;
    let heading = "player.get_head_transform().basis.get_euler().y";
    let before: f32 = game.get(heading)?;
    game.input(|devices| devices.head.orientation = glam::Quat::from_rotation_y(1.0).to_array())?;
    game.wait_until(&format!("abs(angle_difference({heading}, {before})) > 0.9"), 3.0)?;
    game.run("singleton('XRServer').primary_interface.emit_signal('pose_recentered')")?;
    game.wait_until(&format!("abs(angle_difference({heading}, {before})) < 0.01"), 3.0)
}
