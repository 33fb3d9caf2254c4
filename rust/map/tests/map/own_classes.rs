//! Classes that the user's project builds.

use freerun_map::classes::Kind;
use freerun_map::{Level, Options, OwnClass, Pivot};
use glam::DVec3;

use crate::text::*;

fn read_with(class: &str, own: OwnClass, text: String) -> Level {
    let options = Options { own_classes: [(class.into(), own)].into(), ..Options::default() };
    Level::read(text.as_bytes(), &options).unwrap()
}

#[test]
fn each_pivot_is_where_its_name_says() {
    let brushes = block([0; 3], [32; 3], "wall").repeat(3) + &block([96; 3], [128; 3], "wall");
    let text = entity("a", &[("origin", "320 320 320")], &(brushes + &block([-64; 3], [0; 3], "origin")));
    let places = [-1.0, 2.0, 0.0, 4.0, 1.25, 10.0, 12.0, 0.0];
    for (pivot, place) in Pivot::ALL.into_iter().zip(places) {
        let level = read_with("a", OwnClass { pivot, ..OwnClass::default() }, text.clone());
        assert_eq!(level.entities[1].position, DVec3::splat(place), "{pivot:?}");
    }
}

#[test]
fn qodots_average_weighs_each_brush_alike() {
    let mut bevelled = box_planes([96.0; 3], [128.0; 3]);
    bevelled.push(plane(DVec3::splat(127.9), DVec3::ONE));
    let text = entity("a", &[], &(block([0; 3], [32; 3], "wall") + &brush(&bevelled, PLAIN)));
    let place = |pivot| read_with("a", OwnClass { pivot, ..OwnClass::default() }, text.clone()).entities[1].position.x;
    // The cube's 24 corners average 0.5 m, and the other's 30 average 3.6 m.
    assert!((place(Pivot::BrushAverage) - 2.05).abs() < 0.01 && (place(Pivot::Average) - 2.22).abs() < 0.01);
}

#[test]
fn a_definition_takes_nothing_from_the_built_in_class_and_keeps_its_liquid() {
    let own = OwnClass { is_defined: true, defaults: vec![("angle".into(), "-1".into())], ..OwnClass::default() };
    let level = read_with("trigger_kill", own, entity("trigger_kill", &[], &block([0; 3], [8; 3], "*lava")));
    let entity = &level.entities[1];
    assert_eq!((entity.kind, entity.is_drawn(), entity.brushes.len()), (Kind::Unknown, true, 1));
    assert!((entity.rotation * DVec3::NEG_Z).abs_diff_eq(DVec3::Y, 1e-9));
}

#[test]
fn entities_enter_after_their_targets_even_in_a_loop() {
    let relay = |name, target| entity("trigger_once", &[("targetname", name), ("target", target)], &cube(PLAIN));
    let text = [relay("a", "b"), relay("b", "c"), relay("c", "b"), entity("light", &[], "")].concat();
    assert_eq!(read(text).entering_order(), [vec![0, 4], vec![3, 2, 1]]);
}
