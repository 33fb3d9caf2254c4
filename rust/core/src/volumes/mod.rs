//! Water, wind and jump pads: regions of the world that act on the player and on props.
//!
//! Their geometry is worked out here and not by an engine's areas. Those report a tick late, miss what is fast, and
//! can't say where a surface is.

mod hull;
mod mesh;
mod pad;
mod props;
mod region;
mod sensor;
mod water;

use std::sync::Arc;

use glam::{Affine3A, Vec3};

pub use self::pad::{Flight, Pad};
pub use self::props::{LooseProp, PropSenses, Pushed};
pub use self::region::{Bounds, Region, Shape};
pub(crate) use self::sensor::Medium;
pub use self::sensor::Volumes;
pub(crate) use self::water::{Immersion, dragged};

/// What a volume does. Its vectors are in the world's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    /// The player swims in it, and props float.
    Water {
        /// In m/s.
        current: Vec3,
        /// In kg/m³.
        density: f32,
    },
    /// Air that moves at this velocity.
    Wind(Vec3),
    /// It launches what touches it.
    Pad(Pad),
}

/// A region at its place in the world.
#[derive(Clone, Debug)]
pub struct Volume {
    /// The engine's own number for it.
    pub id: u64,
    /// What it does.
    pub effect: Effect,
    region: Arc<Region>,
    /// In this tick and the two before.
    transforms: [Affine3A; 3],
    to_local: Affine3A,
    bounds: Bounds,
    dt: f32,
}

impl Volume {
    /// One that is at rest. A transform that flattens it, or is not finite, leaves it empty.
    pub fn new(id: u64, effect: Effect, region: Region, transform: Affine3A) -> Self {
        let (to_local, bounds) = (transform.inverse(), region.bounds().transformed(transform));
        Self { id, effect, region: Arc::new(region), transforms: [transform; 3], to_local, bounds, dt: 0.0 }
    }

    /// Gives it other shapes.
    pub fn reshape(&mut self, region: Region) {
        self.bounds = region.bounds().transformed(self.transforms[0]);
        self.region = Arc::new(region);
    }

    /// To be called once a tick, with where it is now. What it holds moves along with it.
    pub fn advance(&mut self, transform: Affine3A, dt: f32) {
        let [last, before, _] = self.transforms;
        (self.transforms, self.dt) = ([transform, last, before], dt);
        if transform != last {
            (self.to_local, self.bounds) = (transform.inverse(), self.region.bounds().transformed(transform));
        }
    }

    /// Rather than wind or a pad.
    pub fn is_water(&self) -> bool {
        matches!(self.effect, Effect::Water { .. })
    }

    /// In the world.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Whether a point of the world is inside.
    pub fn contains(&self, point: Vec3) -> bool {
        self.bounds.is_near(point, 1e-3) && self.crosses(point, point + Vec3::X * 1e-4)
    }

    /// Where a line from `inside` along the unit `direction` last leaves it.
    pub fn exit(&self, inside: Vec3, direction: Vec3) -> Option<Vec3> {
        let mut furthest = 0.0_f32;
        self.spans(inside, direction, &mut |_, leave| furthest = furthest.max(leave));
        (furthest > 0.0).then(|| inside + direction * furthest)
    }

    /// Calls `visit` with each stretch of the line `origin + t * direction` that is inside, as its least and most `t`.
    fn spans(&self, origin: Vec3, direction: Vec3, visit: &mut dyn FnMut(f32, f32)) {
        self.region.spans(self.to_local.transform_point3(origin), self.to_local.transform_vector3(direction), visit);
    }

    fn crosses(&self, from: Vec3, to: Vec3) -> bool {
        let (mut crosses, length) = (false, from.distance(to));
        if let Some(direction) = (to - from).try_normalize().or(Some(Vec3::X)).filter(|_| length.is_finite()) {
            self.spans(from, direction, &mut |enter, leave| crosses |= enter <= length && leave >= 0.0);
        }
        crosses
    }

    /// The lesser of two ticks' motion, so that being put somewhere else, as by an origin shift, is none.
    fn velocity_at(&self, point: Vec3) -> Vec3 {
        if self.transforms[0] == self.transforms[1] {
            return Vec3::ZERO;
        }
        let local = self.to_local.transform_point3(point);
        let [now, last, before] = self.transforms.map(|transform| transform.transform_point3(local));
        let step = if now.distance(last) < last.distance(before) { now - last } else { last - before };
        Some(step / self.dt).filter(|velocity| velocity.is_finite()).unwrap_or_default()
    }
}

/// The velocity of the air at a point. Winds that overlap add up.
fn wind_at(volumes: &[Volume], point: Vec3) -> Vec3 {
    let blowing = volumes.iter().filter_map(|volume| match volume.effect {
        Effect::Wind(velocity) if volume.contains(point) => Some(velocity),
        _ => None,
    });
    blowing.sum()
}

/// What wind adds in `dt` to a body's `velocity`, which closes on the wind's speed at `rate` a second.
///
/// It acts only along the wind, and never slows. Still air has no drag here, so a breeze must not brake a swing.
pub(crate) fn blown(velocity: Vec3, wind: Vec3, rate: f32, dt: f32) -> Vec3 {
    let Some(direction) = wind.try_normalize() else { return Vec3::ZERO };
    direction * (wind - velocity).dot(direction).max(0.0) * (1.0 - (-rate * dt).exp())
}
