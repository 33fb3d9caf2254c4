//! Water, wind and pads for a scenario's world.

use freerun_core::volumes::{Effect, Pad, Region, Shape, Volume};
use freerun_sim::Simulation;
use glam::{Affine3A, Vec3};
use serde::Serialize;

use super::Stage;
use super::engine::Command;
use super::shapes::Piece;

#[derive(Clone, Copy, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Filling {
    Water { current: Vec3 },
    Wind { velocity: Vec3 },
    Pad { velocity: Vec3 },
    AimedPad { target: Vec3, arc_height: f32 },
}

pub const STILL_WATER: Filling = Filling::Water { current: Vec3::ZERO };

#[derive(Serialize)]
pub struct Filled {
    pub pieces: Vec<Piece>,
    pub filling: Filling,
    /// With which it moves from the start.
    pub velocity: Vec3,
}

impl Stage<'_> {
    pub fn fill(&mut self, piece: Piece, filling: Filling) {
        self.fill_moving(piece, filling, Vec3::ZERO);
    }

    pub fn fill_moving(&mut self, piece: Piece, filling: Filling, velocity: Vec3) {
        self.send(Command::Fill { volume: Filled { pieces: vec![piece], filling, velocity } });
    }
}

/// The Rapier half: each volume's place and velocity.
#[derive(Default)]
pub struct Drifting(Vec<(Vec3, Vec3)>);

impl Drifting {
    pub fn add(&mut self, sim: &mut Simulation, Filled { pieces, filling, velocity }: Filled) {
        let pad = Pad { direction: Vec3::ZERO, speed: 12.0, target: None, arc_height: 0.0 };
        let effect = match filling {
            Filling::Water { current } => Effect::Water { current, density: 1000.0 },
            Filling::Wind { velocity } => Effect::Wind(velocity),
            Filling::Pad { velocity } => {
                Effect::Pad(Pad { direction: velocity.normalize(), speed: velocity.length(), ..pad })
            }
            Filling::AimedPad { target, arc_height } => Effect::Pad(Pad { target: Some(target), arc_height, ..pad }),
        };
        let shapes: Vec<_> = pieces.into_iter().map(|piece| (Affine3A::IDENTITY, Shape::Hull(piece.points))).collect();
        sim.scene.volumes.push(Volume::new(self.0.len() as u64, effect, Region::new(&shapes), Affine3A::IDENTITY));
        self.0.push((Vec3::ZERO, velocity));
    }

    pub fn advance(&mut self, sim: &mut Simulation) {
        let dt = sim.dt * sim.time_scale;
        for (volume, (position, velocity)) in sim.scene.volumes.iter_mut().zip(&mut self.0) {
            *position += *velocity * dt;
            volume.advance(Affine3A::from_translation(*position), dt);
        }
    }
}
