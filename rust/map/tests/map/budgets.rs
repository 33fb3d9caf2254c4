//! Limits on what is built from a file that is itself within the limits.

use freerun_map::collision::{Piece, Shape};
use freerun_map::mesh::Look;
use freerun_map::{Level, Options, limits};
use glam::Vec3;

use crate::text::*;

/// Curved both ways everywhere.
fn bumpy_patch(side: usize) -> String {
    let point =
        |row: usize, column: usize| format!("( {} {} {} 0 0 ) ", row * 8, column * 8, (row % 2 + column % 2) * 8);
    let rows: String =
        (0..side).map(|row| format!("( {})\n", (0..side).map(|at| point(row, at)).collect::<String>())).collect();
    format!("{{\npatchDef2\n{{\nwall\n( {side} {side} 0 0 0 )\n(\n{rows})\n}}\n}}\n")
}

fn scattered(count: i32, apart: i32) -> impl Iterator<Item = String> {
    (0..count)
        .map(move |index| [index % 100 * apart, index / 100 * apart])
        .map(|[x, y]| block([x, y, 0], [x + 8, y + 8, 8], "wall"))
}

#[test]
fn patches_are_coarsened_to_fit_and_the_level_still_opens() {
    let small = read(world(&bumpy_patch(21)));
    assert_eq!((small.entities[0].patches[0].triangles.len(), small.problems.len()), (100 * 128, 0));
    let large = read(world(&bumpy_patch(181)));
    assert_eq!(large.entities[0].patches[0].triangles.len(), 90 * 90 * 72);
    assert!(large.problems[0].message.contains("6 segments, not 8"), "{:?}", large.problems);
}

#[test]
fn the_most_patches_that_can_be_read_fit_the_limit() {
    let pieces = limits::PATCH_POINTS / 4;
    assert!(pieces * 2 * 2 * 2 <= limits::PATCH_TRIANGLES);
}

#[test]
fn scattered_brushes_do_not_get_a_body_each() {
    let level = read(world(&scattered(3000, 2048).collect::<String>()));
    let cells = level.collision(&level.entities[0], false, 32.0);
    assert!((limits::BODIES_PER_ENTITY / 4..=limits::BODIES_PER_ENTITY).contains(&cells.len()), "{}", cells.len());
    assert_eq!(cells.iter().map(|cell| cell.hulls.len()).sum::<usize>(), 3000);
}

#[test]
fn even_named_entities_share_bodies_in_the_end() {
    let named = scattered(4200, 8).map(|brush| entity("func_detail", &[("targetname", "a")], &brush));
    let sharers = read(named.collect::<String>()).sharers();
    assert_eq!(sharers.iter().filter(|&&shares| shares).count(), 4200 - limits::OWN_BODIES);
}

#[test]
fn links_that_multiply_are_refused() {
    let text = entity("relay", &[("targetname", "a"), ("target", "a")], "").repeat(2000);
    let problem = Level::read(text.as_bytes(), &Options::default()).unwrap_err();
    assert!(problem.message.contains("too many links"), "{problem}");
}

#[test]
fn pieces_hold_every_shape_once() {
    let level = read(world(&(scattered(100, 8).collect::<String>() + &bumpy_patch(5))));
    let world = &level.entities[0];
    let shapes = |piece| {
        let bodies = level.bodies(&[world], world.position, false, 1000.0, piece);
        let (mut hulls, mut triangles) = (Vec::new(), Vec::new());
        for body in &bodies {
            assert!(body.shapes.len() <= piece.hulls);
            for (offset, shape) in &body.shapes {
                match shape {
                    Shape::Hull(_) => hulls.push(offset.to_string()),
                    Shape::Triangles(corners) => {
                        assert!(corners.len() / 3 <= piece.triangles);
                        triangles.extend(corners.chunks(3).map(|triangle| format!("{triangle:?}")));
                    }
                }
            }
        }
        hulls.sort();
        triangles.sort();
        (hulls, triangles)
    };
    let whole = shapes(Piece::WHOLE);
    assert_eq!((whole.0.len(), whole.1.len()), (100, 512));
    assert_eq!(shapes(Piece { hulls: 7, triangles: 50 }), whole);
}

#[test]
fn a_split_surface_has_the_same_triangles() {
    let level = read(world(&bumpy_patch(5)));
    let whole = level.chunks(&level.entities[0], &[Look::default()], 1000.0).remove(0).surfaces.remove(&0).unwrap();
    let corners = |surface: &freerun_map::mesh::Surface| -> Vec<(Vec3, Vec3, f32)> {
        let corner = |at: usize| (surface.positions[at], surface.normals[at], surface.tangents[at * 4]);
        surface.indices.iter().map(|&index| corner(index as usize)).collect()
    };
    let parts = whole.clone().split(40);
    assert!(parts.len() > 7 && parts.iter().all(|part| part.positions.len() <= 40));
    assert_eq!(parts.iter().flat_map(corners).collect::<Vec<_>>(), corners(&whole));
}

#[test]
fn a_level_is_the_same_with_a_second_thread() {
    let flat = block([0; 3], [8, 8, 0], "wall");
    let text: String = scattered(900, 8).map(|brush| entity("func_detail", &[], &(brush + &flat))).collect();
    let [one, two] =
        [false, true].map(|uses_thread| Level::read(text.as_bytes(), &Options { uses_thread, ..Options::default() }));
    assert!(one.is_ok() && one == two);
}
