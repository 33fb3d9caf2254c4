//! Which way things fall.

use glam::Vec3;

/// The direction of gravity at each place. Props fall as they would at the player's.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Down {
    /// The same everywhere.
    Along(Vec3),
    /// To the centre of a planet.
    Towards(Vec3),
    /// Out from the axis of a cylinder, which goes through `point` along the unit vector `axis`.
    Outward { point: Vec3, axis: Vec3 },
}

impl Down {
    /// A unit vector, or zero at a centre.
    pub fn at(self, place: Vec3) -> Vec3 {
        match self {
            Self::Along(direction) => direction,
            Self::Towards(centre) => centre - place,
            Self::Outward { point, axis } => (place - point).reject_from_normalized(axis),
        }
        .normalize_or_zero()
    }
}
