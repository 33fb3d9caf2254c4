//! One tick of a prop that the hands have lifted. It is solved in real time, and relative to tracking space, so the
//! player's own motion costs the arms nothing.

use glam::{Quat, Vec3};

use super::carrier::Carrier;
use super::contacts::{self, Solid};
use super::ease::Ease;
use super::follow::{Follower, measure};
use super::grips::Grips;
use super::manifold::Manifold;
use super::placement::free_pose;
use super::prop::Prop;
use super::resistance::Resistance;
use super::riders::Riders;
use super::search::arms;
use super::servo::Burden;
use super::strikes::{Blow, Strikes};
use super::throw::{Sample, Throw};
use crate::hands::real_time::RealTime;
use crate::hands::sweep::Swing;
use crate::math::Pose;
use crate::output::{Output, PropOutput};
use crate::tick::Tick;
use crate::tracking::Twist;
use crate::world::{Body, BodyId};

/// A free prop is put back in the hand from this many metres.
const STRAYED: f32 = 0.015;
/// The hand round a prop adds to its inertia as if its mass were this many metres further out.
const WRIST_RADIUS: f32 = 0.14;

/// The prop in this tick.
#[derive(Clone, Copy)]
pub struct Held<'a> {
    pub id: BodyId,
    pub body: &'a Body,
    pub prop: &'a Prop,
    pub grips: &'a Grips,
}

/// All poses and velocities here are in tracking space.
#[derive(Clone, Debug)]
pub struct Lift {
    /// The prop at the end of the last tick.
    pub pose: Pose,
    /// The engine's pose and velocity are out of date, and those here hold instead.
    pub detached: bool,
    /// Game code has fetched it from afar, and there may be no room at `pose`.
    pub is_fetched: bool,
    pub follower: Follower,
    pub resistance: Resistance,
    pub riders: Riders,
    pub throw: Throw,
    /// Of its pivot.
    velocity: Twist,
    strikes: Strikes,
    manifold: Manifold,
}

impl Lift {
    pub fn new(pose: Pose) -> Self {
        Self {
            pose,
            detached: false,
            is_fetched: false,
            follower: Follower::new(pose),
            resistance: Resistance::default(),
            riders: Riders::default(),
            throw: Throw::default(),
            velocity: Twist::ZERO,
            strikes: Strikes::default(),
            manifold: Manifold::default(),
        }
    }

    /// The prop's pose for controllers that are at these poses in this frame.
    pub fn drawn(&self, grips: &Grips, controllers: [Pose; 2]) -> Pose {
        let target = self.follower.ease.offset().displace(grips.target(controllers)) * Pose::at(-grips.pivot());
        if self.follower.regripped { self.pose } else { target.lerp(self.pose, self.resistance.blocked) }
    }

    pub fn drive(&mut self, tick: &Tick, carrier: &Carrier, held: Held, out: &mut Output) {
        let world = RealTime { world: tick.world, time_scale: tick.time_scale() };
        let real = &Tick { world: &world, dt: tick.real_dt, ..*tick };
        let Held { id, body, prop, grips } = held;
        let (origin, pivot) = (carrier.space.origin, Pose::at(grips.pivot()));
        self.riders.follow(tick, (!self.detached).then_some(body.pose));
        let (mut pose, velocity) = self.read(tick, carrier, held);
        let (burden, riders) = (self.burden(tick, held, pose, origin), self.riders.ids());
        let Burden { mass, inertia, pressed, .. } = burden;
        let radius = prop.radius_about(pivot.position);
        let solid = Solid { id, side: grips.lead, pivot: pivot.position, radius, mass, inertia, riders: &riders };

        let last_target = self.follower.target * pivot;
        let [start, end] = self.follower.advance(real, grips, burden.spare_acceleration(tick), !riders.is_empty());
        let jumped = grips.iter().any(|(side, _)| tick.controls.hands[side.index()].jumped);
        if jumped {
            pose = start * last_target.inverse() * pose;
        }
        // The fastest strokes pass for glitches at first. A free prop keeps up with them, but not by its velocity,
        // with which a real glitch would send other props flying.
        let is_free = self.resistance.blocked == 0.0 && riders.is_empty() && burden.weight_share(tick) == 0.0;
        let (from, strayed) = (pose, is_free && pose.position.distance(start.position) > tick.scaled(STRAYED));
        let is_moved = jumped || strayed || self.detached || carrier.moved.is_some();
        if is_moved {
            let stays = !std::mem::take(&mut self.is_fetched) && self.detached && carrier.moved.is_none();
            let now = if stays { origin * self.pose } else { body.pose };
            let wanted = origin * if strayed { start } else { pose };
            pose = origin.inverse() * free_pose(tick, &solid, now * pivot, wanted, carrier.trunk);
        }

        let target_velocity = Twist::between(start, end) / real.dt;
        let gained = origin.rotation.inverse() * carrier.gained * f32::from(pressed && !self.detached);
        let velocity = Twist { linear: without_recoil(velocity.linear, target_velocity.linear, gained), ..velocity };
        let wanted =
            burden.chase(real, velocity, target_velocity, Twist::between(pose, start)).rotated(origin.rotation);
        let along = carrier.space.velocity * tick.time_scale();
        let free = Swing {
            pose: origin * pose,
            velocity: wanted.linear + along,
            angular_velocity: if grips.locked.is_some() { Vec3::ZERO } else { wanted.angular },
            shape: prop.bounds.moved(-pivot.position),
            solid: true,
        };
        let mut swing = free;
        let met = contacts::keep_clear(real, &solid, &mut self.manifold, &mut swing, out);
        let own = Twist { linear: swing.velocity - along, angular: swing.angular_velocity };
        self.velocity = own.rotated(origin.rotation.inverse());
        let next = (self.velocity * real.dt).displace(pose);
        self.pose = next * pivot.inverse();

        let is_heavy = burden.weight_share(tick) > 0.0;
        self.resistance.update(tick, &met, next.position.distance(end.position), is_heavy);
        if pressed && !self.resistance.is_pressed() && !is_heavy && !riders.is_empty() {
            // Snapping back to the hand would catapult what lies on it.
            let ease = &mut self.follower.ease;
            *ease = Ease::new(next, (ease.offset() * -1.0).displace(end), f32::INFINITY);
        }
        let blow =
            Blow { path: [from, next], free, met: &met, mass, slowed: (pressed || is_heavy).then_some(velocity) };
        self.strikes.tell(tick, carrier.space, held, blow, out);
        self.record_throw(real, grips, burden.lever);
        self.command(tick, carrier, held, origin * pose * pivot.inverse(), is_moved, out);
    }

    /// The pivot's pose and velocity, as if the prop had gone along with every move of tracking space.
    fn read(&self, tick: &Tick, carrier: &Carrier, Held { body, grips, .. }: Held) -> (Pose, Twist) {
        let (pivot, dt) = (Pose::at(grips.pivot()), tick.real_dt);
        if self.detached {
            return (self.pose * pivot, self.velocity);
        }
        let to_tracking = carrier.space.origin.inverse() * carrier.moved.unwrap_or(Pose::IDENTITY);
        let arm = (body.pose * pivot).position - body.center_of_mass;
        let chord = arm - Quat::from_scaled_axis(-body.angular_velocity * dt) * arm;
        let linear = body.velocity + chord / dt - (carrier.space.velocity - carrier.gained);
        (
            to_tracking * body.pose * pivot,
            Twist { linear, angular: body.angular_velocity }.rotated(to_tracking.rotation),
        )
    }

    /// `pose` is the pivot's.
    fn burden(&self, tick: &Tick, Held { body, prop, grips, .. }: Held, pose: Pose, origin: Pose) -> Burden {
        let (center, mass) = (body.pose.to_local(body.center_of_mass), body.mass() + self.riders.mass(tick));
        let (lever, extent) = (pose.rotation * (center - grips.pivot()), prop.radius_about(center));
        Burden {
            mass,
            inertia: mass * (lever.length_squared() + extent * extent / 5.0 + tick.scaled(WRIST_RADIUS).powi(2)),
            lever,
            gravity: origin.rotation.inverse() * prop.gravity,
            arms: arms(tick, grips.count()),
            span: grips.span(),
            pressed: self.resistance.is_pressed(),
        }
    }

    fn record_throw(&mut self, tick: &Tick, grips: &Grips, lever: Vec3) {
        let at_center = |twist: Twist| Twist { linear: twist.at(lever), ..twist };
        let (motion, steady) = (tick.controls.hands[grips.lead.index()].motion, measure(tick, grips, |it| it.velocity));
        // In a hitch there is no latest step, and the hand is taken to go on as it was.
        let is_hitch = motion.latest_velocity == Twist::ZERO;
        let velocity = if is_hitch { steady } else { measure(tick, grips, |motion| motion.latest_velocity) };
        let reached = if self.resistance.blocked > 0.0 { self.velocity.at(lever).length() } else { f32::INFINITY };
        let sample = Sample { velocity: at_center(velocity), steady: at_center(steady), reached };
        self.throw.stretch(1.0 + motion.period_change);
        self.throw.record(tick.dt, (motion.age == 0.0).then_some(sample));
    }

    /// Has the engine take the prop from `start`, where it `is_moved` to, to where it belongs at the tick's end.
    fn command(&mut self, tick: &Tick, carrier: &Carrier, held: Held, start: Pose, is_moved: bool, out: &mut Output) {
        let (Held { id, body, .. }, space) = (held, carrier.space);
        // The engine can't move it in real time while the game's time is scaled, so it is put there instead.
        let is_scaled = tick.time_scale() != 1.0;
        let was_detached = std::mem::replace(&mut self.detached, is_scaled);
        let (center, end) = (body.pose.to_local(body.center_of_mass), space.origin * self.pose);
        let (place_at, own) = if is_scaled {
            (Some(end), Twist::ZERO)
        } else {
            let linear = (end.to_world(center) - start.to_world(center)) / tick.dt;
            (is_moved.then_some(start), Twist { linear, angular: space.origin.rotation * self.velocity.angular })
        };
        let velocity = own.linear + space.velocity;
        out.props.push(PropOutput { body: id, place_at, velocity, angular_velocity: own.angular, is_lifted: true });

        let gained = if self.resistance.is_pressed() { Vec3::ZERO } else { carrier.gained };
        let (before, turn) = (space.velocity - carrier.gained, carrier.moved.map_or(Quat::IDENTITY, |it| it.rotation));
        for rider in self.riders.0.iter().filter(|_| place_at.is_some() || gained != Vec3::ZERO) {
            let was = tick.body(rider.id);
            out.props.push(PropOutput {
                body: rider.id,
                place_at: place_at.map(|pose| pose * rider.pose),
                velocity: if was_detached || is_scaled {
                    velocity
                } else {
                    turn * (was.velocity - before) + before + gained
                },
                angular_velocity: turn * was.angular_velocity,
                is_lifted: false,
            });
        }
    }
}

/// `velocity`, which includes what the player has just `gained`, less as much of that as takes it away from `target`.
/// A player who stops at a wall must not pull back the prop that the wall has already stopped.
fn without_recoil(velocity: Vec3, target: Vec3, gained: Vec3) -> Vec3 {
    let share = (target - velocity + gained).dot(gained) / gained.length_squared().max(1e-9);
    velocity - gained * (1.0 - share.clamp(0.0, 1.0))
}
