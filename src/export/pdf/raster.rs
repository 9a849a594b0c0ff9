//! A picture's pixels as a PDF holds them without loss: colour and alpha apart, each compressed as in a PNG.

use std::sync::Arc;

use bytes::Bytes;
use image::DynamicImage;
use image::metadata::Orientation;
use kurbo::Rect;
use png::{ColorType, DeflateCompression, Encoder, Filter};

use super::crop::Crop;
use crate::base::cache::{Reusable, Shelf};
use crate::base::content::{Content, Hash};
use crate::base::diagnostic::Diagnostic;
use crate::base::project;
use crate::base::units::SizePx;
use crate::paint::raster::{self, Painter};
use crate::paint::scene::{Bitmap, Picture, PictureSource};

/// Colour and alpha apart, and then compressed.
const SPLIT_BYTES_PER_PX: u64 = 6;

#[derive(Clone)]
pub struct Raster {
    pub color: Plane,
    pub alpha: Option<Plane>,
}

#[derive(Clone)]
pub struct Plane {
    /// Filtered and deflated.
    pub rows: Bytes,
    pub gray: bool,
}

/// Each group's PDF, and the next render, show the same frames again.
impl Reusable for Raster {
    const SHELF: Shelf = Shelf::PdfImages;

    fn bytes(&self) -> usize {
        self.color.rows.len() + self.alpha.as_ref().map_or(0, |alpha| alpha.rows.len())
    }
}

pub fn of(picture: &Picture, crop: Option<Crop>, size: SizePx, painter: &Painter) -> Result<Raster, Diagnostic> {
    let key = Hash::of_parts([crop.map_or(picture.hash, |crop| crop.key(picture)).as_ref(), &size.to_bytes()]);
    if let Some(known) = painter.caches.get(key) {
        return Ok(Raster::clone(&known));
    }
    let part = crop.map_or(Rect::new(0.0, 0.0, 1.0, 1.0), Crop::part);
    let raster = match &picture.source {
        PictureSource::Bitmap(bitmap) if crop.is_none() && bitmap.size == size => whole(bitmap, painter)?,
        _ => {
            let _room = painter.reserve(size, 4 + SPLIT_BYTES_PER_PX)?;
            let rgba = painter.picture(picture, part, size)?.rgba();
            split(&rgba, size)
        }
    };
    painter.caches.keep(key, raster.clone());
    Ok(raster)
}

fn whole(bitmap: &Bitmap, painter: &Painter) -> Result<Raster, Diagnostic> {
    let file = project::read(&bitmap.content, &bitmap.name)?;
    if bitmap.orientation == Orientation::NoTransforms
        && let Some(color) = plane_of_png(&file)
        && !Bitmap::is_converted(&file)
    {
        return Ok(Raster { color, alpha: None });
    }
    let bytes = raster::decoding_bytes(bitmap).max(bitmap.size.area() * (4 + SPLIT_BYTES_PER_PX));
    let _memory = painter.take(bytes).map_err(|fault| fault.caused_by(&bitmap.name))?;
    let in_memory = Content::new(bitmap.content.hash, bitmap.content.size, Arc::new(file));
    Ok(match raster::decode(&Bitmap { content: in_memory, ..bitmap.clone() })? {
        DynamicImage::ImageLuma8(gray) => Raster { color: encode(&gray, bitmap.size, true), alpha: None },
        image if image.has_alpha() => split(&image.into_rgba8(), bitmap.size),
        image => Raster { color: encode(&image.into_rgb8(), bitmap.size, false), alpha: None },
    })
}

fn split(rgba: &[u8], size: SizePx) -> Raster {
    let pixels = rgba.as_chunks::<4>().0;
    let color = || encode(colors(pixels, size.width as usize).as_flattened(), size, false);
    let alpha = || {
        let alphas: Vec<u8> = pixels.iter().map(|pixel| pixel[3]).collect();
        (alphas.iter().fold(u8::MAX, |all, alpha| all & alpha) != u8::MAX).then(|| encode(&alphas, size, true))
    };
    // A thread that others may be waiting for must not wait for them.
    let (color, alpha) = if raster::holds_much() { (color(), alpha()) } else { rayon::join(color, alpha) };
    Raster { color, alpha }
}

/// A viewer scales colour and alpha apart, so the colour of unseen pixels, often black, would show as a fringe. They
/// take the colour of the nearest pixel in their row that is seen, and an unseen row takes that of a neighbour.
fn colors(pixels: &[[u8; 4]], width: usize) -> Vec<[u8; 3]> {
    let mut colors: Vec<[u8; 3]> = pixels.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
    let mut seen_a_row = false;
    for (start, row) in (0..).step_by(width).zip(pixels.chunks(width)) {
        if row.iter().all(|pixel| pixel[3] == 0) {
            if seen_a_row {
                colors.copy_within(start - width..start, start);
            }
            continue;
        }
        let mut from = 0;
        while let Some(gap) = row[from..].iter().position(|pixel| pixel[3] == 0).map(|offset| from + offset) {
            from = row[gap..].iter().position(|pixel| pixel[3] != 0).map_or(width, |offset| gap + offset);
            let line = &mut colors[start..start + width];
            let left = line[gap.checked_sub(1).unwrap_or(from)];
            let right = line.get(from).copied().unwrap_or(left);
            line[gap..gap.midpoint(from)].fill(left);
            line[gap.midpoint(from)..from].fill(right);
        }
        if !std::mem::replace(&mut seen_a_row, true) {
            (0..start).step_by(width).for_each(|above| colors.copy_within(start..start + width, above));
        }
    }
    colors
}

fn encode(samples: &[u8], size: SizePx, gray: bool) -> Plane {
    let with = |compression| {
        let mut file = Vec::new();
        let mut encoder = Encoder::new(&mut file, size.width, size.height);
        encoder.set_color(if gray { ColorType::Grayscale } else { ColorType::Rgb });
        encoder.set_deflate_compression(compression);
        encoder.set_filter(Filter::Paeth);
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(samples));
        written.ok().and_then(|()| plane_of_png(&file)).expect("pixels of their stated size can be written to memory")
    };
    // The fast coder does nearly as well as any on painted art. On flat art a real search is quick, and gains much.
    let fast = with(DeflateCompression::FdeflateUltraFast);
    let is_flat = (4096..samples.len() / 8).contains(&fast.rows.len());
    if is_flat { with(DeflateCompression::Level(2)) } else { fast }
}

/// The compressed rows of a sound PNG of plain 8-bit grey or RGB, which a PDF can hold as they are.
fn plane_of_png(file: &[u8]) -> Option<Plane> {
    let mut rest = file.strip_prefix(b"\x89PNG\r\n\x1a\n")?;
    let mut rows = Vec::with_capacity(file.len());
    let mut gray = false;
    loop {
        let (length, after) = rest.split_first_chunk()?;
        let (chunk, after) = after.split_at_checked(4 + u32::from_be_bytes(*length) as usize)?;
        let (checksum, after) = after.split_first_chunk()?;
        let mut crc = flate2::Crc::new();
        crc.update(chunk);
        match chunk.split_first_chunk()? {
            _ if crc.sum() != u32::from_be_bytes(*checksum) => return None,
            (b"IHDR", &[.., 8, kind @ (0 | 2), 0, 0, 0]) => gray = kind == 0,
            (b"IHDR" | b"tRNS" | b"iCCP", _) => return None,
            (b"IDAT", data) => rows.extend(data),
            (b"IEND", _) => return Some(Plane { rows: rows.into(), gray }),
            _ => {}
        }
        rest = after;
    }
}
