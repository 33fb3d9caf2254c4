//! In a world that is turned over, a glide and a slide are the same, turned over.

use freerun_core::input::InputFrame;
use freerun_core::moves::State::{self, Airborne, Glide, Slide};
use glam::{Quat, Vec2, Vec3};

use crate::person::*;

/// Banks down to the floor and lands ducked. Returns the states, and where the head ends, turned back.
fn glide_into_a_slide(turn: Quat) -> (Vec<State>, Vec3) {
    let mut sim = among(&[FLOOR], 90);
    let (floor, _) = sim.scene.physics.bodies.iter().find(|(_, body)| body.is_fixed()).unwrap();
    let place = rapier3d::math::Pose::from_parts(turn * Vec3::NEG_Y * 6.0, turn);
    sim.scene.physics.bodies[floor].set_position(place, true);
    sim.scene.physics.step();
    sim.blade = None;
    sim.player.set_frame_rotation(turn);
    sim.launch(turn * Vec3::NEG_Z * 11.0);
    let input =
        |time| InputFrame { move_stick: Vec2::X, ..ADULT.pose(80.0, [-25.0, 20.0], 0.5 * reach(time - 0.5, 0.4)) };
    let states = play(&mut sim, 4.0, input);
    (states, turn.inverse() * sim.player.head(sim.motion().position).position)
}

#[test]
fn a_glide_into_a_slide_is_the_same_whichever_way_is_up() {
    let (states, upright) = glide_into_a_slide(Quat::IDENTITY);
    assert_eq!(states, [Airborne, Glide, Slide]);
    for turn in [Vec3::Z * 90.0, Vec3::X * 180.0, Vec3::new(40.0, 70.0, -25.0)] {
        let (found, head) = glide_into_a_slide(Quat::from_scaled_axis(turn.map(f32::to_radians)));
        assert!(
            found == states && head.distance(upright) < 0.02,
            "{found:?} to {head}, not {upright}, turned by {turn}"
        );
    }
}
