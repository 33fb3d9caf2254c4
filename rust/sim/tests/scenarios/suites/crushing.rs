//! Places with no room: under a press, between two walls, and at the bottom of a V.

use super::prelude::*;

scenarios![
    a_press_of_any_kind_leaves_the_player_on_the_floor,
    a_falling_weight_leaves_the_player_on_the_floor,
    a_closing_wall_leaves_the_player_in_the_room,
    a_lift_leaves_the_player_under_the_ceiling_and_takes_them_back,
    a_push_with_a_way_out_is_no_crush,
    a_head_or_a_teleport_into_a_ceiling_is_no_crush,
    a_v_of_steep_faces_can_be_stood_walked_and_jumped_in,
    a_pit_of_steep_faces_can_be_stood_and_jumped_in,
    a_steep_gully_is_still_a_slide,
];

/// A thin floor, which is the easiest thing to be pressed through.
fn sheet() -> Piece {
    block((-9.0, -0.1, -9.0), (45.0, 0.0, 9.0))
}

fn slab() -> Piece {
    block((-1.5, 0.0, -1.5), (1.5, 2.5, 1.5))
}

#[track_caller]
fn assert_crushed_once_by(trace: &Trace, body: usize) {
    assert_eq!(trace.heard("crushed").iter().map(|crush| crush.body).collect::<Vec<_>>(), [Some(body)]);
}

fn a_press_of_any_kind_leaves_the_player_on_the_floor(s: &mut Stage) {
    s.stand_on([sheet()]);
    let kinds = [Kind::Animatable, Kind::Static, Kind::Frozen];
    for (index, (kind, speed)) in
        kinds.into_iter().flat_map(|kind| [0.5, 3.0, 15.0].map(|speed| (kind, speed))).enumerate()
    {
        let x = index as f32 * 5.0;
        let press = s.add(Solid::new(kind, slab(), (x, 2.1, 0.0)));
        s.throw((x, 0.0, 0.0), Vec3::ZERO);
        s.run(0.1);
        s.set_moving(press, (0.0, -speed, 0.0), Vec3::ZERO);
        let mut trace = s.run(2.0 / speed);
        s.set_moving(press, (0.0, 5.0, 0.0), Vec3::ZERO);
        trace = trace.then(s.run(0.8));
        s.set_moving(press, Vec3::ZERO, Vec3::ZERO);
        // Queries see a static body's move only after the engine's step, which has answered it once by then.
        let allowed = if kind == Kind::Static { 0.01 + speed * s.dt } else { 0.01 };
        holds!((index, trace.most(|now| -now.position.y)), < (index, allowed));
        near!(trace.end().position, Vec3::X * x, 0.01);
        assert_crushed_once_by(&trace, press);
        assert_eq!((trace.states(), trace.most(|now| now.fade), trace.end().fade), (vec![Grounded], 1.0, 0.0));
    }
}

fn a_falling_weight_leaves_the_player_on_the_floor(s: &mut Stage) {
    s.send(Command::Blades { length: 0.0 });
    s.stand_on([sheet()]);
    for (x, mass) in [(0.0, 100.0), (10.0, 1000.0), (20.0, 1e5)] {
        s.throw((x, 0.0, 0.0), Vec3::ZERO);
        let weight = s.add(Solid::new(Kind::Prop, slab(), (x, 3.0, 0.0)).weighing(mass));
        let trace = s.run(1.5);
        holds!(trace.most(|now| -now.position.y), < 0.3);
        near!(trace.end().position.y, 0.0, 0.01);
        assert_crushed_once_by(&trace, weight);
    }
}

fn a_closing_wall_leaves_the_player_in_the_room(s: &mut Stage) {
    s.stand_on([sheet(), block((1.0, 0.0, -9.0), (1.05, 3.0, 9.0))]);
    for (z, speed) in [(0.0, 1.0), (5.0, 6.0)] {
        s.throw((0.0, 0.0, z), Vec3::ZERO);
        let wall = s.add(Solid::new(Kind::Animatable, slab(), (-2.0, 0.01, z)));
        s.run(0.1);
        s.set_moving(wall, (speed, 0.0, 0.0), Vec3::ZERO);
        let mut trace = s.run(1.45 / speed);
        s.set_moving(wall, (-2.0, 0.0, 0.0), Vec3::ZERO);
        trace = trace.then(s.run(0.8));
        holds!(trace.most(|now| now.position.x), < 0.7);
        near!(trace.end().position.y, 0.0, 0.005);
        assert_crushed_once_by(&trace, wall);
        // It is solid again.
        s.set_moving(wall, Vec3::ZERO, Vec3::ZERO);
        s.stick(-1.0, 0.0);
        let walk = s.run(0.7);
        s.stick(0.0, 0.0);
        near!(walk.end().position.x, walk.end().bodies[wall].pose.position.x + 1.83, 0.02);
    }
}

fn a_lift_leaves_the_player_under_the_ceiling_and_takes_them_back(s: &mut Stage) {
    s.send(Command::Blades { length: 0.0 });
    s.build([sheet().moved((0.0, 2.6, 0.0))]);
    for (x, speed) in [(0.0, 1.0), (10.0, 4.0)] {
        let lift = s.add(Solid::new(Kind::Animatable, slab(), (x, -2.5, 0.0)));
        s.throw((x, 0.0, 0.0), Vec3::ZERO);
        s.run(0.1);
        s.set_moving(lift, (0.0, speed, 0.0), Vec3::ZERO);
        let mut trace = s.run(1.6 / speed);
        s.set_moving(lift, (0.0, -2.0, 0.0), Vec3::ZERO);
        trace = trace.then(s.run(1.0));
        s.set_moving(lift, Vec3::ZERO, Vec3::ZERO);
        trace = trace.then(s.run(0.4));
        holds!(trace.most(|now| now.position.y + now.height), < 2.51);
        near!(trace.end().position.y, trace.end().bodies[lift].pose.position.y + 2.5, 0.01);
        assert_crushed_once_by(&trace, lift);
    }
}

fn a_push_with_a_way_out_is_no_crush(s: &mut Stage) {
    // Along a corridor that is just wide enough, and out from under a press that is slanted.
    s.stand_on([sheet(), block((-9.0, 0.0, 0.35), (9.0, 3.0, 0.5)), block((-9.0, 0.0, -0.55), (9.0, 3.0, -0.4))]);
    let piston = s.add(Solid::new(Kind::Animatable, block((-1.0, 0.1, -0.3), (0.0, 2.0, 0.3)), (-0.5, 0.0, 0.0)));
    s.set_moving(piston, (2.0, 0.0, 0.0), Vec3::ZERO);
    let mut trace = s.run(1.0);
    holds!(trace.end().position.x, > 1.7);
    s.throw((30.0, 0.0, 0.0), Vec3::ZERO);
    let press = s.add(Solid::new(
        Kind::Animatable,
        block((-4.0, 0.0, -3.0), (4.0, 0.5, 3.0)).turned(Vec3::Z, 45.0),
        (30.0, 2.2, 0.0),
    ));
    s.set_moving(press, (0.0, -1.0, 0.0), Vec3::ZERO);
    trace = trace.then(s.run(1.2));
    holds!(trace.end().position.x, > 30.8);
    assert_eq!((trace.heard("crushed").len(), trace.states()), (0, vec![Grounded]));
}

/// Or the player could walk through any wall that is part of that ceiling's body.
fn a_head_or_a_teleport_into_a_ceiling_is_no_crush(s: &mut Stage) {
    s.build([sheet().moved((0.0, 1.6, 0.0))]);
    s.input.head.as_mut().unwrap().position.y = 1.1;
    s.stand_on([sheet()]);
    let mut trace = s.run(0.1);
    for seconds in [0.0, 0.1, 1.0] {
        trace = trace.then(s.walk(Vec3::Y * 0.45, seconds)).then(s.run(0.2));
        trace = trace.then(s.walk(Vec3::NEG_Y * 0.45, 0.5)).then(s.run(0.2));
    }
    s.throw((0.0, 0.0, 9.5), Vec3::ZERO);
    s.walk(Vec3::Y * 0.55, 0.1);
    s.throw((0.0, 0.0, 5.0), Vec3::ZERO);
    assert_eq!(trace.then(s.run(0.5)).heard("crushed").len(), 0);
}

/// A face through the origin that rises at `degrees` towards `heading`.
fn face(degrees: f32, heading: f32) -> Piece {
    block((-15.0, -1.0, -9.0), (15.0, 0.0, 2.0)).turned(Vec3::X, degrees).turned(Vec3::Y, heading)
}

fn a_v_of_steep_faces_can_be_stood_walked_and_jumped_in(s: &mut Stage) {
    s.send(Command::Blades { length: 0.0 });
    for (index, [left, right]) in [[55.0, 55.0], [75.0, 75.0], [83.0, 83.0], [60.0, 90.0]].into_iter().enumerate() {
        let at = Vec3::X * 40.0 * index as f32;
        s.build([face(left, 90.0).moved(at), face(right, -90.0).moved(at)]);
        s.throw(at + vec3(if right == 90.0 { -0.4 } else { 0.0 }, 3.0, 0.0), Vec3::ZERO);
        assert_eq!(s.run(1.5).end().state, Grounded, "{left}°");
        s.stick(0.0, 1.0);
        let walk = s.run(0.6);
        near!(walk.end().ground_speed(), 5.0, 0.1);
        s.stick(0.0, 0.0);
        let rest = s.run(0.8);
        assert_eq!(walk.then(Trace(rest.0.clone())).states(), [Grounded], "{left}°");
        holds!(rest.after(0.2).wander(|now| now.position), < 0.005);
        holds!(s.jump(1.3).most(|now| now.position.y) - rest.end().position.y, > 0.9);
    }
}

fn a_pit_of_steep_faces_can_be_stood_and_jumped_in(s: &mut Stage) {
    s.send(Command::Blades { length: 0.0 });
    for (index, (sides, degrees)) in [(3, 60.0), (4, 72.0), (6, 78.0)].into_iter().enumerate() {
        let at = Vec3::X * 60.0 * index as f32;
        s.build((0..sides).map(|side| face(degrees, 360.0 * side as f32 / sides as f32).moved(at)));
        s.throw(at + vec3(0.1, 3.0, 0.05), Vec3::ZERO);
        let rest = s.run(2.0).after(1.5);
        assert_eq!(rest.states(), [Grounded], "{sides} sides");
        holds!(rest.wander(|now| now.position), < 0.005);
        holds!(s.jump(0.6).most(|now| now.position.y) - rest.end().position.y, > 0.9);
    }
}

fn a_steep_gully_is_still_a_slide(s: &mut Stage) {
    s.send(Command::Blades { length: 0.0 });
    s.build([face(70.0, 90.0), face(70.0, -90.0)].map(|face| face.turned(Vec3::X, 55.0)));
    s.throw((0.0, 1.0, 0.0), Vec3::ZERO);
    let slide = s.run(1.2);
    assert_eq!(slide.states(), [Airborne]);
    holds!(slide.end().velocity.length(), > 7.0);
}
