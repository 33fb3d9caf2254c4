//! A cross-section of one side of a route: how far a walker can step out, and the height of the ground on the way.

use glam::{FloatExt, Vec3};

use crate::fit::TerrainProbe;

/// Metres between samples of the ground, unless that would take more than `MAX_SAMPLES`.
const SPACING: f32 = 0.2;
const MAX_SAMPLES: f32 = 16.0;
/// The steepest bank that lanes spread onto, as a rise per metre. A higher kerb or ledge ends them too.
const MAX_SLOPE: f32 = 0.9;

#[derive(Debug)]
pub struct Section {
    pub width: f32,
    /// The ground's height above that under the centre line, from there outwards.
    rises: Vec<f32>,
    spacing: f32,
}

impl Section {
    pub fn measure(terrain_probe: &mut TerrainProbe, feet: Vec3, outwards: Vec3, grounded: bool) -> Self {
        let (capsule, centre) = terrain_probe.probe();
        let spread = terrain_probe.clearance.spread;
        // Most of the body, not just its middle, must be over the ground.
        let overhang = terrain_probe.clearance.radius / 2.0;
        let spacing = SPACING.max((spread + overhang) / MAX_SAMPLES);
        let mut width = spread * terrain_probe.terrain.sweep(capsule, feet + centre, outwards * spread);
        let mut rises = vec![0.0];
        if grounded {
            let middle = terrain_probe.ground(feet).unwrap_or(feet.y);
            let mut height = middle;
            for sample in 1..=((width + overhang) / spacing - 1e-3).ceil() as usize {
                let found = terrain_probe.ground((feet + outwards * spacing * sample as f32).with_y(height));
                let Some(found) = found.filter(|found| (found - height).abs() <= MAX_SLOPE * spacing) else {
                    width = (spacing * (sample - 1) as f32 - overhang).clamp(0.0, width);
                    break;
                };
                height = found;
                rises.push(height - middle);
            }
        }
        Self { width, rises, spacing }
    }

    /// At `offset` metres from the centre line.
    pub fn rise(&self, offset: f32) -> f32 {
        let place = offset / self.spacing;
        let at = |index: usize| self.rises[index.min(self.rises.len() - 1)];
        at(place as usize).lerp(at(place as usize + 1), place.fract())
    }
}
