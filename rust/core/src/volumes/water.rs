//! Where the water is along a vertical line, and what it does to a speed.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::{Effect, Volume};

/// Volumes that are stacked with a gap of less than this many metres are one body of water.
const GAP: f32 = 0.02;
/// At this speed, in m/s, drag takes twice the share that it takes of a slow one.
const DOUBLE_DRAG_SPEED: f32 = 5.0;

/// One unbroken stretch of water on a vertical line. Heights are from the line's origin.
#[derive(Clone, Copy, Debug)]
pub(super) struct Column {
    pub bottom: f32,
    pub top: f32,
    /// Its current, and the motion of its volumes.
    pub flow: Vec3,
    pub density: f32,
}

impl Column {
    /// The one that covers most of the `height` above `origin`. Where volumes overlap, their flows are averaged.
    pub fn at(volumes: &[Volume], origin: Vec3, up: Vec3, height: f32) -> Option<Self> {
        let mut spans = ArrayVec::<Self, 32>::new();
        // A little further, for a surface that lies in the next volume up.
        for volume in volumes.iter().filter(|volume| volume.bounds.is_near(origin, 3.0 * height)) {
            let Effect::Water { current, density } = volume.effect else { continue };
            volume.spans(origin, up, &mut |bottom, top| {
                let _ = spans.try_push(Self { bottom, top, flow: current + volume.velocity_at(origin), density });
            });
        }
        let weight: f32 = spans.iter().map(|span| span.covered(height)).sum();
        if weight <= 0.0 {
            return None;
        }
        let flow = spans.iter().map(|span| span.flow * span.covered(height)).sum::<Vec3>() / weight;
        let density = spans.iter().map(|span| span.density * span.covered(height)).sum::<f32>() / weight;

        spans.sort_unstable_by(|a, b| a.bottom.total_cmp(&b.bottom));
        let mut merged = ArrayVec::<Self, 32>::new();
        for span in spans {
            match merged.last_mut() {
                Some(last) if span.bottom <= last.top + GAP => last.top = last.top.max(span.top),
                _ => merged.push(Self { flow, density, ..span }),
            }
        }
        merged.into_iter().max_by(|a, b| a.covered(height).total_cmp(&b.covered(height)))
    }

    /// How many metres of the `height` above the origin are in it.
    pub fn covered(self, height: f32) -> f32 {
        (self.top.min(height) - self.bottom.max(0.0)).max(0.0)
    }
}

/// Whether a point is in any water.
pub(super) fn is_wet(volumes: &[Volume], point: Vec3) -> bool {
    volumes.iter().any(|volume| volume.is_water() && volume.contains(point))
}

/// How the player's body lies in water. The waterline is where the surface meets a body that floats at rest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Immersion {
    /// From the feet to the waterline.
    pub draught: f32,
    /// How far the waterline is under the surface. It is negative in the shallows.
    pub depth: f32,
    /// How far the water goes on below the waterline.
    pub below: f32,
    /// How much of the body up to the waterline is wet, from 0 to 1.
    pub share: f32,
    /// The water's velocity.
    pub flow: Vec3,
}

/// What is left of a velocity through water after `dt`. Slow motion loses `rate` of itself a second, and fast motion
/// more. It is the exact solution, so it is the same at every tick rate.
pub(crate) fn dragged(velocity: Vec3, rate: f32, dt: f32) -> Vec3 {
    let kept = (-rate * dt).exp();
    velocity * kept / (1.0 + velocity.length() / DOUBLE_DRAG_SPEED * (1.0 - kept))
}
