//! How a hand or grapple finds the player that it is below, without depending on that class.

use freerun_core::input::Side;
use freerun_core::player::Player;
use glam::Vec3;
use godot::classes::RigidBody3D;
use godot::obj::Bounds;
use godot::obj::bounds::DeclUser;
use godot::prelude::*;

use crate::epoch::Epoch;
use crate::support::refuse;

pub const NO_PLAYER: &str = "This node does nothing unless it is below a FreerunPlayer.";

/// Advances when any hand, blade or grapple changes what its player reads from it.
pub static PARTS: Epoch = Epoch::new();

#[derive(Clone, Copy)]
pub enum Part {
    Hand,
    Grapple,
}

/// What hands and grapples need of their player.
pub trait Wearer {
    fn core(&mut self) -> &mut Player;

    fn feet(&self) -> Vec3;

    fn set_part(&mut self, part: Part, side: Side, node: Option<Gd<Node3D>>);

    /// What this hand holds.
    fn grabbed(&self, side: Side) -> Option<Gd<RigidBody3D>>;

    /// What a squeeze of it would take.
    fn grab_target(&self, side: Side) -> Option<Gd<RigidBody3D>>;

    /// Whether this hand could take `body` now.
    fn can_grab(&self, side: Side, body: &Gd<RigidBody3D>) -> bool;

    /// Puts `body` in this hand, or empties it.
    fn set_grabbed(&mut self, side: Side, body: Option<&Gd<RigidBody3D>>);

    /// Turns the core's new events into signals. Any body that they name is `body`.
    fn announce_about(&mut self, body: Option<&Gd<Node3D>>);

    /// Shakes a controller, or the gamepad. Returns the strength after the player's own setting.
    fn pulse(&mut self, side: Side, strength: f32, seconds: f32) -> f32;
}

pub type Owner = DynGd<Node, dyn Wearer>;

pub fn wearer_above(node: &Gd<Node>) -> Option<Owner> {
    std::iter::successors(node.get_parent(), |node| node.get_parent()).find_map(|node| node.try_dynify().ok())
}

/// Logs an error for anything but 0 and 1.
pub fn side_of(hand: i64, node: &Gd<Node>, what: &str) -> Option<Side> {
    let side = usize::try_from(hand).ok().and_then(|index| Side::BOTH.get(index).copied());
    if side.is_none() {
        refuse(node, what, format!("the hand is {hand}, and must be 0 for the left or 1 for the right"));
    }
    side
}

/// The player that a hand or grapple is below, and the side that it took there.
#[derive(Default)]
pub struct Membership(Option<(Owner, Side)>);

impl Membership {
    pub fn join(&mut self, part: Part, node: Gd<Node3D>, hand: i32) {
        let player = wearer_above(&node.clone().upcast());
        self.0 =
            player.and_then(|player| Some((player, side_of(hand.into(), &node.clone().upcast(), "join its player")?)));
        if let Some((mut player, side)) = self.get() {
            player.dyn_bind_mut().set_part(part, side, Some(node));
        }
    }

    /// Another node of the same kind and side takes over, so that swapping or copying a part loses no side.
    pub fn leave<T>(&mut self, part: Part, leaving: InstanceId, of: fn(&T) -> &Self)
    where
        T: Inherits<Node> + Inherits<Node3D> + Bounds<Declarer = DeclUser>,
    {
        let Some((mut player, side)) = std::mem::take(self).get() else { return };
        let nodes = player.find_children_ex("*").type_(&T::class_id().to_gstring()).owned(false).done();
        let others = nodes.iter_shared().filter(|node| node.instance_id() != leaving);
        let mut others = others.filter_map(|node| node.try_cast::<T>().ok());
        let next = others.find(|other| of(&other.bind()).get() == Some((player.clone(), side)));
        player.dyn_bind_mut().set_part(part, side, next.map(Gd::upcast));
    }

    pub fn get(&self) -> Option<(Owner, Side)> {
        self.0.as_ref().filter(|(player, _)| player.is_instance_valid()).cloned()
    }
}
