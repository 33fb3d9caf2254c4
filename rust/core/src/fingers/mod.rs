//! How a drawn hand's fingers bend, for any skeleton: with the buttons, at a panel, round a thing, or as tracked.
//!
//! Lengths are real metres. Inside this module every hand is a right one; a left one is mirrored in X on the way in
//! and out.

mod animator;
mod grasp;
mod hull;
mod joints;
mod model;
mod pose;
mod solid;

pub use animator::{Animator, Holding, Intent};
pub use joints::{INDEX, Joints, THUMB};
pub use model::{BoneMotion, HandModel};
pub use solid::{Shape, Solid};

/// How far ahead of the aim pose a hand touches a panel, in real metres.
pub const FINGERTIP: f32 = 0.02;
