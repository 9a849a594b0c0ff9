//! What a file is, by its first bytes. Its extension may lie.

use image::ImageFormat;

use super::tiff::is_tiff;

pub enum Format {
    Jpeg,
    Tiff,
    /// PNG, WebP, GIF or BMP.
    Common(ImageFormat),
}

impl Format {
    pub fn of(bytes: &[u8]) -> Option<Self> {
        use ImageFormat::{Bmp, Gif, Jpeg, Png, WebP};
        match image::guess_format(bytes) {
            Ok(Jpeg) => Some(Self::Jpeg),
            Ok(common @ (Png | WebP | Gif | Bmp)) => Some(Self::Common(common)),
            _ => is_tiff(bytes).then_some(Self::Tiff),
        }
    }
}

/// The usual extension of a format that is known, but cannot be drawn.
pub fn true_extension(bytes: &[u8]) -> Option<&'static str> {
    const SIGNATURES: [(usize, &[u8], &str); 13] = [
        (4, b"ftypavi", "avif"),
        (4, b"ftyphe", "heic"),
        (4, b"ftypmif1", "heic"),
        (4, b"ftypmsf1", "heic"),
        (4, b"ftypcrx", "cr3"),
        (4, b"JXL ", "jxl"),
        (0, b"\xff\x0a", "jxl"),
        (4, b"jP  ", "jp2"),
        (0, b"8BPS", "psd"),
        (0, b"gimp xcf", "xcf"),
        (0, b"%PDF", "pdf"),
        (0, b"%!PS", "eps"),
        (0, b"\xc5\xd0\xd3\xc6", "eps"),
    ];
    let signed = SIGNATURES.iter().find(|(at, mark, _)| bytes.get(*at..).is_some_and(|rest| rest.starts_with(mark)));
    signed
        .map(|(.., extension)| *extension)
        .or_else(|| image::guess_format(bytes).ok()?.extensions_str().first().copied())
}
