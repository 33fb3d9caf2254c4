use freerun_core::hands::Control;
use godot::classes::notify::Node3DNotification;
use godot::classes::{CollisionShape3D, IRigidBody3D, RigidBody3D};
use godot::prelude::*;

use super::blade::FreerunBlade;
use super::driver::HandSetup;
use super::membership::{Membership, NO_PLAYER, PARTS, Part, wearer_above};
use crate::deferred::defer;
use crate::grab::FreerunSocket;
use crate::groups;
use crate::support::{Weak, child, descendant, in_editor, refuse, warnings};

/// A physics hand: a rigid body that chases its controller with limited force, holds a sword, and picks things up.
///
/// What is seen is its [member mount], which is drawn at the controller unless something is in the way.
#[derive(GodotClass)]
#[class(tool, init, base = RigidBody3D)]
pub struct FreerunHand {
    /// Which hand this is.
    #[export(enum = (Left = 0, Right = 1))]
    side: i32,
    /// A child of the XROrigin3D that is put where this hand is drawn. Anything below it goes with the hand.
    #[export]
    mount: NodePath,
    /// What the hand holds, with its grip at the origin. A [FreerunBlade] in it collides and hits.
    #[export]
    #[var(set)]
    held_scene: Option<Gd<PackedScene>>,
    /// While off, this hand's grip does not climb, reel or pick things up. No setting or binding overrides it.
    #[export]
    #[var(set)]
    #[init(val = true)]
    can_grip: bool,

    membership: Membership,
    mount_node: Weak<Node3D>,
    held: Weak<Node3D>,
    blade: Weak<FreerunBlade>,
    collider: Weak<CollisionShape3D>,
    claimants: [Weak<Node>; 2],
    base: Base<RigidBody3D>,
}

#[godot_api]
impl IRigidBody3D for FreerunHand {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE if !in_editor() => {
                self.membership.join(Part::Hand, self.base().clone().upcast(), self.side);
            }
            Node3DNotification::READY if !in_editor() => {
                // A roomscale catch-up moves the body, and must not drag the hands along.
                self.base_mut().set_as_top_level(true);
                self.mount_node = Weak::to(self.base().try_get_node_as(&self.mount).as_ref());
                self.collider = Weak::to(child(&self.base().clone().upcast()).as_ref());
                PARTS.advance();
                // The mount may still be setting up its own children.
                defer(&self.to_gd(), Self::take_held_scene);
            }
            Node3DNotification::EXIT_TREE => {
                self.membership.leave(Part::Hand, self.base().instance_id(), |it: &Self| &it.membership);
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let no_mount = self.base().try_get_node_as::<Node3D>(&self.mount).is_none();
        warnings([
            (wearer_above(&self.base().clone().upcast()).is_none(), NO_PLAYER),
            (no_mount, "Set the mount to a Node3D below the XROrigin3D, or this hand won't be seen."),
        ])
    }
}

#[godot_api]
impl FreerunHand {
    /// The blade, a bare fist or a grabbed body has struck `target` at a relative `speed` in m/s. If `target` has a method
    /// `take_blade_hit(point, normal, speed)`, that is called next.
    #[signal]
    fn hit(target: Gd<Node3D>, point: Vector3, normal: Vector3, speed: f32);

    /// Follows each [signal hit], with the `mass` in kg of what did the hitting.
    #[signal]
    fn struck(target: Gd<Node3D>, point: Vector3, normal: Vector3, speed: f32, mass: f32);

    /// The hand has picked up `body`.
    #[signal]
    fn grabbed(body: Gd<RigidBody3D>);

    /// The hand has let go of `body`, which is null if it has been freed. A thrown body has its velocity by now.
    #[signal]
    fn dropped(body: Gd<RigidBody3D>);

    /// The trigger has moved to `value`, from 0 to 1, while the hand holds `body`.
    #[signal]
    fn used(body: Gd<RigidBody3D>, value: f32);

    /// The trigger has been pulled while the hand holds `body`. It comes once for each pull.
    #[signal]
    fn use_pressed(body: Gd<RigidBody3D>);

    /// A squeeze would now pick up `body`, or nothing if that is null.
    #[signal]
    fn grab_target_changed(body: Gd<RigidBody3D>);

    /// The hand has taken hold of `body`.
    #[signal]
    fn gripped(point: Vector3, body: Gd<Node3D>);

    /// The hand has let go of its hold.
    #[signal]
    fn let_go();

    /// A button that has been claimed with [method claim] has gone down. `button` is `trigger` or `grip`.
    #[signal]
    fn button_pressed(button: StringName);

    /// A claimed button has come up, or has been taken by a menu or a hold.
    #[signal]
    fn button_released(button: StringName);

    /// The controller vibrates, with the player's own setting already in `strength`.
    #[signal]
    fn vibrated(strength: f32, seconds: f32);

    /// Vibrates the controller, or the gamepad. `strength` runs from 0 to 1.
    #[func(gd_self)]
    pub fn vibrate(this: Gd<Self>, strength: f32, seconds: f32) {
        if !((0.0..=1.0).contains(&strength) && (0.0..=60.0).contains(&seconds)) {
            let why = format!("it needs a strength from 0 to 1 and up to 60 seconds, not {strength} and {seconds}");
            return refuse(&this.upcast(), "vibrate", why);
        }
        let Some((mut player, side)) = this.bind().membership.get() else { return };
        let strength = player.dyn_bind_mut().pulse(side, strength, seconds);
        if strength > 0.0 {
            this.signals().vibrated().emit(strength, seconds);
        }
    }

    /// Gives this hand's `trigger` or `grip` to `claimant`, until [method unclaim] or for as long as that node is in
    /// the scene tree. The button then emits [signal button_pressed] instead of firing, climbing or reeling.
    /// Returns false if another node has it.
    #[func]
    fn claim(&mut self, button: StringName, claimant: Option<Gd<Node>>) -> bool {
        let Some(slot) = self.claimant_of(&button, claimant.is_some(), "claim") else { return false };
        let is_free = slot.as_ref().is_none_or(|node| Some(node) == claimant.as_ref() || !node.is_inside_tree());
        if is_free {
            *slot = Weak::to(claimant.as_ref());
            PARTS.advance();
        }
        is_free
    }

    /// Gives back a button that `claimant` has claimed.
    #[func]
    fn unclaim(&mut self, button: StringName, claimant: Option<Gd<Node>>) {
        if let Some(slot) =
            self.claimant_of(&button, claimant.is_some(), "unclaim").filter(|slot| slot.get() == claimant)
        {
            *slot = Weak::default();
            PARTS.advance();
        }
    }

    /// Puts `body` in this hand from the next tick on, from any distance or socket, and drops any other. It stays
    /// until [method drop], or until the player next opens their hand. Returns false if it is frozen, too heavy or in
    /// the group `freerun_no_grab`, or if the hand is climbing.
    #[func(gd_self)]
    pub fn grab(this: Gd<Self>, body: Option<Gd<RigidBody3D>>) -> bool {
        let member = this.bind().membership.get();
        let (Some(body), Some((mut player, side))) = (body.filter(|body| body.is_inside_tree()), member) else {
            refuse(&this.upcast(), "grab", "the body must be in the scene tree, and the hand below a FreerunPlayer");
            return false;
        };
        if !player.dyn_bind().can_grab(side, &body) {
            return false;
        }
        FreerunSocket::take_out(&body);
        // Taking it out of a socket has run the game's scripts.
        let is_there = player.is_instance_valid() && body.is_instance_valid() && body.is_inside_tree();
        if is_there {
            player.dyn_bind_mut().set_grabbed(side, Some(&body));
        }
        is_there
    }

    /// Lets go of the grabbed body, which keeps its velocity. [signal dropped] follows in the next tick.
    #[func(rename = drop)]
    pub fn drop_grabbed(&self) {
        if let Some((mut player, side)) = self.membership.get() {
            player.dyn_bind_mut().set_grabbed(side, None);
        }
    }

    /// The body that this hand has picked up, or null.
    #[func]
    pub fn get_grabbed(&self) -> Option<Gd<RigidBody3D>> {
        self.membership.get().and_then(|(player, side)| player.dyn_bind().grabbed(side))
    }

    /// The body that a squeeze would pick up, or null.
    #[func]
    fn get_grab_target(&self) -> Option<Gd<RigidBody3D>> {
        self.membership.get().and_then(|(player, side)| player.dyn_bind().grab_target(side))
    }

    /// Whether this hand holds a wall or a ledge.
    #[func]
    fn is_gripping(&self) -> bool {
        self.membership.get().is_some_and(|(mut player, side)| player.dyn_bind_mut().core().is_gripping(side))
    }

    /// The node that [member mount] names, or null.
    #[func]
    fn get_mount_node(&self) -> Option<Gd<Node3D>> {
        self.mount_node.get()
    }

    /// The instance of [member held_scene], or null.
    #[func]
    fn get_held(&self) -> Option<Gd<Node3D>> {
        self.held.get()
    }

    #[func]
    fn set_can_grip(&mut self, can_grip: bool) {
        self.can_grip = can_grip;
        PARTS.advance();
    }

    #[func]
    fn set_held_scene(&mut self, scene: Option<Gd<PackedScene>>) {
        self.held_scene = scene;
        if self.base().is_node_ready() && !in_editor() {
            let (this, _reentrant) = (self.to_gd(), self.base_mut());
            Self::take_held_scene(this);
        }
    }
}

impl FreerunHand {
    /// Replaces what the hand holds. The scene's scripts run with nothing borrowed.
    fn take_held_scene(mut this: Gd<Self>) {
        let (scene, mount) = (this.bind().held_scene.clone(), this.bind().mount_node.get());
        let new = match scene.and_then(|scene| scene.instantiate()).map(Gd::try_cast::<Node3D>) {
            Some(Err(node)) => {
                node.free();
                return refuse(&this.upcast(), "hold that scene", "its root is not a Node3D");
            }
            found => found.and_then(Result::ok),
        };
        let old = {
            let mut hand = this.bind_mut();
            hand.blade = Weak::to(new.clone().and_then(|new| descendant(&new.upcast())).as_ref());
            PARTS.advance();
            std::mem::replace(&mut hand.held, Weak::to(new.as_ref()))
        };
        old.get().iter_mut().for_each(|old| old.queue_free());
        if let Some(new) = new {
            mount.unwrap_or_else(|| this.upcast()).add_child(&new);
        }
    }

    fn claimant_of(&mut self, button: &StringName, has_claimant: bool, what: &str) -> Option<&mut Weak<Node>> {
        let why = match Control::BOTH.into_iter().position(|control| *button == control.name()) {
            Some(index) if has_claimant => return Some(&mut self.claimants[index]),
            Some(_) => "the claimant is null",
            None => "the buttons are \"trigger\" and \"grip\"",
        };
        refuse(&self.base().clone().upcast(), &format!("{what} \"{button}\""), why);
        None
    }

    pub(crate) fn setup(&self) -> HandSetup {
        HandSetup {
            body: Weak::to(Some(&self.base())),
            collider: Weak::to(self.collider.as_ref()),
            mount: Weak::to(self.mount_node.as_ref()),
            held: Weak::to(self.held.as_ref()),
            blade: Weak::to(self.blade.get().map(Gd::upcast).as_ref()),
            blade_size: self.blade.as_ref().and_then(|blade| blade.bind().size()),
            can_grip: self.can_grip,
            claimants: self.claimants.each_ref().map(|node| Weak::to(node.as_ref())),
        }
    }
}

/// The hands, of any player, that hold `body`. No player may be borrowed.
pub fn hands_holding(body: &Gd<Node3D>) -> Vec<Gd<FreerunHand>> {
    let Some(tree) = body.get_tree_or_null() else { return Vec::new() };
    let players = tree.get_nodes_in_group(groups::PLAYERS);
    let hands = players.iter_shared().flat_map(|mut player| [0, 1].map(|side| player.call("get_hand", vslice![side])));
    let holds =
        |hand: &Gd<FreerunHand>| hand.bind().get_grabbed().is_some_and(|it| it.instance_id() == body.instance_id());
    hands.filter_map(|hand| hand.try_to().ok()).filter(holds).collect()
}
