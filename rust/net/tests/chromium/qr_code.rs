//! The address as a phone's camera would read it from the screen.

use std::env;
use std::path::Path;

use anyhow::{Context, Result};
use freerun_harness::project;
use freerun_headset::Game;

use crate::{OPERATOR, PATIENCE, SERVE, STAGE};

const MENU: &str = "get_tree().get_first_node_in_group('freerun_menus')";

/// The text of each code on the screen.
fn scan(game: &mut Game, picture_name: Option<&str>) -> Result<Vec<String>> {
    let picture = game.picture()?;
    if let Some(name) = picture_name {
        picture.save(&Path::new(&env::var_os("FREERUN_SHOTS").context("FREERUN_SHOTS is not set")?).join(name))?;
    }
    let (width, height) = (picture.width, picture.pixels.len() / picture.width);
    let mut image = rqrr::PreparedImage::prepare_from_greyscale(width, height, |x, y| picture.pixels[y * width + x][1]);
    Ok(image.detect_grids().iter().filter_map(|grid| Some(grid.decode().ok()?.1)).collect())
}

#[test]
#[ignore = "cargo xtask test chromium"]
fn the_address_can_be_scanned_while_the_menu_shows_it() -> Result<()> {
    let program = env::var_os("GODOT").context("run this with `cargo xtask test chromium`")?;
    let mut godot = Game::command(Path::new(&program), &project::checkout(), STAGE);
    project::add_engine_args(&mut godot, ["--rendering-method", "gl_compatibility"]);
    let mut game = Game::on_screen(godot, [1152, 648])?;
    game.run("scene.add('res://godot-project/connected/operator.tscn', {'port': 0})")?;
    game.wait_until(SERVE, PATIENCE)?;
    let url: String = game.get(&format!("{OPERATOR}.get_url()"))?;
    game.run(&format!("[{MENU}.open(), {MENU}.show_tab('Remote')]"))?;
    game.wait(0.3)?;
    assert_eq!(scan(&mut game, Some("operator-qr-menu.png"))?, [url.as_str()]);

    // In stereo the menu is too small to scan, and a window of its own shows the code.
    let interface = "singleton('XRServer').find_interface('Native mobile')";
    game.run(&format!("[{MENU}.close(), {interface}.set_oversample(0.25), {interface}.initialize()]"))?;
    game.run(&format!("[get_viewport().set_use_xr(true), {MENU}.open()]"))?;
    assert_eq!(scan(&mut game, Some("operator-qr-window.png"))?, [url.as_str()]);
    let window = format!("{OPERATOR}.find_children('', 'Window', false, false)[0]");
    for (step, is_shown) in
        [("show_tab('Body')", false), ("show_tab('Remote')", true), ("close()", false), ("open()", true)]
    {
        game.run(&format!("{MENU}.{step}"))?;
        assert_eq!(game.get::<bool>(&format!("{window}.visible"))?, is_shown, "{step}");
    }
    game.wait_until(SERVE, PATIENCE)?;
    assert!(game.get::<bool>(&format!("not {window}.visible and {OPERATOR}.get_qr_code() == null"))?);

    // With the page off, this opens no socket.
    game.wait_until("scene.press('Let phones connect')", PATIENCE)?;
    assert_eq!(game.get::<String>(&format!("{OPERATOR}.address"))?, "0.0.0.0");
    game.quit().map(drop)
}
