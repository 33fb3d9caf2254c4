use std::cell::RefCell;

use freerun_core::hands::gaze_miss;
use godot::classes::notify::Node3DNotification;
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::rigid_body_3d::FreezeMode;
use godot::classes::{IMarker3D, Marker3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

use crate::convert::ToGlam;
use crate::deferred::{Emitter, EventQueue, defer, emit_signal};
use crate::groups;
use crate::hands::hands_holding;
use crate::space::props::jointed_to;
use crate::support::{Weak, child, in_editor, name, refuse, warnings};

thread_local! {
    /// Those that are in a scene tree.
    static SOCKETS: RefCell<Vec<Gd<FreerunSocket>>> = const { RefCell::new(Vec::new()) };
}

/// A holster, a rack or a keyhole: it keeps one RigidBody3D that is let go near it, until a hand takes it out.
///
/// The body itself becomes this node's child, at this node's transform, and collides with nothing meanwhile. One that
/// is its child already starts in it. Below `%Torso` it is worn on the body.
#[derive(GodotClass)]
#[class(tool, init, base = Marker3D)]
pub struct FreerunSocket {
    /// It takes only bodies in this group. If empty, any that a hand can lift.
    #[export]
    filter_group: StringName,
    /// How near the hand, or the body, must come.
    #[export(range = (0.02, 1.0, 0.01, suffix = "m"))]
    #[init(val = 0.2)]
    radius: f32,
    /// While off, hands neither fill nor empty it.
    #[export]
    #[init(val = true)]
    enabled: bool,

    item: Option<Weak<RigidBody3D>>,
    /// The item's parent before it was put in.
    home: Weak<Node>,
    events: EventQueue<(&'static StringName, Weak<RigidBody3D>)>,
    base: Base<Marker3D>,
}

#[godot_api]
impl IMarker3D for FreerunSocket {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            _ if in_editor() => {}
            Node3DNotification::ENTER_TREE => SOCKETS.with_borrow_mut(|sockets| sockets.push(self.to_gd())),
            Node3DNotification::EXIT_TREE => {
                let id = self.base().instance_id();
                SOCKETS.with_borrow_mut(|sockets| sockets.retain(|socket| socket.instance_id_unchecked() != id));
            }
            Node3DNotification::READY => self.follow_children(),
            Node3DNotification::CHILD_ORDER_CHANGED if self.base().is_node_ready() => self.follow_children(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let bodies = self.base().get_children().iter_shared().filter(|child| child.is_class("RigidBody3D")).count();
        warnings([
            (bodies > 1, "A socket keeps only one RigidBody3D. The others will fall."),
            (self.radius <= 0.0, "The radius must be above 0."),
        ])
    }
}

#[godot_api]
impl FreerunSocket {
    /// `body` has been put in.
    #[signal]
    fn inserted(body: Gd<RigidBody3D>);

    /// `body` has been taken out. It is null if it has been freed.
    #[signal]
    fn removed(body: Gd<RigidBody3D>);

    /// The body in it, or null.
    #[func]
    fn get_item(&self) -> Option<Gd<RigidBody3D>> {
        self.item.as_ref().and_then(Weak::get)
    }

    /// Puts `body` in, from any hand or other socket. Returns false if this one is full, or its filter refuses.
    #[func(gd_self)]
    fn insert(mut this: Gd<Self>, body: Option<Gd<RigidBody3D>>) -> bool {
        let can_be_child = |body: &Gd<RigidBody3D>| !body.is_ancestor_of(&this) && !body.is_in_group(groups::PLAYERS);
        let Some(mut body) = body.filter(can_be_child).filter(|body| !body.is_class("FreerunHand")) else {
            refuse(&this.upcast(), "insert that", "it is null, part of a player, or a body that this socket is on");
            return false;
        };
        if !this.bind().accepts(&body) {
            return false;
        }
        hands_holding(&body.clone().upcast()).iter().for_each(|hand| hand.bind().drop_grabbed());
        let parent = body.get_parent();
        let home = match parent.clone().map(Gd::try_cast::<Self>) {
            Some(Ok(socket)) => socket.bind().home.get(),
            _ => parent.clone(),
        };
        this.bind_mut().home = Weak::to(home.as_ref());
        match parent {
            Some(_) => body.reparent_ex(&this).keep_global_transform(false).done(),
            None => this.add_child(&body),
        }
        true
    }

    /// Lets the body fall out, below the parent that it had before, and returns it. Null if there is none.
    #[func(gd_self)]
    fn eject(this: Gd<Self>) -> Option<Gd<RigidBody3D>> {
        let mut item = this.bind().get_item()?;
        let is_usable =
            |home: &Gd<Node>| home.is_inside_tree() && !home.is_queued_for_deletion() && !item.is_ancestor_of(home);
        let home = this.bind().home.get().filter(is_usable).or_else(|| outside(&this.clone().upcast()))?;
        item.reparent(&home);
        item.is_instance_valid().then_some(item)
    }
}

impl FreerunSocket {
    /// Whether any socket is in a scene tree.
    pub(crate) fn any() -> bool {
        SOCKETS.with_borrow(|sockets| !sockets.is_empty())
    }

    /// The desktop's hands can't reach out, so they work the socket that the player looks at. This is where it is.
    pub(crate) fn looked_at(eyes: Transform3D, world_scale: f32) -> Option<Vector3> {
        SOCKETS.with_borrow(|sockets| {
            let places = sockets.iter().map(|socket| socket.get_global_position());
            let misses = places.filter_map(|at| Some((gaze_miss(eyes.glam(), at.glam(), world_scale)?, at)));
            misses.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, at)| at)
        })
    }

    /// The item that a hand would take out. `at` is where the hand is drawn, as sockets on the player are.
    pub(crate) fn item_near(hand: &Gd<Node3D>, at: Vector3) -> Option<Gd<RigidBody3D>> {
        let has_loose_item = |socket: &Self| socket.get_item().is_some_and(|item| !item.is_in_group(groups::NO_GRAB));
        nearest(hand, &[at], has_loose_item)?.bind().get_item()
    }

    /// The socket that would take `body` from a hand that is drawn `at` a point.
    pub(crate) fn that_takes(body: &Gd<RigidBody3D>, at: Vector3) -> Option<Gd<Self>> {
        let takes = |socket: &Self| socket.accepts(body) && !body.is_ancestor_of(&*socket.base());
        let body = body.is_inside_tree().then(|| body.clone().upcast::<Node3D>())?;
        nearest(&body, &[at, body.get_global_position()], takes).filter(|_| jointed_to(&body).is_empty())
    }

    /// Puts a body that has just been let go into the socket that takes it, if any.
    pub(crate) fn put_away(body: Gd<RigidBody3D>, at: Vector3) {
        let is_free = hands_holding(&body.clone().upcast()).is_empty() && !body.is_queued_for_deletion();
        if let Some(socket) = Self::that_takes(&body, at).filter(|_| is_free) {
            Self::insert(socket, Some(body));
        }
    }

    /// Takes `body` out of the socket that it is in, if any.
    pub(crate) fn take_out(body: &Gd<RigidBody3D>) {
        let socket = body.get_parent().and_then(|parent| parent.try_cast::<Self>().ok());
        if let Some(socket) = socket.filter(|socket| socket.bind().get_item().as_ref() == Some(body)) {
            Self::eject(socket);
        }
    }

    fn accepts(&self, body: &Gd<RigidBody3D>) -> bool {
        self.item.is_none() && (self.filter_group.is_empty() || body.is_in_group(&self.filter_group))
    }

    /// Whatever is the child is the item, so that game code may also add, move or free it as it would any node.
    fn follow_children(&mut self) {
        let this = self.base().clone().upcast::<Node>();
        let is_still_in = self.get_item().is_some_and(|item| item.get_parent().as_ref() == Some(&this));
        if let Some(item) = self.item.take_if(|_| !is_still_in) {
            item.get().iter().for_each(set_loose);
            self.queue((name!("removed"), item));
        }
        if let Some(body) = child::<RigidBody3D>(&this).filter(|_| self.item.is_none()) {
            set_stored(&body);
            self.item = Some(Weak::to(Some(&body)));
            self.queue((name!("inserted"), Weak::to(Some(&body))));
            // Godot moves a node that it has reparented after this notification, and one that was awake once more.
            defer(&self.to_gd(), |this| this.bind().get_item().iter().for_each(set_stored));
        }
    }
}

impl Emitter for FreerunSocket {
    type Event = (&'static StringName, Weak<RigidBody3D>);

    fn event_queue(&mut self) -> &mut EventQueue<Self::Event> {
        &mut self.events
    }

    fn emit(this: Gd<Self>, (signal, body): Self::Event) {
        emit_signal(this, signal, vslice![body.get()]);
    }
}

/// The nearest enabled socket in the world of `node` that is in reach of any of `points`, and that `suits`.
fn nearest(node: &Gd<Node3D>, points: &[Vector3], suits: impl Fn(&FreerunSocket) -> bool) -> Option<Gd<FreerunSocket>> {
    /// No socket's radius is as large, so most need no bind.
    const FAR: f32 = 10.0;
    SOCKETS.with_borrow(|sockets| {
        let in_reach = sockets.iter().filter_map(|socket| {
            let at = socket.get_global_position();
            let distance = points.iter().map(|point| point.distance_to(at)).fold(FAR, f32::min);
            let bound = (distance < FAR).then(|| socket.bind())?;
            let reach = bound.radius * socket.get_global_basis().col_a().length();
            let is_open = distance <= reach && bound.enabled && socket.can_process();
            (is_open && socket.get_world_3d() == node.get_world_3d() && suits(&bound)).then_some((distance, socket))
        });
        in_reach.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, socket)| socket.clone())
    })
}

/// The nearest node above `socket` that is part of no body. A loose body below one would be dragged about by it.
fn outside(socket: &Gd<Node>) -> Option<Gd<Node>> {
    let above = std::iter::successors(Some(socket.clone()), |node| node.get_parent());
    above.filter(|node| node == socket || node.is_class("PhysicsBody3D")).last()?.get_parent()
}

/// Only the server is told, so the node's own properties stay as the game has set them, and are saved so.
fn set_stored(body: &Gd<RigidBody3D>) {
    let (mut server, rid, mut body) = (PhysicsServer3D::singleton(), body.get_rid(), body.clone());
    server.body_set_mode(rid, BodyMode::STATIC);
    server.body_set_collision_layer(rid, 0);
    server.body_set_collision_mask(rid, 0);
    let scale = body.get_scale();
    body.set_transform(Transform3D::IDENTITY.scaled(scale));
    if body.is_inside_tree() {
        body.reset_physics_interpolation();
    }
}

fn set_loose(body: &Gd<RigidBody3D>) {
    let (mut server, rid) = (PhysicsServer3D::singleton(), body.get_rid());
    let mode = match (body.is_freeze_enabled(), body.get_freeze_mode()) {
        (true, FreezeMode::KINEMATIC) => BodyMode::KINEMATIC,
        (true, _) => BodyMode::STATIC,
        _ if body.is_lock_rotation_enabled() => BodyMode::RIGID_LINEAR,
        _ => BodyMode::RIGID,
    };
    server.body_set_mode(rid, mode);
    server.body_set_collision_layer(rid, body.get_collision_layer());
    server.body_set_collision_mask(rid, body.get_collision_mask());
    server.body_set_state(rid, BodyState::SLEEPING, &false.to_variant());
}
