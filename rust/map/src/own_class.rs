//! What the reader must know of a class that the user's project builds.

use glam::DVec3;

use crate::{Bounds, Brush, Entity};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct OwnClass {
    /// It has a full definition, and takes nothing from a built-in class of its name. Otherwise only its node is replaced.
    pub is_defined: bool,
    /// Its node is a plain static body with no script, so its brushes may be treated as the world's are.
    pub is_fixed: bool,
    pub pivot: Pivot,
    /// Its brushes are not drawn.
    pub is_unseen: bool,
    /// Keys that hold where the map gives none.
    pub defaults: Vec<(String, String)>,
}

/// Where a brush entity's node stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pivot {
    /// The middle of its origin brush, or else of its bounds.
    #[default]
    OriginBrush,
    Centre,
    Min,
    Max,
    /// The mean of its faces' corners.
    Average,
    /// Its `origin` key, or else the middle of its bounds.
    OriginKey,
    /// That far from the middle of its bounds.
    OriginKeyOffset,
    LevelOrigin,
    /// It has no node: its brushes join the world.
    MergeIntoWorld,
    /// Qodot's average: its `origin` key, or else the mean of each brush's own average.
    BrushAverage,
}

impl Pivot {
    /// Each at its number in the settings.
    pub const ALL: [Self; 9] = [
        Self::OriginBrush,
        Self::Centre,
        Self::Min,
        Self::Max,
        Self::Average,
        Self::OriginKey,
        Self::OriginKeyOffset,
        Self::LevelOrigin,
        Self::MergeIntoWorld,
    ];

    /// `entity.position` must still be its `origin` key.
    pub(crate) fn place(self, entity: &Entity, origin_brush: Option<Bounds>) -> DVec3 {
        let Some(bounds) = entity.bounds().or(origin_brush) else { return entity.position };
        match self {
            Self::OriginBrush => origin_brush.unwrap_or(bounds).centre(),
            Self::Min => bounds.min,
            Self::Max => bounds.max,
            Self::Average if !entity.brushes.is_empty() => mean(entity.brushes.iter().flat_map(corners)),
            Self::OriginKey | Self::BrushAverage if entity.keys.get("origin").is_some() => entity.position,
            Self::BrushAverage if !entity.brushes.is_empty() => {
                mean(entity.brushes.iter().map(|brush| mean(corners(brush))))
            }
            Self::OriginKeyOffset => bounds.centre() + entity.position,
            Self::LevelOrigin | Self::MergeIntoWorld => DVec3::ZERO,
            Self::Centre | Self::Average | Self::BrushAverage | Self::OriginKey => bounds.centre(),
        }
    }
}

/// Once for each face that they are in.
fn corners(brush: &Brush) -> impl Iterator<Item = DVec3> {
    brush.faces.iter().flat_map(|face| brush.points(face))
}

fn mean(points: impl Iterator<Item = DVec3>) -> DVec3 {
    let (sum, count) = points.fold((DVec3::ZERO, 0.0), |(sum, count), point| (sum + point, count + 1.0));
    sum / count
}
