//! What a glide does with energy.

use freerun_core::input::InputFrame;
use freerun_core::moves::State;
use freerun_core::settings::Action;
use freerun_sim::Simulation;
use glam::{Quat, Vec2, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::person::*;

/// For each kilogram, and in f64, since a tick's loss can be less than an f32 resolves.
fn energy(sim: &Simulation) -> f64 {
    let motion = sim.motion();
    motion.velocity.as_dvec3().length_squared() / 2.0 + f64::from(sim.gravity) * f64::from(motion.position.y)
}

/// Arms go to `raised` over `ticks`, while the rest is held.
#[derive(Clone, Debug)]
struct Gesture {
    ticks: u32,
    raised: [f32; 2],
    gaze: Vec2,
    sticks: Vec3,
    button: bool,
}

fn gesture() -> impl Strategy<Value = Gesture> {
    let sticks = prop_oneof![Just([0.0; 3]), prop::array::uniform3(-1.0..1.0_f32)];
    let (raised, gaze) = (prop::array::uniform2(-100.0..50.0_f32), prop::array::uniform2(-1.4..1.4_f32));
    (1..90_u32, raised, gaze, sticks, prop::bool::weighted(0.3)).prop_map(|(ticks, raised, gaze, sticks, button)| {
        Gesture { ticks, raised, gaze: gaze.into(), sticks: sticks.into(), button }
    })
}

fn config() -> ProptestConfig {
    let rng_seed = if std::env::var_os("PROPTEST_RNG_SEED").is_some() { RngSeed::Random } else { RngSeed::Fixed(1) };
    ProptestConfig { failure_persistence: None, rng_seed, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn no_tick_gains_energy_in_still_air(
        gestures in prop::collection::vec(gesture(), 4..12),
        launch in prop::array::uniform3(-22.0..22.0_f32),
        rate in prop::sample::select(&[30, 60, 72, 90, 120, 240]),
        (gravity, speed, ratio) in (1.0..25.0_f32, 4.0..40.0_f32, 1.0..40.0_f32),
        (smooth_turning, time_scale) in (any::<bool>(), prop::sample::select(&[1.0, 1.0, 0.2])),
    ) {
        let mut sim = among(&[], rate);
        (sim.gravity, sim.tuning.glide_speed, sim.tuning.glide_ratio) = (gravity, speed, ratio);
        (sim.settings.smooth_turning, sim.time_scale) = (smooth_turning, time_scale);
        // A fall's own steering speeds a slow player up to a run, which the test of fluttering covers.
        sim.tuning.run_speed = 0.0;
        sim.launch(launch.into());
        let (mut from, mut has_glided) = ([0.0; 2], false);
        let opening = Gesture { ticks: rate / 4, raised: from, gaze: Vec2::ZERO, sticks: Vec3::ZERO, button: false };
        for Gesture { ticks, raised, gaze, sticks, button } in [opening].into_iter().chain(gestures) {
            for tick in 1..=ticks {
                let arms = [0, 1].map(|side| from[side] + (raised[side] - from[side]) * tick as f32 / ticks as f32);
                let mut input = InputFrame { move_stick: sticks.truncate(), turn_stick: Vec2::X * sticks.z, ..ADULT.wings(arms) };
                input.head.as_mut().unwrap().rotation = Quat::from_rotation_y(gaze.x) * Quat::from_rotation_x(gaze.y);
                // From a height of 0, where floats are finest.
                let feet = sim.motion().position;
                sim.body_mut().set_translation(Vec3::ZERO, true);
                sim.player.shift(-feet);
                let before = energy(&sim);
                sim.tick(&if button { pressing(input, Action::Glide) } else { input });
                let gain = energy(&sim) - before;
                prop_assert!(gain <= 5e-7 * before, "{gain} J/kg in {:?} at {}", sim.player.state(), sim.motion().velocity);
                has_glided |= sim.player.state() == State::Glide;
            }
            from = raised;
        }
        prop_assert!(has_glided);
    }
}

#[test]
fn the_tuned_speed_and_ratio_hold_at_every_rate_and_in_any_gravity() {
    for rate in RATES {
        for (gravity, speed, ratio) in [(9.8, 12.0, 6.0), (3.0, 12.0, 6.0), (20.0, 25.0, 3.0), (9.8, 6.0, 15.0)] {
            let mut sim = among(&[], rate);
            (sim.gravity, sim.tuning.glide_speed, sim.tuning.glide_ratio) = (gravity, speed, ratio);
            // The time that a glide takes to settle goes with speed over gravity.
            play(&mut sim, 12.0 * speed / gravity, |_| ADULT.wings([0.0; 2]));
            let velocity = sim.motion().velocity;
            let found = Vec2::new(velocity.length() / speed, velocity.z / velocity.y / ratio);
            assert!(found.abs_diff_eq(Vec2::ONE, 0.02), "{found} of {speed} and {ratio}, in {gravity} at {rate}");
        }
    }
}

#[test]
fn no_way_of_holding_the_arms_flies_further_than_the_tuned_ratio() {
    for (middle, swing, seconds) in [(30.0, 0.0, 1.0), (14.0, 0.0, 1.0), (-5.0, 35.0, 1.5), (-10.0, 40.0, 6.0)] {
        let mut sim = among(&[], 90);
        sim.launch(Vec3::NEG_Z * 12.0);
        let start = energy(&sim);
        play(&mut sim, 20.0, |time| ADULT.wings([middle + swing * (time * std::f32::consts::TAU / seconds).sin(); 2]));
        let ratio = -sim.motion().position.z / ((start - energy(&sim)) as f32 / sim.gravity);
        assert!((2.0..6.1).contains(&ratio), "{ratio} with arms at {middle}° ± {swing}°");
    }
}

#[test]
fn a_glide_comes_out_of_any_fall_facing_forward_and_with_at_most_three_g() {
    for launch in [Vec3::ZERO, Vec3::NEG_Y * 35.0, Vec3::Y * 15.0, Vec3::Z * 15.0, Vec3::X * 30.0] {
        let mut sim = among(&[], 90);
        play(&mut sim, 0.3, |_| ADULT.wings([0.0; 2]));
        sim.launch(launch);
        for _ in 0..12 * 90 {
            let before = sim.motion().velocity;
            play(&mut sim, 1.0 / 90.0, |_| ADULT.wings([0.0; 2]));
            let load = ((sim.motion().velocity - before) * 90.0 / sim.gravity + Vec3::Y).reject_from(before).length();
            assert!(before == Vec3::ZERO || load < 3.05, "{load} g after {launch}");
        }
        let velocity = sim.motion().velocity;
        assert!(velocity.normalize().distance(Vec3::new(0.0, -0.1, -1.0)) < 0.11, "{velocity} after {launch}");
    }
}

#[test]
fn fluttering_with_the_stick_held_climbs_no_higher() {
    for (run_speed, open_ticks, closed_ticks) in [(5.0, 20, 5), (11.0, 6, 1), (11.0, 20, 8), (20.0, 40, 10)] {
        let mut sim = among(&[], 90);
        sim.tuning.run_speed = run_speed;
        sim.launch(Vec3::NEG_Z * 10.0);
        let mut input = InputFrame { move_stick: Vec2::Y, ..ADULT.pose(0.0, [-60.0; 2], 0.0) };
        input.head.as_mut().unwrap().rotation = Quat::from_rotation_x(0.6);
        let mut last = energy(&sim);
        for _ in 0..60 {
            (0..open_ticks).for_each(|_| sim.tick(&pressing(input, Action::Glide)));
            let now = energy(&sim);
            assert!(now < last, "from {last} to {now} J/kg, with a run of {run_speed} m/s");
            last = now;
            (0..closed_ticks).for_each(|_| sim.tick(&input));
        }
    }
}

#[test]
fn there_is_no_glide_without_gravity() {
    let mut sim = among(&[], 90);
    sim.gravity = 0.0;
    sim.launch(Vec3::X * 5.0);
    assert_eq!(play(&mut sim, 1.0, |_| ADULT.wings([0.0; 2])), [State::Airborne]);
    assert_eq!(sim.motion().velocity, Vec3::X * 5.0);
}
