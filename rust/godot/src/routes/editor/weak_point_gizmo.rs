//! Shows a weak point's sphere in the editor.

use glam::{Quat, Vec3};
use godot::classes::{EditorNode3DGizmo, EditorNode3DGizmoPlugin, IEditorNode3DGizmoPlugin};
use godot::prelude::*;

use super::sketch::{Inks, Sketch};
use crate::routes::weak_point::FreerunWeakPoint;

const COLOR: Color = Color::from_rgb(1.0, 0.85, 0.2);

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorNode3DGizmoPlugin)]
pub struct FreerunWeakPointGizmos {
    inks: Option<Inks>,
    base: Base<EditorNode3DGizmoPlugin>,
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for FreerunWeakPointGizmos {
    fn get_gizmo_name(&self) -> GString {
        "Freerun Weak Points".into()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        node.is_some_and(|node| node.is_class("FreerunWeakPoint"))
    }

    fn redraw(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>) {
        let Some(mut gizmo) = gizmo else { return };
        gizmo.clear();
        let Some(point) = gizmo.get_node_3d().and_then(|node| node.try_cast::<FreerunWeakPoint>().ok()) else { return };
        let (radius, mut sketch) = (point.bind().radius, Sketch::default());
        for axis in Vec3::AXES {
            let turns = (0..=24).map(|step| Quat::from_axis_angle(axis, (step as f32 * 15.0).to_radians()));
            sketch.line(&turns.map(|turn| turn * axis.any_orthonormal_vector() * radius).collect::<Vec<_>>(), COLOR);
        }
        sketch.show(&mut gizmo, Transform3D::IDENTITY, self.inks.get_or_insert_with(Inks::new));
    }
}
