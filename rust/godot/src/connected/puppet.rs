//! The nodes below an avatar that it moves. Any of them may be missing, or freed at any time.

use freerun_core::grapple::curve::{Shape, strain};
use freerun_core::math::Pose;
use freerun_net::avatar::{Figure, Hand};
use glam::{Quat, Vec3};
use godot::classes::{MeshInstance3D, StandardMaterial3D};
use godot::prelude::*;

use crate::convert::{ToEngine, ToGlam};
use crate::hands::FreerunRope;
use crate::support::{Weak, child};

/// From the eyes, in the head's own space.
const NECK: Vec3 = Vec3::new(0.0, -0.14, 0.08);
const SHORTEST_BODY: f32 = 0.1;

#[derive(Default)]
pub struct Puppet {
    head: Weak<Node3D>,
    body: Weak<Node3D>,
    hands: [Limb; 2],
    cloth: Option<Gd<StandardMaterial3D>>,
}

#[derive(Default)]
struct Limb {
    hand: Weak<Node3D>,
    held: Weak<Node3D>,
    rope: Weak<FreerunRope>,
}

impl Puppet {
    pub fn find(root: &Gd<Node3D>) -> Self {
        let part = |path: &str| Weak::to(root.try_get_node_as(path).as_ref());
        let limb = |name: &str| Limb {
            hand: part(name),
            held: part(&format!("{name}/Held")),
            rope: Weak::to(root.get_node_or_null(name).and_then(|hand| child(&hand)).as_ref()),
        };
        let cloth = StandardMaterial3D::new_gd();
        let meshes = root.find_children_ex("Cloth*").owned(false).done();
        for mut mesh in meshes.iter_shared().filter_map(|node| node.try_cast::<MeshInstance3D>().ok()) {
            mesh.set_material_override(&cloth);
        }
        Self { head: part("Head"), body: part("Body"), hands: ["LeftHand", "RightHand"].map(limb), cloth: Some(cloth) }
    }

    pub fn dye(&mut self, color: Color) {
        self.cloth.iter_mut().for_each(|cloth| cloth.set_albedo(color));
    }

    /// `figure` is in the space of `root`'s parent.
    pub fn pose(&self, root: &mut Gd<Node3D>, figure: &Figure) {
        let stance = figure.stance();
        root.set_transform(stance.engine());
        let Figure { head, hands, .. } = figure.clone().transformed(stance.inverse());
        if let Some(mut node) = self.head.get() {
            node.set_transform(head.engine());
        }
        if let Some(mut node) = self.body.get() {
            let spine = head.to_world(NECK);
            let lean = Pose::new(Vec3::ZERO, Quat::from_rotation_arc(Vec3::Y, spine.normalize_or(Vec3::Y)));
            node.set_transform(lean.engine().scaled_local(Vector3::new(1.0, spine.length().max(SHORTEST_BODY), 1.0)));
        }
        let to_world = root.get_global_transform();
        self.hands.iter().zip(&hands).for_each(|(limb, hand)| limb.pose(hand, to_world));
    }
}

impl Limb {
    fn pose(&self, hand: &Hand, to_world: Transform3D) {
        if let Some(mut node) = self.hand.get() {
            node.set_transform(hand.pose.engine());
            node.set_visible(!hand.hidden || !hand.rope.points.is_empty());
        }
        self.held.get().iter_mut().for_each(|held| held.set_visible(!hand.gripping));
        if let Some(mut rope) = self.rope.get() {
            let points = hand.rope.points.iter().map(|point| to_world * point.engine());
            let path: Vec<_> = [rope.get_global_position()].into_iter().chain(points).map(ToGlam::glam).collect();
            let span: f32 = path.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
            let (slack, up) = (hand.rope.slack, to_world.basis.col_b().glam().normalize_or(Vec3::Y));
            rope.bind_mut().draw(&path, Shape { slack, up, ..Shape::default() }, strain(span, span + slack));
        }
    }
}
