//! The designer's switches: each ends its own move, and no other.

use super::prelude::*;

scenarios![
    each_wall_and_air_move_has_its_own_switch,
    climbing_and_mantling_have_their_own_switches,
    a_move_ends_when_it_is_switched_off,
    a_grip_that_is_off_neither_climbs_nor_reels,
];

const SWITCHES: [&str; 5] = ["can_jump", "can_wall_run", "can_wall_slide", "can_wall_jump", "can_stomp"];

/// Its face is 0.4 m to the right of the origin.
fn wall() -> Piece {
    block((0.4, -1.0, -40.0), (1.4, 30.0, 40.0))
}

/// Tries each of the `SWITCHES`' moves, and says which happened.
fn try_moves(s: &mut Stage) -> [bool; 5] {
    s.stick(0.0, 0.0);
    s.throw((-5.0, 0.0, 0.0), Vec3::ZERO);
    s.run(0.2);
    let jumped = !s.jump(0.4).heard("jumped").is_empty();
    s.throw((0.0, 10.0, 0.0), (0.0, 0.0, -6.0));
    s.stick(0.5, 0.85);
    let ran = s.run(0.5).states().contains(&WallRun);
    s.throw((0.0, 20.0, 0.0), Vec3::ZERO);
    s.stick(1.0, 0.0);
    let slid = s.run(0.6).states().contains(&WallSlide);
    let wall_jumped = s.jump(0.3).heard("jumped").iter().any(|jump| jump.flag);
    s.stick(0.0, 0.0);
    s.throw((-5.0, 20.0, 0.0), Vec3::ZERO);
    let stomped = s.play(0.1, |input, time| input.stomp = time == 0.0).states().contains(&Stomp);
    [jumped, ran, slid, wall_jumped, stomped]
}

fn each_wall_and_air_move_has_its_own_switch(s: &mut Stage) {
    s.stand_on([floor(), wall()]);
    assert_eq!(try_moves(s), [true; 5]);
    for off in SWITCHES {
        s.switch(off, false);
        assert_eq!(try_moves(s), SWITCHES.map(|name| name != off), "{off}");
        s.switch(off, true);
    }
}

/// Grips at `height` with the feet at `x`, and pulls down. Returns how high the player gets.
fn pull_down(s: &mut Stage, x: f32, height: f32) -> f32 {
    s.input.hands[RIGHT].grip = false;
    s.throw((x, 0.0, 0.0), Vec3::ZERO);
    place_hand(&mut s.input, RIGHT, (0.2, height, -0.4));
    s.run(0.2);
    s.input.hands[RIGHT].grip = true;
    s.run(0.05);
    s.reach(RIGHT, Vec3::NEG_Y * 0.4, 0.25);
    s.run(0.9).end().position.y
}

fn climbing_and_mantling_have_their_own_switches(s: &mut Stage) {
    s.build([floor(), block((-2.0, 0.0, -3.0), (2.0, 2.0, -0.45))]);
    s.add(Solid::fixed(block((8.0, 0.0, -3.0), (12.0, 9.0, -0.45))).in_group("freerun_climbable"));
    for (climb, mantle, on_wall, on_ledge) in
        [(true, true, 0.4, 2.0), (false, true, 0.0, 2.0), (true, false, 0.4, 0.4), (false, false, 0.0, 0.0)]
    {
        s.switch("can_climb", climb);
        s.switch("can_mantle", mantle);
        near!(pull_down(s, 10.0, 1.8), on_wall, 0.03);
        near!(pull_down(s, 0.0, 2.02), on_ledge, 0.03);
    }
}

fn a_move_ends_when_it_is_switched_off(s: &mut Stage) {
    s.build([floor(), wall()]);
    s.add(Solid::fixed(block((-12.0, 0.0, -3.0), (-8.0, 9.0, -0.45))).in_group("freerun_climbable"));
    near!(pull_down(s, -10.0, 1.8), 0.4, 0.03);
    s.switch("can_climb", false);
    let fall = s.run(0.5);
    assert_eq!((fall.heard("let_go").len(), fall.end().state), (1, Grounded));

    s.throw((0.0, 10.0, 0.0), (0.0, 0.0, -6.0));
    s.stick(0.5, 0.85);
    assert_eq!(s.run(0.3).end().state, WallRun);
    s.switch("can_wall_run", false);
    assert!(!s.run(0.2).states().contains(&WallRun));
}

fn a_grip_that_is_off_neither_climbs_nor_reels(s: &mut Stage) {
    s.build([floor(), block((-2.0, 0.0, -3.0), (2.0, 2.0, -0.45))]);
    s.switch("can_grip", false);
    near!(pull_down(s, 0.0, 2.02), 0.0, 0.001);
    s.attach(RIGHT, (0.0, 12.0, 2.0), None);
    near!(s.run(0.6).end().position.y, 0.0, 0.001);
    s.switch("can_grip", true);
    holds!(s.run(0.6).end().position.y, > 2.0);
}
