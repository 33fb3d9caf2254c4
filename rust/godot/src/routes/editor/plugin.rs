//! Joins the tools to the editor, and keeps gizmos and warnings up to date.

use std::collections::HashMap;
use std::sync::Arc;

use freerun_routes::Network;
use godot::classes::editor_plugin::{AfterGuiInput, CustomControlContainer};
use godot::classes::{
    Camera3D, Control, EditorInterface, EditorPlugin, IEditorPlugin, InputEvent, InputEventKey, InputEventMouse,
    InputEventMouseButton,
};
use godot::global::{Key, MouseButton};
use godot::prelude::*;

use super::actions::{self, is_editable};
use super::gizmo::FreerunRouteGizmos;
use super::overlay::Overlay;
use super::tools::{Pointer, Tool, Toolbar};
use super::view::View;
use super::weak_point_gizmo::FreerunWeakPointGizmos;
use crate::convert::ToGlam;
use crate::routes::graph::FreerunRouteGraph;
use crate::routes::node::FreerunRouteNode;
use crate::routes::read::route_nodes;
use crate::routes::registry::GRAPHS;
use crate::support::{Weak, ancestor};

/// Physics ticks from the last edit of the scene to a new bake, so that dragging a slider stays smooth.
const QUIET_TICKS: u8 = 12;
const READ_ONLY: &str = "These routes belong to a map or another scene. Edit them there.";

/// Godot starts an extension's editor plugins itself, so there is nothing to enable.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
pub struct FreerunRoutePlugin {
    gizmos: Option<Gd<FreerunRouteGizmos>>,
    weak_points: Option<Gd<FreerunWeakPointGizmos>>,
    toolbar: Option<Toolbar>,
    edited: Weak<FreerunRouteGraph>,
    /// The bake of each graph that its gizmos and warnings show.
    shown: HashMap<InstanceId, Arc<Network>>,
    /// What the overlay was last drawn for.
    seen_from: Option<(Tool, Vec<Transform3D>)>,
    /// The camera of the viewport that the pointer is in, and where.
    pointer: Option<(InstanceId, Vector2)>,
    link_from: Weak<FreerunRouteNode>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for FreerunRoutePlugin {
    fn enter_tree(&mut self) {
        let (gizmos, toolbar) = (FreerunRouteGizmos::new_gd(), Toolbar::new());
        self.base_mut().add_node_3d_gizmo_plugin(&gizmos);
        self.base_mut().add_control_to_container(CustomControlContainer::SPATIAL_EDITOR_MENU, &toolbar.row);
        let weak_points = self.weak_points.insert(FreerunWeakPointGizmos::new_gd()).clone();
        self.base_mut().add_node_3d_gizmo_plugin(&weak_points);
        (self.gizmos, self.toolbar) = (Some(gizmos), Some(toolbar));
        for signal in scene_changes() {
            signal.connect(&self.base().callable("_scene_changed"));
        }
    }

    fn exit_tree(&mut self) {
        for signal in scene_changes() {
            signal.disconnect(&self.base().callable("_scene_changed"));
        }
        if let Some(gizmos) = self.gizmos.take() {
            self.base_mut().remove_node_3d_gizmo_plugin(&gizmos);
        }
        if let Some(gizmos) = self.weak_points.take() {
            self.base_mut().remove_node_3d_gizmo_plugin(&gizmos);
        }
        if let Some(Toolbar { row, .. }) = self.toolbar.take() {
            self.base_mut().remove_control_from_container(CustomControlContainer::SPATIAL_EDITOR_MENU, &row);
            row.free();
        }
    }

    fn handles(&self, object: Gd<Object>) -> bool {
        graph_of(object).is_some()
    }

    fn edit(&mut self, object: Option<Gd<Object>>) {
        let graph = object.and_then(graph_of);
        if let (Some(toolbar), Some(graph)) = (&mut self.toolbar, &graph) {
            toolbar.allow_edits(is_editable(&graph.clone().upcast()));
        }
        self.edited = Weak::to(graph.as_ref());
        self.base().update_overlays();
    }

    fn make_visible(&mut self, visible: bool) {
        if let Some(toolbar) = &mut self.toolbar {
            toolbar.row.set_visible(visible);
            if !visible {
                toolbar.put_down();
            }
        }
    }

    fn process(&mut self, _delta: f64) {
        let mut before = std::mem::take(&mut self.shown);
        let mut changed = false;
        for mut graph in GRAPHS.nodes::<FreerunRouteGraph>(None) {
            let network = graph.bind_mut().network();
            if before.remove(&graph.instance_id()).is_none_or(|shown| !Arc::ptr_eq(&shown, &network)) {
                changed = true;
                let nodes = route_nodes(&graph.clone().upcast()).into_iter().map(Gd::upcast::<Node3D>);
                for mut node in nodes.chain([graph.clone().upcast()]) {
                    node.update_gizmos();
                    node.update_configuration_warnings();
                }
            }
            self.shown.insert(graph.instance_id(), network);
        }
        if changed || !before.is_empty() {
            refresh_enemy_warnings();
        }
        let cameras = || View::all().map(|view| view.0.get_transform()).collect();
        let seen_from = self.edited.get().map(|_| (self.tool(), cameras()));
        if changed || seen_from != self.seen_from {
            self.seen_from = seen_from;
            self.base().update_overlays();
        }
    }

    fn forward_3d_gui_input(&mut self, camera: Option<Gd<Camera3D>>, event: Option<Gd<InputEvent>>) -> i32 {
        let used = camera.zip(event).is_some_and(|(camera, event)| self.use_tool(camera, event));
        if used { AfterGuiInput::STOP } else { AfterGuiInput::PASS }.ord()
    }

    fn forward_3d_draw_over_viewport(&mut self, canvas: Option<Gd<Control>>) {
        let (Some(mut overlay), Some(graph)) = (canvas.and_then(Overlay::new), self.edited.get()) else { return };
        let Some(network) = graph.bind().baked().cloned() else { return };
        let tool = self.tool();
        overlay.names(&network);
        overlay.footer(&network, if is_editable(&graph.upcast()) { tool.describe().2 } else { READ_ONLY });
        let here = self.pointer.filter(|(camera, _)| tool != Tool::Select && *camera == overlay.view.0.instance_id());
        if let Some((_, pixel)) = here {
            let pick = overlay.view.pick(&network, pixel);
            if let Some(pick) = pick {
                overlay.ring(&network, pick);
            }
            let from = match tool {
                Tool::Add if pick.is_none() => actions::selected_node(),
                Tool::Link => self.link_from.get(),
                _ => None,
            };
            if let Some(from) = from.filter(|from| from.is_inside_tree()) {
                overlay.thread(from.get_global_position().glam(), pixel);
            }
        }
    }
}

#[godot_api]
impl FreerunRoutePlugin {
    /// Any edit may have moved a wall, or changed what an enemy node warns of.
    #[func(gd_self)]
    fn _scene_changed(_this: Gd<Self>) {
        for mut graph in GRAPHS.nodes::<FreerunRouteGraph>(None) {
            graph.bind_mut().rebuild_after(QUIET_TICKS);
        }
        refresh_enemy_warnings();
    }
}

impl FreerunRoutePlugin {
    fn tool(&self) -> Tool {
        self.toolbar.as_ref().map_or(Tool::Select, Toolbar::tool)
    }

    /// Returns whether the event was for the tool.
    fn use_tool(&mut self, camera: Gd<Camera3D>, event: Gd<InputEvent>) -> bool {
        let tool = self.tool();
        let Some(mut graph) = self.edited.get().filter(|graph| tool != Tool::Select && graph.is_inside_tree()) else {
            return false;
        };
        if event.clone().try_cast::<InputEventKey>().is_ok_and(|key| key.get_keycode() == Key::ESCAPE) {
            self.link_from = Weak::default();
            self.toolbar.iter_mut().for_each(Toolbar::put_down);
            return true;
        }
        let Ok(mouse) = event.try_cast::<InputEventMouse>() else { return false };
        let pixel = mouse.get_position();
        self.pointer = Some((camera.instance_id(), pixel));
        self.base().update_overlays();
        // Alt and the left button orbit the view in some navigation schemes.
        let click = mouse.try_cast::<InputEventMouseButton>().ok();
        let Some(click) =
            click.filter(|click| click.get_button_index() == MouseButton::LEFT && !click.is_alt_pressed())
        else {
            return false;
        };

        let network = graph.bind_mut().network();
        let pointer = Pointer { graph, network, view: View(camera), pixel };
        let link_from = std::mem::take(&mut self.link_from).get();
        if tool == Tool::Link && click.is_pressed() {
            self.link_from = Weak::to(pointer.node().filter(|node| is_editable(&node.clone().upcast())).as_ref());
        }
        let _editor_may_call_back = self.base_mut();
        match (tool, click.is_pressed()) {
            (Tool::Add, true) => pointer.add(!click.is_shift_pressed()),
            (Tool::Remove, true) => pointer.remove(),
            (Tool::Link, false) => {
                if let Some((from, to)) = link_from.filter(|from| from.is_inside_tree()).zip(pointer.node()) {
                    actions::link(&from, &to);
                }
            }
            _ => {}
        }
        true
    }
}

fn graph_of(object: Gd<Object>) -> Option<Gd<FreerunRouteGraph>> {
    object.try_cast().map_or_else(|other| ancestor(&other.try_cast::<FreerunRouteNode>().ok()?.upcast()), Some)
}

/// An edit, an undo or redo, and a map saved in TrenchBroom.
fn scene_changes() -> impl Iterator<Item = Signal> {
    let editor = EditorInterface::singleton();
    let history = editor.get_editor_undo_redo().into_iter().flat_map(|history| {
        ["history_changed", "version_changed"].map(|name| Signal::from_object_signal(&history, name))
    });
    history
        .chain(editor.get_resource_filesystem().map(|files| Signal::from_object_signal(&files, "filesystem_changed")))
}

fn refresh_enemy_warnings() {
    let Some(root) = EditorInterface::singleton().get_edited_scene_root() else { return };
    for class in ["FreerunCrowd", "FreerunWalker", "FreerunWaveSpawner"] {
        let below = root.find_children_ex("*").type_(class).done();
        for mut node in below.iter_shared().chain(root.is_class(class).then(|| root.clone())) {
            node.update_configuration_warnings();
        }
    }
}
