use freerun_core::grapple::curve::{Shape, strain};
use freerun_core::grapple::{Grapple, MOST_BENDS, Phase, Rope};
use freerun_core::math::Pose;
use freerun_core::world::{Anchor, BodyId};
use glam::{Quat, Vec3};
use godot::classes::notify::Node3DNotification;
use godot::classes::{CpuParticles3D, INode3D};
use godot::prelude::*;

use super::drawing::{Shown, scaled};
use super::membership::{Membership, NO_PLAYER, PARTS, Part, wearer_above};
use super::rope::FreerunRope;
use crate::convert::{ToEngine, ToGlam};
use crate::space::bodies;
use crate::support::{Weak, child, in_editor, refuse, warnings};

/// No rope is longer than this many metres.
const LONGEST: f32 = 1e4;

/// How a grapple is seen in one frame.
#[derive(Clone, Copy)]
pub struct GrappleView {
    /// In tracking space.
    pub muzzle: Pose,
    pub world_scale: f32,
    pub tracked: bool,
    /// How far this frame is between the last two ticks.
    pub fraction: f32,
}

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
    /// Where the hook was in the last two ticks, while it is out.
    flight: Option<(Vec3, Vec3)>,
    /// The body that was last hooked, and its node.
    anchor: (BodyId, Weak<Node3D>),
    /// The rope's spare metres in the last tick.
    slack: f32,
    strain: f32,
    floor: Option<f32>,
    #[init(val = Vec3::Y)]
    up: Vec3,
    shown: Shown,
    hook_is_out: Shown,
    reticle_shown: Shown,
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
        self.anchor = (id, Weak::to(body.as_ref()));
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
            let hook = self.anchor_node(rope).map(|node| rope.anchor().point_on(node.get_global_transform().glam()));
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
            .filter(|&body| body == self.anchor.0)
            .and_then(|_| self.anchor.1.get())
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

    /// The node that the hook is fixed to. It may have moved since the last tick.
    fn anchor_node(&self, rope: &Rope) -> Option<Gd<Node3D>> {
        let body = rope.anchor().body;
        self.anchor.1.get().filter(|node| body == self.anchor.0 && body.member.is_none() && node.is_inside_tree())
    }

    fn refuse(&self, what: &str, why: impl std::fmt::Display) {
        refuse(&self.base().clone().upcast(), what, why);
    }

    /// Takes note of a tick's result.
    pub(crate) fn follow(&mut self, grapple: &Grapple, feet: Vec3, up: Vec3, is_standing: bool) {
        (self.up, self.floor) = (up, is_standing.then_some(feet.dot(up)));
        if let Some(body) = grapple.rope().map(|rope| rope.anchor().body).filter(|&body| body != self.anchor.0) {
            self.anchor = (body, Weak::to(bodies::node_of(body).as_ref()));
        }
        self.flight = grapple.hook().map(|hook| match self.flight {
            Some((_, last)) => (last, hook),
            None if grapple.rope().is_some() => (hook, hook),
            None => (self.base().get_global_position().glam(), hook),
        });
        (self.slack, self.strain) = grapple.rope().map_or((0.0, 0.0), |rope| {
            let span = rope.span(feet);
            (rope.length - span, strain(span, rope.length))
        });
    }

    pub(crate) fn shift(&mut self, by: Vec3) {
        self.flight = self.flight.map(|(last, now)| (last + by, now + by));
    }

    pub(crate) fn spark(&self, point: Vec3) {
        if let Some(mut sparks) =
            self.base().try_get_node_as::<CpuParticles3D>("Sparks").filter(|node| node.is_inside_tree())
        {
            sparks.set_global_position(point.engine());
            sparks.restart();
        }
    }

    pub(crate) fn place(this: &mut Gd<Self>, view: GrappleView) {
        this.set_transform(scaled(view.muzzle, view.world_scale));
    }

    pub(crate) fn draw(&mut self, grapple: &Grapple, GrappleView { world_scale, tracked, fraction, .. }: GrappleView) {
        let visible = (tracked && self.enabled) || grapple.hook().is_some();
        if self.shown.changes_to(visible) {
            self.base_mut().set_visible(visible);
        }

        self.reticle_shown.set(&self.reticle, grapple.target().is_some());
        if let Some(target) = grapple.target()
            && let Some(reticle) = self.reticle.as_mut()
        {
            reticle.set_global_position(target.point.engine());
        }

        let flight = self.flight.or(grapple.hook().map(|hook| (hook, hook))).filter(|_| grapple.hook().is_some());
        if self.hook_is_out.changes_to(flight.is_some()) || flight.is_some() {
            self.draw_rope(grapple, flight, fraction, world_scale);
        }
    }

    fn draw_rope(&mut self, grapple: &Grapple, flight: Option<(Vec3, Vec3)>, fraction: f32, world_scale: f32) {
        let start = self.rope.as_ref().map(|rope| rope.get_global_transform());
        let start = start.unwrap_or_else(|| self.base().get_global_transform()).glam();
        let mut path = arrayvec::ArrayVec::<Vec3, { MOST_BENDS + 2 }>::new();
        if let Some((last, now)) = flight {
            let fixed = grapple.rope().and_then(|rope| {
                Some(rope.anchor().point_on(self.anchor_node(rope)?.get_global_transform_interpolated().glam()))
            });
            path.push(fixed.filter(|point| point.is_finite()).unwrap_or(last.lerp(now, fraction)));
            path.extend(grapple.rope().into_iter().flat_map(|rope| rope.points().skip(1)));
            path.push(start.position);
            path.reverse();
        }

        if let Some(hook) = self.hook.as_mut() {
            let pose = match path[..] {
                [.., before, end] => {
                    Pose::new(end, Quat::from_rotation_arc(Vec3::NEG_Z, (end - before).normalize_or(Vec3::NEG_Z)))
                }
                _ => start,
            };
            hook.set_global_transform(scaled(pose, world_scale));
        }
        if let Some(rope) = self.rope.as_mut() {
            let whip = match grapple.phase {
                Phase::Flying(flight) => 1.0 - flight.progress,
                Phase::Returning(_) => 0.35,
                _ => 0.0,
            };
            let Self { slack, strain, up, floor, .. } = *self;
            rope.bind_mut().draw(&path, Shape { slack, whip, forward: start.forward(), up, floor }, strain);
        }
    }
}
