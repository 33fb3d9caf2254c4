//! Bytes to a [`Document`]: the file as written, in map units and axes.

mod parser;
mod scanner;
mod text;

use glam::{DVec2, DVec3};

pub(crate) use parser::parse;
pub use text::{decode, read_file};

use crate::projection::Alignment;
use crate::{Keys, Problem, Texture, TextureId};

#[derive(Default)]
pub(crate) struct Document {
    pub entities: Vec<SourceEntity>,
    pub textures: Vec<Texture>,
    pub warnings: Vec<Problem>,
}

#[derive(Default)]
pub(crate) struct SourceEntity {
    pub line: u32,
    pub keys: Keys,
    /// How many of those that were handed over are its own.
    pub brushes: usize,
    pub patches: Vec<SourcePatch>,
}

pub(crate) struct SourceBrush {
    pub line: u32,
    pub faces: Vec<SourceFace>,
}

#[derive(Clone, Copy)]
pub(crate) struct SourceFace {
    pub line: u32,
    pub points: [DVec3; 3],
    pub texture: TextureId,
    pub alignment: Alignment,
}

pub(crate) struct SourcePatch {
    pub line: u32,
    pub texture: TextureId,
    pub rows: usize,
    pub columns: usize,
    /// Position and texture coordinate, row by row.
    pub points: Vec<(DVec3, DVec2)>,
}
