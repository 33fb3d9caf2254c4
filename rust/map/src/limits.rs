//! What a map may hold, and what may be built from it.

use crate::classes::Kind;
use crate::line::Line;
use crate::platform::Trip;
use crate::{Level, Problem};

// A file past any of these is refused as soon as the reader meets the excess.

pub const FILE_BYTES: u64 = 256 << 20;
pub const ENTITIES: usize = 250_000;
pub const KEYS_PER_ENTITY: usize = 4096;
pub const BRUSHES: usize = 500_000;
pub const FACES_PER_BRUSH: usize = 1024;
/// Control points along one side of a patch.
pub const PATCH_SIDE: usize = 255;
/// Control points in all patches together.
pub const PATCH_POINTS: usize = 500_000;
pub const GROUP_DEPTH: usize = 128;
pub const TEXTURES: usize = 16_384;
/// Points of ziplines, stops of platforms and links to targets, together. A few lines can ask for thousands.
pub const LINKS: usize = 500_000;

// Past these, the level is built more coarsely.
/// In all patches together. The most patches that can be read fit this with two segments to a curve.
pub const PATCH_TRIANGLES: usize = 1_000_000;
/// An entity's cells grow until its meshes, and its bodies, need no more than these.
pub const MESHES_PER_ENTITY: usize = 8192;
pub const BODIES_PER_ENTITY: usize = 2048;
/// Fixed entities with a name or keys of their own that keep a body each.
pub const OWN_BODIES: usize = 4096;
/// Entities that one entity's targets reach.
pub const TARGETS: usize = 256;

// Past these, a WAD or its texture is left out with a warning.
pub const WAD_FILES: usize = 256;
pub const WAD_ENTRIES: usize = 65_536;
pub const WAD_TEXTURE_SIDE: u32 = 4096;
/// For one level.
pub const WAD_PIXELS: u64 = 128_000_000;

/// Map units from the origin. A brush or patch that reaches further is skipped with a warning.
pub const COORDINATE: f64 = 1e9;

/// Refuses a file by its length, so that it need not be read first.
pub fn check_file_size(bytes: u64) -> Result<(), Problem> {
    if bytes > FILE_BYTES {
        let message = format!("the file is larger than the limit of {} MiB", FILE_BYTES >> 20);
        return Err(Problem::error(1, message));
    }
    Ok(())
}

pub(crate) fn check_links(level: &Level) -> Result<(), Problem> {
    let mut count = 0;
    for entity in &level.entities {
        count += match entity.kind {
            Kind::Zipline => Line::of(entity, level).map_or(0, |line| line.points.len()),
            Kind::Platform => Trip::of(entity, level).stops.len(),
            _ => level.targets_of(entity).count(),
        };
        check(count, LINKS, "links to targets and points of paths", entity.line)?;
    }
    Ok(())
}

pub(crate) fn check(count: usize, limit: usize, what: &str, line: u32) -> Result<(), Problem> {
    if count > limit {
        return Err(Problem::error(line, format!("too many {what}: the limit is {limit}")));
    }
    Ok(())
}
