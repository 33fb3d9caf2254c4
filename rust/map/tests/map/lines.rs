//! Ziplines and bars.

use freerun_harness::extremes::Extremes;
use freerun_map::Level;
use freerun_map::line::Line;
use glam::DVec3;

use crate::text::*;

fn corner(name: &str, origin: &str, target: &str) -> String {
    entity("path_corner", &[("targetname", name), ("origin", origin), ("target", target)], "")
}

fn level(class: &str, keys: &[(&str, &str)], more: &[String]) -> Level {
    read([world(&cube(PLAIN)), entity(class, keys, ""), more.concat()].concat())
}

/// The first entity's line, in the level's space.
fn points(level: &Level) -> Vec<DVec3> {
    let entity = &level.entities[1];
    Line::of(entity, level).unwrap().points.iter().map(|&point| entity.position + entity.rotation * point).collect()
}

fn sharpest_corner(points: &[DVec3]) -> f64 {
    points.windows(3).map(|it| (it[1] - it[0]).angle_between(it[2] - it[1]).to_degrees()).largest()
}

#[test]
fn a_zipline_curves_through_its_corners_unless_told_not_to() {
    let corners = [corner("a", "320 0 64", "b"), corner("b", "320 320 0", "")];
    for (smooth, sharpest) in [("1", 0.0..12.0), ("0", 80.0..95.0)] {
        let keys = [("origin", "0 0 128"), ("angle", "30"), ("target", "a"), ("smooth", smooth)];
        let level = level("freerun_zipline", &keys, &corners);
        let points = points(&level);
        assert!(level.problems.is_empty() && sharpest.contains(&sharpest_corner(&points)));
        for wanted in [[0.0, 4.0, 0.0], [0.0, 2.0, 10.0], [10.0, 0.0, 10.0]] {
            assert!(points.iter().any(|point| point.distance(wanted.into()) < 1e-6), "{wanted:?}");
        }
    }
}

#[test]
fn a_chain_that_comes_back_is_a_smooth_loop() {
    let corners = [corner("a", "320 0 0", "b"), corner("b", "320 320 0", "c"), corner("c", "0 320 0", "line")];
    let mut points = points(&level("freerun_zipline", &[("targetname", "line"), ("target", "a")], &corners));
    assert!(points[0].distance(points[points.len() - 1]) < 1e-9);
    points.push(points[1]);
    assert!(sharpest_corner(&points) < 6.0);
}

#[test]
fn a_bar_lies_across_its_angle() {
    let points = points(&level("freerun_bar", &[("origin", "0 0 96"), ("angle", "0"), ("length", "128")], &[]));
    // The map's +X, which it faces, is Godot's +Z.
    assert!(points.iter().all(|point| point.abs().distance(DVec3::new(2.0, 3.0, 0.0)) < 1e-6), "{points:?}");
}

#[test]
fn each_mistake_has_one_warning() {
    for (class, key, value, warning) in [
        ("freerun_zipline", "travel", "0 0 0", "has no length"),
        ("freerun_zipline", "target", "nothing", "missing target"),
        ("freerun_zipline", "target", "line", "has no length"),
        ("freerun_bar", "length", "0", "has no length"),
        ("freerun_bar", "swing", "-1", "ignored `swing`"),
        ("freerun_bar", "friction", "much", "not a number"),
    ] {
        let problems = level(class, &[("targetname", "line"), (key, value)], &[]).problems;
        assert!(problems.len() == 1 && problems[0].message.contains(warning), "{key} {value}: {problems:?}");
    }
}
