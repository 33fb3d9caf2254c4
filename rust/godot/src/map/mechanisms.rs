//! The entities that are rigid bodies: buttons, hinges, sliders and props, and the sockets that keep props.

use freerun_map::classes::Kind;
use freerun_map::{Entity, Space};
use godot::classes::RigidBody3D;
use godot::prelude::*;

use super::geometry::vector;
use crate::grab::FreerunSocket;
use crate::mechanisms::{FreerunButton, FreerunHinge, FreerunSlider};
use crate::support::child;

/// The entity's node, without its geometry.
pub fn build(entity: &Entity, space: Space) -> Gd<Node3D> {
    let amount = |key| entity.amount(key).unwrap_or_default();
    let mut body = RigidBody3D::new_alloc();
    body.set_mass(amount("mass") as f32);
    let travel = space.point(entity.direction("travel").unwrap_or_default());
    let (mut frame, unit): (Gd<Node3D>, f64) = match entity.kind {
        Kind::Button => (FreerunButton::new_alloc().upcast(), 1.0),
        Kind::Hinge => (FreerunHinge::new_alloc().upcast(), 1.0),
        Kind::Slider => (FreerunSlider::new_alloc().upcast(), space.length(1.0)),
        _ => {
            if let Some(group) = entity.keys.get("group").filter(|group| !group.is_empty()) {
                body.add_to_group_ex(group).persistent(true).done();
            }
            // It will be thrown.
            body.set_use_continuous_collision_detection(true);
            return body.upcast();
        }
    };
    let axis = entity.direction("axis").filter(|_| entity.kind == Kind::Hinge).map_or(travel, Space::direction);
    frame.set("axis", &vector(axis.normalize()).to_variant());
    frame.set("locked", &entity.flag("locked").unwrap_or_default().to_variant());

    let number = |key| entity.number(key).unwrap_or_default();
    let mut numbers = match entity.kind {
        Kind::Button => vec![("travel", travel.length()), ("force", amount("force"))],
        Kind::Hinge => vec![("min_value", number("min_angle")), ("max_value", number("max_angle"))],
        _ => vec![("max_value", travel.length())],
    };
    if entity.kind != Kind::Button {
        numbers
            .extend(["friction", "spring", "detent_spacing", "detent_strength"].map(|key| (key, amount(key) * unit)));
        numbers.extend([("motor_speed", amount("speed") * unit), ("value", number("value") * unit)]);
        let unlocks = entity.keys.get("on_trigger").is_some_and(|action| action.trim().eq_ignore_ascii_case("unlock"));
        frame.set("on_trigger", &i64::from(unlocks).to_variant());
    }
    for (property, number) in numbers {
        frame.set(property, &number.to_variant());
    }
    body.set_gravity_scale(f32::from(entity.flag("gravity").unwrap_or_default()));
    body.set_name("Body");
    frame.add_child(&body);
    frame
}

pub fn socket(entity: &Entity, space: Space) -> Gd<Node3D> {
    let mut socket = FreerunSocket::new_alloc();
    socket.set("filter_group", &StringName::from(entity.keys.get("group").unwrap_or_default()).to_variant());
    socket.set("radius", &space.length(entity.amount("radius").unwrap_or_default()).to_variant());
    socket.upcast()
}

/// The body that takes the brushes of a mechanism that [`build`] has made.
pub fn moving_part(entity: &Entity, node: &Gd<Node>) -> Option<Gd<Node>> {
    entity.kind.is_movable().then(|| child::<RigidBody3D>(node))?.map(Gd::upcast)
}

/// Gives `node` its targets, if it is a mechanism.
pub fn link(node: &Gd<Node>, targets: impl Iterator<Item = NodePath>) {
    if let Ok(mut button) = node.clone().try_cast::<FreerunButton>() {
        button.bind_mut().targets = targets.collect();
    } else if let Ok(mut hinge) = node.clone().try_cast::<FreerunHinge>() {
        hinge.bind_mut().targets = targets.collect();
    } else if let Ok(mut slider) = node.clone().try_cast::<FreerunSlider>() {
        slider.bind_mut().targets = targets.collect();
    }
}
