//! Standing: holding the feet on the ground, riding what moves, bouncing, and weighing on props.

use glam::Vec3;

use super::contacts::SKIN;
use super::ground::{self, FOOT, Ground};
use super::impacts::SLOWEST_IMPACT;
use crate::output::Output;
use crate::tick::{Motion, Tick};
use crate::world::{BodyId, Filter, MotionWatch};

/// Feet this close above the ground have landed.
const TOUCHDOWN: f32 = 0.02;
/// A prop lighter than this share of the player is debris: trodden on, but not ridden.
const LIGHTEST_RIDE: f32 = 0.2;
/// A prop at rest still reports up to this many m/s, which would carry its rider off it.
const RESTING: f32 = 0.02;

#[derive(Clone, Copy, Debug, Default)]
pub struct Footing {
    /// The ground within reach, stood on or not.
    pub below: Option<Ground>,
    pub standing: bool,
    /// The velocity of `below` under the feet.
    pub velocity: Vec3,
    /// How fast it turns about up, in rad/s.
    pub spin: f32,
    /// The speed of the fall that is ending, which the floor has already begun to take away.
    pub landing_speed: f32,
    /// The speed that this fall would have at the floor itself, at any tick rate. A bounce gives back a share of it.
    impact_speed: f32,
    /// The player was thrown or has stomped since they last stood, so a late jump would add to that.
    pub forfeits_late_jump: bool,
    /// The normal and body of something other than a floor that holds the player up, such as a wedge.
    pub support: Option<(Vec3, BodyId)>,
    /// Game code is lifting the player, however slowly.
    lifted: bool,
    watch: MotionWatch,
}

impl Footing {
    pub fn ground(&self) -> Option<Ground> {
        self.below.filter(|_| self.standing)
    }

    /// Senses the ground and, if the player stands on it, sets the feet and the velocity onto it.
    pub fn update(&mut self, tick: &Tick, motion: &mut Motion, may_stand: bool) {
        let (frame, feet) = (tick.frame, motion.position);
        let (stood_on, last_velocity) = (self.ground(), self.velocity);
        let may_stand = !std::mem::take(&mut self.lifted) && may_stand;
        let travel = (motion.velocity - last_velocity).length() * tick.dt;
        let depth = 2.0 * travel + if stood_on.is_some() { tick.physique.clearance } else { 0.1 };
        let floor = ground::probe(tick, feet, FOOT, depth);
        // A floor that the wedged capsule can't get down to is of no use.
        let support =
            self.support.take().filter(|_| floor.is_none_or(|floor| floor.height < frame.height(feet) - TOUCHDOWN));
        self.below = support.map(|(normal, body)| Ground::level_with(&frame, feet, normal, body)).or(floor);
        (self.standing, self.velocity, self.spin) = (false, Vec3::ZERO, 0.0);
        let Some(ground) = self.below else {
            self.watch.forget();
            self.landing_speed = 0.0;
            return;
        };

        let body = self.watch.observe(ground.body, tick.body(ground.body), tick.measuring_dt);
        let is_resting = body.is_dynamic() && body.velocity_at(ground.point, tick.dt).length() < RESTING;
        if body.inverse_mass * tick.mass * LIGHTEST_RIDE < 1.0 && !is_resting {
            self.velocity = body.velocity_at(frame.with_height(feet, ground.height), tick.dt);
            self.spin = frame.height(body.angular_velocity);
        }
        let same_ride = stood_on.is_some_and(|last| last.body == ground.body);
        let relative = motion.velocity - if same_ride { last_velocity } else { self.velocity };
        let gap = frame.height(feet) - ground.height;
        let approach = -relative.dot(ground.normal);
        let falling = -frame.height(relative);
        if falling > self.landing_speed {
            let at_the_tick = falling + frame.gravity * tick.dt / 2.0;
            self.impact_speed = (at_the_tick.powi(2) + 2.0 * frame.gravity * gap).max(0.0).sqrt();
        }
        self.landing_speed = if approach < -0.05 { 0.0 } else { self.landing_speed.max(falling) };

        self.standing = may_stand
            && if stood_on.is_some() {
                let slope = frame.flat(ground.normal).length() / frame.height(ground.normal);
                gap <= tick.physique.clearance + travel * slope
            } else {
                gap <= TOUCHDOWN && approach >= -0.05
            };
        if self.standing {
            motion.position += frame.up() * free_rise(tick, feet, -gap);
            motion.velocity = self.velocity + ground.along(&frame, relative).clamp_length_max(relative.length());
        }
    }

    /// Sends feet that have landed at `speed` back up, if the floor is springy. Returns whether it did.
    pub fn bounce(&mut self, tick: &Tick, velocity: &mut Vec3, speed: f32) -> bool {
        let Some(ground) = self.ground().filter(|_| speed >= SLOWEST_IMPACT) else { return false };
        let rebound = self.impact_speed * tick.frame.height(ground.normal) * tick.world.material(ground.body).bounce;
        if rebound > 0.0 {
            // As for a jump, half a tick's gravity puts every tick rate on one parabola.
            *velocity += ground.normal * rebound - tick.fall() / 2.0;
            self.leave();
        }
        rebound > 0.0
    }

    /// Takes a velocity that game code has chosen: one that goes up lifts off, and any other follows the ground.
    pub fn accept(&mut self, tick: &Tick, velocity: &mut Vec3) {
        let Some(ground) = self.below else { return };
        let relative = *velocity - self.velocity;
        let along = ground.along(&tick.frame, relative);
        // Going up a slope, a script that scales the velocity rounds it a little off the ground.
        let least_rise = (tick.frame.height(along) * 1.01).max(0.0) + 1e-3;
        if tick.frame.height(relative) > least_rise {
            self.lifted = true;
            if self.standing {
                self.leave();
            }
        } else if self.standing {
            *velocity = self.velocity + along;
        }
    }

    /// Leaves the ground by something other than a jump.
    pub fn leave(&mut self) {
        (self.standing, self.forfeits_late_jump) = (false, true);
    }

    /// The world has been moved, which the ground's motion must not be taken for.
    pub fn shifted(&mut self) {
        self.watch.forget();
    }

    /// Gives a prop underfoot the player's weight, and the reaction to their change of velocity.
    pub fn press_on_prop(&self, tick: &Tick, change: Vec3, out: &mut Output) {
        let Some(ground) = self.below else { return };
        let body = tick.body(ground.body);
        if !body.is_dynamic() {
            return;
        }
        // The prop answers a tick late. Past these shares of its own mass, that feedback grows.
        let prop_mass = 1.0 / body.response(ground.point, tick.frame.up());
        let weight = tick.fall() * tick.mass.min(4.0 * prop_mass);
        let reaction = -change * tick.mass.min(0.5 * prop_mass);
        out.push(ground.body, ground.point, weight + reaction);
    }
}

/// How much of a vertical move the capsule has room for.
pub fn free_rise(tick: &Tick, feet: Vec3, rise: f32) -> f32 {
    if rise.abs() < 2e-4 {
        return 0.0;
    }
    if rise.abs() < SKIN / 4.0 {
        return rise;
    }
    let capsule = tick.physique.capsule(feet).grown(-0.005);
    match tick.world.sweep(capsule, tick.frame.up() * rise, Filter::Solid) {
        Some(hit) if tick.frame.height(hit.normal) * rise.signum() < -0.1 => {
            (hit.distance - SKIN).max(0.0) * rise.signum()
        }
        _ => rise,
    }
}
