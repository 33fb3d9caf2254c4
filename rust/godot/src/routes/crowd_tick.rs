//! What a `FreerunCrowd` does in each tick and each frame.

use godot::classes::Engine;
use godot::prelude::*;

use super::behavior::Rules;
use super::camera::view_of;
use super::crowd::FreerunCrowd;
use super::crowd_mesh::Looks;
use super::registry::SOLID_CROWDS;
use super::senses::Senses;
use super::subscription::Urgency;
use crate::deferred::reusable;

impl FreerunCrowd {
    pub(super) fn tick(&mut self) {
        self.spawn_queued();
        let seconds = self.base().get_physics_process_delta_time() as f32;
        self.tick_seconds = seconds;
        let has_behavior = self.behavior.is_some();
        match self.configured(Urgency::Soon) {
            Some(crowd) if has_behavior || crowd.has_agents() => self.step_with_behavior(seconds),
            Some(crowd) => crowd.step(seconds),
            None => {}
        }
        self.queue_events();
    }

    fn step_with_behavior(&mut self, seconds: f32) {
        let (node, rules) = (self.base().clone(), Rules::of(self.behavior.as_ref()));
        match (std::mem::replace(&mut self.is_solid, rules.behavior.solid), self.is_solid) {
            (false, true) => SOLID_CROWDS.enter(&node),
            (true, false) => SOLID_CROWDS.leave(&node),
            _ => {}
        }
        let (mut kept, mask) = (self.senses.take(), self.walked_graph.as_mut().map_or(1, |graph| graph.bake().mask));
        if let (Some(senses), Some(crowd)) = (Senses::kept_in(&mut kept, &node, mask), &mut self.crowd) {
            senses.with_scene(&node, rules.behavior, |scene| crowd.step_in(scene, seconds));
            self.queue_events();
            self.meet_props(senses, &rules, seconds);
        }
        self.senses = kept;
    }

    pub(super) fn begin_frame(&mut self) {
        if !self.cull_to_view {
            return self.draw();
        }
        // Not until every script has had its chance to move the camera.
        let this = self.to_gd();
        self.late_draw.get_or_insert_with(|| reusable(&this, |mut this| this.bind_mut().draw())).call_deferred(&[]);
    }

    fn draw(&mut self) {
        if !self.base().is_inside_tree() || !self.base().is_visible_in_tree() {
            return;
        }
        let looks = Looks {
            mesh: self.mesh.clone(),
            material: self.material.clone(),
            far_mesh: self.far_mesh.clone(),
            far_material: self.far_material.clone(),
            transform: self.mesh_transform,
            shadows: self.cast_shadows,
        };
        let (mut drawn, has_far) = (std::mem::take(&mut self.drawn), self.far_distance > 0.0);
        // Before anyone spawns, since loading the first material takes several milliseconds.
        drawn.prepare(&mut self.base_mut(), looks, has_far);
        let view = view_of(&self.base(), self.cull_to_view, self.far_distance);
        let lag = (1.0 - Engine::singleton().get_physics_interpolation_fraction() as f32) * self.tick_seconds;
        self.crowd.iter().for_each(|crowd| drawn.draw(crowd, view, lag));
        self.drawn = drawn;
    }
}
