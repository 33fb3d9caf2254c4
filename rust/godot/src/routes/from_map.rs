//! Builds a level's `route_node` entities into a graph node.

use std::collections::HashSet;
use std::sync::Arc;

use freerun_map::classes::Kind;
use freerun_map::{Level, Problem};
use freerun_routes::{Graph, Link, Pacer, Role, Target, level_problems};
use godot::prelude::*;

use super::graph::FreerunRouteGraph;
use super::node::FreerunRouteNode;
use crate::convert::ToEngine;
use crate::support::Loose;

/// `None` for a level with no routes. Adds the problems that need no physics to `problems`.
pub async fn route_graph(
    level: &Arc<Level>,
    pacer: &Pacer,
    problems: &mut Vec<Problem>,
) -> Option<Loose<FreerunRouteGraph>> {
    let is_replaced = level.of_kind(Kind::RouteNode).next()?.is_replaced;
    let shared = level.clone();
    let check = move || {
        let graph = Graph::from_level(&shared);
        (level_problems(&shared, &graph, &graph.problems()), graph)
    };
    let (found, graph) = pacer.offload(true, check).await;
    // The level plays without its enemies, so nothing here fails a build.
    let found = found.into_iter().filter(|_| !is_replaced);
    problems.extend(found.map(|problem| Problem::warning(problem.line, problem.message)));

    let loose = Loose::new(FreerunRouteGraph::new_alloc());
    let mut root = loose.node();
    root.set_name("Routes");
    let mut taken = HashSet::new();
    let mut nodes = Vec::new();
    for (source, entity) in graph.nodes.iter().zip(level.of_kind(Kind::RouteNode)) {
        pacer.pause().await;
        let name = match source.name.as_str() {
            "" => GString::from(&format!("line_{}", entity.line)),
            name => GString::from(name).validate_node_name(),
        };
        let mut node = FreerunRouteNode::new_alloc();
        node.set_name(&StringName::from(&name));
        node.set_position(source.position.engine());
        node.bind_mut().handle = source.handle.unwrap_or_default().engine();
        node.bind_mut().role = match source.role {
            Role::None => FreerunRouteNode::ROLE_NONE,
            Role::Spawn => FreerunRouteNode::ROLE_SPAWN,
            Role::Goal => FreerunRouteNode::ROLE_GOAL,
        };
        if taken.insert(name.to_string()) {
            root.add_child(&node);
        } else {
            // Beside its twin it would be renamed, and the mistake would go unreported.
            let mut holder = Node3D::new_alloc();
            holder.set_name(&format!("duplicate_on_line_{}", entity.line));
            holder.add_child(&node);
            root.add_child(&holder);
        }
        nodes.push(node);
    }
    for (source, mut node) in graph.nodes.iter().zip(nodes.iter().cloned()) {
        pacer.pause().await;
        let path = |link: &Link| match &link.to {
            Target::Node(to) => node.get_path_to(&nodes[*to]),
            Target::Missing(name) => NodePath::from(&format!("../{}", GString::from(name).validate_node_name())),
        };
        let links: Vec<_> = source.links.iter().map(|link| (path(link), link.weight)).collect();
        node.bind_mut().set_links(&links);
    }
    Some(loose)
}
