//! The toolbar, and what the mouse does with each tool.

use std::sync::Arc;

use freerun_routes::Network;
use godot::classes::{Button, ButtonGroup, EditorInterface, HBoxContainer};
use godot::prelude::*;

use super::actions::{self, is_editable};
use super::view::{Pick, View};
use crate::convert::ToEngine;
use crate::routes::graph::FreerunRouteGraph;
use crate::routes::node::FreerunRouteNode;
use crate::routes::read::node_of;
use crate::support::ancestor;

/// Metres.
const RAY_LENGTH: f32 = 10_000.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Select,
    Add,
    Link,
    Remove,
}

impl Tool {
    const ALL: [Self; 4] = [Self::Select, Self::Add, Self::Link, Self::Remove];

    /// Its name, editor icon and help.
    pub fn describe(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Select => ("Select", "CurveEdit", "Click a route node, then move it or drag a tip of its handle."),
            Self::Add => (
                "Add",
                "CurveCreate",
                "Click the ground to add a node after the selected one (Shift: unlinked). Click an edge to split it.",
            ),
            Self::Link => ("Link", "Instance", "Drag from one route node to another."),
            Self::Remove => ("Remove", "CurveDelete", "Click a route node to delete it, or an edge to unlink it."),
        }
    }
}

pub struct Toolbar {
    pub row: Gd<HBoxContainer>,
    buttons: [Gd<Button>; 4],
}

impl Toolbar {
    pub fn new() -> Self {
        let mut row = HBoxContainer::new_alloc();
        row.set_name("FreerunRouteTools");
        row.hide();
        let group = ButtonGroup::new_gd();
        let theme = EditorInterface::singleton().get_editor_theme();
        let buttons = Tool::ALL.map(|tool| {
            let (name, icon, help) = tool.describe();
            let mut button = Button::new_alloc();
            button.set_name(name);
            button.set_text(name);
            button.set_tooltip_text(help);
            button.set_button_icon(theme.as_ref().and_then(|theme| theme.get_icon(icon, "EditorIcons")).as_ref());
            button.set_theme_type_variation("FlatButton");
            button.set_toggle_mode(true);
            button.set_button_group(&group);
            button.set_pressed(tool == Tool::Select);
            row.add_child(&button);
            button
        });
        Self { row, buttons }
    }

    pub fn tool(&self) -> Tool {
        Tool::ALL.into_iter().find(|&tool| self.buttons[tool as usize].is_pressed()).unwrap_or(Tool::Select)
    }

    pub fn put_down(&mut self) {
        self.buttons[Tool::Select as usize].set_pressed(true);
    }

    pub fn allow_edits(&mut self, allowed: bool) {
        for button in &mut self.buttons[1..] {
            button.set_disabled(!allowed);
        }
        if !allowed {
            self.put_down();
        }
    }
}

/// The pointer, over the graph that is being edited.
pub struct Pointer {
    pub graph: Gd<FreerunRouteGraph>,
    pub network: Arc<Network>,
    pub view: View,
    pub pixel: Vector2,
}

impl Pointer {
    pub fn pick(&self) -> Option<Pick> {
        self.view.pick(&self.network, self.pixel)
    }

    /// The route node under it.
    pub fn node(&self) -> Option<Gd<FreerunRouteNode>> {
        match self.pick()? {
            Pick::Node(index) => self.node_at(index),
            Pick::Edge(..) => None,
        }
    }

    pub fn add(&self, linked: bool) {
        let own = |node: &Gd<FreerunRouteNode>| ancestor(&node.clone().upcast()).as_ref() == Some(&self.graph);
        let selected = actions::selected_node().filter(own);
        let chosen = match self.pick() {
            Some(Pick::Node(index)) => self.node_at(index),
            Some(Pick::Edge(index, point)) => {
                self.editable_edge(index).map(|ends| actions::split(&self.graph, &ends, point.engine()))
            }
            None => self.ground(selected.as_ref()).map(|point| {
                let after = selected.filter(|node| linked && is_editable(&node.clone().upcast()));
                actions::add(&self.graph, point, after.as_ref())
            }),
        };
        if let Some(node) = chosen {
            actions::select(&node.upcast());
        }
    }

    pub fn remove(&self) {
        match self.pick() {
            Some(Pick::Node(index)) => {
                if let Some(node) = self.node_at(index).filter(|node| is_editable(&node.clone().upcast())) {
                    // With nothing selected, the toolbar would go.
                    actions::select(&self.graph.clone().upcast());
                    actions::delete(&self.graph, &node);
                }
            }
            Some(Pick::Edge(index, _)) => self.editable_edge(index).iter().for_each(actions::unlink),
            None => {}
        }
    }

    fn node_at(&self, index: usize) -> Option<Gd<FreerunRouteNode>> {
        node_of(self.network.graph().nodes[index].key)
    }

    fn editable_edge(&self, index: usize) -> Option<[Gd<FreerunRouteNode>; 2]> {
        let edge = &self.network.edges()[index];
        let from = self.node_at(edge.from).filter(|from| is_editable(&from.clone().upcast()))?;
        Some([from, self.node_at(edge.to)?])
    }

    /// The level under the pointer. Flyers, and a miss, keep the height of the selected node or the graph.
    fn ground(&self, selected: Option<&Gd<FreerunRouteNode>>) -> Option<Vector3> {
        let (from, along) = self.view.ray(self.pixel);
        let terrain = self.graph.bind().terrain().filter(|_| !self.network.clearance().fly);
        let near = selected.map_or_else(|| self.graph.get_global_position(), |node| node.get_global_position());
        let hit = terrain.and_then(|mut terrain| terrain.ray(from, from + along * RAY_LENGTH));
        hit.or_else(|| self.view.on_level(self.pixel, near)).or_else(|| self.view.on_screen_plane(self.pixel, near))
    }
}
