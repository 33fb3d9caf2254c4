//! The player in a [`Scene`]: what `FreerunPlayer` does in Godot, on Rapier.

use freerun_core::body::{Exception, Physique};
use freerun_core::hands::{FIST_RADIUS, HandBody, inertia};
use freerun_core::input::InputFrame;
use freerun_core::math::Pose;
use freerun_core::output::HandOutput;
use freerun_core::player::{Player, Senses};
use freerun_core::replay::Header;
use freerun_core::settings::Settings;
use freerun_core::tick::Motion;
use freerun_core::tuning::Tuning;
use freerun_core::world::Capsule;
use glam::{Quat, Vec3};
use rapier3d::prelude::{
    CoefficientCombineRule, ColliderBuilder, MassProperties, RigidBody, RigidBodyBuilder, RigidBodyHandle, SharedShape,
};

use crate::Down;
use crate::scene::{BODY, HANDS, Scene, handle_of, own};

/// The blade of `addons/freerun/sword.tscn`.
pub const SWORD: Capsule = Capsule { a: Vec3::ZERO, b: Vec3::new(0.0, 0.0, -0.85), radius: 0.02 };

pub struct Simulation {
    pub scene: Scene,
    pub player: Player,
    pub tuning: Tuning,
    pub settings: Settings,
    /// What both hands hold, at a world scale of 1.
    pub blade: Option<Capsule>,
    /// In m/s².
    pub gravity: f32,
    pub down: Down,
    /// As an area's `linear_damp` in Godot.
    pub damping: f32,
    pub mass: f32,
    /// A tick's length in real seconds.
    pub dt: f32,
    /// The game's seconds in a real one.
    pub time_scale: f32,
    body: RigidBodyHandle,
    hands: [RigidBodyHandle; 2],
    physique: Option<Physique>,
    exceptions: Vec<Exception>,
}

impl Simulation {
    /// A player with `player.tscn`'s mass and swords, in Godot's default gravity.
    pub fn new(mut scene: Scene, feet: Vec3, yaw: f32, tick_rate: u32) -> Self {
        let mut add = |body: RigidBodyBuilder, group| {
            let shape = ColliderBuilder::ball(FIST_RADIUS).collision_groups(own(group)).density(0.0).friction(0.0);
            // The core adds gravity itself.
            let body = body.translation(feet).gravity_scale(0.0).can_sleep(false).additional_mass(1.0);
            scene.physics.insert(body, shape.friction_combine_rule(CoefficientCombineRule::Min)).0
        };
        let body = add(RigidBodyBuilder::dynamic().lock_rotations(), BODY);
        let hands = [(); 2].map(|()| add(RigidBodyBuilder::dynamic(), HANDS));
        Self {
            scene,
            player: Player::new(yaw),
            tuning: Tuning::default(),
            settings: Settings::default(),
            blade: Some(SWORD),
            gravity: 9.8,
            down: Down::Along(Vec3::NEG_Y),
            damping: 0.0,
            mass: 70.0,
            dt: 1.0 / tick_rate as f32,
            time_scale: 1.0,
            body,
            hands,
            physique: None,
            exceptions: Vec::new(),
        }
    }

    /// A player in a recording's start state. `first` is its first input.
    pub fn replaying(scene: Scene, header: &Header, first: &InputFrame) -> Self {
        let mut simulation = Self::new(scene, header.start.position, header.start.yaw, header.tick_rate);
        (simulation.gravity, simulation.mass) = (header.gravity, header.mass);
        simulation.down = Down::Along(header.start.upright * Vec3::NEG_Y);
        simulation.player.abilities = header.abilities.unwrap_or_default();
        simulation.player.restart(&simulation.scene, header, first);
        simulation.body_mut().set_linvel(header.start.velocity, true);
        simulation
    }

    /// Turns the player and gravity by `rotation`, before the first tick.
    pub fn tilt(&mut self, rotation: Quat) {
        (self.player.abilities.align_to_gravity, self.down) = (true, Down::Along(rotation * Vec3::NEG_Y));
        self.player.face(rotation);
    }

    pub fn motion(&self) -> Motion {
        let body = &self.scene.physics.bodies[self.body];
        Motion { position: body.translation(), velocity: body.linvel() }
    }

    pub fn body_mut(&mut self) -> &mut RigidBody {
        &mut self.scene.physics.bodies[self.body]
    }

    pub fn hand_bodies(&self) -> [HandBody; 2] {
        let scale = self.player.controls().world_scale;
        let blade =
            self.blade.map(|Capsule { a, b, radius }| Capsule { a: a * scale, b: b * scale, radius: radius * scale });
        self.hands.map(|hand| &self.scene.physics.bodies[hand]).map(|hand| HandBody {
            pose: Pose::new(hand.translation(), *hand.rotation()),
            velocity: hand.linvel(),
            angular_velocity: hand.angvel(),
            blade,
        })
    }

    pub fn teleport(&mut self, to: Pose) {
        self.body_mut().set_translation(to.position, true);
        self.body_mut().set_linvel(Vec3::ZERO, true);
        self.player.teleport(to);
    }

    pub fn launch(&mut self, velocity: Vec3) {
        self.body_mut().set_linvel(velocity, true);
        self.player.launched();
    }

    pub fn tick(&mut self, input: &InputFrame) {
        let Self { tuning, settings, mass, damping, dt: real_dt, .. } = *self;
        let dt = real_dt * self.time_scale;
        self.player.volumes.near.clone_from(&self.scene.volumes);
        self.scene.push_props(&self.player, self.down.at(self.motion().position) * self.gravity, dt);
        let (body, hands) = (self.motion(), self.hand_bodies());
        let gravity = self.down.at(body.position) * self.gravity;
        let senses =
            Senses { input, tuning: &tuning, settings: &settings, body, hands, mass, gravity, damping, dt, real_dt };
        let out = self.player.step(&self.scene, &senses);

        let physics = &mut self.scene.physics;
        let mut lifted = Vec::new();
        for prop in &out.props {
            if let Some(body) = physics.bodies.get_mut(handle_of(prop.body)) {
                if prop.is_lifted {
                    lifted.push((handle_of(prop.body), body.gravity_scale()));
                    body.set_gravity_scale(0.0, true);
                }
                drive_body(body, prop.place_at, prop.velocity, prop.angular_velocity);
            }
        }
        for push in &out.impulses {
            if let Some(prop) = physics.bodies.get_mut(handle_of(push.body)) {
                prop.apply_impulse_at_point(push.impulse, push.point, true);
            }
        }
        physics.bodies[self.body].set_translation(out.position, true);
        physics.bodies[self.body].set_linvel(out.velocity, true);
        if out.exceptions != self.exceptions {
            self.exceptions.iter().for_each(|old| self.scene.set_exception(*old, false));
            out.exceptions.iter().for_each(|new| self.scene.set_exception(*new, true));
            self.exceptions.clone_from(&out.exceptions);
        }
        let hands = out.hands;
        for (hand, out) in self.hands.into_iter().zip(&hands) {
            self.drive_hand(hand, out);
        }
        let physique = self.player.physique();
        if self.physique.replace(physique) != Some(physique) {
            self.fit(self.body, Some(physique.capsule(Vec3::ZERO)), mass, 1.0);
        }

        let physics = &mut self.scene.physics;
        (physics.gravity, physics.integration_parameters.dt) = (gravity, dt);
        if dt > 0.0 {
            physics.step();
        }
        lifted.into_iter().for_each(|(body, scale)| physics.bodies[body].set_gravity_scale(scale, true));
    }

    fn drive_hand(&mut self, hand: RigidBodyHandle, out: &HandOutput) {
        let fist = Capsule::sphere(Vec3::ZERO, FIST_RADIUS * self.player.controls().world_scale);
        let tuning = *self.player.tuning();
        self.fit(hand, out.solid.then_some(out.blade.unwrap_or(fist)), tuning.hand_mass, inertia(&tuning));
        drive_body(&mut self.scene.physics.bodies[hand], out.place_at, out.velocity, out.angular_velocity);
    }

    fn fit(&mut self, body: RigidBodyHandle, shape: Option<Capsule>, mass: f32, inertia: f32) {
        let physics = &mut self.scene.physics;
        let body = &mut physics.bodies[body];
        body.set_additional_mass_properties(MassProperties::new(Vec3::ZERO, mass, Vec3::splat(inertia)), true);
        let collider = &mut physics.colliders[body.colliders()[0]];
        collider.set_enabled(shape.is_some());
        let fitted =
            collider.shape().as_capsule().map(|now| Capsule { a: now.segment.a, b: now.segment.b, radius: now.radius });
        if let Some(Capsule { a, b, radius }) = shape.filter(|_| shape != fitted) {
            collider.set_shape(SharedShape::capsule(a, b, radius));
        }
    }
}

fn drive_body(body: &mut RigidBody, place_at: Option<Pose>, velocity: Vec3, angular_velocity: Vec3) {
    if let Some(pose) = place_at {
        body.set_position(rapier3d::math::Pose::from_parts(pose.position, pose.rotation), true);
    }
    body.set_linvel(velocity, true);
    body.set_angvel(angular_velocity, true);
}
