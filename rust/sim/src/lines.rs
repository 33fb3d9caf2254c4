//! Ziplines and bars in a [`Scene`].

use std::sync::Arc;

use freerun_core::lines::{Line, Path, Style};
use freerun_core::math::Pose;
use freerun_core::world::BodyId;
use freerun_map::Level;
use rapier3d::prelude::RigidBodyBuilder;

use crate::scene::{Scene, Surfaces, id_of};

impl Scene {
    /// Adds a line that stands at `pose`, on a body of its own with no shape.
    pub fn add_line(&mut self, pose: Pose, path: Path, style: Style) -> BodyId {
        let body = RigidBodyBuilder::fixed().pose(rapier3d::math::Pose::from_parts(pose.position, pose.rotation));
        let body = id_of(self.add(body, [], Surfaces::default()));
        self.lines.push(Line { body, path: Arc::new(path), style });
        body
    }

    pub(crate) fn add_lines_of(&mut self, level: &Level) {
        for entity in &level.entities {
            let Some(line) = freerun_map::line::Line::of(entity, level) else { continue };
            let Some(path) = Path::new(line.points.iter().map(|point| point.as_vec3())) else { continue };
            let style = Style {
                friction: line.friction as f32,
                motor_speed: line.motor_speed as f32,
                max_speed: line.max_speed as f32,
                stops_at_ends: line.stops_at_ends,
                swing_length: line.swing_length as f32,
            };
            self.add_line(Pose::new(entity.position.as_vec3(), entity.rotation.as_quat().normalize()), path, style);
        }
    }
}
