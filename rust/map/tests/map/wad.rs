//! Reads and fuzzes WADs. Set `PROPTEST_CASES` for a longer run.

use std::io::Cursor;

use freerun_map::limits;
use freerun_map::wad::{Palette, Picture, Wad, WadError, named_in};
use proptest::prelude::*;
use proptest::sample::{Index, select};

fn palette(shade: u8) -> Palette {
    std::array::from_fn(|byte| if byte % 3 == 0 { (byte / 3) as u8 } else { shade })
}

fn label(name: &str) -> Vec<u8> {
    name.bytes().chain(std::iter::repeat(0)).take(16).collect()
}

fn words(numbers: &[usize]) -> Vec<u8> {
    numbers.iter().flat_map(|&number| (number as u32).to_le_bytes()).collect()
}

/// 16 by 16 pixels, each with its own number as its index.
fn texture(own_palette: Option<Palette>) -> Vec<u8> {
    let colours = own_palette.map(|palette| [&[0, 1], &palette[..]].concat()).unwrap_or_default();
    [label(""), words(&[16, 16, 40, 296, 360, 376]), (0..=255).collect(), vec![0; 84], colours].concat()
}

fn wad(magic: &str, lumps: &[(&str, u8, Vec<u8>)]) -> Vec<u8> {
    let (mut data, mut directory) = (Vec::new(), Vec::new());
    for (name, kind, lump) in lumps {
        directory.extend([words(&[12 + data.len(), lump.len(), lump.len(), usize::from(*kind)]), label(name)].concat());
        data.extend(lump);
    }
    [magic.into(), words(&[lumps.len(), 12 + data.len()]), data, directory].concat()
}

fn quake() -> Vec<u8> {
    wad("WAD2", &[("Brick", b'D', texture(None)), ("{fence", b'D', texture(None)), ("logo", b'B', vec![0; 8])])
}

fn half_life() -> Vec<u8> {
    wad("WAD3", &[("BRICK", b'C', texture(Some(palette(3)))), ("{fence", b'C', texture(Some(palette(4))))])
}

fn picture(bytes: Vec<u8>, name: &str, palette: Option<&Palette>) -> Result<Picture, WadError> {
    Wad::open(Cursor::new(bytes))?.picture(name, palette, &mut limits::WAD_PIXELS.clone()).unwrap()
}

fn pixel(picture: &Picture, index: usize) -> &[u8] {
    &picture.rgba[index * 4..][..4]
}

#[test]
fn colours_come_from_the_texture_then_the_wad_then_the_caller() {
    let with_lump = wad("WAD2", &[("brick", b'D', texture(None)), ("PALETTE", b'@', palette(2).to_vec())]);
    for (bytes, shade) in [(half_life(), 3), (with_lump, 2), (quake(), 1)] {
        let brick = picture(bytes, "bRiCk", Some(&palette(1))).unwrap();
        assert_eq!((brick.width, brick.height, brick.has_holes), (16, 16, false));
        assert_eq!([pixel(&brick, 17), pixel(&brick, 255)], [[17, shade, shade, 255], [255, shade, shade, 255]]);
    }
}

#[test]
fn only_a_fence_has_holes_and_only_textures_are_listed() {
    for bytes in [quake(), half_life()] {
        assert_eq!(Wad::open(Cursor::new(&bytes)).unwrap().names().count(), 2);
        let fence = picture(bytes, "{fence", None).unwrap();
        assert_eq!((fence.has_holes, pixel(&fence, 254)[3], pixel(&fence, 255)[3]), (true, 255, 0));
    }
}

#[test]
fn each_excess_and_fault_is_named() {
    let changed = |at: usize, number: usize| {
        let mut bytes = quake();
        bytes[at..at + 4].copy_from_slice(&words(&[number]));
        picture(bytes, "brick", None).unwrap_err().to_string()
    };
    assert!(changed(0, 0).contains("not a WAD"));
    assert!(changed(4, limits::WAD_ENTRIES + 1).contains("too many entries"));
    assert!(changed(8, usize::MAX).contains("damaged"));
    assert!(changed(12 + 16, 4097).contains("4097 by 16"));
    assert!(changed(12 + 20, 0).contains("16 by 0"));
    assert!(changed(12 + 16, 4096).contains("damaged"));
    assert!(changed(quake().len() - 96 + 12, 0x144).contains("compressed"));

    let (mut wad, mut budget) = (Wad::open(Cursor::new(quake())).unwrap(), 511);
    assert!(wad.picture("brick", None, &mut budget).unwrap().is_ok());
    assert!(matches!(wad.picture("brick", None, &mut budget), Some(Err(WadError::TooManyPixels))));
}

#[test]
fn a_file_that_is_cut_short_anywhere_is_refused() {
    let bytes = half_life();
    assert!((0..bytes.len()).all(|length| Wad::open(Cursor::new(&bytes[..length])).is_err()));
}

#[test]
fn only_file_names_are_taken_from_the_key() {
    assert_eq!(named_in(r"..\a.wad; /x/y/b.wad ;;C:\A.WAD;dir/"), ["a.wad", "b.wad"]);
}

/// Whatever is read must be whole, and within the budget.
fn exercise(bytes: Vec<u8>) {
    let Ok(mut wad) = Wad::open(Cursor::new(bytes)) else { return };
    let (names, mut budget, mut made): (Vec<_>, _, _) = (wad.names().map(str::to_owned).collect(), 1000, 0);
    for picture in names.iter().filter_map(|name| wad.picture(name, None, &mut budget)?.ok()) {
        assert_eq!(picture.rgba.len(), (picture.width * picture.height * 4) as usize);
        made += picture.rgba.len() / 4;
    }
    assert!(made <= 1000);
}

proptest! {
    #[test]
    fn changed_bytes(mut bytes in select(vec![quake(), half_life()]), edits in prop::collection::vec((any::<Index>(), any::<u8>()), 1..24)) {
        edits.into_iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = byte);
        exercise(bytes);
    }

    /// Aims at the numbers in the header, the first texture and the directory.
    #[test]
    fn changed_numbers(
        mut bytes in select(vec![quake(), half_life()]),
        edits in prop::collection::vec((0..28_usize, select(vec![0, 1, 7, 12, 39, 40, 300, 4096, 65_536, 1 << 31, u32::MAX])), 1..5),
    ) {
        for (word, number) in edits {
            let at = if word < 12 { 4 + word * 4 } else { bytes.len() - (word - 11) * 4 };
            bytes[at..at + 4].copy_from_slice(&number.to_le_bytes());
        }
        exercise(bytes);
    }
}
