//! Physics hands: rigid bodies that chase the controllers, and the blades that they hold.

use glam::Vec3;

use super::hits::{Hits, Striker, Stroke};
use super::real_time::RealTime;
use super::sweep::{self, Swing};
use super::{incoming, motor, solver};
use crate::input::Side;
use crate::math::{Countdown, Pose, turn_between};
use crate::output::{HandOutput, Output};
use crate::tick::Tick;
use crate::tracking::Twist;
use crate::tuning::Tuning;
use crate::world::{Capsule, Filter};

/// The shape of an empty hand.
pub const FIST_RADIUS: f32 = 0.03;
/// A hand is snagged once it has been held away for this long, or this many radians round.
const SNAG_SECONDS: f32 = 0.3;
pub(super) const SNAG_ANGLE: f32 = 1.75;
/// How long a freed hand takes to be drawn at its controller again.
const UNBLOCK_SECONDS: f32 = 0.1;
/// In slow motion the engine is given no more than these speeds, in m/s and rad/s, which are within Jolt's limits.
const ENGINE_SPEED: f32 = 100.0;
const ENGINE_SPIN: f32 = 45.0;

/// The same about every axis, in kg·m². A real sword's, tiny about its length, would spin wildly.
pub fn inertia(tuning: &Tuning) -> f32 {
    0.1 * tuning.hand_mass
}

/// A hand's rigid body as the engine has it.
#[derive(Clone, Copy, Debug, Default)]
pub struct HandBody {
    /// In the world.
    pub pose: Pose,
    /// In m/s.
    pub velocity: Vec3,
    /// In rad/s, about the world's axes.
    pub angular_velocity: Vec3,
    /// The blade that it holds, in its own space.
    pub blade: Option<Capsule>,
}

impl HandBody {
    /// For a player with no such hand. It is never solid.
    pub const ABSENT: Self =
        Self { pose: Pose::at(Vec3::NAN), velocity: Vec3::ZERO, angular_velocity: Vec3::ZERO, blade: None };
}

/// How tracking space stands and moves in this tick.
#[derive(Clone, Copy)]
pub(crate) struct TrackingSpace {
    pub origin: Pose,
    pub velocity: Vec3,
    /// A turn of the view, which carries the hands round with it.
    pub turn: Option<Pose>,
    pub stowed: [bool; 2],
}

/// One physics hand.
#[derive(Clone, Debug, Default)]
pub struct Hand {
    /// 0 while the hand is free, and drawn at its controller; 1 while it is drawn at `held_at`.
    pub blocked: f32,
    /// The rigid body's pose in tracking space.
    pub held_at: Pose,
    /// False until it has been put at its controller, clear of everything.
    solid: bool,
    snag: Countdown,
    space_velocity: Vec3,
    last: HandOutput,
    /// While the game's time is scaled, the engine can't move a hand in real time. This is then where the hand
    /// has got to, in tracking space, and its velocity relative to that.
    unscaled: Option<(Pose, Twist)>,
    /// The controller's velocity in the last tick.
    controller_velocity: Twist,
    /// Where it was drawn in the last tick, in tracking space.
    last_drawn: Option<Pose>,
    hits: Hits,
}

impl Hand {
    /// The pose to draw, in tracking space, for a controller that is at `tracked` in this frame.
    pub fn drawn(&self, tracked: Pose) -> Pose {
        if self.blocked == 0.0 { tracked } else { tracked.lerp(self.held_at, self.blocked) }
    }

    /// Sends the hand straight to its controller in the next tick, touching nothing on the way.
    pub(crate) fn recall(&mut self) {
        (self.solid, self.last_drawn) = (false, None);
    }

    fn prepare(&mut self, tick: &Tick, side: Side, mut body: HandBody, space: TrackingSpace) -> (Swing, HandOutput) {
        let controls = &tick.controls.hands[side.index()];
        let target =
            space.origin * (controls.motion.latest_velocity * controls.motion.age).displace(controls.grip_pose);
        let stowed = space.stowed[side.index()];
        let fist = Capsule::sphere(Vec3::ZERO, tick.scaled(FIST_RADIUS));
        let blade = body.blade.filter(|_| !stowed);
        let shape = blade.unwrap_or(fist);
        let bumped = self.unscaled.is_none() && body.velocity.distance(self.last.velocity) > 0.1;
        self.blocked = if bumped && self.solid { 1.0 } else { (self.blocked - tick.dt / UNBLOCK_SECONDS).max(0.0) };

        let mut place_at = None;
        body.velocity -= std::mem::replace(&mut self.space_velocity, space.velocity);
        if let Some((pose, velocity)) = self.unscaled.take().filter(|_| body.pose.is_finite()) {
            let Twist { linear: velocity, angular: angular_velocity } = velocity.rotated(space.origin.rotation);
            body = HandBody { pose: space.origin * pose, velocity, angular_velocity, ..body };
            place_at = Some(body.pose);
        } else if let Some(turn) = space.turn {
            body.pose = turn * body.pose;
            body.velocity = turn.rotation * body.velocity;
            place_at = Some(body.pose);
        }
        if space.turn.is_some() {
            self.solid = self.solid && tick.world.overlap(shape.placed(body.pose), Filter::Hand).is_none();
        }
        let can_touch = controls.tracked && !controls.guessed && !stowed && body.pose.is_finite();
        self.solid &= can_touch && !controls.jumped && !self.is_snagged(tick, body.pose, target);
        if !self.solid {
            body = HandBody { pose: target, velocity: Vec3::ZERO, angular_velocity: Vec3::ZERO, ..body };
            (place_at, self.blocked) = (Some(target), 0.0);
            let head = space.origin.to_world(tick.controls.head.position);
            self.solid = can_touch
                && tick.world.overlap(shape.placed(target), Filter::Hand).is_none()
                && tick.world.ray(head, target.position, Filter::Hand).is_none();
        }

        self.held_at = space.origin.inverse() * body.pose;
        let pressed = self.blocked > 0.5;
        // The player's own arm speeds a free hand up, so it stays where it is drawn however hard the stroke.
        let (now, to_world) = (controls.motion.latest_velocity, space.origin.rotation);
        let last = std::mem::replace(&mut self.controller_velocity, now);
        if place_at == Some(target) || !pressed {
            let gained = if place_at == Some(target) { now } else { now - last }.rotated(to_world);
            body.velocity += gained.linear;
            body.angular_velocity += gained.angular;
        }
        let [velocity, angular_velocity] = motor::chase(tick, &body, target, controls, space.origin.rotation, pressed);
        let swing =
            Swing { pose: body.pose, velocity: velocity + space.velocity, angular_velocity, shape, solid: self.solid };
        (swing, HandOutput { place_at, solid: self.solid, stowed, blade, ..HandOutput::default() })
    }

    /// How the blade moves, as the player sees and means it. `swing` is the rigid hand's.
    fn stroke(&self, tick: &Tick, side: Side, swing: &Swing, prepared: HandOutput, space: TrackingSpace) -> Stroke {
        let controls = &tick.controls.hands[side.index()];
        let mut velocity = controls.motion.present_velocity.rotated(space.origin.rotation);
        let rigid = Twist { linear: swing.velocity - self.space_velocity, angular: swing.angular_velocity };
        let tip = swing.pose.rotation * swing.shape.b;
        // A blade that is held back cuts no faster than it moves.
        if self.blocked > 0.5 && rigid.at(tip).length() < velocity.at(tip).length() {
            velocity = rigid;
        }
        Stroke {
            side,
            pose: space.origin * self.drawn(controls.grip_pose),
            shape: (controls.tracked && !controls.guessed && !controls.jumped && !prepared.stowed)
                .then_some(swing.shape),
            striker: if prepared.blade.is_some() { Striker::Blade } else { Striker::Fist },
            mass: tick.tuning.hand_mass,
            velocity,
            carried: space.velocity,
            head: space.origin.to_world(tick.controls.head.position),
        }
    }

    /// What the engine must do for a hand that is to move as `swing` does in real time.
    fn command(&mut self, tick: &Tick, swing: &Swing, origin: Pose, prepared: HandOutput) -> HandOutput {
        let (mut velocity, mut angular_velocity) = (swing.velocity, swing.angular_velocity);
        if tick.time_scale() != 1.0 {
            let own = Twist { linear: velocity - self.space_velocity, angular: angular_velocity };
            let next = (own * tick.real_dt).displace(swing.pose);
            self.unscaled = Some((origin.inverse() * next, own.rotated(origin.rotation.inverse())));
            let speed_up = if tick.is_frozen() { 0.0 } else { tick.time_scale().recip() };
            velocity = (velocity * speed_up).clamp_length_max(ENGINE_SPEED);
            angular_velocity = (angular_velocity * speed_up).clamp_length_max(ENGINE_SPIN);
        }
        self.last = HandOutput { velocity, angular_velocity, solid: swing.solid, ..prepared };
        self.last
    }

    fn is_snagged(&mut self, tick: &Tick, pose: Pose, target: Pose) -> bool {
        let (distance, limit) = (pose.position.distance(target.position), tick.scaled(tick.tuning.snag_distance));
        self.snag.advance(tick.dt);
        if distance < limit && turn_between(pose.rotation, target.rotation).length() < SNAG_ANGLE {
            self.snag.start(SNAG_SECONDS);
        }
        !self.snag.is_running() || distance > 4.0 * limit
    }
}

/// Drives both hands, together because their blades can meet.
pub(crate) fn drive(tick: &Tick, hands: &mut [Hand; 2], bodies: [HandBody; 2], space: TrackingSpace, out: &mut Output) {
    let world = RealTime { world: tick.world, time_scale: tick.time_scale() };
    let real = &Tick { world: &world, dt: tick.real_dt, ..*tick };
    let real_space = TrackingSpace { velocity: space.velocity * tick.time_scale(), ..space };
    let was_solid = hands.each_ref().map(|hand| hand.solid);
    let prepared = Side::BOTH.map(|side| hands[side.index()].prepare(real, side, bodies[side.index()], real_space));
    let mut swings = prepared.map(|(swing, _)| swing);
    // A hand that comes back must not appear inside the other's blade.
    if was_solid.contains(&false) && sweep::crossing(&swings, 0.0).is_some_and(|contact| contact.gap < 0.0) {
        let index = usize::from(was_solid[0]);
        (hands[index].solid, swings[index].solid) = (false, false);
    }

    let free = swings;
    let incoming = Side::BOTH.map(|side| {
        let (swing, output) = &prepared[side.index()];
        output
            .blade
            .filter(|_| tick.controls.hands[side.index()].tracked)
            .and_then(|_| incoming::contact(real, side, swing))
    });
    let contacts = solver::keep_clear(real, &mut swings, incoming, out);
    for (side, hand) in Side::BOTH.into_iter().zip(hands) {
        let (index, controls) = (side.index(), &tick.controls.hands[side.index()]);
        let stroke = hand.stroke(tick, side, &free[index], prepared[index].1, space);
        let drawn = hand.drawn(controls.grip_pose);
        let last_drawn = hand.last_drawn.replace(drawn);
        // The player's own motion sweeps the blade too. Turns and teleports don't.
        let moved = Pose::at(-real_space.velocity * tick.real_dt);
        let from = last_drawn.map_or(stroke.pose, |last| moved * space.origin * last);
        hand.hits.sweep_drawn(tick, &stroke, from);
        for contact in contacts.iter().filter(|contact| contact.involves(side)) {
            hand.blocked = 1.0;
            hand.hits.touch(tick, &free[index], *contact);
        }
        if let Some(contact) = incoming[index] {
            hand.hits.touch(tick, &free[index], contact);
        }
        hand.hits.settle(tick, &stroke, out);
        out.hands[index] = hand.command(tick, &swings[index], space.origin, prepared[index].1);
    }
}
