//! Spreads walkers sideways. Each lane is a track of its own, measured by its own length, so the
//! outside of a turn is walked no faster than the inside.

use std::sync::Arc;

use glam::{FloatExt, Vec3};

use crate::fit::{Fit, TerrainProbe};
use crate::profile;
use crate::section::Section;
use crate::topology::Span;
use crate::track::Track;

const LANES_PER_SIDE: usize = 4;
/// Metres sideways per metre forwards, where a street narrows.
const TAPER: f32 = 0.35;
/// Metres over which a change of width is eased.
const EASE: f32 = 0.75;
/// Metres over which a lane's slope becomes its node's.
const SLOPE_EASE: f32 = 0.5;
/// The share of a turn's radius that its inside lanes may take.
const INSIDE: f32 = 0.5;
const SIGNS: [f32; 2] = [-1.0, 1.0];

/// The room on one side of an edge, sample by sample.
#[derive(Clone, Debug)]
pub struct Shoulder {
    widths: Vec<f32>,
    /// Every few samples, with that sample's index.
    sections: Arc<[(usize, Section)]>,
    spacing: f32,
}

fn right_of(direction: Vec3) -> Vec3 {
    direction.cross(Vec3::Y).normalize_or_zero()
}

impl Shoulder {
    /// Left, then right.
    pub async fn measure_both(fit: &Fit, terrain_probe: &mut TerrainProbe<'_>) -> [Self; 2] {
        [Self::measure(fit, SIGNS[0], terrain_probe).await, Self::measure(fit, SIGNS[1], terrain_probe).await]
    }

    async fn measure(fit: &Fit, sign: f32, terrain_probe: &mut TerrainProbe<'_>) -> Self {
        let mut shoulder =
            Self { widths: vec![0.0; fit.samples.len()], sections: Arc::default(), spacing: fit.spacing };
        if terrain_probe.clearance.spread > 0.0 && fit.fault.is_none() {
            shoulder.probe(fit, sign, terrain_probe).await;
            shoulder.narrow_inside_turns(fit, sign);
            let reach = shoulder.reach();
            profile::erode(&mut shoulder.widths, reach);
            profile::taper(&mut shoulder.widths, TAPER * fit.spacing);
        }
        shoulder
    }

    fn reach(&self) -> usize {
        profile::samples_in(EASE, self.spacing).min(self.widths.len() - 1)
    }

    async fn probe(&mut self, fit: &Fit, sign: f32, terrain_probe: &mut TerrainProbe<'_>) {
        let (spread, gap) = (terrain_probe.clearance.spread, terrain_probe.gap());
        let spoke = |at: usize| (fit.samples[at].position, right_of(fit.samples[at].direction) * sign);
        // Probes fan out round the outside of a turn, so their tips count too.
        let apart = |a: usize, b: usize| {
            let ((from, from_out), (to, to_out)) = (spoke(a), spoke(b));
            from.distance(to).max((from + from_out * spread).distance(to + to_out * spread))
        };
        let last = fit.samples.len() - 1;
        self.widths.fill(spread);
        let mut sections: Vec<(usize, Section)> = Vec::new();
        for at in 0..=last {
            if sections.last().is_some_and(|(before, _)| at < last && apart(*before, at + 1) <= gap) {
                continue;
            }
            terrain_probe.pacer.pause().await;
            let (feet, outwards) = spoke(at);
            let section = Section::measure(terrain_probe, feet, outwards, fit.grounded);
            if let Some((before, previous)) = sections.last() {
                let (feet_before, outwards_before) = spoke(*before);
                let parts = (apart(*before, at) / gap).ceil().min(64.0);
                let mut least = previous.width.min(section.width);
                for share in (1..parts as usize).map(|part| part as f32 / parts) {
                    terrain_probe.pacer.pause().await;
                    let outwards = outwards_before.lerp(outwards, share).normalize_or_zero();
                    least = least.min(
                        Section::measure(terrain_probe, feet_before.lerp(feet, share), outwards, fit.grounded).width,
                    );
                }
                self.widths[*before..=at].iter_mut().for_each(|width| *width = width.min(least));
            }
            sections.push((at, section));
        }
        self.sections = sections.into();
    }

    /// The ground's height above the centre line's, in the lane at `share` of the width.
    fn rises(&self, share: f32) -> Vec<f32> {
        let mut rises = vec![0.0; self.widths.len()];
        for ((from, near), (to, far)) in self.sections.iter().zip(self.sections.iter().skip(1)) {
            for (at, rise) in (*from..).zip(&mut rises[*from..=*to]) {
                let offset = share * self.widths[at];
                *rise = near.rise(offset).lerp(far.rise(offset), (at - from) as f32 / (to - from) as f32);
            }
        }
        profile::smooth(&mut rises, self.reach());
        rises
    }

    /// A lane beyond a turn's centre would run backwards.
    fn narrow_inside_turns(&mut self, fit: &Fit, sign: f32) {
        for (at, pair) in fit.samples.windows(2).enumerate() {
            let swing = (right_of(pair[1].direction) - right_of(pair[0].direction)) * sign;
            let run = (pair[1].position - pair[0].position).with_y(0.0);
            let steep = run.length() < 0.3 * fit.spacing;
            if steep || swing.dot(run) < 0.0 {
                let limit = if steep { 0.0 } else { INSIDE * run.length() / swing.length() };
                for width in &mut self.widths[at..at + 2] {
                    *width = width.min(limit);
                }
            }
        }
    }

    /// Makes the shoulder start and end at the given widths, running parallel to the centre line.
    fn meet(&mut self, ends: [f32; 2]) {
        let (reach, last) = (self.reach(), self.widths.len() - 1);
        let step = TAPER * self.spacing;
        for (at, width) in self.widths.iter_mut().enumerate() {
            let limit = |end: f32, away: usize| end + step * away.saturating_sub(reach) as f32;
            *width = width.min(limit(ends[0], at)).min(limit(ends[1], last - at));
        }
        profile::smooth(&mut self.widths, reach);
    }
}

/// For each side, the width at each node that all the shoulders which meet there can keep to.
pub fn node_widths(nodes: usize, spans: &[Span], shoulders: &[&[Shoulder; 2]]) -> [Vec<f32>; 2] {
    [0, 1].map(|side| {
        let mut widths = vec![f32::INFINITY; nodes];
        for (span, shoulder) in spans.iter().zip(shoulders) {
            let (along, reach) = (&shoulder[side].widths, shoulder[side].reach());
            widths[span.from] = widths[span.from].min(profile::least(&along[..=reach]));
            widths[span.to] = widths[span.to].min(profile::least(&along[along.len() - 1 - reach..]));
        }
        // A short edge can't widen much, so a narrow node narrows its neighbours too.
        let mut settled = false;
        while !settled {
            settled = true;
            for (span, shoulder) in spans.iter().zip(shoulders) {
                let shoulder = &shoulder[side];
                let free = (shoulder.widths.len() - 1).saturating_sub(2 * shoulder.reach());
                let gain = TAPER * shoulder.spacing * free as f32;
                for (near, far) in [(span.from, span.to), (span.to, span.from)] {
                    if widths[near] > widths[far] + gain {
                        widths[near] = widths[far] + gain;
                        settled = false;
                    }
                }
            }
        }
        widths
    })
}

/// From left to right. The middle one is the centre line. `end_widths` are each side's, at the two nodes.
pub fn tracks(fit: &Fit, shoulders: &[Shoulder; 2], end_widths: [[f32; 2]; 2], spread: bool) -> Vec<Track> {
    let mut shoulders = shoulders.clone();
    shoulders.iter_mut().zip(end_widths).for_each(|(shoulder, ends)| shoulder.meet(ends));
    let per_side = if spread { LANES_PER_SIDE } else { 0 };
    let ends = [fit.samples[0].direction, fit.samples[fit.samples.len() - 1].direction];
    let rights: Vec<Vec3> = fit.samples.iter().map(|sample| right_of(sample.direction)).collect();
    let positions = || fit.samples.iter().map(|sample| sample.position);
    let centre: [Vec<Vec3>; 2] = [positions().collect(), positions().rev().collect()];
    (0..=2 * per_side)
        .map(|lane| {
            let side = usize::from(lane > per_side);
            let shoulder = &shoulders[side];
            let share = lane.abs_diff(per_side) as f32 / LANES_PER_SIDE as f32;
            let rises = shoulder.rises(share);
            let mut points: Vec<Vec3> = (0..rights.len())
                .map(|at| {
                    let aside = rights[at] * SIGNS[side] * share * shoulder.widths[at];
                    fit.samples[at].position + aside.with_y(rises[at])
                })
                .collect();
            ease_slope(&mut points, &centre[0], ends[0], fit);
            points.reverse();
            ease_slope(&mut points, &centre[1], -ends[1], fit);
            points.reverse();
            Track::through(&points, ends)
        })
        .collect()
}

/// Bends the first heights so that the lane sets off along `direction`, as the `centre` line does.
fn ease_slope(points: &mut [Vec3], centre: &[Vec3], direction: Vec3, fit: &Fit) {
    let level = direction.with_y(0.0).length();
    if level < 0.3 {
        return;
    }
    let count = profile::samples_in(SLOPE_EASE, fit.spacing).min(points.len() / 2);
    let (mut run, mut centre_run) = (0.0, 0.0);
    for at in 1..count {
        run += (points[at] - points[at - 1]).with_y(0.0).length();
        let t = at as f32 / count as f32;
        centre_run += (centre[at] - centre[at - 1]).with_y(0.0).length();
        // In the air the centre line's own climb is smooth already, and a straight ramp through its bend would kink it.
        let slope =
            if fit.grounded { direction.y / level } else { (centre[at].y - centre[0].y) / centre_run.max(1e-6) };
        let straight_on = points[0].y + run * slope;
        points[at].y = straight_on.lerp(points[at].y, t * t * (3.0 - 2.0 * t));
    }
}
