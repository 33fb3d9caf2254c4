//! How a texture lies on a face.

use glam::{DVec2, DVec3};

use crate::Space;

/// A face's texture alignment as the file gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Alignment {
    /// The Valve formats' U and V. Without them, they follow from the normal and `rotation`.
    pub axes: Option<[DVec3; 2]>,
    pub offset: DVec2,
    pub rotation: f64,
    pub scale: DVec2,
}

impl Alignment {
    pub const PLAIN: Self = Self { axes: None, offset: DVec2::ZERO, rotation: 0.0, scale: DVec2::ONE };

    /// `None` if the numbers are not finite, or so large that texture coordinates would not be.
    pub fn projection(&self, map_normal: DVec3, space: Space) -> Option<Projection> {
        const MAX_VALUE: f64 = 1e15;
        let [u, v] = self.axes.unwrap_or_else(|| standard_axes(map_normal, self.rotation));
        let per_metre = |axis: DVec3, scale: f64| {
            let scale = if scale == 0.0 { 1.0 } else { scale };
            Space::direction(axis) * (space.units_per_metre / scale)
        };
        let (u, v) = (per_metre(u, self.scale.x), per_metre(v, self.scale.y));
        let usable = [u, v, self.offset.extend(0.0)].iter().all(|part| part.length() < MAX_VALUE);
        usable.then_some(Projection { u, v, offset: self.offset })
    }
}

fn standard_axes(normal: DVec3, degrees: f64) -> [DVec3; 2] {
    // Rounding must not break the tie on a 45° face.
    const TIE: f64 = 1e-9;
    let size = normal.abs();
    let (s, t) = if size.z + TIE >= size.x.max(size.y) {
        (DVec3::X, DVec3::NEG_Y)
    } else if size.x + TIE >= size.y {
        (DVec3::Y, DVec3::NEG_Z)
    } else {
        (DVec3::X, DVec3::NEG_Z)
    };
    let (sin, cos) = degrees.to_radians().sin_cos();
    [s * cos - t * sin, s * sin + t * cos]
}

/// Takes a point of the level to pixels of the texture, with V running down the image.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Projection {
    pub u: DVec3,
    pub v: DVec3,
    pub offset: DVec2,
}

impl Projection {
    pub fn pixel(&self, point: DVec3) -> DVec2 {
        DVec2::new(point.dot(self.u), point.dot(self.v)) + self.offset
    }
}
