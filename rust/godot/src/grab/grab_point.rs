use freerun_core::hands::GrabPoint;
use freerun_core::input::Side;
use freerun_core::math::Pose;
use godot::classes::{IMarker3D, Marker3D, RigidBody3D};
use godot::prelude::*;

use crate::hands::FreerunHand;
use crate::support::{ancestor, warnings};

/// Where a hand holds the RigidBody3D above it. A body with none is held wherever it is touched.
///
/// Its origin is the middle of the fist, and its -Z runs along a sword's blade. A hand takes the nearest point that is
/// for its side. A second hand takes one only from within 20 cm.
#[derive(GodotClass)]
#[class(tool, init, base = Marker3D)]
pub struct FreerunGrabPoint {
    /// The hand that it is for.
    #[export(enum = (Left = 0, Right = 1, Either = 2))]
    #[init(val = 2)]
    side: i32,
    /// Its -Z goes where the controller points instead, and on the desktop to the crosshair. Use it for guns and torches.
    #[export]
    follows_aim: bool,
    /// While off, no hand takes it. One that has it holds on.
    #[export]
    #[init(val = true)]
    enabled: bool,
    base: Base<Marker3D>,
}

#[godot_api]
impl IMarker3D for FreerunGrabPoint {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        let is_alone = ancestor::<RigidBody3D>(&self.base().clone().upcast()).is_none();
        warnings([(is_alone, "This node does nothing unless it is below a RigidBody3D.")])
    }
}

#[godot_api]
impl FreerunGrabPoint {
    /// A [FreerunHand] has taken this point.
    #[signal]
    fn grabbed(hand: Gd<FreerunHand>);

    /// The hand has left it.
    #[signal]
    fn dropped(hand: Gd<FreerunHand>);

    /// The trigger of the hand on this point has moved to `value`, from 0 to 1.
    #[signal]
    fn used(hand: Gd<FreerunHand>, value: f32);

    /// That trigger has been pulled. It comes once for each pull.
    #[signal]
    fn use_pressed(hand: Gd<FreerunHand>);
}

impl FreerunGrabPoint {
    /// This point, if it is at `pose` on its body. `None` while it is off.
    pub(crate) fn at(&self, pose: Pose) -> Option<GrabPoint> {
        let side = usize::try_from(self.side).ok().and_then(|index| Side::BOTH.get(index).copied());
        let id = self.base().instance_id().to_i64() as u64;
        self.enabled.then_some(GrabPoint { id, pose, side, follows_aim: self.follows_aim })
    }

    pub(crate) fn with_id(id: u64) -> Option<Gd<Self>> {
        Gd::try_from_instance_id(InstanceId::try_from_i64(id as i64)?).ok()
    }
}
