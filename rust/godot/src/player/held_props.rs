//! The nodes that the hands hold and would take, and where those and the hands on them are drawn.

use freerun_core::hands::{DrawnHand, GrabTarget};
use freerun_core::input::Side;
use freerun_core::math::Pose;
use freerun_core::output::Event;
use freerun_core::player::Player;
use godot::classes::RigidBody3D;
use godot::prelude::*;

use crate::convert::ToGlam;
use crate::grab::{Highlight, PropDrawing};
use crate::support::Weak;

#[derive(Default)]
pub struct HandProps {
    /// As of the core's last event.
    held: Weak<RigidBody3D>,
    /// What game code has asked for since the last tick.
    pub asked: Weak<RigidBody3D>,
    /// The item of a socket in reach.
    pub stored: Weak<RigidBody3D>,
    pub target: (Option<GrabTarget>, Weak<RigidBody3D>),
    /// A socket in reach would take what it holds.
    pub is_over_socket: bool,
}

#[derive(Default)]
pub struct HeldProps {
    pub hands: [HandProps; 2],
    pub drawing: PropDrawing,
    pub highlight: Highlight,
    /// The highlight is switched on, and shows the present targets.
    pub is_lit: bool,
    pub ticks: u8,
}

impl HeldProps {
    pub fn grabbed(&self, core: &Player, side: Side) -> Option<Gd<RigidBody3D>> {
        let (id, hand) = (core.carrying.carried(side)?, &self.hands[side.index()]);
        let is_it = |body: &&Gd<RigidBody3D>| body.get_rid().to_u64() == id.object;
        [&hand.asked, &hand.held].into_iter().filter_map(Weak::as_ref).find(is_it).cloned()
    }

    pub fn target(&self, side: Side) -> Option<Gd<RigidBody3D>> {
        self.hands[side.index()].target.1.get()
    }

    /// Keeps up with an event whose body is `node`. Returns the prop that it is about, if it names none itself.
    pub fn note(&mut self, event: Event, node: Option<&Gd<Node3D>>) -> Option<Gd<Node3D>> {
        let prop = match event {
            Event::Grabbed { side, .. } => {
                self.hands[side.index()].held = Weak::to(node.and_then(|node| node.clone().try_cast().ok()).as_ref());
                None
            }
            Event::Dropped { side, .. } => std::mem::take(&mut self.hands[side.index()].held).get(),
            Event::Used { side, .. } => self.hands[side.index()].held.get(),
            Event::Unholstered { side } => self.hands[side.index()].stored.get(),
            _ => None,
        };
        prop.map(Gd::upcast)
    }

    /// A node that a script has just reparented or moved tells the physics server only at the end of the tick.
    pub fn flush_transforms(&mut self) {
        let bodies = self.hands.iter_mut().flat_map(|hand| [&mut hand.held, &mut hand.asked]).filter_map(Weak::as_mut);
        bodies.filter(|body| body.is_inside_tree()).for_each(|body| body.force_update_transform());
    }

    /// `origin` is tracking space as it is drawn in this frame.
    pub fn draw_props(&mut self, core: &Player, origin: Pose, controllers: [Pose; 2]) {
        core.carrying.drawn_props(controllers, |id, pose| self.drawing.draw(id, origin * pose));
    }

    /// Where to draw a hand that holds something, in tracking space.
    pub fn hand_pose(&self, core: &Player, side: Side, origin: Pose, controllers: [Pose; 2]) -> Option<Pose> {
        let pose = match core.carrying.drawn_hand(side, controllers)? {
            DrawnHand::At(pose) => pose,
            DrawnHand::On { local, turns } => {
                let mut body = self.hands[side.index()].held.get().filter(|body| body.is_inside_tree())?;
                let pose = origin.inverse() * body.get_global_transform_interpolated().glam() * local;
                if turns { pose } else { Pose::new(pose.position, controllers[side.index()].rotation) }
            }
        };
        pose.is_finite().then_some(pose)
    }

    pub fn stop_drawing(&mut self) {
        self.drawing.keep(|_| false);
        self.highlight.show(std::iter::empty());
        self.is_lit = false;
    }
}
