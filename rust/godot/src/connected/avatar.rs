use freerun_core::input::Side;
use freerun_core::moves::State;
use freerun_net::avatar::{Figure, Hand, Playback, Rope, Sender};
use godot::classes::SceneMultiplayer;
use godot::classes::multiplayer_peer::{ConnectionStatus, TransferMode};
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::puppet::Puppet;
use super::{keep_running, local_player};
use crate::convert::ToGlam;
use crate::deferred::defer;
use crate::player::FreerunPlayer;
use crate::support::{in_editor, name, warnings};

/// One player of a multiplayer game, as the others see them. Its origin is at the feet.
///
/// Instance `addons/freerun/avatar.tscn` on every machine, once for each peer, and make that peer its multiplayer
/// authority. On its owner's machine it is hidden and sends the player's pose; on the others it shows that pose, for as
/// long as it hears from the owner. Poses are relative to its parent.
///
/// It moves whichever of these children it has: `Head`, `LeftHand`, `RightHand` and `Body`, whose Y axis is stretched
/// from the feet to the neck. A hand may have a [FreerunRope], and a `Held` that is hidden while it climbs.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct FreerunAvatar {
    /// The [FreerunPlayer] that the owner sends. If empty, the first in the scene.
    #[export]
    player: NodePath,
    /// The colour of every mesh below it whose name starts with `Cloth`, once the game runs.
    #[export(color_no_alpha)]
    #[var(set)]
    #[init(val = Color::from_rgb(0.2, 0.6, 0.7))]
    color: Color,

    sender: Sender,
    playback: Playback,
    puppet: Puppet,
    /// What is connected to this node's handlers.
    network: Option<InstanceId>,
    followed: Option<InstanceId>,
    state: Option<State>,
    announced: Option<State>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for FreerunAvatar {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            _ if in_editor() => {}
            Node3DNotification::READY => {
                self.puppet = Puppet::find(&self.base());
                self.puppet.dye(self.color);
            }
            Node3DNotification::ENTER_TREE => {
                let mut base = self.base_mut();
                keep_running(&mut base);
                base.set_physics_process_internal(true);
                base.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
                base.hide();
                drop(base);
                (self.playback, self.state, self.announced) = Default::default();
            }
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => self.send(),
            Node3DNotification::INTERNAL_PROCESS => self.draw(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings([
            (
                !self.base().has_node("Head"),
                "Nothing will be seen. Instance addons/freerun/avatar.tscn, or add a Head.",
            ),
            (
                !self.player.is_empty() && self.base().try_get_node_as::<FreerunPlayer>(&self.player).is_none(),
                "The player's path does not lead to a FreerunPlayer.",
            ),
        ])
    }
}

#[godot_api]
impl FreerunAvatar {
    /// The state that is shown has changed. It changes from "" as the avatar appears, and to "" as it vanishes.
    #[signal]
    fn state_changed(from: StringName, to: StringName);

    /// As [method FreerunPlayer.get_state], or "" while the avatar is not shown.
    #[func]
    fn get_state(&self) -> StringName {
        state_name(self.state)
    }

    #[func]
    fn set_color(&mut self, color: Color) {
        self.color = color;
        self.puppet.dye(color);
    }

    /// Internal: handles [signal SceneMultiplayer.peer_packet].
    #[func]
    fn _on_freerun_packet(&mut self, peer: i32, packet: PackedByteArray) {
        if peer == self.base().get_multiplayer_authority() {
            self.playback.receive(packet.as_slice());
        }
    }

    /// Internal: handles [signal FreerunPlayer.teleported].
    #[func]
    fn _on_freerun_teleported(&mut self) {
        self.sender.teleported();
    }
}

impl FreerunAvatar {
    // Plain packets, not RPCs: those log an error for each one that arrives before the node does, or after it has gone.
    fn send(&mut self) {
        let network = self.base().get_multiplayer().and_then(|api| api.try_cast::<SceneMultiplayer>().ok());
        let handler = |name| self.base().callable(name);
        let (on_packet, on_teleport) = (|| handler("_on_freerun_packet"), || handler("_on_freerun_teleported"));
        let listening = rewire(self.network, network.as_ref(), "peer_packet", on_packet);
        let sending = network.filter(|network| self.is_owner(network));
        let player = sending.as_ref().and_then(|_| self.find_player());
        (self.network, self.followed) = (listening, rewire(self.followed, player.as_ref(), "teleported", on_teleport));

        let Some((mut network, player)) = sending.zip(player) else { return };
        let space = self.base().get_parent_node_3d().map(|parent| parent.get_global_transform().glam());
        let figure = figure_of(&player.bind()).transformed(space.unwrap_or_default().inverse());
        let seconds = self.base().get_physics_process_delta_time();
        if let Some(packet) = self.sender.tick(seconds, player.get_linear_velocity().length(), figure) {
            network.send_bytes_ex(&packet.into()).mode(TransferMode::UNRELIABLE).done();
        }
    }

    fn is_owner(&self, network: &Gd<SceneMultiplayer>) -> bool {
        let peer =
            network.get_multiplayer_peer().filter(|peer| peer.get_connection_status() == ConnectionStatus::CONNECTED);
        peer.is_some_and(|peer| peer.get_unique_id() == self.base().get_multiplayer_authority())
            && !network.get_peers().is_empty()
    }

    fn find_player(&self) -> Option<Gd<FreerunPlayer>> {
        let base = self.base();
        let player =
            if self.player.is_empty() { local_player(&base.get_tree()) } else { base.try_get_node_as(&self.player) };
        player.filter(|player| player.is_inside_tree())
    }

    fn draw(&mut self) {
        let figure = self.playback.advance(self.base().get_process_delta_time());
        let state = figure.as_ref().map(|figure| figure.state);
        if std::mem::replace(&mut self.state, state) != state {
            defer(&self.to_gd(), announce_state);
        }
        if let Some(figure) = figure {
            self.puppet.pose(&mut self.base().clone(), &figure);
        }
    }
}

/// Moves a connection from one object to another, if they differ.
fn rewire<T: Inherits<Object>>(
    old: Option<InstanceId>,
    new: Option<&Gd<T>>,
    signal: &str,
    handler: impl Fn() -> Callable,
) -> Option<InstanceId> {
    let old = old.and_then(|id| Gd::<T>::try_from_instance_id(id).ok());
    if old.as_ref() != new {
        old.into_iter().for_each(|old| old.upcast().disconnect(signal, &handler()));
        new.into_iter().for_each(|new| _ = new.clone().upcast().connect(signal, &handler()));
    }
    new.map(Gd::instance_id)
}

/// Showing a node runs users' handlers too, so that also waits until nothing is borrowed.
fn announce_state(mut avatar: Gd<FreerunAvatar>) {
    let to = avatar.bind().state;
    let from = std::mem::replace(&mut avatar.bind_mut().announced, to);
    if from.is_some() != to.is_some() {
        avatar.set_visible(to.is_some());
    }
    if from != to && avatar.is_instance_valid() {
        avatar.emit_signal(name!("state_changed"), vslice![state_name(from), state_name(to)]);
    }
}

fn state_name(state: Option<State>) -> StringName {
    state.map_or("", State::name).into()
}

fn figure_of(player: &FreerunPlayer) -> Figure {
    let (core, feet) = (&player.core, player.feet());
    let hand = |side: Side| {
        let (controls, grapple) = (&core.controls().hands[side.index()], core.grapple(side));
        let bends = grapple.rope().into_iter().flat_map(|rope| rope.points().rev().take(rope.points().count() - 1));
        let slack = grapple.rope().map_or(0.0, |rope| rope.length - rope.span(feet));
        Hand {
            pose: core.origin(feet) * core.drawn_hand(side, controls.grip_pose, 1.0),
            hidden: !controls.tracked,
            gripping: core.is_gripping(side),
            rope: grapple.hook().map(|hook| Rope::new(bends, hook, slack)).unwrap_or_default(),
        }
    };
    Figure { head: core.head(feet), feet, up: core.frame().up(), state: core.state(), hands: Side::BOTH.map(hand) }
}
