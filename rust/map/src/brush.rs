//! A brush's planes to a closed convex solid.

use std::ops::Range;

use glam::DVec3;

use crate::hull::{Cutter, Flaw, Plane};
use crate::projection::Alignment;
use crate::read::{SourceBrush, SourceFace};
use crate::{Bounds, Problem, Projection, Space, TextureId, limits};

/// TrenchBroom snaps a plane's points to whole units within this, on load.
const SNAP: f64 = 1e-3;
/// Cutting leaves less noise than this on a vertex that lies on the grid.
const NOISE: f64 = 1e-6;

/// A closed convex solid, in the level's space.
#[derive(Clone, Debug, PartialEq)]
pub struct Brush {
    pub line: u32,
    pub vertices: Vec<DVec3>,
    pub faces: Vec<Face>,
    pub bounds: Bounds,
    corners: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Face {
    /// Outward, of unit length.
    pub normal: DVec3,
    pub texture: TextureId,
    pub projection: Projection,
    corners: Range<usize>,
}

impl Brush {
    /// A face's indices into `vertices`, anticlockwise seen from outside.
    pub fn corners(&self, face: &Face) -> &[usize] {
        &self.corners[face.corners.clone()]
    }

    pub fn points(&self, face: &Face) -> impl ExactSizeIterator<Item = DVec3> {
        self.corners(face).iter().map(|&corner| self.vertices[corner])
    }

    /// The mean of a face's corners.
    pub fn middle(&self, face: &Face) -> DVec3 {
        self.points(face).sum::<DVec3>() / face.corners.len() as f64
    }

    /// A face's triangles as indices into `vertices`, anticlockwise seen from outside.
    pub fn triangles(&self, face: &Face) -> impl Iterator<Item = [usize; 3]> {
        let corners = self.corners(face);
        corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]])
    }
}

/// What became of one brush of the file.
#[derive(Default)]
pub(crate) struct Built {
    pub brush: Option<Brush>,
    /// In map units and axes.
    pub volume: f64,
    pub bounds: Option<Bounds>,
    pub problems: Vec<Problem>,
}

/// In order, and the same on any number of threads.
pub(crate) fn build_all(sources: &[&SourceBrush], space: Space, threads: usize) -> Vec<Built> {
    /// Fewer are done before a thread has started.
    const LEAST_SHARE: usize = 256;
    let build = |share: &[&SourceBrush]| {
        let mut builder = BrushBuilder::default();
        share.iter().map(|source| builder.build(source, space)).collect::<Vec<_>>()
    };
    let mut shares = sources.chunks(sources.len().div_ceil(threads.max(1)).max(LEAST_SHARE));
    let first = shares.next().unwrap_or_default();
    std::thread::scope(|scope| {
        let others: Vec<_> = shares.map(|share| scope.spawn(|| build(share))).collect();
        let mut all = build(first);
        for other in others {
            all.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        all
    })
}

#[derive(Default)]
struct BrushBuilder {
    cutter: Cutter,
    planes: Vec<Plane>,
    /// For each plane, the face that it came from.
    sources: Vec<usize>,
}

impl BrushBuilder {
    fn build(&mut self, source: &SourceBrush, space: Space) -> Built {
        let mut built = Built::default();
        match self.try_build(source, space, &mut built) {
            Ok(brush) => built.brush = Some(brush),
            Err(why) => {
                built.problems.push(Problem::warning(source.line, format!("skipped a degenerate brush: {why}")))
            }
        }
        built
    }

    fn try_build(&mut self, source: &SourceBrush, space: Space, built: &mut Built) -> Result<Brush, &'static str> {
        if !source.faces.iter().flat_map(|face| face.points).all(in_range) {
            return Err("one of its points is out of range or not a number");
        }
        // Working beside the brush keeps every digit for its shape, wherever it stands.
        let anchor = source.faces.first().ok_or("it has no faces")?.points[0].round();
        self.planes.clear();
        self.sources.clear();
        for (index, face) in source.faces.iter().enumerate() {
            if let Some(plane) = plane_of(face, anchor) {
                self.planes.push(plane);
                self.sources.push(index);
            }
        }
        let dropped_a_face = self.planes.len() < source.faces.len();
        let hull = self.cutter.intersect(&self.planes).map_err(|flaw| match flaw {
            Flaw::Open if dropped_a_face => "it is open, since one face's points lie in a line",
            Flaw::Open => "it is open on one side, so a face is missing",
            Flaw::NoVolume => "it is flat or inside out, and has no volume",
        })?;

        let mut vertices: Vec<_> = hull.vertices.iter().map(|&vertex| snap(vertex, NOISE) + anchor).collect();
        let bounds = Bounds::around(vertices.iter().copied()).ok_or("it has no corners")?;
        (built.volume, built.bounds) = (hull.volume(), Some(bounds));
        for vertex in &mut vertices {
            *vertex = space.point(*vertex);
        }

        let faces = hull.polygons.iter().map(|polygon| {
            let face = &source.faces[self.sources[polygon.plane]];
            let normal = self.planes[polygon.plane].normal;
            let projection = face.alignment.projection(normal, space).or_else(|| {
                let message = "reset a face's texture alignment, which is out of range or not a number";
                built.problems.push(Problem::warning(face.line, message));
                Alignment::PLAIN.projection(normal, space)
            });
            Face {
                normal: Space::direction(normal),
                texture: face.texture,
                projection: projection.unwrap_or_default(),
                corners: polygon.corners.clone(),
            }
        });
        Ok(Brush {
            line: source.line,
            vertices,
            faces: faces.collect(),
            bounds: Bounds { min: space.point(bounds.min), max: space.point(bounds.max) },
            corners: hull.corners.clone(),
        })
    }
}

pub(crate) fn in_range(point: DVec3) -> bool {
    point.abs().cmple(DVec3::splat(limits::COORDINATE)).all()
}

fn snap(point: DVec3, within: f64) -> DVec3 {
    let whole = point.round();
    DVec3::select((point - whole).abs().cmplt(DVec3::splat(within)), whole, point)
}

/// `None` if the face's points lie in a line.
fn plane_of(face: &SourceFace, anchor: DVec3) -> Option<Plane> {
    const MIN_SINE: f64 = 1e-10;
    let [first, second, third] = face.points.map(|point| snap(point - anchor, SNAP));
    let (along, across) = (third - first, second - first);
    let normal = along.cross(across);
    let length = normal.length();
    (length > MIN_SINE * along.length() * across.length()).then(|| {
        let normal = normal / length;
        Plane { normal, distance: normal.dot(first) }
    })
}
