//! Copies of a run that meet the kinds of error that another physics engine brings.
//!
//! A replay has no feedback, so a small error may grow until it misses. Godot's engines agree with Rapier to a fraction
//! of a millimetre on flat faces. They differ at edges, which Jolt rounds off, and where a rope bends round one.

use std::f32::consts::TAU;

use freerun_core::input::InputFrame;
use freerun_core::math::facing;
use glam::Vec3;
use rand::RngExt;
use rand_pcg::Pcg32;

use super::runner::Runner;

pub const SHADOWS: usize = 4;
/// The radius with which each shadow's world has its edges rounded, in turn. The first is Jolt's default margin.
const ROUNDINGS: [f32; SHADOWS] = [0.04, 0.0, 0.02, 0.0];
/// A shadow drifts by about this many metres in a second, and by this many while its rope is bent.
const DRIFT: f32 = 0.0002;
const BENT_ROPE_DRIFT: f32 = 0.05;
/// See [`Shadow::stand_off`]. In metres.
const MARGIN: f32 = 0.004;

#[derive(Clone)]
pub struct Shadow<'a> {
    pub runner: Runner<'a>,
    number: usize,
}

impl<'a> Shadow<'a> {
    /// The shadow with this number, of a run as it is now.
    pub fn of(runner: &Runner<'a>, number: usize) -> Self {
        let mut runner = runner.clone();
        runner.rounding = ROUNDINGS[number % ROUNDINGS.len()];
        Self { runner, number }
    }

    /// Steps aside if it is right on top of `lead`, each shadow to its own side. Otherwise an edge that the lead only
    /// just makes would go unnoticed.
    pub fn stand_off(&mut self, lead: &Runner) {
        if self.runner.body.position.distance(lead.body.position) < MARGIN {
            let side = facing((self.number as f32 + 0.5) * TAU / SHADOWS as f32);
            self.runner.body.position = (lead.body.position + side * MARGIN).with_y(self.runner.body.position.y);
        }
    }

    pub fn tick(&mut self, input: &InputFrame, rng: &mut Pcg32) {
        let step = if self.runner.has_bent_rope() { BENT_ROPE_DRIFT } else { DRIFT }
            * (3.0 / self.runner.header.tick_rate as f32).sqrt();
        self.runner.body.position += Vec3::new(rng.random_range(-step..step), 0.0, rng.random_range(-step..step));
        self.runner.tick(input);
    }

    /// How far it will be from `lead` in a moment, in metres.
    pub fn distance(&self, lead: &Runner) -> f32 {
        let soon = |runner: &Runner| runner.body.position + runner.body.velocity * 0.05;
        soon(&self.runner).distance(soon(lead))
    }
}
