//! One tick of a prop that the hands have lifted. It is solved in real time, and relative to tracking space, so the
//! player's own motion costs the arms nothing.

use glam::{Quat, Vec3};

use super::Carrier;
use super::contacts::{self, Met, Solid};
use super::ease::Ease;
use super::grips::Grips;
use super::placement::free_pose;
use super::prop::Prop;
use super::riders::Riders;
use super::search::arms;
use super::servo::Burden;
use super::steady::Steadier;
use super::throw::{Sample, Throw};
use crate::hands::hits::{Hits, Striker, Stroke};
use crate::hands::real_time::RealTime;
use crate::hands::sweep::Swing;
use crate::math::{Countdown, Pose};
use crate::output::{Output, PropOutput};
use crate::tick::Tick;
use crate::tracking::{Believed, Twist};
use crate::world::{Body, BodyId, Capsule};

/// A prop counts as pressed for this many seconds after a contact, and takes as long to be drawn at the hand again.
const SETTLING: f32 = 0.1;
/// Something that has come down on it is taken for a rider, or not, within this many ticks.
const SEARCH_TICKS: u8 = 3;
/// A free prop is put back in the hand from this many metres.
const STRAYED: f32 = 0.015;
/// Within this many metres of its target it has caught up.
const CAUGHT_UP: f32 = 0.02;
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
#[derive(Clone, Debug, Default)]
pub struct Lift {
    /// The prop at the end of the last tick.
    pub pose: Pose,
    /// Where the hands wanted it then.
    pub target: Pose,
    /// The grips have changed since.
    pub regripped: bool,
    /// The engine's pose is out of date, and `pose` holds instead.
    pub detached: bool,
    pub riders: Riders,
    pub throw: Throw,
    /// While something keeps it from the hands, the velocity of that, in the world.
    pub held_back: Option<Vec3>,
    /// Of its pivot.
    velocity: Twist,
    /// As the last tick ended.
    controllers: Option<[Pose; 2]>,
    ease: Ease,
    steadier: Steadier,
    pressed: Countdown,
    /// For how many ticks something other than a rider has lain on it.
    loaded_ticks: u8,
    /// 0 while it is drawn at its controllers, and 1 while it is drawn at `pose`.
    blocked: f32,
    hits: Hits,
    /// In its first tick the hands' queries still find the prop itself.
    can_hit: bool,
}

impl Lift {
    pub fn new(pose: Pose) -> Self {
        Self { pose, target: pose, regripped: true, ..Self::default() }
    }

    /// The prop's pose for controllers that are at these poses in this frame.
    pub fn drawn(&self, grips: &Grips, controllers: [Pose; 2]) -> Pose {
        if self.regripped {
            return self.pose;
        }
        (self.ease.offset().displace(grips.target(controllers)) * Pose::at(-grips.pivot()))
            .lerp(self.pose, self.blocked)
    }

    /// The pose on which the hands lie, for a prop at `pose`. They don't go out to meet one that is on its way.
    pub fn under_the_hands(&self, grips: &Grips, pose: Pose) -> Pose {
        (self.ease.offset() * -1.0).displace(pose * Pose::at(grips.pivot())) * Pose::at(-grips.pivot())
    }

    /// Whether something has just come down on it.
    pub fn may_have_new_rider(&self) -> bool {
        (1..=SEARCH_TICKS).contains(&self.loaded_ticks)
    }

    pub fn drive(&mut self, tick: &Tick, carrier: &Carrier, held: Held, out: &mut Output) {
        let world = RealTime { world: tick.world, time_scale: tick.time_scale() };
        let real = &Tick { world: &world, dt: tick.real_dt, ..*tick };
        let Held { id, body, prop, grips } = held;
        let (origin, pivot, dt) = (carrier.space.origin, Pose::at(grips.pivot()), real.dt);
        let center = body.pose.to_local(body.center_of_mass) - pivot.position;
        self.riders.follow(tick, (!self.detached).then_some(body.pose));
        let (riders, mass) = (self.riders.ids(), body.mass() + self.riders.mass(tick));
        let (radius, extent) = (prop.radius_about(pivot.position), prop.radius_about(center + pivot.position));
        let inertia = mass * (center.length_squared() + extent * extent / 5.0 + tick.scaled(WRIST_RADIUS).powi(2));
        let solid = Solid { id, side: grips.lead, pivot: pivot.position, radius, mass, inertia, riders: &riders };

        let (mut pose, mut velocity) = self.read(real, carrier, held);
        let (lever, gravity) = (pose.rotation * center, origin.rotation.inverse() * prop.gravity);
        let (arms, pressed) = (arms(tick, grips.count()), self.pressed.is_running());
        let burden = Burden { mass, inertia, lever, gravity, arms, span: grips.span(), pressed };
        let [start, end] = self.advance_target(real, grips, &burden);
        let jumped = grips.iter().any(|(side, _)| tick.controls.hands[side.index()].jumped);
        if jumped {
            pose = start * (self.target * pivot).inverse() * pose;
        }
        // The fastest strokes pass for glitches at first. A free prop keeps up with them, but not by its velocity,
        // with which a real glitch would send other props flying.
        let is_free = self.blocked == 0.0 && !pressed && riders.is_empty();
        let from = origin * pose;
        let strayed = is_free && pose.position.distance(start.position) > tick.scaled(STRAYED);
        if strayed {
            pose = start;
        }
        let is_moved = jumped || strayed || self.detached || carrier.moved.is_some();
        if is_moved {
            let now = if self.detached && carrier.moved.is_none() { origin * self.pose } else { body.pose };
            pose = origin.inverse() * free_pose(tick, &solid, now * pivot, origin * pose, carrier.trunk);
        }

        let target_velocity = Twist::between(start, end) / dt;
        let gained = origin.rotation.inverse() * carrier.gained * tick.time_scale();
        if pressed && !self.detached {
            // A player who stops at a wall must not pull back the prop that the wall has already stopped.
            let share =
                (target_velocity.linear - velocity.linear + gained).dot(gained) / gained.length_squared().max(1e-9);
            velocity.linear -= gained * (1.0 - share.clamp(0.0, 1.0));
        }
        let mut wanted = burden.chase(real, velocity, target_velocity, Twist::between(pose, start));
        if grips.locked.is_some() {
            wanted.angular = Vec3::ZERO;
        }

        let (along, own) = (carrier.space.velocity * tick.time_scale(), wanted.rotated(origin.rotation));
        let free = Swing {
            pose: origin * pose,
            velocity: own.linear + along,
            angular_velocity: own.angular,
            shape: prop.bounds.moved(-pivot.position),
            solid: true,
        };
        let mut swing = free;
        let mut met = contacts::keep_clear(real, &solid, &mut swing, out);
        // What the search for riders has turned down is an obstacle.
        self.loaded_ticks = if met.is_loaded { self.loaded_ticks.saturating_add(1) } else { 0 };
        met.pressed |= self.loaded_ticks > SEARCH_TICKS;
        self.velocity = Twist { linear: swing.velocity - along, angular: swing.angular_velocity }
            .rotated(origin.rotation.inverse());
        let next = (self.velocity * dt).displace(pose);
        (self.pose, self.target) = (next * pivot.inverse(), end * pivot.inverse());

        self.pressed.advance(dt);
        if met.pressed {
            self.pressed.start(SETTLING);
        }
        let has_caught_up = next.position.distance(end.position) < tick.scaled(CAUGHT_UP);
        let obstacle = met.pressed.then(|| met.obstacle_velocity / tick.time_scale().max(1e-3)).or(self.held_back);
        self.held_back = obstacle.filter(|_| self.pressed.is_running() && !has_caught_up);
        let is_heavy = burden.weight_share(tick) > 0.0;
        if met.pressed || is_heavy {
            self.blocked = 1.0;
        } else if has_caught_up {
            self.blocked = (self.blocked - dt / SETTLING).max(0.0);
        }
        if pressed && !self.pressed.is_running() && !is_heavy {
            // Snapping back to the hand would catapult whatever lies on it.
            self.ease = Ease::new(next, (self.ease.offset() * -1.0).displace(end), f32::INFINITY);
        }
        // A prop that is heavy or held back hits no faster than it moves.
        let slowed = (pressed || is_heavy).then_some(velocity);
        self.strike(tick, carrier, held, Blow { from, free, met, mass, slowed }, out);
        self.record_throw(real, grips, lever);
        self.command(tick, carrier, held, (origin * pose * pivot.inverse(), is_moved), out);
    }

    /// The pivot's target as this tick begins and as it ends.
    fn advance_target(&mut self, tick: &Tick, grips: &Grips, burden: &Burden) -> [Pose; 2] {
        let now = controllers(tick, |motion| motion.latest_velocity * motion.age);
        let believed = controllers(tick, |motion| motion.latest_velocity * (motion.age - tick.dt));
        // A glitch is no motion to keep up with, but only an error to close.
        let last = self.controllers.replace(now).unwrap_or(believed);
        let before = [0, 1].map(|index| {
            let hand = &tick.controls.hands[index];
            if hand.jumped || !hand.tracked || hand.motion.glitch != Twist::ZERO {
                believed[index]
            } else {
                last[index]
            }
        });
        let [start, end] = [before, now].map(|controllers| grips.target(controllers));
        if std::mem::take(&mut self.regripped) {
            self.ease = Ease::new(self.target * Pose::at(grips.pivot()), start, burden.spare_acceleration(tick));
        }
        let start = self.ease.offset().displace(start);
        self.ease.advance(tick.dt);
        self.steadier.filter([start, self.ease.offset().displace(end)], tick.dt, !self.riders.0.is_empty())
    }

    /// The pivot's pose and velocity, as if the prop had gone along with every move of tracking space.
    fn read(&self, tick: &Tick, carrier: &Carrier, Held { body, grips, .. }: Held) -> (Pose, Twist) {
        let pivot = Pose::at(grips.pivot());
        if self.detached {
            return (self.pose * pivot, self.velocity);
        }
        let to_tracking = carrier.space.origin.inverse() * carrier.moved.unwrap_or(Pose::IDENTITY);
        let arm = (body.pose * pivot).position - body.center_of_mass;
        let chord = arm - Quat::from_scaled_axis(-body.angular_velocity * tick.dt) * arm;
        let linear = body.velocity + chord / tick.dt - (carrier.space.velocity - carrier.gained);
        (
            to_tracking * body.pose * pivot,
            Twist { linear, angular: body.angular_velocity }.rotated(to_tracking.rotation),
        )
    }

    fn record_throw(&mut self, tick: &Tick, grips: &Grips, lever: Vec3) {
        let at_center = |twist: Twist| Twist { linear: twist.at(lever), ..twist };
        let (motion, steady) = (tick.controls.hands[grips.lead.index()].motion, measure(tick, grips, |it| it.velocity));
        // In a hitch there is no latest step, and the hand is taken to go on as it was.
        let is_hitch = motion.latest_velocity == Twist::ZERO;
        let velocity = if is_hitch { steady } else { measure(tick, grips, |motion| motion.latest_velocity) };
        let reached = if self.blocked > 0.0 { self.velocity.at(lever).length() } else { f32::INFINITY };
        let sample = Sample { velocity: at_center(velocity), steady: at_center(steady), reached };
        self.throw.stretch(1.0 + motion.period_change);
        self.throw.record(tick.dt, (motion.age == 0.0).then_some(sample));
    }

    fn strike(&mut self, tick: &Tick, carrier: &Carrier, Held { prop, grips, .. }: Held, blow: Blow, out: &mut Output) {
        let (origin, controls) = (carrier.space.origin, &tick.controls.hands[grips.lead.index()]);
        let shape: Capsule = prop.blade.unwrap_or(prop.bounds).moved(-grips.pivot());
        let tip = self.pose.rotation * if shape.a.length() > shape.b.length() { shape.a } else { shape.b };
        let meant = measure(tick, grips, |motion| motion.present_velocity);
        let velocity = blow.slowed.filter(|slowed| slowed.at(tip).length() < meant.at(tip).length()).unwrap_or(meant);
        let can_hit = std::mem::replace(&mut self.can_hit, true) && controls.tracked && !controls.guessed;
        let stroke = Stroke {
            side: grips.lead,
            pose: Pose::at(carrier.space.velocity * tick.dt) * origin * self.pose * Pose::at(grips.pivot()),
            shape: (can_hit && !controls.jumped).then_some(shape),
            striker: if prop.blade.is_some() { Striker::Blade } else { Striker::Prop },
            mass: blow.mass,
            velocity: velocity.rotated(origin.rotation),
            carried: carrier.space.velocity,
            head: origin.to_world(tick.controls.head.position),
        };
        self.hits.sweep_drawn(tick, &stroke, blow.from);
        blow.met.contacts.iter().for_each(|&contact| self.hits.touch(tick, &blow.free, contact));
        self.hits.settle(tick, &stroke, out);
    }

    /// Has the engine take the prop from `start`, where it `is_moved` to, to where it belongs at the tick's end.
    fn command(
        &mut self,
        tick: &Tick,
        carrier: &Carrier,
        held: Held,
        (start, is_moved): (Pose, bool),
        out: &mut Output,
    ) {
        let (Held { id, body, .. }, space) = (held, carrier.space);
        // The engine can't move it in real time while the game's time is scaled, so it is put there instead.
        let is_scaled = tick.time_scale() != 1.0;
        let was_detached = std::mem::replace(&mut self.detached, is_scaled);
        let (center, end) = (body.pose.to_local(body.center_of_mass), space.origin * self.pose);
        let own = if is_scaled {
            Twist::ZERO
        } else {
            let linear = (end.to_world(center) - start.to_world(center)) / tick.dt;
            Twist { linear, angular: space.origin.rotation * self.velocity.angular }
        };
        let place_at = if is_scaled { Some(end) } else { is_moved.then_some(start) };
        let velocity = own.linear + space.velocity;
        out.props.push(PropOutput { body: id, place_at, velocity, angular_velocity: own.angular, is_lifted: true });

        let gained = if self.pressed.is_running() { Vec3::ZERO } else { carrier.gained };
        for rider in self.riders.0.iter().filter(|_| place_at.is_some() || gained != Vec3::ZERO) {
            let (was, turn) = (tick.body(rider.id), carrier.moved.map_or(Quat::IDENTITY, |moved| moved.rotation));
            let before = space.velocity - carrier.gained;
            let velocity = if was_detached || is_scaled {
                space.velocity + own.linear
            } else {
                turn * (was.velocity - before) + before + gained
            };
            let place_at = place_at.map(|pose| pose * rider.pose);
            out.props.push(PropOutput {
                body: rider.id,
                place_at,
                velocity,
                is_lifted: false,
                angular_velocity: turn * was.angular_velocity,
            });
        }
    }
}

/// What a tick's motion has run into.
struct Blow {
    /// Where the pivot's stroke begins, in the world.
    from: Pose,
    /// The motion before any contact slowed it.
    free: Swing,
    met: Met,
    mass: f32,
    slowed: Option<Twist>,
}

/// Both controllers, each moved on by some of its own motion.
fn controllers(tick: &Tick, by: impl Fn(&Believed) -> Twist) -> [Pose; 2] {
    tick.controls.hands.each_ref().map(|hand| by(&hand.motion).displace(hand.grip_pose))
}

/// The velocity of the pivot's target, by one measure of the controllers' velocity.
fn measure(tick: &Tick, grips: &Grips, velocity: fn(&Believed) -> Twist) -> Twist {
    const MOMENT: f32 = 0.005;
    let [from, to] = [-MOMENT, MOMENT].map(|by| grips.target(controllers(tick, |motion| velocity(motion) * by)));
    Twist::between(from, to) / (2.0 * MOMENT)
}
