//! Reads route nodes into a plain graph.

use std::collections::HashMap;

use freerun_routes::{Graph, Link, Role, Target};
use godot::prelude::*;

use super::node::FreerunRouteNode;
use crate::convert::ToGlam;

/// A node's key in the plain graph.
pub fn key(id: InstanceId) -> u64 {
    id.to_i64() as u64
}

pub fn node_of(key: u64) -> Option<Gd<FreerunRouteNode>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(key as i64)?).ok()
}

/// In world space.
pub fn read(nodes: &[Gd<FreerunRouteNode>]) -> Graph {
    let indices: HashMap<InstanceId, usize> = nodes.iter().map(Gd::instance_id).zip(0..).collect();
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
    Graph { nodes: nodes.iter().map(read_node).collect() }
}

/// The global transform, which outside the tree the engine refuses to give.
pub fn world_transform(node: Gd<Node3D>) -> Transform3D {
    if node.is_inside_tree() {
        return node.get_global_transform();
    }
    let parent = node.get_parent().and_then(|parent| parent.try_cast().ok());
    parent.map_or(Transform3D::IDENTITY, world_transform) * node.get_transform()
}
