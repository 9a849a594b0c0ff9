//! JPEG files.

use image::metadata::Orientation;
use image::{DynamicImage, ImageFormat, RgbaImage};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{Failure, Header, Stored};
use crate::base::units::SizePx;
use crate::paint::raster::profile::{Model, Profile};
use crate::paint::scene::{Bitmap, Jpeg};

type Decoder<'a> = JpegDecoder<ZCursor<&'a [u8]>>;

pub fn header(bytes: &[u8]) -> Result<Header, Failure> {
    let decoder = decoder(bytes)?;
    let info = decoder.info().ok_or("it has no header")?;
    if is_cut_short(bytes) {
        return Err("it is cut short".into());
    }
    let orientation = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif));
    let profile = profile(&decoder);
    let jpeg = match decoder.input_colorspace() {
        _ if profile.is_foreign() => None,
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
    Ok(Header {
        stored: SizePx { width: info.width.into(), height: info.height.into() },
        orientation: orientation.unwrap_or(Orientation::NoTransforms),
        jpeg,
        bytes_per_px,
        profile,
    })
}

pub fn decode(bitmap: &Bitmap, bytes: &[u8]) -> Result<Stored, Failure> {
    let mut decoder = decoder(bytes)?;
    let info = decoder.info().ok_or("it has no header")?;
    let width = info.width.into();
    let height = info.height.into();
    // One that a PDF can hold unchanged has already been found to be sRGB.
    let profile = if bitmap.jpeg.is_some() { Profile::Srgb } else { profile(&decoder) };
    let image: DynamicImage = match decoder.input_colorspace() {
        Some(ColorSpace::YCbCr) => {
            // Straight to four bytes a pixel, which both the decoder and the scaler have their fastest code for.
            let image = RgbaImage::from_raw(width, height, decoder.decode()?).ok_or("its size is wrong")?;
            return Ok(Stored { image: image.into(), may_be_clear: false, profile });
        }
        Some(stored @ (ColorSpace::CMYK | ColorSpace::YCCK)) => {
            profile.press().print(&inks(decoder, stored)?, width, height)?.into()
        }
        _ => profile.to_srgb(DynamicImage::from_decoder(super::common::decoder(bytes, ImageFormat::Jpeg)?)?)?,
    };
    Ok(Stored { image, may_be_clear: false, profile: Profile::Srgb })
}

/// It has read the headers.
fn decoder(bytes: &[u8]) -> Result<Decoder<'_>, Failure> {
    let options = DecoderOptions::new_fast().jpeg_set_out_colorspace(ColorSpace::RGBA).set_strict_mode(false);
    let options = options.set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers()?;
    Ok(decoder)
}

fn profile(decoder: &Decoder<'_>) -> Profile {
    let model = match decoder.input_colorspace() {
        Some(ColorSpace::Luma) => Model::Gray,
        Some(ColorSpace::CMYK | ColorSpace::YCCK) => Model::Cmyk,
        _ => Model::Rgb,
    };
    Profile::embedded(decoder.icc_profile(), model)
}

/// Cyan, magenta, yellow and black. Adobe stores them inverted, and often the first three as luma and chroma.
fn inks(mut decoder: Decoder<'_>, stored: ColorSpace) -> Result<Vec<u8>, Failure> {
    decoder.set_options(decoder.options().jpeg_set_out_colorspace(stored));
    let mut inks = decoder.decode()?;
    for pixel in inks.as_chunks_mut::<4>().0 {
        *pixel = if stored == ColorSpace::YCCK {
            let [cyan, magenta, yellow] = from_luma_and_chroma([pixel[0], pixel[1], pixel[2]]);
            [cyan, magenta, yellow, !pixel[3]]
        } else {
            pixel.map(|ink| !ink)
        };
    }
    Ok(inks)
}

pub fn from_luma_and_chroma([luma, blue, red]: [u8; 3]) -> [u8; 3] {
    let luma = f32::from(luma);
    let blue = f32::from(blue) - 128.0;
    let red = f32::from(red) - 128.0;
    [luma + 1.402 * red, luma - 0.344_136 * blue - 0.714_136 * red, luma + 1.772 * blue].map(|one| one.round() as u8)
}

/// The file from each segment on, up to the first scan of the picture itself. Thumbnails are stepped over.
fn segments(jpeg: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::successors(jpeg.get(2..), |rest| match **rest {
        [0xff, 0xff, ..] => Some(&rest[1..]),
        [0xff, marker, high, low, ..] if marker != 0xda => {
            Some(rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default())
        }
        _ => None,
    })
}

/// A decoder paints the rest of such a JPEG grey, and a PDF holds it without decoding it.
fn is_cut_short(jpeg: &[u8]) -> bool {
    !segments(jpeg).last().unwrap_or_default().windows(2).rev().any(|pair| pair == [0xff, 0xd9])
}

/// Of a JPEG whose tables may be kept elsewhere, so that no decoder can open it.
pub fn declared_size(jpeg: &[u8]) -> Option<SizePx> {
    segments(jpeg).find_map(|segment| match *segment {
        [0xff, 0xc0..=0xc2, _, _, _, height_high, height_low, width_high, width_low, ..] => Some(SizePx {
            width: u16::from_be_bytes([width_high, width_low]).into(),
            height: u16::from_be_bytes([height_high, height_low]).into(),
        }),
        _ => None,
    })
}
