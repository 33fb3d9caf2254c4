use godot::classes::INode3D;
use godot::prelude::*;

use super::membership::PARTS;
use crate::support::warnings;

/// The part of a held scene that collides and hits: a capsule from this node along its -Z.
///
/// Put one in a [member FreerunHand.held_scene], or below a RigidBody3D that the player picks up. In a held scene, a
/// child named `Trail`, as in `addons/freerun/sword.tscn`, is drawn behind fast strokes.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct FreerunBlade {
    /// From this node to the tip.
    #[export(range = (0.05, 3.0, 0.01, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.8)]
    length: f32,
    /// Half the blade's thickness.
    #[export(range = (0.01, 0.3, 0.005, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.02)]
    radius: f32,
    base: Base<Node3D>,
}

#[derive(Clone, Copy)]
pub struct BladeSize {
    pub length: f32,
    pub radius: f32,
}

#[godot_api]
impl INode3D for FreerunBlade {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings([(self.size().is_none(), "The length must be from 0.05 to 3 m and the radius from 0.01 to 0.3 m.")])
    }
}

#[godot_api]
impl FreerunBlade {
    #[func]
    fn set_length(&mut self, length: f32) {
        self.length = length;
        PARTS.advance();
    }

    #[func]
    fn set_radius(&mut self, radius: f32) {
        self.radius = radius;
        PARTS.advance();
    }
}

impl FreerunBlade {
    /// `None` if it is out of range.
    pub(crate) fn size(&self) -> Option<BladeSize> {
        let Self { length, radius, .. } = *self;
        ((0.05..=3.0).contains(&length) && (0.01..=0.3).contains(&radius)).then_some(BladeSize { length, radius })
    }
}
