//! Small helpers for the nodes that are drawn at the hands.

use freerun_core::math::Pose;
use godot::prelude::*;

use crate::convert::ToEngine;
use crate::support::Weak;

/// Shows or hides a node only when that changes.
#[derive(Default)]
pub struct Shown(Option<bool>);

impl Shown {
    pub fn changes_to(&mut self, visible: bool) -> bool {
        self.0.replace(visible) != Some(visible)
    }

    pub fn set(&mut self, node: &Weak<Node3D>, visible: bool) {
        if self.changes_to(visible)
            && let Some(mut node) = node.get()
        {
            node.set_visible(visible);
        }
    }
}

/// A pose at the world's scale, for a node whose children are modelled at life size.
pub fn scaled(pose: Pose, scale: f32) -> Transform3D {
    pose.engine().scaled_local(Vector3::splat(scale))
}
