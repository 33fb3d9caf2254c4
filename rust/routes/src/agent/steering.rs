//! How fast an enemy's anchor goes along its route, and how its feet follow over the ground.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Agent, Route, Scene};
use crate::tether::{Floor, Tether};
use crate::walk::Status;

/// Seconds to reach full speed, or to stop.
const EASE_SECONDS: f32 = 0.4;
/// Seconds that its velocity lags what it wants, away from the route.
const INERTIA_SECONDS: f32 = 0.12;
/// How much harder the feet can speed up than the anchor, so that they can catch up with it.
const QUICKNESS: f32 = 2.0;
/// The share of the way to a place that it wants to cover each second.
const HOMING_RATE: f32 = 2.0;
/// In m/s. Without it the last centimetres would take for ever.
const LEAST_HOMING: f32 = 0.05;
/// The share of a knock-back's speed that is lost each second.
const KNOCK_DRAG: f32 = 6.0;
/// In m/s, for a guard that has no pace of its own.
const STROLL: f32 = 1.4;

/// How an enemy goes in this tick.
pub(super) struct Gait {
    /// The speed that it wants, and that of its walk when calm.
    pub speed: f32,
    usual: f32,
    /// Along the route; zero for a guard.
    heading: Vec2,
    radius: f32,
    /// How far the feet may be from the anchor.
    limit: f32,
    /// A hunter's signed distance along the route to where it is nearest the player.
    to_go: Option<f32>,
    /// Where the feet make for, if not the anchor.
    place: Option<Vec3>,
    is_snagged: bool,
    dt: f32,
}

impl Agent {
    /// `haste` scales its usual speed.
    #[inline]
    pub(super) fn gait(
        &self,
        route: Option<&Route>,
        scene: &Scene,
        is_hunting: bool,
        haste: f32,
        radius: f32,
        dt: f32,
    ) -> Gait {
        let usual = route.map_or(STROLL, |route| route.walk.speed());
        let is_snagged = self.tether.detour().is_some();
        let is_far_allowed = is_hunting || is_snagged || self.knock != Vec2::ZERO;
        Gait {
            speed: if is_hunting { scene.behavior.hunt_speed } else { usual * haste },
            usual,
            heading: route.map_or(Vec2::ZERO, |route| route.walk.direction().xz()),
            radius,
            limit: (4.0 * radius).max(if is_far_allowed { scene.behavior.leash } else { 0.0 }),
            to_go: route
                .filter(|_| is_hunting && !is_snagged)
                .and_then(|route| route.walk.distance_to_go(route.network, route.chase?)),
            place: self.tether.detour().or(self.spot),
            is_snagged,
            dt,
        }
    }

    /// Eases the anchor's pace towards what it wants. Gives the most that it could have changed by.
    #[inline]
    pub(super) fn ease_pace(&mut self, gait: &Gait, has_route: bool, haste: f32) -> f32 {
        let Gait { speed, usual, heading, .. } = *gait;
        let wanted = match gait.to_go {
            _ if !has_route || self.strike.is_busy() => 0.0,
            Some(distance) => self.slackened((distance * HOMING_RATE).clamp(-speed, speed), gait),
            // The anchor comes back for feet that have been left behind something.
            None if gait.is_snagged => (self.tether.offset().dot(heading) * HOMING_RATE).clamp(-speed, speed),
            None if self.spot.is_some() => 0.0,
            None => self.slackened(usual * haste, gait),
        };
        let change = speed.max(usual).max(self.pace.abs()).max(STROLL) * gait.dt / EASE_SECONDS;
        self.pace =
            if (wanted - self.pace).abs() <= change { wanted } else { self.pace + change.copysign(wanted - self.pace) };
        change
    }

    /// The velocity that the feet would have with nobody in their way.
    #[inline]
    pub(super) fn wish(&self, gait: &Gait) -> Vec2 {
        let Gait { speed, usual, heading, .. } = *gait;
        let wish = match gait.place {
            _ if self.strike.is_busy() => heading * self.pace,
            Some(place) => ((place - self.feet()).xz() * 1.5 * HOMING_RATE).clamp_length_max(speed.max(0.5 * usual)),
            None => heading * self.pace + self.homing(gait.radius).clamp_length_max(speed.max(0.5 * usual)),
        };
        if self.is_anchored() { wish } else { wish.clamp_length_max(speed.max(usual).max(1.1 * self.pace.abs())) }
    }

    /// Moves the anchor and the feet. `allowed` is what others leave of `wish`, and `change` is from `ease_pace`.
    #[inline]
    pub(super) fn walk(
        &mut self,
        route: Option<Route>,
        gait: &Gait,
        (wish, allowed): (Vec2, Vec2),
        change: f32,
        floor: &mut Floor,
    ) -> Status {
        let Gait { heading, to_go, place, dt, .. } = *gait;
        // On the route, it is the anchor that waits for those ahead.
        let mut pace = self.pace;
        if place.is_none() && allowed != wish {
            pace = (pace + (allowed - wish).dot(heading)).clamp(pace.min(0.0), pace.max(0.0));
        }
        let (mut status, mut anchor, mut carried) = (Status::Walking, self.tether.anchor, Vec3::ZERO);
        if let Some(Route { walk, network, planner, chase }) = route {
            if to_go.is_some() || gait.is_snagged || pace < 0.0 {
                self.pace *= walk.follow(network, chase.filter(|_| to_go.is_some()), pace, dt);
            } else {
                status = walk.advance(network, planner, dt, pace / gait.usual);
            }
            (anchor, carried) = (walk.position(), walk.velocity());
        }
        let sideways = (allowed - heading * pace).length_squared() > 1e-4;
        if self.is_anchored() && !sideways {
            (self.tether.feet, self.tether.anchor, self.velocity) = (anchor, anchor, carried);
            (self.steering, self.carried) = (carried.xz(), carried.xz());
        } else {
            let lead = if place.is_none() { carried.xz() - heading * pace } else { Vec2::ZERO };
            self.steer(allowed + lead, place.is_none().then_some(carried.xz()), change * QUICKNESS, dt);
            self.stray(anchor, carried.xz(), gait.limit, floor, dt);
        }
        status
    }

    /// The velocity, from the anchor's, that brings the feet back to it.
    #[inline]
    fn homing(&self, radius: f32) -> Vec2 {
        let offset = self.tether.offset();
        // It would never get round someone if it kept pulling back into line.
        if self.is_obstructed && offset.length_squared() < (2.5 * radius).powi(2) {
            return -offset * 0.1 * HOMING_RATE;
        }
        -offset * HOMING_RATE - (offset * 4.0 * HOMING_RATE).clamp_length_max(LEAST_HOMING)
    }

    /// As much of `pace` as the anchor may have without leaving the feet behind.
    fn slackened(&self, pace: f32, &Gait { heading, radius, limit, .. }: &Gait) -> f32 {
        let (offset, velocity) = (self.tether.offset(), heading * pace);
        pace * match self.spot {
            _ if offset == Vec2::ZERO => 1.0,
            Some(_) if offset.dot(velocity) >= 0.0 => 1.0,
            Some(_) => (4.0 * (0.9 - offset.length() / limit)).clamp(0.0, 1.0),
            None => (2.0 - offset.length() / (2.0 * radius)).clamp(0.0, 1.0),
        }
    }

    /// Eases the feet's velocity towards `wanted`. Beside the route, they follow its turns with no lag.
    fn steer(&mut self, wanted: Vec2, carried: Option<Vec2>, most_change: f32, dt: f32) {
        if let Some(carried) = carried.filter(|carried| carried.dot(self.carried) >= 0.0) {
            self.steering += carried - self.carried;
        }
        self.steering += ((wanted - self.steering) * (dt / INERTIA_SECONDS).min(1.0)).clamp_length_max(most_change);
    }

    /// Moves the feet over the ground.
    fn stray(&mut self, anchor: Vec3, carried: Vec2, limit: f32, floor: &mut Floor, dt: f32) {
        let (before, drift) = (self.feet(), self.steering + self.knock - carried);
        let step = (anchor - self.tether.anchor).xz() + drift * dt;
        let step = if self.spot.is_some() { (self.steering + self.knock) * dt } else { step };
        self.tether.step(anchor, step, limit, floor, dt);
        self.knock *= (1.0 - KNOCK_DRAG * dt).max(0.0);
        if self.knock.length_squared() < 1e-4 {
            self.knock = Vec2::ZERO;
        }
        let is_closing = drift.dot(self.tether.offset()) <= 0.0;
        if self.spot.is_none() && is_closing && self.feet().distance_squared(anchor) < 1e-6 {
            self.tether = Tether::at(anchor);
        }
        self.carried = carried;
        if dt > 0.0 {
            self.velocity = (self.feet() - before) / dt;
        }
    }
}
