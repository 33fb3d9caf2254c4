//! What a crowd hands the renderer in a headset.

use anyhow::Result;
use freerun_harness::project;
use freerun_headset::{Game, Picture};

use crate::path_in;

/// Ahead; then turned to the left and tipped over to one side.
const HEADS: [[f32; 4]; 2] = [[0.0, 0.0, 0.0, 1.0], [0.183, 0.683, 0.183, 0.683]];

#[test]
#[ignore = "cargo xtask test openxr"]
fn culling_draws_fewer_triangles_and_changes_nothing_in_either_eye() -> Result<()> {
    let godot = Game::command(&path_in("GODOT")?, &project::checkout(), "res://tests/fixtures/routes/culling.gd");
    let mut game = Game::in_headset(godot, &path_in("MONADO")?)?;
    game.wait_until("is_in_headset()", 20.0)?;
    for (index, head) in HEADS.into_iter().enumerate() {
        game.input(|devices| devices.head.orientation = head)?;
        let (whole, all) = draw(&mut game, false, 0.0)?;
        let (culled, in_view) = draw(&mut game, true, 0.0)?;
        let (simplified, with_far) = draw(&mut game, true, 20.0)?;
        simplified.save(&path_in("FREERUN_SHOTS")?.join(format!("crowd-{index}.png")))?;
        let figures = format!("triangles: {all} whole, {in_view} culled, {with_far} with a far mesh");
        println!("{figures}");
        assert!(in_view < 0.6 * all && with_far < 0.5 * in_view, "{figures}");
        let changed = |picture: &Picture| picture.pixels.iter().zip(&whole.pixels).filter(|(a, b)| a != b).count();
        assert_eq!(changed(&culled), 0, "pixels that culling changed");
        assert!(changed(&simplified) > 0, "the far mesh should show");
    }
    game.quit().map(drop)
}

/// The picture, and its triangles.
fn draw(game: &mut Game, culls: bool, far_distance: f32) -> Result<(Picture, f32)> {
    game.run(&format!("[scene.crowd.set('cull_to_view', {culls}), scene.crowd.set('far_distance', {far_distance})]"))?;
    game.wait(0.1)?;
    Ok((game.picture()?, game.get("scene.triangles()")?))
}
