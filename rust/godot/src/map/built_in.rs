//! The nodes of the built-in classes, without their geometry.

use freerun_map::classes::Kind;
use freerun_map::platform::Trip;
use freerun_map::{Entity, Level};
use godot::classes::{Area3D, Marker3D, StaticBody3D};
use godot::prelude::*;

use super::geometry::{vector, watching};
use super::platform::FreerunPlatform;
use super::trigger::{Effect, FreerunTrigger};
use super::{flow, lights, lines, mechanisms};
use crate::convert::ToEngine;

/// `None` for a `route_node`, which is part of the level's graph.
pub fn node(entity: &Entity, level: &Level) -> Option<Gd<Node3D>> {
    let trigger = |effect| watching(FreerunTrigger::create(effect, entity.flag("once").unwrap_or_default()).upcast());
    let is_point = entity.bounds().is_none();
    let mut node = match entity.kind {
        Kind::RouteNode => return None,
        Kind::World | Kind::Illusion => Node3D::new_alloc(),
        Kind::OmniLight | Kind::SpotLight | Kind::Sun => lights::light(entity, level.space),
        Kind::Socket => mechanisms::socket(entity, level.space),
        Kind::Zipline | Kind::Bar => lines::build(entity, level),
        Kind::PlayerStart | Kind::Marker => Marker3D::new_alloc().upcast(),
        _ if is_point => Marker3D::new_alloc().upcast(),
        Kind::Solid | Kind::Unknown => StaticBody3D::new_alloc().upcast(),
        Kind::UnknownTrigger => watching(Area3D::new_alloc()),
        Kind::Trigger => trigger(Effect::Nothing),
        Kind::Checkpoint => trigger(Effect::Checkpoint),
        Kind::KillVolume => trigger(Effect::Respawn),
        Kind::Water | Kind::Wind | Kind::Pad => watching(flow::build(entity, level)),
        Kind::Button | Kind::Hinge | Kind::Slider | Kind::Prop => mechanisms::build(entity, level.space),
        Kind::Platform => {
            let autostart = entity.flag("autostart").unwrap_or_default();
            FreerunPlatform::create(&Trip::of(entity, level), autostart).upcast()
        }
    };
    node.set_position(vector(entity.position));
    if is_point && entity.kind != Kind::World {
        node.set_quaternion(entity.rotation.as_quat().normalize().engine());
    }
    Some(node)
}

/// A marker in the middle of a checkpoint's floor, facing as the entity does.
pub fn add_respawn_point(entity: &Entity, checkpoint: &mut Gd<Node>) -> NodePath {
    let floor = entity.bounds().map_or(entity.position, |bounds| bounds.centre().with_y(bounds.min.y));
    let mut marker = Marker3D::new_alloc();
    marker.set_name("RespawnPoint");
    marker.set_position(vector(floor - entity.position));
    marker.set_quaternion(entity.rotation.as_quat().normalize().engine());
    checkpoint.add_child(&marker);
    checkpoint.get_path_to(&marker)
}
