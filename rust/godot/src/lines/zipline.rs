use freerun_core::lines::{Path, Style};
use glam::Vec3;
use godot::classes::notify::Node3DNotification;
use godot::classes::{IPath3D, Material, Path3D};
use godot::prelude::*;

use super::cable::{Cable, Description, LineNode};
use super::look::Pattern;
use crate::convert::ToGlam;
use crate::hands::FreerunHand;
use crate::support::strings;

/// A curve is followed in pieces that turn by about this many degrees, and up to 2 to this power between two points.
const PIECE_DEGREES: f32 = 1.0;
const PIECE_STAGES: i32 = 6;
/// In radians (30°).
const SHARP_CORNER: f32 = 0.52;

/// A line that a player grips and rides, by gravity, by motor or hand over hand.
///
/// It follows its [member Path3D.curve]. Until that has two points, it runs straight to [member end]. It has no
/// collision, and may be moved in play.
#[derive(GodotClass)]
#[class(tool, init, base = Path3D)]
pub struct FreerunZipline {
    /// While off, it can't be gripped, and drops whoever hangs from it.
    #[export]
    #[var(set)]
    #[init(val = true)]
    enabled: bool,
    /// Where a line with no curve ends, in this node's own space.
    #[export]
    #[var(set)]
    #[init(val = Vector3::new(0.0, -2.0, -12.0))]
    end: Vector3,
    /// The rider is brought up to this speed, uphill too. If negative, it runs towards the start. At 0 it has no motor.
    #[export(range = (-40.0, 40.0, 0.1, suffix = "m/s"))]
    #[var(set)]
    motor_speed: f32,
    /// A faster rider is braked to this speed.
    #[export(range = (0.0, 60.0, 0.1, or_greater, suffix = "m/s"))]
    #[var(set)]
    #[init(val = Style::ZIPLINE.max_speed)]
    max_speed: f32,
    /// How quickly a sliding hand slows. Above gravity it holds on any slope, for a rope to cross hand over hand.
    #[export(range = (0.0, 30.0, 0.01, or_greater, suffix = "m/s²"))]
    #[var(set)]
    #[init(val = Style::ZIPLINE.friction)]
    friction: f32,
    /// The rider is braked before each end, and hangs there. Otherwise they fly off it.
    #[export]
    #[var(set)]
    stops_at_ends: bool,
    /// Draws the line. Turn it off to draw your own.
    #[export]
    #[var(set)]
    #[init(val = true)]
    show_mesh: bool,
    /// Replaces the banded material. U counts metres along the line.
    #[export]
    #[var(set)]
    material: Option<Gd<Material>>,

    cable: Cable,
    base: Base<Path3D>,
}

#[godot_api]
impl IPath3D for FreerunZipline {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE {
            let handler = self.base().callable("_on_freerun_curve_changed");
            if !self.base().is_connected("curve_changed", &handler) {
                self.base_mut().connect("curve_changed", &handler);
            }
        }
        self.follow(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let description = self.describe();
        let fault = description.fault().map(|fault| format!("It can't be gripped: {fault}."));
        let is_sharp = Path::new(description.points).is_some_and(|path| path.sharpest_corner() > SHARP_CORNER);
        let sharp = "The curve has a sharp corner, which jolts a rider. Round it with the point's handles.";
        let slow = "The motor can't be faster than Max Speed.";
        let others = [(is_sharp, sharp), (self.motor_speed.abs() > self.max_speed, slow)];
        strings(fault.as_deref().into_iter().chain(others.into_iter().filter(|it| it.0).map(|it| it.1)))
    }
}

#[godot_api]
impl FreerunZipline {
    /// `hand` has closed on the line.
    #[signal]
    fn gripped(hand: Gd<FreerunHand>);

    /// `hand` has left the line.
    #[signal]
    fn let_go(hand: Gd<FreerunHand>);

    /// `hand` slides at `speed`, in m/s. It comes about ten times a second, and with 0 when the sliding is over.
    #[signal]
    fn slid(hand: Gd<FreerunHand>, speed: f32);

    /// `hand` has come to the far end, or else to the start.
    #[signal]
    fn end_reached(hand: Gd<FreerunHand>, is_far_end: bool);

    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        self.enabled = enabled;
        self.changed();
    }

    #[func]
    fn set_end(&mut self, end: Vector3) {
        self.end = end;
        self.changed();
    }

    #[func]
    fn set_motor_speed(&mut self, speed: f32) {
        self.motor_speed = speed;
        self.changed();
    }

    #[func]
    fn set_max_speed(&mut self, speed: f32) {
        self.max_speed = speed;
        self.changed();
    }

    #[func]
    fn set_friction(&mut self, friction: f32) {
        self.friction = friction;
        self.changed();
    }

    #[func]
    fn set_stops_at_ends(&mut self, stops: bool) {
        self.stops_at_ends = stops;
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

    /// Internal: handles [signal Path3D.curve_changed].
    #[func]
    fn _on_freerun_curve_changed(&mut self) {
        self.changed();
    }
}

impl FreerunZipline {
    /// Whether it runs to `end`, for want of a curve.
    pub(super) fn is_straight(&self) -> bool {
        self.base().get_curve().is_none_or(|curve| curve.get_point_count() < 2)
    }
}

impl LineNode for FreerunZipline {
    fn cable(&mut self) -> &mut Cable {
        &mut self.cable
    }

    fn describe(&self) -> Description {
        let points = match self.base().get_curve().filter(|_| !self.is_straight()) {
            Some(curve) => {
                let points = curve.tessellate_ex().max_stages(PIECE_STAGES).tolerance_degrees(PIECE_DEGREES).done();
                points.as_slice().iter().map(|point| point.glam()).collect()
            }
            None => vec![Vec3::ZERO, self.end.glam()],
        };
        let Self { friction, motor_speed, max_speed, stops_at_ends, enabled, .. } = *self;
        Description {
            points,
            style: Style { friction, motor_speed, max_speed, stops_at_ends, ..Style::ZIPLINE },
            enabled,
            pattern: self.show_mesh.then_some(Pattern { color: [96, 102, 114], yellow: 6 }),
            material: self.material.clone(),
        }
    }
}
