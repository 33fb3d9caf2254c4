//! One point of a route graph.

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::names::Listing;
use crate::support::strings;

/// What a route node needs of the graph above it.
pub trait RouteOwner {
    /// A route node has moved or changed, so the routes may need baking again.
    fn mark_stale(&self);
    /// The problems of one route node, or of the whole graph.
    fn warnings(&self, node: Option<InstanceId>) -> Vec<String>;
}

/// A point on enemies' routes. Place it anywhere below a [FreerunRouteGraph], on the ground or up to 4 m above it.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct FreerunRouteNode {
    /// Enemies start at spawns, and their walk ends at the first goal that they reach.
    #[export(enum = (None = 0, Spawn = 1, Goal = 2))]
    #[var(set)]
    pub(super) role: i32,
    /// The route nodes that this one leads to. From code, use [method FreerunRouteGraph.link].
    #[export]
    #[var(set, hint = TYPE_STRING, hint_string = "22/26:FreerunRouteNode")]
    pub(super) targets: Array<NodePath>,
    /// The odds of each target, in the same order. A missing weight is 1, and 0 makes a target the last resort.
    #[export]
    #[var(set)]
    pub(super) weights: PackedFloat32Array,
    /// The direction of travel through this node, in its own space. A longer handle gives wider turns, as far as the
    /// level leaves room. Zero is automatic.
    #[export]
    #[var(set)]
    pub(super) handle: Vector3,
    listing: Option<Listing>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for FreerunRouteNode {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                self.base_mut().set_notify_transform(true);
                self.notify_graph();
            }
            Node3DNotification::PARENTED
            | Node3DNotification::PATH_RENAMED
            | Node3DNotification::EXTENSION_RELOADED => {
                self.listing = None;
                self.listing = Some(Listing::new(self.base().get_name().to_string(), self.base().instance_id()));
                self.notify_graph();
            }
            Node3DNotification::EXIT_TREE | Node3DNotification::TRANSFORM_CHANGED => self.notify_graph(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        match self.graph() {
            Some(graph) => strings(graph.dyn_bind().warnings(Some(self.base().instance_id()))),
            None => strings(["A route node only works below a FreerunRouteGraph."]),
        }
    }
}

#[godot_api]
impl FreerunRouteNode {
    /// Enemies only pass through.
    #[constant]
    pub const ROLE_NONE: i32 = 0;
    /// Enemies start here.
    #[constant]
    pub const ROLE_SPAWN: i32 = 1;
    /// Enemies walk to here.
    #[constant]
    pub const ROLE_GOAL: i32 = 2;

    #[func]
    fn set_role(&mut self, role: i32) {
        self.role = role;
        self.notify_graph();
    }

    #[func]
    fn set_targets(&mut self, targets: Array<NodePath>) {
        // A copy, or a duplicated node would share its links with the original.
        self.targets = targets.duplicate_shallow();
        self.notify_graph();
    }

    #[func]
    fn set_weights(&mut self, weights: PackedFloat32Array) {
        self.weights = weights;
        self.notify_graph();
    }

    #[func]
    pub(super) fn set_handle(&mut self, handle: Vector3) {
        self.handle = handle;
        self.notify_graph();
    }
}

impl FreerunRouteNode {
    pub(super) fn graph(&self) -> Option<DynGd<Node, dyn RouteOwner>> {
        let mut ancestors = std::iter::successors(self.base().get_parent(), |node| node.get_parent());
        ancestors.find_map(|node| node.try_dynify().ok())
    }

    /// Each target with its weight.
    pub(super) fn links(&self) -> Vec<(NodePath, f32)> {
        let weights = self.weights.as_slice().iter().copied().chain(std::iter::repeat(1.0));
        self.targets.iter_shared().zip(weights).collect()
    }

    /// The values of `targets` and `weights` that hold these links.
    pub(super) fn columns(links: &[(NodePath, f32)]) -> (Array<NodePath>, PackedFloat32Array) {
        let weighted = links.iter().any(|(_, weight)| *weight != 1.0);
        let weights = links.iter().filter(|_| weighted).map(|(_, weight)| *weight);
        (links.iter().map(|(path, _)| path.clone()).collect(), weights.collect())
    }

    pub(super) fn set_links(&mut self, links: &[(NodePath, f32)]) {
        (self.targets, self.weights) = Self::columns(links);
        self.notify_graph();
    }

    pub(super) fn target(&self, path: &NodePath) -> Option<Gd<Node>> {
        let findable = !path.is_empty() && (!path.is_absolute() || self.base().is_inside_tree());
        findable.then(|| self.base().get_node_or_null(path))?
    }

    /// The links that don't lead to `target`.
    pub(super) fn links_without(&self, target: &Gd<Node>) -> Vec<(NodePath, f32)> {
        let mut links = self.links();
        links.retain(|(path, _)| self.target(path).as_ref() != Some(target));
        links
    }

    fn notify_graph(&self) {
        if let Some(graph) = self.graph() {
            graph.dyn_bind().mark_stale();
        }
    }
}
