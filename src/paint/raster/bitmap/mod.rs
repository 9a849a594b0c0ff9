//! Image files: what they are, and their pixels at the size that is needed.

mod common;
mod format;
mod jpeg;
mod png_color;
mod tiff;
mod tiff_samples;

use image::metadata::Orientation;
use image::{DynamicImage, RgbaImage};
use kurbo::Rect;

use self::format::{Format, true_extension};
use super::orientation::{to_upright, turned};
use super::profile::Profile;
use super::{Painter, Pixels};
use crate::base::content::Content;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::panics;
use crate::base::project::{self, unsupported_image};
use crate::base::units::SizePx;
use crate::paint::scene::{Bitmap, Jpeg};

pub(super) type Failure = Box<dyn std::error::Error>;

const NO_FORMAT: &str = "it is not a picture";

/// A sound file of a kind that cannot be drawn.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Unsupported(&'static str);

struct Header {
    stored: SizePx,
    orientation: Orientation,
    jpeg: Option<Jpeg>,
    /// The most that decoding holds at once.
    bytes_per_px: u8,
    profile: Profile,
}

/// Reads the header of `bytes`, which are those of `content`.
pub fn inspect(name: &str, content: &Content, bytes: &[u8]) -> Result<Bitmap, Diagnostic> {
    Ok(Bitmap::inspect(name, content, bytes)?.0)
}

impl Bitmap {
    /// As [`inspect`], with the warning for a file whose colours cannot be followed.
    pub fn inspect(name: &str, content: &Content, bytes: &[u8]) -> Result<(Self, Option<Diagnostic>), Diagnostic> {
        let Header { stored, orientation, jpeg, bytes_per_px, profile } = header(bytes).map_err(|cause| {
            let is_unknown = Format::of(bytes).is_none();
            let by_content = true_extension(bytes).and_then(|extension| unsupported_image(name, extension));
            let unsupported = by_content.or_else(|| unsupported_image(name, &project::extension(name)));
            unsupported.filter(|_| is_unknown).unwrap_or_else(|| invalid(name, &cause))
        })?;
        let decoding_bytes_per_px =
            if orientation == Orientation::NoTransforms { bytes_per_px } else { bytes_per_px.max(8) };
        let bitmap = Self {
            name: name.to_owned(),
            origin: None,
            content: content.clone(),
            size: turned(stored, orientation),
            orientation,
            jpeg,
            decoding_bytes_per_px,
        };
        let warning = matches!(profile, Profile::Unsupported).then(|| {
            let message = format!("The colour profile of {name} cannot be followed, so its colours may be wrong.");
            Diagnostic::new(Code::ArtUnsupported, message).hint("Convert it to sRGB, and save it as PNG or JPEG.")
        });
        Ok((bitmap, warning))
    }

    /// Whether the samples of a grey or RGB file are other than sRGB.
    pub fn is_converted(bytes: &[u8]) -> bool {
        header(bytes).is_ok_and(|header| header.profile.is_foreign())
    }
}

fn header(bytes: &[u8]) -> Result<Header, Failure> {
    guarded(|| match Format::of(bytes).ok_or(NO_FORMAT)? {
        Format::Jpeg => jpeg::header(bytes),
        Format::Tiff => tiff::header(bytes),
        Format::Common(format) => common::header(bytes, format),
    })
}

/// The `part` of the upright image, in fractions of its sides, scaled to `size`. It is scaled first, so that only the
/// pixels that are left are turned and converted.
pub fn pixels(painter: &Painter, bitmap: &Bitmap, part: Rect, size: SizePx) -> Result<Pixels, Diagnostic> {
    let is_as_stored = size == bitmap.size && part == Rect::new(0.0, 0.0, 1.0, 1.0);
    // The scaler keeps the image scaled in one direction only.
    let between = (u64::from(bitmap.size.width) * u64::from(size.height))
        .max(u64::from(bitmap.size.height) * u64::from(size.width));
    let scaling = if is_as_stored { 0 } else { 4 * (between + size.area()) };
    let bytes = decoding_bytes(bitmap).max(4 * bitmap.size.area() + scaling);
    let _memory = painter.take(bytes).map_err(|fault| fault.caused_by(&bitmap.name))?;
    with_stored(bitmap, |mut stored| {
        let part = to_upright(bitmap.orientation).inverse().transform_rect_bbox(part).abs();
        let whole = Pixels::of(stored.image.into_rgba8(), stored.may_be_clear);
        let Pixels { size: SizePx { width, height }, data, opaque } =
            whole.resized(part, turned(size, bitmap.orientation))?;
        stored.image = RgbaImage::from_raw(width, height, data).ok_or("its size is wrong")?.into();
        Ok(Pixels { size, data: stored.upright(bitmap.orientation)?.into_bytes(), opaque })
    })
}

/// The most that is held while the file becomes upright sRGB of four bytes a pixel.
pub fn decoding_bytes(bitmap: &Bitmap) -> u64 {
    bitmap.content.size + bitmap.size.area() * u64::from(bitmap.decoding_bytes_per_px)
}

/// The whole upright image in its own colour type, not premultiplied.
pub fn decode(bitmap: &Bitmap) -> Result<DynamicImage, Diagnostic> {
    with_stored(bitmap, |stored| stored.upright(bitmap.orientation))
}

/// An image that lies as its file has it.
struct Stored {
    image: DynamicImage,
    may_be_clear: bool,
    /// What is still to be applied. That waits only for a photo, which is opaque, and is often scaled far down first.
    profile: Profile,
}

fn with_stored<T>(bitmap: &Bitmap, work: impl FnOnce(Stored) -> Result<T, Failure>) -> Result<T, Diagnostic> {
    let bytes = project::read(&bitmap.content, &bitmap.name)?;
    let fault = |cause| bitmap.origin.iter().fold(invalid(&bitmap.name, &cause), |fault, origin| origin.locate(fault));
    guarded(|| work(Stored::decode(bitmap, &bytes)?)).map_err(fault)
}

impl Stored {
    fn decode(bitmap: &Bitmap, bytes: &[u8]) -> Result<Self, Failure> {
        match Format::of(bytes).ok_or(NO_FORMAT)? {
            Format::Jpeg => jpeg::decode(bitmap, bytes),
            Format::Tiff => tiff::decode(bytes),
            Format::Common(format) => common::decode(bytes, format),
        }
    }

    fn upright(self, orientation: Orientation) -> Result<DynamicImage, Failure> {
        let mut image = self.profile.to_srgb(self.image)?;
        image.apply_orientation(orientation);
        Ok(image)
    }
}

fn guarded<T>(decode: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    panics::caught(decode)?
}

fn invalid(name: &str, cause: &Failure) -> Diagnostic {
    if let Some(Unsupported(what)) = cause.downcast_ref() {
        let message = format!("{name} is {what}, which cannot be drawn. Save it as PNG or JPEG.");
        return Diagnostic::new(Code::ArtUnsupported, message);
    }
    let cause = cause.to_string();
    Diagnostic::new(
        Code::ImageInvalid,
        format!("The image {name} cannot be read: {}.", cause.trim_end_matches(['.', '\n'])),
    )
    .hint("Save it again as PNG, JPEG or SVG.")
}
