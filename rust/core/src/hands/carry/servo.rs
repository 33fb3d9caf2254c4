//! The arm as a spring of limited strength between the controllers and a lifted prop.
//!
//! The tuning's `light_mass` is carried for nothing, so a lighter prop follows exactly, and a heavier one lags and
//! sags by what it weighs beyond that.

use glam::Vec3;

use crate::tick::Tick;
use crate::tracking::Twist;

/// Strength is given in kg, as on Earth.
pub const STANDARD_GRAVITY: f32 = 9.8;
/// An arm is this much stronger than it takes to hold its heaviest load still.
const RESERVE: f32 = 1.3;
/// The metres and radians by which an arm gives at full strength.
const FULL_SAG: f32 = 0.2;
const FULL_DROOP: f32 = 0.8;
/// A wrist's torque is the arm's force on a lever of this many metres.
const WRIST_LEVER: f32 = 0.12;
/// The stiffest spring, in 1/s², of a prop that is pressed on something. A stiffer one would chatter.
const PRESSED_STIFFNESS: f32 = 1600.0;
/// The fastest that a prop closes on the hand, in m/s and rad/s.
const CATCH_UP: [f32; 2] = [3.0, 15.0];

/// What the arms work against.
#[derive(Clone, Copy)]
pub struct Burden {
    pub mass: f32,
    /// About the pivot, the same for every axis.
    pub inertia: f32,
    /// From the pivot to the centre of mass.
    pub lever: Vec3,
    pub gravity: Vec3,
    pub arms: f32,
    /// The metres between the two hands.
    pub span: f32,
    /// It is in contact with something, which must not be pushed with more than the arms' strength.
    pub pressed: bool,
}

impl Burden {
    /// The share of its mass that is not carried for nothing.
    pub fn weight_share(&self, tick: &Tick) -> f32 {
        (1.0 - tick.tuning.light_mass * 1.0001 / self.mass).max(0.0)
    }

    /// How hard the arms can speed it up sideways while they hold it up, with some strength to spare.
    pub fn spare_acceleration(&self, tick: &Tick) -> f32 {
        0.4 * self.force(tick) / (self.mass * self.weight_share(tick)).max(1e-3)
    }

    fn force(&self, tick: &Tick) -> f32 {
        tick.scaled(tick.tuning.lift_mass * self.arms * STANDARD_GRAVITY * RESERVE)
    }

    /// The prop's next velocity at its pivot. `error` is from there to where the target was as the tick began.
    pub fn chase(&self, tick: &Tick, velocity: Twist, target_velocity: Twist, error: Twist) -> Twist {
        let weighs = self.weight_share(tick);
        let felt = if self.pressed { 1.0 } else { weighs.max(1e-5) };
        let force = self.force(tick);
        let torque = force * (tick.scaled(WRIST_LEVER) + self.span / 2.0);
        let spring = |strength: f32, give: f32, catch_up| Spring {
            strength,
            stiffness: if self.pressed { (strength / give).min(PRESSED_STIFFNESS) } else { strength / give },
            catch_up,
            dt: tick.dt,
        };

        let fall = self.gravity * tick.dt * weighs / felt;
        let linear = spring(force / (self.mass * felt), tick.scaled(FULL_SAG), tick.scaled(CATCH_UP[0])).step(
            velocity.linear + fall,
            target_velocity.linear,
            error.linear,
        );
        // Its far end is left behind both by gravity and by the pull on the pivot.
        let left_behind = (self.gravity * tick.dt - (linear - velocity.linear)) * self.mass * weighs;
        let swing = self.lever.cross(left_behind) / (self.inertia * felt);
        let angular = spring(torque / (self.inertia * felt), FULL_DROOP, CATCH_UP[1]).step(
            velocity.angular + swing,
            target_velocity.angular,
            error.angular,
        );
        Twist { linear, angular }
    }
}

/// Critically damped, and integrated implicitly so that any stiffness is stable. All is for a unit mass.
struct Spring {
    strength: f32,
    stiffness: f32,
    catch_up: f32,
    dt: f32,
}

impl Spring {
    fn step(&self, velocity: Vec3, target_velocity: Vec3, error: Vec3) -> Vec3 {
        let Self { strength, stiffness, catch_up, dt } = *self;
        let own = velocity - target_velocity;
        let wanted = (own + error * stiffness * dt) / (1.0 + 2.0 * stiffness.sqrt() * dt + stiffness * dt * dt);
        target_velocity + own.move_towards(wanted.clamp_length_max(catch_up.max(own.length())), strength * dt)
    }
}
