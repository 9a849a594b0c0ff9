//! PNG, WebP, GIF and BMP, which one library reads alike.

use std::io::Cursor;

use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::{Failure, Header, Stored, png_color};
use crate::base::units::SizePx;
use crate::paint::raster::profile::{Model, Profile};

pub fn header(bytes: &[u8], format: ImageFormat) -> Result<Header, Failure> {
    let mut decoder = decoder(bytes, format)?;
    let (width, height) = decoder.dimensions();
    if width == 0 || height == 0 {
        return Err("it has no pixels".into());
    }
    let profile = profile(&mut decoder, bytes, format)?;
    let color = decoder.color_type();
    let stored_bytes = color.bytes_per_pixel();
    let bytes_per_px = match color {
        _ if profile.is_foreign() && stored_bytes > color.channel_count() => 14,
        _ if profile.is_foreign() => 8,
        // The other formats are decoded beside their place, and copied.
        ColorType::Rgba8 if format == ImageFormat::Png => 4,
        _ => stored_bytes + 4,
    };
    let orientation = decoder.orientation()?;
    Ok(Header { stored: SizePx { width, height }, orientation, jpeg: None, bytes_per_px, profile })
}

pub fn decode(bytes: &[u8], format: ImageFormat) -> Result<Stored, Failure> {
    let mut decoder = decoder(bytes, format)?;
    let profile = profile(&mut decoder, bytes, format)?;
    let may_be_clear = decoder.color_type().has_alpha();
    let image = profile.to_srgb(DynamicImage::from_decoder(decoder)?)?;
    Ok(Stored { image, may_be_clear, profile: Profile::Srgb })
}

/// The size is checked against `limits.megapixels` before any pixel is decoded, so the library's own cap is off.
pub fn decoder(bytes: &[u8], format: ImageFormat) -> Result<impl ImageDecoder, Failure> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.no_limits();
    Ok(reader.into_decoder()?)
}

fn profile(decoder: &mut impl ImageDecoder, bytes: &[u8], format: ImageFormat) -> Result<Profile, Failure> {
    let model = if decoder.color_type().has_color() { Model::Rgb } else { Model::Gray };
    match format {
        ImageFormat::Png => png_color::profile(bytes, decoder.icc_profile()?, model),
        ImageFormat::Bmp => Ok(Profile::embedded(icc_of_bmp(bytes).map(<[u8]>::to_vec), model)),
        _ => Ok(Profile::embedded(decoder.icc_profile()?, model)),
    }
}

/// The fifth version of the header, which is 124 bytes long, can point to a profile.
fn icc_of_bmp(file: &[u8]) -> Option<&[u8]> {
    let header = file.get(14..)?;
    let field = |at: usize| Some(u32::from_le_bytes(*header.get(at..)?.first_chunk()?) as usize);
    if field(0)? != 124 || header.get(56..60)? != b"DEBM" {
        return None;
    }
    header.get(field(112)?..)?.get(..field(116)?)
}
