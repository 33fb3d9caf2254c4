//! Where the menu opens: within reach, facing the eyes, and clear of walls.

use glam::{Quat, Vec2, Vec3};

use crate::math::{Pose, ramp};

/// The panel's width and height in metres, at a scale of 1.
pub const SIZE: Vec2 = Vec2::new(0.56, 0.4);
/// The distance at which the scale is 1. Nearer, the panel shrinks, and so looks the same size.
const REACH: f32 = 0.5;
/// The distance for a child, or for someone seated low.
const CHILD_REACH: f32 = 0.34;
/// Nearer than this, the eyes can't converge in comfort.
pub(super) const MIN_DISTANCE: f32 = 0.27;
/// Degrees below the horizon, where the eyes rest and the hands reach.
const DROP_DEGREES: f32 = 14.0;

/// Where a panel is, in tracking space. The panel faces along its +Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// Of its centre.
    pub pose: Pose,
    /// A multiple of [`SIZE`].
    pub scale: f32,
}

impl Placement {
    /// The nearest place to straight ahead that `is_clear` from the eyes, or straight ahead if there is none.
    pub fn find(head: Pose, world_scale: f32, is_clear: impl Fn(&Self) -> bool) -> Self {
        let gaze = super::pitch_of(head);
        let slack = 30_f32.to_radians();
        let pitch = (-DROP_DEGREES.to_radians()).clamp(gaze - slack, gaze + slack);
        let at = |turn: f32, distance: f32| {
            let rotation = Quat::from_rotation_y(head.heading() + turn.to_radians()) * Quat::from_rotation_x(pitch);
            let position = head.position + rotation * Vec3::NEG_Z * distance * world_scale;
            Self { pose: Pose::new(position, rotation), scale: distance / REACH * world_scale }
        };
        let reach = CHILD_REACH + (REACH - CHILD_REACH) * ramp(head.position.y / world_scale, 0.8, 1.6);
        let turns = [0.0, 25.0, -25.0, 50.0, -50.0];
        let distances = [reach, reach.midpoint(MIN_DISTANCE), MIN_DISTANCE];
        let mut places = turns.iter().flat_map(|&turn| distances.map(|distance| at(turn, distance)));
        places.find(is_clear).unwrap_or_else(|| at(0.0, reach))
    }

    /// Fills most of a flat screen, on which `view` is the size of what `camera` sees 1 m away.
    pub fn on_screen(camera: Pose, view: Vec2, near_plane: f32) -> Self {
        let distance = REACH.max(2.0 * near_plane);
        let scale = 0.88 * distance * (view / SIZE).min_element();
        Self { pose: camera * Pose::at(Vec3::NEG_Z * distance), scale }
    }

    /// Whether the player has walked off and left it, or gone round behind it.
    pub fn is_left_behind(&self, head: Vec3, world_scale: f32) -> bool {
        let head = self.pose.to_local(head) / world_scale;
        head.length() > 3.0 * REACH || head.z < -MIN_DISTANCE
    }

    /// The centre, the corners and the middles of the edges, a little behind the panel: room for a finger.
    pub fn outline(&self) -> [Vec3; 9] {
        std::array::from_fn(|index| {
            let cell = Vec2::new((index % 3) as f32, (index / 3) as f32) - 1.0;
            self.pose.to_world((cell * SIZE / 2.0).extend(-0.02) * self.scale)
        })
    }
}
