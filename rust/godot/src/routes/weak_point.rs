//! A place on an enemy where hits count for more, or for less.

use freerun_routes::{Hit, WeakPoint};
use godot::prelude::*;

use super::read::world_transform;
use crate::convert::ToGlam;
use crate::support::warnings;

/// A sphere on an enemy in which hits do their own damage. The signal `weak_point_hit` gives this node's name.
///
/// Below a [FreerunWalker] it may be anywhere, such as on a bone. Below a [FreerunCrowd] it is on every enemy, as if
/// that enemy stood at the crowd's origin and faced -Z. It must cover some of the surface that is hit.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct FreerunWeakPoint {
    /// Of the sphere. Where two hold a hit, the smaller counts.
    #[export(range = (0.01, 2.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.25)]
    pub(super) radius: f32,
    /// Multiplies the damage. Under 1 it is armour.
    #[export(range = (0.0, 10.0, 0.1, or_greater))]
    #[init(val = 2.0)]
    damage_factor: f32,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for FreerunWeakPoint {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut ancestors = std::iter::successors(self.base().get_parent(), |node| node.get_parent());
        let is_placed = ancestors.any(|node| node.is_class("FreerunWalker") || node.is_class("FreerunCrowd"));
        warnings([(!is_placed, "A weak point only works below a FreerunWalker or a FreerunCrowd.")])
    }
}

#[godot_api]
impl FreerunWeakPoint {
    #[func]
    fn set_radius(&mut self, radius: f32) {
        self.radius = radius;
        self.base_mut().update_gizmos();
    }
}

/// `hit` as the weak points below `owner` change it, with the name of the one that does. `enemy` is the transform of
/// the enemy that was hit, which for a walker is the owner's own.
pub fn apply(owner: &Gd<Node3D>, enemy: Transform3D, hit: Hit) -> (Option<StringName>, Hit) {
    let nodes = owner.find_children_ex("*").type_("FreerunWeakPoint").owned(false).done();
    let own = world_transform(owner.clone());
    if nodes.is_empty() || own.basis.determinant() == 0.0 {
        return (None, hit);
    }
    let to_enemy = enemy * own.affine_inverse();
    let points = nodes.iter_shared().filter_map(|node| node.try_cast::<FreerunWeakPoint>().ok()).map(|node| {
        let (place, point) = (to_enemy * world_transform(node.clone().upcast()), node.bind());
        let radius = point.radius * place.basis.col_b().length();
        (node.get_name(), WeakPoint { centre: place.origin.glam(), radius, damage_factor: point.damage_factor })
    });
    WeakPoint::pick(points, hit)
}
