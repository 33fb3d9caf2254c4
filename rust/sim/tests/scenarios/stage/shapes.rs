//! The convex pieces that scenario worlds are made of.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use rapier3d::parry::transformation::convex_hull;
use serde::Serialize;

#[derive(Clone, Serialize)]
pub struct Piece {
    pub points: Vec<Vec3>,
    /// Anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
}

impl Piece {
    pub fn hull(points: impl IntoIterator<Item = Vec3>) -> Self {
        let (points, triangles) = convex_hull(&points.into_iter().collect::<Vec<_>>());
        Self { points, triangles }
    }

    pub fn moved(mut self, by: impl Into<Vec3>) -> Self {
        let by = by.into();
        self.points.iter_mut().for_each(|point| *point += by);
        self
    }

    /// About the world's origin.
    pub fn turned(mut self, axis: Vec3, degrees: f32) -> Self {
        let turn = Quat::from_axis_angle(axis, degrees.to_radians());
        self.points.iter_mut().for_each(|point| *point = turn * *point);
        self
    }
}

pub fn block(min: impl Into<Vec3>, max: impl Into<Vec3>) -> Piece {
    let ends = [min.into(), max.into()];
    Piece::hull((0..8).map(|corner| Vec3::new(ends[corner & 1].x, ends[corner >> 1 & 1].y, ends[corner >> 2].z)))
}

/// About the origin.
pub fn cube(side: f32) -> Piece {
    block(Vec3::splat(-side / 2.0), Vec3::splat(side / 2.0))
}

/// Its top is at y = 0.
pub fn floor() -> Piece {
    block((-40.0, -1.0, -40.0), (40.0, 0.0, 40.0))
}

/// A floor through the origin that rises towards -Z, which is forward.
pub fn slope(degrees: f32) -> Piece {
    block((-20.0, -1.0, -20.0), (20.0, 0.0, 20.0)).turned(Vec3::X, degrees)
}

/// Upright about the origin.
pub fn pillar(radius: f32, height: f32, sides: u32) -> Piece {
    let rim = |side| Quat::from_rotation_y(TAU * side as f32 / sides as f32) * Vec3::X * radius;
    Piece::hull((0..sides).flat_map(|side| [-0.5, 0.5].map(|end| rim(side) + Vec3::Y * height * end)))
}

/// Godot's kinds of body, by how a game moves them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A `StaticBody3D`, moved by its transform if at all.
    Static,
    /// A `StaticBody3D` with a constant velocity.
    Conveyor,
    Animatable,
    Character,
    /// A frozen `RigidBody3D`.
    Frozen,
    /// A `RigidBody3D` with no gravity or damping.
    Floating,
    /// A `RigidBody3D` with gravity, and no damping.
    Prop,
}

#[derive(Clone, Serialize)]
pub struct Solid {
    /// Relative to `position`.
    pub pieces: Vec<Piece>,
    pub position: Vec3,
    pub rotation: Quat,
    pub kind: Kind,
    pub mass: f32,
    pub friction: f32,
    pub bounce: f32,
    pub groups: Vec<&'static str>,
    /// One triangle mesh, and not a convex shape for each piece.
    pub mesh: bool,
}

impl Solid {
    pub fn new(kind: Kind, piece: Piece, position: impl Into<Vec3>) -> Self {
        Self {
            pieces: vec![piece],
            position: position.into(),
            rotation: Quat::IDENTITY,
            kind,
            mass: 1e6,
            friction: 1.0,
            bounce: 0.0,
            groups: Vec::new(),
            mesh: false,
        }
    }

    pub fn fixed(piece: Piece) -> Self {
        Self::new(Kind::Static, piece, Vec3::ZERO)
    }

    pub fn weighing(self, mass: f32) -> Self {
        Self { mass, ..self }
    }

    pub fn in_group(mut self, group: &'static str) -> Self {
        self.groups.push(group);
        self
    }

    pub fn is_rigid(&self) -> bool {
        matches!(self.kind, Kind::Floating | Kind::Prop)
    }
}
