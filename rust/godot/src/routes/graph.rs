//! The node that owns a route graph and its bake.

use std::rc::Rc;
use std::sync::Arc;

use freerun_routes::{Clearance, Network, Problem};
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::fitter::{Bake, Fitter, Request, SETTLING_TICKS};
use super::node::{FreerunRouteNode, RouteOwner};
use super::read::{find, key};
use super::registry::GRAPHS;
use super::terrain::{Obstacles, SpaceTerrain};
use crate::convert::ToEngine;
use crate::deferred::{defer, emit_signal};
use crate::support::{in_editor, name, refuse, strings};

/// As a scene starts, a graph of up to this many nodes is fitted at once if enemies want it. They wait for a larger one.
const MANY_NODES: usize = 200;

/// The routes that enemies walk: a directed graph of the [FreerunRouteNode]s below this node.
///
/// The graph fits its curves to the level's static bodies when the scene starts, and again whenever a route node
/// changes, a little in each frame. A method that needs the curves finishes that first. Methods name nodes by [member Node.name], which for a map is the `targetname`.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct FreerunRouteGraph {
    /// The radius of the capsule that must clear the level.
    #[export(range = (0.05, 5.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = Clearance::default().radius)]
    walker_radius: f32,
    /// The height of the capsule that must clear the level.
    #[export(range = (0.1, 10.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = Clearance::default().height)]
    walker_height: f32,
    /// The highest step, up or down, that walkers take.
    #[export(range = (0.05, 2.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = Clearance::default().step_height)]
    step_height: f32,
    /// How far to each side of a curve walkers go, where there is room. Zero puts them in single file.
    #[export(range = (0.0, 10.0, 0.05, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = Clearance::default().spread)]
    spread: f32,
    /// The longest automatic handle. More gives wider turns, which swing further from the straight line.
    #[export(range = (0.25, 20.0, 0.05, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = Clearance::default().smoothing)]
    smoothing: f32,
    /// Keeps the nodes' own heights instead of following the ground.
    #[export]
    #[var(set)]
    fly: bool,
    /// The layers of the static bodies that walkers stand on and keep clear of.
    #[export(flags_3d_physics)]
    #[var(set)]
    #[init(val = 1)]
    collision_mask: u32,
    fitter: Fitter,
    /// How many seeds it has given out.
    seeds: u32,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for FreerunRouteGraph {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD | Node3DNotification::EXTENSION_RELOADED => {
                GRAPHS.enter(&self.base());
                self.rebuild_after(SETTLING_TICKS);
            }
            Node3DNotification::EXIT_WORLD => {
                GRAPHS.leave(&self.base());
                self.fitter.abandon_job();
            }
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => self.tick(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        strings(self.warnings(None))
    }
}

#[godot_api]
impl FreerunRouteGraph {
    /// The curves have caught up with the level and the route nodes.
    #[signal]
    fn fitted();

    #[func]
    fn set_walker_radius(&mut self, walker_radius: f32) {
        self.walker_radius = walker_radius;
        self.mark_stale();
    }

    #[func]
    fn set_walker_height(&mut self, walker_height: f32) {
        self.walker_height = walker_height;
        self.mark_stale();
    }

    #[func]
    fn set_step_height(&mut self, step_height: f32) {
        self.step_height = step_height;
        self.mark_stale();
    }

    #[func]
    fn set_spread(&mut self, spread: f32) {
        self.spread = spread;
        self.mark_stale();
    }

    #[func]
    fn set_smoothing(&mut self, smoothing: f32) {
        self.smoothing = smoothing;
        self.mark_stale();
    }

    #[func]
    fn set_fly(&mut self, fly: bool) {
        self.fly = fly;
        self.mark_stale();
    }

    #[func]
    fn set_collision_mask(&mut self, collision_mask: u32) {
        self.collision_mask = collision_mask;
        self.mark_stale();
    }

    /// Adds a route node at a position in this graph's space. `role` is one of [FreerunRouteNode]'s constants.
    /// Returns null if the name is taken.
    #[func(gd_self)]
    fn add_node(
        mut this: Gd<Self>,
        name: GString,
        position: Vector3,
        #[opt(default = 0)] role: i32,
    ) -> Option<Gd<FreerunRouteNode>> {
        if name.is_empty() || find(&this.clone().upcast(), &name).is_some() {
            refuse(&this.upcast(), "add a node", format!("the name \"{name}\" is empty or taken"));
            return None;
        }
        let mut node = FreerunRouteNode::new_alloc();
        node.bind_mut().role = role;
        node.set_name(&StringName::from(&name));
        node.set_position(position);
        this.add_child(&node);
        Some(node)
    }

    /// Adds a one-way edge, or changes its weight: its odds against the other edges out of `from`.
    #[func(gd_self)]
    fn link(this: Gd<Self>, from: GString, to: GString, #[opt(default = 1.0)] weight: f32) -> bool {
        let Some([mut from, to]) = find_both(&this, [from, to], "link") else {
            return false;
        };
        let mut links = from.bind().links_without(&to.clone().upcast());
        links.push((from.get_path_to(&to), weight));
        from.bind_mut().set_links(&links);
        true
    }

    /// Removes an edge, and with it the enemies on it. To turn them away instead, use [method set_edge_open].
    #[func(gd_self)]
    fn unlink(this: Gd<Self>, from: GString, to: GString) -> bool {
        let Some([mut from, to]) = find_both(&this, [from, to], "unlink") else {
            return false;
        };
        let links = from.bind().links_without(&to.upcast());
        let removed = links.len() < from.bind().targets.len();
        from.bind_mut().set_links(&links);
        removed
    }

    /// Opens or closes an edge. Enemies on it finish it, and the rest reroute at their next node. One with no way left
    /// waits there until an edge opens.
    #[func]
    fn set_edge_open(&mut self, from: GString, to: GString, open: bool) -> bool {
        self.edge_keys(&from, &to).map(|keys| self.fitter.set_open(keys, open)).is_some()
    }

    /// Whether enemies may enter an edge.
    #[func]
    fn is_edge_open(&mut self, from: GString, to: GString) -> bool {
        self.edge_keys(&from, &to).is_some_and(|keys| self.fitter.is_open(keys))
    }

    /// Points along the middle of an edge, in world space, about a quarter of a metre apart.
    #[func]
    fn get_edge_points(&mut self, from: GString, to: GString) -> PackedVector3Array {
        let network = self.network();
        let edge = self.edge_keys(&from, &to).and_then(|keys| network.find_edge(keys));
        let points = edge.map(|edge| network.edges()[edge].points(0.0, 0.25));
        points.into_iter().flatten().map(ToEngine::engine).collect()
    }

    /// What is wrong with the graph, the gravest first. Each has `severity` (`error` or `warning`), `kind`, `message`
    /// and `nodes`, the names of those at fault.
    #[func]
    fn get_problems(&mut self) -> Array<VarDictionary> {
        let network = self.network();
        let describe = |problem: &Problem| {
            let names = strings(problem.nodes.iter().map(|&node| &network.graph().nodes[node].name));
            vdict! {
                "severity" => problem.severity(),
                "kind" => problem.kind.name(),
                "message" => problem.message.as_str(),
                "nodes" => &names,
            }
        };
        network.problems().iter().map(describe).collect()
    }

    /// Fits the curves to the level again. Call it after adding, moving or removing static bodies.
    #[func]
    fn rebuild(&mut self) {
        self.fitter.rebuild();
        self.current_bake();
    }

    /// As [method rebuild], but a little in each frame. Enemies keep to the old curves until [signal fitted].
    #[func]
    fn queue_rebuild(&mut self) {
        self.fitter.rebuild();
    }

    /// Whether the curves have yet to catch up with the level and the route nodes.
    #[func]
    fn is_fitting(&self) -> bool {
        self.fitter.is_fitting()
    }
}

impl FreerunRouteGraph {
    /// The current routes. It is a new `Arc` whenever the graph has changed.
    pub(super) fn network(&mut self) -> Arc<Network> {
        self.current_bake().network.clone()
    }

    /// Finishes any fitting first.
    pub(super) fn current_bake(&mut self) -> Rc<Bake> {
        self.fitter.finish(&self.request())
    }

    /// The last that was finished, after this frame's share of any fitting.
    pub(super) fn latest_bake(&mut self) -> Option<Rc<Bake>> {
        if self.fitter.is_due() {
            self.fitter.work(&self.request());
        }
        self.fitter.bake().cloned()
    }

    /// The latest, unless it has no route and a newer one is on its way. That is not waited for in a small graph.
    pub(super) fn walkable_bake(&mut self) -> Option<Rc<Bake>> {
        let latest = self.latest_bake().filter(|bake| bake.network.has_route() || !self.fitter.is_due());
        latest.or_else(|| self.is_small().then(|| self.current_bake()))
    }

    fn is_small(&self) -> bool {
        !has_more_below(&self.to_gd().upcast(), &mut { MANY_NODES })
    }

    fn tick(&mut self) {
        if self.fitter.tick() {
            self.fitter.rebuild();
            // Enemies that set off with the scene may be on curves that have missed the level.
            if in_editor() || (self.fitter.bake().is_some() && self.is_small()) {
                self.current_bake();
            }
        }
        if in_editor() {
            return;
        }
        self.latest_bake();
        if !self.fitter.is_fitting() && std::mem::take(&mut self.fitter.has_news) {
            defer(&self.to_gd(), |this| emit_signal(this, name!("fitted"), &[]));
        }
    }

    pub(super) fn request(&self) -> Request {
        Request { graph: self.base().clone(), clearance: self.clearance(), mask: self.collision_mask }
    }

    pub(super) fn terrain(&self) -> Option<SpaceTerrain> {
        SpaceTerrain::around(&self.base(), self.collision_mask, Obstacles::Fixed)
    }

    /// Fits the routes to the level again after this many physics ticks.
    pub(super) fn rebuild_after(&mut self, ticks: u8) {
        self.fitter.rebuild_after(ticks);
        self.base_mut().set_physics_process_internal(true);
    }

    /// The last bake, whether or not it is current.
    pub(super) fn baked(&self) -> Option<&Arc<Network>> {
        self.fitter.bake().map(|bake| &bake.network)
    }

    /// `seed`, or for 0 one that no other walker of this graph has had, and that is the same in every run.
    pub(super) fn seed_or_next(&mut self, seed: i64) -> u64 {
        if seed != 0 {
            return seed as u64;
        }
        self.seeds = self.seeds.wrapping_add(1);
        u64::from(self.seeds) << 32
    }

    fn clearance(&self) -> Clearance {
        Clearance {
            radius: self.walker_radius,
            height: self.walker_height,
            step_height: self.step_height,
            spread: self.spread,
            smoothing: self.smoothing,
            fly: self.fly,
        }
        .sanitized()
    }

    /// The keys of an edge's two nodes. It waits for no fitting.
    fn edge_keys(&self, from: &GString, to: &GString) -> Option<(u64, u64)> {
        let this = self.to_gd().upcast();
        let keys = find(&this, from).zip(find(&this, to)).and_then(|(from, to)| {
            let keys = (key(from.instance_id()), key(to.instance_id()));
            let exists = match self.baked().filter(|_| !self.fitter.is_due()) {
                Some(network) => network.find_edge(keys).is_some(),
                None => from.bind().links_without(&to.upcast()).len() < from.bind().targets.len(),
            };
            exists.then_some(keys)
        });
        if keys.is_none() {
            refuse(&this, "find an edge", format!("none leads from \"{from}\" to \"{to}\""));
        }
        keys
    }
}

#[godot_dyn]
impl RouteOwner for FreerunRouteGraph {
    fn mark_stale(&self) {
        self.fitter.mark_stale();
    }

    fn warnings(&self, node: Option<InstanceId>) -> Vec<String> {
        let Some(network) = self.baked() else {
            return Vec::new();
        };
        let concerns = |problem: &&Problem| {
            node.is_none_or(|id| problem.nodes.iter().any(|&node| network.graph().nodes[node].key == key(id)))
        };
        let sentence = |problem: &Problem| format!("{}{}.", problem.message[..1].to_uppercase(), &problem.message[1..]);
        network.problems().iter().filter(concerns).map(sentence).collect()
    }
}

/// Whether more than `left` nodes are below this one. It counts no further than that.
fn has_more_below(node: &Gd<Node>, left: &mut usize) -> bool {
    let Some(rest) = left.checked_sub(node.get_child_count() as usize) else { return true };
    *left = rest;
    node.get_children().iter_shared().any(|child| has_more_below(&child, left))
}

fn find_both(graph: &Gd<FreerunRouteGraph>, names: [GString; 2], what: &str) -> Option<[Gd<FreerunRouteNode>; 2]> {
    let find_one = |name: &GString| {
        find(&graph.clone().upcast(), name).or_else(|| {
            refuse(&graph.clone().upcast(), what, format!("it has no route node called \"{name}\""));
            None
        })
    };
    Some([find_one(&names[0])?, find_one(&names[1])?])
}
