//! Poses every skeleton of one hand for its player, with no need to bind any node.

use freerun_core::fingers::{Animator, HandModel, Holding, Intent, Solid};
use freerun_core::input::Side;
use freerun_core::math::{Pose, turn_between};
use godot::classes::{RigidBody3D, Skeleton3D};
use godot::prelude::*;

use super::bones::Bones;
use super::node::{FINGERS, FreerunFingers, NO_SKELETON};
use super::shapes::solid_of;
use crate::convert::ToGlam;
use crate::hands::{FreerunHand, PARTS};
use crate::support::{Weak, refuse};

/// The fingers close anew once the hand has moved this far on what it carries, in real metres and in radians.
const SLIP: f32 = 0.003;
const TWIST: f32 = 0.05;
/// But no more often than this, in seconds, since it takes some thousands of distances.
const REGRASP_SECONDS: f32 = 0.1;

struct Rig {
    skeleton: Weak<Skeleton3D>,
    /// The skeleton's count of changes to its list of bones, when it was measured.
    version: u64,
    bones: Bones,
    animator: Animator,
}

struct Carried {
    body: InstanceId,
    solid: Solid,
    /// The grip, in the body's space, for which the fingers were closed.
    grip: Option<Pose>,
    age: f32,
}

#[derive(Default)]
pub struct FingerDriver {
    rigs: Vec<Rig>,
    mount: Weak<Node3D>,
    held: Weak<Node3D>,
    carried: Option<Carried>,
    parts_epoch: u64,
    fingers_epoch: u64,
}

impl FingerDriver {
    /// Takes up any change to the hand or its skeletons. Returns whether there is one to pose.
    pub fn refresh(&mut self, hand: &Weak<FreerunHand>, side: Side) -> bool {
        if PARTS.has_passed(&mut self.parts_epoch) {
            let setup = hand.as_ref().map(|hand| hand.bind().setup()).unwrap_or_default();
            if setup.mount.get() != self.mount.get() {
                self.fingers_epoch = 0;
            }
            (self.mount, self.held) = (setup.mount, setup.held);
        }
        if FINGERS.has_passed(&mut self.fingers_epoch) {
            self.rigs = self.mount.as_ref().map(|mount| rigs_below(mount, side)).unwrap_or_default();
            self.carried = None;
        }
        !self.rigs.is_empty()
    }

    /// Whether the hand has a `held_scene` that is not stowed.
    pub fn shows_held_scene(&self) -> bool {
        self.held.as_ref().is_some_and(|held| held.is_visible())
    }

    /// Where to draw the `launcher` of a hand at `grip`, so that it stays on a glove that has moved off that grip.
    pub fn on_the_glove(&self, launcher: Pose, grip: Pose, world_scale: f32) -> Pose {
        let Some(offset) = self.rigs.first().and_then(|rig| rig.animator.offset()) else { return launcher };
        let moved = grip * Pose::new(offset.position * world_scale, offset.rotation) * grip.inverse() * launcher;
        // A pointing hand has turned to where the launcher already points.
        if self.carried.is_some() { moved } else { Pose::new(moved.position, launcher.rotation) }
    }

    /// `carried` is what a hand that is [`Holding::Solid`] has. The mount must already be in its place.
    pub fn draw(&mut self, intent: &Intent, carried: Option<Gd<RigidBody3D>>, seconds: f32) {
        match carried.filter(|body| intent.holding == Holding::Solid && body.is_inside_tree()) {
            Some(body) => self.grasp(body, seconds),
            None => self.carried = None,
        }
        for rig in &mut self.rigs {
            if let Some(motion) = rig.animator.update(intent, seconds)
                && let Some(skeleton) = rig.skeleton.as_mut()
            {
                if skeleton.get_version() == rig.version {
                    rig.bones.pose(skeleton, &motion);
                } else {
                    self.fingers_epoch = 0;
                }
            }
        }
    }

    fn grasp(&mut self, mut body: Gd<RigidBody3D>, seconds: f32) {
        let Some(mount) = self.mount.as_ref().filter(|mount| mount.is_inside_tree()) else { return };
        let id = body.instance_id();
        self.carried.take_if(|carried| carried.body != id);
        let carried = self.carried.get_or_insert_with(|| Carried {
            body: id,
            solid: solid_of(&body.clone().upcast()),
            grip: None,
            age: REGRASP_SECONDS,
        });
        carried.age += seconds;
        if carried.age < REGRASP_SECONDS {
            return;
        }
        carried.age = 0.0;
        let mount = mount.get_global_transform();
        // For a node that is not interpolated, Godot gives the last frame's transform.
        let is_interpolated = body.is_physics_interpolated_and_enabled();
        let drawn =
            if is_interpolated { body.get_global_transform_interpolated() } else { body.get_global_transform() };
        let grip = drawn.glam().inverse() * mount.glam();
        let scale = mount.basis.col_a().length();
        let is_close = |old: Pose| {
            old.position.distance(grip.position) < SLIP * scale
                && turn_between(old.rotation, grip.rotation).length() < TWIST
        };
        if grip.is_finite() && !carried.grip.is_some_and(is_close) {
            carried.grip = Some(grip);
            self.rigs.iter_mut().for_each(|rig| rig.animator.grasp(&carried.solid, grip, scale));
        }
    }
}

fn rigs_below(mount: &Gd<Node3D>, side: Side) -> Vec<Rig> {
    let nodes = mount.find_children_ex("*").type_("FreerunFingers").owned(false).done();
    let rig_of = |node: Gd<FreerunFingers>| {
        let rig = rig_of(&node.bind(), mount, side);
        rig.inspect_err(|why| refuse(&node.upcast(), "pose a hand", why)).ok()
    };
    nodes.iter_shared().filter_map(|node| rig_of(node.try_cast().ok()?)).collect()
}

fn rig_of(node: &FreerunFingers, mount: &Gd<Node3D>, side: Side) -> Result<Rig, String> {
    let skeleton = node.skeleton().ok_or(NO_SKELETON)?;
    let upwards = std::iter::successors(Some(skeleton.clone().upcast::<Node3D>()), |node| node.get_parent_node_3d());
    let to_mount = upwards.take_while(|node| node != mount);
    let to_mount = to_mount.fold(Transform3D::IDENTITY, |below, node| node.get_transform() * below);
    let bones = Bones::measure(&skeleton, to_mount, side)?;
    let model = HandModel::new(&bones.rest, side, node.fit_to_grip)
        .ok_or("the bones' rests don't make a hand of about life size, in the space of the mount")?;
    let version = skeleton.get_version();
    Ok(Rig { skeleton: Weak::to(Some(&skeleton)), version, bones, animator: Animator::new(model) })
}
