//! The view's part of a tick: recentring, turning, and keeping the body under the player.

use glam::{Vec2, Vec3};

use crate::character::Character;
use crate::output::Output;
use crate::tick::Tick;
use crate::view::roomscale;

/// Slower than this over the ground, in m/s, the player is standing still.
const STILL: f32 = 0.1;
/// How fast the stick brings a head back out of a wall, in m/s. The view is black meanwhile.
const WAY_OUT_SPEED: f32 = 5.0;
/// Game code that turns the view by more than this many radians (10°) in a tick means it to be seen at once.
const LARGEST_SMOOTH_TURN: f32 = 0.175;

/// Puts the torso over the feet, or the head itself if it would otherwise be in a wall. Returns whether it had to.
pub fn recenter_if_needed(tick: &Tick, character: &mut Character, arrived: bool, out: &mut Output) -> bool {
    let (frame, controls, feet) = (&tick.frame, tick.controls, character.motion.position);
    character.rig.translate(frame, character.rig.easing_velocity(tick) * tick.dt);
    let strayed =
        character.rig.torso(frame, controls, tick.tuning).length() > tick.scaled(tick.tuning.recenter_distance);
    if !(arrived || controls.new_space || strayed) {
        return false;
    }
    let before = character.origin();
    if controls.face_forward {
        character.rig.face_forward(controls.head.heading());
    }
    character.rig.lift = controls.lift;
    character.rig.recenter(controls, tick.tuning);
    let head = character.head_position(tick);
    character.head.look(tick, feet, head);
    character.rig.translate(frame, character.head.way_out(tick, feet, head, f32::INFINITY));
    character.hands_displaced = true;
    out.snap_view(character.origin() * before.inverse());
    true
}

/// Turns about the head: by the stick, with a platform, and by the radians that game code has `asked` for.
pub fn turn(tick: &Tick, character: &mut Character, asked: f32, out: &mut Output) {
    let stick = character.rig.read_stick(tick);
    let rides_along = tick.settings.turn_with_platforms && character.footing.standing;
    let angle = stick.angle + asked + if rides_along { character.footing.spin * tick.dt } else { 0.0 };
    if angle != 0.0 {
        let turn = character.rig.turn_about_head(tick, character.motion.position, angle);
        character.add_turn(turn);
        if stick.is_snap || asked.abs() > LARGEST_SMOOTH_TURN {
            out.snap_view(turn);
        }
    }
}

/// Brings the body after a player who has walked in their room.
pub fn follow_torso(tick: &Tick, character: &mut Character) {
    let Character { motion, footing, rig, .. } = character;
    let (frame, tuning) = (&tick.frame, tick.tuning);
    let is_still = footing.standing
        && character.wish == Vec3::ZERO
        && tick.settings.walk_gain == 0.0
        && frame.flat(motion.velocity - footing.velocity).length() < STILL
        // A body left behind a corner comes round it, rather than leave the view black.
        && !character.head.cut_off;
    let slack = if is_still { tuning.follow_distance_still } else { tuning.follow_distance_moving };
    let torso = rig.torso(frame, tick.controls, tuning);
    if torso.length() > tick.scaled(slack) && !tick.controls.awaits_recenter() {
        let feet = roomscale::follow(tick, motion.position, torso, footing.standing);
        rig.translate(frame, motion.position - feet);
        motion.position = feet;
    }
}

/// Fades a head that is in a wall, and lets the stick bring it out.
pub fn protect_head(tick: &Tick, character: &mut Character) {
    let (feet, head) = (character.motion.position, character.head_position(tick));
    character.head.update(tick, feet, head);
    if tick.controls.move_stick != Vec2::ZERO {
        let step = character.head.way_out(tick, feet, head, tick.scaled(WAY_OUT_SPEED) * tick.dt);
        character.rig.translate(&tick.frame, step);
    }
}
