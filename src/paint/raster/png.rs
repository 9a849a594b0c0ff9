//! Pixels to a PNG that records its resolution.
//!
//! Encoding is the largest cost of a card. Rows are filtered here, one at a time and with the processor's widest
//! vectors, so that they go from the canvas to the compressor without a copy of the whole image in between.

use std::io::{self, Write};

use bytes::Bytes;
use fearless_simd::{Level, dispatch};
use png::{BitDepth, ColorType, Encoder, PixelDimensions, Unit};
use sirocco::Format;
use sirocco::deflate::Writer;

use super::Pixels;
use super::pixels::{Pixel, drop_alpha, unpremultiply};
use crate::base::units::MM_PER_INCH;

const FILTER_UP: u8 = 2;
const FILTER_PAETH: u8 = 4;
/// Far below the 2 GiB that a chunk may hold.
const CHUNK_BYTES: usize = 1 << 26;

impl Pixels {
    pub fn png(&self, dpi: f64) -> Bytes {
        self.encode(dpi).expect("pixels of their stated size can be written to memory").into()
    }

    fn encode(&self, dpi: f64) -> Result<Vec<u8>, png::EncodingError> {
        let width = self.size.width as usize;
        let stream = if self.opaque { compress::<3>(&self.data, width)? } else { compress::<4>(&self.data, width)? };
        let mut file = Vec::with_capacity(stream.len() + 128);
        let mut encoder = Encoder::new(&mut file, self.size.width, self.size.height);
        let per_metre = (dpi * 1000.0 / MM_PER_INCH).round() as u32;
        encoder.set_pixel_dims(Some(PixelDimensions { xppu: per_metre, yppu: per_metre, unit: Unit::Meter }));
        encoder.set_color(if self.opaque { ColorType::Rgb } else { ColorType::Rgba });
        encoder.set_depth(BitDepth::Eight);
        let mut writer = encoder.write_header()?;
        stream.chunks(CHUNK_BYTES).try_for_each(|chunk| writer.write_chunk(png::chunk::IDAT, chunk))?;
        writer.finish()?;
        Ok(file)
    }
}

/// The zlib stream of premultiplied rows, of which the first `CHANNELS` channels are kept.
///
/// In painted art a search for repeats finds little and takes three times as long, so that gets Huffman codes alone. On
/// a flat card the search is quick, and saves a quarter.
fn compress<const CHANNELS: usize>(rgba: &[u8], width: usize) -> io::Result<Vec<u8>> {
    if is_flat(rgba.as_chunks().0, width) {
        let mut compressor = Writer::new(Format::Zlib, sirocco::deflate::Level::FASTEST, Vec::new());
        filter::<CHANNELS>(rgba, width, |row| compressor.write_all(row))?;
        compressor.finish()
    } else {
        let mut compressor = fdeflate::Compressor::new(Vec::with_capacity(rgba.len() / 4))?;
        filter::<CHANNELS>(rgba, width, |row| compressor.write_data(row))?;
        compressor.finish()
    }
}

/// Whether most pixels, in a sample, are the same as the one before them or the one above.
fn is_flat(pixels: &[Pixel], width: usize) -> bool {
    let sample = (width..pixels.len()).step_by(997);
    let repeats = sample.clone().filter(|&at| pixels[at] == pixels[at - 1] || pixels[at] == pixels[at - width]).count();
    repeats * 4 >= sample.len() * 3
}

/// Calls `write` with each row as PNG stores it: a filter's number, then what that filter leaves.
fn filter<const CHANNELS: usize>(
    rgba: &[u8],
    width: usize,
    mut write: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    let mut above = vec![0; width * CHANNELS];
    let mut current = vec![0; width * CHANNELS];
    let mut filtered = vec![FILTER_PAETH; 1 + above.len()];
    let mut unchanged = vec![0; 1 + above.len()];
    unchanged[0] = FILTER_UP;
    let level = Level::new();
    let mut previous = [].as_slice();
    for row in rgba.chunks_exact(width * 4) {
        if row == std::mem::replace(&mut previous, row) {
            write(&unchanged)?;
            continue;
        }
        if CHANNELS == 4 {
            current.copy_from_slice(row);
            unpremultiply(&mut current);
        }
        dispatch!(level, _simd => {
            if CHANNELS == 3 { drop_alpha(row, &mut current) }
            paeth::<CHANNELS>(&current, &above, &mut filtered[1..]);
        });
        write(&filtered)?;
        std::mem::swap(&mut above, &mut current);
    }
    Ok(())
}

/// Each byte less the nearest of its left, upper and upper left neighbours to `left + up - corner`.
#[inline(always)]
fn paeth<const CHANNELS: usize>(row: &[u8], above: &[u8], out: &mut [u8]) {
    (0..CHANNELS).for_each(|at| out[at] = row[at].wrapping_sub(above[at]));
    let neighbours = row.iter().zip(&above[CHANNELS..]).zip(above);
    for ((out, &byte), ((&left, &up), &corner)) in out[CHANNELS..].iter_mut().zip(&row[CHANNELS..]).zip(neighbours) {
        // The standard's rule with no branch and nothing wider than a byte, which is what lets it be vectorised.
        let low = left.min(up);
        let high = left.max(up);
        let below = corner.saturating_sub(low);
        let beyond = high.saturating_sub(corner);
        let less = below.min(beyond);
        let more = below.max(beyond);
        let choose = |holds: bool, one: u8, other: u8| other ^ ((one ^ other) & 0u8.wrapping_sub(holds.into()));
        let nearest = choose(less <= more - less, choose(below <= beyond, high, low), corner);
        *out = byte.wrapping_sub(nearest);
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::base::units::SizePx;

    #[test]
    fn another_decoder_reads_back_every_pixel() {
        let mut random = rand::rngs::StdRng::seed_from_u64(1);
        // Few levels give the ties between neighbours, the extremes give the overflows, and one common
        // level gives a flat image.
        for levels in
            [&[0, 1, 2, 127, 128, 254, 255][..], &[&[9; 99][..], &[200]].concat(), &(0..=255).collect::<Vec<u8>>()]
        {
            for (width, opaque) in [(1, true), (61, true), (61, false)] {
                let mut data: Vec<u8> =
                    (0..width * 4 * 60).map(|_| levels[random.random_range(..levels.len())]).collect();
                data.extend_from_within(data.len() - width * 4..);
                data.iter_mut().skip(3).step_by(4).filter(|_| opaque).for_each(|alpha| *alpha = 255);
                let pixels = Pixels { size: SizePx { width: width as u32, height: 61 }, data, opaque };
                assert!(image::load_from_memory(&pixels.png(300.0)).unwrap().into_rgba8().into_raw() == pixels.rgba());
            }
        }
    }
}
