//! Plays with the controllers alone. The level needs open floor ahead, and something overhead to hook.

use std::collections::HashSet;
use std::f32::consts::TAU;

use anyhow::{Context, Result, ensure};
use freerun_headset::{Game, Picture};
use glam::{Quat, Vec3};

use crate::path_in;

const ORIGIN: &str = "singleton('XRServer').world_origin";

pub fn run_jump_and_swing(game: &mut Game, name: &str) -> Result<()> {
    run(game).context("running")?;
    jump(game).context("jumping")?;
    swing(game, name).context("swinging")
}

fn run(game: &mut Game) -> Result<()> {
    let start = position(game)?;
    let forward: Vec3 = game.get(&format!("-{ORIGIN}.basis.z"))?;
    game.input(|devices| devices.left.stick = [0.0, 1.0])?;
    let progress = format!("(player.global_position - Vector3{:?}).dot(Vector3{:?})", xyz(start), xyz(forward));
    game.wait_until(&format!("{progress} > 2 and player.linear_velocity.length() > 3"), 5.0)?;
    game.input(|devices| devices.left.stick = [0.0, 0.0])?;
    game.wait_until("player.get_state() == 'grounded' and player.linear_velocity.length() < 0.1", 5.0)
}

fn jump(game: &mut Game) -> Result<()> {
    let floor = position(game)?.y;
    game.input(|devices| devices.right.a = true)?;
    game.wait_until(&format!("player.get_state() == 'airborne' and player.global_position.y > {floor} + 0.5"), 3.0)?;
    game.input(|devices| devices.right.a = false)?;
    game.wait_until("player.get_state() == 'grounded'", 5.0)
}

fn swing(game: &mut Game, name: &str) -> Result<()> {
    let start = position(game)?;
    let aim = find_anchor(game)?;
    game.input(|devices| {
        devices.right.pose.orientation = aim.to_array();
        devices.head.orientation = Quat::IDENTITY.slerp(aim, 0.5).to_array();
    })?;
    game.wait(0.3)?;
    game.input(|devices| devices.right.trigger = 1.0)?;
    game.wait_until("player.get_grapple(1).is_attached()", 3.0)?;

    // The game runs on while its picture is taken, so the rope is sure to be in view only now.
    game.wait(0.2)?;
    let picture = game.picture()?;
    picture.save(&path_in("FREERUN_SHOTS")?.join(format!("openxr-{name}.png")))?;
    check_stereo(&picture)?;

    ensure!(!game.get::<bool>("player.get_grapple(1).is_reeling()")?, "merely holding the controller reels");

    // Reel off the floor, then hang: only the rope can keep the player up and moving for longer than a fall takes.
    game.input(|devices| devices.right.grip = 1.0)?;
    game.wait_until(&format!("player.get_state() == 'swing' and player.global_position.y > {} + 1.5", start.y), 5.0)?;
    game.input(|devices| devices.right.grip = 0.0)?;
    let carried = format!("(player.global_position - Vector3{:?}).slide(Vector3(0, 1, 0)).length()", xyz(start));
    game.wait_until(&format!("player.get_state() == 'swing' and {carried} > 2"), 5.0)?;

    game.input(|devices| devices.right.trigger = 0.0)?;
    game.wait_until("not player.get_grapple(1).is_attached()", 3.0)
}

/// The steepest turn of the right controller that points it at a surface a rope's length away.
fn find_anchor(game: &mut Game) -> Result<Quat> {
    let hand = Vec3::from(freerun_headset::Devices::default().right.pose.position);
    for pitch in [60.0_f32, 50.0, 40.0, 30.0] {
        let aims = [0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6]
            .map(|hour| Quat::from_rotation_y(hour as f32 * TAU / 12.0) * Quat::from_rotation_x(pitch.to_radians()));
        let rays = aims.map(|aim| {
            let (from, along) = (xyz(hand), xyz(aim * Vec3::NEG_Z));
            format!("ray_length({ORIGIN} * Vector3{from:?}, {ORIGIN}.basis * Vector3{along:?}, 99)")
        });
        let lengths: Vec<f32> = game.get(&format!("[{}]", rays.join(", ")))?;
        if let Some(index) = lengths.iter().position(|length| (6.0..25.0).contains(length)) {
            return Ok(aims[index]);
        }
    }
    anyhow::bail!("there is nothing overhead between 6 and 25 m away")
}

fn check_stereo(picture: &Picture) -> Result<()> {
    let [left, right] = picture.halves();
    for eye in [&left, &right] {
        ensure!(eye.pixels.iter().collect::<HashSet<_>>().len() > 50, "an eye shows a blank picture");
        let is_rope = |pixel: &&[u8; 3]| pixel[0] > 120 && pixel[1].max(pixel[2]) < pixel[0] / 5;
        ensure!(eye.pixels.iter().filter(is_rope).count() > 20, "an eye shows no taut rope");
    }
    ensure!(left.pixels != right.pixels, "both eyes show the same picture");
    Ok(())
}

fn position(game: &mut Game) -> Result<Vec3> {
    game.get("player.global_position")
}

/// Prints as the arguments of a `Vector3`.
fn xyz(vector: Vec3) -> (f32, f32, f32) {
    vector.into()
}
