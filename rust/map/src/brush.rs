//! A brush's planes to a closed convex solid.

use std::ops::Range;
use std::sync::mpsc;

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

/// Builds, in order, each brush that `read` hands over: as it comes, or meanwhile on a second thread.
pub(crate) fn build_while<T>(
    space: Space,
    uses_thread: bool,
    read: impl FnOnce(&mut dyn FnMut(SourceBrush)) -> T,
) -> (T, Vec<Built>) {
    const BATCH: usize = 64;
    let (mut builder, mut built) = (BrushBuilder::default(), Vec::new());
    let mut build = |source: SourceBrush| built.push(builder.build(&source, space));
    if !uses_thread {
        return (read(&mut build), built);
    }
    let result = std::thread::scope(|scope| {
        let (sender, batches) = mpsc::channel::<Vec<SourceBrush>>();
        scope.spawn(|| batches.into_iter().flatten().for_each(build));
        let mut batch = Vec::with_capacity(BATCH);
        let result = read(&mut |source| {
            batch.push(source);
            if batch.len() == BATCH {
                _ = sender.send(std::mem::replace(&mut batch, Vec::with_capacity(BATCH)));
            }
        });
        _ = sender.send(batch);
        result
    });
    (result, built)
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
