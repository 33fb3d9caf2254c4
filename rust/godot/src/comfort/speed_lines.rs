use freerun_core::comfort::motion::Slipstream;
use godot::classes::mesh::PrimitiveType;
use godot::classes::notify::Node3DNotification;
use godot::classes::{ArrayMesh, SurfaceTool};
use godot::prelude::*;

use super::overlay::{Overlay, set_awake};
use super::own_view::OWN_VIEW_LAYER;
use crate::convert::ToEngine;
use crate::settings::{self, FreerunSettings};
use crate::support::{in_editor, name};

const STREAKS: u8 = 96;

/// Streaks of air that stream past along the direction of travel, at speeds above a run.
///
/// As a child of the [XROrigin3D] it measures how tracking space moves, as [FreerunVignette] does.
/// [member FreerunSettings.speed_lines] scales it.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct FreerunSpeedLines {
    /// If empty: those of the nearest ancestor that has `settings`, or else the shared ones.
    #[export]
    #[var(set)]
    settings: Option<Gd<FreerunSettings>>,
    /// The colour of a streak at its brightest.
    #[export]
    #[var(set)]
    #[init(val = Color::from_rgba(1.0, 1.0, 1.0, 0.6))]
    color: Color,
    /// The render layers that it is on. The default is layer 21, which is added to the player's camera and which
    /// other cameras lack. Add these to a spectator camera's `cull_mask` to show it there too.
    #[export(flags_3d_render)]
    #[var(set)]
    #[init(val = OWN_VIEW_LAYER)]
    layers: u32,
    overlay: Option<Overlay>,
    slipstream: Slipstream,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for FreerunSpeedLines {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::INTERNAL_PROCESS => self.follow_motion(),
            Node3DNotification::TRANSFORM_CHANGED if self.overlay.is_some() => set_awake(&mut self.base_mut(), true),
            Node3DNotification::ENTER_TREE => settings::invalidate(),
            Node3DNotification::READY if !in_editor() => self.keep_overlay(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        super::warn_unless_under_origin(&self.base(), "it can't tell artificial motion from the head's own")
    }
}

#[godot_api]
impl FreerunSpeedLines {
    /// How strongly they show, from 0 to 1. At 0 nothing is drawn.
    #[func]
    fn get_strength(&self) -> f32 {
        self.overlay.as_ref().map_or(0.0, |overlay| overlay.strength.0)
    }

    #[func]
    fn set_settings(&mut self, settings: Option<Gd<FreerunSettings>>) {
        self.settings = settings;
        settings::invalidate();
    }

    #[func]
    fn set_color(&mut self, color: Color) {
        self.color = color;
        if let Some(overlay) = &mut self.overlay {
            overlay.material.set_shader_parameter("color", &color.to_variant());
        }
    }

    #[func]
    fn set_layers(&mut self, layers: u32) {
        self.layers = layers;
        self.overlay.iter_mut().for_each(|overlay| overlay.set_layers(layers));
    }
}

impl FreerunSpeedLines {
    fn keep_overlay(&mut self) {
        if self.overlay.as_ref().is_some_and(Overlay::is_alive) {
            return;
        }
        let material = super::material(include_str!("speed_lines.gdshader"), 99);
        let overlay = Overlay::new(&mut self.base_mut(), streaks(), material);
        self.overlay = Some(overlay);
        self.set_color(self.color);
        self.set_layers(self.layers);
    }

    fn follow_motion(&mut self) {
        self.keep_overlay();
        let mut node = self.base().clone();
        if let Some(overlay) = &mut self.overlay
            && let Some(dt) = overlay.observe(&mut node, &self.settings)
        {
            overlay.show(overlay.motion.speed_line_strength() * overlay.link.values.speed_lines, dt);
            if overlay.strength.0 > 0.0 {
                self.slipstream.advance(overlay.motion.velocity, dt);
                let stream = Basis::from_quaternion(self.slipstream.rotation.engine()) * overlay.world_scale;
                overlay.material.set_shader_parameter(name!("stream"), &stream.to_variant());
                overlay.material.set_shader_parameter(name!("phase"), &self.slipstream.phase.to_variant());
            }
        }
    }
}

fn streaks() -> Gd<ArrayMesh> {
    let mut surface = SurfaceTool::new_gd();
    surface.begin(PrimitiveType::TRIANGLES);
    for streak in 0..STREAKS {
        for (x, y) in [(-1.0, 0.0), (1.0, 0.0), (1.0, 1.0), (-1.0, 0.0), (1.0, 1.0), (-1.0, 1.0)] {
            surface.add_vertex(Vector3::new(x, y, streak.into()));
        }
    }
    surface.commit().unwrap_or_default()
}
