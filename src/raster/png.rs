//! Pixels to a PNG that records its resolution.

use bytes::Bytes;
use png::{BitDepth, ColorType, DeflateCompression, Encoder, Filter, PixelDimensions, Unit};

use super::Pixels;
use crate::units::MM_PER_INCH;

impl Pixels {
    pub fn png(&self, dpi: f64) -> Bytes {
        let mut file = Vec::new();
        let mut encoder = Encoder::new(&mut file, self.size.width, self.size.height);
        let per_metre = (dpi * 1000.0 / MM_PER_INCH).round() as u32;
        encoder.set_pixel_dims(Some(PixelDimensions { xppu: per_metre, yppu: per_metre, unit: Unit::Meter }));
        encoder.set_color(if self.opaque { ColorType::Rgb } else { ColorType::Rgba });
        encoder.set_depth(BitDepth::Eight);
        encoder.set_deflate_compression(DeflateCompression::FdeflateUltraFast);
        encoder.set_filter(Filter::Paeth);
        let data = if self.opaque { self.rgb() } else { self.rgba() };
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&data));
        written.expect("pixels of their stated size can be written to memory");
        file.into()
    }
}
