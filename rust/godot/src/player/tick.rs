//! One physics tick: read everything, step the core once, write everything.

use freerun_core::body::Physique;
use freerun_core::input::Side;
use freerun_core::math::Pose;
use freerun_core::player::Senses;
use freerun_core::tick::Motion;
use freerun_core::world::BodyId;
use glam::Vec3;
use godot::classes::physics_server_3d::AreaParameter;
use godot::classes::{PhysicsDirectBodyState3D, PhysicsServer3D, ProjectSettings};
use godot::prelude::*;

use super::node::{Announcement, FreerunPlayer, chosen};
use super::replay::TickInput;
use super::tuning::FreerunTuning;
use crate::convert::{ToEngine, ToGlam};
use crate::devices::real_tick_seconds;
use crate::groups;
use crate::settings::FreerunSettings;
use crate::space::{Masks, Space, bodies};
use crate::support::Weak;

/// What the engine will do to the velocity in its own step. It is left on, so that areas and forces act as on any
/// body, and is taken off beforehand, since the core has already applied it.
#[derive(Clone, Copy)]
struct EngineStep {
    gravity: Vec3,
    damping: f32,
    delta: f64,
}

impl EngineStep {
    /// The velocity to give the body, for the engine's step to end with `velocity`.
    fn undo(self, velocity: Vec3) -> Vec3 {
        let dt = self.delta as f32;
        (velocity - self.gravity * dt) / (1.0 - self.damping * dt).max(0.1)
    }
}

impl FreerunPlayer {
    pub(super) fn tick(&mut self) {
        let Some(state) = self.body_state() else { return };
        if !self.placed {
            self.take_start();
        }
        let is_first = self.space.is_none();
        if std::mem::take(&mut self.hands_changed) || is_first {
            self.join_space();
        }
        // A body knows its gravity and damping only once it has been stepped.
        let (gravity, damping) = if is_first {
            (self.default_gravity(), self.default_damping + self.base().get_linear_damp())
        } else {
            (state.get_total_gravity().glam(), state.get_total_linear_damp())
        };
        let step = EngineStep { gravity, damping, delta: self.base().get_physics_process_delta_time() };
        let motion = Motion { position: self.feet(), velocity: state.get_linear_velocity().glam() };
        self.volumes.update(&mut self.core, motion, step.delta as f32);
        let (gravity, damping) = self.volumes.dry(gravity, damping);
        let replay_ended = self.sense(EngineStep { gravity, damping, ..step }, motion);

        let state = if self.moves.is_idle() || step.delta == 0.0 {
            self.space.iter().for_each(|space| self.core.drive(space, None));
            Some(state)
        } else {
            self.drive_with_scripts(step.delta);
            // A script may have taken the player out of the tree.
            self.body_state()
        };
        if let Some(mut state) = state {
            self.finish(&mut state, step);
        }
        if replay_ended {
            self.announce(Announcement::ReplayFinished);
        }
        self.announce_events();
        self.follow_grabbing();
    }

    pub(super) fn body_state(&self) -> Option<Gd<PhysicsDirectBodyState3D>> {
        let (mut server, rid) = (PhysicsServer3D::singleton(), self.base().get_rid());
        // With physics on its own thread, game code's impulses are only queued until something is read back.
        server.body_get_mode(rid);
        server.body_get_direct_state(rid)
    }

    /// Returns whether a replay has just ended.
    fn sense(&mut self, step: EngineStep, body: Motion) -> bool {
        let real_dt = real_tick_seconds();
        self.parts.refresh(&mut self.core);
        self.grabbing.flush_transforms();
        self.offer_sockets();
        (self.core.abilities, self.core.crouching) = (self.abilities(), self.force_crouch);
        self.prepare_input();
        self.note_empty_hands();
        let settings = chosen(&self.settings, &self.shared_settings, FreerunSettings::shared);
        let mut tick = TickInput {
            input: self.input.read_tick(settings, self.parts.desktop.as_mut(), real_dt),
            tuning: self.tuning_cache.read(chosen(&self.tuning, &self.own_tuning, FreerunTuning::new_gd)),
            settings: self.input.settings(),
            body,
            gravity: step.gravity,
            mass: self.base().get_mass(),
        };
        let (masks, own_damping) = (self.masks(), self.base().get_linear_damp());
        let is_in_the_open = (step.damping - own_damping - self.default_damping).abs() < 1e-4;
        let damping = if is_in_the_open { own_damping } else { step.damping };

        let Some(space) = &mut self.space else { return false };
        if self.debug_overlay != space.casts.is_some() {
            space.casts = self.debug_overlay.then(Default::default);
        }
        space.begin_tick(masks);
        let replay_ended = self.replay.run(&mut self.core, space, &mut tick);
        let scale = self.core.controls().world_scale;
        let hands = Side::BOTH.map(|side| self.parts.drivers[side.index()].read(scale, self.core.arbiter_mut(side)));
        let TickInput { ref input, ref tuning, ref settings, body, gravity, mass } = tick;
        let dt = step.delta as f32;
        self.core.sense(space, &Senses { input, tuning, settings, body, hands, mass, gravity, damping, dt, real_dt });

        let ground = self.core.ground_body();
        if ground != self.ground.0 {
            self.ground = (ground, Weak::to(ground.and_then(bodies::node_of).as_ref()));
        }
        replay_ended
    }

    fn finish(&mut self, state: &mut Gd<PhysicsDirectBodyState3D>, step: EngineStep) {
        let layer = if self.parts.is_solid() { self.base().get_collision_layer() } else { 0 };
        let Some(space) = &mut self.space else { return };
        self.core.finish(space);
        let (core, out) = (&self.core, self.core.output());
        for (hand, out) in self.parts.drivers.iter_mut().zip(&out.hands) {
            hand.drive(out, core.tuning(), core.controls().world_scale);
        }
        state.set_linear_velocity(step.undo(out.velocity).engine());
        out.props.iter().for_each(|prop| bodies::drive(prop, step.delta as f32));
        out.impulses.iter().for_each(|push| bodies::push(push.body, push.point, push.impulse));
        space.pass_through(&out.exceptions);

        let feet = out.position;
        if let Some(sensor) = &mut self.feet {
            let (excepted, floor) = (space.excepted(), core.ground_body().and_then(bodies::rid_of));
            sensor.follow(
                Pose::new(feet, core.frame().rotation()),
                out.velocity.engine(),
                core.physique(),
                layer,
                excepted.iter().copied().chain(floor),
            );
        }
        // The capsule is in the node's own axes, which only a seat tilts it out of.
        let (upright, tilt) = (core.upright(), core.frame().rotation());
        let up = if tilt == upright { Vec3::Y } else { upright.inverse() * tilt * Vec3::Y };
        self.parts.fit(Physique { up, ..core.physique() });
        self.parts.torso.place_hurtboxes(core, feet, self.hurtbox_layer);
        self.interpolation.advance(core.origin(feet), out.snap);
        if std::mem::replace(&mut self.upright, upright) != upright {
            self.base_mut().set_global_transform(Pose::new(feet, upright).engine());
        } else if feet.engine() != self.base().get_global_position() {
            self.base_mut().set_global_position(feet.engine());
        }
        self.suspend_forces(step.delta == 0.0);
        self.follow_hooks(feet);
        self.keep_camera_sound();
        self.draw_overlay();
    }

    /// Makes a body that has just crushed the player, and has turned back, solid again before the next tick.
    pub(super) fn end_crush(&mut self, body: BodyId) {
        self.core.end_crush(body);
        self.space.iter_mut().for_each(|space| space.pass_through(&self.core.output().exceptions));
    }

    /// Jolt adds gravity in every tick and clears it only in one that takes time. A second at a time scale of 0
    /// would end in a second's fall, all at once.
    fn suspend_forces(&mut self, suspend: bool) {
        if suspend != self.forces_suspended && !(suspend && self.base().is_using_custom_integrator()) {
            self.forces_suspended = suspend;
            self.base_mut().set_use_custom_integrator(suspend);
        }
    }

    fn follow_hooks(&mut self, feet: Vec3) {
        let (up, is_standing) = (self.core.upright() * Vec3::Y, self.core.ground_normal().is_some());
        for side in Side::BOTH {
            let driver = &mut self.parts.grapple_drivers[side.index()];
            if let Some(anchor) = driver.follow(self.core.grapple(side), feet, up, is_standing)
                && let Some(node) = self.parts.grapples[side.index()].as_mut()
            {
                node.bind_mut().anchor = anchor;
            }
        }
    }

    fn draw_overlay(&mut self) {
        let Some(casts) = self.space.as_ref().and_then(|space| space.casts.as_ref()) else {
            return self.overlay.remove();
        };
        let state = self.get_state();
        if let Some(camera) = self.parts.camera.get() {
            self.overlay.draw(camera.upcast(), &self.core, &state, &casts.borrow());
        }
    }

    pub(super) fn masks(&self) -> Masks {
        let solid = self.base().get_collision_mask();
        Masks {
            solid,
            hook: self.hook_mask,
            wall_run: self.wall_run_mask,
            climb: self.climb_mask,
            grab: self.grab_mask,
        }
    }

    fn take_start(&mut self) {
        let marker = self.base().get_tree().get_first_node_in_group(groups::PLAYER_STARTS);
        match marker.and_then(|marker| marker.try_cast::<Node3D>().ok()).filter(|_| self.use_player_start) {
            Some(marker) => self.place(marker.get_global_transform().glam()),
            None => self.placed = true,
        }
        let start = Pose::new(self.feet(), self.core.origin(Vec3::ZERO).rotation);
        self.respawn_point.get_or_insert(start);
    }

    fn join_space(&mut self) {
        let body = self.base().clone();
        let sensor = self.feet_sensor();
        sensor.space = body.get_world_3d().map_or(Rid::Invalid, |world| world.get_space());
        let feet = sensor.rid;
        let hands = Side::BOTH.into_iter().filter_map(|side| self.parts.hand(side)).map(|hand| hand.get_rid());
        // The old one gives back its exceptions first.
        self.space = None;
        self.space = Space::new(body.upcast(), hands.collect(), feet);
        let setting = ProjectSettings::singleton().get_setting("physics/3d/default_linear_damp");
        self.default_damping = setting.try_to_relaxed().unwrap_or_default();
    }

    /// The world's own, outside every area.
    fn default_gravity(&self) -> Vec3 {
        let Some(world) = self.base().get_world_3d() else { return Vec3::ZERO };
        let read = |parameter| PhysicsServer3D::singleton().area_get_param(world.get_space(), parameter);
        let direction = read(AreaParameter::GRAVITY_VECTOR).try_to().unwrap_or(Vector3::DOWN);
        let strength: f32 = read(AreaParameter::GRAVITY).try_to_relaxed().unwrap_or(9.8);
        direction.glam() * strength * self.base().get_gravity_scale()
    }
}
