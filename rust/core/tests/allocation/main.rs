//! A tick of the core allocates nothing.

mod hall;
mod planes;

use freerun_core::math::Pose;
use freerun_core::moves::State;
use glam::{Quat, Vec2, vec3};

use self::hall::{Activity, Run};

#[test]
fn standing_wall_running_and_swinging_allocate_nothing() {
    for activity in Activity::ALL {
        let mut run = Run::new(activity);
        let allocations = allocation_counter::measure(|| {
            for tick in 0..135 {
                run.tick();
                assert!(tick < 45 || run.player.state() == activity.state(), "{activity:?}, tick {tick}");
            }
        });
        assert_eq!(allocations.count_total, 0, "{activity:?}");
    }
}

#[test]
fn flailing_through_every_state_allocates_nothing() {
    let mut unseen = vec![State::Grounded, State::Airborne, State::WallRun, State::Swing, State::Stomp, State::Climb];
    for activity in Activity::ALL {
        let mut run = Run::new(activity);
        let allocations = allocation_counter::measure(|| {
            for tick in 0..9000 {
                let wave = |period: f32| (tick as f32 / period).sin();
                let input = &mut run.input;
                (input.move_stick, input.turn_stick.x) = (Vec2::new(0.6, wave(170.0).signum()), wave(310.0).powi(99));
                (input.jump, input.stomp) = (wave(23.0) > 0.9, wave(71.0) > 0.99);
                for (hand, period) in input.hands.iter_mut().zip([13.0, 17.0]) {
                    let turn = Quat::from_scaled_axis(vec3(wave(period * 3.0), wave(period), 0.0) * 1.5);
                    let pose = Some(Pose::new(vec3(0.7 * wave(period * 2.0), 1.2, -0.3), turn));
                    (hand.grip_pose, hand.aim_pose) = (pose, pose);
                    (hand.trigger, hand.grip) = (wave(period * 5.0) > 0.7, wave(period * 0.7) > 0.0);
                }
                run.tick();
                unseen.retain(|&state| state != run.player.state());
            }
        });
        assert_eq!(allocations.count_total, 0, "{activity:?}");
    }
    assert_eq!(unseen, []);
}
