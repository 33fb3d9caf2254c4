//! Quake's WAD2 and Half-Life's WAD3 texture archives. Only the directory and the textures asked for are read.

use std::collections::HashMap;
use std::io::{self, Read, Seek, SeekFrom};

use crate::limits;
use crate::texture::file_name;

/// Red, green and blue for each of 256 indices.
pub type Palette = [u8; 768];

const HEADER: usize = 12;
const ENTRY: usize = 32;
/// A texture starts with its name, its size, and where its four mip levels are.
const TEXTURE_HEADER: usize = 40;
const PALETTE_LUMP: u8 = b'@';
/// In a texture whose name starts with `{`, this index is a hole.
const HOLE: u8 = 255;

#[derive(Debug, thiserror::Error)]
pub enum WadError {
    #[error("it is not a WAD2 or WAD3 file")]
    Foreign,
    #[error("it is cut short or damaged")]
    Damaged,
    #[error("it has too many entries: the limit is {}", limits::WAD_ENTRIES)]
    TooManyEntries,
    #[error("the texture is {0} by {1} pixels: a side must be from 1 to {limit}", limit = limits::WAD_TEXTURE_SIDE)]
    BadSize(u32, u32),
    #[error("the level's WAD textures pass the limit of {} million pixels", limits::WAD_PIXELS / 1_000_000)]
    TooManyPixels,
    #[error("the texture is compressed, which no map editor writes")]
    Compressed,
    #[error("{0}")]
    Io(#[from] io::Error),
}

/// A texture's largest mip level.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    /// Four bytes a pixel, row by row from the top.
    pub rgba: Vec<u8>,
    pub has_holes: bool,
}

#[derive(Clone, Copy)]
struct Entry {
    start: u64,
    is_compressed: bool,
}

pub struct Wad<R> {
    source: R,
    length: u64,
    /// Whether each texture carries its palette, as in WAD3.
    has_palettes: bool,
    palette: Option<Box<Palette>>,
    /// By name in lower case.
    textures: HashMap<String, Entry>,
}

impl<R: Read + Seek> Wad<R> {
    pub fn open(mut source: R) -> Result<Self, WadError> {
        let length = source.seek(SeekFrom::End(0))?;
        let mut wad = Self { source, length, has_palettes: false, palette: None, textures: HashMap::new() };
        let texture_lump = match wad.bytes(0, 4).as_deref() {
            Ok(b"WAD2") => b'D',
            Ok(b"WAD3") => b'C',
            _ => return Err(WadError::Foreign),
        };
        wad.has_palettes = texture_lump == b'C';
        let header = wad.bytes(0, HEADER)?;
        let count = number(&header, 4) as usize;
        if count > limits::WAD_ENTRIES {
            return Err(WadError::TooManyEntries);
        }
        for entry in wad.bytes(number(&header, 8).into(), count * ENTRY)?.chunks_exact(ENTRY) {
            let (start, lump) = (number(entry, 0).into(), entry[12]);
            if lump == texture_lump {
                let name = entry[16..].split(|&byte| byte == 0).next().unwrap_or_default();
                let entry = Entry { start, is_compressed: entry[13] != 0 };
                wad.textures.entry(crate::decode(name).to_lowercase()).or_insert(entry);
            } else if lump == PALETTE_LUMP && wad.palette.is_none() {
                wad.palette = wad.bytes(start, size_of::<Palette>()).ok().and_then(|bytes| bytes.try_into().ok());
            }
        }
        Ok(wad)
    }

    /// Whether its colours must come from a `palette.lmp`.
    pub fn lacks_palette(&self) -> bool {
        !self.has_palettes && self.palette.is_none()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.textures.keys().map(String::as_str)
    }

    /// The texture of that name, in any letter case. Its pixels are taken from `budget`.
    ///
    /// With no palette here or in the file, it is shown in greys.
    pub fn picture(
        &mut self,
        name: &str,
        palette: Option<&Palette>,
        budget: &mut u64,
    ) -> Option<Result<Picture, WadError>> {
        let name = name.to_lowercase();
        let entry = *self.textures.get(&name)?;
        Some(self.read_picture(entry, name.starts_with('{'), palette, budget))
    }

    fn read_picture(
        &mut self,
        entry: Entry,
        is_masked: bool,
        palette: Option<&Palette>,
        budget: &mut u64,
    ) -> Result<Picture, WadError> {
        if entry.is_compressed {
            return Err(WadError::Compressed);
        }
        let header = self.bytes(entry.start, TEXTURE_HEADER)?;
        let [width, height, largest, smallest] = [16, 20, 24, 36].map(|at| number(&header, at));
        if [width, height].iter().any(|side| !(1..=limits::WAD_TEXTURE_SIDE).contains(side)) {
            return Err(WadError::BadSize(width, height));
        } else if (largest as usize) < TEXTURE_HEADER {
            return Err(WadError::Damaged);
        }
        // Entries may share their bytes, so a small file can ask for any amount of memory.
        *budget = budget.checked_sub(u64::from(width * height)).ok_or(WadError::TooManyPixels)?;
        let indices = self.bytes(entry.start + u64::from(largest), (width * height) as usize)?;
        let palette = if self.has_palettes {
            self.own_palette(entry.start + u64::from(smallest) + u64::from((width / 8) * (height / 8)))?
        } else {
            self.palette.as_deref().or(palette).copied().unwrap_or_else(greys)
        };
        let pixel = |&index: &u8| match palette[usize::from(index) * 3..][..3] {
            [red, green, blue] if !is_masked || index != HOLE => [red, green, blue, 255],
            // The palette's own colour here is a bright blue, which filtering would smear round each hole.
            _ => [0; 4],
        };
        let has_holes = is_masked && indices.contains(&HOLE);
        Ok(Picture { width, height, rgba: indices.iter().flat_map(pixel).collect(), has_holes })
    }

    /// A count of colours, and then those.
    fn own_palette(&mut self, start: u64) -> Result<Palette, WadError> {
        let count = self.bytes(start, 2)?;
        let colours = self.bytes(start + 2, usize::from(u16::from_le_bytes([count[0], count[1]])).min(256) * 3)?;
        let mut palette = [0; size_of::<Palette>()];
        palette[..colours.len()].copy_from_slice(&colours);
        Ok(palette)
    }

    fn bytes(&mut self, start: u64, count: usize) -> Result<Vec<u8>, WadError> {
        if start + count as u64 > self.length {
            return Err(WadError::Damaged);
        }
        let mut bytes = vec![0; count];
        self.source.seek(SeekFrom::Start(start))?;
        self.source.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

fn number(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]])
}

/// Quake's palette is rows of 16 shades. The first eight rows run from dark to light, and the next six back again.
fn greys() -> Palette {
    std::array::from_fn(|byte| match (byte / 3 / 16, (byte / 3 % 16) as u8) {
        (0..8, shade) => shade * 12,
        (8..14, shade) => (15 - shade) * 12,
        _ => 200,
    })
}

/// The file names in a worldspawn's `wad` key, each once, without the folders of the mapper's own machine.
pub fn named_in(key: &str) -> Vec<&str> {
    let mut names: Vec<&str> = Vec::new();
    for name in key.split(';').map(|path| file_name(path).trim()).filter(|name| !name.is_empty()) {
        if names.len() < limits::WAD_FILES && !names.iter().any(|other| other.eq_ignore_ascii_case(name)) {
            names.push(name);
        }
    }
    names
}
