//! Ziplines and bars over wide ranges of speeds, sizes and worlds, on Rapier. All motion is synthetic.

use freerun_core::input::{InputFrame, Side};
use freerun_core::lines::{Path, Style};
use freerun_core::math::Pose;
use freerun_core::moves::State;
use freerun_harness::extremes::Extremes;
use freerun_map::{Level, Options};
use freerun_sim::Simulation;
use freerun_sim::scene::Scene;
use glam::{Quat, Vec3, vec3};

const RATES: [u32; 4] = [60, 72, 90, 120];
const HAND: Vec3 = vec3(0.2, 2.0, -0.25);
const SLICK: Style = Style { friction: 0.0, ..Style::ZIPLINE };

struct Rider {
    sim: Simulation,
    input: InputFrame,
}

impl Rider {
    /// With the feet at the origin, the right hand raised, and nothing to stand on.
    fn new(scene: Scene, rate: u32, world_scale: f32) -> Self {
        let head = Some(Pose::at(vec3(0.0, 1.65, -0.2) * world_scale));
        let mut input = InputFrame { head, world_scale, ..InputFrame::default() };
        input.hands[1].grip_pose = Some(Pose::at(HAND * world_scale));
        Self { sim: Simulation::new(scene, Vec3::ZERO, 0.0, rate), input }
    }

    fn on(ends: [Vec3; 2], style: Style, rate: u32) -> Self {
        let mut scene = Scene::default();
        scene.add_line(Pose::at(HAND), Path::new(ends).unwrap(), style);
        Self::new(scene, rate, 1.0)
    }

    fn throw(&mut self, from: Vec3, velocity: Vec3) {
        self.run(0.05);
        self.sim.body_mut().set_translation(from, true);
        self.sim.launch(velocity);
    }

    fn run(&mut self, seconds: f32) {
        (0..(seconds / self.sim.dt).round().max(1.0) as u32).for_each(|_| self.sim.tick(&self.input));
    }

    fn grip_for(&mut self, seconds: f32) {
        self.input.hands[1].grip = true;
        self.run(seconds);
    }

    fn hangs(&self) -> bool {
        self.sim.player.state() == State::Zipline
    }

    fn velocity(&self) -> Vec3 {
        self.sim.motion().velocity
    }

    fn hand(&self) -> Vec3 {
        self.sim.player.tracked_hand(Side::Right, self.sim.motion().position).position
    }
}

#[test]
fn a_line_is_caught_at_any_speed_angle_and_timing_and_never_from_out_of_reach() {
    for (rate, speed) in RATES.into_iter().flat_map(|rate| [1.0, 5.0, 12.0, 20.0, 25.0].map(|speed| (rate, speed))) {
        for degrees in [5.0_f32, 20.0, 45.0, 90.0] {
            for (late, miss) in [(-0.2, 0.0), (-0.013, 0.18), (0.007, -0.18), (0.04, 0.1), (0.0, 0.23), (-0.2, -0.23)] {
                let mut rider = Rider::on([Vec3::Z * 50.0, Vec3::NEG_Z * 50.0], SLICK, rate);
                let velocity = Quat::from_rotation_y(degrees.to_radians()) * Vec3::NEG_Z * speed;
                rider.sim.gravity = 0.0;
                rider.throw(Vec3::Y * miss - velocity * 0.25, velocity);
                rider.run(0.25 + late);
                rider.grip_for(1.5);
                let case = format!("{rate} Hz, {speed} m/s, {degrees}°, {late} s late, {miss} m off");
                assert_eq!(rider.hangs(), miss.abs() < 0.2, "{case}");
                if rider.hangs() {
                    assert!((rider.velocity().z - velocity.z).abs() < 0.005 * speed, "{case}");
                    assert!((rider.hand() - HAND).truncate().length() < 0.2, "{case}");
                }
            }
        }
    }
}

#[test]
fn a_bar_keeps_the_energy_of_a_catch_up_to_its_free_angle() {
    for rate in RATES {
        for (speed, length, early) in
            [(2.0, 0.5, 0.0), (3.0, 1.0, 0.15), (5.0, 1.0, -0.1), (8.0, 2.0, 0.1), (20.0, 1.0, 0.0)]
        {
            let mut rider = Rider::on([Vec3::NEG_X, Vec3::X], Style { swing_length: length, ..Style::BAR }, rate);
            rider.throw(Vec3::Z * early, Vec3::NEG_Z * speed);
            rider.grip_for(0.0);
            while rider.velocity().y < 0.4 * -rider.velocity().z {
                rider.run(0.0);
            }
            // The velocity is the mean over the last tick, so it belongs to that tick's middle.
            let height = rider.sim.motion().position.y - rider.velocity().y * rider.sim.dt / 2.0;
            let kept = (rider.velocity().length_squared() + 2.0 * 9.8 * height).sqrt() / speed;
            assert!((kept - 1.0).abs() < 0.02, "{rate} Hz, {speed} m/s, {length} m: {kept}");
        }
    }
}

#[test]
fn a_trembling_hand_pumps_nothing_in_a_minute() {
    for rate in RATES {
        let mut rider = Rider::on([Vec3::NEG_X, Vec3::X], Style::BAR, rate);
        rider.throw(Vec3::ZERO, Vec3::NEG_Z * 2.0);
        rider.input.hands[1].grip = true;
        let mut furthest: f32 = 0.0;
        for tick in 0..60 * rate {
            let tremor = Vec3::from([12.9, 78.2, 37.7].map(|seed| (tick as f32 * seed).sin() * 0.002));
            rider.input.hands[1].grip_pose = Some(Pose::at(HAND + tremor));
            rider.run(0.0);
            furthest = [furthest, rider.sim.motion().position.length() * f32::from(tick > 55 * rate)].largest();
        }
        assert!(rider.hangs() && furthest < 0.02, "{rate} Hz: {furthest}");
    }
}

#[test]
fn a_ride_is_the_same_in_a_turned_world_at_any_world_scale_and_seated() {
    let ride = |turn: Quat, scale: f32, seated: bool, style: Style, end: Vec3| {
        let mut rider = Rider::new(Scene::default(), 90, scale);
        rider.sim.settings.seated = seated;
        rider.sim.tilt(turn);
        rider.throw(Vec3::ZERO, Vec3::ZERO);
        let hand = rider.hand();
        rider.sim.scene.add_line(Pose::new(hand, turn), Path::new([-end, end]).unwrap(), style);
        rider.throw(Vec3::ZERO, turn * Vec3::NEG_Z * 2.0);
        rider.grip_for(1.2);
        assert!(rider.hangs());
        turn.inverse() * rider.sim.motion().position
    };
    let (over, slope) = (Quat::from_scaled_axis(vec3(2.0, 0.5, -1.0)), vec3(0.0, -5.0, -20.0));
    for (style, end) in [(Style::ZIPLINE, slope), (Style::BAR, Vec3::X)] {
        let plain = ride(Quat::IDENTITY, 1.0, false, style, end);
        assert!(plain.length() > 0.2);
        for (turn, seated) in [(over, false), (Quat::IDENTITY, true)] {
            assert!(ride(turn, 1.0, seated, style, end).distance(plain) < 0.005, "{turn} {seated}");
        }
    }
    for scale in [0.5, 3.0] {
        let plain = ride(Quat::IDENTITY, 1.0, false, Style::ZIPLINE, slope);
        assert!(ride(Quat::IDENTITY, scale, false, Style::ZIPLINE, slope).distance(plain) < 0.01, "{scale}");
    }
}

#[test]
fn with_no_gravity_a_swing_still_comes_back_to_the_bar() {
    let mut rider = Rider::on([Vec3::NEG_X, Vec3::X], Style::BAR, 90);
    rider.sim.gravity = 0.0;
    rider.throw(Vec3::ZERO, Vec3::NEG_Z * 4.0);
    rider.grip_for(40.0);
    assert!(rider.hangs() && rider.hand().distance(HAND) < 0.1, "{}", rider.hand());
}

#[test]
fn monkey_bars_are_crossed_among_more_lines_than_are_watched() {
    let mut scene = Scene::default();
    for rung in (0..60_u8).rev() {
        let at = Pose::at(HAND + Vec3::NEG_Z * 0.45 * f32::from(rung));
        scene.add_line(at, Path::new([Vec3::NEG_X, Vec3::X]).unwrap(), Style { swing_length: 0.0, ..Style::BAR });
    }
    let mut rider = Rider::new(scene, 90, 1.0);
    rider.input.hands[0].grip_pose = Some(Pose::at(HAND + vec3(-0.4, 0.0, 0.45)));
    rider.throw(Vec3::ZERO, Vec3::ZERO);
    for side in [1, 0].repeat(10) {
        rider.input.hands[side].grip = true;
        rider.run(0.05);
        rider.input.hands[1 - side].grip = false;
        for _ in 0..30 {
            for (hand, way) in [(side, 1.0), (1 - side, -1.0)] {
                rider.input.hands[hand].grip_pose.as_mut().unwrap().position.z += way * 0.015;
            }
            rider.run(0.0);
            assert!(rider.hangs());
        }
    }
    assert!(rider.sim.motion().position.distance(Vec3::NEG_Z * 9.0) < 0.05, "{}", rider.sim.motion().position);
}

#[test]
fn the_end_of_a_reach_does_not_hold_up_the_start_of_a_ride() {
    let mut rider = Rider::on([vec3(0.0, 1.0, 4.0), vec3(0.0, -5.0, -20.0)], SLICK, 90);
    rider.throw(Vec3::ZERO, Vec3::ZERO);
    for _ in 0..9 {
        rider.input.hands[1].grip_pose.as_mut().unwrap().position.z -= 0.008;
        rider.grip_for(0.0);
    }
    rider.run(0.4);
    assert!((rider.velocity().length() - 9.8 * 0.2425 * 0.5).abs() < 0.03, "{}", rider.velocity());
}

#[test]
fn a_level_has_its_lines() {
    let text = r#"
        { "classname" "freerun_zipline" "origin" "-8 6.4 64" "target" "end" "speed" "320" "stop" "1" "angle" "70" }
        { "classname" "path_corner" "targetname" "end" "origin" "-328 6.4 128" }"#;
    let mut rider = Rider::new(Scene::of(&Level::read(text.as_bytes(), &Options::default()).unwrap()), 90, 1.0);
    rider.throw(Vec3::ZERO, Vec3::ZERO);
    rider.grip_for(3.0);
    assert!(rider.hangs() && rider.sim.motion().position.distance(vec3(0.0, 2.0, -10.0)) < 0.01);
}
