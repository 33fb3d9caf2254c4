//! The view: where tracking space sits, how the body follows the head, and when the view goes black.

pub(crate) mod crouch;
pub(crate) mod head;
mod interpolation;
mod rig;
pub(crate) mod roomscale;
pub(crate) mod torso;

pub use interpolation::Interpolation;
pub(crate) use rig::Rig;
