//! What stands where on an endless jittered grid.

use std::f32::consts::TAU;

use glam::{DVec2, I64Vec2};

/// A square of the grid, by its X and Z indices.
pub type Cell = I64Vec2;

/// The rules of a field. Places are horizontal, and measured from the field's own origin, however far that has been
/// shifted; that is why they are in `f64`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    /// Another seed gives another field.
    pub seed: u64,
    /// The side of a cell, in metres.
    pub spacing: f64,
    /// From 0, each thing in the middle of its cell, to 1, anywhere in it.
    pub jitter: f64,
    /// The share of cells that hold a thing.
    pub density: f64,
    /// Nothing stands this near the origin.
    pub clearing: f64,
    /// Sizes run from `1 - size_variation` to `1 + size_variation`.
    pub size_variation: f32,
    /// Gives each thing a random heading.
    pub turn: bool,
}

/// Where and how one thing stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// X and Z, in metres.
    pub place: DVec2,
    /// Radians about Y.
    pub yaw: f32,
    /// A multiple of the model's size.
    pub size: f32,
}

impl Layout {
    /// The cell that holds `place`.
    pub fn cell_at(&self, place: DVec2) -> Cell {
        // No place in a game is this far out, and sums of cells can't overflow from here.
        const FARTHEST: DVec2 = DVec2::splat(1e15);
        (place / self.spacing).round().max(-FARTHEST).min(FARTHEST).as_i64vec2()
    }

    /// The thing in `cell`, if it has one. The same layout and cell always give the same.
    pub fn placement(&self, cell: Cell) -> Option<Placement> {
        let key = split_mix(split_mix(split_mix(self.seed) ^ cell.x.cast_unsigned()) ^ cell.y.cast_unsigned());
        let [x, z, presence, yaw, size] =
            [0, 1, 2, 3, 4].map(|draw| (split_mix(key ^ draw) >> 11) as f64 / (1_u64 << 53) as f64);
        let place = (cell.as_dvec2() + (DVec2::new(x, z) - 0.5) * self.jitter) * self.spacing;
        (presence < self.density && place.length() >= self.clearing).then_some(Placement {
            place,
            yaw: if self.turn { yaw as f32 * TAU } else { 0.0 },
            size: 1.0 + (2.0 * size as f32 - 1.0) * self.size_variation,
        })
    }
}

/// SplitMix64. It is spelled out because games' worlds depend on it, so no library update may change it.
fn split_mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}
