//! The WADs that a map names. They are opened only once a texture has no file of its own.

use freerun_map::wad::{Palette, Picture, Wad, WadError};
use freerun_map::{Level, Problem, Texture, limits};
use godot::classes::FileAccess;
use godot::classes::file_access::ModeFlags;
use godot::tools::GFile;

use super::texture_folders::TextureFolders;

pub const PALETTE_FILE: &str = "palette.lmp";

pub struct Wads {
    /// Of the `wad` key.
    line: u32,
    open: Vec<(String, Wad<GFile>)>,
    /// For each WAD that can't be used, its name and why.
    absent: Vec<String>,
    unreadable: Vec<String>,
    palette: Option<Palette>,
    pixels_left: u64,
    is_grey: bool,
}

impl Wads {
    pub fn open(level: &Level, folders: &mut TextureFolders) -> Self {
        let world = &level.entities[0];
        let mut wads = Self {
            line: world.keys.line("wad").unwrap_or(world.line),
            open: Vec::new(),
            absent: Vec::new(),
            unreadable: Vec::new(),
            palette: None,
            pixels_left: limits::WAD_PIXELS,
            is_grey: false,
        };
        for name in level.wads() {
            let open = |path: String| Wad::open(GFile::open(&path, ModeFlags::READ).map_err(WadError::Io)?);
            match folders.find_file(name).map(open) {
                Some(Ok(wad)) => wads.open.push((Problem::quote(name), wad)),
                Some(Err(cause)) => {
                    wads.unreadable.push(format!("the WAD {} can't be read: {cause}", Problem::quote(name)))
                }
                None => wads.absent.push(Problem::quote(name)),
            }
        }
        if wads.open.iter().any(|(_, wad)| wad.lacks_palette()) {
            wads.palette = folders.find_file(PALETTE_FILE).and_then(|path| read_palette(&path));
        }
        wads
    }

    /// From the last WAD that has it, as TrenchBroom shows it.
    pub fn picture(&mut self, texture: &Texture) -> Option<Result<Picture, Problem>> {
        self.open.iter_mut().rev().find_map(|(file, wad)| {
            let picture = wad.picture(&texture.name, self.palette.as_ref(), &mut self.pixels_left)?;
            self.is_grey |= picture.is_ok() && wad.lacks_palette() && self.palette.is_none();
            let name = Problem::quote(&texture.name);
            let problem = |cause| format!("missing texture: {name} can't be read from {file}: {cause}");
            Some(picture.map_err(|cause| Problem::warning(texture.line, problem(cause))))
        })
    }

    /// One warning for all the textures that were not found, if a WAD that could hold them is lost.
    pub fn explain(&self, missing: &[&Texture], folders: &TextureFolders) -> Option<Problem> {
        let absent = match self.absent.as_slice() {
            [] => None,
            [name] => Some(format!("the WAD {name} is not in {}", folders.searched())),
            names => Some(format!("the WADs {} are not in {}", names.join(", "), folders.searched())),
        };
        let causes: Vec<_> = absent.into_iter().chain(self.unreadable.iter().cloned()).collect();
        let (first, count) = (Problem::quote(&missing.first()?.name), missing.len());
        let textures = if count == 1 { first } else { format!("{first} and {} more", count - 1) };
        (!causes.is_empty())
            .then(|| Problem::warning(self.line, format!("missing textures ({textures}): {}", causes.join("; "))))
    }

    pub fn palette_problem(&self, folders: &TextureFolders) -> Option<Problem> {
        let folders = folders.searched();
        let message =
            format!("missing texture colours: a WAD2 is grey until a 768-byte `{PALETTE_FILE}` is in {folders}");
        self.is_grey.then(|| Problem::warning(self.line, message))
    }
}

fn read_palette(path: &str) -> Option<Palette> {
    FileAccess::open(path, ModeFlags::READ)?.get_buffer(size_of::<Palette>() as i64).as_slice().try_into().ok()
}
