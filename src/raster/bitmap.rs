//! Image files: what they are, and their pixels at the size that is needed.

use std::io::Cursor;

use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use kurbo::Rect;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::pixels::scaled;
use super::profile::Profile;
use super::{Pixels, budget};
use crate::content::Content;
use crate::diagnostic::Diagnostic;
use crate::project;
use crate::scene::{Bitmap, Jpeg};
use crate::units::SizePx;

type Failure = Box<dyn std::error::Error>;

/// The most that a thread keeps of the scaler's buffer, which spares it clearing a new one for each card.
const KEPT_BYTES: usize = 8 << 20;

thread_local! {
    static RESIZER: std::cell::RefCell<Resizer> = Resizer::new().into();
}

/// Reads the header of `bytes`, which are those of `content`.
pub fn inspect(name: &str, content: &Content, bytes: &[u8]) -> Result<Bitmap, Diagnostic> {
    let (stored, orientation, jpeg) = header(bytes).map_err(|cause| invalid(name, &cause))?;
    let turned = matches!(orientation.to_exif(), 5..=8);
    let size = if turned { SizePx { width: stored.height, height: stored.width } } else { stored };
    Ok(Bitmap { name: name.to_owned(), origin: None, content: content.clone(), size, orientation, jpeg })
}

fn header(bytes: &[u8]) -> Result<(SizePx, Orientation, Option<Jpeg>), Failure> {
    if !is_jpeg(bytes) {
        let mut decoder = any_decoder(bytes)?;
        let (width, height) = decoder.dimensions();
        if width == 0 || height == 0 {
            return Err("it has no pixels".into());
        }
        return Ok((SizePx { width, height }, decoder.orientation()?, None));
    }
    let mut decoder = jpeg_decoder(bytes);
    decoder.decode_headers()?;
    let info = decoder.info().ok_or("it has no header")?;
    if is_cut_short(bytes) {
        return Err("it is cut short".into());
    }
    let orientation = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif));
    let jpeg = match decoder.input_colorspace() {
        _ if decoder.icc_profile().and_then(|icc| Profile::foreign(&icc)).is_some() => None,
        Some(ColorSpace::YCbCr) => Some(Jpeg::Rgb),
        Some(ColorSpace::Luma) => Some(Jpeg::Gray),
        _ => None,
    };
    let size = SizePx { width: info.width.into(), height: info.height.into() };
    Ok((size, orientation.unwrap_or(Orientation::NoTransforms), jpeg))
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

/// The `part` of the upright image, in fractions of its sides, scaled to `size`.
pub fn pixels(bitmap: &Bitmap, part: Rect, size: SizePx) -> Result<Pixels, Diagnostic> {
    let _permit = budget::DECODING.reserve(bitmap.size);
    let image = decode(bitmap)?;
    let may_be_clear = bitmap.jpeg.is_none() && image.has_alpha();
    resize(premultiplied(image, may_be_clear), part, size).map_err(|cause| invalid(&bitmap.name, &cause))
}

/// The whole upright image in its own colour type, not premultiplied.
pub fn decode(bitmap: &Bitmap) -> Result<DynamicImage, Diagnostic> {
    let bytes = project::read(&bitmap.content, &bitmap.name)?;
    let fault = |cause| bitmap.origin.iter().fold(invalid(&bitmap.name, &cause), |fault, origin| origin.locate(fault));
    upright(bitmap, &bytes).map_err(fault)
}

fn upright(bitmap: &Bitmap, bytes: &[u8]) -> Result<DynamicImage, Failure> {
    let mut image = if bitmap.jpeg == Some(Jpeg::Rgb) {
        // Straight to four bytes a pixel, which both the decoder and the scaler have their fastest code for.
        let mut decoder = jpeg_decoder(bytes);
        let data = decoder.decode()?;
        let info = decoder.info().ok_or("it has no header")?;
        RgbaImage::from_raw(info.width.into(), info.height.into(), data).ok_or("its size is wrong")?.into()
    } else {
        let mut decoder = any_decoder(bytes)?;
        match decoder.icc_profile()?.and_then(|icc| Profile::foreign(&icc)) {
            Some(profile) if profile.is_cmyk() => {
                let (width, height) = decoder.dimensions();
                match inks(bytes)? {
                    Some(inks) => profile.cmyk_to_srgb(&inks, width, height)?,
                    None => DynamicImage::from_decoder(decoder)?,
                }
            }
            Some(profile) => profile.rgb_to_srgb(DynamicImage::from_decoder(decoder)?)?,
            None => DynamicImage::from_decoder(decoder)?,
        }
    };
    image.apply_orientation(bitmap.orientation);
    Ok(image)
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

fn premultiplied(image: DynamicImage, may_be_clear: bool) -> Pixels {
    let size = SizePx { width: image.width(), height: image.height() };
    let mut pixels = Pixels { size, data: image.into_rgba8().into_raw(), opaque: true };
    if may_be_clear {
        let mut opaque = true;
        for pixel in pixels.pixels_mut().iter_mut().filter(|pixel| pixel[3] != 255) {
            *pixel = scaled([pixel[0], pixel[1], pixel[2], 255], pixel[3]);
            opaque = false;
        }
        pixels.opaque = opaque;
    }
    pixels
}

fn resize(whole: Pixels, part: Rect, size: SizePx) -> Result<Pixels, Failure> {
    if size == whole.size && part == Rect::new(0.0, 0.0, 1.0, 1.0) {
        return Ok(whole);
    }
    let (width, height) = (f64::from(whole.size.width), f64::from(whole.size.height));
    let (left, top) = (part.x0 * width, part.y0 * height);
    // Rounding must not carry the far edge outside the image.
    let span = |fraction: f64, whole: f64, start: f64| (fraction * whole).min((whole - start).next_down());
    // Lanczos keeps the most detail when shrinking, but rings when enlarging.
    let shrinks = part.width() * width > f64::from(size.width);
    let options = ResizeOptions::new()
        .resize_alg(ResizeAlg::Convolution(if shrinks { FilterType::Lanczos3 } else { FilterType::CatmullRom }))
        .crop(left, top, span(part.width(), width, left), span(part.height(), height, top))
        .use_alpha(false);
    let source = ImageRef::new(whole.size.width, whole.size.height, &whole.data, PixelType::U8x4)?;
    let mut target = Image::new(size.width, size.height, PixelType::U8x4);
    RESIZER.with_borrow_mut(|resizer| {
        let resized = resizer.resize(&source, &mut target, &options);
        if resizer.size_of_internal_buffers() > KEPT_BYTES {
            resizer.reset_internal_buffers();
        }
        resized
    })?;
    let mut pixels = Pixels { size, data: target.into_vec(), opaque: whole.opaque };
    if !pixels.opaque {
        // The filter overshoots at sharp edges, and no premultiplied channel may pass its alpha.
        pixels.pixels_mut().iter_mut().for_each(|pixel| *pixel = pixel.map(|channel| channel.min(pixel[3])));
    }
    Ok(pixels)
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
    Diagnostic::error(
        "IMAGE_INVALID",
        format!("The image {name} cannot be read: {}.", cause.trim_end_matches(['.', '\n'])),
    )
    .hint("Save it again as PNG, JPEG, WebP, GIF or SVG.")
}
