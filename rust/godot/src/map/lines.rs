//! The entities that a hand hangs from: ziplines and bars.

use freerun_map::classes::Kind;
use freerun_map::line::Line;
use freerun_map::{Entity, Level};
use godot::classes::{Curve3D, Marker3D};
use godot::prelude::*;

use super::geometry::vector;
use crate::lines::{FreerunBar, FreerunZipline};

/// One with no length has had its warning, and only marks its place.
pub fn build(entity: &Entity, level: &Level) -> Gd<Node3D> {
    let Some(line) = Line::of(entity, level) else { return Marker3D::new_alloc().upcast() };
    let mut node: Gd<Node3D>;
    if entity.kind == Kind::Bar {
        node = FreerunBar::new_alloc().upcast();
        node.set("length", &line.points[0].distance(line.points[1]).to_variant());
        node.set("swing_length", &line.swing_length.to_variant());
    } else {
        node = FreerunZipline::new_alloc().upcast();
        let mut curve = Curve3D::new_gd();
        line.points.iter().for_each(|&point| curve.add_point(vector(point)));
        node.set("curve", &curve.to_variant());
        node.set("motor_speed", &line.motor_speed.to_variant());
        node.set("max_speed", &line.max_speed.to_variant());
        node.set("stops_at_ends", &line.stops_at_ends.to_variant());
    }
    node.set("friction", &line.friction.to_variant());
    node
}
