//! One physics tick of a mechanism: reads its body, asks the core for a speed, and writes that back.

use freerun_core::mechanisms::{Coupling, Drive, Spec};
use freerun_core::tracking::Twist;
use freerun_core::world::Body;
use glam::Vec3;
use godot::classes::physics_server_3d::BodyState;
use godot::classes::{PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

use super::mount::Mount;
use super::support::{Travel, is_near, put, read};
use crate::convert::{ToEngine, ToGlam};
use crate::support::child;

/// It sleeps once it has been still for this long.
const SLEEP_SECONDS: f32 = 0.25;
/// A body that is this many metres or radians off its rail is put back. Godot Physics' joints stretch.
const STRAY: f32 = 0.01;
/// The surroundings are looked at in this many ticks, since a new level's shapes reach the engine a step late.
const SURVEY_TICKS: u8 = 2;
/// And at this many steps along the rail.
const SURVEY_STEPS: u8 = 6;

#[derive(Default)]
pub struct Rig {
    pub drive: Drive,
    /// The engine's number for it.
    pub last_tick: Option<u64>,
    mount: Option<Mount>,
    value: f32,
    speed: f32,
    /// The part of the body's velocity that it has from its frame.
    carried: Twist,
    still_for: f32,
    surveys_left: u8,
    /// Its frame moved in the last tick. Once that stops, it is among new surroundings.
    was_moving: bool,
    /// For this many ticks, the last step may have been one in which nothing bore the body's weight.
    unsupported_ticks: u8,
}

impl Rig {
    pub fn body(&self) -> Option<Gd<RigidBody3D>> {
        self.mount.as_ref()?.body.get()
    }

    /// Joints the frame's first rigid body anew, at `value`.
    pub fn assemble(&mut self, frame: &mut Gd<Node3D>, spec: &Spec, value: f32) {
        if let Some(old) = self.mount.take() {
            old.dismantle(frame);
        }
        let is_placed =
            |body: &Gd<RigidBody3D>| body.is_inside_tree() && body.get_global_transform().glam().is_finite();
        let body = child(&frame.clone().upcast()).filter(is_placed);
        self.mount = body.map(|body| Mount::new(frame, body, spec.rail));
        (self.value, self.speed, self.unsupported_ticks) = (spec.clamp(value), 0.0, 2);
        self.jump(frame, spec);
    }

    /// Puts the body at `value`, at rest in its frame.
    pub fn set_value(&mut self, spec: &Spec, value: f32) {
        (self.drive, self.value, self.speed) = (Drive::default(), value, 0.0);
        self.place(spec);
    }

    /// Follows a frame that has been put somewhere else, keeping the value and its speed.
    pub fn jump(&mut self, frame: &Gd<Node3D>, spec: &Spec) {
        let Some(mount) = self.mount.as_mut().filter(|_| frame.get_global_transform().glam().is_finite()) else {
            return;
        };
        mount.support.jump(frame);
        (self.carried, self.surveys_left) = (Twist::ZERO, SURVEY_TICKS);
        self.place(spec);
    }

    /// Returns the value, or `None` if there is no body to move.
    pub fn tick(&mut self, frame: &mut Gd<Node3D>, spec: &Spec, dt: f32) -> Option<f32> {
        if !self.mount.as_ref().is_some_and(|mount| mount.is_whole(frame)) {
            self.assemble(frame, spec, self.value);
        }
        let travel = self.mount.as_mut()?.support.advance(frame, dt).unwrap_or_else(|| {
            self.jump(frame, spec);
            let at = self.mount.as_ref().map(|mount| mount.support.frame_now()).unwrap_or_default();
            Travel { from: at, to: at }
        });
        let is_moving = !is_near(travel.from, travel.to, 1e-5);
        if std::mem::replace(&mut self.was_moving, is_moving) && !is_moving {
            self.surveys_left = self.surveys_left.max(1);
        }
        self.survey(spec, travel);
        let node = self.body()?;
        let Some(body) = read(node.get_rid()).filter(Body::is_dynamic) else {
            // It is frozen or disabled, and only goes where its frame goes.
            self.speed = 0.0;
            self.place(spec);
            return Some(spec.clamp(self.value));
        };
        let bounds = self.drive.bounds(spec, self.value);
        let body = self.measure(spec, bounds, travel, body, dt)?;
        self.push(&node, spec, travel, &body, dt);

        let (min, max) = self.drive.bounds(spec, self.value);
        let shown = spec.snap_to_ends(self.value.min(max).max(min));
        let mount = self.mount.as_mut()?;
        mount.limit(spec.rail, spec.rail.limit((min, max), self.value));
        mount.draw(spec.rail, shown);
        let is_still = self.speed.abs() < spec.rail.slack() / 2.0 && !is_moving;
        self.still_for = if is_still && self.drive.is_settled(spec, shown) { self.still_for + dt } else { 0.0 };
        Some(shown)
    }

    /// Puts a still mechanism to sleep, and returns whether it needs no more ticks. The engine never would, since
    /// each tick sets the body's velocity.
    pub fn try_to_sleep(&mut self) -> bool {
        let Some(mount) = &self.mount else { return true };
        let bodies = [mount.body.get(), mount.support.loose_body()];
        if self.still_for < SLEEP_SECONDS || !bodies.iter().flatten().all(|body| body.is_able_to_sleep()) {
            return false;
        }
        (self.still_for, self.unsupported_ticks) = (0.0, 1);
        if let Some(holder) = mount.support.body.as_ref() {
            // On Jolt, an anchor that is awake would wake the body again.
            PhysicsServer3D::singleton().body_set_state(holder.get_rid(), BodyState::SLEEPING, &true.to_variant());
        }
        for mut body in bodies.into_iter().flatten() {
            set_velocity(body.get_rid(), Twist::ZERO);
            body.set_sleeping(true);
        }
        true
    }

    /// Reads the value, and puts the body back if it has strayed from its rail or past an end.
    fn measure(&mut self, spec: &Spec, (min, max): (f32, f32), travel: Travel, body: Body, dt: f32) -> Option<Body> {
        let (mount, rail) = (self.mount.as_ref()?, spec.rail);
        let offset = travel.from.inverse() * body.pose * mount.rest.inverse();
        let measured = rail.measure(offset, self.value + self.speed * dt);
        // The joint holds against contacts only while it is a little past its limit.
        self.value = measured.min(max + rail.slack()).max(min - rail.slack());
        let pose = travel.from * rail.offset(self.value) * mount.rest;
        if self.value == measured && is_near(pose, body.pose, STRAY) {
            return Some(body);
        }
        let rid = mount.body.as_ref()?.get_rid();
        put(rid, pose);
        read(rid)
    }

    fn push(&mut self, node: &Gd<RigidBody3D>, spec: &Spec, travel: Travel, body: &Body, dt: f32) {
        let Some(mount) = &self.mount else { return };
        let (mut server, rid, centre) = (PhysicsServer3D::singleton(), node.get_rid(), body.center_of_mass);
        let coupling = spec.rail.coupling(travel.from, body);
        let mut carried = Twist::between(travel.from, travel.to) / dt;
        if carried != Twist::ZERO {
            carried.linear = (travel.to.to_world(travel.from.to_local(centre)) - centre) / dt;
        }
        let loose = mount.support.loose_body();
        let was_carried = std::mem::replace(&mut self.carried, carried);
        let velocity = Twist { linear: body.velocity, angular: body.angular_velocity };
        let speed = coupling.speed(velocity - if loose.is_some() { carried } else { was_carried });

        let weight = server.body_get_direct_state(rid).map_or(Vec3::ZERO, |state| state.get_total_gravity().glam());
        let gravity = coupling.speed(Twist { linear: weight, angular: Vec3::ZERO });
        let has_dropped = self.unsupported_ticks > 0 && (speed - gravity * dt).abs() < (0.1 * gravity * dt).abs();
        self.unsupported_ticks = self.unsupported_ticks.saturating_sub(1);
        self.speed = self.drive.step(spec, self.value, if has_dropped { 0.0 } else { speed }, gravity, dt);
        let (min, max) = self.drive.bounds(spec, self.value);
        let (next, slack) = (self.value + self.speed * dt, spec.rail.slack());
        let is_at_end = [min, max].iter().any(|end| (end - next).abs() < 0.01 * slack);
        if is_at_end && (next - self.value).abs() > slack && loose.is_none() {
            // Godot Physics heeds a limit only in a step that starts there. Whatever pushes would go right through.
            (self.value, self.speed) = (next, 0.0);
            put(rid, travel.from * spec.rail.offset(next) * mount.rest);
        }
        // The engine adds gravity in its step.
        let before_gravity = self.speed - gravity * dt;
        match loose {
            Some(holder) => exchange(rid, holder.get_rid(), centre, &coupling, before_gravity - speed),
            // It is given its frame's whole change of velocity, so that a lift which starts presses no button.
            None => set_velocity(rid, carried + coupling.motion * before_gravity),
        }
    }

    fn place(&mut self, spec: &Spec) {
        let Some(mount) = &mut self.mount else { return };
        let Some(rid) = mount.body.as_ref().map(|body| body.get_rid()) else { return };
        let (frame, rail) = (mount.support.frame_now(), spec.rail);
        put(rid, frame * rail.offset(self.value) * mount.rest);
        if let Some(body) = read(rid).filter(Body::is_dynamic) {
            let holder = mount.support.loose_body().and_then(|holder| read(holder.get_rid()));
            let carried = holder.map_or(self.carried, |holder| {
                let velocity = Twist { linear: holder.velocity, angular: holder.angular_velocity };
                Twist { linear: velocity.at(body.center_of_mass - holder.center_of_mass), ..velocity }
            });
            set_velocity(rid, carried + rail.coupling(frame, &body).motion * self.speed);
        } else if !mount.body.as_ref().is_some_and(|body| body.is_freeze_enabled()) {
            set_velocity(rid, self.carried);
        }
        mount.limit(rail, rail.limit(self.drive.bounds(spec, self.value), self.value));
        mount.draw(rail, spec.clamp(self.value));
    }

    fn survey(&mut self, spec: &Spec, travel: Travel) {
        // What is mounted on a loose body is built into nothing else, and its joint lets it pass that.
        let Some(mount) = self.mount.as_mut().filter(|mount| self.surveys_left > 0 && mount.support.is_anchor) else {
            return;
        };
        let Some(body) = mount.body.get() else { return };
        self.surveys_left -= 1;
        if let Some(parent) = mount.support.parent_body.get() {
            mount.clearance.clear_of(&body, parent);
        }
        // One turn shows a wheel all that it can meet.
        let span = (spec.max - spec.min).min(360.0);
        for step in 0..=SURVEY_STEPS {
            let value = spec.min + span * f32::from(step) / f32::from(SURVEY_STEPS);
            mount.clearance.clear_at(&body, travel.from * spec.rail.offset(value) * mount.rest);
        }
    }
}

fn set_velocity(body: Rid, velocity: Twist) {
    let mut server = PhysicsServer3D::singleton();
    server.body_set_state(body, BodyState::LINEAR_VELOCITY, &velocity.linear.engine().to_variant());
    server.body_set_state(body, BodyState::ANGULAR_VELOCITY, &velocity.angular.engine().to_variant());
}

/// Changes the body's speed by pushing against the loose body that holds it. `centre` is its centre of mass.
fn exchange(body: Rid, holder: Rid, centre: Vec3, coupling: &Coupling, change: f32) {
    let mut server = PhysicsServer3D::singleton();
    // A holder that is the lighter would be thrown back by more than the body gains.
    let Some(other) = read(holder) else { return };
    let Twist { linear, angular } = coupling.momentum;
    let turning = angular + (centre - other.center_of_mass).cross(linear);
    let recoil = Twist { linear: linear * other.inverse_mass, angular: other.inverse_inertia * turning };
    let recoil = Twist { linear: recoil.at(centre - other.center_of_mass), ..recoil };
    let amount = change / (1.0 + coupling.speed(recoil));
    server.body_apply_central_impulse(body, (linear * amount).engine());
    server.body_apply_torque_impulse(body, (angular * amount).engine());
    if other.is_dynamic() {
        server.body_apply_central_impulse(holder, (linear * -amount).engine());
        server.body_apply_torque_impulse(holder, (turning * -amount).engine());
    }
}
