//! What a grapple needs to know of the player who holds it.

use glam::Vec3;

use crate::math::Pose;

#[derive(Clone, Copy)]
pub(crate) struct Holder {
    pub feet: Vec3,
    pub origin: Pose,
    /// How far the feet were moved in this tick while the player stayed where they were.
    pub shifted: Vec3,
    pub standing: bool,
    /// The trigger is the grapple's, and the view is not black.
    pub may_fire: bool,
    /// The grip is the rope's.
    pub may_reel: bool,
}
