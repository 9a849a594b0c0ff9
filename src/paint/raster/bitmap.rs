//! Image files: what they are, and their pixels at the size that is needed.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use kurbo::Rect;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::orientation::{to_upright, turned};
use super::profile::Profile;
use super::{Painter, Pixels};
use crate::base::content::Content;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::panics;
use crate::base::project;
use crate::base::units::SizePx;
use crate::paint::scene::{Bitmap, Jpeg};

pub(super) type Failure = Box<dyn std::error::Error>;

/// Reads the header of `bytes`, which are those of `content`.
pub fn inspect(name: &str, content: &Content, bytes: &[u8]) -> Result<Bitmap, Diagnostic> {
    let Header { stored, orientation, jpeg, bytes_per_px } =
        guarded(|| header(bytes)).map_err(|cause| invalid(name, &cause))?;
    let size = turned(stored, orientation);
    let decoding_bytes_per_px =
        if orientation == Orientation::NoTransforms { bytes_per_px } else { bytes_per_px.max(8) };
    Ok(Bitmap {
        name: name.to_owned(),
        origin: None,
        content: content.clone(),
        size,
        orientation,
        jpeg,
        decoding_bytes_per_px,
    })
}

struct Header {
    stored: SizePx,
    orientation: Orientation,
    jpeg: Option<Jpeg>,
    /// The most that decoding holds at once.
    bytes_per_px: u8,
}

fn header(bytes: &[u8]) -> Result<Header, Failure> {
    if !is_jpeg(bytes) {
        let mut decoder = any_decoder(bytes)?;
        let (width, height) = decoder.dimensions();
        if width == 0 || height == 0 {
            return Err("it has no pixels".into());
        }
        let stored_bytes = decoder.color_type().bytes_per_pixel();
        let bytes_per_px = match decoder.color_type() {
            _ if profile(decoder.icc_profile()?).is_some() => stored_bytes.max(4) + 4,
            // The other formats are decoded beside their place, and copied.
            ColorType::Rgba8 if image::guess_format(bytes)? == ImageFormat::Png => 4,
            _ => stored_bytes + 4,
        };
        return Ok(Header {
            stored: SizePx { width, height },
            orientation: decoder.orientation()?,
            jpeg: None,
            bytes_per_px,
        });
    }
    let mut decoder = jpeg_decoder(bytes);
    decoder.decode_headers()?;
    let info = decoder.info().ok_or("it has no header")?;
    if is_cut_short(bytes) {
        return Err("it is cut short".into());
    }
    let orientation = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif));
    let jpeg = match decoder.input_colorspace() {
        _ if profile(decoder.icc_profile()).is_some() => None,
        // PDF readers know only the usual kinds of JPEG.
        _ if !(info.sof.is_sequential_dct() || info.sof.is_progressive()) => None,
        Some(ColorSpace::YCbCr) => Some(Jpeg::Rgb),
        Some(ColorSpace::Luma) => Some(Jpeg::Gray),
        _ => None,
    };
    let pixel_bytes = match jpeg {
        Some(Jpeg::Rgb) => 4,
        Some(Jpeg::Gray) => 5,
        None => 8,
    };
    // A progressive one is first held as coefficients of two bytes.
    let bytes_per_px = pixel_bytes + if info.sof.is_progressive() { 2 * info.components } else { 0 };
    let stored = SizePx { width: info.width.into(), height: info.height.into() };
    Ok(Header { stored, orientation: orientation.unwrap_or(Orientation::NoTransforms), jpeg, bytes_per_px })
}

/// A decoder paints the rest of such a JPEG grey, and a PDF holds it without decoding it. So the end marker must follow
/// the first scan of the picture itself, which is found by stepping over the segments before it, thumbnails included.
fn is_cut_short(jpeg: &[u8]) -> bool {
    let mut rest = &jpeg[2..];
    while let [0xff, marker, high, low, ..] = *rest
        && marker != 0xda
    {
        let length = if marker == 0xff { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
        rest = rest.get(length..).unwrap_or_default();
    }
    !rest.windows(2).rev().any(|pair| pair == [0xff, 0xd9])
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
        if stored.may_be_clear {
            // A profile does not apply to premultiplied colours.
            stored.convert()?;
        }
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

/// An image as its file has it.
struct Stored {
    image: DynamicImage,
    may_be_clear: bool,
    /// The RGB space that it is in, if that is not sRGB.
    profile: Option<Profile>,
}

fn with_stored<T>(bitmap: &Bitmap, work: impl FnOnce(Stored) -> Result<T, Failure>) -> Result<T, Diagnostic> {
    let bytes = project::read(&bitmap.content, &bitmap.name)?;
    let fault = |cause| bitmap.origin.iter().fold(invalid(&bitmap.name, &cause), |fault, origin| origin.locate(fault));
    guarded(|| work(Stored::decode(bitmap, &bytes)?)).map_err(fault)
}

impl Stored {
    fn decode(bitmap: &Bitmap, bytes: &[u8]) -> Result<Self, Failure> {
        let mut jpeg = jpeg_decoder(bytes);
        if jpeg.decode_headers().is_ok() && jpeg.input_colorspace() == Some(ColorSpace::YCbCr) {
            // Straight to four bytes a pixel, which both the decoder and the scaler have their fastest code for.
            let data = jpeg.decode()?;
            let info = jpeg.info().ok_or("it has no header")?;
            let image = RgbaImage::from_raw(info.width.into(), info.height.into(), data).ok_or("its size is wrong")?;
            // One that a PDF can hold unchanged has already been found to be sRGB.
            let icc = bitmap.jpeg.is_none().then(|| jpeg.icc_profile()).flatten();
            let profile = profile(icc).filter(|profile| !profile.is_cmyk());
            return Ok(Self { image: image.into(), may_be_clear: false, profile });
        }
        let mut decoder = any_decoder(bytes)?;
        let mut profile = profile(decoder.icc_profile()?);
        let (width, height) = decoder.dimensions();
        let image = if let Some(press) = profile.take_if(|profile| profile.is_cmyk())
            && let Some(inks) = inks(bytes)?
        {
            press.cmyk_to_srgb(&inks, width, height)?
        } else {
            DynamicImage::from_decoder(decoder)?
        };
        Ok(Self { may_be_clear: image.has_alpha(), image, profile })
    }

    fn convert(&mut self) -> Result<(), Failure> {
        if let Some(profile) = self.profile.take() {
            self.image = profile.rgb_to_srgb(std::mem::take(&mut self.image))?;
        }
        Ok(())
    }

    fn upright(mut self, orientation: Orientation) -> Result<DynamicImage, Failure> {
        self.convert()?;
        self.image.apply_orientation(orientation);
        Ok(self.image)
    }
}

fn guarded<T>(decode: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    panics::caught(decode)?
}

fn profile(icc: Option<Vec<u8>>) -> Option<Profile> {
    Profile::foreign(&icc?)
}

/// The cyan, magenta, yellow and black of a JPEG that has them. Adobe stores them inverted, and often the first three as
/// luma and chroma.
fn inks(bytes: &[u8]) -> Result<Option<Vec<u8>>, Failure> {
    let mut decoder = jpeg_decoder(bytes);
    let stored = decoder.decode_headers().ok().and_then(|()| decoder.input_colorspace());
    let Some(stored @ (ColorSpace::CMYK | ColorSpace::YCCK)) = stored else { return Ok(None) };
    decoder.set_options(decoder.options().jpeg_set_out_colorspace(stored));
    let mut inks = decoder.decode()?;
    for pixel in inks.as_chunks_mut::<4>().0 {
        let [luma, blue, red] = [f32::from(pixel[0]), f32::from(pixel[1]) - 128.0, f32::from(pixel[2]) - 128.0];
        let [c, m, y] = [luma + 1.402 * red, luma - 0.344_136 * blue - 0.714_136 * red, luma + 1.772 * blue]
            .map(|ink| ink.round() as u8);
        *pixel = if stored == ColorSpace::YCCK { [c, m, y, !pixel[3]] } else { pixel.map(|ink| !ink) };
    }
    Ok(Some(inks))
}

fn is_jpeg(bytes: &[u8]) -> bool {
    image::guess_format(bytes).is_ok_and(|format| format == ImageFormat::Jpeg)
}

fn jpeg_decoder(bytes: &[u8]) -> JpegDecoder<ZCursor<&[u8]>> {
    let options = DecoderOptions::new_fast().jpeg_set_out_colorspace(ColorSpace::RGBA).set_strict_mode(false);
    JpegDecoder::new_with_options(ZCursor::new(bytes), options.set_max_width(usize::MAX).set_max_height(usize::MAX))
}

/// The size is checked against `limits.megapixels` before any pixel is decoded, so the library's own cap is off.
fn any_decoder(bytes: &[u8]) -> Result<impl ImageDecoder, Failure> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    reader.no_limits();
    Ok(reader.into_decoder()?)
}

fn invalid(name: &str, cause: &Failure) -> Diagnostic {
    let cause = cause.to_string();
    Diagnostic::new(
        Code::ImageInvalid,
        format!("The image {name} cannot be read: {}.", cause.trim_end_matches(['.', '\n'])),
    )
    .hint("Save it again as PNG, JPEG, WebP, GIF or SVG.")
}
