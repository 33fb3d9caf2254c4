//! Sliding: how it starts, what it does to speed, and how it ends.

use freerun_core::input::InputFrame;

use super::prelude::*;

scenarios![
    a_duck_at_a_run_slides_and_jumps_out_with_its_speed,
    bobbing_looking_down_and_glitches_start_no_slide,
    a_slide_steers_a_little_and_gains_nothing_by_it,
    a_slide_gains_downhill_and_keeps_it_at_the_foot,
    a_slide_passes_under_a_roof_and_leaves_a_way_out,
    landing_ducked_from_a_fall_or_a_swing_slides_on,
    a_slide_is_relative_to_its_floor_and_ice_slows_it_less,
    stairs_are_a_slope_to_a_slide,
];

const FRICTION: f32 = 0.8;

/// Takes the head and hands `depth` down, as a person would in a third of a second.
pub fn duck(depth: f32) -> impl Fn(&mut InputFrame, f32) {
    move |input, time| poses(input).for_each(|pose| pose.position.y -= depth * reach(time, 0.35))
}

/// Has the player at a run on `ground`, with bare hands.
fn run_up(s: &mut Stage, ground: impl IntoIterator<Item = Piece>) {
    s.switch("can_slide", true);
    s.send(Command::Blades { length: 0.0 });
    s.stand_on(ground);
    s.stick(0.0, 1.0);
    s.wait(0.2);
}

/// Has the player crouched by button, with the stick at rest, and drops them at `from`.
fn drop_crouched(s: &mut Stage, from: impl Into<Vec3>, velocity: impl Into<Vec3>) {
    s.switch("can_slide", true);
    s.switch("force_crouch", true);
    s.send(Command::Blades { length: 0.0 });
    s.run(0.1);
    s.throw(from.into() + Vec3::Y * 0.6, velocity);
    s.run(0.05);
    s.until(0.6, |now| now.state == Slide);
}

fn a_duck_at_a_run_slides_and_jumps_out_with_its_speed(s: &mut Stage) {
    run_up(s, [floor()]);
    let down = s.act(0.4, duck(0.5));
    assert_eq!(down.states(), [Grounded, Slide]);
    let start = down.when(|now| now.state == Slide);
    holds!(start.time, < 0.25);
    near!(start.ground_speed(), 5.0, 0.03);
    assert!(start.heard("noise_made") && start.heard("vibrated"));

    s.stick(0.0, 0.0);
    let slide = s.wait(0.6);
    near!(slide.end().ground_speed(), 5.0 - FRICTION * (1.0 - start.time), 0.04);
    holds!(slide.heard("vibrated").len(), >= 8);
    let jump = s.jump(0.5);
    assert_eq!(jump.states(), [Airborne]);
    near!(jump.end().ground_speed(), slide.end().ground_speed(), 0.02);
    assert_eq!(s.wait(0.6).states(), [Airborne, Slide]);
    assert_eq!(s.act(0.5, duck(-0.5)).states(), [Slide, Grounded]);

    s.switch("can_slide", false);
    s.stick(0.0, 1.0);
    assert_eq!(s.wait(0.15).then(s.act(0.4, duck(0.5))).states(), [Grounded]);
}

fn bobbing_looking_down_and_glitches_start_no_slide(s: &mut Stage) {
    run_up(s, [floor()]);
    let bob = s.act(1.2, |input, time| input.head.as_mut().unwrap().position.y += 0.09 * wave(2.5, time));
    // About the base of the neck, which takes the eyes 26 cm down.
    let look = s.act(1.0, |input, time| {
        let turn = Quat::from_rotation_x(-1.3 * (reach(time, 0.3) - reach(time - 0.6, 0.3)));
        let (head, neck) = (input.head.as_mut().unwrap(), vec3(0.0, 0.22, -0.1));
        *head = Pose::new(head.position - neck + turn * neck, turn);
    });
    holds!(look.least(|now| now.head.position.y), < EYES - 0.25);
    let glitches = s.act(1.2, |input, time| {
        if (0.1..0.12).contains(&time) || (0.3..0.5).contains(&time) || time > 0.7 {
            input.head.as_mut().unwrap().position.y -= 0.5;
        }
    });
    assert_eq!(bob.then(look).then(glitches).states(), [Grounded]);
    // From the height that the last glitch has left, a real duck still counts.
    assert_eq!(s.act(0.4, duck(0.4)).end().state, Slide);
}

fn a_slide_steers_a_little_and_gains_nothing_by_it(s: &mut Stage) {
    s.build([floor()]);
    drop_crouched(s, Vec3::ZERO, (0.0, 0.0, -8.0));
    s.stick(1.0, 0.0);
    let (before, end) = (s.now().ground_speed(), s.run(1.0).end().clone());
    near!(end.ground_speed(), before - FRICTION, 0.02);
    let turn = end.velocity.angle_between(Vec3::NEG_Z).to_degrees();
    near!(turn, 22.0, 2.0);
    s.agree("turn", turn, 22.0);
}

fn a_slide_gains_downhill_and_keeps_it_at_the_foot(s: &mut Stage) {
    s.tune("slide_friction", 0.0);
    s.build([floor(), slope(25.0)]);
    drop_crouched(s, (0.0, 7.0 * 25_f32.to_radians().tan(), -7.0), (0.0, -2.0, 4.0));
    let top = s.now();
    let ride = s.until(2.0, |now| now.position.z > 4.0);
    assert_eq!(ride.states(), [Slide]);
    let speed = (top.velocity.length_squared() + 2.0 * GRAVITY * top.position.y).sqrt();
    holds!(speed, > 7.0);
    near!(ride.end().velocity.length(), speed, 0.02 * speed);
}

fn a_slide_passes_under_a_roof_and_leaves_a_way_out(s: &mut Stage) {
    s.tune("slide_friction", 4.0);
    run_up(s, [floor(), block((-3.0, 1.3, -7.0), (3.0, 3.0, -3.0))]);
    let mut trace = s.act(0.4, duck(0.6));
    s.stick(0.0, 0.0);
    trace = trace.then(s.wait(1.0));
    assert_eq!(trace.states(), [Grounded, Slide, Grounded]);
    holds!(trace.end().position.z, < -3.8);
    assert_eq!((trace.most(|now| now.fade), trace.heard("collided").len()), (0.0, 0));

    // Whoever really stands up there sees black, as in any wall. Their body stays low, and the stick gets them out.
    let up = s.act(0.4, duck(-0.6));
    holds!(up.most(|now| now.height), < 1.3);
    s.stick(0.0, 1.0);
    let out = s.wait(1.0);
    assert_eq!((up.end().fade, out.end().fade), (1.0, 0.0));
    holds!(out.end().height, > 1.75);

    // By button, the view stays down for as long as the roof lasts.
    s.tune("slide_friction", FRICTION);
    s.stick(0.0, 0.0);
    drop_crouched(s, (0.0, 0.0, 1.0), (0.0, 0.0, -6.0));
    s.until(1.0, |now| now.position.z < -3.5);
    s.switch("force_crouch", false);
    let under = s.until(1.0, |now| now.position.z < -6.9);
    assert_eq!((under.states(), under.most(|now| now.fade)), (vec![Slide], 0.0));
    near!(s.run(0.6).end().head.position.y, EYES, 0.02);
}

fn landing_ducked_from_a_fall_or_a_swing_slides_on(s: &mut Stage) {
    s.build([floor()]);
    drop_crouched(s, (0.0, 0.0, 20.0), (9.0, -15.0, -12.0));
    near!(s.run(0.1).end().velocity, vec3(9.0, 0.0, -12.0), 0.15);

    s.throw((0.0, 3.0, 5.0), (0.0, 0.0, -6.0));
    s.run(0.0);
    s.attach(RIGHT, (0.0, 10.0, 0.0), None);
    let swing = s.until(1.5, |now| now.position.z < 1.0);
    s.send(Command::Release { side: RIGHT });
    let landing = s.until(1.0, |now| now.state == Slide);
    assert_eq!(swing.end().state, Swing);
    near!(landing.end().ground_speed(), swing.end().ground_speed(), 0.02 * swing.end().ground_speed());
}

fn a_slide_is_relative_to_its_floor_and_ice_slows_it_less(s: &mut Stage) {
    let ice = s.add(Solid { friction: 0.1, ..Solid::new(Kind::Animatable, floor(), Vec3::ZERO) });
    let ride = vec3(6.0, 0.5, 0.0);
    s.set_moving(ice, ride, Vec3::ZERO);
    drop_crouched(s, Vec3::ZERO, ride + Vec3::NEG_Z * 4.0);
    let slide = s.run(1.0);
    assert_eq!(slide.states(), [Slide]);
    near!(slide.end().velocity, ride + Vec3::NEG_Z * (4.0 - 0.1 * FRICTION), 0.03);
    // A rider who only keeps pace with the floor is not sliding.
    s.launch(ride);
    assert_eq!(s.run(0.2).end().state, Grounded);
}

fn stairs_are_a_slope_to_a_slide(s: &mut Stage) {
    s.tune("slide_friction", 0.0);
    // Five steps up, a landing, and five down.
    let step = |n: u8| (0.35 * f32::from(n), 0.18 * f32::from(n + 1));
    let steps = (0..5).map(step).map(|(inset, top)| block((-2.0, 0.0, -9.0 + inset), (2.0, top, -3.0 - inset)));
    s.build(steps.chain([floor()]));
    drop_crouched(s, Vec3::ZERO, (0.0, 0.0, -6.0));
    let over = s.until(3.0, |now| now.position.z < -11.0);
    assert_eq!((over.states(), over.heard("collided").len()), (vec![Slide], 0));
    near!(over.least(Sample::ground_speed), (36.0 - 2.0 * GRAVITY * 0.9).sqrt(), 0.09);
    near!(over.end().ground_speed(), 6.0, 0.12);
    holds!(over.largest_step(|now| now.velocity) / s.dt, < 10.0);
}
