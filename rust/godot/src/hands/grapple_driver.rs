//! Draws one grapple's nodes for its player, with no need to bind the grapple.

use freerun_core::grapple::curve::{Shape, strain};
use freerun_core::grapple::{Grapple, MOST_BENDS, Phase, Rope};
use freerun_core::math::Pose;
use freerun_core::world::BodyId;
use glam::{Quat, Vec3};
use godot::prelude::*;

use super::drawing::{Shown, scaled};
use super::rope::FreerunRope;
use crate::convert::{ToEngine, ToGlam};
use crate::space::bodies;
use crate::support::Weak;

/// What a `FreerunGrapple` is made of.
#[derive(Default)]
pub struct GrappleSetup {
    pub node: Weak<Node3D>,
    pub rope: Weak<FreerunRope>,
    pub hook: Weak<Node3D>,
    pub reticle: Weak<Node3D>,
}

/// How a grapple is seen in one frame.
#[derive(Clone, Copy)]
pub struct GrappleView {
    /// In tracking space.
    pub muzzle: Pose,
    pub world_scale: f32,
    pub tracked: bool,
    /// How far the frame is between two ticks.
    pub fraction: f32,
}

/// The body that a rope is tied to, and its node, which may be freed at any time.
#[derive(Default)]
pub struct AnchorNode {
    pub body: BodyId,
    pub node: Weak<Node3D>,
}

impl AnchorNode {
    /// The node whose transform carries the end of `rope`.
    pub fn of(&self, rope: &Rope) -> Option<Gd<Node3D>> {
        let body = rope.anchor().body;
        self.node.get().filter(|node| body == self.body && body.member.is_none() && node.is_inside_tree())
    }
}

#[derive(Default)]
pub struct GrappleDriver {
    setup: GrappleSetup,
    /// Where the hook was in the last two ticks, while it is out.
    flight: Option<(Vec3, Vec3)>,
    anchor: AnchorNode,
    shape: Shape,
    strain: f32,
    shown: Shown,
    hook_is_out: Shown,
    reticle_shown: Shown,
}

impl GrappleDriver {
    pub fn set_up(&mut self, setup: GrappleSetup) {
        if self.setup.node.get() != setup.node.get() {
            *self = Self::default();
        }
        self.setup = setup;
    }

    /// Takes in a tick. Returns what the rope is tied to, if that has changed.
    pub fn follow(&mut self, grapple: &Grapple, feet: Vec3, up: Vec3, is_standing: bool) -> Option<AnchorNode> {
        self.flight = grapple.hook().map(|hook| match (self.flight, self.setup.node.as_ref()) {
            (Some((_, last)), _) => (last, hook),
            (None, Some(node)) if grapple.rope().is_none() => (node.get_global_position().glam(), hook),
            _ => (hook, hook),
        });
        (self.shape.up, self.shape.floor) = (up, is_standing.then_some(feet.dot(up)));
        (self.shape.slack, self.strain) = grapple.rope().map_or((0.0, 0.0), |rope| {
            let span = rope.span(feet);
            (rope.length - span, strain(span, rope.length))
        });
        let Some(body) = grapple.rope().map(|rope| rope.anchor().body) else {
            self.anchor = AnchorNode::default();
            return None;
        };
        (body != self.anchor.body).then(|| {
            let [own, new] = [(); 2].map(|()| AnchorNode { body, node: Weak::to(bodies::node_of(body).as_ref()) });
            self.anchor = own;
            new
        })
    }

    pub fn shift(&mut self, by: Vec3) {
        self.flight = self.flight.map(|(last, now)| (last + by, now + by));
    }

    pub fn draw(&mut self, grapple: &Grapple, view: GrappleView) {
        let Some(node) = self.setup.node.as_mut() else { return };
        node.set_transform(scaled(view.muzzle, view.world_scale));
        self.shown.set(&self.setup.node, (view.tracked && grapple.enabled) || grapple.hook().is_some());

        self.reticle_shown.set(&self.setup.reticle, grapple.target().is_some());
        if let Some(target) = grapple.target()
            && let Some(reticle) = self.setup.reticle.as_mut()
        {
            reticle.set_global_position(target.point.engine());
        }

        let flight = grapple.hook().map(|hook| self.flight.unwrap_or((hook, hook)));
        if self.hook_is_out.changes_to(flight.is_some()) || flight.is_some() {
            self.draw_rope(grapple, flight, view);
        }
    }

    fn draw_rope(&mut self, grapple: &Grapple, flight: Option<(Vec3, Vec3)>, view: GrappleView) {
        let GrappleSetup { node, rope, hook, .. } = &mut self.setup;
        let start = rope.as_ref().map(|rope| rope.get_global_transform());
        let Some(start) = start.or_else(|| Some(node.as_ref()?.get_global_transform())).map(ToGlam::glam) else {
            return;
        };
        let mut path = arrayvec::ArrayVec::<Vec3, { MOST_BENDS + 2 }>::new();
        if let Some((last, now)) = flight {
            let fixed = grapple.rope().and_then(|rope| {
                Some(rope.anchor().point_on(self.anchor.of(rope)?.get_global_transform_interpolated().glam()))
            });
            path.push(fixed.filter(|point| point.is_finite()).unwrap_or(last.lerp(now, view.fraction)));
            path.extend(grapple.rope().into_iter().flat_map(|rope| rope.points().skip(1)));
            path.push(start.position);
            path.reverse();
        }

        if let Some(hook) = hook.as_mut() {
            let pose = match path[..] {
                [.., before, end] => {
                    Pose::new(end, Quat::from_rotation_arc(Vec3::NEG_Z, (end - before).normalize_or(Vec3::NEG_Z)))
                }
                _ => start,
            };
            hook.set_global_transform(scaled(pose, view.world_scale));
        }
        if let Some(rope) = rope.as_mut() {
            let whip = match grapple.phase {
                Phase::Flying(flight) => 1.0 - flight.progress,
                Phase::Returning(_) => 0.35,
                _ => 0.0,
            };
            rope.bind_mut().draw(&path, Shape { whip, forward: start.forward(), ..self.shape }, self.strain);
        }
    }
}
