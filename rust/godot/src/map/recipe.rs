//! The settings as one build uses them. They are copied, so that a change can't reach a build that is under way.

use std::cell::Cell;
use std::rc::Rc;

use freerun_map::Options;
use freerun_map::collision::Piece;
use freerun_map::naming::Naming;
use godot::prelude::*;

use super::materials::MaterialSettings;
use super::own_entities::OwnClasses;

pub struct Recipe {
    pub path: String,
    pub options: Options,
    pub naming: Naming,
    pub classes: OwnClasses,
    pub materials: MaterialSettings,
    pub cutting: Cutting,
    pub lightmap_texel: Option<f32>,
    /// The node that the level enters piece by piece, if any.
    pub parent: Option<Gd<Node>>,
    pub progress: Rc<Progress>,
}

/// How geometry is divided.
#[derive(Clone, Copy)]
pub struct Cutting {
    pub cell_size: f64,
    pub triangle_mesh: bool,
    pub piece: Piece,
    pub surface_vertices: usize,
}

impl Cutting {
    /// In pieces that the engine takes in well under a millisecond each.
    pub fn for_background(self) -> Self {
        Self { piece: Piece { hulls: 16, triangles: 192 }, surface_vertices: 4096, ..self }
    }
}

/// The share of a build that is done.
#[derive(Default)]
pub struct Progress {
    done: Cell<f64>,
    /// What each step of this stage adds, and where the stage ends.
    stage: Cell<(f64, f64)>,
}

impl Progress {
    /// Ends the last stage, and starts one that reaches `end` in so many steps.
    pub fn begin(&self, end: f64, steps: usize) {
        let start = self.stage.get().1;
        self.done.set(start);
        self.stage.set(((end - start) / steps.max(1) as f64, end));
    }

    pub fn step(&self) {
        let (step, end) = self.stage.get();
        self.done.set((self.done.get() + step).min(end));
    }

    pub fn done(&self) -> f64 {
        self.done.get()
    }
}
