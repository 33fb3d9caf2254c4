//! Ziplines and bars for scenarios.

use std::sync::Arc;

use freerun_core::lines::{Line, Path, Style};
use freerun_core::math::Pose;
use freerun_sim::scene::{Scene, id_of};
use glam::Vec3;
use rapier3d::prelude::RigidBodyHandle;
use serde::Serialize;

use super::engine::Command;
use super::{Stage, place_hand};

/// Where a hand that hangs from a line is, from the feet.
pub const OVERHEAD: Vec3 = Vec3::new(0.2, 2.0, -0.25);

#[derive(Clone, Serialize)]
pub struct Cable {
    /// In the space of `body`, if there is one.
    pub points: Vec<Vec3>,
    pub body: Option<usize>,
    pub is_bar: bool,
    pub friction: f32,
    pub motor_speed: f32,
    pub max_speed: f32,
    pub stops_at_ends: bool,
    pub swing_length: f32,
}

impl Cable {
    pub fn zipline(points: impl IntoIterator<Item = Vec3>) -> Self {
        Self::new(points.into_iter().collect(), Style::ZIPLINE, false)
    }

    /// Along X, and 4 m long.
    pub fn bar(middle: Vec3) -> Self {
        Self::new(vec![middle - Vec3::X * 2.0, middle + Vec3::X * 2.0], Style::BAR, true)
    }

    fn new(points: Vec<Vec3>, style: Style, is_bar: bool) -> Self {
        let Style { friction, motor_speed, max_speed, stops_at_ends, swing_length } = style;
        Self { points, body: None, is_bar, friction, motor_speed, max_speed, stops_at_ends, swing_length }
    }

    pub(super) fn add_to(self, scene: &mut Scene, bodies: &[RigidBodyHandle]) {
        let Self { friction, motor_speed, max_speed, stops_at_ends, swing_length, .. } = self;
        let style = Style { friction, motor_speed, max_speed, stops_at_ends, swing_length };
        let path = Path::new(self.points).unwrap();
        match self.body {
            Some(body) => scene.lines.push(Line { body: id_of(bodies[body]), path: Arc::new(path), style }),
            None => _ = scene.add_line(Pose::IDENTITY, path, style),
        }
    }
}

impl Stage<'_> {
    /// Adds a line, and raises the right hand.
    pub fn string(&mut self, line: Cable) {
        place_hand(&mut self.input, 1, OVERHEAD);
        self.send(Command::Line { line });
    }

    pub fn set_grip(&mut self, side: usize, closed: bool) {
        self.input.hands[side].grip = closed;
    }
}
