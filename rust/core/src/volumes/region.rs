//! A union of shapes, and where a line runs inside it.

use glam::{Affine3A, BVec3, Vec3};

use super::hull;
use super::mesh::Mesh;

/// How far a half-space's bounds reach, in metres.
const HORIZON: f32 = 2000.0;
/// A line this near to a face that it runs along is inside. So one on the seam of two shapes is in both.
const SEAM: f32 = 1e-4;

/// A solid about its own origin. Round ones stand along Y.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields are those of Godot's shapes")]
pub enum Shape {
    /// Of this size.
    Box(Vec3),
    /// Of this radius.
    Sphere(f32),
    /// `height` includes the caps.
    Capsule { radius: f32, height: f32 },
    /// Flat at both ends.
    Cylinder { radius: f32, height: f32 },
    /// The convex hull of these points.
    Hull(Vec<Vec3>),
    /// A closed surface, with three corners for each triangle.
    Mesh(Vec<Vec3>),
    /// All that is behind a plane.
    HalfSpace { normal: Vec3, distance: f32 },
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// Its least corner.
    pub min: Vec3,
    /// The opposite one.
    pub max: Vec3,
}

impl Bounds {
    const EMPTY: Self = Self { min: Vec3::MAX, max: Vec3::MIN };

    fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| Self { min: all.min.min(point), max: all.max.max(point) })
    }

    /// Whether it holds nothing.
    pub fn is_empty(self) -> bool {
        !(self.min.cmplt(self.max).all() && self.size().is_finite())
    }

    /// Along each axis.
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// Its middle.
    pub fn center(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// Whether `point` is within `reach` of it along every axis.
    pub fn is_near(self, point: Vec3, reach: f32) -> bool {
        point.cmpge(self.min - reach).all() && point.cmple(self.max + reach).all()
    }

    pub(super) fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|bits| {
            Vec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), self.max, self.min)
        })
    }

    pub(super) fn transformed(self, by: Affine3A) -> Self {
        if self.is_empty() || !by.inverse().is_finite() {
            return Self::EMPTY;
        }
        Self::around(self.corners().map(|corner| by.transform_point3(corner)))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
    pub normal: Vec3,
    pub distance: f32,
}

#[derive(Clone, Debug)]
enum Part {
    Convex(Vec<Plane>),
    Ball { center: Vec3, radius: f32 },
    Cylinder { radius: f32, half_height: f32 },
    Mesh(Mesh),
}

/// The space that some shapes fill.
#[derive(Clone, Debug)]
pub struct Region {
    /// Each with the transform into its own space.
    parts: Vec<(Affine3A, Part)>,
    bounds: Bounds,
}

impl Region {
    /// Shapes that enclose nothing, or are not finite, are left out.
    pub fn new(shapes: &[(Affine3A, Shape)]) -> Self {
        let (mut parts, mut corners) = (Vec::new(), Vec::new());
        for (transform, shape) in shapes {
            let bounds = bounds_of(shape).transformed(*transform);
            if !bounds.is_empty() {
                corners.extend([bounds.min, bounds.max]);
                parts.extend(parts_of(shape).into_iter().map(|part| (transform.inverse(), part)));
            }
        }
        Self { parts, bounds: Bounds::around(corners) }
    }

    /// In its own space.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// In m³, to within a few percent.
    pub fn volume(&self) -> f32 {
        const LINES: usize = 12;
        let (mut length, cell) = (0.0, self.bounds.size() / LINES as f32);
        for index in 0..LINES * LINES {
            let place = Vec3::new((index % LINES) as f32 + 0.5, 0.0, (index / LINES) as f32 + 0.5);
            let mut spans = Vec::new();
            self.spans(self.bounds.min + cell * place, Vec3::Y, &mut |enter, leave| spans.push([enter, leave]));
            spans.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
            // Where shapes overlap, only the first counts.
            let mut reached = 0.0_f32;
            for [enter, leave] in spans {
                length += (leave - enter.max(reached)).max(0.0);
                reached = reached.max(leave);
            }
        }
        if self.parts.is_empty() { 0.0 } else { (length * cell.x * cell.z).min(self.bounds.size().element_product()) }
    }

    pub(super) fn spans(&self, origin: Vec3, direction: Vec3, visit: &mut dyn FnMut(f32, f32)) {
        for (to_part, part) in &self.parts {
            let line =
                Line { origin: to_part.transform_point3(origin), direction: to_part.transform_vector3(direction) };
            if !(line.origin.is_finite() && line.direction.is_finite()) {
                continue;
            }
            let span = match *part {
                Part::Convex(ref planes) => line.clip(Line::WHOLE, planes),
                Part::Ball { center, radius } => Line { origin: line.origin - center, ..line }.within(radius),
                Part::Cylinder { radius, half_height } => {
                    let ends = [Vec3::Y, Vec3::NEG_Y].map(|normal| Plane { normal, distance: half_height });
                    let from_above = Line { origin: line.origin.with_y(0.0), direction: line.direction.with_y(0.0) };
                    from_above.within(radius).and_then(|span| line.clip(span, &ends))
                }
                Part::Mesh(ref mesh) => {
                    mesh.spans(line.origin, line.direction, visit);
                    None
                }
            };
            span.into_iter().for_each(|[enter, leave]| visit(enter, leave));
        }
    }
}

fn bounds_of(shape: &Shape) -> Bounds {
    let half = match *shape {
        Shape::Box(size) => size / 2.0,
        Shape::Sphere(radius) => Vec3::splat(radius),
        Shape::Capsule { radius, height } | Shape::Cylinder { radius, height } => {
            Vec3::new(radius, height / 2.0, radius)
        }
        Shape::Hull(ref points) | Shape::Mesh(ref points) if points.iter().all(|point| point.is_finite()) => {
            return Bounds::around(points.iter().copied());
        }
        Shape::HalfSpace { normal, distance } if normal.is_finite() && distance.is_finite() => Vec3::splat(HORIZON),
        _ => Vec3::ZERO,
    };
    Bounds { min: -half, max: half }
}

fn parts_of(shape: &Shape) -> Vec<Part> {
    match *shape {
        Shape::Box(size) => {
            let sides = |axis: Vec3| [axis, -axis].map(|normal| Plane { normal, distance: size.dot(axis) / 2.0 });
            vec![Part::Convex(Vec3::AXES.into_iter().flat_map(sides).collect())]
        }
        Shape::Sphere(radius) => vec![Part::Ball { center: Vec3::ZERO, radius }],
        Shape::Capsule { radius, height } => {
            let half_height = (height / 2.0 - radius).max(0.0);
            let cap = |end: Vec3| Part::Ball { center: end * half_height, radius };
            vec![Part::Cylinder { radius, half_height }, cap(Vec3::Y), cap(Vec3::NEG_Y)]
        }
        Shape::Cylinder { radius, height } => vec![Part::Cylinder { radius, half_height: height / 2.0 }],
        Shape::Hull(ref points) => hull::planes(points).map(Part::Convex).into_iter().collect(),
        Shape::Mesh(ref corners) => vec![Part::Mesh(Mesh::new(corners))],
        Shape::HalfSpace { normal, distance } => vec![Part::Convex(vec![Plane { normal, distance }])],
    }
}

#[derive(Clone, Copy)]
struct Line {
    origin: Vec3,
    direction: Vec3,
}

impl Line {
    const WHOLE: [f32; 2] = [-1e9, 1e9];

    /// The part of a span that is behind every plane, by Cyrus-Beck clipping.
    fn clip(self, [mut enter, mut leave]: [f32; 2], planes: &[Plane]) -> Option<[f32; 2]> {
        for plane in planes {
            let (height, climb) = (plane.normal.dot(self.origin) - plane.distance, plane.normal.dot(self.direction));
            if climb.abs() < 1e-5 * self.direction.length() {
                (height <= SEAM).then_some(())?;
            } else if climb > 0.0 {
                leave = leave.min(-height / climb);
            } else {
                enter = enter.max(-height / climb);
            }
        }
        (enter <= leave).then_some([enter, leave])
    }

    /// The span that is within `radius` of the origin.
    fn within(self, radius: f32) -> Option<[f32; 2]> {
        let pace = self.direction.length_squared();
        if pace < 1e-12 {
            return (self.origin.length() <= radius).then_some(Self::WHOLE);
        }
        let nearest = -self.origin.dot(self.direction) / pace;
        let half = ((radius * radius - (self.origin + self.direction * nearest).length_squared()) / pace).sqrt();
        half.is_finite().then_some([nearest - half, nearest + half])
    }
}
