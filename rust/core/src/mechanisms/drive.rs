//! What a mechanism does of itself: friction, its spring, detents, lock and motor.

use super::{EXACT, Spec};

/// The time constant with which it closes the last gap to where it is pulled.
const SETTLE_SECONDS: f32 = 0.03;
/// The motor can reach its speed in this long.
const MOTOR_START_SECONDS: f32 = 0.1;
/// The motor gives up once it has been held back for this long.
const STALL_SECONDS: f32 = 1.0;
/// A detent that doesn't take it from anywhere reaches over this share of the range.
const LATCH_REACH: f32 = 0.1;

#[derive(Clone, Copy, Debug)]
struct Goal {
    value: f32,
    least_gap: f32,
    stalled_for: f32,
}

/// Sets a mechanism's speed, one tick at a time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Drive {
    goal: Option<Goal>,
    locked_at: Option<f32>,
    /// Where friction has stopped it. Holding a place, not just a speed, keeps small errors from adding up.
    stuck_at: Option<f32>,
    was_past_end: bool,
}

impl Drive {
    /// Starts the motor towards `value`.
    pub fn move_to(&mut self, value: f32) {
        self.goal = Some(Goal { value, least_gap: f32::INFINITY, stalled_for: 0.0 });
    }

    /// Where the motor is taking it.
    pub fn goal(&self) -> Option<f32> {
        self.goal.map(|goal| goal.value)
    }

    /// The least and greatest value that it may have now.
    pub fn bounds(&mut self, spec: &Spec, value: f32) -> (f32, f32) {
        let is_locked = spec.locked && self.goal.is_none();
        self.locked_at = is_locked.then(|| spec.clamp(self.locked_at.unwrap_or(value)));
        self.locked_at.map_or((spec.min, spec.max), |at| (at, at))
    }

    /// Whether nothing is pulling it away from `value`.
    pub fn is_settled(&self, spec: &Spec, value: f32) -> bool {
        let is_there = |(to, _): (f32, f32)| (to - value).abs() < 0.1 * spec.rail.slack();
        self.goal.is_none() && (spec.locked || pull(spec, value).is_none_or(is_there))
    }

    /// The speed to have through the next `dt` seconds. `gravity` is the acceleration that its weight gives.
    pub fn step(&mut self, spec: &Spec, value: f32, speed: f32, gravity: f32, dt: f32) -> f32 {
        self.watch_motor(spec, value, dt);
        let (min, max) = self.bounds(spec, value);
        let (past_end, exact) = ((min - value).max(value - max), EXACT * spec.rail.slack());
        // Godot Physics pushes a body back from a limit with real speed, which would be a bounce.
        let was_past_end = std::mem::replace(&mut self.was_past_end, past_end > 2.0 * exact);
        let speed = if was_past_end || (past_end > -exact && speed.abs() * dt < exact) { 0.0 } else { speed };
        let speed = speed + if spec.weightless || self.goal.is_some() { 0.0 } else { gravity * dt };

        let approach = |to: f32, strength: f32| {
            let gap = Some(to - value).filter(|gap| gap.abs() > exact).unwrap_or(0.0);
            // It is held firmly against an end, as a button is by its preloaded spring.
            let seconds = if to == min || to == max { dt } else { SETTLE_SECONDS.max(dt) };
            // No faster than it can brake from.
            (gap.abs() / seconds).min((strength * gap.abs()).sqrt()).copysign(gap)
        };
        let stuck_at = self.stuck_at.take();
        let (wanted, strength) = if let Some(goal) = self.goal {
            let strength = spec.motor_speed / MOTOR_START_SECONDS;
            let wanted = approach(spec.clamp(goal.value), strength);
            (wanted.min(spec.motor_speed).max(-spec.motor_speed), strength)
        } else if let Some((to, strength)) = pull(spec, value) {
            let wanted = approach(to, strength);
            // Friction helps only to slow it.
            (wanted, strength + if (wanted - speed) * speed < 0.0 { spec.friction } else { 0.0 })
        } else if speed.abs() <= spec.friction * dt {
            let at = stuck_at.filter(|at| (at - value).abs() < spec.rail.slack()).unwrap_or(value);
            self.stuck_at = Some(at);
            (approach(at, spec.friction), spec.friction)
        } else {
            (0.0, spec.friction)
        };
        let speed = speed + (wanted - speed).min(strength * dt).max(-strength * dt);
        speed.min((max - value).max(0.0) / dt).max((min - value).min(0.0) / dt)
    }

    fn watch_motor(&mut self, spec: &Spec, value: f32, dt: f32) {
        let Some(goal) = &mut self.goal else { return };
        let gap = (spec.clamp(goal.value) - value).abs();
        goal.stalled_for += dt;
        if gap < goal.least_gap - 0.1 * spec.rail.slack() {
            (goal.least_gap, goal.stalled_for) = (gap, 0.0);
        }
        if gap <= EXACT * spec.rail.slack() || goal.stalled_for > STALL_SECONDS {
            self.goal = None;
        }
    }
}

/// Where a detent or the spring pulls it from `value`, and how hard.
fn pull(spec: &Spec, value: f32) -> Option<(f32, f32)> {
    let range = spec.max - spec.min;
    let always_snaps = spec.spring == 0.0 && spec.detent_spacing <= range;
    let is_in_reach =
        |at: &f32| always_snaps || (at - value).abs() < (LATCH_REACH * range).min(spec.detent_spacing / 4.0);
    let detent = spec.nearest_detent(value).filter(is_in_reach).filter(|_| spec.detent_strength > spec.spring);
    let spring = (spec.spring > 0.0).then(|| (spec.clamp(spec.rest), spec.spring));
    detent.map(|at| (at, spec.detent_strength)).or(spring)
}
