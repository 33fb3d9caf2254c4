//! The velocity with which a prop leaves the hand. All motion is synthetic.

use super::prelude::*;

scenarios![
    a_throw_has_the_peak_velocity_however_it_is_timed,
    a_throw_adds_the_players_own_velocity,
    a_glitch_or_a_brisk_putting_down_throws_nothing,
    a_heavy_prop_is_thrown_less_far,
];

/// From the hand to the centre of mass, along the arm.
const BEYOND: f32 = 0.15;

/// An overarm throw, at its fastest as the arm points up and a little back.
fn overarm(time: f32, seconds: f32) -> Pose {
    straight_arm(Quat::from_rotation_x(2.9 - 2.2 * reach(time, seconds)))
}

/// Makes a weightless bottle in the raised hand and throws it, letting go `late` seconds after the peak. Returns its
/// velocity and spin, and the hand's at the peak.
fn throw(s: &mut Stage, mass: f32, seconds: f32, late: f32) -> [[Vec3; 2]; 2] {
    put_hand(&mut s.input, RIGHT, overarm(0.0, seconds));
    s.run(0.1);
    let center = overarm(0.0, seconds).forward() * BEYOND;
    let held = s.take_solid(Solid::new(Kind::Floating, cube(0.32), center).weighing(mass));
    let center = held.local.inverse().position;
    let trace = s.act(seconds / 2.0 + 0.14, |input, time| {
        put_hand(input, RIGHT, overarm(time, seconds));
        input.hands[RIGHT].grip = time < seconds / 2.0 + late;
    });
    let (flown, at) = (trace.end().bodies[held.body], |time| overarm(time, seconds).to_world(center));
    assert_eq!(trace.heard("dropped").len(), 1);
    s.discard(held);
    let peak = (at(seconds / 2.0 + 1e-3) - at(seconds / 2.0 - 1e-3)) / 2e-3;
    [[flown.velocity, flown.spin], [peak, Vec3::NEG_X * PEAK * 2.2 / seconds]]
}

fn a_throw_has_the_peak_velocity_however_it_is_timed(s: &mut Stage) {
    s.stand_empty_handed();
    let (mut speed_error, mut angle_error) = (0.0_f32, 0.0_f32);
    let rates = [s.headset.rate, s.display_rates().nth((s.headset.rate / 20.0) as usize % 4).unwrap_or(45.0)];
    for ((mass, seconds), rate) in [(2.5, 0.55), (0.3, 0.3)].into_iter().zip(rates) {
        s.headset.rate = rate;
        s.wait(0.6);
        for late in [-0.03, 0.0, 0.03] {
            let [[velocity, spin], [peak, peak_spin]] = throw(s, mass, seconds, late);
            let errors = ((velocity.length() / peak.length() - 1.0).abs(), velocity.angle_between(peak).to_degrees());
            assert!(errors.0 < 0.1 && errors.1 < 5.0, "{late} s late in {seconds} s: {errors:?}");
            near!(spin, peak_spin, 0.1 * peak_spin.length());
            (speed_error, angle_error) = ([speed_error, errors.0].largest(), [angle_error, errors.1].largest());
        }
    }
    s.note("share of the speed", speed_error);
    s.note("degrees", angle_error);
}

fn a_throw_adds_the_players_own_velocity(s: &mut Stage) {
    s.stand_empty_handed();
    s.stick(1.0, 0.0);
    let held = s.take_solid(Solid::new(Kind::Floating, cube(0.1), Vec3::ZERO).weighing(1.0));
    let trace = s.act(0.3, |input, time| {
        move_hand(input, RIGHT, Vec3::Y * 0.6 * reach(time, 0.3));
        input.hands[RIGHT].grip = time < 0.15;
    });
    near!(trace.end().bodies[held.body].velocity, vec3(5.0, PEAK * 2.0, 0.0), 0.25);
}

fn a_glitch_or_a_brisk_putting_down_throws_nothing(s: &mut Stage) {
    s.stand_empty_handed();
    let dt = s.dt;
    let mut leaves_with = |motion: &dyn Fn(f32) -> Vec3, release: f32| {
        place_hand(&mut s.input, RIGHT, GRASP);
        s.run(0.1);
        let held = s.take_solid(Solid::new(Kind::Floating, cube(0.1), Vec3::ZERO).weighing(0.5));
        let trace = s.act(release + 0.15, |input, time| {
            move_hand(input, RIGHT, motion(time));
            input.hands[RIGHT].grip = time < release;
        });
        s.discard(held);
        trace.end().bodies[held.body].velocity.length()
    };
    for size in [0.012, 0.05, 0.3] {
        for (lasts, release) in [(dt, 0.1), (dt, 0.1 + dt), (9.0, 0.1), (9.0, 0.13)] {
            let speed = leaves_with(&|time| Vec3::X * size * f32::from((0.1..0.1 + lasts).contains(&time)), release);
            assert!(speed < 0.4, "a glitch of {size} m for {lasts} s, let go at {release}: {speed} m/s");
        }
    }
    holds!(leaves_with(&|time| Vec3::X * 0.5 * reach(time, 0.35), 0.35), < 0.2);
}

fn a_heavy_prop_is_thrown_less_far(s: &mut Stage) {
    s.stand_empty_handed();
    let [light, medium, heavy] = [3.0, 7.0, 16.0].map(|mass| {
        let [[velocity, _], [peak, _]] = throw(s, mass, 0.4, 0.0);
        velocity.length() / peak.length()
    });
    assert!(light > 0.9 && medium > heavy && heavy < 0.6, "{light}, {medium} and {heavy} of the hand's speed");
}
