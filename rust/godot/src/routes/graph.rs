//! The node that owns a route graph and its bake.

use std::cell::Cell;
use std::collections::HashSet;
use std::rc::Rc;

use freerun_routes::{Clearance, Graph, Network, NoTerrain, Problem, Terrain};
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::bake::Bake;
use super::node::{FreerunRouteNode, RouteOwner};
use super::read::{self, key};
use super::registry::GRAPHS;
use super::terrain::SpaceTerrain;
use crate::convert::ToEngine;
use crate::support::{Weak, refuse, strings};

/// Physics ticks after entering the tree by which CSG and grid maps have built their collision.
const SETTLING_TICKS: u8 = 2;

/// The routes that enemies walk: a directed graph of the [FreerunRouteNode]s below this node.
///
/// The graph fits its curves to the level's static bodies when the scene starts, and again whenever a route node
/// changes. Methods name nodes by [member Node.name], which for a map is the `targetname`.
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
    bake: Option<Rc<Bake>>,
    /// Physics ticks until the routes are fitted to the level again; 0 for never.
    rebuild_in: u8,
    /// The closed edges, each by the keys of its two nodes.
    closed: HashSet<(u64, u64)>,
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
            Node3DNotification::EXIT_WORLD => GRAPHS.leave(&self.base()),
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => match self.rebuild_in {
                0 => self.base_mut().set_physics_process_internal(false),
                1 => self.rebuild(),
                _ => self.rebuild_in -= 1,
            },
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        strings(self.warnings(None))
    }
}

#[godot_api]
impl FreerunRouteGraph {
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
        if name.is_empty() || find(&this, &name).is_some() {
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
        let Some((network, edge)) = self.edge(&from, &to) else {
            return false;
        };
        network.set_open(edge, open);
        if open {
            self.closed.remove(&network.edge_keys(edge));
        } else {
            self.closed.insert(network.edge_keys(edge));
        }
        true
    }

    /// Whether enemies may enter an edge.
    #[func]
    fn is_edge_open(&mut self, from: GString, to: GString) -> bool {
        self.edge(&from, &to).is_some_and(|(network, edge)| network.edges()[edge].is_open())
    }

    /// Points along the middle of an edge, in world space, about a quarter of a metre apart.
    #[func]
    fn get_edge_points(&mut self, from: GString, to: GString) -> PackedVector3Array {
        let points = self.edge(&from, &to).map(|(network, edge)| network.edges()[edge].points(0.0, 0.25));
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
        if self.rebuild_in == 1 {
            self.rebuild_in = 0;
        }
        self.fit(&self.read_nodes(), None);
    }
}

impl FreerunRouteGraph {
    /// The current routes. It is a new `Rc` whenever the graph has changed.
    pub(super) fn network(&mut self) -> Rc<Network> {
        self.current_bake().network.clone()
    }

    fn current_bake(&mut self) -> Rc<Bake> {
        let same_fit =
            |bake: &Rc<Bake>| *bake.network.clearance() == self.clearance() && bake.mask == self.collision_mask;
        let Some(bake) = self.bake.clone().filter(same_fit) else {
            return self.fit(&self.read_nodes(), None);
        };
        match bake.is_stale.take().then(|| self.read_nodes()) {
            Some(graph) if graph != *bake.network.graph() => self.fit(&graph, Some(&bake.network)),
            _ => bake,
        }
    }

    fn read_nodes(&self) -> Graph {
        read::read(&route_nodes(&self.to_gd().upcast()))
    }

    fn fit(&mut self, graph: &Graph, earlier: Option<&Network>) -> Rc<Bake> {
        let mut level = self.terrain();
        let terrain: &mut dyn Terrain = match &mut level {
            Some(level) => level,
            None => {
                self.rebuild_after(self.rebuild_in.max(1));
                &mut NoTerrain
            }
        };
        let network = Rc::new(match earlier {
            Some(earlier) => earlier.refit(graph, terrain),
            None => Network::bake(graph, &self.clearance(), terrain),
        });
        for edge in self.closed.iter().filter_map(|&keys| network.find_edge(keys)) {
            network.set_open(edge, false);
        }
        self.mark_stale();
        self.bake.insert(Rc::new(Bake { network, mask: self.collision_mask, is_stale: Cell::new(false) })).clone()
    }

    pub(super) fn terrain(&self) -> Option<SpaceTerrain> {
        SpaceTerrain::around(&self.base(), self.collision_mask)
    }

    /// Fits the routes to the level again after this many physics ticks.
    pub(super) fn rebuild_after(&mut self, ticks: u8) {
        self.rebuild_in = ticks;
        self.base_mut().set_physics_process_internal(true);
    }

    /// The last bake, whether or not it is current.
    pub(super) fn baked(&self) -> Option<&Rc<Network>> {
        self.bake.as_ref().map(|bake| &bake.network)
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

    fn edge(&mut self, from: &GString, to: &GString) -> Option<(Rc<Network>, usize)> {
        let network = self.network();
        let named = |name: &GString| {
            let name = name.validate_node_name().to_string();
            network.graph().nodes.iter().find(|node| node.name == name).map(|node| node.key)
        };
        let edge = named(from).zip(named(to)).and_then(|keys| network.find_edge(keys));
        if edge.is_none() {
            refuse(&self.to_gd().upcast(), "find an edge", format!("none leads from \"{from}\" to \"{to}\""));
        }
        Some((network, edge?))
    }
}

#[godot_dyn]
impl RouteOwner for FreerunRouteGraph {
    fn mark_stale(&self) {
        if let Some(bake) = &self.bake {
            bake.is_stale.set(true);
        }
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

/// Keeps up with a graph's routes, and binds the graph only when they may have changed.
pub struct Subscription {
    graph: Weak<FreerunRouteGraph>,
    bake: Rc<Bake>,
}

impl Subscription {
    pub fn to(graph: &mut Gd<FreerunRouteGraph>) -> Self {
        let bake = graph.bind_mut().current_bake();
        Self { graph: Weak::to(Some(graph)), bake }
    }

    /// The current routes, or the last ones if the graph has been freed.
    pub fn network(&mut self) -> &Rc<Network> {
        if self.bake.is_stale.get()
            && let Some(graph) = self.graph.as_mut()
        {
            self.bake = graph.bind_mut().current_bake();
        }
        &self.bake.network
    }
}

/// The graph for a node that names none: the only one in its world.
pub fn sole_graph(node: &Gd<Node3D>) -> Option<Gd<FreerunRouteGraph>> {
    let world = node.is_inside_tree().then(|| node.get_world_3d())??;
    let mut graphs = GRAPHS.nodes(Some(world.instance_id()));
    graphs.next().filter(|_| graphs.next().is_none())
}

/// In tree order, leaving out those of any graph further down.
pub fn route_nodes(graph: &Gd<Node>) -> Vec<Gd<FreerunRouteNode>> {
    let mut nodes = Vec::new();
    collect(graph, &mut nodes);
    nodes
}

fn collect(parent: &Gd<Node>, nodes: &mut Vec<Gd<FreerunRouteNode>>) {
    for child in parent.get_children().iter_shared() {
        if !child.is_dynamic_class_of::<FreerunRouteGraph>() {
            nodes.extend(child.clone().try_cast().ok());
            collect(&child, nodes);
        }
    }
}

fn find(graph: &Gd<FreerunRouteGraph>, name: &GString) -> Option<Gd<FreerunRouteNode>> {
    let name = StringName::from(&name.validate_node_name());
    route_nodes(&graph.clone().upcast()).into_iter().find(|node| node.get_name() == name)
}

fn find_both(graph: &Gd<FreerunRouteGraph>, names: [GString; 2], what: &str) -> Option<[Gd<FreerunRouteNode>; 2]> {
    let find_one = |name: &GString| {
        find(graph, name).or_else(|| {
            refuse(&graph.clone().upcast(), what, format!("it has no route node called \"{name}\""));
            None
        })
    };
    Some([find_one(&names[0])?, find_one(&names[1])?])
}
