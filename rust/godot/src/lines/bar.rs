use freerun_core::lines::Style;
use glam::Vec3;
use godot::classes::Material;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::cable::{Cable, Description, LineNode};
use super::look::Pattern;
use crate::hands::FreerunHand;
use crate::support::strings;

/// A bar that a player catches and swings on, like a short pendulum.
///
/// It lies along this node's X axis, with the node in its middle. It has no collision, and may be moved in play.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct FreerunBar {
    /// While off, it can't be gripped, and drops whoever hangs from it.
    #[export]
    #[var(set)]
    #[init(val = true)]
    enabled: bool,
    /// From end to end.
    #[export(range = (0.1, 10.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 2.0)]
    length: f32,
    /// The length of the pendulum. A longer one swings more slowly and further. At 0 the player hangs still.
    #[export(range = (0.0, 3.0, 0.01, suffix = "m"))]
    #[var(set)]
    #[init(val = Style::BAR.swing_length)]
    swing_length: f32,
    /// How quickly a hand that slides along it slows. Above gravity it holds on any slope.
    #[export(range = (0.0, 30.0, 0.01, or_greater, suffix = "m/s²"))]
    #[var(set)]
    #[init(val = Style::BAR.friction)]
    friction: f32,
    /// Draws the bar. Turn it off to draw your own.
    #[export]
    #[var(set)]
    #[init(val = true)]
    show_mesh: bool,
    /// Replaces the banded material. U counts metres along the bar.
    #[export]
    #[var(set)]
    material: Option<Gd<Material>>,

    cable: Cable,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for FreerunBar {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.follow(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        strings(self.describe().fault().map(|fault| format!("It can't be gripped: {fault}.")))
    }
}

#[godot_api]
impl FreerunBar {
    /// `hand` has closed on the bar.
    #[signal]
    fn gripped(hand: Gd<FreerunHand>);

    /// `hand` has left the bar.
    #[signal]
    fn let_go(hand: Gd<FreerunHand>);

    /// The player who hangs by `hand` has swung through their lowest point at `speed`, in m/s.
    #[signal]
    fn swung(hand: Gd<FreerunHand>, speed: f32);

    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        self.enabled = enabled;
        self.changed();
    }

    #[func]
    fn set_length(&mut self, length: f32) {
        self.length = length;
        self.changed();
    }

    #[func]
    fn set_swing_length(&mut self, length: f32) {
        self.swing_length = length;
        self.changed();
    }

    #[func]
    fn set_friction(&mut self, friction: f32) {
        self.friction = friction;
        self.changed();
    }

    #[func]
    fn set_show_mesh(&mut self, show: bool) {
        self.show_mesh = show;
        self.changed();
    }

    #[func]
    fn set_material(&mut self, material: Option<Gd<Material>>) {
        self.material = material;
        self.changed();
    }
}

impl LineNode for FreerunBar {
    fn cable(&mut self) -> &mut Cable {
        &mut self.cable
    }

    fn describe(&self) -> Description {
        let Self { friction, swing_length, enabled, .. } = *self;
        Description {
            points: [-0.5, 0.5].map(|end| Vec3::X * end * self.length).to_vec(),
            style: Style { friction, swing_length, ..Style::BAR },
            enabled,
            pattern: self.show_mesh.then_some(Pattern { color: [45, 48, 56], yellow: 14 }),
            material: self.material.clone(),
        }
    }
}
