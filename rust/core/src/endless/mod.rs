//! Worlds with no edge: a field of things that wraps round the player, and an origin that follows them.

mod layout;
mod pool;

use glam::{Vec3, Vec3Swizzles};

pub use self::layout::{Cell, Layout, Placement};
pub use self::pool::Pool;

/// The move that brings a player at `position` back near the origin, once they are over `distance` from it.
///
/// It is horizontal and a whole number of `step`s each way, so that tiled patterns stay put and shifts add up exactly.
pub fn origin_shift(position: Vec3, distance: f32, step: f32) -> Option<Vec3> {
    // With `distance` under one step, a shift could leave the player too far out on the other side.
    let is_far = position.xz().abs().max_element() > distance.max(step);
    let by = -(position.with_y(0.0) / step).round() * step;
    (is_far && step > 0.0 && by.is_finite()).then_some(by)
}
