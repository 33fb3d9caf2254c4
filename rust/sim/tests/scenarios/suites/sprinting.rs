//! The sprint button and the arm jump.

use freerun_core::input::InputFrame;
use freerun_core::settings::Action;
use freerun_core::tracking::ActionInput;

use super::prelude::*;
use super::sliding::duck;

scenarios![
    a_sprint_is_held_or_tapped_and_carries_into_a_jump_and_a_slide,
    thrown_arms_jump_and_a_reach_a_slash_or_a_glitch_does_not,
];

/// Holds the sprint button for `seconds`, and lets half a second pass in all.
fn press(s: &mut Stage, seconds: f32) -> Trace {
    s.act(0.5, |input, time| {
        input.actions.set(Action::Sprint, ActionInput { pressed: time < seconds, ..ActionInput::default() });
    })
}

fn a_sprint_is_held_or_tapped_and_carries_into_a_jump_and_a_slide(s: &mut Stage) {
    s.stand_on([floor().moved((0.0, 0.0, -30.0))]);
    s.stick(0.0, 1.0);
    near!(press(s, 0.1).most(Sample::ground_speed), 5.0, 0.01);
    s.switch("can_sprint", true);
    s.switch("can_slide", true);
    s.run(0.05);
    near!(press(s, 0.4).most(Sample::ground_speed), 8.0, 0.01);
    near!(s.wait(0.3).end().ground_speed(), 5.0, 0.06);

    near!(press(s, 0.1).end().ground_speed(), 8.0, 0.01);
    let jump = s.jump(1.1);
    assert_eq!(jump.states(), [Airborne, Grounded]);
    near!(jump.least(Sample::ground_speed), 8.0, 0.02);
    near!(s.act(0.4, duck(0.5)).when(|now| now.state == Slide).ground_speed(), 8.0, 0.03);
    near!(s.act(0.5, duck(-0.5)).end().ground_speed(), 8.0, 0.01);

    s.stick(0.0, 0.0);
    s.wait(0.7);
    s.stick(0.0, 1.0);
    near!(s.wait(0.3).end().ground_speed(), 5.0, 0.01);
}

/// Swings straight arms from 60° below the shoulders to 70° above in `seconds`. The wrists turn by `flick` more.
fn raise(sides: &'static [usize], seconds: f32, flick: f32) -> impl Fn(&mut InputFrame, f32) {
    move |input, time| {
        for side in [LEFT, RIGHT] {
            let done = if sides.contains(&side) { reach(time - 0.1 - 0.03 * side as f32, seconds) } else { 0.0 };
            let mut pose = straight_arm(Quat::from_rotation_x((130.0 * done - 60.0).to_radians()));
            pose.position.x *= [-1.0, 1.0][side];
            put_hand(input, side, Pose::new(pose.position, pose.rotation * Quat::from_rotation_x(flick * done)));
        }
    }
}

fn thrown_arms_jump_and_a_reach_a_slash_or_a_glitch_does_not(s: &mut Stage) {
    s.stand_on([floor()]);
    assert_eq!(s.act(0.5, raise(&[LEFT, RIGHT], 0.35, 0.0)).states(), [Grounded]);
    s.choose("arm_jump", true);
    let others = [
        s.act(0.9, raise(&[LEFT, RIGHT], 0.7, 0.0)),
        s.act(0.5, raise(&[RIGHT], 0.35, 0.0)),
        s.act(0.5, raise(&[LEFT, RIGHT], 0.3, 2.0)),
        s.act(0.4, |input, time| {
            raise(&[], 1.0, 0.0)(input, time);
            [LEFT, RIGHT].into_iter().for_each(|side| move_hand(input, side, Vec3::Y * f32::from(time > 0.2)));
        }),
    ];
    assert_eq!(others.map(|trace| trace.heard("jumped").len()), [0; 4]);

    let jump = s.act(1.5, raise(&[LEFT, RIGHT], 0.35, 0.0));
    assert_eq!((jump.states(), jump.heard("jumped").len()), (vec![Grounded, Airborne, Grounded], 1));
    holds!(jump.when(|now| now.state == Airborne).time, < 0.45);
    near!(jump.most(|now| now.position.y), 1.2, 0.02);
    s.switch("can_jump", false);
    assert_eq!(s.act(0.5, raise(&[LEFT, RIGHT], 0.35, 0.0)).states(), [Grounded]);
}
