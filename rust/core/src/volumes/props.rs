//! What the volumes do to a loose rigid body.

use glam::Vec3;

use super::pad::{Jumper, Launches};
use super::water::{Column, dragged};
use super::{Bounds, Volume, blown, wind_at};
use crate::hands::Prop;
use crate::world::Body;

/// Water lifts a prop by no more than this many times its weight. A game's props are often far lighter than real ones,
/// and would skip on the surface like balloons.
const MOST_BUOYANCY: f32 = 4.0;
/// The share of its speed that a prop under water loses a second.
const WATER_DRAG: f32 = 3.0;
/// Lift grows over at least this many metres of depth, or a thin plank would flutter.
const THINNEST: f32 = 0.08;
/// A prop of this many kg for each m² that it shows closes on the wind's speed at a rate of 1 a second, as a person does.
const WIND_LOADING: f32 = 100.0;
const MOST_WIND_DRAG: f32 = 5.0;
/// A prop that is slower than this, in m/s, is left at rest unless it is lifted or pushed by these shares of its weight.
const RESTING: f32 = 0.02;
const WAKING_LIFT: f32 = 0.9;
const WAKING_PUSH: f32 = 0.05;

/// A prop's size, and the pads that it is leaving.
#[derive(Clone, Debug)]
pub struct LooseProp {
    bounds: Bounds,
    volume: f32,
    launches: Launches,
}

/// What the engine says of a prop in this tick.
#[derive(Clone, Copy, Debug)]
pub struct PropSenses {
    /// Its pose, motion and mass.
    pub body: Body,
    /// What the engine accelerates it by.
    pub gravity: Vec3,
    /// The share of its speed that the engine takes each second.
    pub damping: f32,
    /// The engine has put it to sleep.
    pub is_asleep: bool,
}

/// A prop's new motion.
#[derive(Clone, Copy, Debug)]
pub struct Pushed {
    /// Of its centre of mass.
    pub velocity: Vec3,
    /// In rad/s.
    pub angular_velocity: Vec3,
    /// The id of the pad that has launched it.
    pub pad: Option<u64>,
}

impl LooseProp {
    /// `bounds` are in its own space, and its `volume` is in m³.
    pub fn new(bounds: Bounds, volume: f32) -> Self {
        Self { bounds, volume, launches: Launches::default() }
    }

    /// To be called once a tick. `None` if the prop is to be left as it is.
    pub fn step(&mut self, volumes: &[Volume], senses: &PropSenses, dt: f32) -> Option<Pushed> {
        let PropSenses { body, gravity, damping, is_asleep } = *senses;
        if !body.is_dynamic() || self.bounds.is_empty() || dt <= 0.0 {
            return None;
        }
        let up = (-gravity).normalize_or(Vec3::Y);
        let jumper = Jumper {
            shape: Prop::bounds_of(self.bounds.min, self.bounds.max).placed(body.pose).grown(0.01),
            // Ahead, since the engine would have bounced it off the floor under the pad, or lost it through that.
            path: body.velocity * dt,
            feet: body.center_of_mass - up * self.thickness(&body, up) / 2.0,
            velocity: body.velocity,
            gravity,
            damping,
        };
        let mut pushed = Pushed { velocity: body.velocity, angular_velocity: body.angular_velocity, pad: None };
        if let Some((pad, flight)) = self.launches.update(volumes, &jumper, dt) {
            return Some(Pushed { velocity: flight.velocity, pad: Some(pad), ..pushed });
        }

        let wet = self.float(volumes, senses, up, dt, &mut pushed);
        let rate = (self.volume.powf(2.0 / 3.0) * WIND_LOADING * body.inverse_mass).min(MOST_WIND_DRAG) * (1.0 - wet);
        pushed.velocity += blown(body.velocity + gravity * dt / 2.0, wind_at(volumes, body.center_of_mass), rate, dt);

        let (change, weight) = (pushed.velocity - body.velocity, gravity.length() * dt);
        let wakes = change.dot(up) > WAKING_LIFT * weight || change.cross(up).length() > WAKING_PUSH * weight;
        let has_changed = change != Vec3::ZERO || pushed.angular_velocity != body.angular_velocity;
        // Jolt never puts a body to sleep while its velocity is being set.
        let is_resting = is_asleep || body.velocity.length() + body.angular_velocity.length() < RESTING;
        (has_changed && (wakes || !is_resting)).then_some(pushed)
    }

    /// How far its box reaches along a direction of the world.
    fn thickness(&self, body: &Body, along: Vec3) -> f32 {
        (body.pose.rotation.inverse() * along).abs().dot(self.bounds.size())
    }

    /// Lifts each eighth of its box by the water that it displaces, which also rights it. Returns the share that is wet.
    fn float(&self, volumes: &[Volume], senses: &PropSenses, up: Vec3, dt: f32, pushed: &mut Pushed) -> f32 {
        let body = &senses.body;
        let height = (self.thickness(body, up) / 2.0).max(THINNEST);
        let (mut wet, mut lift, mut flow, mut moment) = (0.0, 0.0, Vec3::ZERO, Vec3::ZERO);
        for corner in self.bounds.corners() {
            let center = body.pose.to_world(corner.midpoint(self.bounds.center()));
            let Some(column) = Column::at(volumes, center - up * height / 2.0, up, height) else { continue };
            let share = column.covered(height) / height / 8.0;
            let buoyancy = share * (column.density * self.volume * body.inverse_mass).min(MOST_BUOYANCY);
            (wet, lift, flow) = (wet + share, lift + buoyancy, flow + column.flow * share);
            moment += (center - body.center_of_mass) * buoyancy;
        }
        if wet > 0.0 {
            let (flow, rate) = (flow / wet, WATER_DRAG * wet.max(lift));
            // What the engine takes already, as for an area's own damping, is not taken again.
            let relative = dragged(body.velocity - flow, (rate - senses.damping).max(0.0), dt);
            pushed.velocity = flow + relative - senses.gravity * lift * dt;
            let torque = moment.cross(-senses.gravity) * body.mass();
            pushed.angular_velocity = body.angular_velocity * (-rate * dt).exp() + body.inverse_inertia * torque * dt;
        }
        wet
    }
}
