use freerun_core::input::Side;
use godot::classes::Skeleton3D;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::bones::find_bones;
use crate::epoch::Epoch;
use crate::support::warnings;

pub const NO_SKELETON: &str = "its parent is not a Skeleton3D";

/// Advances when any [`FreerunFingers`] comes, goes or changes.
pub static FINGERS: Epoch = Epoch::new();

/// Poses the hand of its parent [Skeleton3D], which may be anywhere below a [member FreerunHand.mount].
///
/// The fingers follow the trigger and grip, point at panels, close round what the hand holds, and follow a tracked
/// hand's joints. The bones need Godot's humanoid names, such as `LeftHand` and `LeftIndexProximal`; their axes and
/// rest pose don't matter. It sets their poses only when those change, and any [SkeletonModifier3D] acts after it.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct FreerunFingers {
    /// Moves the skeleton's root bone so that the fist closes round the mount's origin, wherever the hand was
    /// modelled. Turn it off to place the hand yourself.
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub(super) fit_to_grip: bool,
    base: Base<Node>,
}

#[godot_api]
impl INode for FreerunFingers {
    fn on_notification(&mut self, what: NodeNotification) {
        if matches!(what, NodeNotification::ENTER_TREE | NodeNotification::EXIT_TREE) {
            FINGERS.advance();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let fault = match self.skeleton() {
            Some(skeleton) => find_bones(&skeleton, Side::Left).err(),
            None => Some(NO_SKELETON.into()),
        };
        let text = format!("This node can't pose a hand: {}.", fault.as_deref().unwrap_or_default());
        warnings([(fault.is_some(), text.as_str())])
    }
}

#[godot_api]
impl FreerunFingers {
    #[func]
    fn set_fit_to_grip(&mut self, fit_to_grip: bool) {
        self.fit_to_grip = fit_to_grip;
        FINGERS.advance();
    }
}

impl FreerunFingers {
    pub(super) fn skeleton(&self) -> Option<Gd<Skeleton3D>> {
        self.base().get_parent()?.try_cast().ok()
    }
}
