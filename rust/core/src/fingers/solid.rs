//! What a hand closes round, as a signed distance. Unlike a physics query it can be asked at any time, of one body
//! alone, and says how deep a point is.

use glam::{Vec2, Vec3, Vec4};

use super::hull;
use crate::math::Pose;

/// A collision shape about its own origin. Capsules and cylinders lie along Y.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the fields are named for what they measure")]
pub enum Shape {
    /// `half_length` is that of the middle segment, so 0 makes a sphere.
    Capsule {
        radius: f32,
        half_length: f32,
    },
    Cylinder {
        radius: f32,
        half_height: f32,
    },
    Box {
        half_size: Vec3,
    },
    /// Each plane is an outward normal and, in `w`, its distance from the origin.
    Convex {
        planes: Vec<Vec4>,
    },
}

impl Shape {
    /// The convex hull of `points`. `None` if they enclose nothing.
    pub fn hull(points: &[Vec3]) -> Option<Self> {
        hull::planes(points).map(|planes| Self::Convex { planes })
    }

    fn distance(&self, point: Vec3) -> f32 {
        match *self {
            Self::Capsule { radius, half_length } => {
                point.with_y((point.y.abs() - half_length).max(0.0)).length() - radius
            }
            Self::Cylinder { radius, half_height } => {
                let beyond = Vec2::new(point.with_y(0.0).length() - radius, point.y.abs() - half_height);
                beyond.max(Vec2::ZERO).length() + beyond.max_element().min(0.0)
            }
            Self::Box { half_size } => {
                let beyond = point.abs() - half_size;
                beyond.max(Vec3::ZERO).length() + beyond.max_element().min(0.0)
            }
            // A little short near an edge, where a finger then stops early.
            Self::Convex { ref planes } => {
                planes.iter().map(|plane| plane.dot(point.extend(-1.0))).fold(f32::MIN, f32::max)
            }
        }
    }
}

/// The shapes of one body, each with its pose in that body.
#[derive(Clone, Debug, Default)]
pub struct Solid(pub Vec<(Pose, Shape)>);

impl Solid {
    /// From `point` to the surface; negative inside.
    pub fn distance(&self, point: Vec3) -> f32 {
        self.0.iter().map(|(pose, shape)| shape.distance(pose.to_local(point))).fold(f32::MAX, f32::min)
    }
}
