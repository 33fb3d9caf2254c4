use freerun_core::grapple::{Grapple, Rope};
use freerun_core::math::Pose;
use freerun_core::world::{Anchor, BodyId};
use glam::Vec3;
use godot::classes::notify::Node3DNotification;
use godot::classes::{CpuParticles3D, INode3D};
use godot::prelude::*;

use super::grapple_driver::{AnchorNode, GrappleSetup};
use super::membership::{Membership, NO_PLAYER, PARTS, Part, wearer_above};
use super::rope::FreerunRope;
use crate::convert::{ToEngine, ToGlam};
use crate::space::bodies;
use crate::support::{Weak, child, in_editor, refuse, warnings};

/// No rope is longer than this many metres.
const LONGEST: f32 = 1e4;

/// One hand's grapple. Its trigger fires and holds the hook, and its grip reels in.
///
/// It points where the controller aims. It draws its [FreerunRope] child, from where that child is, and its
/// children `Hook`, `Reticle` and `Sparks`. Replace or remove any of them.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct FreerunGrapple {
    /// Which hand this is on.
    #[export(enum = (Left = 0, Right = 1))]
    side: i32,
    /// While off, the trigger does nothing. [method attach] and [method release] still work.
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub(crate) enabled: bool,
    /// The most that the rope may measure, in metres, or 0 when not attached. Raise it to pay out rope.
    #[var(get, set)]
    rope_length: PhantomVar<f32>,

    membership: Membership,
    rope: Weak<FreerunRope>,
    hook: Weak<Node3D>,
    reticle: Weak<Node3D>,
    /// What was last hooked.
    pub(crate) anchor: AnchorNode,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for FreerunGrapple {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE if !in_editor() => {
                let node = self.base().clone().upcast();
                self.membership.join(Part::Grapple, self.base().clone(), self.side);
                self.rope = Weak::to(child(&node).as_ref());
                self.hook = Weak::to(node.try_get_node_as("Hook").as_ref());
                self.reticle = Weak::to(node.try_get_node_as("Reticle").as_ref());
            }
            Node3DNotification::EXIT_TREE => {
                self.membership.leave(Part::Grapple, self.base().instance_id(), |it: &Self| &it.membership);
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let node = self.base().clone().upcast();
        warnings([
            (wearer_above(&node).is_none(), NO_PLAYER),
            (child::<FreerunRope>(&node).is_none(), "Add a FreerunRope child, or the rope won't be seen."),
        ])
    }
}

#[godot_api]
impl FreerunGrapple {
    /// The hook has left the hand.
    #[signal]
    fn fired();

    /// The hook has caught. `body` is null for a rope tied to a bare point.
    #[signal]
    fn attached(point: Vector3, body: Gd<Node3D>);

    /// The hook caught nothing, and is coming back.
    #[signal]
    fn missed();

    /// The rope has been let go, or its anchor is gone.
    #[signal]
    fn released();

    /// Ties the rope, just taut, to `point` in the world. It follows `body`, which may be null, and pulls it if
    /// it is a rigid body.
    #[func]
    fn attach(&mut self, point: Vector3, body: Option<Gd<Node3D>>) {
        let Some((mut player, side)) = self.membership.get() else {
            return self.refuse("attach", "it is not below a FreerunPlayer");
        };
        let mut player = player.dyn_bind_mut();
        let (feet, point) = (player.feet(), point.glam());
        let (id, pose) = match &body {
            Some(body) if body.is_inside_tree() => (bodies::id_of(body), body.get_global_transform().glam()),
            Some(_) => return self.refuse("attach", "that body is not in the scene tree"),
            None => (BodyId::FIXED, Pose::IDENTITY),
        };
        if !(pose.is_finite() && point.distance(feet) < LONGEST) {
            return self.refuse("attach", format!("{point} is not a point within {LONGEST} m"));
        }
        player.core().attach(side, feet, Anchor::at(id, pose, point), point);
        self.anchor = AnchorNode { body: id, node: Weak::to(body.as_ref()) };
        player.announce_about(body.as_ref());
    }

    /// Lets go of the rope, or calls back a hook in flight. The player keeps their velocity.
    #[func]
    fn release(&self) {
        if let Some((mut player, side)) = self.membership.get() {
            let mut player = player.dyn_bind_mut();
            player.core().release(side);
            player.announce_about(None);
        }
    }

    /// Whether the hook holds.
    #[func]
    fn is_attached(&self) -> bool {
        self.with_rope(|_| ()).is_some()
    }

    /// Where a hook fired now would land, as a Vector3, or null.
    #[func]
    fn get_target(&self) -> Variant {
        let target = self.with_grapple(|grapple| grapple.target());
        target.map_or(Variant::nil(), |target| target.point.engine().to_variant())
    }

    /// The hook's position, then each edge that the rope is wrapped round. Empty while the hook is stowed.
    #[func]
    fn get_rope_path(&self) -> PackedVector3Array {
        let hook = || self.with_grapple(|grapple| grapple.hook());
        let path = |rope: &mut Rope| {
            let hook = self.anchor.of(rope).map(|node| rope.anchor().point_on(node.get_global_transform().glam()));
            [hook.unwrap_or(rope.anchor_point())]
                .into_iter()
                .chain(rope.points().skip(1))
                .map(ToEngine::engine)
                .collect()
        };
        self.with_rope(path).unwrap_or_else(|| hook().map(ToEngine::engine).into_iter().collect())
    }

    /// What the hook holds, or null.
    #[func]
    fn get_anchor_body(&self) -> Option<Gd<Node3D>> {
        self.with_rope(|rope| rope.anchor().body)
            .filter(|&body| body == self.anchor.body)
            .and_then(|_| self.anchor.node.get())
    }

    /// Whether the rope is being reeled in.
    #[func]
    fn is_reeling(&self) -> bool {
        self.with_rope(|rope| rope.is_reeling()).unwrap_or(false)
    }

    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        self.enabled = enabled;
        PARTS.advance();
    }

    #[func]
    fn get_rope_length(&self) -> f32 {
        self.with_rope(|rope| rope.length).unwrap_or(0.0)
    }

    #[func]
    fn set_rope_length(&mut self, length: f32) {
        if !(0.0..LONGEST).contains(&length) {
            self.refuse("set its rope's length", format!("{length} is not from 0 to {LONGEST} m"));
        } else if self.with_rope(|rope| rope.length = length).is_none() && length != 0.0 {
            self.refuse("set its rope's length", "it is not attached");
        }
    }
}

impl FreerunGrapple {
    fn with_grapple<T>(&self, action: impl FnOnce(&mut Grapple) -> Option<T>) -> Option<T> {
        let (mut player, side) = self.membership.get()?;
        action(player.dyn_bind_mut().core().grapple_mut(side))
    }

    fn with_rope<T>(&self, action: impl FnOnce(&mut Rope) -> T) -> Option<T> {
        self.with_grapple(|grapple| grapple.rope_mut().map(action))
    }

    fn refuse(&self, what: &str, why: impl std::fmt::Display) {
        refuse(&self.base().clone().upcast(), what, why);
    }

    pub(crate) fn setup(&self) -> GrappleSetup {
        GrappleSetup {
            node: Weak::to(Some(&self.base().clone())),
            rope: Weak::to(self.rope.as_ref()),
            hook: Weak::to(self.hook.as_ref()),
            reticle: Weak::to(self.reticle.as_ref()),
        }
    }

    pub(crate) fn spark(&self, point: Vec3) {
        if let Some(mut sparks) =
            self.base().try_get_node_as::<CpuParticles3D>("Sparks").filter(|node| node.is_inside_tree())
        {
            sparks.set_global_position(point.engine());
            sparks.restart();
        }
    }
}
