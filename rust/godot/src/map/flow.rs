//! The entities that move what is in them: water, wind and jump pads.

use freerun_map::classes::Kind;
use freerun_map::flow::Flow;
use freerun_map::{Entity, Level};
use godot::classes::Area3D;
use godot::prelude::*;

use super::geometry::vector;
use crate::volumes::{FreerunPad, FreerunWater, FreerunWind};

/// The entity's node, without its geometry.
pub fn build(entity: &Entity, level: &Level) -> Gd<Area3D> {
    let flow = Flow::of(entity, level);
    match entity.kind {
        Kind::Water => {
            let mut water = FreerunWater::new_alloc();
            water.bind_mut().set_current(vector(flow.current));
            water.bind_mut().set_density(flow.density as f32);
            water.upcast()
        }
        Kind::Wind => {
            let mut wind = FreerunWind::new_alloc();
            wind.bind_mut().set_direction(vector(flow.direction));
            wind.bind_mut().set_speed(flow.speed as f32);
            wind.upcast()
        }
        _ => {
            let mut pad = FreerunPad::new_alloc();
            pad.bind_mut().set_direction(vector(flow.direction));
            pad.bind_mut().set_speed(flow.speed as f32);
            pad.bind_mut().set_arc_height(flow.arc_height as f32);
            pad.upcast()
        }
    }
}
