use godot::classes::PlaneMesh;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::overlay::{Overlay, set_awake};
use super::own_view::OWN_VIEW_LAYER;
use crate::settings::{self, FreerunSettings};
use crate::support::in_editor;

/// Darkens the edge of the view during artificial speed, acceleration and turning.
///
/// As a child of the [XROrigin3D] it measures how tracking space moves, so it answers every kind of locomotion,
/// a game's own included, and never real head motion. [member FreerunSettings.vignette] scales it.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct FreerunVignette {
    /// If empty: those of the nearest ancestor that has `settings`, or else the shared ones.
    #[export]
    #[var(set)]
    settings: Option<Gd<FreerunSettings>>,
    /// What the edge of the view fades to.
    #[export]
    #[var(set)]
    #[init(val = Color::BLACK)]
    color: Color,
    /// The render layers that it is on. The default is layer 21, which is added to the player's camera and which
    /// other cameras lack. Add these to a spectator camera's `cull_mask` to show it there too.
    #[export(flags_3d_render)]
    #[var(set)]
    #[init(val = OWN_VIEW_LAYER)]
    layers: u32,
    overlay: Option<Overlay>,
    on_monitor: bool,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for FreerunVignette {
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
impl FreerunVignette {
    /// How far it has closed in, from 0 to 1. At 0 nothing is drawn.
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

impl FreerunVignette {
    fn keep_overlay(&mut self) {
        if self.overlay.as_ref().is_some_and(Overlay::is_alive) {
            return;
        }
        // Its columns go round the view, and its rows are the clear, dark and outer rings.
        let mut mesh = PlaneMesh::new_gd();
        mesh.set_subdivide_width(47);
        mesh.set_subdivide_depth(1);
        let material = super::material(include_str!("vignette.gdshader"), 100);
        let overlay = Overlay::new(&mut self.base_mut(), mesh, material);
        (self.overlay, self.on_monitor) = (Some(overlay), false);
        self.set_color(self.color);
        self.set_layers(self.layers);
    }

    fn follow_motion(&mut self) {
        self.keep_overlay();
        let mut node = self.base().clone();
        if let Some(overlay) = &mut self.overlay
            && let Some(dt) = overlay.observe(&mut node, &self.settings)
        {
            overlay.show(overlay.motion.discomfort() * overlay.link.values.vignette, dt);
            let on_monitor = overlay.on_monitor;
            if std::mem::replace(&mut self.on_monitor, on_monitor) != on_monitor {
                overlay.material.set_shader_parameter("on_monitor", &on_monitor.to_variant());
            }
        }
    }
}
