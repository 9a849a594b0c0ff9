//! A buffer of pixels, and the few ways in which one is laid on another.

use crate::scene::Color;
use crate::units::SizePx;

pub(super) type Pixel = [u8; 4];

#[derive(Clone, Debug)]
pub struct Pixels {
    pub size: SizePx,
    /// Premultiplied RGBA, row by row.
    pub data: Vec<u8>,
    /// No pixel lets anything through.
    pub opaque: bool,
}

impl Pixels {
    pub fn filled(size: SizePx, color: Color) -> Self {
        let data = premultiplied(color).repeat(size.area() as usize);
        Self { size, data, opaque: color.a == 255 }
    }

    /// Three bytes a pixel. What is not opaque lies on black.
    pub fn rgb(&self) -> Vec<u8> {
        let mut rgb = vec![0; self.size.area() as usize * 3];
        drop_alpha(&self.data, &mut rgb);
        rgb
    }

    /// Four bytes a pixel, not premultiplied.
    pub fn rgba(&self) -> Vec<u8> {
        let mut rgba = self.data.clone();
        for [r, g, b, a] in rgba.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| !matches!(pixel[3], 0 | 255)) {
            for channel in [r, g, b] {
                *channel = ((u32::from(*channel) * 255 + u32::from(*a) / 2) / u32::from(*a)).min(255) as u8;
            }
        }
        rgba
    }

    pub(super) fn pixels(&self) -> &[Pixel] {
        self.data.as_chunks().0
    }

    pub(super) fn pixels_mut(&mut self) -> &mut [Pixel] {
        self.data.as_chunks_mut().0
    }

    pub(super) fn alphas(&self) -> impl Iterator<Item = u8> + '_ {
        self.pixels().iter().map(|pixel| pixel[3])
    }

    /// Keeps of each pixel as much as `coverage` says.
    pub(super) fn mask(&mut self, coverage: impl Iterator<Item = u8>) {
        for (pixel, amount) in self.pixels_mut().iter_mut().zip(coverage).filter(|(_, amount)| *amount != 255) {
            *pixel = scaled(*pixel, amount);
        }
        self.opaque = false;
    }

    /// Lays `source` over these with its top left corner at `at`.
    pub(super) fn draw(&mut self, source: &Self, at: (i64, i64)) {
        self.overlay(source.pixels(), source.size.width, at, |under, above| {
            if source.opaque {
                return under.copy_from_slice(above);
            }
            // A frame is mostly solid or empty, so whole stretches need no arithmetic.
            for (under, above) in under.chunks_mut(32).zip(above.chunks(32)) {
                let words = above.iter().map(|pixel| u32::from_le_bytes(*pixel));
                match words.fold((u32::MAX, 0), |(all, any), word| (all & word, any | word)) {
                    (all, _) if all >> 24 == 255 => under.copy_from_slice(above),
                    (_, 0) => {}
                    _ => under.iter_mut().zip(above).for_each(|(under, above)| *under = over(*above, *under)),
                }
            }
        });
    }

    /// Paints `color` through a mask that is `width` wide, with its top left corner at `at`.
    pub(super) fn stamp(&mut self, mask: &[u8], width: u32, at: (i64, i64), color: Color) {
        let ink = premultiplied(color);
        self.overlay(mask, width, at, |under, coverage| {
            for (under, &amount) in under.iter_mut().zip(coverage) {
                *under = over(scaled(ink, amount), *under);
            }
        });
    }

    /// Calls `combine` with each pair of rows where `source` overlaps these pixels.
    fn overlay<T>(&mut self, source: &[T], width: u32, (x, y): (i64, i64), combine: impl Fn(&mut [Pixel], &[T])) {
        let (left, right) = (x.max(0), (x + i64::from(width)).min(self.size.width.into()));
        if left >= right {
            return;
        }
        let stride = self.size.width as usize;
        let rows = self.pixels_mut().chunks_exact_mut(stride).skip(y.max(0) as usize);
        for (row, from) in rows.zip(source.chunks_exact(width as usize).skip((-y).max(0) as usize)) {
            combine(&mut row[left as usize..right as usize], &from[(left - x) as usize..(right - x) as usize]);
        }
    }
}

/// Inlined, so that it is compiled for the vectors that its caller has chosen.
#[inline(always)]
pub(super) fn drop_alpha(rgba: &[u8], rgb: &mut [u8]) {
    for (to, from) in rgb.as_chunks_mut::<3>().0.iter_mut().zip(rgba.as_chunks::<4>().0) {
        *to = [from[0], from[1], from[2]];
    }
}

pub(super) fn premultiplied(color: Color) -> Pixel {
    scaled([color.r, color.g, color.b, 255], color.a)
}

/// Each channel times `amount / 255`, rounded. Two channels share each multiplication.
pub(super) fn scaled(pixel: Pixel, amount: u8) -> Pixel {
    let pair = |channels: u32| {
        let product = (channels & 0x00ff_00ff) * u32::from(amount) + 0x0080_0080;
        ((product + ((product >> 8) & 0x00ff_00ff)) >> 8) & 0x00ff_00ff
    };
    let word = u32::from_le_bytes(pixel);
    (pair(word) | pair(word >> 8) << 8).to_le_bytes()
}

fn over(above: Pixel, under: Pixel) -> Pixel {
    let rest = scaled(under, 255 - above[3]);
    std::array::from_fn(|channel| above[channel].saturating_add(rest[channel]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scaling_a_pixel_rounds_every_channel_exactly() {
        for (value, amount) in (0..=255u8).flat_map(|value| (0..=255u8).map(move |amount| (value, amount))) {
            let exact = |channel: u8| (f64::from(channel) * f64::from(amount) / 255.0).round() as u8;
            let pixel = [value, 255 - value, value / 2, 255];
            assert_eq!(scaled(pixel, amount), pixel.map(exact));
        }
    }
}
