//! What the vignette and the speed lines share: a mesh round the camera that shows while tracking space moves.

use freerun_core::comfort::motion::{ArtificialMotion, Strength};
use glam::Vec3;
use godot::classes::node::ProcessMode;
use godot::classes::{Mesh, MeshInstance3D, ShaderMaterial, XrServer};
use godot::prelude::*;

use super::own_view::OwnCamera;
use crate::convert::ToGlam;
use crate::settings::{FreerunSettings, SettingsLink};
use crate::support::name;

/// The mesh is placed by its shader, so it is never out of view.
const EVERYWHERE: Aabb = Aabb::new(Vector3::splat(-1e4), Vector3::splat(2e4));

pub struct Overlay {
    pub link: SettingsLink,
    pub motion: ArtificialMotion,
    pub strength: Strength,
    pub material: Gd<ShaderMaterial>,
    drawing: Gd<MeshInstance3D>,
    camera: OwnCamera,
    pub world_scale: f32,
    pub on_monitor: bool,
    last_place: Transform3D,
    /// Seconds for which tracking space has stood still.
    still: f32,
}

impl Overlay {
    /// After this many seconds at rest, the measured motion has died away.
    const SETTLED: f32 = 1.0;

    pub fn new(node: &mut Node3D, mesh: Gd<impl Inherits<Mesh>>, material: Gd<ShaderMaterial>) -> Self {
        // It has to fade away while the game is paused.
        if node.get_process_mode() == ProcessMode::INHERIT {
            node.set_process_mode(ProcessMode::ALWAYS);
        }
        set_awake(node, true);
        let mut drawing = super::add_drawing(node, mesh, material.clone());
        drawing.set_custom_aabb(EVERYWHERE);
        Self {
            link: SettingsLink::default(),
            motion: ArtificialMotion::default(),
            strength: Strength::default(),
            material,
            drawing,
            camera: OwnCamera::default(),
            world_scale: 1.0,
            on_monitor: false,
            last_place: Transform3D::IDENTITY,
            still: 0.0,
        }
    }

    /// False once a script has freed the mesh.
    pub fn is_alive(&self) -> bool {
        self.drawing.is_instance_valid()
    }

    pub fn set_layers(&mut self, layers: u32) {
        if self.is_alive() {
            self.drawing.set_layer_mask(layers);
        }
    }

    /// Measures this frame's motion, and gives the frame's length. `None` once it has gone to sleep.
    pub fn observe(&mut self, node: &mut Node3D, settings: &Option<Gd<FreerunSettings>>) -> Option<f32> {
        let place = node.get_global_transform_interpolated();
        let is_still = std::mem::replace(&mut self.last_place, place) == place;
        if is_still && self.still > Self::SETTLED && self.strength.0 == 0.0 {
            set_awake(node, false);
            return None;
        }
        if self.link.is_stale() {
            self.link.refresh(settings.clone(), node.get_parent());
        }
        let dt = node.get_process_delta_time() as f32;
        self.still = if is_still { self.still + dt } else { 0.0 };
        self.world_scale = XrServer::singleton().get_world_scale() as f32;
        let viewport = node.get_viewport();
        self.on_monitor = viewport.as_ref().is_some_and(|viewport| !viewport.is_using_xr());
        let camera = self.camera.follow(node, viewport.and_then(|viewport| viewport.get_camera_3d()));
        let head = camera.map_or(Vec3::ZERO, |camera| camera.get_position().glam());
        self.motion.observe(place.glam(), head, self.world_scale, dt);
        Some(dt)
    }

    /// Eases towards `target`, and draws nothing at all once that has reached 0.
    pub fn show(&mut self, target: f32, dt: f32) {
        let before = self.strength.0;
        self.strength.follow(target, dt);
        if (before > 0.0) != (self.strength.0 > 0.0) {
            self.drawing.set_visible(self.strength.0 > 0.0);
        }
        if before != self.strength.0 {
            self.material.set_shader_parameter(name!("strength"), &self.strength.0.to_variant());
        }
    }
}

/// A sleeping node costs nothing. It is told when tracking space moves, and must then wake.
pub fn set_awake(node: &mut Node3D, awake: bool) {
    node.set_process_internal(awake);
    node.set_notify_transform(!awake);
}
