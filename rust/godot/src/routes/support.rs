//! What walkers and crowds have in common.

use freerun_routes::{Damage, Hit, Network, SpawnError, Walk};
use glam::Vec3;
use godot::prelude::*;

use crate::convert::{ToEngine, ToGlam};
use crate::support::strings;

pub const NO_GRAPH: &str = "`graph` is not set, and the scene does not hold exactly one FreerunRouteGraph";

/// Why enemies can't set off.
pub enum Refusal {
    NoGraph,
    Fitting,
    Spawn(SpawnError),
}

impl From<SpawnError> for Refusal {
    fn from(error: SpawnError) -> Self {
        Self::Spawn(error)
    }
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::NoGraph => formatter.write_str(NO_GRAPH),
            Self::Fitting => formatter.write_str("the routes are still being fitted"),
            Self::Spawn(error) => error.fmt(formatter),
        }
    }
}

pub fn route_names((walk, network): (&Walk, &Network)) -> PackedStringArray {
    strings(walk.nodes(network).map(|node| &network.graph().nodes[node].name))
}

/// The transform of an enemy that faces this level way.
pub fn upright(feet: Vec3, facing: Vec3) -> Transform3D {
    let back = -facing.engine();
    Transform3D::new(Basis::from_cols(Vector3::UP.cross(back), Vector3::UP, back), feet.engine())
}

/// What a sword, a fist or a held prop does to the enemy whose surface it meets at `speed`, in N·s.
pub fn blow_impulse(normal: Vec3, speed: f32) -> Vec3 {
    /// In kg: the arm and shoulder are behind it.
    const MASS: f32 = 12.0;
    -normal * speed * MASS
}

/// A script's hit, if its numbers make sense.
pub fn checked_hit(point: Vector3, normal: Vector3, amount: f32, impulse: Vector3) -> Result<Hit, String> {
    let damage = Damage::new(amount).map_err(|why| why.to_string())?;
    match [("point", point), ("normal", normal), ("impulse", impulse)].into_iter().find(|(_, it)| !it.is_finite()) {
        Some((name, vector)) => Err(format!("{name} is {vector}, and must be finite")),
        None => Ok(Hit { damage, point: point.glam(), normal: normal.glam() }),
    }
}
