//! Lays one edge on the ground, and shortens its handles until a walker clears the level.

use glam::Vec3;

use crate::curve::{Curve, MIN_HANDLE, Sample};
use crate::job::Pacer;
use crate::joint::Joint;
use crate::problem::ProblemKind;
use crate::profile;
use crate::terrain::{Capsule, Clearance, Terrain, ground_beside};

/// What is left of a handle after each try.
const SHORTEN: f32 = 0.7;
/// Metres over which stairs are evened into a ramp.
const STAIR_REACH: f32 = 0.5;
/// Metres. Cracks in the floor up to this wide are stepped across.
const CRACK: f32 = 0.3;
/// Metres added to the radius, for what lies between two probes.
const MARGIN: f32 = 0.03;

/// An edge's centre line.
#[derive(Debug)]
pub struct Fit {
    pub samples: Vec<Sample>,
    pub spacing: f32,
    pub handles: [f32; 2],
    /// Whether the heights come from the ground.
    pub grounded: bool,
    /// What is still wrong, and at which sample.
    pub fault: Option<(ProblemKind, usize)>,
}

pub struct TerrainProbe<'a> {
    pub clearance: Clearance,
    pub terrain: &'a mut dyn Terrain,
    pub pacer: &'a Pacer,
    /// False for flyers, and in a level with no ground under any node.
    pub needs_ground: bool,
}

impl TerrainProbe<'_> {
    pub async fn fit(&mut self, joints: [&Joint; 2]) -> Fit {
        let chord = joints[0].position.distance(joints[1].position);
        let shortest = MIN_HANDLE.min(chord / 4.0);
        let mut handles = joints.map(|joint| match joint.handle {
            Some(drawn) => drawn.min(chord * 0.4).max(shortest),
            None => self.clearance.smoothing.min(chord / 4.0).max(shortest),
        });
        loop {
            let fit = self.lay(joints, handles).await;
            let Some((ProblemKind::Blocked | ProblemKind::NoGround, at)) = fit.fault else {
                return fit;
            };
            // Each handle pushes the curve off the chord; blame the one that pushes more just there.
            let along = at as f32 / fit.samples.len() as f32;
            let heading = (joints[1].position - joints[0].position).normalize_or_zero();
            let push =
                |end: usize| joints[end].direction.cross(heading).length() * handles[end] * [1.0 - along, along][end];
            let culprit = (0..2).filter(|&end| handles[end] > shortest).max_by(|&a, &b| push(a).total_cmp(&push(b)));
            match culprit {
                Some(end) if push(end) > 1e-3 => handles[end] = (handles[end] * SHORTEN).max(shortest),
                _ => return fit,
            }
        }
    }

    /// The capsule to probe with, and the way from the feet to its centre.
    pub fn probe(&self) -> (Capsule, Vec3) {
        let (body, centre) = self.clearance.body();
        let radius = body.radius + MARGIN;
        (Capsule { radius, height: body.height.max(2.0 * radius) }, centre)
    }

    /// Metres between two tries of the capsule, at most, for `MARGIN` to cover what lies between.
    pub fn gap(&self) -> f32 {
        2.0 * (2.0 * self.clearance.radius * MARGIN).sqrt()
    }

    /// The ground within a step of `near`.
    pub fn ground(&mut self, near: Vec3) -> Option<f32> {
        let step = self.clearance.step_height;
        let (from, depth) = (near + Vec3::Y * step, 2.0 * step);
        self.terrain.ground(from, depth).or_else(|| ground_beside(self.terrain, from, depth))
    }

    async fn lay(&mut self, joints: [&Joint; 2], handles: [f32; 2]) -> Fit {
        let ends = joints.map(|joint| Sample { position: joint.position, direction: joint.direction });
        let curve = Curve::new(ends, handles);
        let (mut samples, spacing) = curve.samples();
        let last = samples.len() - 1;
        let mut fault = None;
        let mut grounded = false;
        if self.needs_ground {
            match self.heights(&samples, spacing, joints).await {
                Ok(heights) => {
                    grounded = true;
                    for (sample, height) in samples.iter_mut().zip(heights) {
                        sample.position.y = height;
                    }
                }
                Err(found) => fault = Some(found),
            }
        }
        if fault.is_none() {
            fault = self.first_blocked(&samples, spacing).await.map(|at| (ProblemKind::Blocked, at));
        }
        let fault = fault.or_else(|| curve.hairpin().map(|end| (ProblemKind::Hairpin, end * last)));
        Fit { samples, spacing, handles, grounded, fault }
    }

    async fn first_blocked(&mut self, samples: &[Sample], spacing: f32) -> Option<usize> {
        let ((capsule, centre), last) = (self.probe(), samples.len() - 1);
        for at in (0..last).step_by(profile::samples_in(self.gap(), spacing).max(1)).chain([last]) {
            self.pacer.pause().await;
            if self.terrain.overlaps(capsule, samples[at].position + centre) {
                return Some(at);
            }
        }
        None
    }

    /// Follows the ground from one node to the other, so that it takes the stairs between them and stays
    /// under a bridge.
    async fn heights(
        &mut self,
        samples: &[Sample],
        spacing: f32,
        joints: [&Joint; 2],
    ) -> Result<Vec<f32>, (ProblemKind, usize)> {
        let last = samples.len() - 1;
        if let Some(end) = joints.iter().position(|joint| !joint.grounded) {
            return Err((ProblemKind::NoGround, end * last));
        }
        let (capsule, centre) = self.probe();
        let mut height = joints[0].position.y;
        let mut heights = vec![height];
        let mut footing = 0;
        for (at, sample) in samples.iter().enumerate().skip(1) {
            self.pacer.pause().await;
            if let Some(found) = self.ground(sample.position.with_y(height)) {
                (height, footing) = (found, at);
            } else if (at - footing) as f32 * spacing > CRACK {
                let edge = samples[footing].position.with_y(height);
                let walled = self.terrain.overlaps(capsule, edge + centre);
                return Err((if walled { ProblemKind::Blocked } else { ProblemKind::NoGround }, footing));
            }
            heights.push(height);
        }
        if (height - joints[1].position.y).abs() > self.clearance.step_height {
            return Err((ProblemKind::NoGround, last));
        }
        heights[last] = joints[1].position.y;
        profile::smooth(&mut heights, profile::samples_in(STAIR_REACH, spacing));
        Ok(heights)
    }
}
