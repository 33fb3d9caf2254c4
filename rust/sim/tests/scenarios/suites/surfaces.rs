//! What works on any rigid body: exceptions, damping, friction, bounce, and news of collisions.

use super::prelude::*;

scenarios![
    passes_through_an_excepted_wall_and_floor_but_still_cuts_them,
    damping_gives_a_terminal_speed,
    damping_does_not_drag_a_rider_off_a_platform,
    ice_slows_starting_and_stopping_by_its_friction,
    slides_down_a_slope_that_is_steeper_than_its_friction,
    a_trampoline_returns_its_share_of_the_fall,
    a_bouncy_wall_returns_its_share_of_the_speed,
    a_collision_with_a_wall_is_told_once_with_its_speed,
    air_control_is_relative_to_the_platform_jumped_from,
    a_character_at_arms_length_shoves_nobody,
];

fn passes_through_an_excepted_wall_and_floor_but_still_cuts_them(s: &mut Stage) {
    let ground = s.build([floor()]);
    let wall = s.build([block((-9.0, 0.0, -3.5), (9.0, 4.0, -3.0))]);
    s.run(0.1);
    s.send(Command::Except { body: wall, on: true });
    s.stick(0.0, 1.0);
    let through = s.run(1.2).after(0.15);
    near!(through.least(Sample::ground_speed), 5.0, 0.02);
    assert_eq!((through.most(|now| now.fade), through.heard("collided").len()), (0.0, 0));
    assert!(through.heard("hit").iter().any(|hit| hit.body == Some(wall)));

    s.send(Command::Except { body: wall, on: false });
    s.stick(0.0, -1.0);
    near!(s.run(1.5).end().position.z, -3.83, 0.02);
    s.stick(0.0, 0.0);
    s.send(Command::Except { body: ground, on: true });
    holds!(s.run(1.0).end().position.y, < -4.0);
}

fn damping_gives_a_terminal_speed(s: &mut Stage) {
    for damping in [1.5, 3.0, 8.0] {
        s.send(Command::Damp { damping });
        s.run(0.05);
        s.throw((0.0, 0.0, 0.0), (4.0, 0.0, 0.0));
        let end = s.run(5.0 / damping).end().velocity;
        // Engines take a tick's damping off in one step, as the player does.
        near!(end.y, -GRAVITY / damping * (1.0 - damping * s.dt), 0.02 * GRAVITY / damping);
        holds!(end.x.abs(), < 0.04);
    }
    s.send(Command::Damp { damping: 0.0 });
    s.run(0.1);
    s.launch((4.0, 0.0, 0.0));
    near!(s.run(1.0).end().velocity, vec3(4.0, -GRAVITY, 0.0), 0.002);
}

fn deck(s: &mut Stage) -> usize {
    let deck = s.add(Solid::new(Kind::Animatable, block((-20.0, -0.5, -20.0), (20.0, 0.0, 20.0)), Vec3::ZERO));
    s.run(0.1);
    deck
}

fn damping_does_not_drag_a_rider_off_a_platform(s: &mut Stage) {
    let deck = deck(s);
    s.send(Command::Damp { damping: 5.0 });
    s.set_moving(deck, (4.0, 0.0, 0.0), Vec3::ZERO);
    holds!(s.run(1.0).after(0.1).wander(|now| now.bodies[deck].pose.to_local(now.position)), < 0.01);
}

fn ice_slows_starting_and_stopping_by_its_friction(s: &mut Stage) {
    for (x, friction) in [(0.0, 0.03), (100.0, 0.1)] {
        s.add(Solid { friction, ..Solid::fixed(floor().moved((x, 0.0, 0.0))) });
        s.throw((x, 0.0, 0.0), Vec3::ZERO);
        s.stick(0.0, 0.0);
        s.run(0.1);
        s.stick(0.0, 1.0);
        near!(s.run(1.0).end().ground_speed(), friction * GRAVITY, 0.06 * friction * GRAVITY);
        s.stick(0.0, 0.0);
        s.launch((8.0, 0.0, 0.0));
        let slide = s.run(1.0);
        assert_eq!(slide.states(), [Grounded]);
        near!(8.0 - slide.end().ground_speed(), friction * GRAVITY, 0.06 * friction * GRAVITY);
    }
}

fn slides_down_a_slope_that_is_steeper_than_its_friction(s: &mut Stage) {
    for (x, friction, speed) in [(0.0, 0.05, GRAVITY * (0.342 - 0.05)), (100.0, 0.5, 0.0)] {
        s.add(Solid { friction, ..Solid::fixed(slope(20.0).moved((x, 0.0, 0.0))) });
        s.throw((x, 0.0, 0.0), Vec3::ZERO);
        near!(s.run(1.0).end().velocity.length(), speed, 0.06);
    }
}

fn a_trampoline_returns_its_share_of_the_fall(s: &mut Stage) {
    s.send(Command::Blades { length: 0.0 });
    for (x, bounce, height) in [(0.0, 0.9, 3.0), (100.0, 0.6, 8.0), (200.0, 1.0, 1.0)] {
        s.add(Solid { bounce, ..Solid::fixed(floor().moved((x, 0.0, 0.0))) });
        s.throw((x, height, 0.0), (2.0, 0.0, 0.0));
        s.until(2.0, |now| now.heard("landed"));
        let flight = s.until(2.0, |now| now.velocity.y < 0.0);
        let top = flight.most(|now| now.position.y);
        holds!(top, < height * bounce * bounce * 1.02);
        holds!(top, > height * bounce * bounce * 0.98);
        near!(flight.end().velocity.x, 2.0, 0.02);
    }
}

fn a_bouncy_wall_returns_its_share_of_the_speed(s: &mut Stage) {
    s.add(Solid { bounce: 0.8, ..Solid::fixed(block((3.0, -50.0, -50.0), (4.0, 50.0, 50.0))) });
    for speed in [4.0, 11.0, 25.0] {
        s.throw(Vec3::ZERO, (speed, 0.0, 3.0));
        s.until(1.0, |now| now.heard("collided"));
        near!(flat(s.run(0.1).end().velocity), vec3(-0.8 * speed, 0.0, 3.0), 0.05);
    }
}

fn a_collision_with_a_wall_is_told_once_with_its_speed(s: &mut Stage) {
    s.build([floor()]);
    let wall = s.build([block((-9.0, 0.0, -4.0), (9.0, 4.0, -3.0))]);
    for (push, speed) in [(1.0, 5.0), (0.575, 2.5)] {
        s.throw(Vec3::ZERO, Vec3::ZERO);
        s.stick(0.0, push);
        let run = s.run(2.0);
        let [collision] = run.heard("collided")[..] else { panic!("{:?}", run.heard("collided")) };
        assert_eq!(collision.body, Some(wall));
        near!(collision.amount, speed, 0.05);
        near!(collision.normal, Vec3::Z, 0.01);
        near!(collision.point.z, -3.0, 0.01);
    }
    // Neither running along it nor landing is a collision.
    s.stick(0.9, 0.3);
    assert_eq!(s.run(0.3).then(s.jump(1.2)).heard("collided").len(), 0);
}

fn air_control_is_relative_to_the_platform_jumped_from(s: &mut Stage) {
    let deck = deck(s);
    let travels = [Vec3::ZERO, Vec3::NEG_Z * 10.0, Vec3::Z * 20.0, Vec3::X * 7.0].map(|velocity| {
        s.stick(0.0, 0.0);
        s.set_moving(deck, velocity, Vec3::ZERO);
        s.run(0.3);
        let takeoff = s.jump(0.05);
        s.stick(0.0, 1.0);
        let flight = s.run(0.8);
        s.stick(0.0, 0.0);
        s.run(0.4);
        let [from, to] = [takeoff.end(), flight.end()].map(|now| now.bodies[deck].pose.to_local(now.position));
        flat(to - from)
    });
    holds!(travels[0].length(), > 3.0);
    travels.into_iter().for_each(|travel| near!(travel, travels[0], 0.02));
}

/// A character stops short by itself, and its last step still shows as its velocity.
fn a_character_at_arms_length_shoves_nobody(s: &mut Stage) {
    s.stand_on([floor()]);
    let character = s.add(Solid::new(Kind::Character, pillar(0.3, 1.8, 8), (-0.7, 0.95, 0.0)));
    s.set_moving(character, (0.5, 0.0, 0.0), Vec3::ZERO);
    let approach = s.run(0.155);
    holds!(approach.end().bodies[character].pose.position.x, > -0.63);
    holds!(approach.most(|now| now.position.length()), < 0.002);
}
