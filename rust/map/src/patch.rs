//! Quadratic Bezier patches to triangles.

use glam::{DVec2, DVec3};

use crate::brush::in_range;
use crate::read::SourcePatch;
use crate::{Bounds, Problem, Space, TextureId, limits};

/// Segments across each curved piece. One figure for all, so that patches meet without cracks.
pub(crate) const SEGMENTS: usize = 8;

/// A curved surface with no thickness, in the level's space.
#[derive(Clone, Debug, PartialEq)]
pub struct Patch {
    pub line: u32,
    pub texture: TextureId,
    pub vertices: Vec<PatchVertex>,
    /// Anticlockwise seen from the front.
    pub triangles: Vec<[usize; 3]>,
    pub bounds: Bounds,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PatchVertex {
    pub position: DVec3,
    pub normal: DVec3,
    /// In whole textures, unlike a face's pixels.
    pub uv: DVec2,
    /// The directions on the surface in which U and V grow.
    pub uv_directions: [DVec3; 2],
}

impl Patch {
    /// The most segments to a curve with which all these patches fit the limit on triangles.
    pub(crate) fn affordable_segments(sources: &[&SourcePatch]) -> usize {
        let triangles = |source: &SourcePatch, segments| {
            let [down, across] = grid(source, segments).map(|stations| stations.len() - 1);
            2 * down * across
        };
        let fits = |&segments: &usize| {
            let valid = sources.iter().filter(|source| has_odd_sides(source));
            valid.map(|source| triangles(source, segments)).sum::<usize>() <= limits::PATCH_TRIANGLES
        };
        [SEGMENTS, 6, 4, 3].into_iter().find(fits).unwrap_or(2)
    }

    pub(crate) fn build(source: &SourcePatch, segments: usize, space: Space) -> Result<Self, Problem> {
        let skipped = |why| Problem::warning(source.line, format!("skipped a degenerate patch: {why}"));
        if !has_odd_sides(source) {
            return Err(skipped("each side needs an odd number of control points, at least 3"));
        }
        if !source.points.iter().all(|&(point, uv)| in_range(point) && in_range(uv.extend(0.0))) {
            return Err(skipped("one of its points is out of range or not a number"));
        }

        let [down, across] = grid(source, segments);
        let vertices: Vec<_> =
            down.iter().flat_map(|&row| across.iter().map(move |&column| vertex(source, row, column, space))).collect();
        let width = across.len();
        let triangles: Vec<_> = (0..vertices.len() - width)
            .filter(|corner| corner % width < width - 1)
            .flat_map(|at| [[at, at + width, at + 1], [at + 1, at + width, at + width + 1]])
            .filter(|triangle| {
                let [a, b, c] = triangle.map(|corner| vertices[corner].position);
                (b - a).cross(c - a).length() > 1e-10
            })
            .collect();
        let bounds = Bounds::around(vertices.iter().map(|vertex| vertex.position))
            .filter(|_| !triangles.is_empty())
            .ok_or_else(|| skipped("it has no area"))?;
        Ok(Self { line: source.line, texture: source.texture, vertices, triangles, bounds })
    }
}

/// A place along one direction: a piece's first control point, and how far through that piece.
type Station = (usize, f64);

fn has_odd_sides(source: &SourcePatch) -> bool {
    [source.rows, source.columns].iter().all(|&side| side >= 3 && side % 2 == 1)
}

/// Where to sample, down and across.
fn grid(source: &SourcePatch, segments: usize) -> [Vec<Station>; 2] {
    let (rows, columns) = (source.rows, source.columns);
    [
        stations(source, [rows, columns], [columns, 1], segments),
        stations(source, [columns, rows], [1, columns], segments),
    ]
}

/// Where to sample in the direction that has `count` control points, `stride` apart.
fn stations(
    source: &SourcePatch,
    [count, lines]: [usize; 2],
    [stride, line_stride]: [usize; 2],
    segments: usize,
) -> Vec<Station> {
    let mut stations = vec![(0, 0.0)];
    for first in (0..count - 1).step_by(2) {
        let controls = |line: usize| [0, 1, 2].map(|step| source.points[(first + step) * stride + line * line_stride]);
        let chord = |[start, _, end]: [(DVec3, DVec2); 3]| (end.0 - start.0, end.1 - start.1);
        let first_chord = chord(controls(0));
        // The length of a pipe needs one segment; a taper or a twist needs them all.
        let is_extrusion = (0..lines).map(controls).all(|line @ [start, middle, end]| {
            middle.0.abs_diff_eq(start.0.midpoint(end.0), 1e-3)
                && middle.1.abs_diff_eq(start.1.midpoint(end.1), 1e-4)
                && chord(line).0.abs_diff_eq(first_chord.0, 1e-3)
                && chord(line).1.abs_diff_eq(first_chord.1, 1e-4)
        });
        let segments = if is_extrusion { 1 } else { segments };
        stations.extend((1..=segments).map(|step| (first, step as f64 / segments as f64)));
    }
    stations
}

fn vertex(source: &SourcePatch, row: Station, column: Station, space: Space) -> PatchVertex {
    let weights = |t: f64| [(1.0 - t) * (1.0 - t), 2.0 * t * (1.0 - t), t * t];
    let slopes = |t: f64| [2.0 * (t - 1.0), 2.0 - 4.0 * t, 2.0 * t];
    let blend = |down: [f64; 3], across: [f64; 3]| {
        let mut sum = (DVec3::ZERO, DVec2::ZERO);
        for (i, down) in down.iter().enumerate() {
            for (j, across) in across.iter().enumerate() {
                let (point, uv) = source.points[(row.0 + i) * source.columns + column.0 + j];
                sum = (sum.0 + point * (down * across), sum.1 + uv * (down * across));
            }
        }
        (space.point(sum.0), sum.1)
    };
    let (position, uv) = blend(weights(row.1), weights(column.1));
    // Slopes vanish at a cone's tip, so they are taken just inside the piece.
    let [s, t] = [row.1, column.1].map(|share| share.clamp(1e-4, 1.0 - 1e-4));
    let (down, uv_down) = blend(slopes(s), weights(t));
    let (across, uv_across) = blend(weights(s), slopes(t));
    let mirror = uv_down.perp_dot(uv_across).signum();
    PatchVertex {
        position,
        normal: down.cross(across).normalize_or(DVec3::Y),
        uv,
        uv_directions: [
            (down * uv_across.y - across * uv_down.y) * mirror,
            (across * uv_down.x - down * uv_across.x) * mirror,
        ],
    }
}
