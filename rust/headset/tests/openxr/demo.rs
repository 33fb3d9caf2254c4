use anyhow::Result;
use freerun_harness::project;
use freerun_headset::Game;

use crate::{enter, moves, path_in};

#[test]
#[ignore = "cargo xtask test openxr"]
fn the_player_runs_jumps_and_swings() -> Result<()> {
    let mut game = enter(Game::command(&path_in("GODOT")?, &project::checkout(), ""))?;
    moves::run_jump_and_swing(&mut game, "demo")?;
    let log = game.quit()?;
    assert!(log.contains("headset"), "the player should say that it uses the headset:\n{log}");
    Ok(())
}

/// A place to stand, and a point to look at.
type View = ([f32; 3], [f32; 3]);

/// The busiest of each mode.
const VIEWS: [(&str, &[View]); 6] = [
    ("hub", &[([0.0, 0.0, 4.0], [0.0, 3.0, -18.0])]),
    ("gate", &[([0.0, 0.0, -3.0], [0.0, 6.0, -70.0]), ([0.0, 18.0, -1.5], [0.0, 0.0, -70.0])]),
    ("course", &[([0.0, 0.0, 3.0], [0.0, 2.0, -50.0]), ([0.0, 8.0, -165.0], [0.0, 2.0, -200.0])]),
    ("forest", &[([0.0, 0.0, 2.0], [0.0, 2.0, -20.0])]),
    ("workshop", &[([0.0, 0.0, 4.0], [0.0, 1.5, -13.0])]),
    ("skyway", &[([0.0, 40.0, 3.0], [0.0, 35.0, -50.0])]),
];

#[test]
#[ignore = "cargo xtask test openxr"]
fn every_mode_is_drawn_within_a_standalone_headsets_budget() -> Result<()> {
    freerun_headset::raise_loopback()?;
    let godot = Game::command(&path_in("GODOT")?, &project::checkout(), "");
    let mut game = Game::on_screen(godot, [320, 180])?;
    for (mode, views) in VIEWS {
        // A software renderer takes minutes over the fades.
        game.run("scene.get_viewport().set('disable_3d', true)")?;
        game.wait_until("scene.mode != null and player.blackout == 0", 600.0)?;
        game.run(&format!("scene.call_deferred('go_to', '{mode}')"))?;
        game.wait_until("player.blackout > 0", 5.0)?;
        game.wait_until("player.blackout == 0", 600.0)?;
        game.run("scene.get_viewport().set('disable_3d', false)")?;
        if mode == "gate" {
            // The hardest game's last wave is 13.
            game.run("scene.mode.giants.spawn(13, 0.8)")?;
        }
        for &(feet, at) in views {
            let [feet, at] = [feet, at].map(|[x, y, z]| format!("Vector3({x}, {y}, {z})"));
            game.run(&format!("player.teleport(Transform3D(Basis(), {feet}))"))?;
            game.run(&format!("look({feet} + Vector3(0, 1.65, 0), {at})"))?;
            for menu in ["open", "close"] {
                game.run(&format!("scene.menu.{menu}()"))?;
                game.wait(0.15)?;
                // RENDER_TOTAL_DRAW_CALLS_IN_FRAME and RENDER_TOTAL_PRIMITIVES_IN_FRAME.
                let [draws, triangles]: [f32; 2] =
                    game.get("[singleton('Performance').get_monitor(13), singleton('Performance').get_monitor(12)]")?;
                let figures = format!("{mode} from {feet}, menu {menu}: {draws} draw calls, {triangles} triangles");
                println!("{figures}");
                assert!((5.0..100.0).contains(&draws) && (1e3..3e5).contains(&triangles), "{figures}");
            }
        }
    }
    game.quit().map(drop)
}
