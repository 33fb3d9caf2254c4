//! One physics tick: read everything, step the core once, write everything.

use freerun_core::hand::HandBody;
use freerun_core::input::Side;
use freerun_core::math::Pose;
use freerun_core::output::Output;
use freerun_core::player::Senses;
use freerun_core::tick::Motion;
use glam::{Quat, Vec3};
use godot::classes::{PhysicsDirectBodyState3D, PhysicsServer3D, ProjectSettings};
use godot::prelude::*;

use super::space::{Masks, Queries, Space, bodies};
use super::{FreerunPlayer, FreerunTuning, chosen};
use crate::convert::{ToEngine, ToGlam};
use crate::devices::real_tick_seconds;
use crate::groups;
use crate::settings::FreerunSettings;
use crate::support::Weak;

impl FreerunPlayer {
    pub(super) fn tick(&mut self) {
        let (mut server, rid) = (PhysicsServer3D::singleton(), self.base().get_rid());
        // With physics on its own thread, game code's impulses are only queued until something is read back.
        server.body_get_mode(rid);
        let Some(mut state) = server.body_get_direct_state(rid) else { return };
        if !self.placed {
            self.take_start();
        }
        let is_first = self.queries.is_none();
        if is_first {
            self.queries = self.new_queries();
        }
        let mut tuning = chosen(&self.tuning, &self.own_tuning, FreerunTuning::new_gd).bind().values;
        let (dt, real_dt) = (self.base().get_physics_process_delta_time() as f32, real_tick_seconds());
        let gravity = if is_first { self.default_gravity() } else { -state.get_total_gravity().y };
        let (mass, masks) = (self.base().get_mass(), self.masks());
        self.input.enabled = self.input_enabled;
        let (mut input, mut settings) = {
            let resource = chosen(&self.settings, &self.shared_settings, FreerunSettings::shared);
            (self.input.read_tick(resource, self.parts.desktop.as_mut(), real_dt), self.input.settings())
        };
        let mut body = Motion { position: self.feet(), velocity: state.get_linear_velocity().glam() };
        let feet = body.position;

        let Some(queries) = &mut self.queries else { return };
        if self.debug_overlay != queries.casts.is_some() {
            queries.casts = self.debug_overlay.then(Vec::new);
        }
        let space = Space::new(queries, masks);
        let tape_ended =
            self.tape.run(&mut self.core, &space, (&mut input, &mut tuning, &mut settings), &mut body, (gravity, mass));
        let hands = self.parts.hands.each_mut().map(Weak::as_mut);
        let hand_bodies =
            hands.each_ref().map(|hand| hand.as_ref().map_or(HandBody::ABSENT, |hand| hand.bind().read()));
        let (input, tuning, settings) = (&input, &tuning, &settings);
        let senses = Senses { input, tuning, settings, body, hands: hand_bodies, mass, gravity, dt, real_dt };
        self.core.step(&space, &senses);
        let out = self.core.output();
        for (hand, out) in hands.into_iter().zip(&out.hands) {
            if let Some(hand) = hand {
                hand.bind_mut().drive(out, self.core.tuning());
            }
        }
        write_velocities(&mut state, out, gravity, dt);

        let (position, cut) = (out.position, out.cut);
        self.suspend_forces(dt == 0.0);
        if position != feet {
            self.base_mut().set_global_position(position.engine());
        }
        self.parts.fit(self.core.physique());
        self.glide.advance(self.core.rig().origin(position), cut);
        self.after_step(position, tape_ended);
    }

    /// Jolt adds gravity in every tick and clears it only in one that takes time. A second at a time scale of 0
    /// would end in a second's fall, all at once.
    fn suspend_forces(&mut self, suspend: bool) {
        if suspend != self.forces_suspended && !(suspend && self.base().is_using_custom_integrator()) {
            self.forces_suspended = suspend;
            self.base_mut().set_use_custom_integrator(suspend);
        }
    }

    fn after_step(&mut self, feet: Vec3, tape_ended: bool) {
        for side in Side::BOTH {
            if let Some(grapple) = self.parts.grapples[side.index()].as_mut() {
                let is_standing = self.core.ground_normal().is_some();
                grapple.bind_mut().follow(self.core.grapple_mut(side), feet, is_standing);
            }
        }
        self.keep_camera_sound();
        if tape_ended {
            self.announce(super::Pending::ReplayFinished);
        }
        self.announce_events();
        self.draw_overlay(feet);
    }

    pub(crate) fn feet(&self) -> Vec3 {
        let base = self.base();
        if base.is_inside_tree() { base.get_global_position() } else { base.get_position() }.glam()
    }

    pub(super) fn masks(&self) -> Masks {
        let solid = self.base().get_collision_mask();
        Masks { solid, hook: self.hook_mask, wall_run: self.wall_run_mask, climb: self.climb_mask }
    }

    fn take_start(&mut self) {
        let marker = self.base().get_tree().get_first_node_in_group(groups::PLAYER_STARTS);
        match marker.and_then(|marker| marker.try_cast::<Node3D>().ok()).filter(|_| self.use_player_start) {
            Some(marker) => self.place(marker.get_global_transform().glam()),
            None => self.placed = true,
        }
        let start = Pose::new(self.feet(), Quat::from_rotation_y(self.core.rig().yaw));
        self.respawn_point.get_or_insert(start);
    }

    fn new_queries(&self) -> Option<Queries> {
        let hands = Side::BOTH.into_iter().filter_map(|side| self.parts.hand(side));
        let own: Array<Rid> = hands.map(|hand| hand.get_rid()).chain([self.base().get_rid()]).collect();
        for (a, b) in own.iter_shared().flat_map(|a| own.iter_shared().map(move |b| (a, b))).filter(|(a, b)| a != b) {
            PhysicsServer3D::singleton().body_add_collision_exception(a, b);
        }
        Queries::new(self.base().get_world_3d()?, &own)
    }

    /// A body knows its gravity only once it has been stepped.
    fn default_gravity(&self) -> f32 {
        let setting = |name: &str| ProjectSettings::singleton().get_setting(name);
        let direction = setting("physics/3d/default_gravity_vector").try_to().unwrap_or(Vector3::DOWN);
        let strength: f32 = setting("physics/3d/default_gravity").try_to_relaxed().unwrap_or(9.8);
        -direction.y * strength * self.base().get_gravity_scale()
    }
}

fn write_velocities(state: &mut Gd<PhysicsDirectBodyState3D>, out: &Output, gravity: f32, dt: f32) {
    // The engine adds gravity in its step. It is left on, so that areas and forces act as on any body.
    state.set_linear_velocity((out.velocity + Vec3::Y * gravity * dt).engine());
    for push in &out.impulses {
        bodies::push(push.body, push.point, push.impulse);
    }
}
