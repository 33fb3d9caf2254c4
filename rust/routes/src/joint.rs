//! Where and which way walkers pass each node. Every edge at a node shares that one direction,
//! which is what makes any pair of them join smoothly.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use crate::fit::TerrainProbe;
use crate::graph::Graph;
use crate::terrain::ground_beside;
use crate::topology::Span;

/// Metres. A node this far above the ground still stands on it.
const SNAP_DEPTH: f32 = 4.0;
/// Metres ahead and behind over which the ground's slope is measured: a few stairs.
const SLOPE_REACH: f32 = 0.3;
/// The cosine between a joint and one of its edges below which a better direction is sought.
const AGAINST: f32 = -0.2;
const DIRECTIONS_TRIED: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joint {
    /// On the ground, if there is any.
    pub position: Vec3,
    /// The direction of travel; a unit vector.
    pub direction: Vec3,
    /// The designer's handle length.
    pub(crate) handle: Option<f32>,
    pub(crate) grounded: bool,
    /// The direction before it was tilted to the ground.
    heading: Vec3,
}

/// `earlier` gives a node, by its key, as it was drawn and placed in an earlier bake of the same level.
pub async fn joints(
    graph: &Graph,
    spans: &[Span],
    earlier: impl Fn(u64) -> Option<(Vec3, Joint)>,
    probe: &mut TerrainProbe<'_>,
) -> Vec<Joint> {
    let (clearance, pacer, terrain) = (probe.clearance, probe.pacer, &mut *probe.terrain);
    let mut ground = |at: Vec3, depth: f32| {
        let lift = clearance.step_height;
        let from = (!clearance.fly && at.is_finite()).then_some(at + Vec3::Y * lift)?;
        match (terrain.ground(from, lift + depth), ground_beside(terrain, from, lift + depth)) {
            (Some(below), Some(beside)) if beside - below > lift => Some(beside),
            (below, beside) => below.or(beside),
        }
    };
    let mut joints = Vec::with_capacity(graph.nodes.len());
    for node in &graph.nodes {
        pacer.pause().await;
        joints.push(match earlier(node.key) {
            Some((drawn_at, joint)) if drawn_at == node.position => joint,
            _ => {
                let floor = ground(node.position, SNAP_DEPTH);
                let position = node.position.with_y(floor.unwrap_or(node.position.y));
                Joint { position, direction: Vec3::NEG_Z, handle: None, grounded: floor.is_some(), heading: Vec3::ZERO }
            }
        });
    }

    let mut headings = vec![[Vec::new(), Vec::new()]; joints.len()];
    for span in spans {
        pacer.pause().await;
        let heading = (joints[span.to].position - joints[span.from].position).normalize_or_zero();
        headings[span.to][0].push(heading);
        headings[span.from][1].push(heading);
    }

    for ((joint, node), [entries, exits]) in joints.iter_mut().zip(&graph.nodes).zip(headings) {
        pacer.pause().await;
        let drawn = node.handle.and_then(Vec3::try_normalize);
        joint.handle = drawn.and(node.handle).map(Vec3::length);
        let heading = drawn.unwrap_or_else(|| automatic(&entries, &exits));
        if std::mem::replace(&mut joint.heading, heading) == heading {
            continue;
        }
        joint.direction = heading;
        if joint.grounded {
            let level = joint.direction.with_y(0.0).normalize_or(Vec3::NEG_Z);
            let [behind, ahead] = [-SLOPE_REACH, SLOPE_REACH]
                .map(|reach| ground(joint.position + level * reach, clearance.step_height).unwrap_or(joint.position.y));
            joint.direction = level.with_y((ahead - behind) / (2.0 * SLOPE_REACH)).normalize();
        }
    }
    joints
}

/// Halfway between the ways in and the ways out, unless that would send an edge off backwards.
fn automatic(entries: &[Vec3], exits: &[Vec3]) -> Vec3 {
    let mean = |headings: &[Vec3]| headings.iter().sum::<Vec3>().normalize_or_zero();
    let worst =
        |direction: &Vec3| entries.iter().chain(exits).map(|heading| heading.dot(*direction)).fold(1.0, f32::min);
    let sum = mean(entries) + mean(exits);
    let halfway = (sum.length() > 0.01).then(|| sum.normalize());
    if let Some(halfway) = halfway.filter(|halfway| worst(halfway) >= AGAINST) {
        return halfway;
    }
    (0..DIRECTIONS_TRIED)
        .map(|step| Quat::from_rotation_y(step as f32 * TAU / DIRECTIONS_TRIED as f32) * Vec3::NEG_Z)
        .chain(halfway)
        .max_by(|a, b| worst(a).total_cmp(&worst(b)))
        .unwrap_or(Vec3::NEG_Z)
}
