//! In the editor: which way a line is ridden, the room that a rider needs, and handles for a line's ends.

use freerun_core::lines::{Path, Style};
use glam::Vec3;
use godot::classes::{
    Camera3D, EditorInterface, EditorNode3DGizmo, EditorNode3DGizmoPlugin, EditorPlugin, IEditorNode3DGizmoPlugin,
    IEditorPlugin,
};
use godot::prelude::*;

use super::cable::LineNode;
use super::{FreerunBar, FreerunZipline};
use crate::convert::{ToEngine, ToGlam};
use crate::routes::editor::sketch::{Inks, Sketch};
use crate::routes::editor::view::View;

const COLOR: Color = Color::from_rgb(1.0, 0.75, 0.12);
const HANDLES: &str = "ends";
// Metres.
const FEET_BELOW: f32 = 2.05;
const ARROW_SPACING: f32 = 4.0;
const ARROW_SIZE: f32 = 0.3;
const SNAP: f32 = 0.01;
const SHORTEST_BAR: f32 = 0.1;

/// Godot starts an extension's editor plugins itself, so there is nothing to enable.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
pub struct FreerunLinePlugin {
    gizmos: Option<Gd<FreerunLineGizmos>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for FreerunLinePlugin {
    fn enter_tree(&mut self) {
        let gizmos = self.gizmos.insert(FreerunLineGizmos::new_gd()).clone();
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
pub struct FreerunLineGizmos {
    /// Made at the first drawing, since the class reference also makes an instance, with no editor.
    inks: Option<Inks>,
    base: Base<EditorNode3DGizmoPlugin>,
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for FreerunLineGizmos {
    fn get_gizmo_name(&self) -> GString {
        "FreerunZipline and FreerunBar".into()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        node.is_some_and(|node| node.is_class("FreerunZipline") || node.is_class("FreerunBar"))
    }

    fn redraw(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>) {
        let Some(mut gizmo) = gizmo else { return };
        gizmo.clear();
        let Some((node, to_world)) = placed_node(&gizmo) else { return };
        let (description, handles) = match_class! { node,
            line @ FreerunZipline => (line.bind().describe(), usize::from(line.bind().is_straight())),
            bar @ FreerunBar => (bar.bind().describe(), 2),
            _ => return,
        };
        if self.inks.is_none() {
            self.base_mut().create_handle_material(HANDLES);
        }
        let points: Vec<_> = description.points.iter().map(|point| point.engine()).collect();
        if let Some(material) = self.base_mut().get_material(HANDLES).filter(|_| handles > 0) {
            gizmo.add_handles(
                &points.iter().rev().take(handles).copied().collect(),
                &material,
                &PackedInt32Array::new(),
            );
        }
        let inks = self.inks.get_or_insert_with(Inks::new);
        if let Some(path) = Path::new(points.iter().map(|&point| (to_world * point).glam())) {
            gizmo.add_collision_segments(&points.windows(2).flatten().copied().collect());
            sketch(&path, description.style).show(&mut gizmo, to_world.affine_inverse(), inks);
        }
    }

    fn get_handle_name(&self, gizmo: Option<Gd<EditorNode3DGizmo>>, _id: i32, _secondary: bool) -> GString {
        gizmo.and_then(|gizmo| gizmo.get_node_3d()).map_or("", |node| property_of(&node)).into()
    }

    fn get_handle_value(&self, gizmo: Option<Gd<EditorNode3DGizmo>>, _id: i32, _secondary: bool) -> Variant {
        gizmo.and_then(|gizmo| gizmo.get_node_3d()).map(|node| node.get(property_of(&node))).unwrap_or_default()
    }

    fn set_handle(
        &mut self,
        gizmo: Option<Gd<EditorNode3DGizmo>>,
        id: i32,
        _secondary: bool,
        camera: Option<Gd<Camera3D>>,
        pointer: Vector2,
    ) {
        let Some(((mut node, to_world), view)) = gizmo.as_ref().and_then(placed_node).zip(camera.map(View)) else {
            return;
        };
        let dragged = |end: Vector3| Some(to_world.affine_inverse() * view.on_screen_plane(pointer, to_world * end)?);
        let (property, side) = (property_of(&node), if id == 0 { 0.5 } else { -0.5 });
        let before = node.get(property);
        let after = match before.try_to::<f32>() {
            Ok(length) => dragged(Vector3::RIGHT * side * length)
                .map(|end| (end.snapped(Vector3::splat(SNAP)).x / side).max(SHORTEST_BAR).to_variant()),
            Err(_) => before.try_to().ok().and_then(dragged).map(|end| end.snapped(Vector3::splat(SNAP)).to_variant()),
        };
        node.set(property, &after.unwrap_or(before));
    }

    fn commit_handle(
        &mut self,
        gizmo: Option<Gd<EditorNode3DGizmo>>,
        _id: i32,
        _secondary: bool,
        restore: Variant,
        cancel: bool,
    ) {
        let Some(mut node) = gizmo.and_then(|gizmo| gizmo.get_node_3d()) else { return };
        let (property, _editor_may_call_back) = (property_of(&node), self.base_mut());
        if cancel {
            node.set(property, &restore);
        } else if let Some(mut history) = EditorInterface::singleton().get_editor_undo_redo() {
            history.create_action_ex("Move the End of a Line").custom_context(&node).done();
            history.add_undo_property(&node, property, &restore);
            history.add_do_property(&node, property, &node.get(property));
            history.commit_action();
        }
    }
}

/// What its handles change.
fn property_of(node: &Gd<Node3D>) -> &'static str {
    if node.is_class("FreerunBar") { "length" } else { "end" }
}

fn placed_node(gizmo: &Gd<EditorNode3DGizmo>) -> Option<(Gd<Node3D>, Transform3D)> {
    let node = gizmo.get_node_3d().filter(|node| node.is_inside_tree())?;
    let to_world = node.get_global_transform();
    (to_world.is_finite() && to_world.basis.determinant().is_normal()).then_some((node, to_world))
}

/// The line, a curtain down to a rider's feet, and the way that they go. The editor's down is -Y.
fn sketch(path: &Path, style: Style) -> Sketch {
    let (mut sketch, down) = (Sketch::default(), Vec3::NEG_Y * FEET_BELOW);
    let feet: Vec<_> = path.points().iter().map(|&point| point + down).collect();
    sketch.line(path.points(), COLOR);
    sketch.line(&feet, Color { a: 0.5, ..COLOR });
    sketch.band(path.points(), &feet, Color { a: 0.025, ..COLOR });

    let arrows = (path.length() / ARROW_SPACING).clamp(1.0, 250.0) as u16;
    for place in (0..arrows).map(|arrow| (f32::from(arrow) + 0.5) * path.length() / f32::from(arrows)) {
        let (point, along) = (path.point(place), path.direction(place));
        let across = along.cross(Vec3::Y).normalize_or(Vec3::X);
        if style.swing_length > 0.0 {
            let angles = (-12..=12_i8).map(|step| (f32::from(step) * 7.0).to_radians());
            let arc = angles.map(|angle| across * angle.sin() + Vec3::Y * (1.0 - angle.cos()));
            sketch.line(&arc.map(|offset| point + down + offset * style.swing_length).collect::<Vec<_>>(), COLOR);
        }
        let slides = along.y.abs() * 9.8 > style.friction;
        let way = if style.motor_speed != 0.0 { style.motor_speed } else { -along.y * f32::from(slides) };
        if way != 0.0 {
            let tip = point + along * way.signum() * ARROW_SIZE;
            for wing in [across, across.cross(along)].map(|wing| wing * ARROW_SIZE / 2.0) {
                sketch.triangle([tip, point + wing, point - wing], COLOR);
            }
        }
    }
    sketch
}
