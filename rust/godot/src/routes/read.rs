//! Finds route nodes, and reads them into a plain graph.

use std::collections::HashMap;

use freerun_routes::{Graph, Link, Pacer, Role, Target};
use godot::prelude::*;

use super::names::nodes_called;
use super::node::FreerunRouteNode;
use crate::convert::ToGlam;

/// A node's key in the plain graph.
pub fn key(id: InstanceId) -> u64 {
    id.to_i64() as u64
}

pub fn node_of(key: u64) -> Option<Gd<FreerunRouteNode>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(key as i64)?).ok()
}

/// In tree order, leaving out those of any graph further down.
pub fn route_nodes(graph: &Gd<Node>) -> Vec<Gd<FreerunRouteNode>> {
    Pacer::block_on(async |pacer| collect(graph, pacer).await)
}

/// Any node may be freed during a pause.
async fn collect(graph: &Gd<Node>, pacer: &Pacer) -> Vec<Gd<FreerunRouteNode>> {
    let (mut nodes, mut path) = (Vec::new(), vec![(graph.clone(), 0)]);
    while let Some((parent, next)) = path.pop() {
        let child = (parent.is_instance_valid() && next < parent.get_child_count()).then(|| parent.get_child(next));
        if let Some(child) = child.flatten() {
            path.push((parent, next + 1));
            if !child.is_class("FreerunRouteGraph") {
                nodes.extend(child.clone().try_cast().ok());
                path.push((child, 0));
            }
        }
        pacer.pause().await;
    }
    nodes
}

/// The first route node of a graph that has this name.
pub fn find(graph: &Gd<Node>, name: &GString) -> Option<Gd<FreerunRouteNode>> {
    let named = nodes_called(&name.validate_node_name().to_string()).into_iter().filter_map(|id| node_of(key(id)));
    let is_own =
        |node: &Gd<FreerunRouteNode>| node.bind().graph().is_some_and(|it| it.instance_id() == graph.instance_id());
    let found: Vec<_> = named.filter(is_own).collect();
    if found.len() > 1 {
        route_nodes(graph).into_iter().find(|node| found.contains(node))
    } else {
        found.into_iter().next()
    }
}

/// The route nodes of a graph, in world space. If one changes meanwhile, the graph is read again afterwards.
pub async fn read(root: Gd<Node>, pacer: &Pacer) -> Graph {
    let nodes = collect(&root, pacer).await;
    let mut indices = HashMap::with_capacity(nodes.len());
    for node in &nodes {
        indices.insert(node.instance_id_unchecked(), indices.len());
        pacer.pause().await;
    }
    let read_node = |node: &Gd<FreerunRouteNode>| {
        let transform = world_transform(node.clone().upcast());
        let fields = node.bind();
        let link = |(path, weight): (NodePath, f32)| {
            let index = fields.target(&path).and_then(|target| indices.get(&target.instance_id()).copied());
            let missing = || Target::Missing(path.to_string().trim_start_matches("../").into());
            Link { to: index.map_or_else(missing, Target::Node), weight }
        };
        freerun_routes::Node {
            name: node.get_name().to_string(),
            key: key(node.instance_id()),
            position: transform.origin.glam(),
            role: match fields.role {
                FreerunRouteNode::ROLE_SPAWN => Role::Spawn,
                FreerunRouteNode::ROLE_GOAL => Role::Goal,
                _ => Role::None,
            },
            handle: (fields.handle != Vector3::ZERO).then(|| (transform.basis * fields.handle).glam()),
            // The inspector leaves an empty path where a target was deleted, or is yet to be picked.
            links: fields.links().into_iter().filter(|(path, _)| !path.is_empty()).map(link).collect(),
        }
    };
    let mut graph = Graph { nodes: Vec::with_capacity(nodes.len()) };
    for node in &nodes {
        pacer.pause().await;
        if node.is_instance_valid() {
            graph.nodes.push(read_node(node));
        } else {
            // Links count on every node keeping its place.
            let index = graph.add("", glam::Vec3::NAN, Role::None);
            graph.nodes[index].key = key(node.instance_id_unchecked());
        }
    }
    graph
}

/// The global transform, which outside the tree the engine refuses to give.
pub fn world_transform(node: Gd<Node3D>) -> Transform3D {
    if node.is_inside_tree() {
        return node.get_global_transform();
    }
    let parent = node.get_parent().and_then(|parent| parent.try_cast().ok());
    parent.map_or(Transform3D::IDENTITY, world_transform) * node.get_transform()
}
