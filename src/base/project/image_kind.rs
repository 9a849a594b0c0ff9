//! Which files are pictures, by their names. What a file really is, only its bytes tell.

use super::extension;
use crate::base::diagnostic::{Code, Diagnostic};

/// Of the files that a name could mean, the first kind is taken: `orc.png` is what was exported from `orc.tif`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ImageKind {
    Common,
    Rare,
    /// It cannot be drawn.
    Unsupported,
}

impl ImageKind {
    pub fn of(path: &str) -> Option<Self> {
        match &*extension(path) {
            "gif" | "jpeg" | "jpg" | "png" | "svg" | "webp" => Some(Self::Common),
            "apng" | "bmp" | "dib" | "jfi" | "jfif" | "jif" | "jpe" | "tif" | "tiff" => Some(Self::Rare),
            other => unsupported_format(other).map(|_| Self::Unsupported),
        }
    }
}

/// What a file with this extension is, and what it is best saved as.
fn unsupported_format(extension: &str) -> Option<(&'static str, &'static str)> {
    const PHOTO: &str = "JPEG or PNG";
    const PAINTING: &str = "PNG or JPEG";
    const DRAWING: &str = "SVG or PNG";
    Some(match extension {
        "heic" | "heif" | "hif" => ("a HEIC photo", PHOTO),
        "avif" => ("an AVIF picture", PHOTO),
        "jxl" => ("a JPEG XL picture", PHOTO),
        "j2k" | "jp2" | "jpf" | "jpx" => ("a JPEG 2000 picture", PHOTO),
        "arw" | "cr2" | "cr3" | "dng" | "nef" | "orf" | "raf" | "raw" | "rw2" => ("a camera's raw file", PHOTO),
        "psb" | "psd" => ("a Photoshop file", PAINTING),
        "xcf" => ("a GIMP file", PAINTING),
        "afphoto" | "ase" | "aseprite" | "clip" | "kra" | "mdp" | "ora" | "pdn" | "procreate" | "pxd" | "sai"
        | "sai2" => ("a painting program's own file", PAINTING),
        "dds" | "exr" | "hdr" | "icns" | "ico" | "jxr" | "pbm" | "pcx" | "pgm" | "pnm" | "ppm" | "qoi" | "tga" => {
            ("a rare kind of picture", PAINTING)
        }
        "ai" => ("an Illustrator file", DRAWING),
        "pdf" => ("a PDF", DRAWING),
        "eps" | "ps" => ("a PostScript file", DRAWING),
        "svgz" => ("a compressed SVG", "plain SVG or PNG"),
        "af" | "afdesign" | "cdr" | "emf" | "fig" | "indd" | "odg" | "sketch" | "wmf" | "xd" => {
            ("a drawing program's own file", DRAWING)
        }
        _ => return None,
    })
}

/// The warning for the file `name`, if its format is one that cannot be drawn. `extension` is that format's usual one.
pub fn unsupported_image(name: &str, extension: &str) -> Option<Diagnostic> {
    let (what, better) = unsupported_format(extension)?;
    let message = format!("{name} is {what}, which cannot be drawn. Save it as {better}.");
    Some(Diagnostic::new(Code::ArtUnsupported, message).hint("Put the new file in the project, and name that one."))
}
