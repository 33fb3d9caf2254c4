//! The curves of a graph, the marker of each node, and the handles of the selected one.

use std::f32::consts::TAU;
use std::sync::Arc;

use freerun_routes::{Clearance, Edge, Network};
use glam::{Quat, Vec3};
use godot::classes::{
    BoxMesh, Camera3D, EditorNode3DGizmo, EditorNode3DGizmoPlugin, IEditorNode3DGizmoPlugin, TriangleMesh,
};
use godot::prelude::*;

use super::actions;
use super::colors::{FAULT, ROUTE, node_color};
use super::sketch::{Inks, Sketch};
use super::view::View;
use crate::convert::{ToEngine, ToGlam};
use crate::routes::graph::FreerunRouteGraph;
use crate::routes::node::FreerunRouteNode;
use crate::routes::read::key;
use crate::support::ancestor;

// Metres.
const LIFT: Vec3 = Vec3::new(0.0, 0.06, 0.0);
const POINT_SPACING: f32 = 0.25;
const HALF_WIDTH: f32 = 0.05;
const ARROW_SPACING: f32 = 4.0;
const ARROW_SIZE: f32 = 0.45;
const MARKER_RADIUS: f32 = 0.35;

/// The handle's two tips, by their gizmo ids.
const TIPS: [(&str, f32); 2] = [("Handle Out", 1.0), ("Handle In", -1.0)];
const TIP_MATERIAL: &str = "tips";

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorNode3DGizmoPlugin)]
pub struct FreerunRouteGizmos {
    /// Made at the first drawing, since the class reference also makes an instance, with no editor.
    inks: Option<Inks>,
    base: Base<EditorNode3DGizmoPlugin>,
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for FreerunRouteGizmos {
    fn get_gizmo_name(&self) -> GString {
        "FreerunRouteGraph".into()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        node.is_some_and(|node| {
            node.is_dynamic_class_of::<FreerunRouteGraph>() || node.is_dynamic_class_of::<FreerunRouteNode>()
        })
    }

    fn redraw(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>) {
        let Some(mut gizmo) = gizmo else { return };
        gizmo.clear();
        let Some(node) = gizmo.get_node_3d().filter(|node| node.is_inside_tree()) else { return };
        let Some(from_world) = inverse(node.get_global_transform()) else { return };
        if self.inks.is_none() {
            self.base_mut().create_handle_material(TIP_MATERIAL);
        }
        let local = |points: &[Vec3]| points.iter().map(|point| from_world * point.engine()).collect();

        let mut sketch = Sketch::default();
        if let Ok(graph) = node.clone().try_cast::<FreerunRouteGraph>() {
            if let Some(network) = graph.bind().baked() {
                gizmo.add_collision_segments(&local(&draw_graph(network, &mut sketch)));
            }
        } else {
            let centre = node.get_global_position().glam();
            let baked = baked_node(&gizmo);
            let color = baked.as_ref().map_or(FAULT, |(_, network, index)| node_color(network, *index));
            sketch.gem(centre, MARKER_RADIUS, color);
            gizmo.add_collision_triangles(marker_shape().as_ref());
            if let Some((_, network, index)) = baked {
                let joint = network.joints()[index].position;
                sketch.line(&[centre, joint], color);
                let tips = TIPS.map(|(_, sign)| joint + network.handle(index) * sign);
                if actions::selected_node().is_some_and(|selected| selected.instance_id() == node.instance_id()) {
                    sketch.line(&tips.map(|tip| tip + LIFT), Color::WHITE);
                    if let Some(material) = self.base_mut().get_material(TIP_MATERIAL) {
                        gizmo.add_handles(&local(&tips), &material, &PackedInt32Array::new());
                    }
                }
            }
        }
        sketch.show(&mut gizmo, from_world, self.inks.get_or_insert_with(Inks::new));
    }

    fn get_handle_name(&self, _: Option<Gd<EditorNode3DGizmo>>, id: i32, _secondary: bool) -> GString {
        TIPS[usize::from(id == 1)].0.into()
    }

    fn get_handle_value(&self, gizmo: Option<Gd<EditorNode3DGizmo>>, _id: i32, _secondary: bool) -> Variant {
        gizmo.as_ref().and_then(baked_node).map(|(node, ..)| node.bind().handle).unwrap_or_default().to_variant()
    }

    fn set_handle(
        &mut self,
        gizmo: Option<Gd<EditorNode3DGizmo>>,
        id: i32,
        _secondary: bool,
        camera: Option<Gd<Camera3D>>,
        pointer: Vector2,
    ) {
        let (Some((mut node, network, index)), Some(camera)) = (gizmo.as_ref().and_then(baked_node), camera) else {
            return;
        };
        let (view, joint) = (View(camera), network.joints()[index].position.engine());
        let level = view.on_level(pointer, joint).filter(|_| !network.clearance().fly);
        let tip = level.or_else(|| view.on_screen_plane(pointer, joint));
        if let (Some(tip), Some(from_world)) = (tip, inverse(node.get_global_transform())) {
            node.bind_mut().set_handle(from_world.basis * (tip - joint) * TIPS[usize::from(id == 1)].1);
        }
    }

    fn commit_handle(
        &mut self,
        gizmo: Option<Gd<EditorNode3DGizmo>>,
        _id: i32,
        _secondary: bool,
        restore: Variant,
        cancel: bool,
    ) {
        let Some((mut node, ..)) = gizmo.as_ref().and_then(baked_node) else { return };
        let before = restore.try_to().unwrap_or_default();
        if cancel {
            node.bind_mut().set_handle(before);
        } else {
            let _editor_may_call_back = self.base_mut();
            actions::keep_handle(&node, before);
        }
    }
}

fn inverse(transform: Transform3D) -> Option<Transform3D> {
    (transform.is_finite() && transform.basis.determinant().is_normal()).then(|| transform.affine_inverse())
}

/// A gizmo's route node, its graph's bake, and its index there.
fn baked_node(gizmo: &Gd<EditorNode3DGizmo>) -> Option<(Gd<FreerunRouteNode>, Arc<Network>, usize)> {
    let node: Gd<FreerunRouteNode> = gizmo.get_node_3d()?.try_cast().ok()?;
    let network = ancestor::<FreerunRouteGraph>(&node.clone().upcast())?.bind().baked()?.clone();
    let index = network.graph().nodes.iter().position(|baked| baked.key == key(node.instance_id()))?;
    Some((node, network, index))
}

fn marker_shape() -> Option<Gd<TriangleMesh>> {
    let mut shape = BoxMesh::new_gd();
    shape.set_size(Vector3::ONE * 1.5 * MARKER_RADIUS);
    shape.generate_triangle_mesh()
}

/// Returns the segments that a click selects the graph by.
fn draw_graph(network: &Network, sketch: &mut Sketch) -> Vec<Vec3> {
    let mut clickable = Vec::new();
    for edge in network.edges() {
        let centre = draw_edge(edge, if network.is_faulty(edge) { FAULT } else { ROUTE }, sketch);
        // A click near an end is meant for the node.
        let middle = &centre[centre.len() / 4..centre.len() - centre.len() / 4];
        clickable.extend(middle.windows(2).flatten());
    }
    for point in network.problems().iter().filter_map(|problem| problem.point) {
        draw_walker(point, network.clearance(), sketch);
    }
    clickable
}

/// Returns the centre line.
fn draw_edge(edge: &Edge, color: Color, sketch: &mut Sketch) -> Vec<Vec3> {
    let lane = |across| edge.points(across, POINT_SPACING).into_iter().map(|point| point + LIFT).collect::<Vec<_>>();
    let right_of = |direction: Vec3| direction.cross(Vec3::Y).normalize_or(Vec3::X);
    let centre = lane(0.0);
    sketch.band(&lane(-1.0), &lane(1.0), Color { a: 0.14, ..color });
    let [left, right] = [-HALF_WIDTH, HALF_WIDTH].map(|side| {
        let along = |at: usize| centre[(at + 1).min(centre.len() - 1)] - centre[at.saturating_sub(1)];
        (0..centre.len()).map(|at| centre[at] + right_of(along(at)) * side).collect::<Vec<_>>()
    });
    sketch.band(&left, &right, color);
    // The band vanishes from afar and from the side; a line does not.
    sketch.line(&centre, color);
    for (point, direction) in edge.marks(ARROW_SPACING) {
        let size = ARROW_SIZE.min(edge.length / 4.0);
        let (tip, tail) = (point + LIFT + direction * size, point + LIFT - direction * size * 0.5);
        for wing in [right_of(direction), right_of(direction).cross(direction) * 0.5] {
            sketch.triangle([tip, tail + wing * size * 0.7, tail - wing * size * 0.7], color);
        }
    }
    centre
}

/// A cage of a walker's size, where one does not fit.
fn draw_walker(feet: Vec3, clearance: &Clearance, sketch: &mut Sketch) {
    let round = |step: u8| feet + Quat::from_rotation_y(f32::from(step) * TAU / 16.0) * Vec3::X * clearance.radius;
    for share in [0.05, 0.5, 1.0] {
        sketch.line(&(0..=16).map(|step| round(step) + Vec3::Y * clearance.height * share).collect::<Vec<_>>(), FAULT);
    }
    for step in (0..16).step_by(2) {
        sketch.line(&[round(step), round(step) + Vec3::Y * clearance.height], FAULT);
    }
}
