//! The edits, each one step of the editor's undo history.

use godot::classes::{EditorInterface, EditorUndoRedoManager};
use godot::prelude::*;

use crate::routes::graph::FreerunRouteGraph;
use crate::routes::node::FreerunRouteNode;
use crate::routes::read::route_nodes;

type RouteNode = Gd<FreerunRouteNode>;

/// The selection, if it is one route node.
pub fn selected_node() -> Option<RouteNode> {
    let nodes = EditorInterface::singleton().get_selection()?.get_selected_nodes();
    nodes.front().filter(|_| nodes.len() == 1)?.try_cast().ok()
}

pub fn select(node: &Gd<Node>) {
    if let Some(mut selection) = EditorInterface::singleton().get_selection() {
        selection.clear();
        selection.add_node(node);
    }
}

/// Whether changes to a node are saved with the open scene. Those to an imported map are not.
pub fn is_editable(node: &Gd<Node>) -> bool {
    let root = EditorInterface::singleton().get_edited_scene_root();
    root.is_some_and(|root| root == *node || node.get_owner() == Some(root))
}

struct Action(Gd<EditorUndoRedoManager>);

impl Action {
    fn record(name: &str, steps: impl FnOnce(&mut Self, &Gd<Node>)) {
        let editor = EditorInterface::singleton();
        if let (Some(history), Some(root)) = (editor.get_editor_undo_redo(), editor.get_edited_scene_root()) {
            let mut action = Self(history);
            action.0.create_action_ex(name).custom_context(&root).done();
            steps(&mut action, &root);
            action.0.commit_action();
        }
    }

    fn set_links(&mut self, node: &RouteNode, links: &[(NodePath, f32)]) {
        let (targets, weights) = FreerunRouteNode::columns(links);
        for (property, value) in [("targets", targets.to_variant()), ("weights", weights.to_variant())] {
            self.0.add_do_property(node, property, &value);
            self.0.add_undo_property(node, property, &node.get(property));
        }
    }

    fn add(&mut self, graph: &Gd<FreerunRouteGraph>, node: &RouteNode, root: &Gd<Node>) {
        self.0.add_do_method(graph, "add_child", vslice![*node, true]);
        self.0.add_do_method(node, "set_owner", vslice![*root]);
        self.0.add_do_reference(node);
        self.0.add_undo_method(graph, "remove_child", vslice![*node]);
    }
}

/// The path to a node that is yet to become a child of the graph.
fn path_to_new(from: &RouteNode, graph: &Gd<FreerunRouteGraph>, new: &RouteNode) -> NodePath {
    NodePath::from(&format!("{}/{}", from.get_path_to(graph), new.get_name()))
}

/// With a name that nothing in the graph has, at a position in world space.
fn new_node(graph: &Gd<FreerunRouteGraph>, position: Vector3) -> RouteNode {
    let others = route_nodes(&graph.clone().upcast());
    let is_free = |name: &String| !graph.has_node(name) && others.iter().all(|other| other.get_name() != name.as_str());
    let mut node = FreerunRouteNode::new_alloc();
    node.set_name(&(1..).map(|number| format!("Node{number}")).find(is_free).unwrap_or_default());
    node.set_position(graph.to_local(position));
    if others.is_empty() {
        node.bind_mut().role = FreerunRouteNode::ROLE_SPAWN;
    }
    node
}

/// The links of `from`, with the one to `old` led to `new` instead. It keeps its weight.
fn redirected(from: &RouteNode, old: &RouteNode, new: &NodePath) -> Vec<(NodePath, f32)> {
    let from = from.bind();
    let redirect = |(path, weight): (NodePath, f32)| {
        (if from.target(&path) == Some(old.clone().upcast()) { new.clone() } else { path }, weight)
    };
    from.links().into_iter().map(redirect).collect()
}

fn leads(from: &RouteNode, to: &RouteNode) -> bool {
    from.bind().links_without(&to.clone().upcast()).len() < from.bind().targets.len()
}

pub fn add(graph: &Gd<FreerunRouteGraph>, position: Vector3, after: Option<&RouteNode>) -> RouteNode {
    let node = new_node(graph, position);
    Action::record("Add Route Node", |action, root| {
        action.add(graph, &node, root);
        if let Some(after) = after {
            let mut links = after.bind().links();
            links.push((path_to_new(after, graph, &node), 1.0));
            action.set_links(after, &links);
        }
    });
    node
}

pub fn split(graph: &Gd<FreerunRouteGraph>, [from, to]: &[RouteNode; 2], position: Vector3) -> RouteNode {
    let mut node = new_node(graph, position);
    node.bind_mut().set_links(&[(NodePath::from(&format!("../{}", graph.get_path_to(to))), 1.0)]);
    Action::record("Split Route Edge", |action, root| {
        action.add(graph, &node, root);
        action.set_links(from, &redirected(from, to, &path_to_new(from, graph, &node)));
    });
    node
}

pub fn link(from: &RouteNode, to: &RouteNode) {
    if from != to && !leads(from, to) {
        let mut links = from.bind().links();
        links.push((from.get_path_to(to), 1.0));
        Action::record("Link Route Nodes", |action, _| action.set_links(from, &links));
    }
}

pub fn unlink([from, to]: &[RouteNode; 2]) {
    let links = from.bind().links_without(&to.clone().upcast());
    Action::record("Unlink Route Nodes", |action, _| action.set_links(from, &links));
}

/// If the node leads to just one other, those that led to it lead there instead, so the route stays whole.
pub fn delete(graph: &Gd<FreerunRouteGraph>, node: &RouteNode) {
    let Some(parent) = node.get_parent() else { return };
    let nodes = route_nodes(&graph.clone().upcast());
    let survivors = || nodes.iter().filter(|other| *other != node && !node.is_ancestor_of(*other));
    let onward: Vec<_> = survivors().filter(|other| leads(node, other)).collect();
    Action::record("Delete Route Node", |action, root| {
        for from in survivors().filter(|from| leads(from, node)) {
            let links = match onward[..] {
                [next] if next != from && !leads(from, next) => redirected(from, node, &from.get_path_to(next)),
                _ => from.bind().links_without(&node.clone().upcast()),
            };
            action.set_links(from, &links);
        }
        action.0.add_do_method(&parent, "remove_child", vslice![*node]);
        action.0.add_undo_method(&parent, "add_child", vslice![*node, true]);
        action.0.add_undo_method(&parent, "move_child", vslice![*node, node.get_index()]);
        let below = node.find_children("*");
        for owned in below.iter_shared().chain([node.clone().upcast()]).filter(is_editable) {
            action.0.add_undo_method(&owned, "set_owner", vslice![*root]);
        }
        action.0.add_undo_reference(node);
    });
}

/// Records a drag that has already changed the handle.
pub fn keep_handle(node: &RouteNode, before: Vector3) {
    let after = node.bind().handle;
    if after != before {
        Action::record("Move Route Handle", |action, _| {
            action.0.add_do_property(node, "handle", &after.to_variant());
            action.0.add_undo_property(node, "handle", &before.to_variant());
        });
    }
}
