use freerun_core::hands::HandBody;
use freerun_core::input::InputFrame;
use freerun_core::math::Pose;
use freerun_core::output::Event;
use freerun_core::player::{Player, Senses};
use freerun_core::settings::Settings;
use freerun_core::tick::Motion;
use freerun_core::tuning::Tuning;
use freerun_harness::extremes::Extremes;
use glam::{Vec2, Vec3, vec3};

use crate::planes::Planes;
use crate::wave;

const FLOOR: Planes = Planes(&[(Vec3::ZERO, Vec3::Y)]);

#[test]
fn no_way_of_moving_allocates() {
    let ways = Settings { jog_in_place: true, arm_swing: true, walk_gain: 2.0, teleport: true, ..Settings::DEFAULT };
    let (settings, tuning) = (Settings { seated: true, toggle_grapple: true, ..ways }, Tuning::default());
    let (mut player, mut body, dt) = (Player::new(0.0), Motion::default(), 1.0 / 90.0);
    let (mut teleports, mut fastest) = (0, 0.0_f32);
    let allocations = allocation_counter::measure(|| {
        for time in (0..450).map(|tick| tick as f32 * dt) {
            let mut input = InputFrame {
                head: Some(Pose::at(vec3(0.05 * time, 1.2 + 0.03 * wave(2.0, time), 0.0))),
                turn_stick: Vec2::Y * f32::from((2.0..2.5).contains(&time)),
                away: (4.0..4.2).contains(&time),
                ..InputFrame::default()
            };
            for (hand, side) in input.hands.iter_mut().zip([-1.0, 1.0]) {
                hand.grip_pose = Some(Pose::at(vec3(0.2 * side, 0.8, 0.2 * side * wave(1.4, time) - 0.3)));
                hand.trigger = (3.0..3.1).contains(&time);
            }
            let (input, tuning, settings, hands) = (&input, &tuning, &settings, [HandBody::ABSENT; 2]);
            let out = player.step(
                &FLOOR,
                &Senses {
                    input,
                    tuning,
                    settings,
                    body,
                    hands,
                    mass: 70.0,
                    gravity: Vec3::NEG_Y * 9.8,
                    damping: 0.0,
                    dt,
                    real_dt: dt,
                },
            );
            body = Motion { position: out.position + out.velocity * dt, velocity: out.velocity };
            fastest = [fastest, body.velocity.length()].largest();
            teleports += std::iter::from_fn(|| player.next_event()).filter(|&event| event == Event::Teleported).count();
        }
    });
    assert!(teleports == 1 && fastest > 3.0, "{teleports} teleports, {fastest} m/s");
    assert_eq!(allocations.count_total, 0);
}
