//! A hand on something that it can't lift: a door, a lever, or a crate that is too heavy.
//!
//! It only pulls on one point, with limited force, and the engine does the rest. So no joint is ever torn apart.

use glam::Vec3;

use super::grips::{Grip, Grips};
use super::prop::Prop;
use super::search::arms;
use super::servo::STANDARD_GRAVITY;
use crate::hands::TrackingSpace;
use crate::input::Side;
use crate::math::{ease, turn_between};
use crate::output::{Output, PropOutput};
use crate::tick::Tick;
use crate::world::{Body, BodyId};

/// The speed at which the held point closes on the hand, for each metre between them.
const CLOSING_RATE: f32 = 30.0;
/// The time constant with which it takes up that speed.
const RESPONSE: f32 = 0.012;
/// An arm damps no more than this many kg. More would make a heavy door creep.
const ARM_MASS: f32 = 10.0;
/// No tick changes its speed by more m/s than this, however light it is.
const LARGEST_CHANGE: f32 = 2.0;
/// A thing that is held this near to its middle is a knob, which the wrist turns with up to this many N·m.
const KNOB_RADIUS: f32 = 0.08;
const WRIST_TORQUE: f32 = 4.0;

/// Where a hand pulls its point of the prop to, in tracking space.
pub fn goal(tick: &Tick, side: Side, grip: &Grip) -> Vec3 {
    let controller = tick.controls.hands[side.index()].grip_pose;
    // The desktop's hand is far from what it holds, which stays in the middle of the view.
    if tick.controls.desktop { controller.to_world(grip.offset) } else { controller.position + grip.offset }
}

/// The offset with which a hand's goal is at `point` of tracking space.
pub fn offset_to(tick: &Tick, side: Side, point: Vec3) -> Vec3 {
    let controller = tick.controls.hands[side.index()].grip_pose;
    if tick.controls.desktop { controller.to_local(point) } else { point - controller.position }
}

pub fn pull(tick: &Tick, space: TrackingSpace, id: BodyId, prop: &Prop, grips: &Grips, out: &mut Output) {
    let (body, tuning) = (tick.body(id), tick.tuning);
    let most = tick.scaled(tuning.hand_force) * tick.dt;
    let most_up = tick.scaled(tuning.lift_mass * arms(tick, 1) * STANDARD_GRAVITY) * tick.dt;
    let share = ease(tick.dt, RESPONSE) / grips.count() as f32;
    for (side, grip) in grips.iter() {
        let controls = &tick.controls.hands[side.index()];
        if tick.is_frozen() || !controls.tracked || controls.jumped {
            continue;
        }
        let (point, motion) = (body.pose.to_world(grip.local.position), controls.motion.latest_velocity);
        let error = space.origin.to_world(goal(tick, side, &grip)) - point;
        let hand = motion.rotated(space.origin.rotation) / tick.time_scale().max(1.0);
        let spring = (error - hand.linear * tick.dt) * CLOSING_RATE;
        let damper = space.velocity + hand.linear - body.velocity_at(point, tick.dt);
        // Each has its own limit. A hand that strains against the joint would otherwise leave nothing for damping.
        let masses = [least_mass(&body, point), body.response(point, damper.normalize_or_zero()).recip().min(ARM_MASS)];
        let impulse = [spring, damper].into_iter().zip(masses).fold(Vec3::ZERO, |sum, (change, mass)| {
            sum + (change.clamp_length_max(tick.scaled(LARGEST_CHANGE)) * share * mass).clamp_length_max(most / 2.0)
        });
        let up = tick.frame.height(impulse);
        out.push(id, point, tick.frame.with_height(impulse, if prop.anchored { up } else { up.min(most_up) }));

        if prop.anchored && side == grips.lead && point.distance(body.center_of_mass) < tick.scaled(KNOB_RADIUS) {
            let wrist = space.origin.rotation * controls.grip_pose.rotation;
            let error = turn_between(body.pose.rotation * grip.local.rotation, wrist);
            let change = (hand.angular + error * CLOSING_RATE / 2.0 - body.angular_velocity).clamp_length_max(10.0);
            let trace = Vec3::AXES.iter().map(|&axis| axis.dot(body.inverse_inertia * axis)).sum::<f32>();
            let twist = (change * share / trace.max(1e-6)).clamp_length_max(WRIST_TORQUE * tick.dt);
            let angular_velocity = body.angular_velocity + body.inverse_inertia * twist;
            out.props.push(PropOutput {
                body: id,
                place_at: None,
                velocity: body.velocity,
                angular_velocity,
                is_lifted: false,
            });
        }
    }
}

/// No more than the mass that `point` has in any direction, so that a pull sized by it never overshoots. With one
/// mass for all directions the pull is straight at the hand, and a door comes to rest as near to it as it can.
fn least_mass(body: &Body, point: Vec3) -> f32 {
    let trace: f32 = Vec3::AXES.iter().map(|&axis| body.response(point, axis)).sum();
    (trace - 2.0 * body.inverse_mass).recip()
}
