//! Finds a hand's bones by their humanoid names, measures them, and moves them.

use freerun_core::fingers::{BoneMotion, Joints, THUMB};
use freerun_core::input::Side;
use glam::{Mat3, Quat, Vec3};
use godot::classes::Skeleton3D;
use godot::prelude::*;

use crate::convert::{ToEngine, ToGlam};

const DIGITS: [&str; 5] = ["Thumb", "Index", "Middle", "Ring", "Little"];
const THUMB_BONES: [&str; 3] = ["Metacarpal", "Proximal", "Distal"];
const FINGER_BONES: [&str; 3] = ["Proximal", "Intermediate", "Distal"];
/// With no bone for the tip, the last bone is taken to be this share of the one before, and in line with it.
const LAST_BONE: f32 = 0.8;

pub struct BoneIndices {
    wrist: i32,
    digits: [[i32; 3]; 5],
    tips: [Option<i32>; 5],
}

/// The other side's names will do, since one model is often mirrored for both hands.
pub fn find_bones(skeleton: &Gd<Skeleton3D>, side: Side) -> Result<BoneIndices, String> {
    let find = |name: &str| Some(skeleton.find_bone(name)).filter(|&bone| bone >= 0);
    let prefixes = [side, side.other()].map(|side| ["Left", "Right"][side.index()]);
    let found = prefixes.into_iter().find_map(|prefix| Some((prefix, find(&format!("{prefix}Hand"))?)));
    let (prefix, wrist) = found.ok_or("the skeleton has no bone called LeftHand or RightHand")?;
    let mut digits = [[0; 3]; 5];
    for (digit, bones) in digits.iter_mut().enumerate() {
        let mut before = wrist;
        for (bone, part) in bones.iter_mut().zip(if digit == THUMB { THUMB_BONES } else { FINGER_BONES }) {
            let name = format!("{prefix}{}{part}", DIGITS[digit]);
            *bone = find(&name).ok_or_else(|| format!("the skeleton has no bone called {name}"))?;
            if !lineage(skeleton, *bone).any(|above| above == before) {
                return Err(format!("the bone {name} is not below {}", skeleton.get_bone_name(before)));
            }
            before = *bone;
        }
    }
    Ok(BoneIndices { wrist, digits, tips: DIGITS.map(|digit| find(&format!("{prefix}{digit}Tip"))) })
}

/// `bone`, and then each one above it.
fn lineage(skeleton: &Gd<Skeleton3D>, bone: i32) -> impl Iterator<Item = i32> {
    std::iter::successors(Some(bone), |&bone| Some(skeleton.get_bone_parent(bone)).filter(|&parent| parent >= 0))
}

struct Bone {
    index: i32,
    /// The axes of its parent at rest, in the mount's space. They may be scaled or mirrored.
    parent: Mat3,
    rest: Quat,
}

/// One skeleton's hand, measured in the space of its mount.
pub struct Bones {
    pub rest: Joints,
    to_mount: Transform3D,
    root: (i32, Transform3D),
    digits: [[Bone; 3]; 5],
}

impl Bones {
    pub fn measure(skeleton: &Gd<Skeleton3D>, to_mount: Transform3D, side: Side) -> Result<Self, String> {
        let found = find_bones(skeleton, side)?;
        let rest_of = |bone| to_mount * skeleton.get_bone_global_rest(bone);
        let place = |bone| -> Vec3 { rest_of(bone).origin.glam() };
        let points = std::array::from_fn(|digit| {
            let [first, second, third] = found.digits[digit].map(place);
            [first, second, third, found.tips[digit].map_or(third + (third - second) * LAST_BONE, place)]
        });
        let bone = |index| Bone {
            index,
            parent: rest_of(skeleton.get_bone_parent(index)).basis.glam(),
            rest: rotation_of(skeleton.get_bone_rest(index).basis),
        };
        let root = lineage(skeleton, found.wrist).last().unwrap_or(found.wrist);
        Ok(Self {
            rest: Joints { wrist: place(found.wrist), digits: points },
            to_mount,
            root: (root, rest_of(root)),
            digits: found.digits.map(|bones| bones.map(bone)),
        })
    }

    pub fn pose(&self, skeleton: &mut Gd<Skeleton3D>, motion: &BoneMotion) {
        let (root, rest) = self.root;
        let placed = self.to_mount.affine_inverse() * motion.placement.engine() * rest;
        skeleton.set_bone_pose_position(root, placed.origin);
        skeleton.set_bone_pose_rotation(root, rotation_of(placed.basis).engine());
        for (bone, turn) in self.digits.iter().flatten().zip(motion.turns.iter().flatten()) {
            let in_parent = Quat::from_mat3(&(bone.parent.inverse() * Mat3::from_quat(*turn) * bone.parent));
            skeleton.set_bone_pose_rotation(bone.index, (in_parent * bone.rest).normalize().engine());
        }
    }
}

/// As Godot splits a bone's basis: a mirrored one has a negative scale on all three axes.
fn rotation_of(basis: Basis) -> Quat {
    Transform3D::new(basis * basis.determinant().signum(), Vector3::ZERO).glam().rotation
}
