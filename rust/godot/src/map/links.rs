//! Points entities' nodes at their targets. The nodes have their names, but are not yet siblings.

use freerun_map::classes::Kind;
use freerun_map::{Entity, Level, Problem, limits};
use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use super::own_entities::OwnClass;
use super::trigger::FreerunTrigger;
use super::{built_in, mechanisms};
use crate::volumes::FreerunPad;

/// Finds the node of the entity with an index.
pub type Nodes<'a> = &'a dyn Fn(usize) -> Option<Gd<Node>>;

pub fn sibling_path(from: &Gd<Node>, to: &Gd<Node>) -> NodePath {
    if from == to { ".".into() } else { NodePath::from(&format!("../{}", to.get_name())) }
}

pub fn link_built_in(entity: &Entity, node: &Gd<Node>, level: &Level, nodes: Nodes) {
    let targets = || level.targets_of(entity).filter_map(nodes);
    let mut paths = targets().map(|target| sibling_path(node, &target));
    if entity.kind == Kind::Socket {
        connect_all(node, "inserted", targets(), "trigger", 1);
    } else if entity.kind.is_movable() {
        mechanisms::link(node, paths);
    } else if let Ok(mut pad) = node.clone().try_cast::<FreerunPad>() {
        pad.bind_mut().target = paths.next().unwrap_or_default();
    } else if let Ok(mut trigger) = node.clone().try_cast::<FreerunTrigger>() {
        if entity.kind == Kind::Checkpoint {
            let point = paths.next().unwrap_or_else(|| built_in::add_respawn_point(entity, &mut node.clone()));
            trigger.bind_mut().respawn_point = point;
        }
        trigger.bind_mut().targets = paths.collect();
    }
}

pub fn link_own(
    entity: &Entity,
    (node, class): (&Gd<Node>, &OwnClass),
    level: &Level,
    nodes: Nodes,
    problems: &mut Vec<Problem>,
) {
    if class.definition().is_some_and(|definition| definition.written_for_qodot) && node.has_signal("trigger") {
        connect_all(node, "trigger", level.targets_of(entity).filter_map(nodes), "use", 0);
    }
    for property in class.links() {
        let key = property.name.as_str();
        let Some(name) = entity.keys.get(key).filter(|name| !name.is_empty()) else { continue };
        let named = || level.indices_named(name).iter().take(limits::TARGETS).copied().filter_map(nodes);
        let is_reported = named().next().is_none() && entity.targets().contains(&(key, name));
        if let Some(value) = named().find_map(|target| property.link(node, &target)) {
            node.clone().set(key, &value);
        } else if !is_reported {
            let (class, name) = (Problem::quote(entity.class()), Problem::quote(name));
            let message = format!("ignored `{key}` of {class}: no entity of the right type is named {name}");
            problems.push(Problem::warning(entity.keys.line(key).unwrap_or(entity.line), message));
        }
    }
}

/// Connects a signal, less `unbound` of its arguments, to each target that has the method.
fn connect_all(node: &Gd<Node>, signal: &str, targets: impl Iterator<Item = Gd<Node>>, method: &str, unbound: usize) {
    for target in targets.filter(|target| target.has_method(method)) {
        let call = if unbound == 0 { target.callable(method) } else { target.callable(method).unbind(unbound) };
        if !node.is_connected(signal, &call) {
            node.clone().connect_flags(signal, &call, ConnectFlags::PERSIST);
        }
    }
}
