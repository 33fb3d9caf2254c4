//! What in a level is worth heading for, or firing a hook at.

use freerun_core::world::World;
use freerun_map::classes::Kind;
use freerun_map::{Entity, Level};
use freerun_sim::scene::Surfaces;
use glam::Vec3;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Line};

use crate::Rules;
use crate::play::maneuver::Target;
use crate::play::stage::Stage;

/// A face's edges are moved this many metres inwards, where a foot or a hook has something to land on.
const INSET: f32 = 0.3;
/// From the feet to the hand of a player who hangs from a line.
const HANG: f32 = 2.05;

/// With the platform that it is on, if any.
type Edge = GeomWithData<Line<[f32; 3]>, Option<usize>>;

/// Line segments. Asking for the nearest to a random point favours what stands alone, such as a pillar or a beam.
pub struct Edges(RTree<Edge>);

impl Edges {
    /// Of the segment that is nearest to `probe`, the point that is nearest to `from`.
    pub fn nearest(&self, probe: Vec3, from: Vec3) -> Option<Target> {
        let edge = self.0.nearest_neighbor(probe.to_array())?;
        let (a, b) = (Vec3::from(edge.geom().from), Vec3::from(edge.geom().to));
        let share = ((from - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0);
        Some(Target { point: a.lerp(b, share), platform: edge.data })
    }
}

pub struct Landmarks {
    /// The rims of what can be stood on.
    pub floors: Edges,
    /// Those of what can be hooked.
    pub anchors: Edges,
    /// Where the feet go to use a line or a climbable face.
    pub holds: Edges,
    /// Pads, wind, water, and the triggers of platforms.
    pub volumes: Edges,
}

impl Landmarks {
    pub fn new(level: &Level, stage: &Stage, rules: &Rules) -> Self {
        let [mut floors, mut anchors, mut holds, mut volumes] = [(); 4].map(|()| Vec::new());
        let least_up = rules.tuning.max_slope.to_radians().cos() - 1e-3;
        for entity in level.solids() {
            let platform = stage.platforms.iter().position(|platform| platform.line == entity.line);
            let surfaces = Surfaces::of(entity);
            for (normal, corners) in faces(entity) {
                let is_floor = normal.y >= least_up;
                let uses = [
                    (&mut floors, is_floor),
                    (&mut anchors, surfaces.hook && rules.has_grapples),
                    (&mut holds, surfaces.climb && !is_floor),
                ];
                for (edges, _) in uses.into_iter().filter(|&(_, applies)| applies) {
                    edges.extend(rim(&corners).filter_map(|ends| edge(ends, platform)));
                }
            }
        }
        for line in stage.fixed.lines() {
            let Some(body) = stage.fixed.body(line.body) else { continue };
            let feet = |point: Vec3| body.pose.to_world(point) - Vec3::Y * HANG * rules.world_scale;
            holds.extend(line.path.points().windows(2).filter_map(|ends| edge([feet(ends[0]), feet(ends[1])], None)));
        }
        let flows = level.entities.iter().filter(|entity| matches!(entity.kind, Kind::Pad | Kind::Wind | Kind::Water));
        let flows = flows.flat_map(|entity| &entity.brushes).map(|brush| crate::play::zone::aabb(brush.bounds));
        for bounds in flows.chain(stage.triggers.iter().map(|trigger| trigger.zone.bounds)) {
            volumes.extend(edge([bounds.mins.y, bounds.maxs.y].map(|y| bounds.center().with_y(y)), None));
        }
        let [floors, anchors, holds, volumes] = [floors, anchors, holds, volumes].map(RTree::bulk_load).map(Edges);
        Self { floors, anchors, holds, volumes }
    }
}

fn edge([a, b]: [Vec3; 2], platform: Option<usize>) -> Option<Edge> {
    (a.distance_squared(b) > 1e-6).then(|| Edge::new(Line::new(a.to_array(), b.to_array()), platform))
}

/// Each face's normal and corners. A patch gives its triangles, which collide on both sides.
fn faces(entity: &Entity) -> impl Iterator<Item = (Vec3, Vec<Vec3>)> {
    let of_brushes = entity.brushes.iter().flat_map(|brush| {
        brush.faces.iter().map(|face| (face.normal.as_vec3(), brush.points(face).map(|it| it.as_vec3()).collect()))
    });
    let of_patches = entity.patches.iter().flat_map(|patch| {
        patch.triangles.iter().map(|triangle| {
            let [a, b, c] = triangle.map(|corner| patch.vertices[corner].position.as_vec3());
            ((b - a).cross(c - a).normalize_or_zero().abs(), vec![a, b, c])
        })
    });
    of_brushes.chain(of_patches)
}

fn rim(corners: &[Vec3]) -> impl Iterator<Item = [Vec3; 2]> {
    let middle = corners.iter().sum::<Vec3>() / corners.len() as f32;
    corners.iter().zip(corners.iter().cycle().skip(1)).map(move |(&a, &b)| {
        let along = (b - a).normalize_or_zero();
        let inwards = (middle - a).reject_from_normalized(along).clamp_length_max(INSET);
        let shortened = along * INSET.min(a.distance(b) * 0.4);
        [a + inwards + shortened, b + inwards - shortened]
    })
}
