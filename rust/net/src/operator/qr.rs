//! The page's address as a picture for a phone's camera.

use qrcodegen::{QrCode, QrCodeEcc};

/// The quiet zone that the standard asks for, in modules.
const MARGIN: i32 = 4;
/// Enough that the picture stays sharp under a smoothing filter.
const PIXELS_PER_MODULE: i32 = 8;

/// A square of grey levels, row by row.
pub struct QrPicture {
    pub side: i32,
    pub pixels: Vec<u8>,
}

impl QrPicture {
    /// `None` if the text is too long for a QR code.
    pub fn of(text: &str) -> Option<Self> {
        let code = QrCode::encode_text(text, QrCodeEcc::Medium).ok()?;
        let side = (code.size() + 2 * MARGIN) * PIXELS_PER_MODULE;
        let module = |pixel| pixel / PIXELS_PER_MODULE - MARGIN;
        let level = |index| if code.get_module(module(index % side), module(index / side)) { 0 } else { u8::MAX };
        Some(Self { side, pixels: (0..side * side).map(level).collect() })
    }
}
