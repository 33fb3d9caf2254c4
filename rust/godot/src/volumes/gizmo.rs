//! Shows in the editor what a volume does: the surface of water, the way of a wind, and a pad's arc.

use freerun_core::volumes::{Effect, Pad, Volume};
use glam::Vec3;
use godot::classes::{
    Area3D, EditorNode3DGizmo, EditorNode3DGizmoPlugin, EditorPlugin, IEditorNode3DGizmoPlugin, IEditorPlugin,
    ProjectSettings,
};
use godot::prelude::*;

use super::reader::Reader;
use super::{FreerunPad, FreerunWater, FreerunWind};
use crate::convert::ToGlam;
use crate::routes::sketch::{Inks, Sketch};

const WATER: Color = Color::from_rgb(0.2, 0.65, 1.0);
const WIND: Color = Color::from_rgb(0.6, 1.0, 0.85);
const PAD: Color = Color::from_rgb(1.0, 0.65, 0.15);
/// Marks along each side of a volume.
const MARKS: usize = 3;
const ARC_STEPS: usize = 48;
/// An arc with no target is drawn for at least this many seconds.
const SHORTEST_ARC: f32 = 0.5;

/// Godot starts an extension's editor plugins itself.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
pub struct FreerunVolumePlugin {
    gizmos: Option<Gd<FreerunVolumeGizmos>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for FreerunVolumePlugin {
    fn enter_tree(&mut self) {
        let gizmos = self.gizmos.insert(FreerunVolumeGizmos::new_gd()).clone();
        self.base_mut().add_node_3d_gizmo_plugin(&gizmos);
    }

    fn exit_tree(&mut self) {
        if let Some(gizmos) = self.gizmos.take() {
            self.base_mut().remove_node_3d_gizmo_plugin(&gizmos);
        }
    }
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorNode3DGizmoPlugin)]
pub struct FreerunVolumeGizmos {
    inks: Option<Inks>,
    base: Base<EditorNode3DGizmoPlugin>,
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for FreerunVolumeGizmos {
    fn get_gizmo_name(&self) -> GString {
        "Freerun Water, Wind and Pads".into()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        node.is_some_and(|node| ["FreerunWater", "FreerunWind", "FreerunPad"].into_iter().any(|it| node.is_class(it)))
    }

    fn redraw(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>) {
        let Some(mut gizmo) = gizmo else { return };
        gizmo.clear();
        let area = gizmo.get_node_3d().and_then(|node| node.try_cast::<Area3D>().ok());
        let Some(area) = area.filter(|area| area.is_inside_tree()) else { return };
        let Some(effect) = effect_of(area.clone()) else { return };
        let volume = Reader::new(&area, effect).volume;
        if volume.bounds().is_empty() {
            return;
        }
        let mut sketch = Sketch::default();
        match effect {
            Effect::Water { current, .. } => {
                draw_surface(&volume, &mut sketch);
                draw_flow(&volume, current, WATER, &mut sketch);
            }
            Effect::Wind(velocity) => draw_flow(&volume, velocity, WIND, &mut sketch),
            Effect::Pad(pad) => draw_arc(&pad, volume.bounds().center(), &mut sketch),
        }
        sketch.show(&mut gizmo, area.get_global_transform().affine_inverse(), self.inks.get_or_insert_with(Inks::new));
    }
}

fn effect_of(area: Gd<Area3D>) -> Option<Effect> {
    match_class! { area,
        water @ FreerunWater => Some(water.bind().effect()),
        wind @ FreerunWind => Some(wind.bind().effect()),
        pad @ FreerunPad => Some(pad.bind().effect()),
        _ => None,
    }
}

/// The project's own.
fn gravity() -> Vec3 {
    let setting = |name: &str| ProjectSettings::singleton().get_setting(name);
    let direction = setting("physics/3d/default_gravity_vector").try_to().unwrap_or(Vector3::DOWN);
    direction.glam() * setting("physics/3d/default_gravity").try_to_relaxed::<f32>().unwrap_or(9.8)
}

/// The points of an even grid that are in the volume.
fn marks(volume: &Volume) -> impl Iterator<Item = Vec3> {
    let place = |index: usize| Vec3::from([1, MARKS, MARKS * MARKS].map(|step| (index / step % MARKS) as f32 + 0.5));
    let (start, cell) = (volume.bounds().min, volume.bounds().size() / MARKS as f32);
    (0..MARKS.pow(3)).map(move |index| start + cell * place(index)).filter(|&point| volume.contains(point))
}

fn mark_size(volume: &Volume) -> f32 {
    (volume.bounds().size().element_sum() / 15.0).min(3.0)
}

/// A ripple on the surface above each mark.
fn draw_surface(volume: &Volume, sketch: &mut Sketch) {
    let (up, size) = ((-gravity()).normalize_or(Vec3::Y), mark_size(volume));
    let (across, along) = up.any_orthonormal_pair();
    for top in marks(volume).filter_map(|mark| volume.exit(mark, up)) {
        for radius in [size / 4.0, size / 2.0] {
            let angles = (0..=24).map(|step| (step as f32 * 15.0).to_radians());
            let ring: Vec<_> =
                angles.map(|angle| top + (across * angle.cos() + along * angle.sin()) * radius).collect();
            sketch.line(&ring, WATER);
        }
    }
}

fn draw_flow(volume: &Volume, velocity: Vec3, color: Color, sketch: &mut Sketch) {
    let Some(half) = velocity.try_normalize().map(|direction| direction * mark_size(volume) / 2.0) else { return };
    for mark in marks(volume) {
        sketch.line(&[mark - half, mark + half], color);
        draw_arrowhead(mark + half, half * 0.6, color, sketch);
    }
}

/// The flight of a body that starts at rest: to the target, or until it is back at the pad's height.
fn draw_arc(pad: &Pad, from: Vec3, sketch: &mut Sketch) {
    let gravity = gravity();
    let flight = pad.flight(from, Vec3::ZERO, gravity, 0.0);
    let back_down = -2.0 * flight.velocity.dot(gravity) / gravity.length_squared().max(1.0);
    let seconds = flight.seconds.unwrap_or(back_down.max(SHORTEST_ARC));
    let times = (0..=ARC_STEPS).map(|step| seconds * step as f32 / ARC_STEPS as f32);
    let points: Vec<_> = times.map(|time| from + flight.velocity * time + gravity * time * time / 2.0).collect();
    sketch.line(&points, PAD);
    for pair in points.windows(2).skip(2).step_by(ARC_STEPS / 4) {
        draw_arrowhead(pair[1], (pair[1] - pair[0]).normalize_or_zero() * 0.5, PAD, sketch);
    }
    sketch.gem(pad.target.unwrap_or(points[ARC_STEPS / 2]), 0.2, PAD);
}

/// Two crossed triangles, so that it shows from any side.
fn draw_arrowhead(tip: Vec3, length: Vec3, color: Color, sketch: &mut Sketch) {
    let Some((across, along)) = length.try_normalize().map(|axis| axis.any_orthonormal_pair()) else { return };
    for side in [across, along].map(|side| side * length.length() * 0.35) {
        sketch.triangle([tip, tip - length + side, tip - length - side], color);
    }
}
