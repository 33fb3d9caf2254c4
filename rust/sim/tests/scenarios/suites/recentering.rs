//! A recentre's event and its jump of poses, in any order.

use super::glitches::{build_wall, hold_on};
use super::prelude::*;
use super::ropes::hang;

scenarios![
    a_standing_body_stays_put_in_any_order,
    a_hanging_or_climbing_body_stays_put,
    a_runner_is_not_shifted,
    a_jump_with_no_event_is_followed_in_the_end,
    in_the_stage_space_the_way_the_player_faces_becomes_forward,
];

/// When the poses jump, and when each event comes.
const ORDERS: [(f32, &[f32]); 5] =
    [(0.05, &[0.05]), (0.05, &[0.3]), (0.3, &[0.05]), (0.1, &[0.05, 0.2, 0.34]), (0.08, &[0.1])];

/// Moves tracking space by `shift`, as a runtime does.
fn recenter(s: &mut Stage, shift: Pose, (jump, events): (f32, &[f32]), is_stage: bool) -> Trace {
    let dt = s.dt;
    s.act(0.8, |input, time| {
        input.recenter = events.iter().any(|event| (0.0..0.99 * dt).contains(&(time - event + 1e-4)));
        input.face_forward = input.recenter && is_stage;
        poses(input).filter(|_| time + 1e-4 >= jump).for_each(|pose| *pose = shift * *pose);
    })
}

fn a_standing_body_stays_put_in_any_order(s: &mut Stage) {
    s.stand_on([floor()]);
    for (index, order) in ORDERS.into_iter().enumerate() {
        let sign = [1.0, -1.0][index % 2];
        let shift = Pose::new(vec3(2.0, 0.0, -1.5) * sign, Quat::from_rotation_y(0.7 * index as f32));
        let trace = recenter(s, shift, order, false);
        holds!((trace.most(|now| now.position.length() + now.velocity.length()), index), < (0.005, index));
        near!(flat(trace.end().head.position).length(), 0.2, 0.01);
        assert!(trace.heard("noise_made").is_empty() && trace.heard("hit").is_empty());
    }
}

fn a_hanging_or_climbing_body_stays_put(s: &mut Stage) {
    let stays_put = |s: &mut Stage, state| {
        for (index, order) in ORDERS.into_iter().enumerate() {
            let start = s.now().position;
            let trace = recenter(s, Pose::at(vec3(1.2, 0.0, 0.5) * [1.0, -1.0][index % 2]), order, false);
            holds!((trace.most(|now| now.position.distance(start)), index), < (0.02, index));
            assert_eq!(trace.states(), [state]);
        }
    };
    hang(s, 5.0, 0.0);
    s.wait(0.2);
    let start = s.input;
    stays_put(s, Swing);
    build_wall(s);
    s.input = start;
    hold_on(s);
    stays_put(s, Climb);
}

fn a_runner_is_not_shifted(s: &mut Stage) {
    s.stand_on([floor()]);
    s.stick(0.0, 1.0);
    for (index, order) in ORDERS.into_iter().enumerate() {
        let trace = recenter(s, Pose::at(Vec3::X * [0.3, -0.6][index % 2]), order, false);
        holds!((trace.most(|now| now.position.x.abs()), index), < (0.03, index));
    }
}

fn a_jump_with_no_event_is_followed_in_the_end(s: &mut Stage) {
    s.stand_on([floor()]);
    let trace = recenter(s, Pose::at(Vec3::X * 2.0), (0.05, &[]), false);
    near!(trace.after(0.06).least(|now| now.head.position.x), 2.0, 0.005);
    near!(trace.end().position.x, 2.0, 0.01);
}

fn in_the_stage_space_the_way_the_player_faces_becomes_forward(s: &mut Stage) {
    s.stand_on([floor()]);
    let turn_round = |s: &mut Stage, angle: f32| {
        s.act(0.8, |input, time| {
            poses(input).for_each(|pose| *pose = Pose::turn_about(Vec3::ZERO, angle * reach(time, 0.8)) * *pose)
        })
    };
    for (angle, events) in [(1.2, &[0.05][..]), (-2.5, &[0.05, 0.15, 0.3])] {
        near!(turn_round(s, angle).end().head.forward(), Quat::from_rotation_y(angle) * Vec3::NEG_Z, 0.01);
        let trace = recenter(s, Pose::IDENTITY, (0.0, events), true);
        holds!(trace.after(0.07).most(|now| now.head.forward().distance(Vec3::NEG_Z)), < 0.01);
        holds!(trace.most(|now| now.position.length()), < 0.005);
    }
    // Some runtimes move their Stage space after all. The view must not turn twice.
    for order in ORDERS {
        turn_round(s, 0.9);
        let shift = Pose::turn_about(Vec3::ZERO, -s.input.head.unwrap().heading());
        near!(recenter(s, shift, order, true).end().head.forward(), Vec3::NEG_Z, 0.01);
    }
}
